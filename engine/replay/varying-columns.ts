// Follows a query's columns back to what their values are made from. Conditions only choose a value.
import type { A_Expr, CaseWhen, CommonTableExpr, Node, ResTarget, SelectStmt } from "libpg-query";
import { InputError, type SourceRange } from "../core/diagnostics";
import { isPortableColumn } from "../scenario/check/claims";
import { listItems, words } from "../scenario/sql/compilation";
import { splitStatements } from "../scenario/sql/statement-source";

interface Column {
  name?: string;
  varies: boolean;
  /** The name that qualifies it in FROM. */
  table?: string;
  /** Stands for all the columns of a view or a function, which the query does not list. */
  open?: boolean;
  /** Of pg_ls_waldir, which on a server lists recycled files too. */
  listsFiles?: boolean;
}

interface Scope {
  /** The innermost query's come first. */
  columns: Column[];
  ctes: Map<string, Column[]>;
}

/** These give a time, an xid or a position, though their names do not say so. */
const VARYING_FUNCTION =
  /^(?:now|age)$|_(?:timestamp|xact_id|switch_wal|standby_snapshot|emit_message|restore_point|replication_slot|slot_advance)$/;
/** These only convert their arguments, though their names suggest more. */
const CONVERSIONS = ["pg_size_pretty", "pg_wal_lsn_diff"];
const FILE_COLUMNS = ["name", "size", "modification"];
const VALUE_OPERATORS = ["+", "-", "*", "/", "%", "||"];

function named(name: string, columns: Column[]): Column {
  const varies = !isPortableColumn(name) || name.endsWith("_wal_file");
  return columns.find((each) => each.name === name) ?? { name, varies };
}

function qualifiedBy(fields: string[], columns: Column[]): Column[] {
  return columns.filter(({ table }) => fields.length < 2 || table === fields.at(-2));
}

function operandsOf({ kind, name, lexpr, rexpr }: A_Expr): (Node | undefined)[] {
  if (kind === "AEXPR_NULLIF") return [lexpr];
  return VALUE_OPERATORS.includes(words(name).at(-1)!) ? [lexpr, rexpr] : [];
}

function valueOf(node: Node | undefined, scope: Scope): Column {
  const madeFrom = (parts: (Node | undefined)[] = [], name?: string): Column => ({
    name,
    varies: parts.some((part) => valueOf(part, scope).varies),
  });
  if (!node) return { varies: false };
  if ("ColumnRef" in node) {
    const fields = words(node.ColumnRef.fields);
    const { name, varies } = named(fields.at(-1)!, qualifiedBy(fields, scope.columns));
    return { name, varies };
  }
  if ("FuncCall" in node) {
    const name = words(node.FuncCall.funcname).at(-1)!;
    const byName = !isPortableColumn(name) && !CONVERSIONS.includes(name);
    if (byName || VARYING_FUNCTION.test(name)) return { name, varies: true };
    if (name !== "count") return madeFrom(node.FuncCall.args, name);
    return { name, varies: scope.columns.some(({ listsFiles }) => listsFiles) };
  }
  if ("CaseExpr" in node) {
    const { args = [], defresult } = node.CaseExpr;
    const results = args.map((each) => (each as { CaseWhen: CaseWhen }).CaseWhen.result);
    return madeFrom([...results, defresult], valueOf(defresult, scope).name ?? "case");
  }
  if ("SubLink" in node && node.SubLink.subLinkType === "EXPR_SUBLINK")
    return queryColumns(node.SubLink.subselect, scope)[0] ?? { varies: false };
  if ("TypeCast" in node) return valueOf(node.TypeCast.arg, scope);
  if ("A_Expr" in node) return madeFrom(operandsOf(node.A_Expr));
  if ("CoalesceExpr" in node) return madeFrom(node.CoalesceExpr.args, "coalesce");
  if ("MinMaxExpr" in node) return madeFrom(node.MinMaxExpr.args);
  if ("NamedArgExpr" in node) return valueOf(node.NamedArgExpr.arg, scope);
  if ("A_Indirection" in node) {
    const field = words(node.A_Indirection.indirection).at(-1)!;
    return { ...named(field, []), open: field === "*" };
  }
  if ("SQLValueFunction" in node) {
    const name = node.SQLValueFunction.op!.replace("SVFOP_", "").toLowerCase();
    return { name, varies: name.includes("time") };
  }
  // A psql variable's origin is in another statement, and is usually a position or a PID.
  return { varies: "ParamRef" in node };
}

