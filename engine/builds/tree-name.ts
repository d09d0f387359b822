import { InputError, refuse, type SourceRange } from "../core/diagnostics";
import type { Word } from "./patch-header";

export const C_PATCH_EXTENSIONS = [".patch", ".diff", ".mbox"];

export interface TreeName {
  /** `tree` or `tree@REV`. */
  base: Word;
  /** Null for the files as they stand. */
  revision: string | null;
  patches: Word[];
}

const NO_TREE =
  "this build needs PostgreSQL's source: name its folder with --pg-source or SLOTLAB_PG_SOURCE, or choose it in the window";

/** A build from C was asked for, and there is no such tree or revision to read. */
export class MissingTree extends InputError {
  constructor(range: SourceRange, message: string = NO_TREE) {
    super([{ range, message }]);
  }
}

export function isTreeName(build: string): boolean {
  return /^\s*tree\s*([@+~]|$)/.test(build);
}

export function isCPatchName(path: string): boolean {
  return C_PATCH_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension));
}

/** A branch, tag or commit, then steps back from it. It can be neither an option, a path nor a search. */
export function isRevision(text: string): boolean {
  const revision = /^(@|[\p{L}\p{N}_][\p{L}\p{N}_./-]*)(@\{\d+\})?([~^]\d{0,6})*$/u;
  return text.length <= 255 && revision.test(text) && !text.includes("..");
}

/** `at` is where the name stands. If it covers the name exactly, errors point at the wrong word. */
export function parseTreeName(name: string, at: SourceRange): TreeName {
  const exact = at.line === at.endLine && at.endColumn - at.column === name.length;
  let offset = 0;
  const [base, ...patches] = splitAtPlus(name).map((piece): Word => {
    const text = piece.trim();
    const column = at.column + offset + piece.indexOf(text);
    offset += piece.length + 1;
    if (text === "") refuse(at, 'expected a C patch after "+"');
    return { name: text, range: exact ? { ...at, column, endColumn: column + text.length } : at };
  });
  for (const word of [base, ...patches]) {
    const change = /(?:^tree[^~]*(?:~\d*)*|\.(?:patch|diff|mbox))~([a-z][\w-]*)$/.exec(word.name);
    if (change)
      refuse(word.range, `"~${change[1]}" does not apply to a tree; name a revision without it`);
  }
  if (base.name === "tree") return { base, revision: null, patches };
  const revision = base.name.slice("tree@".length);
  if (!base.name.startsWith("tree@") || !isRevision(revision))
    refuse(base.range, 'expected a branch, tag or commit, as in "tree@REL_17_STABLE~2"');
  return { base, revision, patches };
}

/** A "+" within a path, as in `/src/c++/x.patch`, separates nothing. */
function splitAtPlus(name: string): string[] {
  const pieces: string[] = [];
  for (const piece of name.split("+")) {
    const last = pieces.length > 1 ? pieces.at(-1)!.trim() : "";
    if (/[/\\]/.test(last) && !/\.\w+$/.test(last)) pieces[pieces.length - 1] += `+${piece}`;
    else pieces.push(piece);
  }
  return pieces;
}
