import type { RunResult } from "../core/result";
import type { HoldStep, Scenario } from "../scenario/scenario";
import type { Binary } from "./debugger/binary";
import { canHoldIn, isInjectionPoint, obstacleTo } from "./debugger/points";
import { CannotReplay } from "./errors";
import type { Lab } from "./lab";
import type { RealResult } from "./report";

function refuseHolds(reasons: string[]): void {
  if (reasons.length > 0) throw new CannotReplay(reasons.join("; "));
}

/** A server that cannot stop where the model does would run another schedule, and prove nothing. */
export function requireHoldsOffered(lab: Lab, scenario: Scenario, model: RunResult): void {
  const reasons = model.holds.flatMap(({ scenarioStep, outcome, kind, range }) => {
    const step = scenario.steps[scenarioStep] as HoldStep;
    const obstacle = outcome === "reached" && obstacleTo(lab, step);
    return obstacle
      ? `the ${kind} on line ${range.line} needs what this server lacks: ${obstacle}`
      : [];
  });
  refuseHolds(reasons);
}

/** A function can have a symbol, and yet be inlined at the one call that matters. */
export function requireHoldsMade(
  binary: () => Binary,
  scenario: Scenario,
  real: RealResult,
  model: RunResult,
): void {
  const reasons = real.holds.flatMap(({ scenarioStep, outcome, kind, range, missed }) => {
    const expected = model.holds.find((hold) => hold.scenarioStep === scenarioStep);
    if (outcome === "reached" || expected?.outcome !== "reached") return [];
    const start = `the ${kind} on line ${range.line} was missed`;
    if (missed) return `${start}: ${missed}`;
    const point = (scenario.steps[scenarioStep] as HoldStep).points.at(-1);
    if (point === undefined || isInjectionPoint(point)) return [];
    const callers = expected.stack.filter((name) => name !== point.name);
    // Where the caller has no symbol, nobody knows what it calls.
    const known = !binary().stripped && callers.some((name) => binary().entriesOf(name).length > 0);
    return known && !canHoldIn(binary(), point, callers)
      ? `${start}: this server has no call of ${point.name} in ${callers.at(-1)}, where it may be inlined; build with -O0`
      : [];
  });
  refuseHolds(reasons);
}

export function holdNotes({ holds }: RealResult): string[] {
  return holds.flatMap(({ range, kind, who, point, outcome, note, optional }) => {
    const missed = {
      reached: null,
      blocked: `${who} was waiting for something else on its way to ${point}`,
      "never reached": optional ? null : `${who} never reached ${point}`,
    }[outcome];
    const said = [missed, note].filter(Boolean).join("; ");
    return said ? `The ${kind} on line ${range.line}: ${said}.` : [];
  });
}
