import { parsePatch, type StructuredPatch } from "diff";
import type { SourceFile } from "../core/assets";
import { InputError, startOfFile } from "../core/diagnostics";
import type { HunkLine } from "./bridge-report";

const MAX_PATCH_CHARACTERS = 5_000_000;

export interface Hunk {
  path: string;
  line: number;
  /** What follows the second `@@`: the last line above the hunk that starts in the first column. */
  heading: string;
  lines: HunkLine[];
}

function refuse(file: string, message: string, line = 1): never {
  throw new InputError([{ range: { ...startOfFile(file), line, endLine: line }, message }]);
}

function pathOf({ oldFileName, newFileName }: StructuredPatch): string {
  const path = newFileName === "/dev/null" ? oldFileName : newFileName;
  return (path ?? "").replace(/^[ab]\//, "");
}

function parse(name: string, text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch (error) {
    const cause = (error as Error).message.slice(0, 200);
    const line = Number(/line (\d+)/.exec(cause)?.[1] ?? 1);
    return refuse(name, `the diff is damaged, perhaps wrapped by a mail program: ${cause}`, line);
  }
}

/** Reads `git format-patch`, `git diff` or `diff -up` output. */
export function readDiff(file: SourceFile): { subject: string | null; hunks: Hunk[] } {
  if (file.text.length > MAX_PATCH_CHARACTERS) refuse(file.name, "the patch is larger than 5 MB");
  const text = file.text.replace(/\r\n/g, "\n");
  // The parser drops the headings, so they are matched to its hunks in order.
  const headings = [...text.matchAll(/^@@\s(?:[-+\d, ]*@@ ?)?(.*)/gm)].map((match) => match[1]);
  const hunks = parse(file.name, text)
    .flatMap((patch) => patch.hunks.map((hunk) => ({ path: pathOf(patch), hunk })))
    .map(({ path, hunk }, index) => ({
      path,
      line: hunk.newStart,
      heading: headings[index] ?? "",
      lines: hunk.lines
        .filter((line) => !line.startsWith("\\"))
        .map((line) => ({ sign: (line[0] ?? " ") as HunkLine["sign"], text: line.slice(1) })),
    }))
    .filter((hunk) => hunk.lines.length > 0);
  if (hunks.length === 0)
    refuse(file.name, "found no hunk; expected a unified diff, as git format-patch writes it");
  const subject = /^Subject: (?:\[[^\]\n]*\] ?)?(.*(?:\n[ \t].*)*)/m.exec(text)?.[1];
  return { subject: subject?.replace(/\s+/g, " ").trim() || null, hunks };
}
