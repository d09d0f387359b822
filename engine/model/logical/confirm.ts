/** @source logical.c */

/**
 * Proposes a catalog_xmin, to take effect once the consumer has confirmed current_lsn.
 * @landmark
 */
function LogicalIncreaseXminForSlot(current_lsn: XLogRecPtr, xmin: TransactionId): void {
  const slot = MyReplicationSlot!;
  let updated_xmin = false;

  SpinLockAcquire(slot.mutex);
  if (xmin > slot.data.catalog_xmin) {
    updated_xmin = current_lsn <= slot.data.confirmed_flush;
    // A pending candidate is kept, or a slow consumer would never reach any.
    if (updated_xmin || slot.candidate_xmin_lsn === InvalidXLogRecPtr) {
      slot.candidate_catalog_xmin = xmin;
      slot.candidate_xmin_lsn = current_lsn;
    }
  }
  SpinLockRelease(slot.mutex);

  if (updated_xmin) LogicalConfirmReceivedLocation(slot.data.confirmed_flush);
}

/**
 * Proposes a restart_lsn, to take effect once the consumer has confirmed current_lsn.
 * @landmark
 */
function LogicalIncreaseRestartDecodingForSlot(
  current_lsn: XLogRecPtr,
  restart_lsn: XLogRecPtr,
): void {
  const slot = MyReplicationSlot!;

  SpinLockAcquire(slot.mutex);
  const ahead = restart_lsn > slot.data.restart_lsn;
  const updated_lsn = ahead && current_lsn <= slot.data.confirmed_flush;
  let propose = updated_lsn || slot.candidate_restart_valid === InvalidXLogRecPtr;
  if (change("restart-candidate-ahead")) {
    if (!ahead) propose = false;
  }
  if (propose) {
    slot.candidate_restart_valid = current_lsn;
    slot.candidate_restart_lsn = restart_lsn;
  }
  SpinLockRelease(slot.mutex);

  if (updated_lsn) LogicalConfirmReceivedLocation(slot.data.confirmed_flush);
}

/**
 * The consumer has everything before lsn. Applies the candidates that waited for that.
 * @landmark
 */
function LogicalConfirmReceivedLocation(lsn: XLogRecPtr): void {
  const slot = MyReplicationSlot!;
  const old = local<SlotPositions>();
  let updated_xmin = false;
  let updated_restart = false;

  SpinLockAcquire(slot.mutex);
  GetSlotPositions(slot, old);
  if (change("confirmed-flush-only-forward")) {
    if (lsn > slot.data.confirmed_flush) slot.data.confirmed_flush = lsn;
  } else {
    slot.data.confirmed_flush = lsn;
  }
  if (
    slot.candidate_xmin_lsn !== InvalidXLogRecPtr &&
    slot.candidate_xmin_lsn <= lsn &&
    slot.candidate_catalog_xmin !== slot.data.catalog_xmin
  ) {
    slot.data.catalog_xmin = slot.candidate_catalog_xmin;
    slot.candidate_catalog_xmin = InvalidTransactionId;
    slot.candidate_xmin_lsn = InvalidXLogRecPtr;
    updated_xmin = true;
  }
  if (slot.candidate_restart_valid !== InvalidXLogRecPtr && slot.candidate_restart_valid <= lsn) {
    slot.data.restart_lsn = slot.candidate_restart_lsn;
    slot.candidate_restart_lsn = InvalidXLogRecPtr;
    slot.candidate_restart_valid = InvalidXLogRecPtr;
    updated_restart = true;
  }
  SpinLockRelease(slot.mutex);

  // Other processes can see the new restart_lsn from here on, although it is not on disk yet.
  if (updated_xmin || updated_restart) {
    if (XLByteToSeg(old.restart_lsn) !== XLByteToSeg(slot.data.restart_lsn))
      INJECTION_POINT("logical-replication-slot-advance-segment", slot.data.name);
    ReplicationSlotMarkDirty();
    ReplicationSlotSave();
  }

  // Vacuum goes by the effective value, which may move only after the save.
  if (updated_xmin) {
    SpinLockAcquire(slot.mutex);
    slot.effective_catalog_xmin = slot.data.catalog_xmin;
    SpinLockRelease(slot.mutex);
    ReplicationSlotsComputeRequiredXmin(false);
    if (!change("restart-publishes-minimum")) {
      ReplicationSlotsComputeRequiredLSN();
    }
  }
  if (change("restart-publishes-minimum")) {
    if (updated_restart) ReplicationSlotsComputeRequiredLSN();
  }
}

/**
 * Fast-forwards the acquired slot. Returns whether its snapshot became consistent on the way.
 * @landmark
 */
function LogicalSlotAdvanceAndCheckSnapState(moveto: XLogRecPtr): boolean {
  CreateDecodingContext(InvalidXLogRecPtr, true);
  WaitForStandbyConfirmation(moveto);

  XLogBeginRead(MyReplicationSlot!.data.restart_lsn);
  while (decoding.EndRecPtr < moveto) {
    DecodeNextRecord();
    CHECK_FOR_INTERRUPTS();
  }
  const found_consistent_snapshot = DecodingContextReady();

  LogicalConfirmReceivedLocation(moveto);
  ReplicationSlotMarkDirty();
  FreeDecodingContext();
  return found_consistent_snapshot;
}

interface SlotPositions {
  restart_lsn: XLogRecPtr;
  confirmed_flush: XLogRecPtr;
  catalog_xmin: TransactionId;
}

/** @atomic */
function GetSlotPositions(slot: ReplicationSlot, positions: SlotPositions): void {
  positions.restart_lsn = slot.data.restart_lsn;
  positions.confirmed_flush = slot.data.confirmed_flush;
  positions.catalog_xmin = slot.data.catalog_xmin;
}
