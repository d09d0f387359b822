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
  SNAPSHOT,
  SYNC,
  VACUUM,
  type FixtureName,
} from "./fixtures";

export interface Operation {
  /** Also its lane's name. */
  name: string;
  title: string;
  /** `alone`: on a lone primary. `pair`: on a primary or its standby. */
  cluster: "alone" | "pair";
  /**
   * `basic`: an everyday one, which a hunt also races in threes and under a crash.
   * `special`: raced in pairs. `solo`: it has too many steps or slots to be raced.
   */
  rank: "basic" | "special" | "solo";
  needs: FixtureName[];
  /** It leaves a logical slot of the fresh name. */
  createsLogical?: boolean;
  /** It enforces max_slot_wal_keep_size, or removes catalog rows. */
  removes?: "wal" | "rows";
  /** It drives a client or session of its fixture, which two lanes cannot both do. */
  drives?: boolean;
  /** The session of its fixture that it goes on with. */
  session?: string;
  /** `fresh` is a name that nothing else in the race uses. */
  steps(fresh: string): WrittenStep[];
}

type Traits = Pick<Operation, "createsLogical" | "removes" | "drives" | "session">;
type Row = [
  name: string,
  title: string,
  needs: FixtureName[],
  steps: WrittenStep[] | Operation["steps"],
  traits?: Traits,
];

function group(cluster: Operation["cluster"], rank: Operation["rank"], rows: Row[]): Operation[] {
  return rows.map(([name, title, needs, steps, traits]) => ({
    name,
    title,
    cluster,
    rank,
    needs,
    steps: Array.isArray(steps) ? (): WrittenStep[] => steps : steps,
    ...traits,
  }));
}

function stream(client: string, slot: string): WrittenStep[] {
  return [{ connect: client, slot }, { ack: client }, { disconnect: client }];
}