function renamed(columns: Column[], names: Node[] | undefined, table?: string): Column[] {
  return columns.map((each, index) => ({ ...each, name: words(names)[index] ?? each.name, table }));
}

function fromColumns(item: Node, scope: Scope): Column[] {
  if ("JoinExpr" in item)
    return [item.JoinExpr.larg!, item.JoinExpr.rarg!].flatMap((side) => fromColumns(side, scope));
  if ("RangeSubselect" in item) {
    const { subquery, alias } = item.RangeSubselect;
    return renamed(queryColumns(subquery, scope), alias?.colnames, alias?.aliasname);
  }
  if ("RangeVar" in item) {
    const { relname, alias } = item.RangeVar;
    const columns = scope.ctes.get(relname!) ?? [{ varies: false, open: true }];
    return renamed(columns, alias?.colnames, alias?.aliasname ?? relname);
  }
  if (!("RangeFunction" in item)) return [];
  const { functions, alias } = item.RangeFunction;
  const call = valueOf(listItems(functions![0])[0], scope);
  const name = alias?.aliasname ?? call.name;
  const columns =
    call.name === "pg_ls_waldir"
      ? FILE_COLUMNS.map((each) => ({ name: each, varies: true, listsFiles: true }))
      : [{ ...call, name, open: true }];
  return renamed(columns, alias?.colnames, name);
}

function selectColumns(select: SelectStmt, outer: Scope): Column[] {
  const scope: Scope = { columns: outer.columns, ctes: new Map(outer.ctes) };
  for (const each of select.withClause?.ctes ?? []) {
    const cte = (each as { CommonTableExpr: CommonTableExpr }).CommonTableExpr;
    scope.ctes.set(cte.ctename!, renamed(queryColumns(cte.ctequery, scope), cte.aliascolnames));
  }
  if (select.larg && select.rarg) {
    const [left, right] = [select.larg, select.rarg].map((side) => selectColumns(side, scope));
    if (select.op !== "SETOP_UNION") return left;
    return left.map((each, index) => ({ ...each, varies: each.varies || !!right[index]?.varies }));
  }
  const own: Column[] = [];
  for (const item of select.fromClause ?? []) {
    own.push(...fromColumns(item, scope));
    scope.columns = [...own, ...outer.columns];
  }
  return (select.targetList ?? []).flatMap((each) => {
    const { name, val } = (each as { ResTarget: ResTarget }).ResTarget;
    const fields = val && "ColumnRef" in val ? words(val.ColumnRef.fields) : [];
    if (fields.at(-1) === "*") return qualifiedBy(fields, own);
    const value = valueOf(val, scope);
    return { ...value, name: name ?? value.name };
  });
}

function queryColumns(query: Node | undefined, scope: Scope): Column[] {
  return query && "SelectStmt" in query ? selectColumns(query.SelectStmt, scope) : [];
}

/** Undefined for a replication command, which is not SQL. */
function parse(sql: string): Node | undefined {
  try {
    return splitStatements(sql, () => ({}) as SourceRange)[0]?.parse();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** For each column of a result, whether it is made from a position, an xid, a PID or a time. */
export function varyingColumns(sql: string, names: string[]): boolean[] {
  const columns = queryColumns(parse(sql), { columns: [], ctes: new Map() });
  const first = columns.findIndex(({ open }) => open);
  const last = columns.findLastIndex(({ open }) => open);
  // Names can repeat, so only those from the first star to the last are found by name.
  return names.map((name, index) => {
    const fromEnd = columns.length - names.length + index;
    const placed =
      first < 0 || index < first ? columns[index] : fromEnd > last ? columns[fromEnd] : undefined;
    return (placed ?? named(name, columns.slice(first, last + 1))).varies;
  });
}
