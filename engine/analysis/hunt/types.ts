import type { BuildInfo, PatchedLine } from "../../core/build";
import type { Failure, FunctionCoverage, LockOrderEdge } from "../../core/result";

export interface HuntLimits {
  /** For the whole hunt. */
  maxSeconds?: number;
  /** The most that one race gets. One that needs more is counted as unfinished. */
  maxStates?: number;
  /** The most operations in one race. */
  maxSize?: number;
}

export const HUNT_DEFAULTS: Required<HuntLimits> = {
  maxSeconds: 300,
  maxStates: 2_000_000,
  maxSize: 3,
};

/** One distinct violation, in the smallest race that shows it. */
export interface HuntFinding extends Failure {
  /** What races, in a line. */
  title: string;
  size: number;
  /** The names of those that race. */
  operations: string[];
  /** Equal for two failures that are the same mistake and do the same harm, whichever race shows them. */
  signature: string;
  /** From 1. Findings that seem to have one cause have the same number. */
  group: number;
  /** Why it fails, in brief; null if the trace does not tell. */
  cause: string | null;
  /** The scenario with the race, to explore on other builds. */
  race: string;
  /** The scripted scenario that shows the violation. */
  counterexample: string;
  /** The titles of the other races that fail in the same way. */
  alsoIn: string[];
}

export interface HuntTally {
  /** In the order of discovery, so the smallest come first. One with fewer preemptions may take its place. */
  findings: HuntFinding[];
  /** How many races have been explored. */
  races: number;
  /** How many of them were not searched to their end. */
  unfinished: number;
  /** How many of them have a verdict. */
  decided: number;
  states: number;
  seconds: number;
}

/** Each report has all findings so far, so a host that stops the engine keeps them. */
export interface HuntProgress extends HuntTally {
  /** The race that is being explored. */
  title: string;
  size: number;
  /** Its place, from 1, among the `ofSize` races of that size. */
  index: number;
  ofSize: number;
}

/** How far the hunt came with the races of one size. */
export interface HuntSize {
  size: number;
  races: number;
  tried: number;
  /** Those whose every schedule was searched. */
  finished: number;
}

export interface HuntLockEdge extends LockOrderEdge {
  /** The title of the first race that showed it, and the name of the witness's process there. */
  race: string;
  process: string;
}

export interface HuntResult extends HuntTally {
  build: string;
  buildInfo: BuildInfo;
  shard: Shard;
  /** The names of those that it composed from. */
  operations: string[];
  maxSize: number;
  /** Every race up to this size was tried. */
  completedSize: number;
  sizes: HuntSize[];
  /** How many races use something that the build lacks. They count as finished. */
  refused: number;
  timeRanOut: boolean;
  /** Over all races. */
  coverage: FunctionCoverage[];
  /** Lines that a patch wrote and that ran in no race. */
  unexercised: PatchedLine[];
  /** Over all races. Each cycle is a ring of indexes into `edges`. */
  lockOrder: { edges: HuntLockEdge[]; cycles: number[][] };
  /** The titles of the races that were not searched to their end. */
  unfinishedRaces: string[];
  /** Those whose search proves nothing for another reason than a limit, each with that reason. */
  unjudgedRaces: string[];
  /** What was covered and what was not, in sentences. */
  scope: string[];
}

/** The `index`th of `count` parts, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };
