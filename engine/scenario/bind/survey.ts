import type { Call } from "../../core/program";
import { type Scenario, type Setting, type Statement, type Step, allSteps } from "../scenario";
import { withNested } from "./calls";

/** A standby and a node that it follows at some time. */
export interface Link {
  standby: string;
  upstream: string;
}

/** What a scenario does anywhere, in lanes too. */
export interface Survey {
  steps: Step[];
  statements: Statement[];
  calls: Call[];
  /** Every value that a setting is given. */
  settings: Setting[];
  links: Link[];
}

export function survey(scenario: Scenario): Survey {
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
    ...scenario.nodes.flatMap((node) => node.settings),
    ...steps.flatMap((step) => (step.kind === "set" ? step.settings : [])),
    ...statements.flatMap((statement) => statement.alters?.setting ?? []),
  ];
  return { steps, statements, calls: callsOf(statements), settings, links };
}

export function statementsOf(steps: Step[]): Statement[] {
  return steps.flatMap((step) => (step.kind === "sql" ? step.statements : []));
}

export function callsOf(statements: Statement[]): Call[] {
  return withNested(statements.flatMap((statement) => statement.calls));
}

export function valuesOf({ settings }: Survey, name: string): Setting["value"][] {
  return settings.filter((setting) => setting.name === name).map((setting) => setting.value);
}

export function countCalls(calls: Call[], ...names: string[]): number {
  return calls.filter((each) => names.includes(each.function)).length;
}
