import type { SourceFile } from "../core/assets";
import type { Evidence } from "../core/build";
import { printBuildName, stemOf } from "./name";
import { parsePatch } from "./patch-file";

export interface PatchInfo {
  name: string;
  title: string;
  about: string;
  evidence: Evidence;
  /** The build that it was written against. */
  base: string;
  requires: string[];
  reverts: string[];
  /** The build beneath it: its base, with what it requires and without what it reverts. */
  editBase: string;
  text: string;
}

export function describePatch(file: SourceFile): PatchInfo {
  const { header } = parsePatch(file);
  const editBase = printBuildName(header.base, header.requires, header.reverts);
  return { name: stemOf(file.name), ...header, editBase, text: file.text };
}
