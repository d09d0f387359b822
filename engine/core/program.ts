import type { SourceRange } from "./diagnostics";
import type { Observations, Row } from "./result";
import type { FunctionRole } from "./trace";

/**
 * A scenario bound to the model: which processes exist and which model functions each step calls.
 * The runner and the explorer know nothing else about PostgreSQL.
 */
export interface Program {
  nodes: string[];
  /** A value for each `declare const X: Capacity` of the model. */
  capacities: Record<string, number>;
  /** The index is `MyProcNumber`. When several can move, a scripted run prefers the first. */
  processes: ProcessSpec[];
  commands: Command[];
  /** Called as one step, before any process starts. */
  initialize?: Call;
  /** Commands that set the cluster up, one after the other, before the trace starts. */
  setup: number[];
  /** After each operation, everything that is not held runs until it is idle or blocked. */
  operations: Operation[];
  /**
   * `@observer` functions that describe the calling process's node. `node` emits one row with the
   * keys of NodeView except `slots`. `slots` emits a row per slot with the keys of SlotView,
   * and `received` one with `client` and `change` for each change that a client has got.
   */
  observers?: { node: string; slots: string; received?: string };
  /** For the trace. */
  functions?: Record<string, FunctionRole>;
  /** Sentences for the result's scope: what the binder left out. */
  notes?: string[];
}

export interface ProcessSpec {
  /** As scenarios name it: `checkpointer`, a session, a client. Unique within its node. */
  name: string;
  node: number;
  /** The server's backend type, for log lines: `client backend`, `slotsync worker`. */
  backendType: string;
  /**
   * `session`: driven by the user, so it may yet supply what others wait for; `endSessions` ends its commands.
   * `background`: part of the server.
   * `external`: outside the server, like pg_ctl or a consumer; `resetNode` leaves it alone.
   */
  role: "session" | "background" | "external";
  /** A background process that lives as long as a connection, which a later step may end. */
  servesConnection?: boolean;
  /** A process whose entry function returns has finished. */
  entry: Call;
}

/** A string becomes a Name, or the member of that name where the parameter is an enum; null is 0. */
export type Argument = number | boolean | string | null | Call;

export interface Call {
  function: string;
  args: Argument[];
}

export interface CallOutput {
  /** The function's result as PostgreSQL prints it; null for NULL or void. */
  value: string | null;
  rows: Row[];
}

export interface Command {
  process: number;
  /** What `runCommand()` calls, in order. */
  calls: Call[];
  /** The SQL, or a step in a few words such as `write_wal: 2`. Null for the lab's own housekeeping. */
  text: string | null;
  range: SourceRange | null;
  /** It can succeed without making all its calls, as when a DO block catches an error. */
  mayEndEarly?: boolean;
  /** It only sets the scene for other statements, as BEGIN and SET do. */
  isPreamble?: boolean;
  /** Present for SQL, which is what gets an entry in `results`. `variables` are psql's, for one run. */
  shape?: (
    outputs: CallOutput[],
    variables: Map<string, string>,
  ) => {
    columns: string[];
    rows: (string | null)[][];
    /** One that only working out the rows could tell. */
    error?: { code: string; message: string; hint?: string };
  };
}

export interface HoldPoint {
  /** A model function or an injection point. */
  name: string;
  after: boolean;
}

export interface HoldOperation {
  kind: "hold" | "fail";
  process: number;
  /** Empty means now. */
  points: HoldPoint[];
  /** These three narrow the last point. */
  hit: number;
  caller: string | null;
  slot: string | null;
  optional: boolean;
}

/**
 * One entry of a `schedule`. The process runs until it has passed `to` for the `hit`-th time within
 * this move, and then `steps` more steps. With neither it runs until it blocks.
 */
export interface Move {
  process: number;
  to: HoldPoint | null;
  hit: number;
  steps: number | null;
  /** The answer to a `choose` or `fault` that the move starts at. */
  choice: number;
}

export interface RaceOperation {
  kind: "race";
  lanes: { name: string; commands: number[] }[];
  faults: { kind: string; count: number; nodes: number[] }[];
  /** From a `schedule` step just before the race. It binds `run`, not `explore`. */
  schedule: Move[];
}

export interface CheckOperation {
  kind: "check";
  /** All that `judge` looks at. A search tells schedules apart by this alone, and never by costs. */
  reads: {
    nodes: boolean;
    processes: boolean;
    costs: boolean;
    /** Those whose results it asks for. */
    statements: SourceRange[];
    /** A log line matters only if it has, with its process, level, detail and hint, all of one list. Spaces count once. */
    logWords: string[][];
  };
  /** Returns what is wrong, if anything. */
  judge: (seen: Observations) => string[];
}

export type Operation = {
  /** Index of the scenario step that this comes from. */
  step: number;
  range: SourceRange;
} & (
  | { kind: "submit"; command: number }
  | HoldOperation
  | { kind: "release"; process: number }
  | CheckOperation
  | RaceOperation
);
