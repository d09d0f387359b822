import type {
  JoinExpr,
  Node,
  RangeFunction,
  RangeSubselect,
  RangeVar,
  SelectStmt,
} from "libpg-query";
import { refuse, reject, shorten, unknownName } from "../../core/diagnostics";
import type { Row } from "../../core/result";
import { MissingName } from "../missing-name";
import type { Named } from "../scenario";
import { type Compilation, listItems, notCovered } from "./compilation";
import { compileExpression } from "./compile-expression";
import { type Expression, type Relation, type Scope, coerce } from "./expression";
import { type ModelCall, compileModelCall, scalarOf } from "./functions";
import { EvaluationError } from "./primary-calls";
import { compileSelect } from "./select";

const MOST_JOINED_ROWS = 100_000;

export function compileFrom(items: Node[], scope: Scope): Relation {
  const [first, ...others] = items;
  if (others.length === 0) return compileItem(first, scope);
  const joined = others.reduce<Node>(
    (larg, rarg) => ({ JoinExpr: { jointype: "JOIN_INNER", larg, rarg } }),
    first,
  );
  return compileItem(joined, scope);
}

/** A server may leave a side unread, so neither can call a function with effects. */
function joinRelation(node: JoinExpr, { compilation }: Scope): Relation {
  compilation.only(node, "jointype", "larg", "rarg", "quals");
  const isLeft = node.jointype === "JOIN_LEFT";
  if (!isLeft && node.jointype !== "JOIN_INNER") compilation.uncovered("a RIGHT or FULL JOIN");
  const scope: Scope = { compilation, relation: null, once: false };
  const [left, right] = [node.larg!, node.rarg!].map((side) => qualified(compileItem(side, scope)));
  const twice = right.columns.find(({ table }) =>
    left.columns.some((each) => each.table === table),
  );
  if (twice)
    refuse(compilation.source.range, `table name "${twice.table}" specified more than once`);
  const relation: Relation = {
    name: "",
    origin: "a join",
    columns: [...left.columns, ...right.columns],
    rows(outputs) {
      const inner = right.rows(outputs);
      const outer = left.rows(outputs);
      if (outer.length * inner.length > MOST_JOINED_ROWS)
        throw new EvaluationError(
          `the lab joins at most ${MOST_JOINED_ROWS} pairs of rows`,
          "54000",
        );
      return outer.flatMap((own) => {
        const pairs = inner.map((other) => ({ ...own, ...other }));
        const kept = pairs.filter(
          (row) => !matches || matches({ outputs, row, group: [] }) === "t",
        );
        return isLeft && kept.length === 0 ? [own] : kept;
      });
    },
  };
  const matches: ReturnType<Expression["plan"]> | undefined =
    node.quals &&
    coerce(compileExpression(node.quals, { ...scope, relation }), "boolean", "ON").plan();
  return relation;
}

function qualified(relation: Relation): Relation {
  const { name: table, columns, rows } = relation;
  if (columns.some((column) => column.table !== undefined)) return relation;
  return {
    ...relation,
    columns: columns.map((column) => ({ ...column, table })),
    rows: (outputs) =>
      rows(outputs).map((row) =>
        Object.fromEntries(columns.map(({ name }) => [`${table}.${name}`, row[name]])),
      ),
  };
}

function subqueryRelation(node: RangeSubselect, scope: Scope): Relation {
  const { compilation } = scope;
  compilation.only(node, "subquery", "alias");
  if (node.alias) compilation.only(node.alias, "aliasname");
  const select = (node.subquery as { SelectStmt: SelectStmt }).SelectStmt;
  const { columns, run } = compileSelect(select, scope);
  if (new Set(columns.map(({ name }) => name)).size < columns.length)
    compilation.uncovered("a subquery with two columns of one name");
  const name = node.alias?.aliasname ?? "unnamed_subquery";
  const rows: Relation["rows"] = (outputs) =>
    run(outputs).rows.map((row) =>
      Object.fromEntries(columns.map((column, index) => [column.name, row[index]])),
    );
  return { name, origin: name, columns, rows };
}

function compileItem(item: Node, scope: Scope): Relation {
  const { compilation } = scope;
  if ("JoinExpr" in item) return joinRelation(item.JoinExpr, scope);
  if ("RangeSubselect" in item) return subqueryRelation(item.RangeSubselect, scope);
  if ("RangeVar" in item) return viewRelation(item.RangeVar, compilation);
  if (!("RangeFunction" in item)) return compilation.uncoveredNode(item);
  const node = calledIn(item.RangeFunction, compilation);
  if (!("FuncCall" in node)) return compilation.uncoveredNode(node);
  const { alias } = item.RangeFunction;
  if (alias) compilation.only(alias, "aliasname");
  return functionRelation(compileModelCall(node.FuncCall, scope), alias?.aliasname);
}

export function calledIn(node: RangeFunction, compilation: Compilation): Node {
  compilation.only(node, "functions", "alias");
  return listItems(node.functions![0])[0];
}

export function functionRelation(call: ModelCall, alias: string | undefined): Relation {
  const { returns, setOf } = call.definition;
  const name = alias ?? call.name;
  const output = call.plan();
  const common = { name, origin: call.name };
  if (Array.isArray(returns)) {
    return {
      ...common,
      columns: returns,
      rows: (outputs) => output(outputs)?.rows ?? (setOf ? [] : [{}]),
    };
  }
  const rows: Relation["rows"] = (outputs) => {
    const result = output(outputs);
    return [{ [name]: result && returns === "void" ? "" : scalarOf(result) }];
  };
  return { ...common, columns: [{ name, type: returns }], rows };
}

function viewRelation(node: RangeVar, compilation: Compilation): Relation {
  const { name, range } = compilation.relation(node, "pg_catalog");
  const { views } = compilation.context.catalog;
  const view = views.get(name);
  if (!view) {
    if (name.startsWith("pg_"))
      throw new MissingName(notCovered("the view", { name, range }, views.keys()), {
        code: "42P01",
        message: `relation "${name}" does not exist`,
      });
    return tableRelation(node, { name, range }, compilation);
  }
  if (node.alias) compilation.only(node.alias, "aliasname");
  const index = compilation.call(view.model);
  return {
    name: node.alias?.aliasname ?? name,
    origin: name,
    columns: view.columns,
    rows: (outputs) => (outputs[index]?.rows ?? []).map(splitWaitEvent),
  };
}

/** The model gives a table's rows value by value. */
function tableRelation(node: RangeVar, { name, range }: Named, compilation: Compilation): Relation {
  const { tables } = compilation.context;
  const columns =
    tables.get(name) ?? reject(unknownName("table", shorten(name), tables.keys(), range));
  if (node.alias) compilation.only(node.alias, "aliasname");
  const index = compilation.call("ExecSeqScan", name, columns.length);
  const rows: Relation["rows"] = (outputs) => {
    const versions = new Map<unknown, Row>();
    for (const { ctid, attname, value } of outputs[index]?.rows ?? [])
      versions.set(ctid, { ...versions.get(ctid), [String(attname)]: value });
    return [...versions.values()];
  };
  return { name: node.alias?.aliasname ?? name, origin: name, columns, rows };
}

/** The model may name a wait with its type, as in `LWLock:ProcArray`. */
function splitWaitEvent(row: Row): Row {
  const [type, event] = String(row.wait_event).split(":");
  return event === undefined ? row : { ...row, wait_event_type: type, wait_event: event };
}
