/** One `{ key => 'value', ... }` of a catalog's data file. */
export interface DatEntry {
  fields: Map<string, string>;
  line: number;
  endLine: number;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

const LONGEST_ENTRY = 8000;
const MOST_ENTRIES = 16;

/** The entries that have this value, found without reading the others. */
export function entriesWith(text: string, key: string, value: string): DatEntry[] {
  const entries: DatEntry[] = [];
  const wanted = `${key} => '${value}'`;
  for (
    let at = text.indexOf(wanted);
    at >= 0 && entries.length < MOST_ENTRIES;
    at = text.indexOf(wanted, at + 1)
  ) {
    const start = text.lastIndexOf("\n{", at) + 1;
    const [entry] = /^\{(?:[^'}]|'(?:[^'\\]|\\[^])*')*\}/.exec(
      text.slice(start, start + LONGEST_ENTRY),
    ) ?? [""];
    const pairs = [...entry.matchAll(/(\w+) => '((?:[^'\\]|\\[^])*)'/g)];
    const fields = new Map(
      pairs.map(([, name, content]) => [name, content.replace(/\\(['\\])/g, "$1")]),
    );
    if (fields.get(key) !== value) continue;
    const line = lineAt(text, start);
    entries.push({ fields, line, endLine: line + lineAt(entry, entry.length) - 1 });
  }
  return entries;
}
