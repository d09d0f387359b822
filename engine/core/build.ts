import type { SourceFile } from "./assets";
import { InputError, type SourceRange } from "./diagnostics";

/** For a user's own patch, until it says otherwise. */
export const UNCHECKED = "not checked against PostgreSQL";
export const EVIDENCE = [
  "read from source",
  "reconstructed from a mail",
  "checked on a real server",
  UNCHECKED,
] as const;
export type Evidence = (typeof EVIDENCE)[number];

export interface ChangeInfo {
  name: string;
  /** Upstream commit id by branch: `master`, `18`, `17`. */
  commits: Record<string, string>;
  /** The first release of each branch that has it, and `master` if that does. */
  since: string[];
  summary: string;
  evidence: Evidence;
}

/** One part of a build's name: its base, a patch, or a change that was taken out. */
export interface Provenance {
  kind: "base" | "patch" | "without";
  name: string;
  evidence: Evidence;
  note: string;
  /** The invariants and observers that a patch edits. */
  altersChecks?: string[];
}

export interface PatchedLine {
  patch: string;
  file: string;
  line: number;
}

/** A line of code that a C patch added, or one that it removed from just before `line`. */
export interface CodeChange extends PatchedLine {
  kind: "added" | "removed";
  text: string;
}

/** A line of code that only one of two builds from C has. A removed one is numbered as it was. */
export interface TreeDifference {
  kind: "added" | "removed";
  file: string;
  line: number;
  text: string;
  /** It ran if any of these `file:line` of the second build did. Null outside the translated code. */
  witnesses: string[] | null;
}

export interface CommitInfo {
  id: string;
  /** As `2026-08-22`. */
  date: string;
  subject: string;
}

export interface TreeInfo {
  /** As the tree states it: `18.6`, `20devel`. */
  version: string;
  /** Null for the files as they stand. */
  commit: CommitInfo | null;
  /** A series has a subject for each mail, and a bare diff has none. */
  patches: { name: string; subjects: string[] }[];
}

export interface CSource {
  /** The C after the patches, with the files that they touch. Frames point into these. */
  files: SourceFile[];
  /** Those of the build's files that the translation wrote. */
  translated: string[];
  /** The files that only the patches needed, as they were before. */
  unpatched: ReadonlyMap<string, string>;
  /** A line ran if any of its witnesses, as `file:line`, did. Null outside the translated code. */
  changedLines: (CodeChange & { witnesses: string[] | null })[];
}

export interface BuildInfo {
  /** As the user wrote it, such as `master+min-lsn-under-lock`. */
  name: string;
  /** `master` or a release. */
  base: string;
  changes: string[];
  provenance: Provenance[];
  /** Changes whenever the folded, patched source does. */
  modelHash: string;
  /** Only for a build from C, whose `base` is the release that supplies its environment. */
  tree?: TreeInfo;
}

/** What says which other builds lie beneath a build. */
export type Lineage = Pick<BuildInfo, "name" | "base" | "provenance" | "tree">;

/** The model source of one build: switches folded away, patches merged in, no prelude. */
export interface Build extends BuildInfo {
  files: SourceFile[];
  /** Only for a build from C. */
  c?: CSource;
  /** The lines of `files` that patches added or changed. */
  patchedLines: PatchedLine[];
  /** Maps a range of `files` to the patch file that wrote it, so errors point at the user's text. */
  origin(range: SourceRange): SourceRange;
}

/** Points errors in patched lines at the patch file. */
export function withOrigin<T>(build: Pick<Build, "origin">, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.diagnostics.map(({ range, message, fix }) => ({
        range: build.origin(range),
        message,
        ...(fix && { fix: { ...fix, range: build.origin(fix.range) } }),
      })),
    );
  }
}
