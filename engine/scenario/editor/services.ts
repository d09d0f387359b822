import { InputError, type SourceRange } from "../../core/diagnostics";
import { SourceText } from "../yaml/source-text";
import { findCursor } from "./cursor";
import { suggestAt } from "./suggest-yaml";
import type { Suggestion, SuggestionKind, Vocabulary } from "./suggestion";

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Completion {
  label: string;
  kind: SuggestionKind;
  insertText: string;
  /** Whether `insertText` has `${1:placeholders}`. */
  snippet: boolean;
  detail?: string;
  documentation?: string;
  /** The text that it replaces. */
  range: SourceRange;
}

export interface Hover {
  markdown: string;
  range: SourceRange;
}

/** Build, patch and injection point names have dots and dashes; identifiers in SQL do not. */
const WORD = /\w[\w.-]*/g;
const IDENTIFIER = /\w+/g;

/** Everything that may stand at the position. The editor narrows it down by what has been typed. */
export function complete(
  text: string,
  position: Position,
  vocabulary: Vocabulary,
  file: string = "",
): Completion[] {
  const source = new SourceText(text, file);
  const offset = source.offsetOf(position.line, position.column);
  const [word, identifier] = [WORD, IDENTIFIER].map((pattern) => wordAt(source, offset, pattern));
  return suggestionsAt(source, offset, vocabulary).map(
    ({ name, kind, snippet, detail, documentation }) => {
      const typed = kind === "function" || kind === "field" ? identifier : word;
      const range = source.range(typed?.start ?? offset, offset);
      return {
        label: name,
        kind,
        insertText: snippet ?? name,
        snippet: snippet !== undefined,
        detail,
        documentation: documentation && plain(documentation),
        range,
      };
    },
  );
}

export function hover(
  text: string,
  position: Position,
  vocabulary: Vocabulary,
  file: string = "",
): Hover | null {
  const source = new SourceText(text, file);
  const offset = source.offsetOf(position.line, position.column);
  for (const pattern of [WORD, IDENTIFIER]) {
    const word = wordAt(source, offset, pattern);
    if (!word) return null;
    const written = source.text.slice(word.start, word.end).toLowerCase();
    const found = suggestionsAt(source, word.start, vocabulary).find(
      ({ name }) => name.toLowerCase() === written,
    );
    if (found?.detail || found?.documentation)
      return { markdown: describe(found), range: source.range(word.start, word.end) };
  }
  return null;
}

/** A patch's words are shown as they are, never as links or images. */
function plain(markdown: string): string {
  return markdown.replace(
    /(`[\w ()*.,=<>/-]*`)|[\\[\]<>`]/g,
    (found, code?: string) => code ?? `\\${found}`,
  );
}

function describe({ name, detail, documentation }: Suggestion): string {
  const heading =
    detail?.startsWith(`${name}(`) && !detail.includes("`")
      ? `\`\`\`sql\n${detail}\n\`\`\``
      : `\`${name}\`${detail ? `: ${plain(detail)}` : ""}`;
  return documentation ? `${heading}\n\n${plain(documentation)}` : heading;
}

function suggestionsAt(source: SourceText, offset: number, vocabulary: Vocabulary): Suggestion[] {
  try {
    const cursor = findCursor(source.text, offset, vocabulary.catalog);
    return cursor ? suggestAt(cursor, vocabulary) : [];
  } catch (error) {
    // Text past the limits gets its marker from the reader, and no help here.
    if (error instanceof InputError) return [];
    throw error;
  }
}

function wordAt(
  source: SourceText,
  offset: number,
  pattern: RegExp,
): { start: number; end: number } | undefined {
  const line = source.lineAround(offset);
  for (const match of source.text.slice(line.start, line.end).matchAll(pattern)) {
    const start = line.start + match.index;
    if (start <= offset && offset <= start + match[0].length)
      return { start, end: start + match[0].length };
  }
  return undefined;
}
