// The WAL's side of resources-freed, and what the invariants know of a running checkpoint.

/** Where the slot that this session is advancing by SQL stood before. */
let advancedFrom: XLogRecPtr = 0;
let advancedSlot: ReplicationSlot | null = null;
/** This process has made a slot give up its position, and so has the horizons to compute. */
let owesHorizons = false;

/** The lowest and the highest of some positions. Both are unset if there is none. */
interface Positions {
  first_lsn: XLogRecPtr;
  last_lsn: XLogRecPtr;
}

interface GivenUp {
  /** Left by an advance, a drop or an invalidation, and not yet judged. */
  left: Positions;
  /** A checkpoint has begun since the last of those, and another. */
  first_checkpoint: boolean;
  second_checkpoint: boolean;
}

/** By name. Unlike the rest of a slot's history, it outlasts a new slot of that name. */
const givenUp = ghost<FixedArray<GivenUp, typeof MAX_SLOT_NAMES>>();

/** Left by a logical consumer, a sync or a failed advance, and nobody has had to publish a minimum since. */
const unpublished = ghost<Positions>();
/** What this session's advance has taken out of those. */
const takenOver = local<Positions>();

function GivenUpBy(slot: ReplicationSlot): GivenUp {
  return givenUp[SlotNameIndex(slot.data.name)];
}

function AddPosition(positions: Positions, lsn: XLogRecPtr): void {
  if (lsn === InvalidXLogRecPtr) return;

  if (positions.first_lsn === InvalidXLogRecPtr || lsn < positions.first_lsn)
    positions.first_lsn = lsn;
  if (lsn > positions.last_lsn) positions.last_lsn = lsn;
}

function AddPositions(positions: Positions, more: Positions): void {
  AddPosition(positions, more.first_lsn);
  AddPosition(positions, more.last_lsn);
}

/**
 * A logical consumer is not judged: most releases free its WAL only when catalog_xmin moves too.
 * Nor is a sync, which may fail before it publishes.
 * @invariant resources-freed
 * @after store ReplicationSlot.data.restart_lsn
 */
function NoteAdvance(slot: ReplicationSlot, old_lsn: XLogRecPtr): void {
  if (advancedSlot !== null || slot === slotInCreation || old_lsn === InvalidXLogRecPtr) return;

  if (IsDelivering() || IsSyncingProcess()) {
    AddPosition(unpublished, old_lsn);
  } else if (MyBackendType === B_BACKEND && slot.in_use) {
    advancedSlot = slot;
    advancedFrom = old_lsn;
    AddPositions(takenOver, unpublished);
    EndConsumersExcuse();
  }
}

/**
 * Until a move is saved, the minimum rightly stays behind. So the save leaves that position once more,
 * and only a checkpoint or an advance has to publish after it.
 * @invariant resources-freed
 * @change last-saved-restart-lsn
 * @after store ReplicationSlot.last_saved_restart_lsn
 */
function NotePositionSaved(slot: ReplicationSlot, old_lsn: XLogRecPtr): void {
  if (MyBackendType === B_CHECKPOINTER || advancedSlot !== null) return;

  if (slot !== slotInCreation && slot.in_use && slot.last_saved_restart_lsn > old_lsn)
    AddPosition(unpublished, old_lsn);
}

/**
 * @invariant resources-freed
 * @after store XLogCtl.replicationSlotMinLSN
 */
function NoteMinimumPublished(): void {
  if (unpublished.last_lsn === InvalidXLogRecPtr) return;

  const lsn = XLogCtl.replicationSlotMinLSN;
  if (lsn === InvalidXLogRecPtr || lsn > unpublished.last_lsn) clear(unpublished);
  else if (lsn > unpublished.first_lsn) unpublished.first_lsn = lsn;
}

/** Seldom a store, which would make all who call it rivals. */
function EndConsumersExcuse(): void {
  if (unpublished.last_lsn !== InvalidXLogRecPtr) clear(unpublished);
}

/**
 * @invariant resources-freed
 * @before store ReplicationSlot.active_pid
 */
function NoteAdvanceDone(): void {
  if (advancedSlot === null) return;

  if (errorRaised) {
    AddPositions(unpublished, takenOver);
    AddPosition(unpublished, advancedFrom);
  } else {
    NoteWalGivenUp(advancedSlot, advancedFrom);
  }
  clear(takenOver);
  owesHorizons = false;
  advancedSlot = null;
  advancedFrom = InvalidXLogRecPtr;
}

/** An injected error has ended this process's work, which may have been to free something. */
function ExcuseStaleHorizons(): void {
  if (!owesHorizons && MyBackendType !== B_CHECKPOINTER) return;

  for (const history of givenUp) clear(history.left);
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
  for (const other of givenUp) {
    if (old_lsn === InvalidXLogRecPtr || other.left.last_lsn !== old_lsn) continue;
    if (other.left.first_lsn === old_lsn) clear(other.left);
    else other.left.last_lsn = old_lsn - 1;
  }

  owesHorizons = true;
  const history = GivenUpBy(slot);
  AddPosition(history.left, old_lsn);
  if (change("last-saved-restart-lsn")) {
    if (slot.last_saved_restart_lsn < old_lsn)
      AddPosition(history.left, slot.last_saved_restart_lsn);
  }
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

  for (const history of givenUp) {
    if (slotEra.second_checkpoint) history.second_checkpoint = history.first_checkpoint;
    history.first_checkpoint = true;
  }
}

const NOT_THERE = 0;
/** A move within a segment is not noted, so the slot may have stood earlier in its first. */
const SAME_SEGMENT = 1;
const IN_BETWEEN = 2;
const EXACTLY_THERE = 3;

/** How sure it is that a slot which has left these positions has stood at `lsn`. */
function NearnessOf(left: Positions, lsn: XLogRecPtr): number {
  if (lsn === InvalidXLogRecPtr || lsn > left.last_lsn) return NOT_THERE;
  if (lsn === left.first_lsn || lsn === left.last_lsn) return EXACTLY_THERE;
  if (lsn > left.first_lsn) return IN_BETWEEN;
  return XLByteToSeg(lsn) === XLByteToSeg(left.first_lsn) ? SAME_SEGMENT : NOT_THERE;
}

/**
 * At the end of each checkpoint. One checkpoint of lag is by design.
 * @invariant
 */
function JudgeWalFreed(): void {
  if (!slotEra.second_checkpoint) return;

  let blamed = -1;
  let closest = NOT_THERE;
  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    const history = givenUp[i];
    if (!history.second_checkpoint || history.left.last_lsn === InvalidXLogRecPtr) continue;

    const nearness = NearnessOf(history.left, XLogCtl.replicationSlotMinLSN);
    clear(history.left);
    if (nearness === NOT_THERE || nearness < closest) continue;
    closest = nearness;
    blamed = i;
  }
  if (blamed < 0) return;

  const lsn = XLogCtl.replicationSlotMinLSN;
  if (lsn >= unpublished.first_lsn && lsn <= unpublished.last_lsn) return;

  // max_slot_wal_keep_size may have capped what the position keeps.
  if (!SegmentIsAccountedFor(Max(XLByteToSeg(lsn), WalFiles.oldestSegNo))) {
    violation(
      "resources-freed",
      `Two checkpoints after slot "${KnownSlotNames[blamed].name}" let go of ${lsn}, that position still keeps WAL that nothing needs.`,
    );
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
