import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";

/** The scenario with these builds as its `compare`, and every other character as it was. */
export function withCompare(text: string, builds: string[]): string {
  const list = stringify(builds, {
    collectionStyle: "flow",
    flowCollectionPadding: false,
    lineWidth: 0,
  }).trim();
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const root = parseDocument(text).contents;
  if (!isMap(root)) return `compare: ${list}${newline}${text}`;
  const pairOf = (name: string): (typeof root.items)[number] | undefined =>
    root.items.find(({ key }) => isScalar(key) && key.value === name);

  const pair = pairOf("compare");
  if (pair) {
    const [start, keyEnd] = pair.key.range;
    const end = text.slice(0, isNode(pair.value) ? pair.value.range[1] : keyEnd).trimEnd().length;
    return `${text.slice(0, start)}compare: ${list}${text.slice(end)}`;
  }
  const at = (pairOf("steps")?.key ?? root).range[0];
  const indent = / *$/.exec(text.slice(0, at))![0];
  return `${text.slice(0, at)}compare: ${list}${root.flow ? ", " : newline + indent}${text.slice(at)}`;
}
