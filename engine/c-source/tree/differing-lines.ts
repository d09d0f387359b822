import { diffArrays } from "diff";
import type { TreeDifference } from "../../core/build";
import { codeLines, withoutIdleBraces } from "../patch/code-lines";

/** Beyond this many edits, a file counts as rewritten. */
const MOST_EDITS = 5000;

type Difference = Omit<TreeDifference, "witnesses"> & {
  /** Its place in the new file. */ at: number;
};

/** The lines of code in which two texts of a file differ. */
export function differingLines(file: string, before: string, after: string): Difference[] {
  if (before === after) return [];
  const [old, next] = [before, after].map((text) => {
    const lines = text.split("\n");
    const isCode = codeLines(file, lines);
    // Comments are compared too, since they tell where a removed line stood.
    return lines.map((line, n) => `${isCode[n] ? "+" : "-"}${line.trim()}`);
  });
  const parts = diffArrays(old, next, { maxEditLength: MOST_EDITS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: next },
  ];
  const passed = { old: 0, next: 0 };
  const differences = parts.flatMap(({ added, removed, value }) => {
    const first = { old: passed.old + 1, next: passed.next + 1 };
    if (!added) passed.old += value.length;
    if (!removed) passed.next += value.length;
    if (!added && !removed) return [];
    return value.flatMap((marked, n): Difference[] => {
      if (marked[0] === "-") return [];
      const text = marked.slice(1);
      return added
        ? [{ kind: "added", file, line: first.next + n, at: first.next + n, text }]
        : [{ kind: "removed", file, line: first.old + n, at: first.next, text }];
    });
  });
  return withoutIdleBraces(differences, after.split("\n"), ({ at }) => at);
}
