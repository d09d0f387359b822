import type { Node, RangeVar } from "libpg-query";
import type { Column, Catalog, SqlType } from "../../core/catalog";
import {
  type Diagnostic,
  refuse,
  shorten,
  type SourceRange,
  unknownName,
} from "../../core/diagnostics";
import type { Argument, Call } from "../../core/program";
import type { Named, Publisher, Scenario } from "../scenario";
import type { SettingValue } from "../settings/values";
import type { StatementSource } from "./statement-source";

/** Parse tree fields and node kinds, in the words of SQL. */
const SQL_WORDS: Record<string, string> = {
  A_ArrayExpr: "ARRAY",
  CollateClause: "COLLATE",
  concurrent: "CONCURRENTLY",
  fromClause: "FROM here",
  usingClause: "USING",
  nowait: "NOWAIT",
  deferrable: "DEFERRABLE",
  isNatural: "NATURAL JOIN",
  lateral: "LATERAL",
  MinMaxExpr: "GREATEST or LEAST",
  ParamRef: "a $ parameter",
  RowExpr: "a row constructor",
  TableLikeClause: "LIKE",
  Constraint: "a constraint",
  agg_distinct: "DISTINCT in an aggregate",
  agg_filter: "FILTER",
  agg_order: "ORDER BY in an aggregate",
  agg_star: "* as an argument",
  arrayBounds: "an array type",
  catalogname: "a database-qualified name",
  chain: "AND CHAIN",
  coldeflist: "a column definition list",
  colnames: "a column alias list",
  constraints: "a constraint",
  distinctClause: "DISTINCT",
  func_variadic: "VARIADIC",
  groupClause: "GROUP BY",
  havingClause: "HAVING",
  inhRelations: "INHERITS or PARTITION OF",
  intoClause: "SELECT INTO",
  is_rowsfrom: "ROWS FROM",
  larg: "UNION, INTERSECT or EXCEPT",
  lockingClause: "FOR UPDATE or FOR SHARE",
  onConflictClause: "ON CONFLICT",
  options: "an option",
  ordinality: "WITH ORDINALITY",
  over: "a window function",
  partspec: "PARTITION BY",
  returningClause: "RETURNING",
  typmods: "a type modifier",
  useOp: "ORDER BY with USING",
  va_cols: "a column list",
  valuesLists: "VALUES",
  whereClause: "WHERE",
  windowClause: "WINDOW",
  withClause: "WITH",
};

/**
 * What \gset has stored: in the model under `index`, as a constant, as the text that a run has shown,
 * or in a way that cannot be used.
 */
export type Variable =
  | { kind: "lsn" | "xid" | "pid"; index: number }
  | { kind: "constant"; type: SqlType; value: string }
  | { kind: "shown"; type: SqlType }
  | { kind: "lost" };

/** Where a statement stands. */
export interface Context {
  catalog: Catalog;
  scenario: Scenario;
  node: string;
  publisher: Publisher | undefined;
  session: string;
  inLane: boolean;
  /** Shared by all the statements, which are compiled in the order of the text. */
  variables: Map<string, Variable>;
  /** The columns of each table of the session's database, as the statements so far have left them. */
  tables: Map<string, Column[]>;
  /** All the time that the scenario lets pass. */
  seconds: number;
  /** The postgresql.conf of the session's node. */
  configured: () => Map<string, SettingValue>;
  /** Whether this build or another has it. */
  isInjectionPoint: (name: string) => boolean;
}

/** What is gathered while one statement is turned into model calls. */
export class Compilation {
  readonly calls: Call[] = [];
  /** The values that it gives to settings, and the settings that it names in vain. */
  readonly settings: SettingValue[] = [];
  readonly ignoredSettings: string[] = [];
  /** Sentences for the result's scope. */
  readonly notes: string[] = [];
  readonly slots: string[] = [];
  /** Table columns that the statement defines or names. */
  readonly columns: (Named & { table: string; defined: boolean })[] = [];
  /** psql's variables in the run whose rows are being worked out. */
  values: ReadonlyMap<string, string> = new Map();

  constructor(
    public source: StatementSource,
    readonly context: Context,
  ) {}

  /** Returns the index of the call's output. */
  call(name: string, ...args: Argument[]): number {
    return this.calls.push({ function: name, args }) - 1;
  }

  /** Makes the statement fail at this point, as it would on a server. */
  raise(code: string, message: string): void {
    this.call("RejectStatement", code, message);
  }

  rangeOf(node: Node | undefined): SourceRange {
    const [content] = Object.values(node ?? {}) as { location?: number }[];
    if (content?.location === undefined || content.location < 0) return this.source.range;
    return this.source.rangeAt(content.location);
  }

  uncovered(what: string, range: SourceRange = this.source.range, advice?: string): never {
    refuse(range, `the model does not cover ${what}${advice ? `; ${advice}` : ""}`);
  }

  uncoveredNode(node: Node): never {
    const [kind] = Object.keys(node);
    const word =
      this.source.tokens[
        this.source.tokenIndex((Object.values(node)[0] as { location?: number }).location)
      ];
    this.uncovered(SQL_WORDS[kind] ?? `${shorten(word.text)} here`, this.rangeOf(node));
  }

  /**
   * Refuses a node that has any field besides these. Accepted statements are sent to real servers,
   * so every node passes through here: syntax that nobody thought of is refused, not ignored.
   */
  only<T extends object>(node: T, ...fields: (keyof T)[]): void {
    const extra = Object.keys(node).find(
      (key) => key !== "location" && !fields.includes(key as keyof T),
    );
    if (extra === undefined) return;
    const { location } = node as { location?: number };
    const words = SQL_WORDS[extra] ?? `this clause (${extra})`;
    const keyword = /^[A-Z]+/.exec(words)?.[0];
    if (keyword) this.uncovered(words, this.source.rangeOf(keyword));
    this.uncovered(
      words,
      location === undefined ? this.source.range : this.source.rangeAt(location),
    );
  }

  /** The last part of a name that may be qualified by one of `schemas`. */
  unqualified(parts: string[], location: number | undefined, ...schemas: string[]): Named {
    if (parts.length > 2 || (parts.length === 2 && !schemas.includes(parts[0]))) {
      this.uncovered(`the schema "${shorten(parts[0])}" here`, this.source.rangeAt(location));
    }
    const name = parts.at(-1) ?? "";
    const range =
      location === undefined
        ? this.source.rangeOf(name)
        : this.source.rangeAt(location, 2 * (parts.length - 1));
    return { name, range };
  }

  relation(relation: RangeVar, ...schemas: string[]): Named {
    this.only(relation, "schemaname", "relname", "inh", "relpersistence", "alias");
    if (relation.relpersistence !== "p") this.uncovered("temporary and unlogged tables");
    const parts = [relation.schemaname ?? [], relation.relname ?? ""].flat();
    return this.unqualified(parts, relation.location, ...schemas);
  }
}

/** The name may be misspelt, or may be real and not modelled; the message has to fit both. */
export function notCovered(
  what: string,
  { name, range }: Named,
  covered: Iterable<string>,
): Diagnostic {
  const unknown = unknownName(what, shorten(name), covered, range);
  return { ...unknown, message: unknown.message.replace("unknown", "the model does not cover") };
}

export function words(nodes: Node[] | undefined): string[] {
  return (nodes ?? []).map((node) => ("String" in node ? (node.String.sval ?? "") : "*"));
}

export function listItems(node: Node | undefined): Node[] {
  return node && "List" in node ? (node.List.items ?? []) : [];
}
