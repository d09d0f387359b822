import { refuse, reject, shorten, unknownName } from "../core/diagnostics";
import { plainName, slotName } from "./names";
import type { Problems } from "./problems";
import type { ScenarioNode, Setting } from "./scenario";
import { SETTINGS, parseSetting } from "./settings";
import { unknownKey } from "./schema/validate";
import type { Field } from "./yaml/field";

export function readNodes(root: Field, problems: Problems): ScenarioNode[] {
  const entries = [...(root.children.get("nodes")?.children.values() ?? [])].filter(
    (field) => field.key,
  );
  if (entries.length === 0)
    return [{ name: "primary", range: root.source.range(0, 0), follows: null, settings: [] }];
  problems.attempt(() => problems.count("nodes", entries.length, root.at("nodes").keyRange));
  const names = entries.map((field) => field.key!.text);
  const nodes = entries.map((field): ScenarioNode => {
    const named = field.key!.named;
    const upstream = field.children.get("follows");
    problems.attempt(() =>
      upstream ? slotName(named, "follower, whose slot bears its name") : plainName("node", named),
    );
    const follows = upstream && problems.attempt(() => readUpstream(upstream, named.name, names));
    return {
      ...named,
      follows: follows ?? null,
      settings: readSettings(field, problems, ["follows"]),
    };
  });
  problems.each(nodes, (node, index) => {
    if (node.follows === null || names.indexOf(node.follows) < index) return;
    refuse(
      entries[index].at("follows").range,
      `"${node.follows}" must be listed before "${node.name}", which follows it`,
    );
  });
  problems.each(nodes, (node) => refuseImpossibleStart(node, nodes));
  return nodes;
}

/** Otherwise the scenario would run on a cluster that is not there, and hold. */
function refuseImpossibleStart({ name, settings }: ScenarioNode, nodes: ScenarioNode[]): void {
  const given = (wanted: string): Setting | undefined =>
    settings.find((setting) => setting.name === wanted);
  const level = given("wal_level");
  if (level?.value === "minimal" && given("max_wal_senders")?.value !== 0)
    refuse(level.range, "a server with wal_level = minimal starts only with max_wal_senders: 0");
  const followers = nodes.filter(({ follows }) => follows === name).length;
  for (const setting of [given("max_wal_senders"), given("max_replication_slots")]) {
    if (setting && Number(setting.value) < followers)
      refuse(
        setting.range,
        `${setting.name} must be at least ${followers}, for the nodes that follow "${name}"`,
      );
  }
}

export function readUpstream({ text, range }: Field, follower: string, nodes: string[]): string {
  if (text === follower) refuse(range, "a node cannot follow itself");
  const others = nodes.filter((name) => name !== follower);
  return others.includes(text) ? text : reject(unknownName("node", shorten(text), others, range));
}

export function readSettings(
  mapping: Field,
  problems: Problems,
  otherKeys: string[] = [],
): Setting[] {
  const seen = new Set<string>();
  const entries = [...mapping.children.values()].filter(
    ({ key }) => key && !otherKeys.includes(key.text),
  );
  return problems.each(entries, (field) => {
    const key = field.key!;
    const name = key.text.toLowerCase();
    if (!SETTINGS.has(name)) reject(unknownKey("setting", key, [...SETTINGS.keys(), ...otherKeys]));
    if (seen.has(name)) refuse(key.range, `"${name}" is given twice`);
    seen.add(name);
    if (field.items.some((item) => typeof item.value === "object"))
      refuse(key.range, `${name} needs a value`);
    return parseSetting(key.named, field.items.map((item) => item.text).join(","), field.range);
  });
}
