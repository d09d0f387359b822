/** @source slot.c */

/** @landmark */
function ReplicationSlotsComputeRequiredXmin(already_locked: boolean): void {
  let agg_xmin = InvalidTransactionId;
  let agg_catalog_xmin = InvalidTransactionId;

  if (change("slot-xmin-lock")) {
    if (!already_locked) LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  } else {
    LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  }

  for (const s of replication_slots) {
    if (!s.in_use) continue;

    SpinLockAcquire(s.mutex);
    const effective_xmin = s.effective_xmin;
    const effective_catalog_xmin = s.effective_catalog_xmin;
    const invalidated = s.data.invalidated !== RS_INVAL_NONE;
    SpinLockRelease(s.mutex);

    if (change("xmin-skips-invalid-slots")) {
      if (invalidated) continue;
    }

    agg_xmin = TransactionIdOlder(agg_xmin, effective_xmin);
    agg_catalog_xmin = TransactionIdOlder(agg_catalog_xmin, effective_catalog_xmin);
  }

  if (change("slot-xmin-lock")) {
    ProcArraySetReplicationSlotXmin(agg_xmin, agg_catalog_xmin, already_locked);
    if (!already_locked) LWLockRelease(ReplicationSlotControlLock);
  } else {
    LWLockRelease(ReplicationSlotControlLock);
    ProcArraySetReplicationSlotXmin(agg_xmin, agg_catalog_xmin, already_locked);
  }
}

/** @landmark */
function ReplicationSlotsComputeRequiredLSN(): void {
  let min_required = InvalidXLogRecPtr;

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const s of replication_slots) {
    if (s.in_use) min_required = EarlierIfSet(min_required, SlotRequiredLSN(s));
  }
  LWLockRelease(ReplicationSlotControlLock);

  XLogSetReplicationSlotMinimumLSN(min_required);
}

/**
 * The oldest position that logical decoding can restart from. It is not cached.
 * @landmark
 */
function ReplicationSlotsComputeLogicalRestartLSN(): XLogRecPtr {
  let result = InvalidXLogRecPtr;

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const s of replication_slots) {
    if (s.in_use && SlotIsLogical(s)) result = EarlierIfSet(result, SlotRequiredLSN(s));
  }
  LWLockRelease(ReplicationSlotControlLock);

  return result;
}

/**
 * The loop body that the two scans above share: from where one slot needs WAL, if it does.
 * @helper
 */
function SlotRequiredLSN(s: ReplicationSlot): XLogRecPtr {
  SpinLockAcquire(s.mutex);
  let restart_lsn = s.data.restart_lsn;
  if (change("last-saved-restart-lsn")) {
    // A crash would take a persistent slot back to its saved position.
    const saved = s.last_saved_restart_lsn;
    if (saved !== InvalidXLogRecPtr && restart_lsn > saved && s.data.persistency === RS_PERSISTENT)
      restart_lsn = saved;
  }
  const invalidated = s.data.invalidated !== RS_INVAL_NONE;
  SpinLockRelease(s.mutex);

  return invalidated ? InvalidXLogRecPtr : restart_lsn;
}

/** @helper */
function EarlierIfSet(a: XLogRecPtr, b: XLogRecPtr): XLogRecPtr {
  return a === InvalidXLogRecPtr || (b !== InvalidXLogRecPtr && b < a) ? b : a;
}
