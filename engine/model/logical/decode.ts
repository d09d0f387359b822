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
    case XLOG_XACT_PREPARE:
      xact_decode(builder, record);
      break;
    case XLOG_HEAP_INSERT:
    case XLOG_HEAP_UPDATE:
    case XLOG_HEAP_DELETE:
    case XLOG_HEAP_TRUNCATE:
    case XLOG_HEAP2_NEW_CID:
      heap_decode(builder, record);
      break;
    case XLOG_SEQ_LOG:
      ReorderBufferProcessXid(record.xact.xid, record.lsn);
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
  if (record.kind === XLOG_XACT_PREPARE) {
    if (FilterPrepare(record)) ReorderBufferProcessXid(record.xact.xid, record.lsn);
    else DecodePrepare(builder, record);
    return;
  }
  if (record.kind === XLOG_XACT_COMMIT) DecodeCommit(builder, record);
  else if (FinishesTwoPhase(record) && !DecodeTXNNeedSkip(builder, record))
    ReorderBufferFinishPrepared(record);
  if (record.kind === XLOG_XACT_ABORT && FinishesTwoPhase(record))
    ReorderBufferExecuteInvalidations(record);
  ReorderBufferForget(record.xact.xid);
}

/** Whether a prepared transaction is decoded as any other, when it commits. */
function FilterPrepare(record: XLogRecord): boolean {
  return !decoding.twophase || (record.xact.twophase.nodecode && !UsesPgoutput());
}

/** @helper */
function FinishesTwoPhase(record: XLogRecord): boolean {
  return record.xact.twophase.prepare_lsn !== InvalidXLogRecPtr && !FilterPrepare(record);
}

function DecodePrepare(builder: SnapBuild, prepare: XLogRecord): void {
  if (builder.state === SNAPBUILD_CONSISTENT && !DecodeTXNNeedSkip(builder, prepare))
    ReorderBufferReplay(prepare);
  if (decoding.twophase) ReorderBufferExecuteInvalidations(prepare);
}

function DecodeCommit(builder: SnapBuild, commit: XLogRecord): void {
  SnapBuildCommitTxn(builder, commit);
  if (!DecodeTXNNeedSkip(builder, commit)) {
    if (FinishesTwoPhase(commit)) ReorderBufferFinishPrepared(commit);
    else ReorderBufferCommit(commit);
  }
  ReorderBufferExecuteInvalidations(commit);
}

function DecodeTXNNeedSkip(builder: SnapBuild, record: XLogRecord): boolean {
  return (
    decoding.fast_forward ||
    SnapBuildXactNeedsSkip(builder, record.lsn) ||
    record.xact.dbId !== MyReplicationSlot!.data.database ||
    FilterByOrigin(record)
  );
}

function FilterByOrigin(record: XLogRecord): boolean {
  return decoding.options.only_local && record.xact.origin.subid !== InvalidOid;
}

function heap_decode(builder: SnapBuild, record: XLogRecord): void {
  const xid = record.xact.xid;
  ReorderBufferProcessXid(xid, record.lsn);
  if (!change("fast-forward-base-snapshot")) {
    if (decoding.fast_forward) return;
  }
  if (!SnapBuildProcessChange(builder, xid) || decoding.fast_forward) return;
  if (IsRowChange(record)) ReorderBufferQueueChange(xid, record.lsn);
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
    message_cb_wrapper(record);
  }
}
