import type { Build } from "../../core/build";
import type { ChangedLineOutcome } from "../../core/result";

/** What became of each line that C patches change. Undefined for a build that has no C patch. */
export function changedLinesOf(
  { c, tree }: Build,
  covered: ReadonlySet<string>,
): ChangedLineOutcome[] | undefined {
  if (!c || !tree?.patches.length) return undefined;
  return c.changedLines.map(({ witnesses, ...line }) => ({
    ...line,
    status: !witnesses ? "outside" : witnesses.some((at) => covered.has(at)) ? "ran" : "never ran",
  }));
}

/** A verdict on the code around a patch must not pass for one on the patch. */
export function patchGaps(lines: ChangedLineOutcome[] | undefined): string[] {
  if (!lines || lines.some(({ status }) => status === "ran")) return [];
  const why =
    lines.length === 0
      ? "it changes no line of the server's code"
      : lines.every(({ status }) => status === "outside")
        ? "all its changed lines lie outside the code that the lab translates"
        : "none of its changed lines ran";
  return [`This says nothing about the patch: ${why}.`];
}
