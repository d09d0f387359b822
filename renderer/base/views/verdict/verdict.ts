import type { HoldOutcome, RunResult } from "../../../../engine/client";
import { counted, listed } from "../../../../engine/view";

export interface VerdictLabel {
  text: string;
  /** A class of `.badge`. Only a finished search may be green. */
  tone: "violated" | "holds" | "incomplete" | "";
}

export function verdictLabel({ verdict, mode }: Pick<RunResult, "verdict" | "mode">): VerdictLabel {
  if (verdict !== "holds") return { text: verdict, tone: verdict };
  return mode === "explore"
    ? { text: "holds in all schedules", tone: "holds" }
    : { text: "holds in this schedule", tone: "" };
}

export function unreachedHolds(result: RunResult): HoldOutcome[] {
  return result.holds.filter(({ outcome }) => outcome !== "reached");
}

export function searchFigures({ mode, stats, trace }: RunResult): string {
  if (mode === "run") return counted(trace.steps.length, "step");
  const parts = [
    counted(stats.states, "state"),
    `${stats.seconds.toFixed(stats.seconds < 10 ? 1 : 0)} s`,
  ];
  if (stats.preemptions !== undefined) parts.push(counted(stats.preemptions, "preemption"));
  return parts.join(" · ");
}

/** How much of a C patch the verdict speaks for. */
export function linesThatRan({ changedLines }: RunResult): { text: string; all: boolean } | null {
  if (!changedLines) return null;
  const ran = changedLines.filter(({ status }) => status === "ran").length;
  return {
    text: `${ran} of ${counted(changedLines.length, "changed line")} ran`,
    all: ran === changedLines.length,
  };
}

/** What qualifies a verdict, in a few words each. */
export function caveats(result: RunResult): string[] {
  const holds = unreachedHolds(result).length;
  const { invariants = [], violations } = result;
  const undecided = invariants.filter(({ status }) => status === "undecided").length;
  const others = invariants
    .filter(
      ({ status, invariant }) =>
        status === "broken" && violations.every((shown) => shown.invariant !== invariant),
    )
    .map(({ invariant }) => invariant);
  return [
    holds > 0 && `${counted(holds, "hold")} not reached`,
    others.length > 0 && `also breaks ${listed(others)}`,
    undecided > 0 && `${counted(undecided, "invariant")} undecided`,
    !result.changedLines &&
      result.unexercised.length > 0 &&
      `${counted(result.unexercised.length, "patched line")} never ran`,
    result.warnings.length > 0 && counted(result.warnings.length, "warning"),
  ].filter((text) => text !== false);
}
