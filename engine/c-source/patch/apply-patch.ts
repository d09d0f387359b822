import type { CodeChange } from "../../core/build";
import { refuse, shorten } from "../../core/diagnostics";
import { codeLines, withoutIdleBraces } from "./code-lines";
import type { CPatch, FileChange, Hunk } from "./read-patch";

/** Bounds the search for hunks that stand far from where they say. */
const MOST_COMPARISONS = 50_000_000;

interface Line {
  text: string;
  /** The patch that added it. */
  patch?: string;
  /** Its number in the file before any patch. */
  original?: number;
}

interface PatchedFile {
  lines: Line[];
  /** The name and lines before any patch. */
  original: { path: string; lines: string[] };
  /** The patch that removed each original line, by its number. */
  removedBy: Map<number, string>;
  deleted: boolean;
}

/** A tree's files in memory, which remember what each patch did to them. */
export class PatchedTree {
  private readonly patched = new Map<string, PatchedFile>();
  private comparisons = 0;

  /** `name` is the build so far, for messages. */
  constructor(
    private readonly base: ReadonlyMap<string, string>,
    private name: string,
  ) {}

  /** Throws InputError, pointing at the hunk that does not apply. */
  apply(name: string, { changes }: CPatch): void {
    for (const change of changes) if (!change.binary) this.change(name, change);
    this.name += `+${name}`;
  }

  files(): Map<string, string> {
    const files = new Map(this.base);
    for (const [path, { lines, deleted }] of this.patched) {
      if (deleted) files.delete(path);
      else files.set(path, lines.map(({ text }) => `${text}\n`).join(""));
    }
    return files;
  }

  /** The lines of code in which the files now differ from the tree's. */
  changedLines(): CodeChange[] {
    return [...this.patched].flatMap(([file, { lines, original, removedBy }]) => {
      const texts = lines.map(({ text }) => text);
      const [was, is] = [codeLines(original.path, original.lines), codeLines(file, texts)];
      const changed: CodeChange[] = [];
      let [lastOriginal, place, by] = [0, 1, ""];
      [...lines, { text: "", original: original.lines.length + 1 }].forEach((line: Line, n) => {
        const { text, patch } = line;
        if (patch && is[n]) changed.push({ patch, file, line: n + 1, kind: "added", text });
        by = patch ?? removedBy.get(line.original! - 1) ?? by;
        if (line.original === undefined) return;
        // A patch that opens or closes a comment changes lines that it does not touch.
        if (n < lines.length && was[line.original - 1] !== is[n])
          changed.push({ patch: by, file, line: n + 1, kind: is[n] ? "added" : "removed", text });
        for (let gone = lastOriginal + 1; gone < line.original; gone++) {
          const [patch, text] = [removedBy.get(gone)!, original.lines[gone - 1]];
          if (was[gone - 1]) changed.push({ patch, file, line: place, kind: "removed", text });
        }
        [lastOriginal, place] = [line.original, n + 2];
      });
      const rank = ({ line, kind }: CodeChange): number => 2 * line + Number(kind === "added");
      changed.sort((a, b) => rank(a) - rank(b));
      return withoutIdleBraces(changed, texts, ({ line }) => line);
    });
  }

  private open(path: string): PatchedFile | undefined {
    const known = this.patched.get(path);
    const text = this.base.get(path);
    if (known || text === undefined) return known;
    const texts = text === "" ? [] : text.replace(/\n$/, "").split("\n");
    return {
      lines: texts.map((text, n) => ({ text, original: n + 1 })),
      original: { path, lines: texts },
      removedBy: new Map(),
      deleted: false,
    };
  }

