import { formatDiagnostic, type Progress } from "../../../engine/client";
import { counted } from "../../../engine/view";
import type { Gap } from "./outcomes";

export function describeProgress({ states, seconds }: Progress): string {
  return `${counted(states, "state")} in ${seconds.toFixed(1)} s`;
}

export function describeFound({ invariant, where }: NonNullable<Progress["found"]>): string {
  return `${where} breaks ${invariant}`;
}

function describeStop(progress: Progress | null): string {
  if (!progress || progress.phase === "compiling") return "Stopped before the search began.";
  const searched = `Stopped after ${describeProgress(progress)}.`;
  if (progress.found)
    return `${searched} It had found that ${describeFound(progress.found)}. Explore again for the simplest schedule.`;
  if (progress.phase === "searching")
    return `${searched} No violation so far, but the other schedules were not searched.`;
  return `${searched} Its trace was still being written.`;
}

export function describeGap(gap: Gap): string {
  if (gap.kind === "stopped")
    return `${gap.progress?.found ? "Violated" : "Incomplete"}. ${describeStop(gap.progress)}`;
  if (gap.kind === "fault") return `${gap.message} Your text is intact.`;
  return gap.diagnostics.slice(0, 3).map(formatDiagnostic).join("\n");
}

/** One line for builds that share a cause, as they do when the scenario itself is wrong. */
export function describeGaps(gaps: Gap[]): { builds: string; text: string }[] {
  return [...new Set(gaps.map(describeGap))].map((text) => ({
    builds: gaps.flatMap((gap) => (describeGap(gap) === text ? gap.build : [])).join(", "),
    text,
  }));
}
