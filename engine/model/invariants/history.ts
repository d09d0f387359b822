// What the invariants remember of a slot. It survives crashes, and the server cannot see it.

interface SlotHistory {
  /** Its reservation is made, so its WAL must stay. */
  reserved: boolean;
  /** The loss of its WAL has been reported. */
  lost: boolean;
  /** Its client reported a position that the server had never promised to keep. */
  unpromised: boolean;
  /** Why it was invalid when the server last stopped. */
  invalid_at_stop: ReplicationSlotInvalidationCause;
  /** Its positions when the last clean shutdown began. */
  shutdown_restart_lsn: XLogRecPtr;
  shutdown_confirmed_flush: XLogRecPtr;
}

const slotHistories = ghost<FixedArray<SlotHistory, typeof MAX_SLOT_NAMES>>();

interface SlotEra {
  /** The node has had a slot. */
  begun: boolean;
  /** A checkpoint has begun since, and another. */
  first_checkpoint: boolean;
  second_checkpoint: boolean;
}

const slotEra = ghost<SlotEra>();

function HistoryOf(slot: ReplicationSlot): SlotHistory {
  return slotHistories[SlotNameIndex(slot.data.name)];
}

/** Whether the server owes this slot the WAL from its restart_lsn on. */
function SlotIsOwedWal(slot: ReplicationSlot): boolean {
  if (!slot.in_use) return false;

  const history = HistoryOf(slot);
  if (!history.reserved || history.unpromised) return false;
  return slot.data.invalidated === RS_INVAL_NONE && slot.data.restart_lsn !== InvalidXLogRecPtr;
}

/** The slot that this process has made, until its position is settled. */
let slotInCreation: ReplicationSlot | null = null;

/**
 * The startup process only restores slots.
 * @invariant wal-retained, resources-freed, invalidation-final, no-lost-changes
 * @before store ReplicationSlot.in_use
 */
function NoteEntryUse(slot: ReplicationSlot, in_use: boolean): void {
  if (in_use === slot.in_use) return;

  if (!in_use) {
    if (slotInCreation === slot) EndSlotCreation();
    NoteWalGivenUp(slot, InvalidXLogRecPtr);
  } else if (MyBackendType !== B_STARTUP) {
    StartSlotHistory(slot);
    if (slotInCreation !== null) SettleReservation(slotInCreation);
    slotInCreation = slot;
    if (IsSyncingProcess()) NoteSyncedConsumer(slot.data.name, PrimaryConnInfoNode);
    else if (slot.data.database !== InvalidOid) NoteNewConsumer(slot.data.name);
  }
}

/** @invariant */
function StartSlotHistory(slot: ReplicationSlot): void {
  clear(HistoryOf(slot));
  slotEra.begun = true;
}

/**
 * A physical client's position is about to be stored. WAL from the redo pointer on is always safe.
 * @invariant
 */
function NoteReportedPosition(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  const history = HistoryOf(slot);
  const restart_lsn = slot.data.restart_lsn;

  if (
    history.unpromised ||
    restart_lsn === InvalidXLogRecPtr ||
    XLByteToSeg(lsn) < XLByteToSeg(restart_lsn)
  ) {
    history.reserved = true;
    history.unpromised = XLByteToSeg(lsn) < XLByteToSeg(XLogCtl.RedoRecPtr);
  }
}
