/** @source procarray.c */

/** During recovery: the primary's transactions that replay has not seen end, by XidIndex. */
const KnownAssignedXids = shared<FixedArray<boolean, typeof MAX_XACTS>>();

/** @atomic */
function KnownAssignedXidsGetOldestXmin(): TransactionId {
  for (let i = 0; i < MAX_XACTS; i++) {
    if (KnownAssignedXids[i]) return FirstScenarioXid + i;
  }
  return InvalidTransactionId;
}

/**
 * Xids are assigned in order, so every one before `nextXid` has started.
 * @atomic
 */
function RecordKnownAssignedTransactionIds(nextXid: TransactionId): void {
  while (TransamVariables.nextXid < nextXid) {
    KnownAssignedXids[XidIndex(TransamVariables.nextXid)] = true;
    TransamVariables.nextXid++;
  }
}

/**
 * Ends the transactions from `first` up to, but not including, `limit`.
 * @helper
 */
function ExpireKnownAssignedTransactionIds(
  first: TransactionId,
  limit: TransactionId,
  spare_prepared_at: XLogRecPtr = 0,
): void {
  atomic(() => {
    LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);
    for (let xid = first; xid < limit; xid++) {
      if (KnownAssignedXids[XidIndex(xid)] && !WalLeavesPrepared(xid, spare_prepared_at))
        KnownAssignedXids[XidIndex(xid)] = false;
    }
    if (TransamVariables.latestCompletedXid < limit - 1)
      TransamVariables.latestCompletedXid = limit - 1;
    LWLockRelease(ProcArrayLock);
  });
}

/** Follows the start and end of the primary's transactions through one record. */
function ProcArrayApplyRecoveryInfo(record: XLogRecord): void {
  const xid = record.xact.xid;
  if (xid !== InvalidTransactionId) RecordKnownAssignedTransactionIds(xid + 1);

  switch (record.kind) {
    case XLOG_XACT_COMMIT:
    case XLOG_XACT_ABORT:
      ExpireKnownAssignedTransactionIds(xid, xid + 1);
      break;
    case XLOG_XACT_ASSIGNMENT:
      // Its top transaction, which is older, stands for it.
      RecordKnownAssignedTransactionIds(record.xact.subxid + 1);
      ExpireKnownAssignedTransactionIds(record.xact.subxid, record.xact.subxid + 1);
      break;
    case XLOG_RUNNING_XACTS:
      // This is how a transaction that a crash cut short is found to be over.
      RecordKnownAssignedTransactionIds(record.xact.running.nextXid);
      ExpireKnownAssignedTransactionIds(FirstScenarioXid, record.xact.running.oldestRunningXid);
      break;
    case XLOG_CHECKPOINT_ONLINE:
      RecordKnownAssignedTransactionIds(record.checkpoint.nextXid);
      break;
    case XLOG_CHECKPOINT_SHUTDOWN:
      RecordKnownAssignedTransactionIds(record.checkpoint.nextXid);
      ExpireKnownAssignedTransactionIds(FirstScenarioXid, record.checkpoint.nextXid, record.lsn);
      break;
  }
}
