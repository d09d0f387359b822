/** @source xlog.c */

const CHECKPOINT_IS_SHUTDOWN = 0x01;
const CHECKPOINT_END_OF_RECOVERY = 0x02;
const CHECKPOINT_IMMEDIATE = 0x04;
const CHECKPOINT_FORCE = 0x08;
const CHECKPOINT_WAIT = 0x20;
const CHECKPOINT_REQUESTED = 0x40;
const CHECKPOINT_CAUSE_XLOG = 0x80;

/** @landmark */
function CreateCheckPoint(flags: number): void {
  const record = local<XLogRecord>();
  const shutdown = (flags & (CHECKPOINT_IS_SHUTDOWN | CHECKPOINT_END_OF_RECOVERY)) !== 0;

  SyncPreCheckpoint();

  // Nothing else writes during a shutdown checkpoint, so its own record is its redo point.
  const redo = shutdown ? GetXLogInsertRecPtr() : XLogInsertEmpty(XLOG_CHECKPOINT_REDO);

  SpinLockAcquire(XLogCtl.info_lck);
  XLogCtl.RedoRecPtr = redo;
  SpinLockRelease(XLogCtl.info_lck);

  if (change("early-slot-minimum")) {
    ReadSlotsMinReqLSN();
  }

  if (log_checkpoints) LogCheckpointStart(flags, false);

  record.kind = shutdown ? XLOG_CHECKPOINT_SHUTDOWN : XLOG_CHECKPOINT_ONLINE;
  record.checkpoint.redo = redo;
  record.checkpoint.nextXid = ReadNextTransactionId();
  if (change("effective-wal-level")) {
    record.checkpoint.logicalDecodingEnabled = IsLogicalDecodingEnabled();
  }

  CheckPointGuts(flags);

  if (!shutdown && wal_level >= WAL_LEVEL_REPLICA) LogStandbySnapshot();

  const recptr = XLogInsert(record);
  XLogFlush(recptr);

  atomic(() => {
    if (shutdown) ControlFile.state = DB_SHUTDOWNED;
    copy(ControlFile.checkPointCopy, record.checkpoint);
  });

  SyncPostCheckpoint();

  INJECTION_POINT("checkpoint-before-old-wal-removal", "");

  const logSegNo = KeepLogSeg(recptr, XLByteToSeg(redo));
  RemoveObsoleteSlotsAndWal(logSegNo, redo, recptr, flags);

  LogCheckpointEnd(false, redo);
}

/**
 * Without a newly replayed checkpoint record it saves no slot and removes nothing.
 * @landmark
 */
function CreateRestartPoint(flags: number): void {
  const lastCheckPoint = local<CheckPoint>();

  SpinLockAcquire(XLogCtl.info_lck);
  copy(lastCheckPoint, XLogCtl.lastCheckPoint);
  SpinLockRelease(XLogCtl.info_lck);

  if (!RecoveryInProgress()) return;

  const redo = lastCheckPoint.redo;
  if (redo <= ControlFile.checkPointCopy.redo) {
    if ((flags & CHECKPOINT_IS_SHUTDOWN) !== 0) ControlFile.state = DB_SHUTDOWNED_IN_RECOVERY;
    return;
  }

  SpinLockAcquire(XLogCtl.info_lck);
  XLogCtl.RedoRecPtr = redo;
  SpinLockRelease(XLogCtl.info_lck);

  if (change("early-slot-minimum")) {
    ReadSlotsMinReqLSN();
  }

  if (log_checkpoints) LogCheckpointStart(flags, true);

  CheckPointGuts(flags);

  INJECTION_POINT("create-restart-point", "");

  atomic(() => {
    copy(ControlFile.checkPointCopy, lastCheckPoint);
    if ((flags & CHECKPOINT_IS_SHUTDOWN) !== 0) ControlFile.state = DB_SHUTDOWNED_IN_RECOVERY;
  });

  // Replay never passes what has been received, so this is the greater of the two.
  const endptr = GetWalRcvFlushRecPtr();
  const logSegNo = KeepLogSeg(endptr, XLByteToSeg(redo));

  INJECTION_POINT("restartpoint-before-slot-invalidation", "");

  RemoveObsoleteSlotsAndWal(logSegNo, redo, endptr, flags);

  LogCheckpointEnd(true, redo);
  if (log_checkpoints) {
    ereport(LOG, `recovery restart point at ${redo}`);
    CHECK_FOR_INTERRUPTS();
  }
}

/**
 * The ending that checkpoints and restartpoints share. `logSegNo` is the first segment to keep.
 * @helper
 */
function RemoveObsoleteSlotsAndWal(
  logSegNo: XLogSegNo,
  redo: XLogRecPtr,
  endptr: XLogRecPtr,
  flags: number,
): void {
  if (
    InvalidateObsoleteReplicationSlots(
      RS_INVAL_WAL_REMOVED | RS_INVAL_IDLE_TIMEOUT,
      logSegNo,
      InvalidOid,
      InvalidTransactionId,
    )
  ) {
    if (change("early-slot-minimum")) {
      // The minimum has moved on, so the positions that it now rests on are saved first.
      slotsMinReqLSN = XLogGetReplicationSlotMinimumLSN();
      CheckPointReplicationSlots(
        (flags & (CHECKPOINT_IS_SHUTDOWN | CHECKPOINT_END_OF_RECOVERY)) !== 0,
      );
    }
    // The cutoff is computed again, but the slots are not looked at again.
    logSegNo = KeepLogSeg(endptr, XLByteToSeg(redo));
  }

  RemoveOldXlogFiles(logSegNo - 1);
}

/**
 * Reads the minimum before the slots are saved, so that what they save is not older.
 * @change early-slot-minimum
 * @helper
 */
function ReadSlotsMinReqLSN(): void {
  if (change("reserve-wal-lock")) {
    LWLockAcquire(ReplicationSlotAllocationLock, LW_SHARED);
    slotsMinReqLSN = XLogGetReplicationSlotMinimumLSN();
    LWLockRelease(ReplicationSlotAllocationLock);
  } else {
    slotsMinReqLSN = XLogGetReplicationSlotMinimumLSN();
  }
}

/** @landmark */
function CheckPointGuts(flags: number): void {
  CheckPointReplicationSlots((flags & CHECKPOINT_IS_SHUTDOWN) !== 0);
  CheckPointSnapBuild();
  CheckPointReplicationOrigin();
  CheckPointCLOG();
  CheckPointBuffers();
  ProcessSyncRequests();
}
