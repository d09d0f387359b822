import type { Diagnostic } from "../core/diagnostics";
import type { Prepared } from "../scenario/prepare";
import type { Step } from "../scenario/scenario";
import { callsInjectionFunction } from "./debugger/points";
import type { Lab } from "./lab";

const LONGEST_WAIT_SECONDS = 300;

function obstaclesTo(lab: Lab, step: Step): Diagnostic[] {
  const { range } = step;
  if (step.kind === "race" || step.kind === "schedule") {
    return [{ range, message: `real servers cannot follow a ${step.kind}; they take holds` }];
  }
  if (step.kind === "pass_time" && step.seconds > LONGEST_WAIT_SECONDS) {
    const message = `real servers would have to wait this out; use timeouts that need at most ${LONGEST_WAIT_SECONDS}s`;
    return [{ range, message }];
  }
  if (step.kind !== "sql" || lab.installation.injectionPoints) return [];
  return step.statements.filter(callsInjectionFunction).map(({ range }) => ({
    range,
    message: `${lab.installation.bin} has no injection_points module; a hold step needs none`,
  }));
}

/** What this installation cannot do with the scenario, found before any server starts. */
export function obstaclesIn(lab: Lab, { scenario }: Prepared): Diagnostic[] {
  return scenario.steps.flatMap((step) => obstaclesTo(lab, step));
}
