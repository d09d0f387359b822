import type { SourceRange } from "./diagnostics";
import type { LockUse, NodeView, ProcessStatus } from "./result";

export interface TraceProcess {
  name: string;
  node: string;
  backendType: string;
  role: "session" | "background" | "external";
}

/**
 * A `helper` is split off a longer function of PostgreSQL, so prose names its caller. The others are
 * landmarks: functions that a reader of the C knows, and good places to hold a server. Optimised builds
 * have `kept` one, or may have `inlined` it. A server calls a `reader` from more places than the model.
 */
export const FUNCTION_ROLES = ["helper", "kept", "inlined", "reader"] as const;
export type FunctionRole = (typeof FUNCTION_ROLES)[number];

/** A line of the build's folded source. */
export interface Frame {
  function: string;
  file: string;
  line: number;
  helper?: boolean;
}

export interface Read {
  /** Identifies the variable throughout one trace. */
  address: number;
  /** Such as `XLogCtl.replicationSlotMinLSN` or `replication_slots["s"].data.restart_lsn`. */
  name: string;
  storage: "shared" | "durable" | "network";
  value: string;
  /** Read only by an invariant, not by the process. */
  judging?: boolean;
}

export interface Write extends Read {
  before: string;
}

export interface LockEvent extends LockUse {
  action: "acquire" | "release";
}

export interface Message {
  to: number;
  kind: "signal" | "wakeup" | "wal" | "feedback" | "query";
  text: string;
}

/** An action of the scenario, or a turn in the life of a process. */
export interface Mark {
  kind: "command" | "result" | "held" | "released" | "failed" | "fault" | "reset" | "exit" | "note";
  text: string;
  range?: SourceRange;
}

/** Log lines, results, violations and warnings point at their step by its index. */
export interface TraceStep {
  process: number;
  /** Where the step's access stands, outermost frame first. */
  stack: Frame[];
  /** The line that broke an invariant, which may be well past that access. */
  brokeAt?: Frame;
  /** Function boundaries passed after that access, in order: `KeepLogSeg`, `after GetRedoRecPtr`. */
  points: string[];
  /** Index of the scenario step that was running. */
  scenarioStep: number;
  /** The scenario text that this process was working on. */
  range: SourceRange | null;
  reads: Read[];
  /** Stores, including those that left the value as it was. */
  writes: Write[];
  locks: LockEvent[];
  messages: Message[];
  marks: Mark[];
  /** Whether the process was stopped after this step although it could go on. */
  preempted: boolean;
  /** Index into `nodeStates`, after the step. */
  nodes: number;
  /** Index into `processStates`, after the step. It has the locks held and awaited. */
  processes: number;
}

/** Steps are numbered from 1 wherever people see them. */
export interface Trace {
  processes: TraceProcess[];
  steps: TraceStep[];
  /** Entry 0 of each is the state before the first step. */
  nodeStates: Record<string, NodeView>[];
  processStates: ProcessStatus[][];
  /** The process behind each PID that the run showed. */
  pids: Record<number, number>;
  /** The functions of the build that have a role. */
  functions?: Record<string, FunctionRole>;
}
