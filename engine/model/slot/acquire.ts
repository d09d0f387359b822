/** @source slot.c */

/** @landmark */
function ReplicationSlotAcquire(name: Name, nowait: boolean, error_if_invalid: boolean): void {
  let s: ReplicationSlot | null;

  Assert(MyReplicationSlot === null);

  for (;;) {
    LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);

    s = SearchNamedReplicationSlot(name, false);
    if (s === null) {
      LWLockRelease(ReplicationSlotControlLock);
      ereport(ERROR, `replication slot "${name}" does not exist`, { code: "42704" });
    }

    if (!nowait) ConditionVariablePrepareToSleep(s.active_cv);

    SpinLockAcquire(s.mutex);
    if (s.active_pid === InvalidPid) s.active_pid = MyProcPid;
    const active_pid = s.active_pid;
    if (change("idle-slot-timeout")) {
      ReplicationSlotSetInactiveSince(s, 0, false);
    }
    SpinLockRelease(s.mutex);

    LWLockRelease(ReplicationSlotControlLock);

    if (active_pid === MyProcPid) break;
    if (nowait)
      ereport(ERROR, `replication slot "${name}" is active for PID ${active_pid}`, {
        code: "55006",
      });

    ConditionVariableSleep(s.active_cv, "IPC:ReplicationSlotDrop", active_pid);
    ConditionVariableCancelSleep();
  }
  if (!nowait) ConditionVariableCancelSleep();

  MyReplicationSlot = s;

  if (change("acquire-rejects-invalid")) {
    if (error_if_invalid && s.data.invalidated !== RS_INVAL_NONE) {
      ereport(ERROR, `can no longer access replication slot "${name}"`, {
        code: "55000",
        detail: `This replication slot has been invalidated due to "${GetSlotInvalidationCauseName(s.data.invalidated)}".`,
      });
    }
  }

  ConditionVariableBroadcast(s.active_cv);

  if (!change("idle-slot-timeout")) {
    ReplicationSlotSetInactiveSince(s, 0, true);
  }

  if (MyBackendType === B_WAL_SENDER && log_replication_commands) {
    ereport(
      LOG,
      `acquired ${SlotIsLogical(s) ? "logical" : "physical"} replication slot "${name}"`,
    );
  }
}

/** @landmark */
function ReplicationSlotRelease(): void {
  const slot = MyReplicationSlot!;

  // PostgreSQL logs this last, from a copy of the name.
  if (MyBackendType === B_WAL_SENDER && log_replication_commands) {
    ereport(
      LOG,
      `released ${SlotIsLogical(slot) ? "logical" : "physical"} replication slot "${slot.data.name}"`,
    );
  }

  if (slot.data.persistency === RS_EPHEMERAL) {
    ReplicationSlotDropAcquired();
    if (!change("release-skips-dropped-slot")) {
      // The entry is free by now, and may already be another session's slot.
      MarkSlotInactive(slot);
    }
  } else {
    MarkSlotInactive(slot);
  }
  MyReplicationSlot = null;

  if (change("release-keeps-status-flags")) {
    if ((MyProc!.statusFlags & PROC_IN_LOGICAL_DECODING) === 0) return;
  }
  LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);
  MyProc!.statusFlags &= ~PROC_IN_LOGICAL_DECODING;
  if (MAX_NODES > 2 && MyDatabaseId === InvalidOid && MyBackendType !== B_WAL_SENDER)
    OverwriteFirstStatusFlags();
  LWLockRelease(ProcArrayLock);
}

/**
 * The part of ReplicationSlotRelease that changes the slot's entry.
 * @helper
 */
function MarkSlotInactive(slot: ReplicationSlot): void {
  // An xmin that is effective but not saved only served to export a snapshot.
  if (slot.data.xmin === InvalidTransactionId && slot.effective_xmin !== InvalidTransactionId) {
    SpinLockAcquire(slot.mutex);
    slot.effective_xmin = InvalidTransactionId;
    SpinLockRelease(slot.mutex);
    ReplicationSlotsComputeRequiredXmin(false);
  }

  const now = GetCurrentTimestamp();
  const persistent = slot.data.persistency === RS_PERSISTENT;

  SpinLockAcquire(slot.mutex);
  // A temporary slot keeps its owner.
  if (persistent) slot.active_pid = InvalidPid;
  ReplicationSlotSetInactiveSince(slot, now, false);
  SpinLockRelease(slot.mutex);

  if (persistent) ConditionVariableBroadcast(slot.active_cv);
}

function ReplicationSlotSetInactiveSince(
  s: ReplicationSlot,
  ts: TimestampTz,
  acquire_lock: boolean,
): void {
  if (acquire_lock) SpinLockAcquire(s.mutex);
  if (change("idle-slot-timeout")) {
    if (s.data.invalidated === RS_INVAL_NONE) s.inactive_since = ts;
  } else {
    s.inactive_since = ts;
  }
  if (acquire_lock) SpinLockRelease(s.mutex);
}
