/** @source slot.c */

/** The least position that the listed standbys had confirmed when this process last looked. */
let ss_oldest_flush_lsn: XLogRecPtr = 0;

function SlotExistsInSyncStandbySlots(slot_name: Name): boolean {
  for (let i = 0; i < synchronized_standby_slots_config.nslotnames; i++) {
    if (synchronized_standby_slots_config.slot_names[i] === slot_name) return true;
  }
  return false;
}

/** Whether every slot of synchronized_standby_slots has reached the position. */
function StandbySlotsHaveCaughtup(wait_for_lsn: XLogRecPtr, elevel: number): boolean {
  let min_restart_lsn = InvalidXLogRecPtr;
  let caught_up = true;

  if (synchronized_standby_slots_config.nslotnames === 0 || RecoveryInProgress()) return true;
  if (ss_oldest_flush_lsn !== InvalidXLogRecPtr && ss_oldest_flush_lsn >= wait_for_lsn) return true;

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (let i = 0; caught_up && i < synchronized_standby_slots_config.nslotnames; i++) {
    const restart_lsn = StandbySlotPosition(
      synchronized_standby_slots_config.slot_names[i],
      wait_for_lsn,
      elevel,
    );
    caught_up = restart_lsn >= wait_for_lsn;
    min_restart_lsn = EarlierIfSet(min_restart_lsn, restart_lsn);
  }
  LWLockRelease(ReplicationSlotControlLock);

  if (caught_up) ss_oldest_flush_lsn = min_restart_lsn;
  return caught_up;
}

/** The loop body of StandbySlotsHaveCaughtup. It reports a slot that cannot be expected to move. */
function StandbySlotPosition(name: Name, wait_for_lsn: XLogRecPtr, elevel: number): XLogRecPtr {
  const slot = SearchNamedReplicationSlot(name, false);

  if (slot === null) {
    ereport(
      elevel,
      `replication slot "${name}" specified in parameter "synchronized_standby_slots" does not exist`,
      {
        code: "22023",
        detail: `Logical replication is waiting on the standby associated with replication slot "${name}".`,
        hint: `Create the replication slot "${name}" or amend parameter "synchronized_standby_slots".`,
      },
    );
    return InvalidXLogRecPtr;
  }

  if (SlotIsLogical(slot)) {
    ereport(
      elevel,
      `cannot specify logical replication slot "${name}" in parameter "synchronized_standby_slots"`,
      {
        code: "22023",
        detail: `Logical replication is waiting for correction on replication slot "${name}".`,
        hint: `Remove the logical replication slot "${name}" from parameter "synchronized_standby_slots".`,
      },
    );
    return InvalidXLogRecPtr;
  }

  SpinLockAcquire(slot.mutex);
  const restart_lsn = slot.data.restart_lsn;
  const invalidated = slot.data.invalidated !== RS_INVAL_NONE;
  const inactive = slot.active_pid === InvalidPid;
  SpinLockRelease(slot.mutex);

  if (invalidated) {
    ereport(
      elevel,
      `physical replication slot "${name}" specified in parameter "synchronized_standby_slots" has been invalidated`,
      {
        code: "55000",
        detail: `Logical replication is waiting on the standby associated with replication slot "${name}".`,
        hint: `Drop and recreate the replication slot "${name}", or amend parameter "synchronized_standby_slots".`,
      },
    );
    return InvalidXLogRecPtr;
  }

  if (restart_lsn < wait_for_lsn && inactive) {
    ereport(
      elevel,
      `replication slot "${name}" specified in parameter "synchronized_standby_slots" does not have active_pid`,
      {
        code: "55000",
        detail: `Logical replication is waiting on the standby associated with replication slot "${name}".`,
        hint: `Start the standby associated with the replication slot "${name}", or amend parameter "synchronized_standby_slots".`,
      },
    );
  }
  return restart_lsn;
}

/** Keeps a failover slot's consumer from getting ahead of the listed standbys. */
function WaitForStandbyConfirmation(wait_for_lsn: XLogRecPtr): void {
  if (synchronized_standby_slots_config.nslotnames === 0 || !MyReplicationSlot!.data.failover)
    return;

  ConditionVariablePrepareToSleep(WalSndCtl.wal_confirm_rcv_cv);
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    ProcessPendingReload();

    if (StandbySlotsHaveCaughtup(wait_for_lsn, WARNING)) break;

    ConditionVariableTimedSleep(WalSndCtl.wal_confirm_rcv_cv, "Client:WaitForStandbyConfirmation");
  }
  ConditionVariableCancelSleep();
}

/**
 * Whether the first listed slot that is behind `lsn` has no walsender.
 * @helper
 */
function AwaitedStandbyIsGone(lsn: XLogRecPtr): boolean {
  for (let i = 0; i < synchronized_standby_slots_config.nslotnames; i++) {
    for (const slot of replication_slots) {
      if (!slot.in_use || slot.data.name !== synchronized_standby_slots_config.slot_names[i])
        continue;
      if (slot.data.restart_lsn < lsn) return slot.active_pid === InvalidPid;
    }
  }
  return false;
}
