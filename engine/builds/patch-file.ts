import type { SourceFile } from "../core/assets";
import { refuse, type SourceRange, startOfFile } from "../core/diagnostics";
import { parseHeader, printHeader, type ParsedHeader, type PatchHeader } from "./patch-header";
import { lineRange, normalize } from "./lines";
import { type Excerpt } from "../syntax/source";

export const PATCH_LIMITS = {
  characters: 1_000_000,
  headerCharacters: 20_000,
  sections: 1000,
  linesPerSection: 1500,
  perBuild: 32,
};

export type Section<Text> = { name: string } & (
  | { kind: "change"; base: Text; next: Text }
  | { kind: "add"; file: string; after: string | null; next: Text }
  | { kind: "remove"; base: Text }
);

export type ParsedSection = Section<Excerpt> & { range: SourceRange };

export interface Patch extends ParsedHeader {
  file: SourceFile;
  sections: ParsedSection[];
}

const FIRST_LINE = "slotlab patch, format 1";
const [BASE, NEW, END] = ["--- base", "--- new", "=== end"];
const MODEL_FILE = /^(\w[\w-]*\/){0,4}\w[\w-]*\.ts$/;

function isMarker(line: string): boolean {
  return line.startsWith("=== ") || line === BASE || line === NEW;
}

/** Model files get written to disk for editing, so their names must stay inside a folder. */
export function checkModelFileName(name: string, range: SourceRange): void {
  if (!MODEL_FILE.test(name))
    refuse(
      range,
      `"${name}" cannot name a model file; use a relative name such as "slot/extra.ts"`,
    );
}

export function parsePatch(file: SourceFile): Patch {
  const { name } = file;
  if (file.text.length > PATCH_LIMITS.characters)
    refuse(startOfFile(name), `a patch may have at most ${PATCH_LIMITS.characters} characters`);
  // Mail programs turn indentation into non-breaking spaces.
  const lines = normalize(file.text.replaceAll("\u00A0", " ")).split("\n");
  const first = findFirstLine(name, lines);
  const end = lines.indexOf(END, first);
  if (end < 0)
    refuse(
      lineRange(name, lines.length),
      `the patch lacks its last line, "${END}"; was it cut off?`,
    );
  const stray = lines.findIndex((line, index) => index > end && isMarker(line));
  if (stray >= 0) refuse(lineRange(name, stray + 1, lines[stray]), `this stands after "${END}"`);

  const starts = lines.flatMap((line, index) =>
    index > first && line.startsWith("=== ") ? [index] : [],
  );
  if (starts.length > PATCH_LIMITS.sections + 1)
    refuse(startOfFile(name), `a patch may have at most ${PATCH_LIMITS.sections} sections`);
  const header = lines.slice(first + 1, starts[0]).join("\n");
  if (header.length > PATCH_LIMITS.headerCharacters)
    refuse(
      lineRange(name, first + 2),
      `a patch's header may have at most ${PATCH_LIMITS.headerCharacters} characters`,
    );
  return {
    file,
    ...parseHeader(name, first + 2, header),
    sections: starts
      .slice(0, -1)
      .map((start, index) => parseSection(name, start + 1, lines.slice(start, starts[index + 1]))),
  };
}

/** Text above the first line and below the last, such as the rest of a mail, is ignored. */
function findFirstLine(file: string, lines: string[]): number {
  const first = lines.indexOf(FIRST_LINE);
  if (first >= 0) return first;
  const causes: [RegExp, string][] = [
    [/^slotlab patch, format /, "this version of slotlab reads only patches of format 1"],
    [/^>[> ]*slotlab patch/, 'the patch is quoted as in a mail; remove "> " from each line'],
    [/^ +slotlab patch/, "the patch is indented; its markers must start in the first column"],
    [/^(diff --git |@@ -\d)/, "this is a diff, and a slotlab patch changes the model, not C files"],
  ];
  for (const [pattern, cause] of causes) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) refuse(lineRange(file, index + 1, lines[index]), cause);
  }
  return refuse(startOfFile(file), `not a patch: expected the line "${FIRST_LINE}"`);
}

function parseSection(file: string, line: number, [heading, ...body]: string[]): ParsedSection {
  const range = lineRange(file, line, heading);
  const excerpt = (start: number, end: number): Excerpt => {
    const marker = body.slice(start, end).findIndex(isMarker);
    if (marker >= 0)
      refuse(lineRange(file, line + start + marker + 1), `unexpected "${body[start + marker]}"`);
    if (end - start > PATCH_LIMITS.linesPerSection)
      refuse(range, `a declaration may have at most ${PATCH_LIMITS.linesPerSection} lines`);
    while (start < end && body[start] === "") start++;
    if (start === end) refuse(range, "this section lacks the text of its declaration");
    return { file, firstLine: line + start + 1, text: body.slice(start, end).join("\n").trimEnd() };
  };

  const added = /^=== add (\S+) in (\S+)(?: after (\S+))?$/.exec(heading);
  if (added) {
    const [, name, target, after = null] = added;
    checkModelFileName(target, range);
    return { kind: "add", name, range, file: target, after, next: excerpt(0, body.length) };
  }
  const [, kind, name] =
    /^=== (change|remove) (\S+)$/.exec(heading) ??
    refuse(range, 'expected "=== change NAME", "=== add NAME in FILE" or "=== remove NAME"');
  if (kind === "remove") return { kind, name, range, base: excerpt(0, body.length) };
  const [base, next] = [body.findIndex((text) => text !== ""), body.indexOf(NEW)];
  if (body[base] !== BASE || next < 0)
    refuse(range, `a change needs "${BASE}" with the old text, then "${NEW}" with the new`);
  const texts = { base: excerpt(base + 1, next), next: excerpt(next + 1, body.length) };
  return { kind: "change", name, range, ...texts };
}

function printSection(section: Section<string>): string {
  // Such a line can only be part of a comment or a message, where a space does no harm.
  const code = (text: string): string =>
    text
      .split("\n")
      .map((line) => (isMarker(line) ? ` ${line}` : line))
      .join("\n");
  const heading = `=== ${section.kind} ${section.name}`;
  switch (section.kind) {
    case "change":
      return [heading, BASE, code(section.base), NEW, code(section.next)].join("\n");
    case "add":
      return `${heading} in ${section.file}${section.after ? ` after ${section.after}` : ""}\n${code(section.next)}`;
    case "remove":
      return `${heading}\n${code(section.base)}`;
  }
}

export function printPatch(header: PatchHeader, sections: Section<string>[]): string {
  const head = `${FIRST_LINE}\n${printHeader(header).trimEnd()}`;
  return `${[head, ...sections.map(printSection), END].join("\n\n")}\n`;
}
