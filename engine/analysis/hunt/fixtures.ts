// What must be there before an operation can run.
import type { WrittenStep } from "../../scenario";

export interface NodeSetting {
  node: "primary" | "standby";
  name: string;
  value: string;
  /** For a race's title, if the operation's own does not tell of it. */
  title?: string;
}

export interface Fixture {
  settings?: NodeSetting[];
  /** Before the first checkpoint. */
  create?: WrittenStep[];
  /** After it, and before the WAL that the slots lag behind. */
  prepare?: WrittenStep[];
  /** Just before the race. */
  ready?: WrittenStep[];
  /** Just after the race. */
  close?: WrittenStep[];
}

export function onStandby(sql: string): { node: string; sql: string } {
  return { node: "standby", sql };
}

export function createPhysical(slot: string, more: string = ""): string {
  return `SELECT pg_create_physical_replication_slot('${slot}', true${more})`;
}

export function createLogical(slot: string, more: string = ""): string {
  return `SELECT pg_create_logical_replication_slot('${slot}', 'test_decoding'${more})`;
}

export function decode(slot: string, how: "get" | "peek" = "get"): string {
  return `SELECT data FROM pg_logical_slot_${how}_changes('${slot}', NULL, NULL)`;
}

export function advance(slot: string, to: string = "pg_current_wal_lsn()"): string {
  return `SELECT pg_replication_slot_advance('${slot}', ${to})`;
}

export function drop(slot: string): string {
  return `SELECT pg_drop_replication_slot('${slot}')`;
}

/** Leaves dead catalog rows that decoding its INSERT needs. */
export function shortLivedTable(name: string): string[] {
  return [`CREATE TABLE ${name} (i int)`, `INSERT INTO ${name} VALUES (1)`, `DROP TABLE ${name}`];
}

export const SNAPSHOT = "SELECT pg_log_standby_snapshot()";
export const SYNC = onStandby("SELECT pg_sync_replication_slots()");
export const PROMOTE = onStandby("SELECT pg_promote()");
export const VACUUM = "VACUUM pg_class";
export const SHOW_SLOTS = "SELECT * FROM pg_replication_slots";
export const CREATE_FAILOVER = createLogical("failover", ", failover => true");
export const AGEING = [3, 4, 5, 6].map((value) => `INSERT INTO t VALUES (${value})`);
const COMMIT = { session: "writer", sql: "COMMIT" };

function begin(session: string): WrittenStep {
  return { session, sql: ["BEGIN", "INSERT INTO t VALUES (2)"] };
}

function setting(node: NodeSetting["node"], name: string, value: string): Fixture {
  return { settings: [{ node, name, value }] };
}

const STAIRS = ["oldest", "older", "newer"];

/** They are set up in this order. */
export const FIXTURES = {
  physical: { create: [createPhysical("physical")] },
  // An advance takes a logical slot only to the first snapshot that it meets, such as a checkpoint's.
  logical: { create: [createLogical("logical")], prepare: [advance("logical")] },
  failover: { create: [CREATE_FAILOVER] },
  synced: { create: [SYNC] },
  /** No xid is used up, which would put the standby's horizon past that of the slot. */
  ready_to_sync: {},
  local: { create: [{ ...onStandby(createLogical("local")), session: "creator" }, SNAPSHOT] },
  temporary: { create: [{ session: "keeper", sql: createPhysical("temporary", ", true") }] },
  other_database: {
    create: [
      {
        session: "guest",
        database: "other",
        sql: [
          createLogical("elsewhere", ", failover => true"),
          "SELECT pg_terminate_backend(pg_backend_pid())",
        ],
      },
    ],
  },
  unsaved: { prepare: [{ write_wal: 1 }, advance("physical")] },
  dead_rows: { prepare: shortLivedTable("dead") },
  /** So that a slot on the primary starts further back than the standby can keep. */
  vacuumed: { ready: [VACUUM, onStandby("CHECKPOINT")] },
  aged: { ready: AGEING },
  // What decodes from the last snapshot on must know of a transaction that began before it.
  overlapping_transactions: {
    prepare: [
      begin("first"),
      SNAPSHOT,
      begin("writer"),
      { session: "first", sql: "COMMIT" },
      SNAPSHOT,
      decode("failover"),
    ],
    close: [COMMIT],
  },
  open_transaction: { ready: [begin("writer")], close: [COMMIT, SNAPSHOT] },
  /** Slots that stand at the first byte of a segment, a segment and a second apart. */
  stairs: {
    ready: [
      ...STAIRS.map((slot) => createPhysical(slot)),
      ...STAIRS.flatMap((slot): WrittenStep[] => [
        { write_wal: 1 },
        advance(slot),
        { pass_time: "1s" },
      ]),
      { write_wal: 1 },
    ],
  },
  physical_client: { ready: [{ connect: "receiver", slot: "physical" }] },
  logical_client: { ready: [{ connect: "consumer", slot: "logical" }] },
  failover_client: { ready: [{ connect: "subscriber", slot: "failover" }] },
  local_client: { ready: [{ node: "standby", connect: "reader", slot: "local" }] },
  waits_for_physical: {
    create: [CREATE_FAILOVER, { set: { synchronized_standby_slots: "physical" } }],
  },
  waiting_decoder: { ready: [{ session: "decoder", sql: decode("failover") }] },
  waits_for_standby: setting("primary", "synchronized_standby_slots", "standby"),
  sync_worker: { create: [{ node: "standby", set: { sync_replication_slots: "on" } }] },
  no_feedback: setting("standby", "hot_standby_feedback", "off"),
  no_upstream_slot: setting("standby", "primary_slot_name", ""),
  small_wal: setting("primary", "max_wal_size", "4MB"),
  keeps_wal: setting("primary", "wal_keep_size", "64MB"),
  replica: setting("primary", "wal_level", "replica"),
  one_entry: setting("primary", "max_replication_slots", "1"),
  small_limit: setting("primary", "max_slot_wal_keep_size", "1MB"),
  stairs_limit: setting("primary", "max_slot_wal_keep_size", "2MB"),
  stairs_keep_size: setting("primary", "wal_keep_size", "2MB"),
  idle_timeout: setting("primary", "idle_replication_slot_timeout", "2s"),
} satisfies Record<string, Fixture>;

export type FixtureName = keyof typeof FIXTURES;
