/** @source xlogfuncs.c */

/** The next function that fails on a standby is one that the statement may never call. */
let deferringRecoveryError = false;
/** The statement does nothing after it that the error would have prevented. */
let errorIsLast = false;

/** @helper @wal 0 */
function DeferRecoveryError(last: boolean): void {
  deferringRecoveryError = true;
  errorIsLast = last;
}

/**
 * Hands the error to the scenario's reader, which knows whether the value is wanted. That is the same
 * as raising it only if the error would abort no transaction and drop no temporary slot.
 * @helper
 */
function RecoveryErrorIsDeferred(hint: Name): boolean {
  if (!deferringRecoveryError) return false;
  let harmless = errorIsLast && !IsTransactionBlock();
  deferringRecoveryError = false;
  errorIsLast = false;
  if (!RecoveryInProgress()) return true;

  atomic(() => {
    for (const slot of replication_slots) {
      if (slot.in_use && slot.active_pid === MyProcPid) harmless = false;
    }
  });
  if (!harmless)
    outOfCapacity(
      "the model cannot tell whether this statement calls a function that fails on a standby; run it outside a transaction block, in a session without temporary slots",
    );
  emitRow({ recovery_hint: hint });
  return true;
}

/** @helper */
function PreventWalControlDuringRecovery(): void {
  if (RecoveryErrorIsDeferred("WAL control functions cannot be executed during recovery.")) return;
  if (RecoveryInProgress()) {
    ereport(ERROR, "recovery is in progress", {
      code: "55000",
      hint: "WAL control functions cannot be executed during recovery.",
    });
  }
}

/** @helper */
function RequireRecovery(): void {
  if (!RecoveryInProgress()) {
    ereport(ERROR, "recovery is not in progress", {
      code: "55000",
      hint: "Recovery control functions can only be executed during recovery.",
    });
  }
}

/**
 * Ends the current segment, unless it is empty.
 * @sql pg_switch_wal() -> pg_lsn
 */
function pg_switch_wal(): XLogRecPtr {
  PreventWalControlDuringRecovery();
  return RequestXLogSwitch();
}

/**
 * How far a primary has written WAL.
 * @sql pg_current_wal_lsn() -> pg_lsn readonly primary
 */
function pg_current_wal_lsn(): XLogRecPtr {
  PreventWalControlDuringRecovery();
  const lsn = GetXLogWriteRecPtr();
  LogwrtResult = lsn;
  return lsn;
}

/**
 * Where a primary's next record goes.
 * @sql pg_current_wal_insert_lsn() -> pg_lsn readonly primary
 */
function pg_current_wal_insert_lsn(): XLogRecPtr {
  PreventWalControlDuringRecovery();
  return GetXLogInsertRecPtr();
}

/**
 * How far a primary has flushed WAL.
 * @sql pg_current_wal_flush_lsn() -> pg_lsn readonly primary
 */
function pg_current_wal_flush_lsn(): XLogRecPtr {
  PreventWalControlDuringRecovery();
  return GetFlushRecPtr();
}

/**
 * How far a standby has flushed streamed WAL.
 * @sql pg_last_wal_receive_lsn() -> pg_lsn readonly
 */
function pg_last_wal_receive_lsn(): XLogRecPtr {
  return WalRcv.flushedUpto;
}

/**
 * How far a standby has replayed.
 * @sql pg_last_wal_replay_lsn() -> pg_lsn readonly
 */
function pg_last_wal_replay_lsn(): XLogRecPtr {
  return GetXLogReplayRecPtr();
}

/**
 * Whether this node is a standby.
 * @sql pg_is_in_recovery() -> boolean readonly
 */
function pg_is_in_recovery(): boolean {
  return RecoveryInProgress();
}

/**
 * Makes a standby a primary. It waits without a time limit.
 * @sql pg_promote(wait boolean = true, wait_seconds integer = 60) -> boolean
 */
function pg_promote(wait: boolean, wait_seconds: number): boolean {
  RequireRecovery();
  if (wait_seconds <= 0)
    ereport(ERROR, `"wait_seconds" must not be negative or zero`, { code: "22003" });

  XLogRecoveryCtl.promoteSignaled = true;

  while (wait && RecoveryInProgress()) {
    waitUntil(
      () => !RecoveryInProgress() || InterruptPending(),
      "IPC:Promote",
      () => FindProcess(B_STARTUP),
    );
    CHECK_FOR_INTERRUPTS();
  }
  return true;
}

/**
 * Asks a standby to stop replaying.
 * @sql pg_wal_replay_pause() -> void
 */
function pg_wal_replay_pause(): void {
  RequireRecovery();
  XLogRecoveryCtl.recoveryPaused = true;
}

/**
 * Lets a standby replay again.
 * @sql pg_wal_replay_resume() -> void
 */
function pg_wal_replay_resume(): void {
  RequireRecovery();
  XLogRecoveryCtl.recoveryPaused = false;
}

/**
 * The segments in pg_wal. Leaves out recycled segments, which a real pg_wal holds under future
 * names.
 * @atomic
 * @source genfile.c
 * @sql pg_ls_waldir() -> setof (name text) readonly
 */
function pg_ls_waldir(): void {
  for (let segno = WalFiles.oldestSegNo; XLogSegNoToRecPtr(segno) < WalFiles.end; segno++) {
    const last = Min(XLogSegNoToRecPtr(segno + 1), WalFiles.end) - 1;
    emitRow({ name: `${hex(XLogRecordAt(last).tli, 8)}${hex(0, 8)}${hex(segno, 8)}` });
  }
}

/**
 * What pg_walfile_name() needs of the server.
 * @helper
 * @wal 0
 */
function WalFileNameTimeLine(): number {
  const hint: Name = "pg_walfile_name() cannot be executed during recovery.";
  if (!RecoveryErrorIsDeferred(hint) && RecoveryInProgress())
    ereport(ERROR, "recovery is in progress", { code: "55000", hint: `${hint}` });
  return XLogCtl.InsertTimeLineID;
}
