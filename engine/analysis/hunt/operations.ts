// The vocabulary of the hunt and the review: what people and tools do to slots, each with what must
// be there first. It says nothing of which combinations are dangerous.
import type { WrittenStep } from "../../scenario";
import {
  advance,
  CREATE_FAILOVER,
  createLogical,
  createPhysical,
  decode,
  drop,
  onStandby,
  PROMOTE,
  shortLivedTable,
  SHOW_SLOTS,
  SYNC,
  VACUUM,
} from "./fixtures";
import { group, stream, type Operation, type Row, type Traits } from "./operation";
import { SOLOS } from "./solos";

export type { Operation };

function signal(how: "cancel" | "terminate", type: string): string {
  return `SELECT pg_${how}_backend(pid) FROM pg_stat_activity WHERE backend_type = '${type}' AND pid <> pg_backend_pid()`;
}

function onEitherKind(kind: "physical" | "logical"): Row[] {
  const createsLogical = kind === "logical";
  const create = createsLogical ? createLogical : createPhysical;
  return [
    [`create_${kind}`, `create a ${kind} slot`, [], (fresh) => [create(fresh)], { createsLogical }],
    [`advance_${kind}`, `advance a ${kind} slot`, [kind], [advance(kind)]],
    [`drop_${kind}`, `drop a ${kind} slot`, [kind], [drop(kind)]],
    [
      `copy_${kind}`,
      `copy a ${kind} slot`,
      [kind],
      (fresh) => [`SELECT pg_copy_${kind}_replication_slot('${kind}', '${fresh}')`],
      { createsLogical },
    ],
    [
      `stream_${kind}`,
      `stream from a ${kind} slot`,
      [kind],
      (fresh) => stream(`${fresh}_client`, kind),
    ],
  ];
}

const CHECKPOINT: WrittenStep[] = [{ write_wal: 2 }, "CHECKPOINT"];
const LEAVE = "SELECT pg_terminate_backend(pg_backend_pid())";
const wal: Traits = { removes: "wal" };
const rows: Traits = { removes: "rows" };
const drives: Traits = { drives: true };

