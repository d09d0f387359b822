import { refuse, type SourceRange } from "../core/diagnostics";
import type { Word } from "./patch-header";

export const PATCH_EXTENSION = ".slotpatch";

export interface BuildName {
  base: Word;
  /** After `+`. */
  added: Word[];
  /** After `~`. */
  removed: Word[];
}

/** A library name has neither a dot nor a folder. */
export function isPath(word: string): boolean {
  return /[./\\]/.test(word);
}

/** `fixes/mine.slotpatch` is `mine`. */
export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/\.[^.]*$/, "");
}

/** Whether the sign before `piece` is part of a folder's name, as in `/src/c++/x` or `~/x`. */
function continuesPath(word: string, piece: string): boolean {
  const sign = piece[0];
  if (word === "+" && sign === "~") return /^~[/\\]/.test(piece);
  if (word[0] !== "+" || !/[/\\]/.test(word) || /\.\w+$/.test(word)) return false;
  return piece === "+" || isPath(piece);
}

/** `at` is where the name stands. If it covers the name exactly, errors point at the wrong word. */
export function parseBuildName(name: string, at: SourceRange): BuildName {
  const pieces: string[] = [];
  const [base, ...rest] = ` ${name}`.split(/(?=[+~])/);
  for (const piece of rest) {
    if (pieces.length > 0 && continuesPath(pieces.at(-1)!, piece))
      pieces[pieces.length - 1] += piece;
    else pieces.push(piece);
  }

  const exact = at.line === at.endLine && at.endColumn - at.column === name.length;
  let offset = -1;
  const word = (piece: string): Word => {
    const text = piece.slice(1).trim();
    const column = at.column + offset + piece.indexOf(text, 1);
    offset += piece.length;
    const range = exact ? { ...at, column, endColumn: column + text.length } : at;
    if (text !== "") return { name: text, range };
    const wanted = { "+": 'a patch after "+"', "~": 'a change after "~"' }[piece[0]];
    return refuse(at, `expected ${wanted ?? 'master or a release first, as in "master+my-patch"'}`);
  };
  const parsed: BuildName = { base: word(base), added: [], removed: [] };
  for (const piece of pieces) (piece[0] === "+" ? parsed.added : parsed.removed).push(word(piece));
  return parsed;
}

export function printBuildName(base: string, added: string[], removed: string[]): string {
  return [base, ...removed.map((name) => `~${name}`), ...added.map((name) => `+${name}`)].join("");
}

/** The position of a build's name that stands in no file. */
export function buildOption(name: string): SourceRange {
  return { file: "--build", line: 1, column: 1, endLine: 1, endColumn: name.length + 1 };
}
