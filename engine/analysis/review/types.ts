import type { SourceFile } from "../../core/assets";
import type { BuildInfo } from "../../core/build";
import type { LockUse } from "../../core/result";
import type { Shard } from "../hunt/types";

export const REVIEW_SECONDS = 120;

export interface ReviewParams {
  base: string;
  patched: string;
  patchFiles?: SourceFile[];
  /** The user's own, which run before the library's. */
  scenarios?: SourceFile[];
  maxSeconds?: number;
  shard?: Shard;
  /** The operations to compose races from. With it, the library's scenarios are left out. */
  operations?: string[];
}

/** Removed lines are numbered as on the base, and added ones as with the patch. */
export interface ReviewedLine {
  side: "base" | "patched";
  file: string;
  line: number;
  function: string | null;
  text: string;
}

export interface ReviewFinding {
  invariant: string;
  message: string;
  /** What races, in a line. */
  title: string;
  origin: "own" | "library" | "composed";
  /** Where `scenario` fails: on the base if it is fixed, else on the patched build. */
  build: string;
  /** The scripted scenario that shows the violation, ready for `run`, `replay` and TAP. */
  scenario: string;
  /** What was searched on both builds. */
  race: string;
  /** False for a script, which has one schedule. */
  races: boolean;
  preemptions: number;
  /** Why it fails, in brief; null if the trace does not tell. */
  cause: string | null;
  /** The failing run, as a person would reproduce it. A step may have several lines. */
  steps: string[];
  /** The changed lines that the failing run passes or, if they are on the other side, goes without. */
  lines: ReviewedLine[];
  /** The titles of other races with the same outcome, by the same invariant. */
  alsoIn: string[];
}

/** Something that keeps the review from saying that nothing is introduced. */
export interface OpenQuestion {
  kind: "never-ran" | "unseen" | "unfinished" | "stopped-early" | "not-judged" | "not-tried";
  /** In whole sentences. */
  reason: string;
  /** The titles of the races that it is about. */
  races: string[];
  lines: ReviewedLine[];
  /** The first of those races, to be explored for longer. */
  scenario: string | null;
}

/** An outcome that differs in one schedule. Only one of the kind `schedule` breaks an invariant. */
export interface BehaviourChange {
  kind: "error" | "result" | "log" | "column" | "slot" | "wal" | "wait" | "warning" | "schedule";
  /** What is looked at: a statement, `wal_status of slot "s"`, `WAL segments kept on primary`. */
  subject: string;
  before: string;
  after: string;
  title: string;
  /** The smallest scenario that was found to show it. */
  scenario: string;
}

export interface LockOrderChange {
  held: LockUse;
  wanted: LockUse;
  /** The function that asks, and the title of a race in which it does. */
  function: string;
  race: string;
}

export interface CostChange {
  /** Such as `lock acquisitions`. */
  name: string;
  /** In the scenario where the two differ most. */
  before: number;
  after: number;
  title: string;
  /** In how many scenarios it rises, and falls. */
  rises: number;
  falls: number;
}

export interface ReviewedPatch {
  /** The file's name without its folder, or the name of a library patch or an upstream change. */
  name: string;
  subject: string;
}

/** Each report is a whole review of what has run so far, so a host that stops the engine keeps it. */
export interface ReviewResult {
  base: BuildInfo;
  patched: BuildInfo;
  /** What the patched build has and the base lacks. */
  patches: ReviewedPatch[];
  /** Of the model's source, as a unified diff. Null for builds from C, whose readers have the patch. */
  diff: string | null;
  /** `clean`: nothing is introduced or open. */
  verdict: "introduced" | "open" | "clean";
  /** The result, in a sentence or two. */
  summary: string;
  introduced: ReviewFinding[];
  fixed: ReviewFinding[];
  unchanged: ReviewFinding[];
  open: OpenQuestion[];
  behaviour: BehaviourChange[];
  /** Each cycle is one that the base lacks, as a ring of edges. */
  lockOrder: { added: LockOrderChange[]; removed: LockOrderChange[]; cycles: LockOrderChange[][] };
  costs: CostChange[];
  /** Changed lines of code: all, those that ran, and those outside what the lab translates. */
  coverage: { changed: number; ran: number; unseen: number };
  /** Each of those lines. */
  lines: (ReviewedLine & { status: "ran" | "never ran" | "outside" })[];
  /** What the patch adds, and the review tried off and on. */
  switches: {
    kind: "setting" | "argument" | "function" | "injection point";
    name: string;
    tried: string[];
  }[];
  /** Those that were looked at, that reach a changed line, and that have a verdict on both builds. */
  races: { probed: number; relevant: number; decided: number };
  states: number;
  seconds: number;
  /** What was covered and what was not, in sentences. */
  scope: string[];
}

export interface ReviewProgress extends ReviewResult {
  /** What it is doing, in a line. */
  activity: string;
  maxSeconds: number;
}

export const REVIEW_FORMATS = ["mail", "html", "json"] as const;
export type ReviewFormat = (typeof REVIEW_FORMATS)[number];
