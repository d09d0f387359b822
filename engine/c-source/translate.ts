import type { SourceFile } from "../core/assets";
import { refuse, startOfFile } from "../core/diagnostics";

/** The files of a tree that a translation reads, where the tree has them. */
export const TREE_FILES: string[] = ["configure.ac", "src/backend/replication/slot.c"];

export interface Translation {
  /** As the tree states it: `18.6`, `20devel`. */
  version: string;
  /** The built-in release that supplies the environment. */
  base: string;
  changes: string[];
  /** In the model language. A translated file has its C file's name and line numbers. */
  files: SourceFile[];
  /** Whether the line has more than comments, braces and blanks. */
  isCode(file: string, line: number): boolean;
  /** The line ran if any of these `file:line` did. Null outside the translated code. */
  witnesses(file: string, line: number): string[] | null;
}

/** `tree` has TREE_FILES and the files that patches touch. `model` is the unfolded model. */
export function translateTree(
  _tree: ReadonlyMap<string, string>,
  _model: SourceFile[],
): Translation {
  refuse(startOfFile("tree"), "this tree cannot be translated");
}
