import { distance } from "fastest-levenshtein";

/** Lines and columns count from 1, as editors show them. The end is exclusive. */
export interface SourceRange {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface QuickFix {
  title: string;
  range: SourceRange;
  replacement: string;
}

export interface Diagnostic {
  range: SourceRange;
  message: string;
  fix?: QuickFix;
}

/** Bad input from the user, as opposed to a fault in the lab. */
export class InputError extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n"));
    this.name = "InputError";
  }
}

export function refuse(range: SourceRange, message: string, replacement?: string): never {
  if (replacement === undefined) throw new InputError([{ range, message }]);
  const title = replacement ? `Change to ${shorten(replacement)}` : "Remove it";
  throw new InputError([{ range, message, fix: { title, range, replacement } }]);
}

export function reject(diagnostic: Diagnostic): never {
  throw new InputError([diagnostic]);
}

const LONGEST_QUOTE = 80;

/** The user's text, fit for a one-line message. */
export function shorten(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}...` : line;
}

export function formatDiagnostic({ range, message }: Diagnostic): string {
  return `${range.file}:${range.line}:${range.column}: ${message}`;
}

export function startOfFile(file: string): SourceRange {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  const typed = name.normalize("NFKC").toLowerCase();
  let nearest: string | undefined;
  let completion: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const edits = distance(typed, candidate.toLowerCase());
    if (edits < least) [nearest, least] = [candidate, edits];
    if (candidate.toLowerCase().startsWith(typed)) completion ??= candidate;
  }
  // Half of the letters cannot be slips: the name is more likely unfinished.
  return 2 * least > typed.length ? (completion ?? nearest) : nearest;
}

/** `range` must cover the name alone, because the quick fix replaces it. */
export function unknownName(
  what: string,
  name: string,
  candidates: Iterable<string>,
  range: SourceRange,
): Diagnostic {
  const nearest = nearestName(name, candidates);
  if (nearest === undefined) return { range, message: `unknown ${what} "${name}"` };
  return {
    range,
    message: `unknown ${what} "${name}"; the nearest is "${nearest}"`,
    fix: { title: `Change to ${nearest}`, range, replacement: nearest },
  };
}
