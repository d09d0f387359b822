// Operations with too many steps or slots to be raced: limits, errors, options and long stories.
import type { WrittenStep } from "../../scenario";
import {
  advance,
  AGEING,
  createLogical,
  createPhysical,
  decode,
  drop,
  onStandby,
  PROMOTE,
  SHOW_SLOTS,
  SNAPSHOT,
  SYNC,
  VACUUM,
} from "./fixtures";
import { group, stream, type Operation } from "./operation";

const AT_LIMIT: WrittenStep[] = [SHOW_SLOTS, "CHECKPOINT", SHOW_SLOTS, "CHECKPOINT"];

function caught(select: string): string {
  return `DO $$ BEGIN ${select.replace("SELECT", "PERFORM")}; EXCEPTION WHEN OTHERS THEN NULL; END $$`;
}

// prettier-ignore
export const SOLOS: Operation[] = [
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
    ["save_unreserved", "show and save slots that reserve nothing", ["small_limit"], (fresh) => [
      `SELECT pg_create_physical_replication_slot('${fresh}')`, SHOW_SLOTS, { write_wal: 2 }, "CHECKPOINT", SHOW_SLOTS,
    ]],
    ["show_lagging", "show slots as they fall behind", ["physical", "logical", "small_wal"], [
      { write_wal: 3 }, SHOW_SLOTS, { set: { max_slot_wal_keep_size: "1MB" } }, SHOW_SLOTS, "CHECKPOINT", SHOW_SLOTS,
    ]],
    ["stream_invalid", "stream from an idle slot that has become invalid", ["physical", "idle_timeout", "keeps_wal"], (fresh) => [
      { pass_time: "2s" }, "CHECKPOINT", ...stream(`${fresh}_client`, "physical"), SHOW_SLOTS, { crash: "primary" },
    ]],
    ["crash_invalid", "invalidate slots and crash", ["physical", "logical", "small_limit"], ["CHECKPOINT", { crash: "primary" }, SHOW_SLOTS]],
    ["crash_new", "create and drop slots, and crash", ["physical"], (fresh) => [
      createLogical(fresh), createPhysical(`${fresh}_temporary`, ", true"), drop("physical"), { crash: "primary" }, SHOW_SLOTS,
    ]],
    ["age", "let slots grow old in transactions", ["physical", "logical"], [...AGEING, "CHECKPOINT", VACUUM, SHOW_SLOTS]],
    ["age_in_use", "let a slot grow old while it streams", ["logical", "logical_client"], [...AGEING, VACUUM, "CHECKPOINT", SHOW_SLOTS]],
    ["use_active", "use a slot that a client streams from", ["logical", "logical_client"], (fresh) => [
      advance("logical"), decode("logical"), drop("logical"), { connect: `${fresh}_client`, slot: "logical" }, { ack: "consumer" }, SHOW_SLOTS,
    ]],
    ["use_temporary", "use another session's temporary slot", ["temporary"], [
      advance("temporary"), drop("temporary"), SHOW_SLOTS,
    ]],
    ["keep_temporary", "use a temporary slot, and lose it by an error", ["temporary"], [
      advance("temporary"), drop("missing"), SHOW_SLOTS,
    ], { session: "keeper" }],
    ["stay_in_place", "advance slots to where they are, and backwards", ["physical", "logical"], (["physical", "logical"] as const).flatMap((slot) => [
      advance(slot), advance(slot), advance(slot, "'0/1'"), advance(slot, "'1/0'"),
    ])],
    ["misuse", "ask for what slots cannot do", ["physical", "logical"], (fresh) => [
      createPhysical("physical"), createPhysical("No Name"), createLogical(fresh, ", true, failover => true"), drop("missing"),
      advance("physical", "'0/0'"), decode("physical"), `SELECT pg_copy_logical_replication_slot('physical', '${fresh}')`,
      `SELECT pg_copy_physical_replication_slot('missing', '${fresh}')`, `SELECT pg_create_physical_replication_slot('${fresh}')`,
      advance(fresh), `SELECT pg_copy_physical_replication_slot('${fresh}', '${fresh}_copy')`, "SELECT pg_sync_replication_slots()",
    ]],
    ["use_options", "create and copy slots with their options", ["physical", "logical"], (fresh) => [
      createLogical(fresh, ", false, true, true"), decode("logical", "peek"),
      `SELECT pg_copy_logical_replication_slot('${fresh}', '${fresh}_copy', true, 'test_decoding')`,
      `SELECT pg_copy_physical_replication_slot('physical', '${fresh}_temporary', true)`, SHOW_SLOTS,
    ]],
    ["catch_error", "use slots in exception blocks", ["physical", "logical"], (fresh) => [
      caught(advance("physical")), caught(drop("missing")), caught(createLogical(fresh)), caught(advance("logical", "'0/1'")),
    ]],
    ["fail_saves", "save slots while that fails", ["physical", "logical"], [
      { fail_saves: "physical" }, { fail_saves: "logical" }, advance("physical"), advance("logical"), "CHECKPOINT",
      { allow_saves: "physical" }, { allow_saves: "logical" }, "CHECKPOINT",
    ]],
    ["wait_in_vain", "decode while the standbys' slots are amiss", ["physical", "logical", "failover"], [
      ...["missing", "logical", "physical, physical, missing"].flatMap((slots, n): WrittenStep[] => [
        { set: { synchronized_standby_slots: slots } }, ...(n === 0 ? [{ session: "decoder", sql: decode("failover") }] : []),
      ]),
      advance("physical"), { set: { synchronized_standby_slots: "" } },
    ]],
    ["wait_for_invalid", "decode while a standby's slot is invalid", ["physical", "failover", "small_limit"], [
      decode("failover"), SNAPSHOT, decode("failover"), "CHECKPOINT", { set: { synchronized_standby_slots: "physical" } },
      { session: "decoder", sql: decode("failover") }, { set: { synchronized_standby_slots: "" } },
    ]],
    ["wait_for_two", "decode behind two standbys' slots", ["physical", "physical_client", "failover"], (fresh) => [
      createPhysical(fresh), { set: { synchronized_standby_slots: `physical, ${fresh}` } },
      { session: "decoder", sql: decode("failover") }, { ack: "receiver" }, advance(fresh), { set: { synchronized_standby_slots: "" } },
    ]],
    ["toggle_decoding", "create and drop logical slots with wal_level = replica", ["replica"], (fresh) => [
      createLogical(fresh), createLogical(`${fresh}_too`), drop(`${fresh}_too`), "CHECKPOINT", "INSERT INTO t VALUES (3)", decode(fresh),
      { restart: "primary" }, "INSERT INTO t VALUES (4)", decode(fresh), drop(fresh), "CHECKPOINT",
    ]],
  ]),
  ...group("pair", "solo", [
    ["sync_invalid", "sync a slot that has become invalid", ["failover", "synced", "small_limit"], [
      { write_wal: 2 }, "CHECKPOINT", SYNC, onStandby(SHOW_SLOTS), { crash: "standby" }, SYNC,
    ]],
    ["sync_until_ready", "sync a slot that starts too far back", ["failover", "dead_rows", "vacuumed"], [
      { node: "standby", set: { sync_replication_slots: "on" } },
      decode("failover"), SNAPSHOT, decode("failover"), "INSERT INTO t VALUES (3)",
    ]],
    ["sync_ahead", "sync a slot that is ahead of the standby", ["failover", "synced"], [
      onStandby("SELECT pg_wal_replay_pause()"), "INSERT INTO t VALUES (3)", SNAPSHOT, decode("failover"), SYNC,
      onStandby("SELECT pg_wal_replay_resume()"),
    ]],
    ["use_synced", "use a synced slot on the standby", ["failover", "synced"], [
      onStandby(decode("failover")), onStandby(drop("failover")), onStandby(SHOW_SLOTS),
    ]],
    ["fail_over", "fail over with a client", ["failover", "synced", "waits_for_standby"], (fresh) => [
      { connect: `${fresh}_client`, slot: "failover" }, { partition: "standby" }, "INSERT INTO t VALUES (3)",
      { write_wal: 1 }, { ack: `${fresh}_client` }, { disconnect: `${fresh}_client` }, PROMOTE,
      onStandby("INSERT INTO t VALUES (4)"), { node: "standby", connect: `${fresh}_client`, slot: "failover" },
    ]],
    ["drop_synced_database", "drop a database whose slot is synced", ["other_database"], [SYNC, "DROP DATABASE other"]],
    ["lower_wal_level", "restart the primary with wal_level = replica", ["local"], [{ set: { wal_level: "replica" } }, { restart: "primary" }]],
    ["crash_standby", "sync, make a restartpoint and crash the standby", ["failover", "synced", "local"], [SYNC, onStandby("CHECKPOINT"), { crash: "standby" }]],
    ["feedback_without_slot", "send feedback through no slot", ["local", "dead_rows", "no_upstream_slot"], [
      VACUUM, SHOW_SLOTS, onStandby(decode("local")), { node: "standby", set: { hot_standby_feedback: "off" } }, VACUUM,
    ]],
    ["feedback_without_room", "send feedback through no slot, with none free", ["local", "no_upstream_slot", "one_entry"], (fresh) => [
      { stop: "standby" }, createPhysical(fresh), { start: "standby" }, VACUUM, onStandby(decode("local")),
    ]],
    ["age_on_standby", "let a standby's slots grow old in transactions", ["failover", "synced", "local", "aged"], [
      "CHECKPOINT", onStandby("CHECKPOINT"), SYNC, VACUUM, SHOW_SLOTS,
    ]],
    ["age_while_down", "let a stopped standby's slot grow old", [], [
      "INSERT INTO t VALUES (3)", { stop: "standby" }, ...AGEING, "CHECKPOINT", VACUUM, { start: "standby" }, SHOW_SLOTS,
    ]],
    ["standby_falls_behind", "let a stopped standby lose its slot", ["small_limit"], [
      { stop: "standby" }, { write_wal: 3 }, "CHECKPOINT", { start: "standby" }, SHOW_SLOTS,
    ]],
    ["sync_amiss", "sync with a name that is taken, and without feedback", ["failover"], [
      onStandby(createPhysical("failover")), SYNC, onStandby(drop("failover")),
      { node: "standby", set: { hot_standby_feedback: "off" } }, SYNC, { node: "standby", set: { hot_standby_feedback: "on" } }, SYNC,
    ]],
    ["reload_feedback", "turn feedback off and on under the sync worker", ["failover", "sync_worker"], [
      { node: "standby", set: { hot_standby_feedback: "off" } }, { node: "standby", set: { hot_standby_feedback: "on" } },
      advance("failover"),
    ]],
    ["reload_worker", "reload with another connection for the sync worker", ["failover", "sync_worker"], [
      { node: "standby", set: { primary_conninfo: "dbname=postgres application_name=other" } }, SYNC, advance("failover"),
    ]],
  ]),
];
