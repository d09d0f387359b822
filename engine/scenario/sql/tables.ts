import type { CreateStmt, DropStmt, InsertStmt, Node, SelectStmt, VacuumStmt } from "libpg-query";
import { refuse, shorten } from "../../core/diagnostics";
import { LIMITS, pastLimit } from "../limits";
import type { Named } from "../scenario";
import { type Compilation, listItems, words } from "./compilation";
import { compileInteger, typeNamed } from "./compile-expression";
import { calledIn } from "./from-clause";
import { functionName } from "./functions";
import { columnName, onlyTarget } from "./simple-filters";

const INT_MAX = 2 ** 31 - 1;

function userTable(compilation: Compilation, { name, range }: Named): string {
  if (name.startsWith("pg_")) compilation.uncovered("changes to system catalogs", range);
  // test_decoding would print any other name in quotes.
  if (!/^[a-z_][a-z0-9_]*$/.test(name))
    compilation.uncovered(
      `the name "${shorten(name)}"`,
      range,
      "use lower-case letters, digits and _",
    );
  return name;
}

export function compileInsert(node: InsertStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "cols", "selectStmt", "override");
  if (node.override !== "OVERRIDING_NOT_SET") compilation.uncovered("OVERRIDING");
  const table = userTable(compilation, compilation.relation(node.relation!, "public"));
  const [column, second] = node.cols ?? [];
  if (second) compilation.uncovered("tables of more than one column", compilation.rangeOf(second));
  if (column && "ResTarget" in column) {
    compilation.only(column.ResTarget, "name");
    compilation.columns.push({
      table,
      name: column.ResTarget.name!,
      range: compilation.rangeOf(column),
      defined: false,
    });
  }
  const values =
    node.selectStmt && "SelectStmt" in node.selectStmt
      ? insertedValues(node.selectStmt.SelectStmt, compilation)
      : [null];
  for (const value of values) {
    if (value !== null && (value > INT_MAX || value < -INT_MAX - 1))
      refuse(compilation.source.range, `${value} is out of range for an integer`);
    compilation.call("ExecInsert", table, value ?? 0, value === null);
  }
}

function insertedValues(select: SelectStmt, compilation: Compilation): (number | null)[] {
  const value = (node: Node): (number | null)[] => {
    if ("SetToDefault" in node) return [null];
    return series(node, compilation) ?? [compileInteger(node, compilation, "an inserted value")];
  };
  if (select.valuesLists) {
    compilation.only(select, "valuesLists", "limitOption", "op");
    if (select.valuesLists.length > LIMITS.rowsPerInsert)
      refuse(compilation.source.range, pastLimit("rowsPerInsert"));
    return select.valuesLists.flatMap((list, _, lists) => {
      const [first, second] = listItems(list);
      if (second)
        compilation.uncovered("tables of more than one column", compilation.rangeOf(second));
      if (lists.length > 1 && "FuncCall" in first)
        compilation.uncovered(
          "a function among several rows of VALUES",
          compilation.rangeOf(first),
        );
      return value(first);
    });
  }
  compilation.only(select, "targetList", "fromClause", "limitOption", "op");
  const target = onlyTarget(select)?.val;
  const [item, second] = select.fromClause ?? [];
  if (target && !item && !("SetToDefault" in target)) return value(target);
  if (target && !second && item && "RangeFunction" in item) {
    const { alias } = item.RangeFunction;
    const columns = words(alias?.colnames);
    const named = ["*", columns[0] ?? alias?.aliasname ?? "generate_series"].includes(
      columnName(target) ?? "",
    );
    const plain =
      named &&
      columns.length <= 1 &&
      "ColumnRef" in target &&
      target.ColumnRef.fields!.length === 1;
    const values = series(calledIn(item.RangeFunction, compilation), compilation);
    if (values && plain) return values;
  }
  return compilation.uncovered(
    "this INSERT",
    undefined,
    "insert VALUES, or the numbers of generate_series",
  );
}

function series(node: Node, compilation: Compilation): number[] | undefined {
  if (!("FuncCall" in node)) return undefined;
  const { name, range } = functionName(node.FuncCall, compilation);
  if (name !== "generate_series") return undefined;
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
  return Array.from({ length }, (_, index) => from + index * step);
}

export function compileCreateTable(node: CreateStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "tableElts", "oncommit", "if_not_exists");
  if (node.oncommit !== "ONCOMMIT_NOOP") compilation.uncovered("ON COMMIT");
  const table = userTable(compilation, compilation.relation(node.relation!, "public"));
  const [column, second] = node.tableElts ?? [];
  const other = (): never =>
    compilation.uncovered(
      "this table",
      compilation.rangeOf(second ?? column),
      "give it one int column, as in (i int)",
    );
  if (!column || second) return other();
  if (!("ColumnDef" in column)) return compilation.uncoveredNode(column);
  compilation.only(column.ColumnDef, "colname", "typeName", "is_local");
  if (typeNamed(column.ColumnDef.typeName!, compilation).name !== "int4") return other();
  const named = { name: column.ColumnDef.colname!, range: compilation.rangeOf(column) };
  compilation.columns.push({ table, ...named, defined: true });
  compilation.call(
    "DefineRelation",
    table,
    userTable(compilation, named),
    node.if_not_exists ?? false,
  );
}

export function compileDropTable(node: DropStmt, compilation: Compilation): void {
  compilation.only(node, "objects", "removeType", "behavior", "missing_ok");
  for (const object of node.objects ?? []) {
    const named = compilation.unqualified(words(listItems(object)), undefined, "public");
    compilation.call("RemoveRelation", userTable(compilation, named), node.missing_ok ?? false);
  }
}

export function compileVacuum(node: VacuumStmt, compilation: Compilation): void {
  compilation.only(node, "options", "rels", "is_vacuumcmd");
  for (const option of node.options ?? []) {
    const name = "DefElem" in option ? option.DefElem.defname : undefined;
    const plain =
      "DefElem" in option && !option.DefElem.arg && (name === "verbose" || name === "freeze");
    if (!plain)
      compilation.uncovered(
        `VACUUM ${shorten(name ?? "").toUpperCase()}`,
        compilation.rangeOf(option),
      );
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
