import type { Node, SelectStmt } from "libpg-query";
import type { Argument, Call } from "../../core/program";
import { type Compilation, words } from "./compilation";
import type { Scope } from "./expression";
import { functionName } from "./functions";
import { type Query, compileSelect } from "./select";
import {
  chosenSlot,
  columnName,
  columnTest,
  conjuncts,
  onlyTarget,
  requiredText,
  viewOf,
} from "./simple-filters";
import { toDatum } from "./values";

const ACTIVITY_FILTERS = ["backend_type", "application_name", "wait_event"];

/**
 * `SELECT pg_terminate_backend(pid) FROM view WHERE ...`, and the same with pg_cancel_backend: the
 * only functions with effects that run for each row. Undefined for any other query.
 */
export function compileSignals(select: SelectStmt, scope: Scope): Query | undefined {
  const { compilation } = scope;
  const target = onlyTarget(select);
  if (!target?.val || !("FuncCall" in target.val) || !viewOf(select) || !scope.once)
    return undefined;
  const call = target.val.FuncCall;
  const { name, range } = functionName(call, compilation);
  if (name !== "pg_terminate_backend" && name !== "pg_cancel_backend") return undefined;
  compilation.only(call, "funcname", "args", "funcformat");
  compilation.only(select, "targetList", "fromClause", "whereClause", "limitOption", "op");
  const [pid, timeout] = call.args ?? [];
  const column = timeout ? undefined : columnName(pid);
  if (!column)
    compilation.uncovered(
      `these arguments of ${name}`,
      range,
      "give it the view's pid column alone",
    );

  const first = compilation.calls.length;
  const pids = compileSelect({ ...select, targetList: [{ ResTarget: { val: pid } }] }, scope);
  const heading = target.name ?? name;
  const terminate = name === "pg_terminate_backend";
  const columns: Query["columns"] = [{ name: heading, type: "boolean" }];

  const slot = chosenSlot(select);
  const conditions = conjuncts(select.whereClause);
  if (
    slot &&
    column === "active_pid" &&
    conditions.filter((each) => !isActiveTest(each)).length === 1
  ) {
    const owner = { function: "slot_active_pid", args: [slot] };
    const index = compilation.call(name, owner, ...(terminate ? [0] : []));
    const run: Query["run"] = (outputs) => ({
      columns: [heading],
      rows: pids.run(outputs).rows.map(([owned]) => [owned && (outputs[index]?.value ?? null)]),
    });
    return { columns, run };
  }

  const filters =
    viewOf(select) === "pg_stat_activity" && column === "pid"
      ? activityFilters(conditions, compilation.context.session)
      : undefined;
  if (!filters) {
    const advice =
      "choose one slot_name of pg_replication_slots, or other processes of pg_stat_activity with = on backend_type, application_name or wait_event";
    return compilation.uncovered(`${name} for these rows`, range, advice);
  }
  compilation.calls.length = first;
  const index = compilation.call("signal_backends", ...filters, terminate);
  const run: Query["run"] = (outputs) => ({
    columns: [heading],
    rows: (outputs[index]?.rows ?? []).map((row) => [toDatum(row.signalled)]),
  });
  return { columns, run };
}

/** `SELECT pid FROM pg_stat_activity WHERE ...`, or from pg_stat_replication, as a model call. */
export function backendPidCall(select: SelectStmt, compilation: Compilation): Call | undefined {
  if (columnName(onlyTarget(select)?.val) !== "pid" || select.limitCount) return undefined;
  const conditions = conjuncts(select.whereClause);
  const [application] = conditions.map((each) => requiredText(each, "application_name"));
  const walsender = conditions.length === (application ? 1 : 0);
  const args =
    viewOf(select) === "pg_stat_activity"
      ? activityFilters(conditions, compilation.context.session)
      : viewOf(select) === "pg_stat_replication" && walsender
        ? ["walsender", application ?? null, null]
        : undefined;
  return args && { function: "matching_backend_pid", args };
}

function isActiveTest(node: Node): boolean {
  if (!("NullTest" in node)) return columnName(node) === "active";
  return (
    node.NullTest.nulltesttype === "IS_NOT_NULL" && columnName(node.NullTest.arg) === "active_pid"
  );
}

function isNotSelf(node: Node): boolean {
  const test = columnTest(node, "<>");
  return (
    test?.column === "pid" &&
    "FuncCall" in test.value &&
    words(test.value.FuncCall.funcname).at(-1) === "pg_backend_pid"
  );
}

/** Undefined unless the conditions are all understood, and leave the caller out as the model does. */
function activityFilters(conditions: Node[], session: string): Argument[] | undefined {
  const filters = ACTIVITY_FILTERS.map(
    (column) => conditions.map((each) => requiredText(each, column)).find(Boolean) ?? null,
  );
  const [type, application, event] = filters;
  const given = filters.filter(Boolean).length;
  const notSelf = conditions.filter(isNotSelf).length;
  const takesCaller =
    notSelf === 0 &&
    !event &&
    (type ?? "client backend") === "client backend" &&
    (application ?? session) === session;
  return given > 0 && given + notSelf === conditions.length && !takesCaller ? filters : undefined;
}
