// The statements that change rows, or lock or vacuum them.
import type {
  DeleteStmt,
  InsertStmt,
  LockStmt,
  Node,
  RangeVar,
  ResTarget,
  SelectStmt,
  TruncateStmt,
  UpdateStmt,
  VacuumStmt,
} from "libpg-query";
import { refuse, shorten } from "../../../core/diagnostics";
import { LIMITS, pastLimit } from "../../limits";
import { type Compilation, listItems, words } from "../compilation";
import { compileInteger } from "../compile-expression";
import type { Relation } from "../expression";
import { calledIn } from "../from-clause";
import { functionName } from "../functions";
import { columnName } from "../simple-filters";
import { isOn, readOptions, tableName, useColumn } from "./names";
import { type ModelValue, compileValue, pushColumn, pushExpression, pushStep } from "./row-values";

/** By their number in the parse tree. */
const LOCK_MODES = new Map([
  [1, "AccessShareLock"],
  [3, "RowExclusiveLock"],
  [5, "ShareLock"],
  [8, "AccessExclusiveLock"],
]);

function targetsOf(nodes: Node[] | undefined): ResTarget[] {
  return (nodes ?? []).map((node) => (node as { ResTarget: ResTarget }).ResTarget);
}

function tablesOf(nodes: Node[] | undefined, compilation: Compilation): string[] {
  const named = (nodes ?? []).map((node) => (node as { RangeVar: RangeVar }).RangeVar);
  return [...new Set(named.map((each) => tableName(compilation, each)))];
}

export function compileInsert(node: InsertStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "cols", "selectStmt", "override", "onConflictClause");
  if (node.override !== "OVERRIDING_NOT_SET") compilation.uncovered("OVERRIDING");
  const { action, infer } = node.onConflictClause ?? {};
  if (action === "ONCONFLICT_UPDATE") compilation.uncovered("ON CONFLICT DO UPDATE");
  if (infer) compilation.uncovered("a conflict target", undefined, "write ON CONFLICT DO NOTHING");
  const table = tableName(compilation, node.relation!);
  const columns = targetsOf(node.cols).map((target) => {
    compilation.only(target, "name");
    return useColumn(compilation, table, target.name!);
  });
  const select = node.selectStmt && (node.selectStmt as { SelectStmt: SelectStmt }).SelectStmt;
  const rows = select ? insertedRows(select, compilation) : [[]];
  for (const [number, row] of rows.entries()) {
    if (columns.length > 0 && row.length !== columns.length)
      refuse(compilation.source.range, "this INSERT needs one value for each column that it names");
    for (const [index, value] of row.entries()) {
      pushStep(compilation, "CONST", value);
      pushColumn(compilation, "ASSIGN", columns[index] ?? null);
    }
    compilation.call("ExecInsert", table, action !== undefined, number + 1 < rows.length);
  }
}

function insertedRows(select: SelectStmt, compilation: Compilation): ModelValue[][] {
  if (select.valuesLists) {
    compilation.only(select, "valuesLists", "limitOption", "op");
    if (select.valuesLists.length > LIMITS.rowsPerInsert)
      refuse(compilation.source.range, pastLimit("rowsPerInsert"));
    const [first, ...more] = select.valuesLists.map(listItems);
    if (more.length === 0) return expand(first, compilation);
    if (more.some((list) => list.length !== first.length))
      refuse(compilation.source.range, "VALUES lists must all be the same length");
    return [first, ...more].map((list) => list.map((each) => compileValue(each, compilation)({})));
  }
  compilation.only(select, "targetList", "fromClause", "limitOption", "op");
  const targets = targetsOf(select.targetList).map((target) => target.val!);
  if (!select.fromClause) return expand(targets, compilation);

  const [item, second] = select.fromClause;
  const numbers =
    "RangeFunction" in item && series(calledIn(item.RangeFunction, compilation), compilation);
  if (second || !numbers)
    return compilation.uncovered(
      "this INSERT",
      undefined,
      "insert VALUES, or select from generate_series",
    );
  const { aliasname = "generate_series", colnames } = item.RangeFunction.alias ?? {};
  const name = words(colnames)[0] ?? aliasname;
  const relation: Relation = {
    name: aliasname,
    origin: "generate_series",
    columns: [{ name, type: "integer" }],
    rows: () => [],
  };
  const whole: Node = { ColumnRef: { fields: [{ String: { sval: name } }] } };
  const values = targets.map((each) =>
    compileValue(columnName(each) === "*" ? whole : each, compilation, relation),
  );
  return numbers.map((number) => values.map((value) => value({ [name]: number })));
}

