import type { SourceFile } from "../../core/assets";
import type { CommitInfo } from "../../core/build";

export const TREE_LIMITS = { fileBytes: 16 * 2 ** 20, totalBytes: 128 * 2 ** 20 };

/** Every PostgreSQL with replication slots has it. */
export const LANDMARK = "src/backend/replication/slot.c";

export interface TreeFiles {
  /** Null for the files as they stand. */
  commit: CommitInfo | null;
  /** Those of the wanted files that exist, with LF line ends. */
  files: Map<string, string>;
}

export interface Revisions {
  /** Newest first. */
  refs: (CommitInfo & { name: string; kind: "branch" | "tag" })[];
  /** The history of the revision that was asked for, newest first. */
  commits: CommitInfo[];
}

/** A host's access to one PostgreSQL tree. It only reads, and throws UnreadableTree. */
export interface TreeSource {
  readonly kind: "folder" | "checkout" | "bare";
  read(revision: string | null, paths: string[]): TreeFiles;
  revisions(from: string, count: number): Revisions;
  /** The files under src/ that differ between two revisions. Null is the files as they stand. */
  differingPaths(a: string | null, b: string | null): string[];
}

/** The message is for the user, and the caller knows where to point. */
export class UnreadableTree extends Error {}

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Refuses a file before it is read. Returns the bytes read so far, with this file's. */
export function countBytes(path: string, size: number, before: number): number {
  const { fileBytes, totalBytes } = TREE_LIMITS;
  if (size > fileBytes) throw new UnreadableTree(`${path} is over ${fileBytes / 2 ** 20} MB`);
  if (before + size > totalBytes)
    throw new UnreadableTree(`the files to read are over ${totalBytes / 2 ** 20} MB in all`);
  return before + size;
}

/** Files that were read beforehand, as in a browser. They have no history. */
export function memorySource(files: SourceFile[]): TreeSource {
  const texts = new Map(files.map(({ name, text }) => [name, withLineFeeds(text)]));
  return {
    kind: "folder",
    read(revision: string | null, paths: string[]): TreeFiles {
      if (revision !== null)
        throw new UnreadableTree("a revision needs git, so the desktop app or the command line");
      const found = paths.filter((path) => texts.has(path));
      return { commit: null, files: new Map(found.map((path) => [path, texts.get(path)!])) };
    },
    revisions: () => ({ refs: [], commits: [] }),
    differingPaths: () => [],
  };
}
