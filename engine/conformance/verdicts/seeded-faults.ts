// Faults that no release has, each with a race in which it does harm.

import type { Edit } from "./testing";

export interface SeededFault {
  fault: string;
  edits: Edit[];
  steps: unknown[];
  /** The invariants of which one must catch it. */
  breaks: string[];
}

const physical = (name: string = "p"): string =>
  `SELECT pg_create_physical_replication_slot('${name}', true)`;
const advance = (name: string): string =>
  `SELECT pg_replication_slot_advance('${name}', pg_current_wal_lsn())`;
const drop = (name: string): string => `SELECT pg_drop_replication_slot('${name}')`;
const wal = (segments: number): object => ({ write_wal: segments });
const race = (lanes: object, faults?: object): object => ({
  race: lanes,
  ...(faults && { faults }),
});
const onStandby = (step: object): object => ({ ...step, node: "standby" });

const LOGICAL = "SELECT pg_create_logical_replication_slot('l', 'test_decoding', failover => true)";
const TEMPORARY = "SELECT pg_create_physical_replication_slot('p', true, true)";
const COPY = "SELECT pg_copy_logical_replication_slot('l', 'm')";
const GET = "SELECT count(*) FROM pg_logical_slot_get_changes('l', NULL, NULL)";
const SNAPSHOT = "SELECT pg_log_standby_snapshot()";
const SYNC = "SELECT pg_sync_replication_slots()";
const PROMOTE = "SELECT pg_promote()";
const INSERT = "INSERT INTO t VALUES (1)";
const VIEW = "SELECT count(*) FROM pg_replication_slots";
const VACUUM = "VACUUM pg_class";
const CHECKPOINT = "CHECKPOINT";
const DEAD_TABLE = ["CREATE TABLE u (i int)", "INSERT INTO u VALUES (1)", "DROP TABLE u"];
const LIMIT = { set: { max_slot_wal_keep_size: "1MB" } };
const NO_LIMIT = { set: { max_slot_wal_keep_size: -1 } };
const CRASH = { crash: "primary" };
const RESTART = { restart: "primary" };
const STREAM = { connect: "r", slot: "p" };

const OBSOLETE = [LIMIT, physical(), CHECKPOINT, wal(3)];
const DIRTY = [physical(), wal(1), advance("p"), wal(1)];
const LOSES_WAL = ["wal-retained", "invalidation-justified"];
const LOSES_POSITION = ["clean-restart-keeps-positions", "resources-freed"];

/** Takes out every statement of a function that starts like this. */
const without = (name: string, start: string): Edit => [
  name,
  new RegExp(`\\b${start.replace(/[.()]/g, "\\$&")}[^;]*;`, "g"),
  "{}",
];
const unlocked = (name: string, lock: string): Edit[] => [
  without(name, `LWLockAcquire(${lock}`),
  without(name, `LWLockRelease(${lock}`),
];

const checkpointBeside = (...steps: unknown[]): object => race({ a: steps, c: [CHECKPOINT] });
const viewBeside = (...steps: unknown[]): object => race({ a: steps, v: [VIEW] });
const createInCheckpoint = [race({ a: [physical()], c: [wal(2), CHECKPOINT] })];
const advanceInSave = [...DIRTY, checkpointBeside(advance("p")), RESTART];
const streamerInvalidated = [
  LIMIT,
  physical(),
  STREAM,
  { pause: "r" },
  CHECKPOINT,
  wal(3),
  checkpointBeside(VIEW),
];
const confirmThenCrash = [
  LOGICAL,
  ...DEAD_TABLE,
  SNAPSHOT,
  race({ a: [GET], v: [VACUUM] }, { crash: 1 }),
];
const consumerAhead = [
  { set: { synchronized_standby_slots: "standby" } },
  LOGICAL,
  onStandby({ sql: SYNC }),
  { partition: "standby" },
  INSERT,
];

