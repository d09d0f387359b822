/** @source walsender.c */

function ProcessRepliesIfAny(): void {
  const conn = MyConnection!;
  const feedback = local<ReplicationHorizons>();
  let flushPtr = InvalidXLogRecPtr;
  let has_feedback = false;

  atomic(() => {
    if (conn.replyPending) flushPtr = conn.flushPtr;
    has_feedback = conn.feedbackPending;
    copy(feedback, conn.feedback);

    conn.replyPending = false;
    conn.feedbackPending = false;
    clear(conn.feedback);
  });

  if (flushPtr !== InvalidXLogRecPtr) ProcessStandbyReplyMessage(flushPtr);
  if (has_feedback) ProcessStandbyHSFeedbackMessage(feedback.xmin, feedback.catalog_xmin);
}

function ProcessStandbyReplyMessage(flushPtr: XLogRecPtr): void {
  SyncRepReleaseWaiters(flushPtr);
  if (MyReplicationSlot === null) return;

  if (am_db_walsender) {
    LogicalConfirmReceivedLocation(flushPtr);
  } else {
    PhysicalConfirmReceivedLocation(flushPtr);
  }
}

/**
 * The position may move backwards, and is saved only by the next checkpoint.
 * @landmark inlined
 */
function PhysicalConfirmReceivedLocation(lsn: XLogRecPtr): void {
  const slot = MyReplicationSlot!;

  SpinLockAcquire(slot.mutex);
  const changed = slot.data.restart_lsn !== lsn;
  if (changed) {
    slot.data.restart_lsn = lsn;
  }
  SpinLockRelease(slot.mutex);

  if (changed) {
    ReplicationSlotMarkDirty();
    ReplicationSlotsComputeRequiredLSN();
    PhysicalWakeupLogicalWalSnd();
  }
}

function PhysicalWakeupLogicalWalSnd(): void {
  if (synchronized_standby_slots_config.nslotnames === 0 || RecoveryInProgress()) return;

  if (SlotExistsInSyncStandbySlots(MyReplicationSlot!.data.name))
    ConditionVariableBroadcast(WalSndCtl.wal_confirm_rcv_cv);
}

/** @landmark inlined */
function ProcessStandbyHSFeedbackMessage(
  feedbackXmin: TransactionId,
  feedbackCatalogXmin: TransactionId,
): void {
  // Without a slot, the horizon lasts only as long as the connection.
  if (MyReplicationSlot !== null) PhysicalReplicationSlotNewXmin(feedbackXmin, feedbackCatalogXmin);
  else MyProc!.xmin = TransactionIdOlder(feedbackXmin, feedbackCatalogXmin);
}

/**
 * A horizon can be set, unset or raised, but not lowered.
 * @landmark inlined
 */
function PhysicalReplicationSlotNewXmin(
  feedbackXmin: TransactionId,
  feedbackCatalogXmin: TransactionId,
): void {
  const slot = MyReplicationSlot!;
  let changed = false;

  SpinLockAcquire(slot.mutex);
  if (feedbackXmin === InvalidTransactionId || slot.data.xmin < feedbackXmin) {
    changed = true;
    slot.data.xmin = feedbackXmin;
    slot.effective_xmin = feedbackXmin;
  }
  if (
    feedbackCatalogXmin === InvalidTransactionId ||
    slot.data.catalog_xmin < feedbackCatalogXmin
  ) {
    changed = true;
    slot.data.catalog_xmin = feedbackCatalogXmin;
    slot.effective_catalog_xmin = feedbackCatalogXmin;
  }
  SpinLockRelease(slot.mutex);

  if (changed) {
    ReplicationSlotMarkDirty();
    ReplicationSlotsComputeRequiredXmin(false);
  }
}