/** One row, or one for each number of a generate_series among its values. */
function expand(nodes: Node[], compilation: Compilation): ModelValue[][] {
  const columns = nodes.map(
    (node) =>
      series(node, compilation)?.map((n): ModelValue => ["VALUE_INTEGER", n, String(n)]) ??
      compileValue(node, compilation),
  );
  const lengths = columns.flatMap((column) => (Array.isArray(column) ? column.length : []));
  return Array.from({ length: lengths.length > 0 ? Math.max(...lengths) : 1 }, (_, index) =>
    columns.map((column) =>
      Array.isArray(column) ? (column[index] ?? ["VALUE_NULL", 0, null]) : column({}),
    ),
  );
}

function series(node: Node, compilation: Compilation): number[] | undefined {
  if (!("FuncCall" in node) || words(node.FuncCall.funcname).at(-1) !== "generate_series")
    return undefined;
  const { range } = functionName(node.FuncCall, compilation);
  compilation.only(node.FuncCall, "funcname", "args", "funcformat");
  const args = (node.FuncCall.args ?? []).map((each) =>
    compileInteger(each, compilation, "an argument of generate_series"),
  );
  const [from, to, step = 1] = args;
  if (args.length < 2 || args.length > 3 || step === 0)
    refuse(range, "generate_series takes a start, an end and a step other than 0");
  if (from === null || to === null || step === null) return [];
  const length = Math.floor((to - from) / step) + 1;
  if (length > LIMITS.rowsPerInsert)
    refuse(range, `${pastLimit("rowsPerInsert")}; a write_wal step fills segments`);
  if (Math.max(Math.abs(from), Math.abs(to)) >= 2 ** 31)
    compilation.uncovered("a series of numbers of more than 32 bits", range);
  return Array.from({ length }, (_, index) => from + index * step);
}

function pushCondition(node: UpdateStmt | DeleteStmt, compilation: Compilation): string {
  const table = tableName(compilation, node.relation!);
  if (node.relation!.alias) compilation.uncovered("an alias of the changed table");
  if (node.whereClause) {
    pushExpression(node.whereClause, table, compilation);
    pushStep(compilation, "QUAL");
  }
  return table;
}

export function compileUpdate(node: UpdateStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "targetList", "whereClause");
  const table = pushCondition(node, compilation);
  for (const target of targetsOf(node.targetList)) {
    compilation.only(target, "name", "val");
    pushExpression(target.val!, table, compilation);
    pushColumn(compilation, "ASSIGN", useColumn(compilation, table, target.name!));
  }
  compilation.call("ExecModifyTable", table, false);
}

export function compileDelete(node: DeleteStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "whereClause");
  compilation.call("ExecModifyTable", pushCondition(node, compilation), true);
}

export function compileTruncate(node: TruncateStmt, compilation: Compilation): void {
  compilation.only(node, "relations", "restart_seqs", "behavior");
  const tables = tablesOf(node.relations, compilation);
  const restart = node.restart_seqs ?? false;
  const flags = Number(node.behavior === "DROP_CASCADE") + 2 * Number(restart);
  for (const table of tables) compilation.call("RelationSetNewRelfilenumber", table, restart);
  for (const [index, table] of tables.entries())
    compilation.call("ExecuteTruncate", table, index === 0 ? tables.length : 0, flags);
}

export function compileLock(node: LockStmt, compilation: Compilation): void {
  compilation.only(node, "relations", "mode");
  const mode = LOCK_MODES.get(node.mode!);
  if (!mode)
    compilation.uncovered(
      "this lock mode",
      undefined,
      "it has ACCESS SHARE, ROW EXCLUSIVE, SHARE and ACCESS EXCLUSIVE",
    );
  for (const table of tablesOf(node.relations, compilation))
    compilation.call("LockTableCommand", table, mode);
}

export function compileVacuum(node: VacuumStmt, compilation: Compilation): void {
  compilation.only(node, "options", "rels", "is_vacuumcmd");
  for (const option of readOptions(node.options, compilation)) {
    if (!["verbose", "freeze"].includes(option.name) && isOn(option))
      compilation.uncovered(`VACUUM ${shorten(option.name).toUpperCase()}`, option.range);
  }
  if (!node.rels) compilation.call("ExecVacuum", null);
  for (const each of node.rels ?? []) {
    if (!("VacuumRelation" in each)) return compilation.uncoveredNode(each);
    compilation.only(each.VacuumRelation, "relation");
    compilation.call(
      "ExecVacuum",
      compilation.relation(each.VacuumRelation.relation!, "public", "pg_catalog").name,
    );
  }
}
