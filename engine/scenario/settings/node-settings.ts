import type { Catalog } from "../../core/catalog";
import { refuse } from "../../core/diagnostics";
import type { Call } from "../../core/program";
import type { ScenarioNode, Setting } from "../scenario";
import { parseValue, type SettingValue, type SettingWrite } from "./values";

/** The setting must be one of the catalog's. */
export function valueOf({ name, text, valueRange }: Setting, catalog: Catalog): SettingValue {
  return parseValue(catalog.settings.get(name)!, text, valueRange);
}

/** What a node gets when it starts to follow another. Its own settings win. */
export function followerSettings(node: ScenarioNode, catalog: Catalog): SettingValue[] {
  return [...catalog.settings.values()].flatMap((spec) => {
    if (spec.follower === null) return [];
    const own = node.settings.find(({ name }) => name === spec.name);
    if (own) return valueOf(own, catalog);
    return parseValue(spec, spec.follower.replace("NODE", node.name), node.range);
  });
}

/** The node's postgresql.conf, which is also what ALTER SYSTEM RESET goes back to. */
export function initialSettings(node: ScenarioNode, catalog: Catalog): Map<string, SettingValue> {
  const stored = [...catalog.settings.values()].filter(({ computed }) => !computed);
  const defaults = stored.map((spec): SettingValue => {
    if (spec.initial !== "" || spec.store) return parseValue(spec, spec.initial, spec.range);
    const { name } = spec;
    return { name, value: "", text: "", writes: [{ name, number: 0, text: "" }] };
  });
  const all = [
    ...defaults,
    ...(node.follows === null ? [] : followerSettings(node, catalog)),
    ...node.settings.map((setting) => valueOf(setting, catalog)),
  ];
  return new Map(all.map((setting) => [setting.name, setting]));
}

/** The upstream slot that the node streams through when it follows; "" for none. */
export function standbySlotName(node: ScenarioNode): string {
  return node.settings.find(({ name }) => name === "primary_slot_name")?.text ?? node.name;
}

/** The model call that puts a value in the configuration file. */
export function writeCall({ name, number, text }: SettingWrite): Call {
  return { function: "AlterSystemSetConfigFile", args: [name, number, text || null] };
}

export function writeCalls(settings: Iterable<SettingValue>): Call[] {
  return [...settings].flatMap(({ writes }) => writes.map(writeCall));
}

export function writeUpstream(upstream: number): Call {
  return writeCall({ name: "primary_conninfo_node", number: upstream, text: "" });
}

/** Otherwise the scenario would run on a cluster that is not there, and hold. */
export function refuseImpossibleStart(
  { name, settings }: ScenarioNode,
  nodes: ScenarioNode[],
): void {
  const given = (wanted: string): Setting | undefined =>
    settings.find((setting) => setting.name === wanted);
  const level = given("wal_level");
  if (level?.text === "minimal" && given("max_wal_senders")?.text !== "0")
    refuse(level.range, "a server with wal_level = minimal starts only with max_wal_senders: 0");
  const prepared = given("max_prepared_transactions");
  for (const follower of nodes.filter(({ follows }) => prepared && follows === name)) {
    const own = follower.settings.find((setting) => setting.name === prepared!.name);
    if (Number(own?.text ?? 0) < Number(prepared!.text))
      refuse(
        follower.range,
        `a standby starts only with its upstream's max_prepared_transactions or more; give "${follower.name}" ${prepared!.text}`,
      );
  }
  const followers = nodes.filter(({ follows }) => follows === name).length;
  for (const setting of [given("max_wal_senders"), given("max_replication_slots")]) {
    if (setting && Number(setting.text) < followers)
      refuse(
        setting.range,
        `${setting.name} must be at least ${followers}, for the nodes that follow "${name}"`,
      );
  }
}
