import type { RunResult, SourceRange } from "../../../engine/client";
import type { Outcome } from "../../base/results/outcomes";
import type { ViewSelection } from "../../base/views";
import { rangeOfStep } from "./step-results";

export interface InScenario {
  /** The run whose results belong beside the steps. */
  result: RunResult | null;
  selected: SourceRange | null;
}

/** What the editor shows of the timeline, whose trace may be of another build's counterexample. */
export function inScenario(outcome: Outcome, step: ViewSelection | null): InScenario {
  const own = outcome.results.find(({ build }) => build === step?.build) ?? outcome.results[0];
  if (!own || !step) return { result: own ?? null, selected: null };
  const other = outcome.sameSchedule?.find(({ build }) => build === step.build);
  // The timeline can be switched between the two, and the selection is part of the one on show.
  const shown = other && other.trace.steps[step.step]?.stack === step.stack ? other : own;
  return { result: shown, selected: rangeOfStep(shown.trace, step.step) };
}
