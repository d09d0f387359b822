import { type Node, type RangeVar, scanSync } from "libpg-query";
import { refuse, shorten } from "../../../core/diagnostics";
import { parseBoolean } from "../../quantity";
import type { Named } from "../../scenario";
import { type Compilation, words } from "../compilation";

const PLAIN = /^[a-z_][a-z0-9_]*$/;
const UNRESERVED_KEYWORD = 1;

/** As quote_identifier decides it. */
export function needsQuotes(name: string): boolean {
  return !PLAIN.test(name) || scanSync(name).tokens[0].keywordKind > UNRESERVED_KEYWORD;
}

/** Of a table, a publication or a subscription. */
export function objectName(compilation: Compilation, { name, range }: Named): string {
  if (name.startsWith("pg_")) compilation.uncovered("changes to system catalogs", range);
  if (!PLAIN.test(name))
    compilation.uncovered(
      `the name "${shorten(name)}"`,
      range,
      "use lower-case letters, digits and _",
    );
  return name;
}

export function tableName(compilation: Compilation, relation: RangeVar): string {
  return objectName(compilation, compilation.relation(relation, "public"));
}

/** Notes a column's name, so that a misspelt one is refused before the run. */
export function useColumn(compilation: Compilation, table: string, name: string): string {
  compilation.columns.push({
    table,
    name,
    range: compilation.source.rangeOf(name),
    defined: false,
  });
  return name;
}

export interface Option extends Named {
  /** Null where only its name is given. */
  value: string | null;
}

/** A `WITH (name = value, ...)` list. */
export function readOptions(nodes: Node[] | undefined, compilation: Compilation): Option[] {
  return (nodes ?? []).map((node) => {
    if (!("DefElem" in node)) return compilation.uncoveredNode(node);
    const { defname = "", defnamespace, arg } = node.DefElem;
    const name = [defnamespace ?? [], defname].flat().join(".");
    const [range, value] = [compilation.rangeOf(node), optionValue(arg)];
    if (value === undefined) compilation.uncovered(`this value of ${shorten(name)}`, range);
    return { name, range, value };
  });
}

/** Null if there is none, and undefined if it is no plain value. */
export function optionValue(arg: Node | undefined): string | null | undefined {
  if (!arg) return null;
  if ("String" in arg) return arg.String.sval ?? "";
  if ("Integer" in arg) return String(arg.Integer.ival ?? 0);
  if ("Float" in arg) return arg.Float.fval ?? "";
  if ("Boolean" in arg) return String(arg.Boolean.boolval ?? false);
  return "TypeName" in arg ? words(arg.TypeName.names).join(".") : undefined;
}

/** As defGetBoolean reads it. */
export function isOn({ name, range, value }: Option): boolean {
  if (value === null) return true;
  if (!/^(?:true|false|on|off|[01])$/i.test(value))
    refuse(range, `${shorten(name)} takes true or false`);
  return parseBoolean(value)!;
}
