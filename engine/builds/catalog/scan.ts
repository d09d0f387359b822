// Finds the top-level declarations and their tags without parsing, which would take ten times as long.
import type { SourceFile } from "../../core/assets";
import type { SourceRange } from "../../core/diagnostics";
import { lineRange } from "../lines";

export interface Comment {
  /** The text before the first tag. */
  help: string;
  /** A tag's text runs to the next tag. */
  tags: { word: string; text: string }[];
}

export interface Scanned extends Comment {
  keyword: string;
  name: string;
  file: SourceFile;
  /** Offsets of its comment, its keyword and the next declaration's keyword. */
  commentStart: number;
  start: number;
  end: number;
}

const DECLARATION = /(?:^|(?<=\*\/ ))(?:export )?(function|let|const|interface) (\w+)/gm;
const FIELD = /(?:^ +|(?<=\*\/ ))(\w+): (\w+)/gm;

/** Where the doc comment begins that `gap` ends with; its length if there is none. */
function commentStartIn(gap: string): number {
  const end = gap.trimEnd().length;
  const start = gap.endsWith("*/", end) ? gap.lastIndexOf("/*", end - 3) : -1;
  return start < 0 ? gap.length : start;
}

function readComment(written: string): Comment {
  const text = written
    .trimEnd()
    .slice(2, -2)
    .replace(/^ *\*+/gm, "");
  const [help, ...parts] = ` ${text}`.replace(/\s+/g, " ").split(/ @([a-z]+)\b/);
  const tags = parts.flatMap((word, index) =>
    index % 2 === 0 ? [{ word, text: parts[index + 1].trim() }] : [],
  );
  return { help: help.trim(), tags };
}

export function scanDeclarations(file: SourceFile): Scanned[] {
  const { text } = file;
  return [...text.matchAll(DECLARATION)].map(({ 1: keyword, 2: name, index: start }, n, all) => {
    const previous = all[n - 1]?.index ?? 0;
    const commentStart = previous + commentStartIn(text.slice(previous, start));
    const end = all[n + 1]?.index ?? text.length;
    const { help, tags } = readComment(text.slice(commentStart, start));
    return { help, tags, keyword, name, file, commentStart, start, end };
  });
}

export function textOf({ file, start, end }: Scanned): string {
  return file.text.slice(start, end);
}

export function fieldsOf(declaration: Scanned): { name: string; type: string; help: string }[] {
  const [body] = textOf(declaration).split("\n}", 1);
  return [...body.matchAll(FIELD)].map(({ 1: name, 2: type, index }, n, all) => {
    const gap = body.slice(all[n - 1]?.index ?? 0, index);
    return { name, type, help: readComment(gap.slice(commentStartIn(gap))).help };
  });
}

export function tagText({ tags }: Comment, word: string): string | undefined {
  return tags.find((tag) => tag.word === word)?.text;
}

/** The line of the declaration's first tag of this word. */
export function tagRange({ file, commentStart }: Scanned, word: string): SourceRange {
  const { name, text } = file;
  const at = text.indexOf(`@${word}`, commentStart);
  const lines = text.slice(0, at).split("\n");
  return lineRange(name, lines.length, lines.at(-1) + text.slice(at).split("\n", 1)[0]);
}
