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
  /** `inconclusive`: nothing differs, but neither does the run tell the patched build from one beneath it. */
  outcome: "agrees" | "differs" | "inconclusive";
  /** Whether `outcome` is `agrees`. */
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
  /** For a patched build, one for each build with fewer of its patches. */
  patches: PatchEvidence[];
  /** To be shown: holds that were inlined or never reached, and what was made of a race. */
  notes: string[];
}

export interface PatchEvidence {
  /** The build's name. */
  unpatched: string;
  /** Where the two models differ in what a server shows. */
  points: (Comparison & { unpatched: string | null })[];
  /** Null if there is no such point, or the server matches neither model in any. */
  behavesAs: "patched" | "unpatched" | "both in part" | null;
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
  /** Why the process may have passed the point unseen. */
  missed?: string;
}

/** Null on a side that has no such subject. */
export interface Comparison {
  subject: string;
  real: string | null;
  model: string | null;
}
