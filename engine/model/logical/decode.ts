/** @source decode.c */

function LogicalDecodingProcessRecord(record: XLogRecord): void {
  const builder = decoding.snapshot_builder;
  switch (record.kind) {
    case XLOG_CHECKPOINT_SHUTDOWN:
    case XLOG_END_OF_RECOVERY:
      SnapBuildSerializationPoint(builder, record.lsn);
      break;
    case XLOG_PARAMETER_CHANGE:
      if (!change("effective-wal-level")) {
        if (record.wal_level < WAL_LEVEL_LOGICAL) ReportPrimaryWalLevelTooLow();
      }
      break;
    case XLOG_LOGICAL_DECODING_STATUS_CHANGE:
      ereport(
        ERROR,
        `unexpected logical decoding status change ${record.wal_level < WAL_LEVEL_LOGICAL ? 0 : 1}`,
      );
      break;
    case XLOG_RUNNING_XACTS:
      SnapBuildProcessRunningXacts(builder, record.lsn, record.xact.running);
      ReorderBufferAbortOld(record.xact.running.oldestRunningXid);
      break;
    case XLOG_XACT_COMMIT:
    case XLOG_XACT_ABORT:
      xact_decode(builder, record);
      break;
    case XLOG_HEAP_INSERT:
    case XLOG_HEAP2_NEW_CID:
      heap_decode(builder, record);
      break;
    case XLOG_LOGICAL_MESSAGE:
      logicalmsg_decode(builder, record);
      break;
  }
}

function xact_decode(builder: SnapBuild, record: XLogRecord): void {
  if (builder.state < SNAPBUILD_FULL_SNAPSHOT) {
    return;
  }
  if (record.kind === XLOG_XACT_COMMIT) DecodeCommit(builder, record);
  ReorderBufferForget(record.xact.xid);
}

function DecodeCommit(builder: SnapBuild, commit: XLogRecord): void {
  SnapBuildCommitTxn(builder, commit);
  if (!DecodeTXNNeedSkip(builder, commit)) {
    ReorderBufferCommit(commit);
  }
}

function DecodeTXNNeedSkip(builder: SnapBuild, record: XLogRecord): boolean {
  return (
    decoding.fast_forward ||
    SnapBuildXactNeedsSkip(builder, record.lsn) ||
    record.xact.dbId !== MyReplicationSlot!.data.database
  );
}

function heap_decode(builder: SnapBuild, record: XLogRecord): void {
  const xid = record.xact.xid;
  ReorderBufferProcessXid(xid, record.lsn);
  if (!change("fast-forward-base-snapshot")) {
    if (decoding.fast_forward) return;
  }
  if (!SnapBuildProcessChange(builder, xid) || decoding.fast_forward) return;
  if (record.kind === XLOG_HEAP_INSERT) ReorderBufferQueueChange(xid, record.lsn);
}

function logicalmsg_decode(builder: SnapBuild, record: XLogRecord): void {
  const xid = record.xact.xid;
  ReorderBufferProcessXid(xid, record.lsn);
  if (record.xact.dbId !== MyReplicationSlot!.data.database) return;

  if (record.xact.message.transactional) {
    if (SnapBuildProcessChange(builder, xid) && !decoding.fast_forward)
      ReorderBufferQueueChange(xid, record.lsn);
  } else if (builder.state === SNAPBUILD_CONSISTENT && !DecodeTXNNeedSkip(builder, record)) {
    SnapBuildGetOrBuildSnapshot(builder);
    pg_decode_message(record);
  }
}
