// Dangerous states that have done no harm yet.

/**
 * @observer
 * @before store XLogCtl.replicationSlotMinLSN
 */
function WatchMinimumPublished(minimum: XLogRecPtr): void {
  WarnOfStaleMinimum(minimum);
}

/**
 * @observer
 * @after load XLogCtl.replicationSlotMinLSN
 */
function WatchMinimumRead(minimum: XLogRecPtr): void {
  if (MyBackendType === B_CHECKPOINTER) WarnOfStaleMinimum(minimum);
}

/**
 * @observer
 * @after store WalFiles.oldestSegNo
 */
function WatchWalRemoval(old_segno: XLogSegNo): void {
  if (old_segno === 0) return;

  WarnOfDiskImagesWithoutWal(old_segno, WalFiles.oldestSegNo - 1);
  WarnOfMisleadingWalStatus();
}

/**
 * @observer
 * @after store ReplicationSlot.data.invalidated
 */
function WatchInvalidation(slot: ReplicationSlot): void {
  if (slot.in_use && slot.data.invalidated !== RS_INVAL_NONE && !IsSyncingProcess())
    WarnOfUnsavedInvalidation(slot);
}

/**
 * `minimum` is being published, or used by a checkpoint.
 * @observer
 */
function WarnOfStaleMinimum(minimum: XLogRecPtr): void {
  for (const slot of replication_slots) {
    if (!SlotIsOwedWal(slot) || (minimum !== InvalidXLogRecPtr && minimum <= slot.data.restart_lsn))
      continue;

    warning(
      "stale-minimum",
      `The slots' minimum LSN is ${minimum === InvalidXLogRecPtr ? "unset" : `${minimum}`}, but slot "${slot.data.name}" needs WAL from ${slot.data.restart_lsn}.`,
    );
  }
}

/**
 * The segments from `first` to `last` are being removed.
 * @observer
 */
function WarnOfDiskImagesWithoutWal(first: XLogSegNo, last: XLogSegNo): void {
  for (const dir of pg_replslot) {
    const image = dir.state;
    if (!dir.exists || image.persistency !== RS_PERSISTENT || image.invalidated !== RS_INVAL_NONE)
      continue;

    const segno = XLByteToSeg(image.restart_lsn);
    if (segno < first || segno > last) continue;

    let slot: ReplicationSlot | null = null;
    for (const s of replication_slots) if (s.in_use && s.data.name === image.name) slot = s;
    const limit = max_slot_wal_keep_size_mb;
    if (
      limit >= 0 &&
      XLByteToSeg(walCutoff.wal_end) - segno > limit &&
      slot !== null &&
      slot.data.invalidated === RS_INVAL_NONE &&
      XLByteToSeg(slot.data.restart_lsn) > last
    ) {
      warning(
        "saved-position-past-limit",
        `Slot "${image.name}" is within max_slot_wal_keep_size, but its saved restart_lsn ${image.restart_lsn} is not, so a crash now would lose the slot.`,
      );
    } else {
      warning(
        "disk-image-without-wal",
        `On disk, slot "${image.name}" is valid at ${image.restart_lsn}, whose WAL is being removed. A crash now would restore it like that.`,
      );
    }
  }
}

/** @observer */
function WarnOfUnsavedInvalidation(slot: ReplicationSlot): void {
  if (
    slot.data.persistency !== RS_PERSISTENT ||
    pg_replslot[SlotNameIndex(slot.data.name)].state.invalidated !== RS_INVAL_NONE
  )
    return;

  warning(
    "invalidation-not-saved",
    `Other processes see slot "${slot.data.name}" as invalid, while on disk it is still valid.`,
  );
}

/**
 * @observer
 * @after store XLogCtl.recoveryDone
 * @after store Postmaster.reachedConsistency
 */
function WarnOfMisleadingWalStatus(): void {
  for (const slot of replication_slots) {
    if (!slot.in_use) continue;

    const state = ObservedWalState(slot);
    if (state !== WALAVAIL_RESERVED && state !== WALAVAIL_EXTENDED) continue;

    if (XLByteToSeg(slot.data.restart_lsn) < WalFiles.oldestSegNo) {
      warning(
        "misleading-wal-status",
        `pg_replication_slots shows slot "${slot.data.name}" as ${WalStatusName(state)}, but its WAL is gone.`,
      );
    }
  }
}

/**
 * This process is about to sleep on `cv`.
 * @observer
 * @before ConditionVariableSleep
 */
function WarnOfMissedWakeup(cv: ConditionVariable): void {
  for (const slot of replication_slots) {
    if (slot.active_cv !== cv || slot.active_pid !== InvalidPid || !cv.queued[MyProcNumber])
      continue;

    warning(
      "missed-wakeup",
      `The ${GetBackendTypeDesc(MyBackendType)} waits for slot "${slot.data.name}" to be released, which it already is. Unless a wake-up is still on its way, only the slot's next use ends the wait.`,
    );
  }
}

/**
 * A walsender starts its last wait.
 * @observer
 * @after store PGPROC.timerRunning
 */
function WarnOfUnconfirmedClient(): void {
  if (!draining) return;

  const conn = MyConnection!;
  if (!am_db_walsender || !ClientIsListening() || conn.flushPtr >= sentPtr) return;

  warning(
    "shutdown-waits-for-client",
    `The walsender of slot "${conn.slotname}" cannot stop until its client has acknowledged ${sentPtr}, or has left.`,
  );
}
