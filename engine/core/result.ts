import type { BuildInfo, CodeChange, PatchedLine } from "./build";
import type { SourceRange } from "./diagnostics";
import type { Move } from "./program";
import type { Frame, Trace } from "./trace";

export type Verdict = "holds" | "violated" | "incomplete";

/** LSNs, names and enums are text; other numbers stay numbers. */
export type Value = string | number | boolean | null;
export type Row = Record<string, Value>;

export interface Violation {
  invariant: string;
  message: string;
  /** Index into the trace's steps; null where no step did it. */
  step: number | null;
}

export interface Warning {
  name: string;
  message: string;
  step: number | null;
}

export interface StatementResult {
  node: string;
  session: string;
  sql: string;
  columns: string[];
  rows: (string | null)[][];
  error: { code: string; message: string; detail?: string; hint?: string } | null;
  range: SourceRange | null;
  step: number | null;
}

export interface LogLine {
  node: string;
  /** The backend type. */
  process: string;
  level: string;
  message: string;
  detail?: string;
  hint?: string;
  step: number | null;
}

/** The columns of pg_replication_slots, and what that view does not show. */
export interface SlotView extends Row {
  slot_name: string;
  restart_lsn: string | null;
  /** Whether the segment of restart_lsn exists. */
  wal_present: boolean | null;
  /** What a crash would restore. */
  disk_restart_lsn: string | null;
  disk_invalidation_reason: string | null;
}

export interface StateFile {
  slot_name: string;
  restart_lsn: string | null;
  invalidation_reason: string | null;
  wal_present: boolean | null;
}

export interface NodeView {
  state: "primary" | "standby" | "down";
  /** The end of the WAL that this node has. */
  wal_end_lsn: string | null;
  replay_lsn: string | null;
  redo_lsn: string | null;
  /** XLogCtl->replicationSlotMinLSN. */
  slot_minimum_lsn: string | null;
  /** The first 1 MB segment that is still in pg_wal. */
  oldest_segment: number;
  slots: SlotView[];
  /** By client, the changes that it has got from any node. Only where a check asks for them. */
  received?: Record<string, string[]>;
  /** The slots that are on disk and not in memory, as after a crash. Absent if there are none. */
  state_files?: StateFile[];
}

export interface ProcessStatus {
  node: string;
  name: string;
  state: "runnable" | "idle" | "blocked" | "held" | "finished";
  /** With its type, as in `LWLock:ReplicationSlotAllocation`. */
  waitEvent: string | null;
  /** The lock that it wants, if it waits for one. */
  awaits: LockUse | null;
  /** Indexes of the processes that it waits for. */
  blockedBy: number[];
  holds: LockUse[];
}

export interface LockUse {
  /** `ReplicationSlotControlLock`, or `replication_slots["s"].io_in_progress_lock`. */
  lock: string;
  node: string;
  mode: "shared" | "exclusive";
}

/** What a `check` step can look at. */
export interface Observations {
  results: StatementResult[];
  log: LogLine[];
  nodes: Record<string, NodeView>;
  processes: ProcessStatus[];
  costs: Record<string, number>;
}

export interface HoldOutcome {
  /** Index of the scenario step. */
  scenarioStep: number;
  range: SourceRange;
  process: number;
  kind: "hold" | "fail";
  point: string;
  /** `blocked`: it was waiting for something on its way there. */
  outcome: "reached" | "blocked" | "never reached";
  optional: boolean;
  /** Where it stopped, outermost function first. */
  stack: string[];
  step: number | null;
}

export interface SearchStats {
  states: number;
  seconds: number;
  transitions?: number;
  /** Of the counterexample. */
  preemptions?: number;
}

export interface ChangedLineOutcome extends CodeChange {
  /** `outside`: the lab does not translate the code in which it stands. */
  status: "ran" | "never ran" | "outside";
}

export interface FunctionCoverage {
  function: string;
  file: string;
  line: number;
  /** The number of its lines on which a statement starts. */
  statements: number;
  neverRan: number[];
}

/** Some explored run asks for `wanted` while it holds `held`. */
export interface LockOrderEdge {
  held: LockUse;
  wanted: LockUse;
  /** False for a conditional acquire, which cannot wait. */
  waits: boolean;
  /** Who did it, and in which call, outermost function first. */
  witness: { process: number; stack: Frame[] };
}

export interface LockOrder {
  /** A lock in an array stands for all its elements: `replication_slots[].io_in_progress_lock`. */
  edges: LockOrderEdge[];
  /** Each is a ring of indexes into `edges`, whose modes let every member wait for the next. */
  cycles: number[][];
}

/** One of the distinct ways in which a race can fail. */
export interface Failure {
  invariant: string;
  message: string;
  /** The process that does the harm, and the function in which it does. */
  where: string;
  preemptions: number;
  /** A scripted scenario that shows it. */
  counterexample: string | null;
}

/** What a search says of one invariant. */
export type InvariantVerdict =
  | { invariant: string; status: "kept" }
  | { invariant: string; status: "undecided"; reason: string }
  | (Failure & {
      status: "broken";
      /** The invariants that its counterexample breaks first. It may be only their consequence. */
      after: string[];
    });

export interface RunResult extends Observations {
  build: string;
  buildInfo: BuildInfo;
  /** `run` speaks for one schedule, `explore` for all of them. */
  mode: "run" | "explore";
  verdict: Verdict;
  /** What the verdict covers, or why it is incomplete, in sentences. */
  scope: string[];
  /** Only from `run`, if there are any: the sentences of `scope` that keep it from holding. */
  gaps?: string[];
  /** The sentences of `scope` that leave the verdict as it is, such as errors of some schedules and who is left waiting. */
  remarks?: string[];
  violations: Violation[];
  warnings: Warning[];
  holds: HoldOutcome[];
  /** Lines that a patch wrote and that never ran. */
  unexercised: PatchedLine[];
  /** Only for a tree with C patches: every line of code that they change. */
  changedLines?: ChangedLineOutcome[];
  /** For `explore`, over all the runs that it made. */
  coverage?: FunctionCoverage[];
  /** Only from `explore`. It covers every run if the search was finished. */
  lockOrder?: LockOrder;
  /** Only from `explore`: the broken ones, the one shown first, then the undecided and the kept. */
  invariants?: InvariantVerdict[];
  /** Only from `explore` with `all`. */
  failures?: Failure[];
  stats: SearchStats;
  /** The run; for `explore`, the counterexample, or one schedule if there is none. */
  trace: Trace;
  /** The counterexample as the text of a scripted scenario. */
  counterexample: string | null;
}

export interface Progress {
  build: string;
  phase: "compiling" | "searching" | "shortening" | "tracing";
  states: number;
  transitions: number;
  seconds: number;
  /** Once the search has met a violation, while it goes on. The request `traceFound` shows it. */
  found?: { invariant: string; where: string; schedules: Move[][] };
}
