import { distance } from "fastest-levenshtein";
import { refuse, reject, shorten, unknownName } from "../core/diagnostics";
import { plainName, slotName } from "./names";
import type { Problems } from "./problems";
import type { ScenarioNode, Setting } from "./scenario";
import { serverSettings } from "./settings/unmodelled";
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
  return nodes;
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
    const meantOtherKey = otherKeys.some((other) => distance(other, name) <= 2);
    if (meantOtherKey || !/^[\w.]+$/.test(name))
      reject(unknownKey("setting", key, [...serverSettings().keys(), ...otherKeys]));
    if (seen.has(name)) refuse(key.range, `"${name}" is given twice`);
    seen.add(name);
    if (field.items.some((item) => typeof item.value === "object"))
      refuse(key.range, `${name} needs a value`);
    const text = field.items.map((item) => item.text.trim()).join(",");
    return { name, range: key.named.range, text, valueRange: field.range };
  });
}