// prettier-ignore
const FAULTS: [string, Edit[], unknown[], string[]][] = [
  // Dropped locks.
  ["a reservation takes no lock", unlocked("ReplicationSlotReserveWal", "ReplicationSlotAllocationLock"), createInCheckpoint, LOSES_WAL],
  ["a checkpoint does not wait for a reservation", unlocked("CheckPointReplicationSlots", "ReplicationSlotAllocationLock"), createInCheckpoint, LOSES_WAL],
  ["two creators get one entry", unlocked("ReplicationSlotCreate", "ReplicationSlotAllocationLock"), [race({ a: [physical()], b: [physical("q")] })], ["exclusive-access", "assertion", "progress-resumes"]],
  ["a save takes no I/O lock", unlocked("SaveSlotToPath", "slot.io_in_progress_lock"), [LOGICAL, INSERT, SNAPSHOT, checkpointBeside(GET)], ["progress-resumes"]],
  ["an acquire takes no spinlock", [without("ReplicationSlotAcquire", "SpinLockAcquire("), without("ReplicationSlotAcquire", "SpinLockRelease(")], [physical(), wal(1), race({ a: [advance("p")], b: [advance("p")] })], ["exclusive-access"]],
  ["an acquire takes no control lock", unlocked("ReplicationSlotAcquire", "ReplicationSlotControlLock"), [physical(), race({ a: [drop("p")], b: [drop("p")] })], ["exclusive-access"]],
  ["the xmin is published after the scan's lock", [["ReplicationSlotsComputeRequiredXmin", /( {2}ProcArraySetReplicationSlotXmin.*\n)(.*LWLockRelease.*\n)/, "$2$1"]], [physical(), race({ a: [advance("p")], b: [LOGICAL] }), ...DEAD_TABLE, VACUUM], ["rows-retained"]],
  ["a failed save keeps the I/O lock", [["SaveSlotToPath", /LWLockRelease.*\n\s*ReportWriteFailure/, "ReportWriteFailure"]], [...DIRTY, race({ c: [CHECKPOINT] }, { save: 1 })], ["lock-discipline"]],
  ["a scan keeps the control lock", [without("ReplicationSlotsComputeLogicalRestartLSN", "LWLockRelease(")], [LOGICAL, checkpointBeside(VIEW)], ["lock-discipline"]],

  // Swapped steps.
  ["a reservation publishes before it stores", [["ReplicationSlotReserveWal", /( {2}SpinLockAcquire[^]*?)( {2}ReplicationSlotsComputeRequiredLSN\(\);\n)/, "$2$1"]], createInCheckpoint, LOSES_WAL],
  ["a save copies before it clears just_dirtied", [without("SaveSlotToPath", "copy(cp"), ["SaveSlotToPath", "  SpinLockAcquire", "  copy(cp, slot.data);\n  SpinLockAcquire"]], advanceInSave, LOSES_POSITION],
  ["an advance marks before it stores", [without("pg_physical_replication_slot_advance", "ReplicationSlotMarkDirty("), ["pg_physical_replication_slot_advance", "  SpinLockAcquire", "  ReplicationSlotMarkDirty();\n  SpinLockAcquire"]], advanceInSave, LOSES_POSITION],
  ["a release wakes before it stores", [without("MarkSlotInactive", "ConditionVariableBroadcast("), ["MarkSlotInactive", "  const now", "  ConditionVariableBroadcast(slot.active_cv);\n  const now"]], streamerInvalidated, ["no-deadlock"]],
  ["WAL goes before the slots are invalidated", [["RemoveObsoleteSlotsAndWal", "void {\n", "void {\n  RemoveOldXlogFiles(logSegNo - 1);\n"]], [...OBSOLETE, checkpointBeside(VIEW)], ["wal-retained"]],
  ["catalog_xmin takes effect before it is saved", [["LogicalConfirmReceivedLocation", "    ReplicationSlotMarkDirty();", "    slot.effective_catalog_xmin = slot.data.catalog_xmin;\n    ReplicationSlotsComputeRequiredXmin(false);\n    ReplicationSlotMarkDirty();"]], confirmThenCrash, ["rows-retained"]],
  ["a save records the position in memory", [["SaveSlotToPath", "= cp.restart_lsn", "= slot.data.restart_lsn"]], [...DIRTY, wal(1), checkpointBeside(advance("p")), CRASH], ["wal-retained"]],
  ["a drop recomputes before it frees the entry", [without("ReplicationSlotDropPtr", "ReplicationSlotsComputeRequiredLSN("), ["ReplicationSlotDropPtr", "  clear(", "  ReplicationSlotsComputeRequiredLSN();\n  clear("]], [physical(), wal(2), viewBeside(drop("p")), CHECKPOINT, CHECKPOINT], ["resources-freed"]],

  // Missing wake-ups.
  ["a release wakes nobody", [without("MarkSlotInactive", "ConditionVariableBroadcast(")], streamerInvalidated, ["no-deadlock"]],
  ["an invalidator signals nobody", [without("InvalidatePossiblyObsoleteSlot", "kill(")], streamerInvalidated, ["no-deadlock"]],
  ["the drop of a temporary slot wakes nobody", [without("ReplicationSlotDropPtr", "ConditionVariableBroadcast("), without("ReplicationSlotCleanup", "ConditionVariableBroadcast(")], [LIMIT, { session: "t", sql: TEMPORARY }, CHECKPOINT, wal(3), checkpointBeside(VIEW)], ["no-deadlock"]],
  ["a standby's reply wakes no walsender", [without("PhysicalConfirmReceivedLocation", "PhysicalWakeupLogicalWalSnd(")], [physical(), LOGICAL, { set: { synchronized_standby_slots: "p" } }, STREAM, { connect: "s", slot: "l" }, INSERT, viewBeside({ ack: "r" })], ["no-deadlock"]],
  ["a sync never says that it is over", [without("reset_syncing_flag", "SlotSyncCtx.syncing =")], [LOGICAL, onStandby({ sql: SYNC }), onStandby(viewBeside(PROMOTE))], ["no-deadlock"]],

  // Missing dirty marks and saves.
  ["a save ignores just_dirtied", [["SaveSlotToPath", "if (!slot.just_dirtied) ", ""]], advanceInSave, LOSES_POSITION],
  ["a dirty mark leaves just_dirtied", [without("ReplicationSlotMarkDirty", "slot.just_dirtied")], advanceInSave, LOSES_POSITION],
  ["an advance leaves the slot clean", [without("pg_physical_replication_slot_advance", "ReplicationSlotMarkDirty(")], advanceInSave, LOSES_POSITION],
  ["a reply leaves the slot clean", [without("PhysicalConfirmReceivedLocation", "ReplicationSlotMarkDirty(")], [physical(), STREAM, wal(2), checkpointBeside({ ack: "r" }), CHECKPOINT], ["resources-freed"]],
  ["a failed save leaves the slot clean", [["SaveSlotToPath", "    ReportWriteFailure", "    slot.dirty = false;\n    ReportWriteFailure"]], [...DIRTY, race({ c: [CHECKPOINT] }, { save: 1 }), RESTART], LOSES_POSITION],
  ["an invalidation leaves the slot clean", [without("InvalidatePossiblyObsoleteSlot", "ReplicationSlotMarkDirty(")], [...OBSOLETE, checkpointBeside(VIEW), NO_LIMIT, CRASH], ["invalidation-final"]],
  ["a confirmation is not saved", [without("LogicalConfirmReceivedLocation", "ReplicationSlotSave(")], confirmThenCrash, ["rows-retained"]],
  ["a new logical slot is not saved", [without("ReplicationSlotPersist", "ReplicationSlotSave(")], [race({ a: [LOGICAL] }, { crash: 1 })], ["slots-durable"]],
  ["a reservation is not saved", [without("create_physical_replication_slot", "ReplicationSlotSave(")], [race({ a: [physical()] }, { crash: 1 })], ["slots-durable"]],
  ["a drop leaves the directory", [without("ReplicationSlotDropPtr", "clear(")], [physical(), race({ a: [drop("p")] }, { crash: 1 })], ["slots-durable"]],
  ["a shutdown does not save confirmed_flush", [["CheckPointReplicationSlots", "is_shutdown &&", "false &&"]], [LOGICAL, { connect: "s", slot: "l" }, INSERT, viewBeside({ ack: "s" }), RESTART], LOSES_POSITION],

  // Horizons that are not computed again.
  ["a reservation publishes nothing", [without("ReplicationSlotReserveWal", "ReplicationSlotsComputeRequiredLSN(")], createInCheckpoint, LOSES_WAL],
  ["a new logical slot publishes no xmin", [without("ReserveCatalogXmin", "ReplicationSlotsComputeRequiredXmin(")], [viewBeside(LOGICAL), ...DEAD_TABLE, VACUUM], ["rows-retained"]],
  ["a drop frees no rows", [without("ReplicationSlotDropPtr", "ReplicationSlotsComputeRequiredXmin(")], [LOGICAL, ...DEAD_TABLE, race({ a: [drop("l")], v: [VACUUM] })], ["resources-freed"]],
  ["a confirmation frees no rows", [without("LogicalConfirmReceivedLocation", "ReplicationSlotsComputeRequiredXmin(")], [LOGICAL, ...DEAD_TABLE, SNAPSHOT, race({ a: [GET], v: [VACUUM] })], ["resources-freed"]],
  ["an invalidation frees no WAL", [without("InvalidateObsoleteReplicationSlots", "ReplicationSlotsComputeRequiredLSN(")], [...OBSOLETE, checkpointBeside(VIEW), CHECKPOINT, wal(1), CHECKPOINT], ["resources-freed"]],
  ["a start publishes no minimum", [without("StartupReplicationSlots", "ReplicationSlotsComputeRequiredLSN(")], [physical(), wal(2), race({ c: [CHECKPOINT] }, { crash: 1 })], LOSES_WAL],
  ["a start publishes no xmin", [without("StartupReplicationSlots", "ReplicationSlotsComputeRequiredXmin(")], [LOGICAL, ...DEAD_TABLE, race({ v: [VACUUM] }, { crash: 1 }), VACUUM], ["rows-retained"]],

  // Missing clean-ups.
  ["an invalidator keeps the slot", [["InvalidatePossiblyObsoleteSlot", "ReplicationSlotRelease();", "MyReplicationSlot = null;"]], [...OBSOLETE, checkpointBeside(VIEW)], ["no-leaked-owner"]],
  ["an error keeps the slot", [["RecoverFromError", "ReplicationSlotRelease();", "MyReplicationSlot = null;"]], [LOGICAL, INSERT, SNAPSHOT, race({ a: [GET] }, { save: 1 })], ["no-leaked-owner", "assertion"]],
  ["an exit keeps temporary slots", [without("ReplicationSlotShmemExit", "ReplicationSlotCleanup(")], [viewBeside(TEMPORARY, "SELECT pg_terminate_backend(pg_backend_pid())")], ["no-leaked-owner"]],
  ["a failed creation keeps its slot", [["ReplicationSlotRelease", "ReplicationSlotDropAcquired();", "slot.active_pid = InvalidPid;"]], [race({ a: [LOGICAL] }, { save: 1 })], ["no-leaked-owner"]],
  ["a start restores temporary slots", [["RestoreSlotFromDisk", "!== RS_PERSISTENT", "=== RS_EPHEMERAL"]], [race({ a: [TEMPORARY] }, { crash: 1 })], ["no-leaked-owner"]],

  // Wrong conditions.
  ["a slot at the cutoff is invalidated", [["DetermineSlotInvalidationCause", "< pass.oldestLSN", "< pass.oldestLSN + wal_segment_size"]], [physical(), checkpointBeside(VIEW)], ["invalidation-justified"]],
  ["a checkpoint removes one segment more", [["RemoveObsoleteSlotsAndWal", "logSegNo - 1", "logSegNo"]], [physical(), wal(2), checkpointBeside(VIEW)], ["wal-retained"]],
  ["a name may be used twice", [["ReplicationSlotCreate", "s.data.name === name", "false"]], [race({ a: [physical()], b: [physical(), physical("q")] })], ["exclusive-access"]],
  ["a start skips physical slots", [["RestoreSlotFromDisk", "!== RS_PERSISTENT", "!== RS_PERSISTENT || dir.state.database === InvalidOid"]], [race({ a: [physical()] }, { crash: 1 })], ["slots-durable"]],
  ["a copy does not look at its source again", [without("copy_replication_slot", "RecheckCopySource(")], [LIMIT, LOGICAL, CHECKPOINT, wal(3), checkpointBeside(COPY)], [...LOSES_WAL, "invalidation-final"]],
  ["a consumer does not wait for the standby", [["WaitForStandbyConfirmation", "!MyReplicationSlot!", "MyReplicationSlot!"]], [...consumerAhead, viewBeside(GET), onStandby({ sql: PROMOTE })], ["standby-confirms-first"]],
];

export const SEEDED_FAULTS: SeededFault[] = FAULTS.map(([fault, edits, steps, breaks]) => ({
  fault,
  edits,
  steps,
  breaks,
}));