// prettier-ignore
export const OPERATIONS: Operation[] = [
  ...group("alone", "basic", [
    ["checkpoint", "checkpoint", [], CHECKPOINT, wal],
    ...onEitherKind("physical"),
    ...onEitherKind("logical"),
    ["decode", "decode changes", ["logical"], [decode("logical")]],
    ["vacuum", "vacuum the catalog", ["dead_rows"], [VACUUM], rows],
  ]),
  ...group("alone", "special", [
    ["advance_unsaved", "advance a slot that is not saved yet", ["physical", "unsaved"], [advance("physical")]],
    ["ack_physical", "a physical client acknowledges", ["physical", "physical_client"], [{ ack: "receiver" }], drives],
    ["ack_logical", "a logical client acknowledges", ["logical", "logical_client"], [{ ack: "consumer" }], drives],
    ["evict_client", "checkpoint past a streaming client", ["physical", "physical_client", "small_limit"], ["CHECKPOINT"]],
    ["evict_temporary", "checkpoint past a temporary slot", ["temporary", "small_limit"], ["CHECKPOINT"]],
    ["expire", "checkpoint past an idle slot", ["physical", "idle_timeout"], [{ pass_time: "2s" }, "CHECKPOINT"]],
    ["temporary_physical", "create a temporary physical slot and leave", [], (fresh) => [createPhysical(fresh, ", true"), LEAVE]],
    ["temporary_logical", "create a temporary logical slot and leave", [], (fresh) => [createLogical(fresh, ", true"), LEAVE]],
    ["create_named", "create a slot of a fixed name", [], [createPhysical("wanted")]],
    ["create_last", "create a slot in the last free entry", ["one_entry"], (fresh) => [createPhysical(fresh)]],
    ["create_failing", "fail to create a logical slot", [], (fresh) => ["BEGIN", "INSERT INTO t VALUES (2)", createLogical(fresh), "ROLLBACK"]],
    ["create_waiting", "create a logical slot beside an open transaction", ["open_transaction"], (fresh) => [createLogical(fresh)], { createsLogical: true }],
    ["create_at_replica", "create a logical slot with wal_level = replica", ["replica"], (fresh) => [createLogical(fresh)], { createsLogical: true }],
    ["drop_at_replica", "drop a logical slot with wal_level = replica", ["logical", "replica"], [drop("logical")]],
    ["recreate_physical", "drop and recreate a physical slot", ["physical"], [drop("physical"), createPhysical("physical")]],
    ["drop_database", "drop a database that has a slot", ["other_database"], ["DROP DATABASE other"]],
    ["commit", "commit an open transaction", ["logical", "open_transaction"], ["COMMIT"], { ...drives, session: "writer" }],
    ["change_catalog", "change and vacuum the catalog", [], (fresh) => [...shortLivedTable(`${fresh}_table`), VACUUM], rows],
    ["release_decoder", "advance the slot that a decoder waits for", ["physical", "waits_for_physical", "waiting_decoder"], [advance("physical")]],
    ["show_slots", "read pg_replication_slots", ["physical"], [SHOW_SLOTS]],
    ["cancel", "cancel the other sessions", [], [signal("cancel", "client backend")]],
    ["terminate", "terminate the other sessions", [], [signal("terminate", "client backend")]],
    ["terminate_walsender", "terminate the walsenders", [], [signal("terminate", "walsender")]],
    ["set_limit", "reload with a WAL limit", ["physical"], [{ set: { max_slot_wal_keep_size: "1MB" } }]],
    ["lift_limit", "reload without the WAL limit", ["physical", "small_limit"], [{ set: { max_slot_wal_keep_size: -1 } }]],
    ["restart", "restart cleanly", ["physical", "unsaved"], [{ restart: "primary" }]],
  ]),
  ...group("pair", "basic", [
    ["restartpoint", "restartpoint", [], [onStandby("CHECKPOINT")], wal],
    ["first_sync", "sync a new slot", ["failover", "ready_to_sync"], [SYNC]],
    ["sync", "sync a slot again", ["failover", "synced"], [SYNC]],
    ["advance_failover", "advance a failover slot", ["failover"], [advance("failover")]],
    ["recreate_failover", "drop and recreate a failover slot", ["failover"], [drop("failover"), CREATE_FAILOVER]],
    ["create_on_standby", "create a physical slot on the standby", [], (fresh) => [onStandby(createPhysical(fresh))]],
    ["advance_on_standby", "advance a standby's logical slot", ["local"], [onStandby(advance("local", "pg_last_wal_replay_lsn()"))]],
    ["drop_on_standby", "drop a standby's logical slot", ["local"], [onStandby(drop("local"))]],
    ["promote", "promote the standby", [], [PROMOTE]],
  ]),
  ...group("pair", "special", [
    ["sync_across_transaction", "sync a slot across an open transaction", ["failover", "synced", "overlapping_transactions"], [SYNC]],
    ["sync_dropped", "drop a failover slot and sync", ["failover", "synced"], [drop("failover"), SYNC]],
    ["start_worker", "reload to start the sync worker", ["failover"], [{ node: "standby", set: { sync_replication_slots: "on" } }]],
    ["stop_worker", "reload to stop the sync worker", ["failover", "sync_worker"], [{ node: "standby", set: { sync_replication_slots: "off" } }]],
    ["advance_with_worker", "advance a slot that the worker syncs", ["failover", "sync_worker"], [advance("failover")]],
    ["ack_failover", "a failover slot's client acknowledges", ["failover", "synced", "waits_for_standby", "failover_client"], [{ ack: "subscriber" }], drives],
    ["decode_on_standby", "decode on the standby", ["local"], [onStandby(decode("local"))]],
    ["create_logical_on_standby", "create a logical slot on the standby", [], (fresh) => [onStandby(createLogical(fresh))]],
    ["vacuum_with_feedback", "vacuum the primary's catalog", ["local", "dead_rows"], [VACUUM], rows],
    ["conflict", "vacuum without feedback", ["local", "dead_rows", "no_feedback"], [VACUUM], rows],
    ["conflict_with_client", "vacuum past a standby's client", ["local", "dead_rows", "no_feedback", "local_client"], [VACUUM], rows],
    ["terminate_on_standby", "terminate the standby's other sessions", [], [onStandby(signal("terminate", "client backend"))]],
    ["terminate_worker", "terminate the sync worker", ["failover", "sync_worker"], [onStandby(signal("terminate", "slotsync worker"))]],
  ]),
  ...SOLOS,
];
