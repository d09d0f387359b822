// What becomes of a setting that PostgreSQL has and the build's model does not.
import type { Catalog, SettingSpec } from "../../core/catalog";
import { refuse, shorten, unknownName } from "../../core/diagnostics";
import { MissingName } from "../missing-name";
import { parseBoolean, parseQuantity } from "../quantity";
import type { Named, Setting } from "../scenario";
import { CHOSEN_BY_LAB, HARMLESS, OTHERS } from "./server-names";

export interface Unmodelled {
  /** Null where a statement cannot change it, since a replay would send that statement. */
  context: SettingSpec["context"] | null;
  /** What a value must be for the setting to make no difference. */
  needs: string;
  /** `seconds` is all the time that the scenario lets pass. */
  accepts(text: string, seconds: number): boolean;
}

const VALUES = {
  boolean: { needs: "on or off", accepts: (text: string) => parseBoolean(text) !== undefined },
  number: {
    needs: "a number",
    accepts: (text: string) => /^-?\d*\.?\d+ *(?:[kMGT]?B|[um]?s|min|h|d)?$/.test(text),
  },
  word: { needs: "plain words", accepts: (text: string) => /^[\w ,]*$/.test(text) },
};

function only(context: Unmodelled["context"], needs: string, values: RegExp): Unmodelled {
  return { context, needs, accepts: (text) => values.test(text) };
}

function timer(context: Unmodelled["context"], unit: "s" | "ms"): Unmodelled {
  return {
    context,
    needs: "longer than all the time that the scenario lets pass",
    accepts(text, seconds) {
      const value = parseQuantity(text, unit)?.value ?? -1;
      return value === 0 || value > seconds * (unit === "s" ? 1 : 1000);
    },
  };
}

const ROOMY = only("postmaster", "4 or more", /^(?:[4-9]|[1-9]\d{1,2})$/);

/** These could affect slots, but not with such a value. */
const LIMITED: Record<string, Unmodelled> = {
  autovacuum: only("sighup", "off; a VACUUM statement does its work", /^(?:off|false|no|0)$/i),
  archive_timeout: timer("sighup", "s"),
  checkpoint_timeout: timer("sighup", "s"),
  idle_in_transaction_session_timeout: timer("user", "ms"),
  idle_session_timeout: timer("user", "ms"),
  transaction_timeout: timer("user", "ms"),
  wal_receiver_timeout: timer("sighup", "ms"),
  wal_receiver_status_interval: only("sighup", "more than 0", /^[1-9]\d* *(?:s|min)?$/),
  recovery_min_apply_delay: only("sighup", "0; pg_wal_replay_pause() delays replay", /^0$/),
  recovery_target_timeline: only("postmaster", "latest", /^latest$/),
  restart_after_crash: only("sighup", "on", /^(?:on|true|yes|1)$/i),
  summarize_wal: only("sighup", "off", /^(?:off|false|no|0)$/i),
  max_worker_processes: ROOMY,
  max_logical_replication_workers: ROOMY,
  max_active_replication_origins: ROOMY,
  shared_preload_libraries: only(
    null,
    "injection_points or pg_stat_statements",
    /^(?:(?:injection_points|pg_stat_statements)[, ]*)*$/,
  ),
};

const UNCOVERED: Unmodelled = { context: null, needs: "", accepts: () => false };

let known: Map<string, Unmodelled> | undefined;

export function serverSettings(): ReadonlyMap<string, Unmodelled> {
  const group = (names: string, how: Unmodelled): [string, Unmodelled][] =>
    names.match(/\w+/g)!.map((name) => [name, how]);
  return (known ??= new Map([
    ...Object.entries(HARMLESS).flatMap(([context, kinds]) =>
      Object.entries(kinds).flatMap(([kind, names]) =>
        group(names, {
          context: context as keyof typeof HARMLESS,
          ...VALUES[kind as keyof typeof VALUES],
        }),
      ),
    ),
    ...group(CHOSEN_BY_LAB, { context: null, needs: "", accepts: () => true }),
    ...group(OTHERS, UNCOVERED),
    ...Object.entries(LIMITED),
  ]));
}

export function missingSetting({ name, range }: Named, catalog: Catalog): MissingName {
  const names = [...catalog.settings.keys(), ...serverSettings().keys()];
  return new MissingName(
    serverSettings().has(name)
      ? { range, message: `the model does not cover the setting "${name}"` }
      : unknownName("setting", shorten(name), names, range),
    { code: "42704", message: `unrecognized configuration parameter "${name}"` },
    name,
  );
}

/** Refuses the setting unless it makes no difference. */
export function acceptUnmodelled(setting: Setting, catalog: Catalog, seconds: number): Unmodelled {
  const { name, text, valueRange } = setting;
  const how = serverSettings().get(name);
  if (!how || how === UNCOVERED) throw missingSetting(setting, catalog);
  if (!how.accepts(text, seconds))
    refuse(
      valueRange,
      `the model does not cover ${name} = ${shorten(text)}; it must be ${how.needs}`,
    );
  return how;
}