function signalOwners(how: "cancel" | "terminate"): string {
  return `SELECT pg_${how}_backend(active_pid) FROM pg_replication_slots WHERE active`;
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
const AT_LIMIT: WrittenStep[] = [SHOW_SLOTS, "CHECKPOINT", SHOW_SLOTS, "CHECKPOINT"];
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
    ["create_failing", "fail to create a logical slot", [], (fresh) => [`SELECT pg_create_logical_replication_slot('${fresh}', 'no_such_plugin')`]],
    ["create_waiting", "create a logical slot beside an open transaction", ["open_transaction"], (fresh) => [createLogical(fresh)], { createsLogical: true }],
    ["create_at_replica", "create a logical slot with wal_level = replica", ["replica"], (fresh) => [createLogical(fresh)], { createsLogical: true }],
    ["drop_at_replica", "drop a logical slot with wal_level = replica", ["logical", "replica"], [drop("logical")]],
    ["recreate_physical", "drop and recreate a physical slot", ["physical"], [drop("physical"), createPhysical("physical")]],
    ["drop_database", "drop a database that has a slot", ["other_database"], ["DROP DATABASE other"]],
    ["commit", "commit an open transaction", ["logical", "open_transaction"], ["COMMIT"], { ...drives, session: "writer" }],
    ["change_catalog", "change and vacuum the catalog", [], (fresh) => [...shortLivedTable(`${fresh}_table`), VACUUM], rows],
    ["release_decoder", "advance the slot that a decoder waits for", ["physical", "waits_for_physical", "waiting_decoder"], [advance("physical")]],
    ["show_slots", "read pg_replication_slots", ["physical"], [SHOW_SLOTS]],
    ["cancel", "cancel the slots' owners", [], [signalOwners("cancel")]],
    ["terminate", "terminate the slots' owners", [], [signalOwners("terminate")]],
    ["set_limit", "reload with a WAL limit", ["physical"], [{ set: { max_slot_wal_keep_size: "1MB" } }]],
    ["lift_limit", "reload without the WAL limit", ["physical", "small_limit"], [{ set: { max_slot_wal_keep_size: -1 } }]],
    ["restart", "restart cleanly", ["physical", "unsaved"], [{ restart: "primary" }]],
  ]),
  ...group("alone", "solo", [
    ["at_wal_limit", "checkpoint with slots at max_slot_wal_keep_size", ["stairs", "stairs_limit"], AT_LIMIT],
    ["at_keep_size", "checkpoint with slots at wal_keep_size", ["stairs", "small_limit", "stairs_keep_size"], AT_LIMIT],
    ["at_idle_timeout", "checkpoint with slots at the idle timeout", ["stairs", "idle_timeout"], AT_LIMIT],
    ["use_invalid", "use slots that are invalid", ["physical", "logical", "small_limit"], (fresh) => [
      "CHECKPOINT", { crash: "primary" }, advance("physical"), decode("logical"),
      `SELECT pg_copy_logical_replication_slot('logical', '${fresh}')`, ...stream(`${fresh}_client`, "physical"),
    ]],
    ["reserve_by_streaming", "stream from a slot that reserves nothing", [], (fresh) => [
      `SELECT pg_create_physical_replication_slot('${fresh}')`, ...stream(`${fresh}_client`, fresh),
    ]],
    ["resume_stream", "stream, leave and come back", ["logical"], (fresh) => [
      { connect: `${fresh}_client`, slot: "logical" }, { ack: `${fresh}_client` }, "INSERT INTO t VALUES (3)",
      { ack: `${fresh}_client`, store: false }, { disconnect: `${fresh}_client` },
      { connect: `${fresh}_client`, slot: "logical" }, { ack: `${fresh}_client`, position: "stored" },
      { disconnect: `${fresh}_client` },
    ]],
    ["crash", "decode, vacuum and crash", ["physical", "logical", "dead_rows"], [decode("logical"), advance("physical"), VACUUM, { crash: "primary" }]],
  ]),
  ...group("pair", "basic", [
    ["restartpoint", "restartpoint", [], [onStandby("CHECKPOINT")], wal],
    ["first_sync", "sync a new slot", ["failover"], [SYNC]],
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
    ["terminate_on_standby", "terminate the owners of the standby's slots", [], [onStandby(signalOwners("terminate"))]],
  ]),
  ...group("pair", "solo", [
    ["sync_invalid", "sync a slot that has become invalid", ["failover", "synced", "small_limit"], [
      ...CHECKPOINT, SYNC, onStandby(SHOW_SLOTS), { crash: "standby" }, SYNC,
    ]],
    ["sync_until_ready", "sync a slot that starts too far back", ["failover", "dead_rows"], [
      VACUUM, onStandby("CHECKPOINT"), { node: "standby", set: { sync_replication_slots: "on" } },
      decode("failover"), SNAPSHOT, decode("failover"), "INSERT INTO t VALUES (3)",
    ]],
    ["sync_ahead", "sync a slot that is ahead of the standby", ["failover", "synced"], [
      onStandby("SELECT pg_wal_replay_pause()"), "INSERT INTO t VALUES (3)", SNAPSHOT, decode("failover"), SYNC,
      onStandby("SELECT pg_wal_replay_resume()"),
    ]],
    ["use_synced", "use a synced slot on the standby", ["failover", "synced"], [
      onStandby(decode("failover")), onStandby(drop("failover")),
    ]],
    ["fail_over", "fail over with a client", ["failover", "synced", "waits_for_standby"], (fresh) => [
      { connect: `${fresh}_client`, slot: "failover" }, { partition: "standby" }, "INSERT INTO t VALUES (3)",
      { write_wal: 1 }, { ack: `${fresh}_client` }, { disconnect: `${fresh}_client` }, PROMOTE,
      onStandby("INSERT INTO t VALUES (4)"), { node: "standby", connect: `${fresh}_client`, slot: "failover" },
    ]],
    ["drop_synced_database", "drop a database whose slot is synced", ["other_database"], [SYNC, "DROP DATABASE other"]],
    ["lower_wal_level", "restart the primary with wal_level = replica", ["local"], [{ set: { wal_level: "replica" } }, { restart: "primary" }]],
    ["crash_standby", "sync, make a restartpoint and crash the standby", ["failover", "synced", "local"], [SYNC, onStandby("CHECKPOINT"), { crash: "standby" }]],
  ]),
];
