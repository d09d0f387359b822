import { diffArrays } from "diff";
import { type Diagnostic, InputError, nearestName, refuse } from "../core/diagnostics";
import { isCheckFile } from "./altered-checks";
import { isHeaderName } from "./declarations";
import { foldExcerpt } from "./fold";
import type { TracedLine } from "./line-editor";
import { mergeLines, showConflict, type Conflict } from "./merge";
import { mergeComments, splitComment } from "./merge-comments";
import { migrateSection } from "./migrate";
import type { ParsedSection, Patch } from "./patch-file";
import { toBlocks, type Block, type Line, type SourceTree } from "./source-tree";
import { lineRange } from "./lines";
import { parse } from "../syntax/parse";
import { type Excerpt } from "../syntax/source";

export interface Target {
  tree: SourceTree;
  changes: ReadonlySet<string>;
  /** The build so far, for messages. */
  name: string;
}

const MAX_DIAGNOSTICS = 10;

export function applyPatch(name: string, patch: Patch, target: Target): void {
  const diagnostics: Diagnostic[] = [];
  for (const section of patch.sections) {
    try {
      new SectionMerge(name, section, target).apply(target.tree.find(section.name));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (diagnostics.push(...error.diagnostics) >= MAX_DIAGNOSTICS) break;
    }
  }
  if (diagnostics.length > 0) throw new InputError(diagnostics.slice(0, MAX_DIAGNOSTICS));
}

function texts(lines: { text: string }[]): string[] {
  return lines.map(({ text }) => text);
}

/** For each of `lines`, the index of the same line in `source`, whatever its indentation. */
function matchLines(source: string[], lines: string[]): (number | undefined)[] {
  const trimmed = (list: string[]): string[] => list.map((line) => line.trimStart());
  let index = 0;
  return diffArrays(trimmed(source), trimmed(lines)).flatMap(({ added, removed, value }) => {
    const matches = value.map(() => (added ? undefined : index++));
    return removed ? [] : matches;
  });
}

class SectionMerge {
  constructor(
    private readonly patch: string,
    private readonly section: ParsedSection,
    private readonly target: Target,
  ) {}

  apply(old: Block | undefined): void {
    const { section } = this;
    const { tree } = this.target;
    const written = {
      base: section.kind === "add" ? [] : this.read(section.base),
      next: section.kind === "remove" ? [] : this.read(section.next),
    };
    const file = old?.file ?? (section.kind === "add" ? section.file : "");
    const sides = isCheckFile(file) ? written : migrateSection(written.base, written.next);
    const [base, next] = [texts(sides.base), sides.next];
    // A `@change` tag can rule a whole section out of this build.
    if (base.length === 0 && next.length === 0) return;

    if (section.kind === "add" && !old)
      return tree.insert(
        section.file,
        this.blocks(section.file, [], texts(next), next),
        section.after,
      );
    if (!old) return section.kind === "remove" ? undefined : this.refuseMissing();

    const [ofBuild, ofBase, ofPatch] = [texts(old.lines), base, texts(next)].map(splitComment);
    const [build, code] = [ofBuild[1], next.slice(ofPatch[0].length)];
    if (section.kind === "change") {
      const { lines, conflicts } = mergeLines(build, ofBase[1], ofPatch[1]);
      if (conflicts.length > 0) this.refuseConflicts(conflicts, code);
      const comment = mergeComments(ofBuild[0], ofBase[0], ofPatch[0]);
      return tree.replace(old, this.blocks(old.file, old.lines, [...comment, ...lines], next));
    }
    const expected = section.kind === "add" ? ofPatch[1] : ofBase[1];
    if (build.join("\n") !== expected.join("\n"))
      this.refuseConflicts([{ index: 0, build, base: ofBase[1], patch: ofPatch[1] }], code);
    if (section.kind === "remove") tree.replace(old, []);
  }

  private read(excerpt: Excerpt): TracedLine[] {
    // Each text must stand alone, or an open comment could swallow the code after it.
    const [statement] = parse(excerpt).body;
    if (statement && isHeaderName(this.section.name))
      refuse(this.section.range, "a file's header holds comments only");
    return foldExcerpt(excerpt, this.target.changes);
  }

  private blocks(file: string, old: Line[], merged: string[], next: TracedLine[]): Block[] {
    const { name, range } = this.section;
    const [inOld, inNext] = [matchLines(texts(old), merged), matchLines(texts(next), merged)];
    const lines = merged.map((text, index): Line => {
      const kept = old[inOld[index] ?? -1] ?? { patch: this.patch };
      const written = next[inNext[index] ?? -1];
      if (!written) return { ...kept, text };
      return {
        ...kept,
        text,
        from: { file: range.file, line: written.line, shift: written.shift },
      };
    });
    if (merged.length === 0) return [];
    if (isHeaderName(name)) return [{ name, file, gap: 1, lines }];
    const blocks = toBlocks(file, lines, {
      file: range.file,
      firstLine: next[0]?.line ?? range.line,
    });
    // The members of an enum go by the first of them, which the patch may change.
    const stem = (full: string): string => full.split(".")[0];
    if (!blocks.some((block) => stem(block.name) === stem(name)))
      refuse(range, `the text of this section does not declare ${name}`);
    return blocks;
  }

  private refuseMissing(): never {
    const { name, range } = this.section;
    const nearest = nearestName(name, this.target.tree.names());
    refuse(range, `${this.target.name} has no ${name} to change; the nearest is "${nearest}"`);
  }

  private refuseConflicts(conflicts: Conflict[], next: TracedLine[]): never {
    const { name, range } = this.section;
    const build = this.target.name;
    throw new InputError(
      conflicts.map((conflict) => {
        const line = next[conflict.index];
        return {
          range: line ? lineRange(range.file, line.line, line.text) : range,
          message: `${this.patch} conflicts with ${build} in ${name}:\n${showConflict(conflict, build)}`,
        };
      }),
    );
  }
}
