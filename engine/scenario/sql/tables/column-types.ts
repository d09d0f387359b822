import type { TypeName } from "libpg-query";
import type { SqlType } from "../../../core/catalog";
import { shorten } from "../../../core/diagnostics";
import { type Compilation, words } from "../compilation";
import { compileInteger } from "../compile-expression";

type Category = "INTEGER" | "BOOLEAN" | "STRING" | "NUMERIC" | "USER";

/** By the parser's name: the name that format_type gives, the category and the OID. */
const TYPES = new Map<string, [string, Category, number]>([
  ["int2", ["smallint", "INTEGER", 21]],
  ["int4", ["integer", "INTEGER", 23]],
  ["int8", ["bigint", "INTEGER", 20]],
  ["bool", ["boolean", "BOOLEAN", 16]],
  ["text", ["text", "STRING", 25]],
  ["name", ["name", "STRING", 19]],
  ["varchar", ["character varying", "STRING", 1043]],
  ["numeric", ["numeric", "NUMERIC", 1700]],
  ["float4", ["real", "NUMERIC", 700]],
  ["float8", ["double precision", "NUMERIC", 701]],
  ["oid", ["oid", "NUMERIC", 26]],
  ["bpchar", ["character", "USER", 1042]],
  ["bytea", ["bytea", "USER", 17]],
  ["date", ["date", "USER", 1082]],
  ["time", ["time without time zone", "USER", 1083]],
  ["timestamp", ["timestamp without time zone", "USER", 1114]],
  ["timestamptz", ["timestamp with time zone", "USER", 1184]],
  ["interval", ["interval", "USER", 1186]],
  ["inet", ["inet", "USER", 869]],
  ["json", ["json", "USER", 114]],
  ["jsonb", ["jsonb", "USER", 3802]],
  ["pg_lsn", ["pg_lsn", "USER", 3220]],
  ["uuid", ["uuid", "USER", 2950]],
]);

const SERIALS = new Map([
  ["smallserial", "int2"],
  ["serial2", "int2"],
  ["serial", "int4"],
  ["serial4", "int4"],
  ["bigserial", "int8"],
  ["serial8", "int8"],
]);

const VARHDRSZ = 4;

export interface ColumnType {
  typname: string;
  category: Category;
  oid: number;
  typmod: number;
  serial: boolean;
  /** What a query takes its values for. */
  queried: SqlType;
}

export function readColumnType(node: TypeName, compilation: Compilation): ColumnType {
  compilation.only(node, "names", "typemod", "typmods", "arrayBounds");
  const written = words(node.names)
    .join(".")
    .replace(/^pg_catalog\./, "");
  const name = SERIALS.get(written) ?? written;
  const known = TYPES.get(name);
  if (!known)
    compilation.uncovered(`the type ${shorten(name)}`, compilation.source.rangeAt(node.location));
  const [typname, category, oid] = node.arrayBounds ? [`${known[0]}[]`, "USER" as const, 0] : known;
  if (category === "NUMERIC" || category === "USER")
    compilation.notes.push(`Values of type ${typname} are neither checked nor reformatted.`);

  const [first, scale] = (node.typmods ?? []).map((each) =>
    compileInteger(each, compilation, "a type modifier"),
  );
  const size = name === "numeric" ? ((first ?? 0) << 16) + (scale ?? 0) : (first ?? 0);
  const header = ["varchar", "bpchar", "numeric"].includes(name) ? VARHDRSZ : 0;
  return {
    typname,
    category,
    oid,
    typmod: first === undefined ? -1 : size + header,
    serial: SERIALS.has(written),
    queried: category === "INTEGER" ? "integer" : category === "BOOLEAN" ? "boolean" : "text",
  };
}
