// Waiting until a process is where the model has it. Where runs differ, any of their places will do.
import { sqlString } from "../../core/words";
import { call, nodeVariable, ownSql, perlString } from "./perl";
import type { Plan } from "./plan";

/** What pg_stat_activity may show of a process that has come to rest. */
export interface Rest {
  events: string[];
  /** Other conditions on its row. */
  conditions: string[];
  /** True once the process has done its work and exited. */
  gone?: string;
}

/** SQL that picks a process's row of pg_stat_activity. */
export function processCondition({ catalog }: Pick<Plan, "catalog">, who: string): string {
  const type = catalog.processes.get(who)?.backendType;
  return type ? `backend_type = ${sqlString(type)}` : `application_name = ${sqlString(who)}`;
}

export function waitUntil(node: string, sql: string): string {
  return call("wait_until", [nodeVariable(node), ownSql(sql)]);
}

function restCondition(plan: Plan, who: string, rest: Rest): string {
  const events = [...new Set(rest.events)].map(sqlString);
  const event =
    events.length > 1 ? `wait_event IN (${events.join(", ")})` : `wait_event = ${events[0]}`;
  const any = [...(events.length > 0 ? [event] : []), ...new Set(rest.conditions)];
  const condition = any.length > 1 ? `(${any.join(" OR ")})` : any[0];
  const there = any.length > 0 ? [`${processCondition(plan, who)} AND ${condition}`] : [];
  return [...there, ...(rest.gone ? [rest.gone] : [])].join(" OR ");
}

export function restQuery(plan: Plan, who: string, rest: Rest): string {
  return `SELECT count(*) > 0 FROM pg_stat_activity WHERE ${restCondition(plan, who, rest)}`;
}

export function waitForRest(plan: Plan, node: string, who: string, rest: Rest): string {
  const { events, conditions } = rest;
  const isBackground = plan.catalog.processes.has(who);
  // Only an injection point of its own tells a session from the others.
  const isUnique = isBackground || events[0]?.includes("-");
  if (new Set(events).size !== 1 || conditions.length > 0 || rest.gone || !isUnique)
    return call("wait_for_process", [nodeVariable(node), ownSql(restCondition(plan, who, rest))]);
  const own = plan.scenario.clients.includes(who) ? "walsender" : "client backend";
  const type = plan.catalog.processes.get(who)?.backendType ?? own;
  return call(`${nodeVariable(node)}->wait_for_event`, [type, events[0]].map(perlString));
}
