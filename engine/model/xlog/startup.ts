/** @source xlog.c */

function StartupXLOG(): void {
  const checkPoint = local<CheckPoint>();
  const state = ControlFile.state;

  if (state === DB_SHUTDOWNED) ereport(LOG, "database system was shut down");
  else if (state === DB_SHUTDOWNED_IN_RECOVERY)
    ereport(LOG, "database system was shut down in recovery");
  else if (state === DB_IN_PRODUCTION) ereport(LOG, "database system was interrupted");
  else ereport(LOG, "database system was interrupted while in recovery");

  StandbyMode = DataDirectory.standby_signal;
  const InRecovery = StandbyMode || state !== DB_SHUTDOWNED;
  copy(checkPoint, ControlFile.checkPointCopy);

  StartupXact(checkPoint);
  StartupReplicationSlots();
  if (change("effective-wal-level")) {
    StartupLogicalDecodingStatus(checkPoint.logicalDecodingEnabled);
  }
  XLogCtl.RedoRecPtr = checkPoint.redo;

  if (InRecovery) {
    if (StandbyMode) ereport(LOG, "entering standby mode");
    else ereport(LOG, "database system was not properly shut down; automatic recovery in progress");
    ControlFile.state = StandbyMode ? DB_IN_ARCHIVE_RECOVERY : DB_IN_CRASH_RECOVERY;

    CheckRequiredParameterValues();
    PerformWalRecovery(checkPoint.redo);
  }

  // A standby gets this far only when it is promoted.
  const promoted = StandbyMode;
  let tli = WalRecords[WalFiles.count - 1].tli;
  if (promoted) {
    FinishWalRecovery();
    tli++;
    ereport(LOG, `selected new timeline ID: ${tli}`);
    CleanupAfterArchiveRecovery();
    DataDirectory.standby_signal = false;
    ereport(LOG, "archive recovery complete");
  }
  XLogCtl.InsertTimeLineID = tli;

  FinishRecoveryXact(promoted);

  if (promoted) CreateEndOfRecoveryRecord();
  else if (InRecovery)
    RequestCheckpoint(CHECKPOINT_END_OF_RECOVERY | CHECKPOINT_IMMEDIATE | CHECKPOINT_WAIT);

  XLogReportParameters();

  INJECTION_POINT("promotion-after-wal-segment-cleanup", "");

  if (change("effective-wal-level")) {
    UpdateLogicalDecodingStatusEndOfRecovery();
  }

  atomic(() => {
    ControlFile.state = DB_IN_PRODUCTION;
    XLogCtl.recoveryDone = true;
  });

  if (promoted) RequestCheckpoint(CHECKPOINT_FORCE);
}

function CreateEndOfRecoveryRecord(): void {
  XLogFlush(XLogInsertEmpty(XLOG_END_OF_RECOVERY));
}

function CheckRequiredParameterValues(): void {
  if (StandbyMode && ControlFile.wal_level === WAL_LEVEL_MINIMAL) {
    ereport(FATAL, `WAL was generated with "wal_level=minimal", cannot continue recovering`, {
      code: "55000",
      detail: `This happens if you temporarily set "wal_level=minimal" on the server.`,
      hint: `Use a backup taken after setting "wal_level" to higher than "minimal".`,
    });
  }
}

function xlog_redo(record: XLogRecord): void {
  if (record.kind === XLOG_CHECKPOINT_ONLINE || record.kind === XLOG_CHECKPOINT_SHUTDOWN) {
    RecoveryRestartPoint(record.checkpoint);
  } else if (record.kind === XLOG_PARAMETER_CHANGE) {
    if (!change("effective-wal-level")) {
      if (
        InHotStandby() &&
        record.wal_level < WAL_LEVEL_LOGICAL &&
        wal_level >= WAL_LEVEL_LOGICAL
      ) {
        InvalidateObsoleteReplicationSlots(RS_INVAL_WAL_LEVEL, 0, InvalidOid, InvalidTransactionId);
      }
    }

    ControlFile.wal_level = record.wal_level;
    CheckRequiredParameterValues();
  }

  if (change("effective-wal-level")) {
    if (record.kind !== XLOG_LOGICAL_DECODING_STATUS_CHANGE) return;

    if (record.wal_level === WAL_LEVEL_LOGICAL) {
      EnableLogicalDecoding();
    } else {
      DisableLogicalDecoding();
      if (InHotStandby())
        InvalidateObsoleteReplicationSlots(RS_INVAL_WAL_LEVEL, 0, InvalidOid, InvalidTransactionId);
    }
  }
}

/** Lets the checkpointer make a restartpoint from this checkpoint. */
function RecoveryRestartPoint(checkPoint: CheckPoint): void {
  if (!StandbyMode) return;

  SpinLockAcquire(XLogCtl.info_lck);
  copy(XLogCtl.lastCheckPoint, checkPoint);
  SpinLockRelease(XLogCtl.info_lck);
}

function ShutdownXLOG(): void {
  ereport(LOG, "shutting down");

  WalSndInitStopping();
  WalSndWaitStopping();

  if (RecoveryInProgress()) {
    CreateRestartPoint(CHECKPOINT_IS_SHUTDOWN | CHECKPOINT_IMMEDIATE);
  } else {
    if (XLogArchivingActive()) RequestXLogSwitch();
    CreateCheckPoint(CHECKPOINT_IS_SHUTDOWN | CHECKPOINT_IMMEDIATE);
  }
}
