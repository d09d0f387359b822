import type { BuildInfo } from "../core/build";
import { groupBy } from "../core/collections";
import type { ChangedLineOutcome, RunResult } from "../core/result";
import { counted, listed } from "../core/words";
import { lineRanges } from "./line-ranges";

const MOST_RANGES = 12;

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}

/** `slot.c:12-14,20 and xlog.c:8`. */
export function citeLines(lines: { file: string; line: number }[]): string {
  const ranges = lineRanges(lines);
  const files = [...groupBy(ranges.slice(0, MOST_RANGES), ({ file }) => file)].map(
    ([file, own]) => {
      const numbers = own.map(({ line, last }) => (line === last ? line : `${line}-${last}`));
      return `${baseName(file)}:${numbers.join(",")}`;
    },
  );
  const more = ranges.length - MOST_RANGES;
  return listed(more > 0 ? [...files, counted(more, "more place")] : files);
}

/** How much of its C patches a verdict rests on. Null for a build that has none. */
export function changedLineSummary({
  changedLines,
}: Pick<RunResult, "changedLines">): string | null {
  if (!changedLines) return null;
  const count = (wanted: ChangedLineOutcome["status"]): number =>
    changedLines.filter(({ status }) => status === wanted).length;
  return `${counted(changedLines.length, "changed line")} of code: ${count("ran")} ran, ${count("never ran")} never ran, ${count("outside")} outside the translated code`;
}

/** The summary, then where the lines of each sort are, then the patches of which nothing ran. */
export function describeChangedLines(result: Pick<RunResult, "changedLines">): string[] {
  const { changedLines = [] } = result;
  const sorts = { ran: "Ran", "never ran": "Never ran", outside: "Outside the translated code" };
  const byPatch = [...groupBy(changedLines, ({ patch }) => patch)];
  const idle = byPatch.filter(([, lines]) => lines.every(({ status }) => status !== "ran"));
  return [
    changedLineSummary(result) ?? [],
    ...Object.entries(sorts).map(([sort, words]) => {
      const lines = changedLines.filter(({ status }) => status === sort);
      return lines.length > 0 ? `${words}: ${citeLines(lines)}` : [];
    }),
    idle.length < byPatch.length ? idle.map(([patch]) => `No line of ${baseName(patch)} ran`) : [],
  ].flat();
}

export function describeAlteredChecks({ provenance }: BuildInfo): string[] {
  return provenance.flatMap(({ name, altersChecks = [] }) =>
    altersChecks.length > 0
      ? `${baseName(name)} alters the checks in ${listed(altersChecks)}, so it is not judged as other builds are`
      : [],
  );
}

/** What a failing run left unjudged. An incomplete one says so in its scope. */
function describeUndecided({ verdict, mode, invariants = [], gaps = [] }: RunResult): string[] {
  if (verdict !== "violated") return [];
  if (mode === "run") return gaps;
  const undecided = invariants.flatMap((entry) => (entry.status === "undecided" ? entry : []));
  return [...groupBy(undecided, ({ reason }) => reason)].map(([reason, alike]) => {
    const names = alike.map(({ invariant }) => invariant);
    const isRest =
      alike.length > 3 &&
      alike.length === undecided.length &&
      !invariants.some(({ status }) => status === "kept");
    return `Undecided: ${isRest ? "all other invariants" : listed(names)}. ${reason}`;
  });
}

/** What must stand beside a verdict wherever it is shown. */
export function qualifiersOf(result: RunResult): string[] {
  return [
    ...describeAlteredChecks(result.buildInfo),
    ...describeUndecided(result),
    ...describeChangedLines(result),
  ];
}
