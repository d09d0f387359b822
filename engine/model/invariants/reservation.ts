// When a new slot's position becomes a promise. A creator may try several positions, and a copy
// borrows its source's for a while. What settles it is that the creator publishes the slots'
// minimum and then goes on with the slot or, failing that, that it lets go of the slot.

/** The creator has published the minimum since it last stored a position. */
let positionPublished = false;

function EndSlotCreation(): void {
  slotInCreation = null;
  positionPublished = false;
  invalidCopySource = null;
}

function SettleReservation(slot: ReplicationSlot): void {
  EndSlotCreation();
  JudgeReservation(slot);
}

/**
 * @invariant wal-retained
 * @before store ReplicationSlot.data.restart_lsn
 */
function NoteNewPosition(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  if (slot === slotInCreation) positionPublished = false;
  else if (MyBackendType === B_WAL_SENDER && slot.in_use && slot.data.database === InvalidOid)
    NoteReportedPosition(slot, lsn);
}

/**
 * @invariant wal-retained
 * @after store XLogCtl.replicationSlotMinLSN
 */
function NotePositionPublished(): void {
  if (slotInCreation !== null) positionPublished = true;
}

/**
 * @invariant wal-retained
 * @before store ReplicationSlot.just_dirtied
 * @before store ReplicationSlot.effective_catalog_xmin
 * @before store ReplicationSlot.data.persistency
 */
function JudgeCreatorGoingOn(slot: ReplicationSlot): void {
  if (slot === slotInCreation && positionPublished) SettleReservation(slot);
}

/**
 * @invariant wal-retained
 * @before store ReplicationSlot.active_pid
 */
function JudgeCreatorLettingGo(slot: ReplicationSlot, pid: Pid): void {
  if (slot === slotInCreation && pid === InvalidPid && slot.data.persistency === RS_PERSISTENT)
    SettleReservation(slot);
}

/**
 * A temporary slot keeps its owner.
 * @invariant wal-retained
 * @on idle
 */
function JudgeIdleCreator(): void {
  if (slotInCreation !== null) SettleReservation(slotInCreation);
}
