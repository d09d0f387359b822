import type { Node, ResTarget, SelectStmt, SortBy, SubLink } from "libpg-query";
import { refuse } from "../../core/diagnostics";
import type { CallOutput } from "../../core/program";
import type { Column, SqlType } from "../../core/catalog";
import { words } from "./compilation";
import {
  columnValue,
  compileExpression,
  compileInteger,
  fieldOf,
  relationOf,
} from "./compile-expression";
import { type Context, type Expression, type Relation, type Scope, coerce } from "./expression";
import { compileFrom, functionRelation } from "./from-clause";
import { AGGREGATES, callValue, compileModelCall, functionName } from "./functions";
import { compileSignals } from "./process-signals";
import { chosenSlot, slotColumnCall } from "./simple-filters";
import { type Datum, compareData, toDatum } from "./values";
import { planStoring } from "./variables";

export interface Query {
  columns: { name: string; type: SqlType }[];
  run: (outputs: CallOutput[]) => { columns: string[]; rows: Datum[][] };
}

type Evaluate = (context: Context) => Datum;

/** `gset` is the prefix of the variables that the columns are stored in. */
export function compileSelect(node: SelectStmt, outer: Scope, gset: string | null = null): Query {
  const { compilation } = outer;
  compilation.only(
    node,
    "targetList",
    "fromClause",
    "whereClause",
    "sortClause",
    "limitCount",
    "limitOffset",
    "limitOption",
    "op",
  );
  if (node.limitOption === "LIMIT_OPTION_WITH_TIES") compilation.uncovered("WITH TIES");
  const signals = compileSignals(node, outer);
  if (signals) return signals;

  const [limit, offset] = [node.limitCount, node.limitOffset].map((each) => rowCount(each, outer));
  // The server calls nothing for a query that can have no rows.
  const base: Scope = {
    compilation,
    relation: null,
    once: outer.once && limit !== 0 && (!node.whereClause || !!node.fromClause),
  };
  const written = (node.targetList ?? []).map(
    (each) => (each as { ResTarget: ResTarget }).ResTarget,
  );
  const expanded = node.fromClause ? undefined : setInSelectList(written, base);
  const relation =
    expanded?.relation ?? (node.fromClause ? compileFrom(node.fromClause, base) : null);
  const perRow: Scope = { compilation, relation: expanded ? null : relation, once: false };
  const usage: Scope["usage"] = { aggregate: false, column: null };
  const listScope: Scope = { ...perRow, once: base.once && !relation, usage };

  const condition =
    node.whereClause && coerce(compileExpression(node.whereClause, perRow), "boolean", "WHERE");
  const targets: Expression[] = expanded
    ? [expanded.target]
    : written.flatMap((each) => compileTarget(each, listScope));
  const keep = condition?.plan();
  const evaluators =
    gset === null
      ? targets.map((target) => target.plan())
      : planStoring(node, targets, gset, compilation);
  const orders = (node.sortClause ?? []).map((each) =>
    compileOrder((each as { SortBy: SortBy }).SortBy, targets, evaluators, {
      ...listScope,
      once: false,
    }),
  );
  if (usage.aggregate && usage.column)
    refuse(
      usage.column,
      "a column beside an aggregate needs GROUP BY, which the model does not cover",
    );

  const run: Query["run"] = (outputs) => {
    const all = relation?.rows(outputs) ?? [{}];
    const group = all.filter((row) => !keep || keep({ outputs, row, group: [] }) === "t");
    const contexts = (usage.aggregate ? [{}] : group).map((row): Context => ({
      outputs,
      row,
      group,
    }));
    contexts.sort((a, b) => orders.reduce((order, next) => order || next(a, b), 0));
    return {
      columns: targets.map(({ name }) => name),
      rows: contexts
        .slice(offset ?? 0)
        .slice(0, limit ?? Infinity)
        .map((context) => evaluators.map((evaluate) => evaluate(context))),
    };
  };
  return {
    columns: targets.map(({ name, type }) => ({ name, type: type === "unknown" ? "text" : type })),
    run,
  };
}

