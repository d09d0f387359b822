// The WAL's side of resources-freed, and what the invariants know of a running checkpoint.

/** Where the slot that this session is advancing by SQL stood before. */
let advancedFrom: XLogRecPtr = 0;
let advancedSlot: ReplicationSlot | null = null;
/** This process has made a slot give up its position, and so has the horizons to compute. */
let owesHorizons = false;

interface Unpublished {
  /** A logical consumer was the last to leave this position, and no other minimum has been stored since. */
  lsn: XLogRecPtr;
}

const unpublished = ghost<Unpublished>();

/**
 * A logical consumer is not judged: most releases free its WAL only when catalog_xmin moves too.
 * @invariant resources-freed
 * @after store ReplicationSlot.data.restart_lsn
 */
function NoteAdvance(slot: ReplicationSlot, old_lsn: XLogRecPtr): void {
  if (advancedSlot !== null || slot === slotInCreation || old_lsn === InvalidXLogRecPtr) return;

  if (IsDelivering()) {
    if (unpublished.lsn !== XLogCtl.replicationSlotMinLSN) unpublished.lsn = old_lsn;
  } else if (MyBackendType === B_BACKEND && !IsSyncingProcess() && slot.in_use) {
    advancedSlot = slot;
    advancedFrom = old_lsn;
    EndConsumersExcuse();
  }
}

/**
 * @invariant resources-freed
 * @after store XLogCtl.replicationSlotMinLSN
 */
function NoteMinimumPublished(): void {
  if (XLogCtl.replicationSlotMinLSN !== unpublished.lsn) EndConsumersExcuse();
}

/** Seldom a store, which would make all who call it rivals. */
function EndConsumersExcuse(): void {
  if (unpublished.lsn !== InvalidXLogRecPtr) unpublished.lsn = InvalidXLogRecPtr;
}

/**
 * @invariant resources-freed
 * @before store ReplicationSlot.active_pid
 */
function NoteAdvanceDone(): void {
  if (advancedSlot === null) return;

  if (!errorRaised) NoteWalGivenUp(advancedSlot, advancedFrom);
  owesHorizons = false;
  advancedSlot = null;
  advancedFrom = InvalidXLogRecPtr;
}

/** An injected error has ended this process's work, which may have been to free something. */
function ExcuseStaleHorizons(): void {
  if (!owesHorizons && MyBackendType !== B_CHECKPOINTER) return;

  for (const history of slotHistories) clear(history.given_up);
  failures.excused = true;
}

/**
 * @invariant resources-freed, invalidation-justified, clean-restart-keeps-positions
 * @after store XLogCtl.RedoRecPtr
 */
function NoteRedoPointer(old_redo: XLogRecPtr): void {
  if (MyBackendType !== B_CHECKPOINTER || XLogCtl.RedoRecPtr === old_redo) return;

  NoteCheckpointBegun();
  // Only the shutdown checkpoint runs without a request.
  if (CheckpointerShmem.ckpt_started === CheckpointerShmem.ckpt_done) NotePositionsAtShutdown();
}

/**
 * @invariant resources-freed
 * @before store CheckpointerShmem.ckpt_done
 * @on exit
 */
function JudgeCheckpointEnd(): void {
  if (MyBackendType !== B_CHECKPOINTER) return;

  if (walCutoff.wal_end !== InvalidXLogRecPtr && !errorRaised) JudgeWalFreed();
  clear(walCutoff);
}

/**
 * The slot has moved on from `old_lsn` or, if that is unset, is about to let go of its restart_lsn.
 * @invariant
 */
function NoteWalGivenUp(slot: ReplicationSlot, old_lsn: XLogRecPtr): void {
  if (old_lsn === InvalidXLogRecPtr) {
    if (slot.data.invalidated !== RS_INVAL_NONE) return;
    old_lsn = PositionBeforeInvalidation(slot);
    EndConsumersExcuse();
  } else if (XLByteToSeg(old_lsn) === XLByteToSeg(slot.data.restart_lsn)) {
    return;
  }

  // Those that left it earlier are not why the minimum is there.
  for (const other of slotHistories) {
    if (other.given_up.first_lsn === old_lsn) other.given_up.first_lsn = InvalidXLogRecPtr;
    if (other.given_up.last_lsn === old_lsn) other.given_up.last_lsn = InvalidXLogRecPtr;
  }

  owesHorizons = true;
  const history = HistoryOf(slot);
  if (history.given_up.first_lsn === InvalidXLogRecPtr) history.given_up.first_lsn = old_lsn;
  history.given_up.last_lsn = old_lsn;
  history.first_checkpoint = false;
  history.second_checkpoint = false;
}

/**
 * The first checkpoint with slots has nothing to judge, and by not looking races with nobody.
 * @invariant
 */
function NoteCheckpointBegun(): void {
  slotEra.second_checkpoint = slotEra.first_checkpoint;
  slotEra.first_checkpoint = slotEra.begun;

  for (const history of slotHistories) {
    if (slotEra.second_checkpoint) history.second_checkpoint = history.first_checkpoint;
    history.first_checkpoint = true;
  }
}

/**
 * At the end of each checkpoint. One checkpoint of lag is by design.
 * @invariant
 */
function JudgeWalFreed(): void {
  if (!slotEra.second_checkpoint) return;

  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    const history = slotHistories[i];
    if (!history.second_checkpoint) continue;

    const first_lsn = history.given_up.first_lsn;
    const last_lsn = history.given_up.last_lsn;
    if (first_lsn === InvalidXLogRecPtr && last_lsn === InvalidXLogRecPtr) continue;

    clear(history.given_up);
    const lsn = XLogCtl.replicationSlotMinLSN;
    if (lsn === InvalidXLogRecPtr || (lsn !== first_lsn && lsn !== last_lsn)) continue;

    // max_slot_wal_keep_size may have capped what the position keeps.
    const oldest_kept = Max(XLByteToSeg(lsn), WalFiles.oldestSegNo);
    if (lsn !== unpublished.lsn && !SegmentIsAccountedFor(oldest_kept)) {
      violation(
        "resources-freed",
        `Two checkpoints after slot "${KnownSlotNames[i].name}" let go of ${lsn}, that position still keeps WAL that nothing needs.`,
      );
    }
  }
}

/** Whether the segment has a reason to stay, or may be in the middle of being let go. */
function SegmentIsAccountedFor(segno: XLogSegNo): boolean {
  if (segno >= XLByteToSeg(XLogCtl.RedoRecPtr)) return true;
  if (segno >= XLByteToSeg(WalFiles.end) - wal_keep_size_mb) return true;

  for (const slot of replication_slots) {
    if (!slot.in_use) continue;
    if (slot.active_pid !== InvalidPid || slot.dirty) return true;

    const restart_lsn = slot.data.restart_lsn;
    if (
      slot.data.invalidated === RS_INVAL_NONE &&
      restart_lsn !== InvalidXLogRecPtr &&
      XLByteToSeg(restart_lsn) <= segno
    )
      return true;
  }
  return false;
}
