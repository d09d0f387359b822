/** @source slot.c */

/** The arguments of one call of InvalidateObsoleteReplicationSlots, and its result. */
interface InvalidationPass {
  possible_causes: number;
  oldestLSN: XLogRecPtr;
  /** InvalidOid for a shared catalog. */
  dboid: Oid;
  snapshotConflictHorizon: TransactionId;
  invalidated: boolean;
}

/**
 * The cause that the owner was signalled for.
 * @change !invalidation-rechecks
 */
let initial_cause: ReplicationSlotInvalidationCause = 0;

/** @landmark */
function InvalidateObsoleteReplicationSlots(
  possible_causes: number,
  oldestSegno: XLogSegNo,
  dboid: Oid,
  snapshotConflictHorizon: TransactionId,
): boolean {
  const pass = local<InvalidationPass>();
  let restart = true;

  if (max_replication_slots === 0) return false;

  pass.possible_causes = possible_causes;
  pass.oldestLSN = XLogSegNoToRecPtr(oldestSegno);
  pass.dboid = dboid;
  pass.snapshotConflictHorizon = snapshotConflictHorizon;

  // Whenever the control lock was let go, the scan starts again.
  while (restart) {
    restart = false;
    LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
    for (const s of replication_slots) {
      if (s.in_use && InvalidatePossiblyObsoleteSlot(pass, s)) {
        restart = true;
        break;
      }
    }
  }
  LWLockRelease(ReplicationSlotControlLock);

  if (pass.invalidated) {
    if (change("invalidation-frees-wal")) {
      ReplicationSlotsComputeRequiredXmin(false);
      ReplicationSlotsComputeRequiredLSN();
    }
    if (change("effective-wal-level")) {
      RequestDisableLogicalDecoding();
    }
  }

  return pass.invalidated;
}

/**
 * Entered with the control lock held shared. Returns whether it has let go of that lock.
 * @landmark inlined
 */
function InvalidatePossiblyObsoleteSlot(pass: InvalidationPass, s: ReplicationSlot): boolean {
  let last_signaled_pid = InvalidPid;
  let released_lock = false;

  for (;;) {
    let cause = RS_INVAL_NONE;

    if (!s.in_use) {
      if (released_lock) LWLockRelease(ReplicationSlotControlLock);
      break;
    }

    SpinLockAcquire(s.mutex);

    const restart_lsn = s.data.restart_lsn;
    const inactive_since = s.inactive_since;
    if (s.data.invalidated === RS_INVAL_NONE) cause = DetermineSlotInvalidationCause(pass, s);

    if (!change("invalidation-rechecks")) {
      // Once the owner has been signalled, the values that the slot had then decide.
      if (last_signaled_pid !== InvalidPid && s.data.invalidated === RS_INVAL_NONE)
        cause = initial_cause;
      initial_cause = cause;
    }

    // Nothing to do for a slot that is already invalid, or not obsolete.
    if (cause === RS_INVAL_NONE) {
      SpinLockRelease(s.mutex);
      if (released_lock) LWLockRelease(ReplicationSlotControlLock);
      break;
    }

    const slotname = s.data.name;
    const active_pid = s.active_pid;

    if (active_pid === InvalidPid) {
      MyReplicationSlot = s;
      s.active_pid = MyProcPid;
      MarkSlotInvalid(s, cause);
      pass.invalidated = true;
    }

    SpinLockRelease(s.mutex);

    if (active_pid !== InvalidPid) {
      // A release from here on ends the sleep below.
      ConditionVariablePrepareToSleep(s.active_cv);

      LWLockRelease(ReplicationSlotControlLock);
      released_lock = true;

      if (last_signaled_pid !== active_pid) {
        ReportSlotInvalidation(pass, cause, active_pid, slotname, restart_lsn, inactive_since);

        if (MyBackendType === B_STARTUP)
          SendProcSignal(active_pid, PROCSIG_RECOVERY_CONFLICT_LOGICALSLOT);
        else kill(active_pid, SIGTERM);

        last_signaled_pid = active_pid;
      }

      ConditionVariableSleep(s.active_cv, "IPC:ReplicationSlotDrop", active_pid);

      // The slot may have caught up, or been dropped, while this process slept.
      LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
      continue;
    }

    LWLockRelease(ReplicationSlotControlLock);
    released_lock = true;

    ReplicationSlotMarkDirty();
    ReplicationSlotSave();
    ReplicationSlotRelease();

    ReportSlotInvalidation(pass, cause, InvalidPid, slotname, restart_lsn, inactive_since);
    break;
  }

  return released_lock;
}

/**
 * Publishes an invalidation. The caller holds the slot's mutex.
 * @helper
 */
function MarkSlotInvalid(s: ReplicationSlot, cause: ReplicationSlotInvalidationCause): void {
  s.data.invalidated = cause;
  if (cause === RS_INVAL_WAL_REMOVED) {
    s.data.restart_lsn = InvalidXLogRecPtr;
    if (change("last-saved-restart-lsn")) {
      s.last_saved_restart_lsn = InvalidXLogRecPtr;
    }
  }
}
