import type { Call } from "../../core/program";
import type { ScenarioNode, Setting } from "../scenario";
import { SETTINGS } from "../settings";
import { call } from "./calls";

/** What every node starts with, in the units of pg_settings. */
export const DEFAULTS = {
  wal_level: "logical",
  hot_standby: true,
  max_replication_slots: 10,
  max_wal_senders: 10,
  max_slot_wal_keep_size: -1,
  wal_keep_size: 0,
  max_wal_size: 1024,
  idle_replication_slot_timeout: 0,
  wal_sender_timeout: 60_000,
  hot_standby_feedback: false,
  sync_replication_slots: false,
  log_checkpoints: true,
  log_replication_commands: false,
  primary_slot_name: "",
  cluster_name: "",
  synchronized_standby_slots: [] as string[],
};

function write(name: string, number: number, text: string = ""): Call {
  return call("AlterSystemSetConfigFile", name, number, text || null);
}

/** The model calls that write the setting to the configuration file. */
export function writeSetting({ name, value, text }: Setting): Call[] {
  // The model cannot look inside a name, so it gets the dbname separately.
  if (name === "primary_conninfo")
    return [write(name, 0, `host=upstream ${text}`), write(`${name} dbname`, 0, String(value))];
  if (Array.isArray(value))
    return value.length > 0
      ? value.map((item, index) => write(name, index, item))
      : [write(name, 0)];
  if (typeof value !== "string") return [write(name, Number(value))];
  const spec = SETTINGS.get(name);
  return [spec?.type === "enum" ? write(name, spec.members.indexOf(value)) : write(name, 0, value)];
}

export function writeUpstream(upstream: number): Call {
  return write("primary_conninfo host", upstream);
}

/** The node's own settings win over those that a follower gets by default. */
export function followerSettings(node: ScenarioNode): Setting[] {
  const { name, range } = node;
  const defaults: Setting[] = [
    { name: "hot_standby_feedback", value: true, text: "on", range },
    { name: "primary_slot_name", value: name, text: name, range },
    { name: "primary_conninfo", value: "postgres", text: "dbname=postgres", range },
  ];
  return defaults.map(
    (setting) => node.settings.find((own) => own.name === setting.name) ?? setting,
  );
}

/** The node's postgresql.conf, which is also what ALTER SYSTEM RESET goes back to. */
export function initialSettings(node: ScenarioNode): Setting[] {
  const defaults = Object.entries(DEFAULTS).map(([name, value]): Setting => ({
    name,
    value,
    text: String(value),
    range: node.range,
  }));
  const all = [
    ...defaults,
    ...(node.follows === null ? [] : followerSettings(node)),
    ...node.settings,
  ];
  return [...new Map(all.map((setting) => [setting.name, setting])).values()];
}

/** The upstream slot that the node streams through when it follows; "" for none. */
export function standbySlotName(node: ScenarioNode): string {
  return String(
    followerSettings(node).find((setting) => setting.name === "primary_slot_name")?.value,
  );
}
