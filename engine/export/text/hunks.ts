import { structuredPatch } from "diff";
import type { FileDiff } from "../../builds/diff";
import type { Trace } from "../../core/trace";
import { citation } from "../../analysis/trace/words";

export interface ShownHunk {
  /** The function in which it stands, if it stands in one. */
  function: string | null;
  /** `F()`, or in C `F() at slot.c:12`. */
  place: string;
  /** Each begins with its sign. */
  lines: string[];
}

const CONTEXT = 2;
const FUNCTION_HEAD = /^(?:function |(?:static )?\w[\w *]* \*?)?(\w+)\(/;

function functionAround(lines: string[], index: number): string | null {
  for (let at = Math.min(index, lines.length - 1); at >= 0; at--) {
    const name = FUNCTION_HEAD.exec(lines[at].slice(0, 200))?.[1];
    if (name) return name;
    if (at < index && lines[at].startsWith("}")) break;
  }
  return null;
}

/** Tabs are four columns wide in PostgreSQL's source. */
export function dedented(lines: string[]): string[] {
  const texts = lines.map((line) => line.slice(1).replaceAll("\t", "    "));
  const depths = texts.filter((text) => text.trim()).map((text) => text.search(/\S/));
  const margin = depths.reduce((least, depth) => Math.min(least, depth), Infinity);
  const shown = texts.map((text, n) => `${lines[n][0]} ${text.slice(margin)}`.trimEnd());
  return shown.slice(shown.findIndex(Boolean), shown.findLastIndex(Boolean) + 1);
}

export function hunksOf(diffs: FileDiff[]): ShownHunk[] {
  return diffs.flatMap(({ file, before, after }) => {
    const options = { context: CONTEXT };
    const texts = after.split("\n");
    return structuredPatch(file, file, before, after, "", "", options).hunks.map((hunk) => {
      const lines = hunk.lines.filter((line) => !line.startsWith("\\"));
      const line = hunk.newStart + lines.findIndex((text) => text[0] !== " ");
      const added = lines.flatMap((text) => FUNCTION_HEAD.exec(text.slice(1, 200))?.[1] ?? []);
      const name = functionAround(texts, line - 1) ?? added.at(0) ?? null;
      const parts = [name && `${name}()`, citation({ file, line })].filter(Boolean);
      return {
        function: name,
        place: parts.join(" at ") || "the declarations",
        lines: dedented(lines),
      };
    });
  });
}

/** The hunks of the changed function in which some process stood last, up to `step`. */
export function lastHunksToRun(hunks: ShownHunk[], { steps }: Trace, step: number): ShownHunk[] {
  const changed = new Set(hunks.map((hunk) => hunk.function));
  const name = steps
    .slice(0, step + 1)
    .flatMap(({ stack }) => stack)
    .findLast((frame) => changed.has(frame.function))?.function;
  return hunks.filter((hunk) => hunk.function === name);
}
