import type { SourceRange } from "./diagnostics";
import type { FunctionRole } from "./trace";

/** What a build offers to scenarios. Its model declares all of it, in tags. */
export interface Catalog {
  /** Each function's overloads, the shortest first. */
  functions: ReadonlyMap<string, SqlFunction[]>;
  views: ReadonlyMap<string, View>;
  settings: ReadonlyMap<string, SettingSpec>;
  /** In the order in which a scripted run prefers them. */
  processes: ReadonlyMap<string, ProcessType>;
  /** Every function of the model. */
  routines: ReadonlyMap<string, Routine>;
  /** What a check can ask of a slot besides the columns of pg_replication_slots. */
  slotFacts: Column[];
  injectionPoints: string[];
  invariants: string[];
  costs: string[];
}

export type SqlType =
  "text" | "boolean" | "integer" | "numeric" | "pg_lsn" | "xid" | "record" | "void" | "unknown";

export interface Column {
  name: string;
  type: SqlType;
  help?: string;
}

export type Constant = number | boolean | string | null;

export interface Parameter {
  name: string;
  type: SqlType;
  /** Its default. A parameter without one is required. */
  omitted?: Constant;
  /** What it names, for checks and completion. */
  role?: "slot" | "plugin" | "pid" | "point" | "action";
  /** It cannot be given by name. */
  unnamed?: boolean;
}

/** An argument that the model's function takes after those of SQL. */
export type ExtraArgument =
  | { kind: "nulls" | "nargs" }
  | { kind: "length"; parameter: number }
  | { kind: "prefixed"; parameter: number; prefix: string }
  | { kind: "constant"; value: Constant };

export interface SqlFunction {
  name: string;
  /** The model's function. */
  model: string;
  parameters: Parameter[];
  /** The model function that takes each option and value after the parameters. */
  variadic: string | null;
  returns: SqlType | Column[];
  setOf: boolean;
  /** It changes nothing, so it may be called once for a whole statement. */
  readOnly: boolean;
  /** It starts with PreventWalControlDuringRecovery. */
  primaryOnly: boolean;
  /** With a NULL argument it is not called, and gives NULL. */
  strict: boolean;
  passing: ExtraArgument[];
  extension: string | null;
  help: string;
}

export interface View {
  name: string;
  model: string;
  columns: Column[];
  help: string;
}

export const UNITS = ["B", "kB", "8kB", "MB", "ms", "s", "min"] as const;
export type Unit = (typeof UNITS)[number];

export interface SettingSpec {
  name: string;
  /** `boolean`, `integer`, `enum`, `string`, or a kind of text that the scenario reader parses. */
  type: string;
  /** A change needs a restart, a reload, or only SET. */
  context: "internal" | "postmaster" | "sighup" | "user";
  /** What the lab's nodes start with, as postgresql.conf has it. */
  initial: string;
  /** What a node with `follows` starts with instead. */
  follower: string | null;
  unit: Unit | null;
  min: number;
  max: number;
  /** An enum's values. Of two names for one value, SHOW gives the first. */
  members: ReadonlyMap<string, number>;
  /** The per-process variable, and its type in the model. */
  variable: string;
  variableType: string;
  /** `variable` is a function that gives the value, which only SHOW can ask for. */
  computed: boolean;
  /** Model functions: the hooks, and what stores an item of a structured value. */
  check: string | null;
  assign: string | null;
  store: string | null;
  /** A piece of another setting's value, which scenarios cannot name. */
  part: boolean;
  help: string;
  range: SourceRange;
}

export interface ProcessType {
  /** As scenarios name it. */
  name: string;
  /** As in pg_stat_activity and the log. */
  backendType: string;
  /** Its member of C's BackendType. */
  kind: string | null;
  entry: string;
  /** One on every node, on each node that ever follows another, or for each follower of a node. */
  on: "node" | "standby" | "follower";
  /** If there are any: it exists only where the scenario gives such a setting or calls such a function. */
  when: string[];
  /** The BackendType whose naps end after each step. */
  naps: string | null;
  order: number;
  help: string;
}

export interface Routine {
  name: string;
  file: string;
  /** The C file that it stands for. */
  source: string | null;
  help: string;
  /** Invariants and observers are no hold points. */
  holdable: boolean;
  /** From `@helper` or `@landmark`. */
  role: FunctionRole | null;
  /** The most WAL records that a call from a scenario writes, if the model says. */
  walRecords: number | null;
  takesXid: boolean;
}

/** A tree's SQL function `f` is called through a model function named so, followed by `f`. */
export const TREE_SQL_PREFIX = "FromSql_";
