/** @source xlog.c */

/** Gives a new standby the files of its source that the WAL does not carry. */
function XactBaseBackup(source: number): void {
  copy(CatalogRowsVacuumed, onNode(source, CatalogRowsVacuumed));
  copy(pg_logical_snapshots, onNode(source, pg_logical_snapshots));
  copy(SnapshotDirectory, onNode(source, SnapshotDirectory));
}

/**
 * Sets the xid state to what it was where replay begins.
 * @helper
 */
function StartupXact(checkPoint: CheckPoint): void {
  BootStrapXact();
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, checkPoint.redo)) break;
    ProcArrayApplyRecoveryInfo(record);
  }
  RecordKnownAssignedTransactionIds(checkPoint.nextXid);
}

/** @source xact.c */
function xact_redo(record: XLogRecord): void {
  ProcArrayApplyRecoveryInfo(record);
  if (record.kind === XLOG_HEAP2_PRUNE_VACUUM_SCAN) heap_xlog_prune_freeze(record);
  if (record.kind === XLOG_SEQ_LOG) seq_redo(record);
}

/**
 * Whatever was running when the WAL ended has aborted, unless it is prepared.
 * @helper
 */
function FinishRecoveryXact(_promoted: boolean): void {
  RecoverPreparedTransactions();
  ExpireKnownAssignedTransactionIds(FirstScenarioXid, TransamVariables.nextXid);
}
