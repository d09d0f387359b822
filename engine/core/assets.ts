import type { Build, TreeDifference } from "./build";
import type { SourceRange } from "./diagnostics";

export interface SourceFile {
  name: string;
  text: string;
}

/** The files that ship with the lab. Each host loads them in its own way. */
export interface Assets {
  /** `engine/model/**.ts`, named relative to that folder, with `prelude.d.ts`. */
  model: SourceFile[];
  /** `engine/c-source/adapters/*`, named relative to `c-source`. */
  adapters: SourceFile[];
  /** `scenarios/**.yaml`, named relative to that folder, without `patches/`. */
  scenarios: SourceFile[];
  /** `scenarios/patches/*`, named relative to that folder. */
  patches: SourceFile[];
  /** For searches, where the host can share memory between threads. */
  threads?: Threads;
  /** For hunts and reviews, which give whole races to other threads. */
  workers?: Workers;
  /** The user's PostgreSQL source, if they named one. */
  tree?: TreeBuilds;
  /** Opens the tree that a request names by its path, where the host has files. */
  treeAt?: (path: string) => Promise<TreeBuilds>;
}

/** Makes the builds `tree`, `tree@REV` and `tree+PATCH`. */
export interface TreeBuilds {
  resolve(name: string, at: SourceRange, assets: Assets, patchFiles: SourceFile[]): Build;
  /** Over all of the server's code, also where neither build reads it. */
  differences(from: Build, to: Build, assets: Assets, patchFiles: SourceFile[]): TreeDifference[];
  /** These files of such a build and those that its patches touch, patched. It translates nothing. */
  textsOf(
    name: string,
    paths: string[],
    assets: Assets,
    patchFiles: SourceFile[],
  ): Map<string, string>;
}

/** A host's threads, each of which hands the messages that it gets to a `SearchThread`. */
export interface Threads {
  /** How many may run beside the caller's. */
  count: number;
  /** Whether they join even a small search. */
  joinsAtOnce?: boolean;
  /** Starts the thread first, if it is not running. Null lets it free its memory. */
  post(thread: number, message: object | null): void;
}

/** A host's threads, each of which hands the messages that it gets to `serveJobs`. */
export interface Workers {
  count: number;
  start(): { ask(message: object): Promise<unknown>; stop(): void };
}
