import { structuredPatch } from "diff";
import type { FileDiff, ReviewResult } from "../../../engine/client";

type MarkedLine = ReviewResult["lines"][number];

export interface DiffRow {
  sign: string;
  text: string;
  /** As the line is numbered on its side: the base for a removed line, else with the patch. */
  line: number;
  status?: MarkedLine["status"];
}

export interface DiffHunk {
  /** The function in which it stands, if the review named one. */
  heading: string;
  rows: DiffRow[];
}

/** The hunks of one file, each changed line of code with what became of it in the review. */
export function hunksOf(
  { file, before, after }: Pick<FileDiff, "file" | "before" | "after">,
  lines: MarkedLine[],
): DiffHunk[] {
  const marked = new Map(
    lines.filter((line) => line.file === file).map((line) => [`${line.side} ${line.line}`, line]),
  );
  return structuredPatch(file, file, before, after, "", "", { context: 4 }).hunks.map((hunk) => {
    let [old, now] = [hunk.oldStart, hunk.newStart];
    const functions = new Set<string>();
    const rows = hunk.lines
      .filter((text) => !text.startsWith("\\"))
      .map((text): DiffRow => {
        const sign = text[0];
        const line = sign === "-" ? old : now;
        if (sign !== "+") old++;
        if (sign !== "-") now++;
        const mark =
          sign === " " ? undefined : marked.get(`${sign === "-" ? "base" : "patched"} ${line}`);
        if (mark?.function) functions.add(mark.function);
        return { sign, text: text.slice(1), line, status: mark?.status };
      });
    return { heading: [...functions].join(", "), rows };
  });
}
