import { memoize } from "../../core/collections";
import { capitalized } from "../../core/words";
import { nodeNames, type TracedRun } from "../trace/traced-run";
import { outdatedCopyCause, overwrittenCause } from "./copy-cause";
import { crashCause } from "./crash-cause";
import { deadlockCause } from "./deadlock-cause";
import { abandonedCause, leftoverCause, obstructedCause } from "./error-cause";
import { halfDoneCause } from "./half-done-cause";
import { History } from "./history";
import { lostMarkCause } from "./lost-mark-cause";
import { originCause } from "./origin-cause";
import { staleCause } from "./stale-cause";
import type { Cause } from "./types";
import { secondLookCause, untestedStateCause } from "./unheeded-cause";
import { missedWakeupCause } from "./wakeup-cause";

/** From the most specific shape of mistake to the least. None of them knows a bug or a variable. */
const SHAPES = [
  deadlockCause,
  missedWakeupCause,
  crashCause,
  lostMarkCause,
  abandonedCause,
  staleCause,
  secondLookCause,
  halfDoneCause,
  obstructedCause,
  outdatedCopyCause,
  overwrittenCause,
  leftoverCause,
  untestedStateCause,
  originCause,
];

/**
 * Why a run's first violation happened, from its trace's reads and writes. A trace records no data
 * flow within a process, so this is an inference: candidates are ranked, and the best is told.
 * Null if there is no violation, or nothing in the trace explains it.
 */
export const explainCause = memoize((run: TracedRun): Cause | null => {
  const violation = run.violations.find(
    ({ invariant, step }) => step !== null && invariant !== "check",
  );
  if (!violation || violation.step === null || !run.trace.steps[violation.step]) return null;
  const history = new History(run.trace, violation, violation.step);
  for (const shape of SHAPES) {
    const cause = shape(history);
    if (!cause) continue;
    // A violation that is judged at rest may follow the last step of a bystander on another node.
    const isAtHome = cause.links.some(
      ({ role, process }) => role !== "harm" && run.trace.processes[process].node === history.home,
    );
    const place = isAtHome && nodeNames(run.trace).length > 1 ? `on ${history.home}, ` : "";
    const summary = capitalized(place + cause.summary);
    return { ...cause, summary, conditions: cause.conditions.map(capitalized) };
  }
  return null;
});

/** What to call it. Where the values came from is a fact, but short of a cause. */
export function causeTitle({ kind }: Cause): string {
  return kind === "origin" ? "Origin of the values" : "Cause";
}