  private change(patch: string, { range, from, to, copies, hunks }: FileChange): void {
    const [old, target] = [from, to].map((path) => (path === null ? undefined : this.open(path)));
    if (from !== null && (!old || old.deleted)) refuse(range, `${this.name} has no file ${from}`);
    if (to !== from && target && !target.deleted) refuse(range, `${this.name} already has ${to}`);
    const file: PatchedFile =
      old && !copies
        ? old
        : {
            original: target?.original ?? { path: to!, lines: [] },
            removedBy: target?.removedBy ?? new Map(),
            lines: old?.lines.map(({ text }) => ({ text, patch })) ?? [],
            deleted: false,
          };
    const written = new Set<Line>();
    hunks.forEach((hunk, n) => {
      const at = this.locate(file.lines, hunk, "+", written);
      if (at < 0) {
        const what = `hunk ${n + 1} of ${to ?? from}`;
        refuse(hunk.range, `${what} does not apply to ${this.name}: ${this.explain(file, hunk)}`);
      }
      this.spend(file.lines.length, hunk);
      let next = at;
      const result = hunk.lines.flatMap(({ sign, text }): Line[] => {
        if (sign === "+") return [{ text, patch }];
        const line = file.lines[next++];
        if (sign === "-" && line.original) file.removedBy.set(line.original, patch);
        return sign === "-" ? [] : [line];
      });
      result.forEach((line) => written.add(line));
      file.lines = file.lines.slice(0, at).concat(result, file.lines.slice(next));
    });
    if (to === null && file.lines.length > 0)
      refuse(range, `the patch deletes ${from}, which has more lines in ${this.name}`);
    if (from !== null && to !== null && from !== to && !copies) {
      const original = { path: from, lines: [] };
      this.patched.set(from, { lines: [], original, removedBy: new Map(), deleted: true });
    }
    this.patched.set((to ?? from)!, { ...file, deleted: to === null });
  }

  /**
   * As `git apply` does: the nearest place where every line matches, outside earlier hunks, and at
   * the file's start or end if the hunk has no context on that side. `skipped` lines are not sought.
   */
  private locate(lines: Line[], hunk: Hunk, skipped: "+" | "-", written?: Set<Line>): number {
    const wanted = hunk.lines.filter(({ sign }) => sign !== skipped);
    const last = lines.length - wanted.length;
    const matches = (at: number): boolean =>
      at >= 0 &&
      at <= last &&
      wanted.every(({ text }, n) => {
        this.spend(1, hunk);
        return lines[at + n].text.trimEnd() === text && !written?.has(lines[at + n]);
      });
    const [atStart, atEnd] = [hunk.oldStart <= 1, hunk.lines.at(-1)?.sign !== " "];
    if (atStart) return (!atEnd || last === 0) && matches(0) ? 0 : -1;
    if (atEnd) return matches(last) ? last : -1;
    const said = Math.min(Math.max(hunk.newStart - 1, 0), lines.length);
    for (let offset = 0; offset <= lines.length; offset++) {
      if (matches(said + offset)) return said + offset;
      if (offset > 0 && matches(said - offset)) return said - offset;
    }
    return -1;
  }

  /** Quotes the patch alone: a stranger's patch must not learn what the tree holds. */
  private explain({ lines }: PatchedFile, hunk: Hunk): string {
    if (this.locate(lines, hunk, "-") >= 0) return "it is there already";
    if (hunk.lines.every(({ sign }) => sign !== " ")) return "it has no lines of context";
    const texts = new Set(lines.map(({ text }) => text.trimEnd()));
    const missing = hunk.lines.find(({ sign, text }) => sign !== "+" && !texts.has(text));
    if (!missing) return "its lines do not stand together there";
    const squeeze = (text: string): string => text.replace(/\s+/g, "");
    return lines.some(({ text }) => squeeze(text) === squeeze(missing.text))
      ? `the tabs and spaces of "${shorten(missing.text)}" differ; was the patch pasted?`
      : `the file has no line "${shorten(missing.text)}"`;
  }

  private spend(comparisons: number, { range }: Hunk): void {
    this.comparisons += comparisons;
    if (this.comparisons > MOST_COMPARISONS) refuse(range, "the patch is too large to apply");
  }
}
