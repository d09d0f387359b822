/** @source reorderbuffer.c */

interface ReorderBufferTXN {
  /** The first of its records that this session has read; unset if there was none. */
  first_lsn: XLogRecPtr;
  /** The last snapshot that was saved or restored before first_lsn. */
  restart_decoding_lsn: XLogRecPtr;
  base_snapshot_xmin: TransactionId;
  /** Changes are not copied: all from this record on count as queued. */
  first_change_lsn: XLogRecPtr;
}

interface ReorderBuffer {
  /** By XidIndex. */
  by_txn: FixedArray<ReorderBufferTXN, typeof MAX_XACTS>;
  current_restart_decoding_lsn: XLogRecPtr;
}

function ReorderBufferTXNByXid(xid: TransactionId): ReorderBufferTXN {
  return decoding.reorder.by_txn[XidIndex(xid)];
}

function ReorderBufferProcessXid(xid: TransactionId, lsn: XLogRecPtr): void {
  if (xid === InvalidTransactionId) return;
  const txn = ReorderBufferTXNByXid(xid);
  if (txn.first_lsn !== InvalidXLogRecPtr) return;
  txn.first_lsn = lsn;
  txn.restart_decoding_lsn = decoding.reorder.current_restart_decoding_lsn;
}

function ReorderBufferQueueChange(xid: TransactionId, lsn: XLogRecPtr): void {
  const txn = ReorderBufferTXNByXid(xid);
  if (txn.first_change_lsn === InvalidXLogRecPtr) txn.first_change_lsn = lsn;
}

function ReorderBufferGetOldestTXN(): ReorderBufferTXN | null {
  let oldest: ReorderBufferTXN | null = null;
  for (const txn of decoding.reorder.by_txn) {
    if (txn.first_lsn === InvalidXLogRecPtr) continue;
    if (oldest === null || txn.first_lsn < oldest.first_lsn) oldest = txn;
  }
  return oldest;
}

function ReorderBufferGetOldestXmin(): TransactionId {
  let xmin = InvalidTransactionId;
  for (const txn of decoding.reorder.by_txn)
    xmin = TransactionIdOlder(xmin, txn.base_snapshot_xmin);
  return xmin;
}

function ReorderBufferForget(xid: TransactionId): void {
  clear(ReorderBufferTXNByXid(xid));
}

/** Forgets the transactions that ended without a record, as in a crash. */
function ReorderBufferAbortOld(oldestRunningXid: TransactionId): void {
  for (let xid = FirstScenarioXid; xid < oldestRunningXid; xid++) ReorderBufferForget(xid);
}

/** Whether the record is a row or a message that its transaction outputs when it commits. */
function IsTransactionalChange(record: XLogRecord): boolean {
  const isMessage = record.kind === XLOG_LOGICAL_MESSAGE && record.xact.message.transactional;
  return (isMessage || IsRowChange(record)) && !RecordWasRolledBack(record, EndOfHistory);
}

/** Hands a committed transaction to the output plugin. */
function ReorderBufferCommit(commit: XLogRecord): void {
  ReorderBufferReplay(commit);
}

/** Outputs a transaction's changes. `final` is its commit or PREPARE record. */
function ReorderBufferReplay(final: XLogRecord): void {
  const xid = final.xact.xid;
  const txn = ReorderBufferTXNByXid(xid);
  if (txn.base_snapshot_xmin === InvalidTransactionId) return;
  const first_change_lsn = txn.first_change_lsn;

  begin_cb_wrapper(final);
  for (const record of WalRecords) {
    if (first_change_lsn === InvalidXLogRecPtr || !RecordPrecedes(record, final.lsn)) break;
    if (record.xact.xid !== xid) continue;
    if (record.kind === XLOG_HEAP2_NEW_CID) LocalExecuteInvalidationMessage(record);
    if (record.lsn < first_change_lsn || !IsTransactionalChange(record)) continue;

    if (decoding.twophase && MeetsConcurrentAbort(record, final)) break;
    if (record.kind !== XLOG_LOGICAL_MESSAGE && CatalogRowsRemoved(record))
      ereport(
        ERROR,
        `could not map filenumber "base/${record.xact.dbId}/${record.xact.relation.relid}" to relation OID`,
      );
    change_cb_wrapper(record, final);
  }
  commit_cb_wrapper(final, false);
}

/**
 * A look at the catalogs notices that the prepared transaction has been rolled back, which ends its
 * changes. A table that is cached needs none.
 * @helper
 */
function MeetsConcurrentAbort(record: XLogRecord, final: XLogRecord): boolean {
  if (record.kind === XLOG_LOGICAL_MESSAGE) return false;
  const table = 1 << (record.xact.relation.relid % 31);
  if ((decoding.relcache & table) === 0 && final.kind === XLOG_XACT_PREPARE) {
    const upto = GetDecodableRecPtr();
    for (const later of WalRecords) {
      if (!RecordPrecedes(later, upto)) break;
      if (later.kind === XLOG_XACT_ABORT && later.xact.xid === final.xact.xid) return true;
    }
  }
  decoding.relcache |= table;
  return false;
}

/** A transaction that was prepared before the slot decoded any such is output whole, now. */
function ReorderBufferFinishPrepared(final: XLogRecord): void {
  const prepare_lsn = final.xact.twophase.prepare_lsn;
  if (ReorderBufferTXNByXid(final.xact.xid).base_snapshot_xmin === InvalidTransactionId) return;

  if (final.kind === XLOG_XACT_COMMIT && prepare_lsn < decoding.snapshot_builder.two_phase_at)
    ReorderBufferReplay(XLogRecordAt(prepare_lsn));
  commit_cb_wrapper(final, true);
}

/** @source inval.c */
function LocalExecuteInvalidationMessage(ddl: XLogRecord): void {
  decoding.relcache &= ~(1 << (ddl.xact.relation.relid % 31));
  if (UsesPgoutput()) rel_sync_cache_relation_cb(ddl);
}

function ReorderBufferExecuteInvalidations(commit: XLogRecord): void {
  if (!commit.xact.has_invals || (!UsesPgoutput() && decoding.relcache === 0)) return;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, commit.lsn)) break;
    if (record.kind === XLOG_HEAP2_NEW_CID && record.xact.xid === commit.xact.xid)
      LocalExecuteInvalidationMessage(record);
  }
}
