import type {
  HoldOutcome,
  LogLine,
  NodeView,
  ProcessStatus,
  RunResult,
  SlotView,
  StatementResult,
} from "../core/result";
import type { RunParams, SearchLimits } from "../core/inputs";

/** `build` defaults to the server's release, or `master` for a development tree. */
export interface ReplayParams extends RunParams, SearchLimits {
  /** The directory with `postgres` and `initdb`. */
  pgBin: string;
}

export interface ReplayProgress {
  phase: "exploring" | "starting servers" | "replaying";
  text: string;
}

export interface ReplayResult {
  /** No `differences`. */
  agrees: boolean;
  real: RealResult;
  model: RunResult;
  /** The scripted scenario that was replayed in place of a race; null if there was no race. */
  script: string | null;
  /** Everything that was compared, agreeing or not. */
  compared: Comparison[];
  differences: Comparison[];
  /** In positions and wording, which also depend on the size of WAL records. */
  minorDifferences: Comparison[];
  /** To be shown: holds that were inlined or never reached, and what was made of a race. */
  notes: string[];
}

export interface RealResult {
  /** The server's version. */
  build: string;
  results: StatementResult[];
  log: LogLine[];
  nodes: Record<string, RealNode>;
  processes: ProcessStatus[];
  holds: RealHold[];
  failedChecks: FailedCheck[];
}

export interface FailedCheck {
  scenarioStep: number;
  message: string;
}

/** `slots` is null when the view cannot be read, because a held process has its lock. */
export interface RealNode extends Omit<NodeView, "slots" | "slot_minimum_lsn"> {
  slots: SlotView[] | null;
}

export interface RealHold extends Omit<HoldOutcome, "process" | "step"> {
  node: string;
  who: string;
  note: string | null;
}

/** Null on a side that has no such subject. */
export interface Comparison {
  subject: string;
  real: string | null;
  model: string | null;
}
