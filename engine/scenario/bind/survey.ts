import { TREE_SQL_PREFIX } from "../../core/catalog";
import type { Call } from "../../core/program";
import type { Resolution } from "../resolve";
import { type Statement, type Step, allSteps } from "../scenario";
import { valueOf } from "../settings/node-settings";
import type { SettingValue } from "../settings/values";
import { withNested } from "./calls";

/** A standby and a node that it follows at some time. */
export interface Link {
  standby: string;
  upstream: string;
}

/** What a scenario does anywhere, in lanes too. */
export interface Survey extends Resolution {
  steps: Step[];
  statements: Statement[];
  calls: Call[];
  /** The model functions among `calls`. */
  called: Set<string>;
  /** Every value that a setting is given. */
  settings: SettingValue[];
  links: Link[];
}

export function survey(resolved: Resolution): Survey {
  const { scenario, catalog, compiled } = resolved;
  const steps = allSteps(scenario.steps);
  const statements = statementsOf(steps);
  const links: Link[] = [];
  const link = (standby: string, upstream: string | null): void => {
    if (
      upstream === null ||
      links.some((each) => each.standby === standby && each.upstream === upstream)
    )
      return;
    links.push({ standby, upstream });
  };
  for (const node of scenario.nodes) link(node.name, node.follows);
  for (const step of steps) if (step.kind === "start") link(step.node, step.follows);

  const settings = [
    ...[...scenario.nodes, ...steps.filter((step) => step.kind === "set")]
      .flatMap((each) => each.settings)
      .map((setting) => valueOf(setting, catalog)),
    ...statements.flatMap((statement) => compiled.get(statement)!.settings),
  ];
  const calls = callsOf(resolved, statements);
  const called = new Set(calls.map(calleeOf));
  return { ...resolved, steps, statements, calls, called, settings, links };
}

/** By the name that the built-in model gives it. */
function calleeOf(call: Call): string {
  return call.function.replace(TREE_SQL_PREFIX, "");
}

export function statementsOf(steps: Step[]): Statement[] {
  return steps.flatMap((step) => (step.kind === "sql" ? step.statements : []));
}

export function callsOf({ compiled }: Resolution, statements: Statement[]): Call[] {
  return withNested(statements.flatMap((statement) => compiled.get(statement)!.calls));
}

export function valuesOf({ settings }: Survey, name: string): SettingValue["value"][] {
  return settings.filter((setting) => setting.name === name).map((setting) => setting.value);
}

export function countCalls(calls: Call[], ...names: string[]): number {
  return calls.filter((each) => names.includes(calleeOf(each))).length;
}
