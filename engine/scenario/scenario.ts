import type { Node } from "libpg-query";
import type { SourceRange } from "../core/diagnostics";
import type { Lineage } from "../core/build";
import type { Argument, CheckOperation, HoldPoint } from "../core/program";
import type { Assertions, Subjects } from "./check/judge";
import type { StatementSource } from "./sql/statement-source";

/**
 * A scenario with its defaults filled in and its own names checked. Settings, SQL functions, hold
 * points and the like depend on the build, so they carry ranges for `resolveScenario`.
 */
export interface Scenario {
  file: string;
  text: string;
  title: string;
  about: string | null;
  source: string | null;
  /** Empty when the file has no `compare`. */
  compare: Named[];
  /** Never empty. A follower comes after the node that it follows. */
  nodes: ScenarioNode[];
  steps: Step[];
  expect: Expectation[];
  /** Every session that runs SQL, in order of first use. Lanes that run SQL are among them. */
  sessions: Session[];
  /** Streaming clients, in order of first use. */
  clients: string[];
  /** Those of them whose received changes a check judges. */
  watchedClients: string[];
  subscriptions: Subscription[];
  /** `postgres` first. Each exists from the start, with its own table `t`. */
  databases: string[];
  references: References;
}

/** Names outside SQL and settings that can be judged only against a build. */
export interface References {
  /** Slots that a step brings up, and slots that it expects some step to bring up. */
  newSlots: Named[];
  slots: Named[];
  slotColumns: Named[];
  /** Sessions and clients, which must not take the name of a server's process. */
  newProcesses: (Named & { what: string })[];
  /** Processes that are none of `candidates`, the scenario's own. */
  processes: { who: Named; candidates: string[] }[];
}

export interface Named {
  name: string;
  /** The name alone, without quotes. */
  range: SourceRange;
}

export interface ScenarioNode extends Named {
  follows: string | null;
  /** Only those that the file gives. */
  settings: Setting[];
}

export interface Subscription {
  /** It follows no other. Its standbys have the subscription too. */
  node: string;
  name: string;
  database: string;
  /** Every node that it connects to at some time. */
  publishers: string[];
}

/** What a connection string means. */
export interface Publisher {
  node: string;
  database: string;
  application: string | null;
}

export interface Session {
  node: string;
  name: string;
  database: string;
  /** It gives a replication command, so it connects with `replication=database`, to a walsender. */
  replication: boolean;
}

/** Its name is in lower case. */
export interface Setting extends Named {
  /** The value without quotes. In a prepared scenario it is spelt as postgresql.conf takes it. */
  text: string;
  valueRange: SourceRange;
}

export interface Expectation {
  build: Named;
  verdict: "holds" | "violated" | "incomplete";
  /** Invariants that must be among the violations. Empty unless the verdict is `violated`. */
  invariants: Named[];
}

/** The tag of psql's command that ends the session. Its next statement connects again. */
export const QUIT = "\\q";

export interface Statement {
  /** One statement as written, without its semicolon. Safe to send to a server once prepared. */
  text: string;
  range: SourceRange;
  /** `SELECT`, `CHECKPOINT`, `ALTER SYSTEM`, ... */
  tag: string;
  source: StatementSource;
  /** Null for a replication command and for QUIT, which are not SQL. */
  tree: Node | null;
  /** The functions that it names, with those of their arguments that are quoted text. */
  functions: { name: string; args: (string | null)[] }[];
  /** Of a statement with a connection string, whose `text` no server may get. */
  publisher?: Publisher;
}

export interface Point extends HoldPoint {
  /** The name alone, without `after`. */
  range: SourceRange;
}

interface StepBase {
  /** For a step that names a node as its subject, such as `crash`, that node. */
  node: string;
  range: SourceRange;
  /** The step in a few words, such as `write_wal: 2`. */
  text: string;
}

export interface SqlStep extends StepBase {
  kind: "sql";
  session: string;
  database: string;
  statements: Statement[];
}

export interface HoldStep extends StepBase {
  kind: "hold" | "fail";
  /** A session, a client (meaning its walsender) or one of BACKGROUND_PROCESSES. */
  who: Named;
  /** Empty means now. */
  points: Point[];
  hit: number;
  caller: Named | null;
  slot: string | null;
  optional: boolean;
}

