/** @source standby.c */

/**
 * Writes a running-xacts record and returns its end.
 * @landmark
 */
function LogStandbySnapshot(): XLogRecPtr {
  if (change("skip-running-xacts-point")) {
    if (EverAttached.skipRunningXacts && IS_INJECTION_POINT_ATTACHED("skip-log-running-xacts"))
      return GetXLogInsertRecPtr();
  }
  const record = local<XLogRecord>();
  record.kind = XLOG_RUNNING_XACTS;
  let logical = wal_level >= WAL_LEVEL_LOGICAL;
  if (change("effective-wal-level")) {
    if (!logical) logical = IsLogicalDecodingEnabled();
  }
  GetRunningTransactionData(record.xact.running);

  // Decoding needs each listed transaction to be still running where the record stands.
  if (!logical) LWLockRelease(ProcArrayLock);
  const recptr = XLogInsert(record);
  if (logical) LWLockRelease(ProcArrayLock);
  LWLockRelease(XidGenLock);
  return recptr;
}

/**
 * Logs the running transactions, which lets logical slots start and move.
 * @source xlogfuncs.c
 * @sql pg_log_standby_snapshot() -> pg_lsn
 */
function pg_log_standby_snapshot(): XLogRecPtr {
  if (RecoveryInProgress())
    ereport(ERROR, "recovery is in progress", {
      code: "55000",
      hint: "pg_log_standby_snapshot() cannot be executed during recovery.",
    });
  if (wal_level < WAL_LEVEL_REPLICA)
    ereport(ERROR, 'pg_log_standby_snapshot() can only be used if "wal_level" >= "replica"', {
      code: "55000",
    });
  return LogStandbySnapshot();
}

/** The default of max_standby_streaming_delay, in seconds. */
const MAX_STANDBY_STREAMING_DELAY = 30;

/** Gives the running statements time to end, and cancels those that do not. */
function ResolveRecoveryConflictWithVirtualXIDs(limitXmin: TransactionId, dbOid: Oid): void {
  let pid = GetConflictingVirtualXIDs(limitXmin, dbOid);
  if (pid === InvalidPid) return;

  const limit = GetCurrentTimestamp() + MAX_STANDBY_STREAMING_DELAY;
  while (pid !== InvalidPid) {
    const cancel = GetCurrentTimestamp() >= limit;
    if (cancel) SendProcSignal(pid, PROCSIG_RECOVERY_CONFLICT_SNAPSHOT);
    waitForOutside(
      () =>
        GetConflictingVirtualXIDs(limitXmin, dbOid) !== pid ||
        (!cancel && GetCurrentTimestamp() >= limit),
      "IPC:RecoveryConflictSnapshot",
      () => pid,
    );
    pid = GetConflictingVirtualXIDs(limitXmin, dbOid);
  }
}

function ResolveRecoveryConflictWithSnapshot(
  snapshotConflictHorizon: TransactionId,
  dbOid: Oid,
): void {
  ResolveRecoveryConflictWithVirtualXIDs(snapshotConflictHorizon, dbOid);
  InvalidateObsoleteReplicationSlots(RS_INVAL_HORIZON, 0, dbOid, snapshotConflictHorizon);
}
