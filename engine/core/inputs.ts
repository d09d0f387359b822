import type { SourceFile } from "./assets";

export interface ScenarioInput {
  /** `name` is the file name that diagnostics carry. */
  scenario: SourceFile;
  /**
   * Patches outside the library, since a worker has no file system. `name` is the word after `+` in
   * a build's name; a file here hides a library patch of the same name.
   */
  patchFiles?: SourceFile[];
}

export interface BuildInput {
  build: string;
  patchFiles?: SourceFile[];
}

export interface RunParams extends ScenarioInput {
  /** Defaults to the first of the scenario's `compare`, else `master`. */
  build?: string;
  /** Builds that it is run on besides its own. A name that only one of them has is no slip. */
  beside?: string[];
}

export interface SearchLimits {
  maxStates?: number;
  maxSeconds?: number;
  /** For the table of visited states. */
  maxMegabytes?: number;
  /** For the random search that follows one that hit a limit. */
  seed?: number;
}

/** As much of a browser's FileSystemDirectoryHandle as reading takes. */
export interface FolderHandle {
  getDirectoryHandle(name: string): Promise<FolderHandle>;
  getFileHandle(name: string): Promise<{
    getFile(): Promise<{ size: number; arrayBuffer(): Promise<ArrayBuffer> }>;
  }>;
}

/** Where PostgreSQL's source is. Only a path gives revisions. */
export type TreeLocation = { path: string } | { folder: FolderHandle } | { files: SourceFile[] };
