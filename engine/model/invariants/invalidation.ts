// invalidation-justified, and the use of invalid slots.

interface WalCutoff {
  /** Where WAL ended when the running checkpoint chose its cutoff. */
  wal_end: XLogRecPtr;
}

const walCutoff = ghost<WalCutoff>();

/** @invariant */
function NoteWalCutoff(wal_end: XLogRecPtr): void {
  walCutoff.wal_end = wal_end;
}

/** A restartpoint has updated the control file, and has yet to ask where WAL ends. */
let cutoffPending = false;

/**
 * A checkpoint counts from the end of its own record.
 * @invariant invalidation-justified
 * @after store WalFiles.count
 */
function NoteCheckpointRecord(index: number): void {
  if (MyBackendType !== B_CHECKPOINTER) return;

  const record = WalRecords[index];
  if (record.kind === XLOG_CHECKPOINT_ONLINE || record.kind === XLOG_CHECKPOINT_SHUTDOWN)
    NoteWalCutoff(record.end);
}

/**
 * @invariant invalidation-justified
 * @after store ControlFile.checkPointCopy.redo
 */
function NoteRestartPoint(): void {
  if (MyBackendType === B_CHECKPOINTER) cutoffPending = walCutoff.wal_end === InvalidXLogRecPtr;
}

/**
 * @invariant invalidation-justified
 * @after load WalFiles.end
 */
function NoteRestartPointCutoff(wal_end: XLogRecPtr): void {
  if (!cutoffPending) return;

  cutoffPending = false;
  NoteWalCutoff(wal_end);
}

/** The position that this process has just taken from a slot which it has yet to mark invalid. */
let clearedRestartLsn: XLogRecPtr = 0;

function PositionBeforeInvalidation(slot: ReplicationSlot): XLogRecPtr {
  return Max(slot.data.restart_lsn, clearedRestartLsn);
}

/**
 * @invariant invalidation-justified
 * @before store ReplicationSlot.data.restart_lsn
 */
function NoteClearedPosition(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  if (lsn !== InvalidXLogRecPtr) clearedRestartLsn = InvalidXLogRecPtr;
  else if (slot.in_use && slot !== slotInCreation && slot.data.invalidated === RS_INVAL_NONE)
    clearedRestartLsn = slot.data.restart_lsn;
}

/**
 * Slot sync only copies what the primary has decided.
 * @invariant invalidation-justified, invalidation-final
 * @before store ReplicationSlot.data.invalidated
 */
function JudgeNewCause(slot: ReplicationSlot, cause: ReplicationSlotInvalidationCause): void {
  if (!slot.in_use || cause === slot.data.invalidated) return;

  if (cause === RS_INVAL_NONE) {
    violation(
      "invalidation-final",
      `Slot "${slot.data.name}" is made valid again, although it was invalidated as ${NameOfCause(slot.data.invalidated)}.`,
    );
  } else if (slot.data.invalidated === RS_INVAL_NONE) {
    if (!IsSyncingProcess()) JudgeInvalidation(slot, cause);
    NoteWalGivenUp(slot, InvalidXLogRecPtr);
  }
  clearedRestartLsn = InvalidXLogRecPtr;
}

/**
 * A slot that is left without a position is lost, which is all that PostgreSQL 15 records.
 * @invariant invalidation-justified
 * @before store ReplicationSlot.active_pid
 */
function JudgeSlotWithoutPosition(slot: ReplicationSlot, pid: Pid): void {
  if (clearedRestartLsn === InvalidXLogRecPtr || pid !== InvalidPid) return;

  JudgeInvalidation(slot, RS_INVAL_WAL_REMOVED);
  clearedRestartLsn = InvalidXLogRecPtr;
}

/** @invariant */
function JudgeInvalidation(slot: ReplicationSlot, cause: ReplicationSlotInvalidationCause): void {
  if (InvalidationIsJustified(slot, cause)) return;

  const name = slot.data.name;
  const restart_lsn = PositionBeforeInvalidation(slot);
  const limit = max_slot_wal_keep_size_mb;

  violation(
    "invalidation-justified",
    `Slot "${name}" at ${restart_lsn} is invalidated as ${NameOfCause(cause)}, although ${cause !== RS_INVAL_WAL_REMOVED ? "that cause does not apply" : limit < 0 ? "max_slot_wal_keep_size is -1" : "it is within the limits"}.`,
  );
}

function NameOfCause(cause: ReplicationSlotInvalidationCause): Name {
  if (cause === RS_INVAL_WAL_REMOVED) return "wal_removed";
  if (cause === RS_INVAL_HORIZON) return "rows_removed";
  if (cause === RS_INVAL_WAL_LEVEL) return "wal_level_insufficient";
  return cause === RS_INVAL_IDLE_TIMEOUT ? "idle_timeout" : "a new cause";
}