export function compileSubquery(node: SubLink, scope: Scope): Expression {
  const { compilation } = scope;
  const range = compilation.source.rangeAt(node.location);
  const exists = node.subLinkType === "EXISTS_SUBLINK";
  if (!exists && node.subLinkType !== "EXPR_SUBLINK")
    compilation.uncovered("this kind of subquery", range);
  const select = (node.subselect as { SelectStmt: SelectStmt }).SelectStmt;
  // Its calls are set aside until its value is wanted, since an argument needs none of them.
  const first = compilation.calls.length;
  const query = compileSelect(select, { compilation, relation: null, once: false });
  const calls = compilation.calls.splice(first);
  if (!exists && query.columns.length !== 1) refuse(range, "a subquery must return one column");
  const argument = exists ? undefined : slotColumnCall(select);
  const single = exists || argument || !select.fromClause || atMostOneRow(select, scope);
  if (!single)
    compilation.uncovered(
      "a subquery that may return several rows",
      range,
      "choose one slot_name, or add LIMIT 1",
    );
  const plan: Expression["plan"] = () => {
    const start = compilation.calls.push(...calls) - calls.length;
    return ({ outputs }) => {
      const { rows } = query.run([...Array<CallOutput>(first), ...outputs.slice(start)]);
      return exists ? toDatum(rows.length > 0) : (rows[0]?.[0] ?? null);
    };
  };
  const column: Pick<Column, "name" | "type"> = exists
    ? { name: "exists", type: "boolean" }
    : query.columns[0];
  return { ...column, range, argument, nullable: true, plan };
}

function atMostOneRow(select: SelectStmt, scope: Scope): boolean {
  const value = (select.targetList?.[0] as { ResTarget: ResTarget }).ResTarget.val!;
  const aggregate = "FuncCall" in value && AGGREGATES.has(words(value.FuncCall.funcname).at(-1)!);
  return (
    aggregate || (rowCount(select.limitCount, scope) ?? 2) <= 1 || chosenSlot(select) !== undefined
  );
}

function rowCount(node: Node | undefined, { compilation }: Scope): number | null {
  const count = node ? compileInteger(node, compilation, "LIMIT or OFFSET") : null;
  if (count !== null && count < 0)
    refuse(compilation.rangeOf(node), "LIMIT and OFFSET must not be negative");
  return count;
}

/** `SELECT srf()` gives a row for each record, and `SELECT (srf()).column` one of its columns. */
function setInSelectList(
  written: ResTarget[],
  scope: Scope,
): { relation: Relation; target: Expression } | undefined {
  if (written.length !== 1) return undefined;
  const value = written[0].val!;
  const inner = "A_Indirection" in value ? value.A_Indirection.arg! : value;
  if (!("FuncCall" in inner)) return undefined;
  const { functions } = scope.compilation.context.catalog;
  if (!functions.get(functionName(inner.FuncCall, scope.compilation).name)?.[0].setOf)
    return undefined;
  const call = compileModelCall(inner.FuncCall, scope);
  const relation = functionRelation(call, undefined);
  const record = callValue(call, (row) => row);
  const target = "A_Indirection" in value ? fieldOf(record, value.A_Indirection, scope) : record;
  return { relation, target: { ...target, name: written[0].name ?? target.name } };
}

function compileTarget(node: ResTarget, scope: Scope): Expression[] {
  const value = node.val!;
  if ("ColumnRef" in value && words(value.ColumnRef.fields).at(-1) === "*") {
    const range = scope.compilation.rangeOf(value);
    if (!scope.relation) refuse(range, "SELECT * needs a FROM");
    const { columns } = relationOf(value.ColumnRef, scope);
    if (scope.usage) scope.usage.column ??= range;
    return columns.map((column) => columnValue(column, range));
  }
  const expression = compileExpression(value, scope);
  return [{ ...expression, name: node.name ?? expression.name }];
}

function compileOrder(
  node: SortBy,
  targets: Expression[],
  evaluators: Evaluate[],
  scope: Scope,
): (a: Context, b: Context) => number {
  scope.compilation.only(node, "node", "sortby_dir", "sortby_nulls");
  const key = node.node!;
  const range = scope.compilation.rangeOf(key);
  let index =
    "ColumnRef" in key
      ? targets.findIndex(({ name }) => name === words(key.ColumnRef.fields).join("."))
      : -1;
  if ("A_Const" in key) {
    index = (key.A_Const.ival?.ival ?? 0) - 1;
    if (!targets[index]) refuse(range, "this ORDER BY position is not in the select list");
  }
  const expression = targets[index] ?? compileExpression(key, scope);
  if (["xid", "void", "record"].includes(expression.type))
    refuse(range, `values of type ${expression.type} cannot be sorted`);
  const evaluate = evaluators[index] ?? expression.plan();
  const descending = node.sortby_dir === "SORTBY_DESC";
  const nullsFirst =
    node.sortby_nulls === "SORTBY_NULLS_DEFAULT"
      ? descending
      : node.sortby_nulls === "SORTBY_NULLS_FIRST";
  return (a, b) => {
    const [left, right] = [evaluate(a), evaluate(b)];
    if (left === null || right === null)
      return (Number(left === null) - Number(right === null)) * (nullsFirst ? -1 : 1);
    return compareData(left, right, expression.type) * (descending ? -1 : 1);
  };
}
