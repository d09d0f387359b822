/** @source slot.c */

/** Drops the temporary slots of this process. */
function ReplicationSlotCleanup(synced_only: boolean): void {
  Assert(MyReplicationSlot === null);

  for (;;) {
    let mine: ReplicationSlot | null = null;

    LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
    for (const s of replication_slots) {
      if (!s.in_use) continue;

      SpinLockAcquire(s.mutex);
      if (s.active_pid === MyProcPid && (!synced_only || s.data.synced)) {
        Assert(s.data.persistency === RS_TEMPORARY);
        mine = s;
      }
      SpinLockRelease(s.mutex);

      if (mine !== null) break;
    }
    LWLockRelease(ReplicationSlotControlLock);

    if (mine === null) return;
    ReplicationSlotDropPtr(mine);
    ConditionVariableBroadcast(mine.active_cv);
  }
}

function ReplicationSlotDrop(name: Name, nowait: boolean): void {
  ReplicationSlotAcquire(name, nowait, false);

  if (RecoveryInProgress() && MyReplicationSlot!.data.synced) {
    ereport(ERROR, `cannot drop replication slot "${name}"`, {
      code: "55000",
      detail: "This replication slot is being synchronized from the primary server.",
    });
  }

  ReplicationSlotDropAcquired();
}

function ReplicationSlotDropAcquired(): void {
  const slot = MyReplicationSlot!;

  MyReplicationSlot = null;
  ReplicationSlotDropPtr(slot);
}

/** @landmark */
function ReplicationSlotDropPtr(slot: ReplicationSlot): void {
  const is_logical = SlotIsLogical(slot);

  LWLockAcquire(ReplicationSlotAllocationLock, LW_EXCLUSIVE);

  // Renaming the directory to NAME.tmp is what makes the drop durable.
  clear(SlotDirectoryOf(slot.data.name));
  fsync_fname();
  fsync_fname();

  LWLockAcquire(ReplicationSlotControlLock, LW_EXCLUSIVE);
  atomic(() => {
    slot.active_pid = InvalidPid;
    slot.in_use = false;
  });
  LWLockRelease(ReplicationSlotControlLock);

  ConditionVariableBroadcast(slot.active_cv);

  ReplicationSlotsComputeRequiredXmin(false);
  ReplicationSlotsComputeRequiredLSN();

  LWLockRelease(ReplicationSlotAllocationLock);

  if (change("effective-wal-level")) {
    // In C, each caller does this.
    if (is_logical) RequestDisableLogicalDecoding();
  }
}

/** How many logical slots of the database are in someone's hands. */
function ReplicationSlotsCountDBSlots(dboid: Oid): number {
  let nactive = 0;

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const s of replication_slots) {
    if (s.in_use && s.data.database === dboid && s.active_pid !== InvalidPid) nactive++;
  }
  LWLockRelease(ReplicationSlotControlLock);

  return nactive;
}

function ReplicationSlotsDropDBSlots(dboid: Oid): void {
  for (;;) {
    LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
    for (const s of replication_slots) {
      if (!s.in_use || s.data.database !== dboid) continue;

      SpinLockAcquire(s.mutex);
      const active_pid = s.active_pid;
      if (active_pid === InvalidPid) s.active_pid = MyProcPid;
      SpinLockRelease(s.mutex);

      if (active_pid !== InvalidPid) {
        ereport(ERROR, `replication slot "${s.data.name}" is active for PID ${active_pid}`, {
          code: "55006",
        });
      }
      MyReplicationSlot = s;
      break;
    }
    LWLockRelease(ReplicationSlotControlLock);

    if (MyReplicationSlot === null) return;
    ReplicationSlotDropAcquired();
  }
}