/** Whether the WAL after this record is of no use to logical decoding. */
function LowersWalLevel(record: XLogRecord): boolean {
  if (record.wal_level >= WAL_LEVEL_LOGICAL) return false;
  if (change("effective-wal-level")) {
    return record.kind === XLOG_LOGICAL_DECODING_STATUS_CHANGE;
  } else {
    return record.kind === XLOG_PARAMETER_CHANGE;
  }
}

/** From the slot's present values and the settings, not from the cutoff that the server computed. */
function InvalidationIsJustified(
  slot: ReplicationSlot,
  cause: ReplicationSlotInvalidationCause,
): boolean {
  if (cause === RS_INVAL_WAL_REMOVED) return SlotIsPastWalLimit(slot) || HistoryOf(slot).unpromised;

  if (cause === RS_INVAL_IDLE_TIMEOUT) {
    if (idle_replication_slot_timeout_secs === 0 || PositionBeforeInvalidation(slot) === 0)
      return false;
    if (slot.inactive_since === 0 || (slot.data.synced && RecoveryInProgress())) return false;
    return (
      GetCurrentTimestamp() - slot.inactive_since >= idle_replication_slot_timeout_secs ||
      IS_INJECTION_POINT_ATTACHED("slot-timeout-inval")
    );
  }

  const record = ReplayRecord;
  if (cause === RS_INVAL_WAL_LEVEL)
    return record !== null && slot.data.database !== InvalidOid && LowersWalLevel(record);

  if (cause !== RS_INVAL_HORIZON) {
    notJudged("invalidation-justified", `it does not know the cause ${cause}`);
    return true;
  }
  if (record === null || slot.data.database === InvalidOid) return false;

  const xmin = TransactionIdOlder(slot.effective_xmin, slot.effective_catalog_xmin);
  return (
    record.kind === XLOG_HEAP2_PRUNE_VACUUM_SCAN &&
    (record.xact.dbId === InvalidOid || record.xact.dbId === slot.data.database) &&
    xmin !== InvalidTransactionId &&
    xmin <= record.xact.snapshotConflictHorizon
  );
}

function SlotIsPastWalLimit(slot: ReplicationSlot): boolean {
  if (max_slot_wal_keep_size_mb < 0 || PositionBeforeInvalidation(slot) === 0) return false;

  const segno = XLByteToSeg(PositionBeforeInvalidation(slot));
  const wal_end = walCutoff.wal_end !== InvalidXLogRecPtr ? walCutoff.wal_end : WalFiles.end;
  const behind = XLByteToSeg(wal_end) - segno;
  return (
    behind > max_slot_wal_keep_size_mb &&
    behind > wal_keep_size_mb &&
    segno < XLByteToSeg(XLogCtl.RedoRecPtr)
  );
}

/**
 * @invariant invalidation-final
 * @before store Connection.streaming
 */
function JudgeStreamStart(streaming: boolean): void {
  if (streaming && MyReplicationSlot !== null) JudgeSlotUse(MyReplicationSlot);
}

/**
 * @invariant invalidation-final
 * @after store decoding.EndRecPtr
 */
function JudgeDecodingStart(old_end: XLogRecPtr): void {
  if (DecodingHasJustBegun(old_end)) JudgeSlotUse(MyReplicationSlot!);
}

/**
 * A slot is about to be streamed or decoded from.
 * @invariant
 */
function JudgeSlotUse(slot: ReplicationSlot): void {
  if (slot.data.invalidated === RS_INVAL_NONE) return;

  violation(
    "invalidation-final",
    `Slot "${slot.data.name}" is used although it was invalidated as ${NameOfCause(slot.data.invalidated)}.`,
  );
}

/** An invalid slot whose position the creator of a slot has read last. */
let invalidCopySource: ReplicationSlot | null = null;

/**
 * Only a copy looks at another slot's confirmed_flush while it makes its own.
 * @invariant invalidation-final
 * @after load ReplicationSlot.data.confirmed_flush
 */
function NoteCopySource(slot: ReplicationSlot): void {
  if (slotInCreation === null || slot === slotInCreation) return;
  invalidCopySource = slot.data.invalidated !== RS_INVAL_NONE ? slot : null;
}

/**
 * @invariant invalidation-final
 * @after store ReplicationSlot.data.confirmed_flush
 */
function JudgeCopiedPosition(slot: ReplicationSlot): void {
  if (invalidCopySource !== null && slot === slotInCreation)
    JudgeCopy(invalidCopySource.data, slot);
}

/** @invariant */
function JudgeCopy(source: ReplicationSlotPersistentData, slot: ReplicationSlot): void {
  if (source.invalidated === RS_INVAL_NONE) return;

  violation(
    "invalidation-final",
    `Slot "${slot.data.name}" is a valid copy of "${source.name}", which was invalidated as ${NameOfCause(source.invalidated)}.`,
  );
}
