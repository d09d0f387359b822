import type { Node, RangeFunction, RangeVar } from "libpg-query";

import { reject, shorten, unknownName } from "../../core/diagnostics";
import type { Row } from "../../core/result";
import { MissingName } from "../missing-name";
import type { Named } from "../scenario";
import { type Compilation, listItems, notCovered } from "./compilation";
import type { Relation, Scope } from "./expression";
import { type ModelCall, compileModelCall, scalarOf } from "./functions";

export function compileFrom(items: Node[], scope: Scope): Relation {
  const { compilation } = scope;
  const [item, second] = items;
  if (second) compilation.uncovered("more than one item in FROM");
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
