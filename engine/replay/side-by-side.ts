import type { RunResult } from "../core/result";
import { differences, factsOf, sideBySide, type Facts } from "./facts";
import type { RealResult, ReplayResult } from "./report";

type Compared = Pick<ReplayResult, "agrees" | "compared" | "differences" | "minorDifferences">;

export function compareFacts(real: Facts, model: Facts): Compared {
  const differing = differences(real.outcome, model.outcome);
  return {
    agrees: differing.length === 0,
    compared: sideBySide(real.outcome, model.outcome),
    differences: differing,
    minorDifferences: differences(real.details, model.details),
  };
}

/** A check is a difference only if it tells the two apart. */
export function compareRuns(real: RealResult, model: RunResult): Compared {
  const facts = factsOf(real);
  if (!model.violations.some(({ invariant }) => invariant === "check")) {
    for (const { scenarioStep, message } of real.failedChecks) {
      facts.outcome[`check in step ${scenarioStep + 1}`] = `failed: ${message}`;
    }
  }
  return compareFacts(facts, factsOf(model));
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
