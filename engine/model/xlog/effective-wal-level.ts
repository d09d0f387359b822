/** @source logicalctl.c */

// From 19 on, wal_level = replica turns logical decoding on for as long as a valid logical slot exists.

/** @change effective-wal-level */
interface LogicalDecodingCtlData {
  /** Processes are to write what decoding needs. It is set before the next, and cleared after it. */
  xlog_logical_info: boolean;
  logical_decoding_enabled: boolean;
  pending_disable: boolean;
}

/** @change effective-wal-level */
const LogicalDecodingCtl = shared<LogicalDecodingCtlData>();

/** @change effective-wal-level */
const LogicalDecodingControlLock = shared<LWLock>();

/** Whether the WAL after this record is of no use to logical decoding. */
function RecordEndsLogicalWal(record: XLogRecord): boolean {
  if (change("effective-wal-level")) {
    return (
      record.kind === XLOG_LOGICAL_DECODING_STATUS_CHANGE && record.wal_level < WAL_LEVEL_LOGICAL
    );
  } else {
    return record.kind === XLOG_PARAMETER_CHANGE && record.wal_level < WAL_LEVEL_LOGICAL;
  }
}

/**
 * @change effective-wal-level
 * @atomic
 */
function StartupLogicalDecodingStatus(last_status: boolean): void {
  if (wal_level === WAL_LEVEL_MINIMAL) return;

  LogicalDecodingCtl.xlog_logical_info = last_status;
  LogicalDecodingCtl.logical_decoding_enabled = last_status;
}

/** @change effective-wal-level */
function IsLogicalDecodingEnabled(): boolean {
  let enabled = false;

  atomic(() => {
    LWLockAcquire(LogicalDecodingControlLock, LW_SHARED);
    enabled = LogicalDecodingCtl.logical_decoding_enabled;
    LWLockRelease(LogicalDecodingControlLock);
  });
  return enabled;
}

/** @change effective-wal-level */
function write_logical_decoding_status_update_record(status: boolean): void {
  const record = local<XLogRecord>();

  record.kind = XLOG_LOGICAL_DECODING_STATUS_CHANGE;
  record.wal_level = status ? WAL_LEVEL_LOGICAL : WAL_LEVEL_REPLICA;
  XLogFlush(XLogInsert(record));
}

/**
 * Called once the new slot is in use, so that a concurrent deactivation sees the slot or is seen here.
 * @change effective-wal-level
 */
function EnsureLogicalDecodingEnabled(): void {
  if (wal_level >= WAL_LEVEL_LOGICAL) return;

  if (!RecoveryInProgress()) {
    EnableLogicalDecoding();
  } else if (!IsLogicalDecodingEnabled()) {
    ereport(
      ERROR,
      `logical decoding on standby requires "effective_wal_level" >= "logical" on the primary`,
      {
        code: "55000",
        detail:
          "Logical decoding was concurrently disabled during the logical replication slot creation.",
      },
    );
  }
}

/** @change effective-wal-level */
function EnableLogicalDecoding(): void {
  LWLockAcquire(LogicalDecodingControlLock, LW_EXCLUSIVE);
  if (LogicalDecodingCtl.logical_decoding_enabled) {
    LogicalDecodingCtl.pending_disable = false;
    LWLockRelease(LogicalDecodingControlLock);
    return;
  }
  LogicalDecodingCtl.xlog_logical_info = true;
  LWLockRelease(LogicalDecodingControlLock);

  WaitForProcSignalBarrier();

  INJECTION_POINT("logical-decoding-activation", "");

  const in_recovery = RecoveryInProgress();

  LWLockAcquire(LogicalDecodingControlLock, LW_EXCLUSIVE);
  const was_enabled = LogicalDecodingCtl.logical_decoding_enabled;
  LogicalDecodingCtl.logical_decoding_enabled = true;
  if (!was_enabled && !in_recovery) write_logical_decoding_status_update_record(true);
  LogicalDecodingCtl.pending_disable = false;
  LWLockRelease(LogicalDecodingControlLock);

  if (!was_enabled && !in_recovery)
    ereport(LOG, "logical decoding is enabled upon creating a new logical replication slot");
}

/**
 * A logical slot has gone. The checkpointer finds out whether it was the last one.
 * @change effective-wal-level
 */
function RequestDisableLogicalDecoding(): void {
  if (wal_level !== WAL_LEVEL_REPLICA) return;

  LWLockAcquire(LogicalDecodingControlLock, LW_EXCLUSIVE);
  LogicalDecodingCtl.pending_disable = true;
  LWLockRelease(LogicalDecodingControlLock);
}

/** @change effective-wal-level */
function LogicalDecodingDisableIsPending(): boolean {
  return (
    wal_level === WAL_LEVEL_REPLICA && LogicalDecodingCtl.pending_disable && !RecoveryInProgress()
  );
}

/** @change effective-wal-level */
function DisableLogicalDecoding(): void {
  const in_recovery = RecoveryInProgress();

  LWLockAcquire(LogicalDecodingControlLock, LW_EXCLUSIVE);
  const was_enabled = LogicalDecodingCtl.logical_decoding_enabled;
  if (
    (was_enabled || LogicalDecodingCtl.xlog_logical_info) &&
    (in_recovery || !CheckLogicalSlotExists())
  ) {
    atomic(() => {
      LogicalDecodingCtl.logical_decoding_enabled = false;
      LogicalDecodingCtl.xlog_logical_info = false;
    });
    if (was_enabled && !in_recovery) {
      write_logical_decoding_status_update_record(false);
      ereport(
        LOG,
        "logical decoding is disabled because there are no valid logical replication slots",
      );
    }
  }
  LogicalDecodingCtl.pending_disable = false;
  LWLockRelease(LogicalDecodingControlLock);
}

/** @change effective-wal-level */
function UpdateLogicalDecodingStatusEndOfRecovery(): void {
  LWLockAcquire(LogicalDecodingControlLock, LW_EXCLUSIVE);
  const new_status = wal_level === WAL_LEVEL_LOGICAL || CheckLogicalSlotExists();
  const changed = new_status !== LogicalDecodingCtl.logical_decoding_enabled;
  if (changed) {
    LogicalDecodingCtl.xlog_logical_info = new_status;
    LogicalDecodingCtl.logical_decoding_enabled = new_status;
    LogicalDecodingCtl.pending_disable = false;
  }
  LWLockRelease(LogicalDecodingControlLock);

  if (changed) write_logical_decoding_status_update_record(new_status);

  WaitForProcSignalBarrier();

  INJECTION_POINT("startup-logical-decoding-status-change-end-of-recovery", "");
}

/**
 * @change effective-wal-level
 * @source slot.c
 * @helper
 */
function CheckLogicalSlotExists(): boolean {
  let found = false;

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const s of replication_slots) {
    if (s.in_use && SlotIsLogical(s) && s.data.invalidated === RS_INVAL_NONE) found = true;
  }
  LWLockRelease(ReplicationSlotControlLock);

  return found;
}
