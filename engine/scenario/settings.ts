import { refuse, reject, shorten, type SourceRange, unknownName } from "../core/diagnostics";
import { listed } from "../core/words";
import { plainName, slotName } from "./names";
import { type Unit, parseBoolean, parseQuantity, unitsLike } from "./quantity";
import type { Named, Setting } from "./scenario";

export type SettingSpec = {
  /** `postmaster`: a change waits for a restart. `sighup`: a reload is enough. */
  context: "postmaster" | "sighup";
  /** What the lab's nodes start with. */
  initial: string;
  /** The first major release that has it, if 17 does not. */
  since?: number;
  help: string;
} & (
  | { type: "boolean" | "name" | "slot" | "slots" | "conninfo" }
  | { type: "enum"; members: string[] }
  | { type: "integer"; unit?: Unit; min: number; max: number }
);

const INT_MAX = 2 ** 31 - 1;

// prettier-ignore
const SPECS: Record<string, SettingSpec> = {
  wal_level: { type: "enum", members: ["minimal", "replica", "logical"], context: "postmaster", initial: "logical",
    help: "How much goes into WAL. Logical slots need `logical`, on a standby's primary too." },
  max_slot_wal_keep_size: { type: "integer", unit: "MB", min: -1, max: INT_MAX, context: "sighup", initial: "-1",
    help: "How far a slot may fall behind before a checkpoint invalidates it; -1 is no limit." },
  wal_keep_size: { type: "integer", unit: "MB", min: 0, max: INT_MAX, context: "sighup", initial: "0",
    help: "WAL that checkpoints keep whatever the slots need." },
  max_wal_size: { type: "integer", unit: "MB", min: 2, max: INT_MAX, context: "sighup", initial: "1GB",
    help: "Where `wal_status` turns from `reserved` to `extended`." },
  idle_replication_slot_timeout: { type: "integer", unit: "s", min: 0, max: INT_MAX, context: "sighup", initial: "0", since: 18,
    help: "How long a slot may go unused before a checkpoint invalidates it; 0 is for ever." },
  max_replication_slots: { type: "integer", min: 0, max: 1000, context: "postmaster", initial: "10",
    help: "Entries in the slot array." },
  max_wal_senders: { type: "integer", min: 0, max: 1000, context: "postmaster", initial: "10",
    help: "Walsenders that may run at once." },
  wal_sender_timeout: { type: "integer", unit: "ms", min: 0, max: INT_MAX, context: "sighup", initial: "60s",
    help: "How long a walsender waits for a silent peer; 0 is for ever." },
  synchronized_standby_slots: { type: "slots", context: "sighup", initial: "''",
    help: "Physical slots that must confirm WAL before a failover slot may decode it." },
  hot_standby: { type: "boolean", context: "postmaster", initial: "on",
    help: "Whether a standby takes connections." },
  hot_standby_feedback: { type: "boolean", context: "sighup", initial: "on, on a follower",
    help: "Whether a standby asks its upstream to keep the rows that it needs." },
  sync_replication_slots: { type: "boolean", context: "sighup", initial: "off",
    help: "Whether a standby runs the slot sync worker." },
  primary_slot_name: { type: "slot", context: "sighup", initial: "the follower's name",
    help: "The upstream slot that a standby streams through." },
  primary_conninfo: { type: "conninfo", context: "sighup", initial: "dbname=postgres",
    help: "How a standby connects. The host comes from `follows`." },
  cluster_name: { type: "name", context: "postmaster", initial: "''",
    help: "The name by which a standby's connections introduce themselves." },
  log_checkpoints: { type: "boolean", context: "sighup", initial: "on",
    help: "Whether checkpoints and restartpoints are logged." },
  log_replication_commands: { type: "boolean", context: "sighup", initial: "off",
    help: "Whether walsenders log their commands and the slots that they take and release." },
};

export const SETTINGS: ReadonlyMap<string, SettingSpec> = new Map(Object.entries(SPECS));

export function settingSpec({ name, range }: Named): SettingSpec {
  const spec = SETTINGS.get(name.toLowerCase());
  return spec ?? reject(unknownName("setting", shorten(name), SETTINGS.keys(), range));
}

/** What the setting takes, in words. */
export function describeValues(spec: SettingSpec): string {
  switch (spec.type) {
    case "boolean":
      return "on or off";
    case "enum":
      return listed(spec.members, "or");
    case "integer": {
      const bounds = `from ${spec.min}${spec.max < INT_MAX ? ` to ${spec.max}` : ""}`;
      if (!spec.unit) return `a number ${bounds}`;
      const units = listed(Object.keys(unitsLike(spec.unit)), "or");
      return `a number ${bounds}, in ${spec.unit} unless followed by ${units}`;
    }
    case "name":
      return "a name";
    case "slot":
      return "a slot's name";
    case "slots":
      return "slot names with commas between";
    case "conninfo":
      return "only dbname=NAME and application_name=NAME";
  }
}

export function parseSetting(named: Named, written: string, range: SourceRange): Setting {
  const spec = settingSpec(named);
  const name = named.name.toLowerCase();
  const parsed = parseValue(spec, written.trim(), range);
  if (parsed) return { name, range: named.range, ...parsed };
  if (spec.type === "enum") reject(unknownName(name, shorten(written), spec.members, range));
  refuse(range, `${name} takes ${describeValues(spec)}, not "${shorten(written)}"`);
}

function parseValue(
  spec: SettingSpec,
  text: string,
  range: SourceRange,
): Pick<Setting, "value" | "text"> | undefined {
  switch (spec.type) {
    case "boolean": {
      const value = parseBoolean(text);
      return value === undefined ? undefined : { value, text: value ? "on" : "off" };
    }
    case "enum": {
      const value = text.toLowerCase();
      return spec.members.includes(value) ? { value, text: value } : undefined;
    }
    case "integer": {
      const quantity = parseQuantity(text, spec.unit);
      if (!quantity || quantity.value < spec.min || quantity.value > spec.max) return undefined;
      return { value: quantity.value, text: quantity.spelling };
    }
    case "name":
      return { value: text && plainName("cluster", { name: text, range }), text };
    case "slot":
      return { value: text && slotName({ name: text, range }), text };
    case "slots": {
      const names = text ? text.toLowerCase().split(",") : [];
      const value = names.map((name) => slotName({ name: name.trim(), range }));
      return { value, text: value.join(", ") };
    }
    case "conninfo": {
      const pairs = text.split(/\s+/).filter(Boolean);
      if (!pairs.every((pair) => /^(?:dbname|application_name)=\w[\w-]{0,62}$/.test(pair)))
        return undefined;
      const database = pairs.findLast((pair) => pair.startsWith("dbname="))?.split("=")[1];
      return { value: database ?? "", text: pairs.join(" ") };
    }
  }
}