export interface ReleaseStep extends StepBase {
  kind: "release";
  who: Named;
}

export interface WriteWalStep extends StepBase {
  kind: "write_wal";
  segments: number;
}

export interface SetStep extends StepBase {
  kind: "set";
  settings: Setting[];
}

export interface NodeStep extends StepBase {
  kind: "crash" | "restart" | "stop" | "partition" | "heal";
}

export interface StartStep extends StepBase {
  kind: "start";
  /** The node to follow from now on; null to start as before. */
  follows: string | null;
}

export interface SavesStep extends StepBase {
  kind: "fail_saves" | "allow_saves";
  slot: string;
}

/** Moves the clock of every node. */
export interface PassTimeStep extends StepBase {
  kind: "pass_time";
  seconds: number;
}

/** The client acknowledges only at `ack` steps. */
export interface ConnectStep extends StepBase {
  kind: "connect";
  client: string;
  slot: string;
  database: string;
  /** Where it asks to start: at the position that it has stored, or wherever the slot stands. */
  from: "stored" | "slot";
  /** Null: whichever its slot is. */
  stream: "logical" | "physical" | null;
  /** For the output plugin. The names are known ones. */
  options: { name: string; value: string }[];
  /** The same, for the calls of SetDecodingOption. */
  optionArguments: Argument[][];
}

/** In this and the other client steps, `node` is where the client last connected. */
export interface AckStep extends StepBase {
  kind: "ack";
  client: string;
  /**
   * `received`: all that it has got, keepalives included. `last-change`: the end of the last
   * transaction that gave it rows. `previous`: what it acknowledged the time before last.
   * `stored`: its stored position. A number is an LSN.
   */
  position: "received" | "last-change" | "previous" | "stored" | number;
  /** False: it acknowledges without storing, so its stored position stays. */
  store: boolean;
}

export interface DisconnectStep extends StepBase {
  kind: "disconnect";
  client: string;
  /** It vanishes without closing its socket, so the walsender stays until its timeout. */
  silently: boolean;
}

/** A paused client stays connected and receives nothing. */
export interface PauseStep extends StepBase {
  kind: "pause" | "resume";
  client: string;
}

export interface CheckPart {
  expected: Assertions;
  subjects: Subjects;
}

export interface CheckStep extends StepBase {
  kind: "check";
  /** Whether what it asserts depends on the build's name. */
  perBuild: boolean;
  /** False if all of its `per_build` is meant for other builds. */
  isMeantFor: (build: Lineage) => boolean;
  /** What it asserts of this build. */
  partsFor: (build: Lineage) => CheckPart[];
  forBuild: (build: Lineage) => CheckOperation;
}

export interface ScheduledMove {
  who: Named;
  node: string;
  to: Point | null;
  hit: number;
  steps: number | null;
  choice: number;
}

/** The next step is always a race. */
export interface ScheduleStep extends StepBase {
  kind: "schedule";
  moves: ScheduledMove[];
}

export interface Lane extends Named {
  steps: LaneStep[];
}

export interface RaceStep extends StepBase {
  kind: "race";
  lanes: Lane[];
  faults: { crash: number; save: number };
}

export type LaneStep =
  | SqlStep
  | WriteWalStep
  | SetStep
  | NodeStep
  | StartStep
  | SavesStep
  | PassTimeStep
  | ConnectStep
  | AckStep
  | DisconnectStep
  | PauseStep;

export type Step = LaneStep | HoldStep | ReleaseStep | CheckStep | ScheduleStep | RaceStep;

export const BACKGROUND_PROCESSES: readonly string[] = [
  "checkpointer",
  "startup",
  "walreceiver",
  "walsender",
  "slotsync",
];

/** The steps in order, each race followed by the steps of its lanes. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step): Step[] =>
    step.kind === "race" ? [step, ...step.lanes.flatMap((lane) => lane.steps)] : [step],
  );
}

/** The node that this one is a copy of, and so has the tables and subscriptions of; or itself. */
export function originOf(nodes: ScenarioNode[], node: string): string {
  const { follows } = nodes.find(({ name }) => name === node)!;
  return follows === null ? node : originOf(nodes, follows);
}
