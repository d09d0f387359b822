/** @source slot.c */

/** @landmark */
function ReplicationSlotMarkDirty(): void {
  const slot = MyReplicationSlot!;

  SpinLockAcquire(slot.mutex);
  slot.just_dirtied = true;
  slot.dirty = true;
  SpinLockRelease(slot.mutex);
}

/** @landmark */
function ReplicationSlotSave(): void {
  const slot = MyReplicationSlot!;

  SaveSlotToPath(slot, SlotDirectoryOf(slot.data.name), ERROR);
}

/** @landmark */
function ReplicationSlotPersist(): void {
  const slot = MyReplicationSlot!;

  SpinLockAcquire(slot.mutex);
  Assert(slot.data.persistency !== RS_PERSISTENT);
  slot.data.persistency = RS_PERSISTENT;
  SpinLockRelease(slot.mutex);

  ReplicationSlotMarkDirty();
  ReplicationSlotSave();
}

/**
 * The checkpointer calls this without owning the slot. A failure leaves the slot dirty.
 * @landmark
 */
function SaveSlotToPath(slot: ReplicationSlot, dir: SlotDirectory, elevel: number): void {
  const cp = local<ReplicationSlotPersistentData>();

  SpinLockAcquire(slot.mutex);
  const was_dirty = slot.dirty;
  slot.just_dirtied = false;
  SpinLockRelease(slot.mutex);

  if (!was_dirty) return;

  LWLockAcquire(slot.io_in_progress_lock, LW_EXCLUSIVE);

  if (!CreateStateTmpFile(dir)) {
    LWLockRelease(slot.io_in_progress_lock);
    ReportCreateFailure(slot, dir, elevel);
    return;
  }

  // This copy is what reaches the disk, whatever happens to the slot from here on.
  SpinLockAcquire(slot.mutex);
  copy(cp, slot.data);
  SpinLockRelease(slot.mutex);

  if (!WriteStateFile(dir, cp)) {
    LWLockRelease(slot.io_in_progress_lock);
    ReportWriteFailure(slot, dir, elevel);
    return;
  }

  SpinLockAcquire(slot.mutex);
  if (!slot.just_dirtied) slot.dirty = false;
  slot.last_saved_confirmed_flush = cp.confirmed_flush;
  if (change("last-saved-restart-lsn")) {
    slot.last_saved_restart_lsn = cp.restart_lsn;
  }
  SpinLockRelease(slot.mutex);

  LWLockRelease(slot.io_in_progress_lock);
}

/**
 * Writes and syncs state.tmp, and renames it over state. A race's `save` fault fails the write.
 * @helper
 */
function WriteStateFile(dir: SlotDirectory, cp: ReplicationSlotPersistentData): boolean {
  if (fault("save")) {
    if (change("unlink-state-tmp")) {
      dir.state_tmp = TMP_ABSENT;
    } else {
      dir.state_tmp = TMP_LEFT_BY_FAILED_SAVE;
    }
    return false;
  }
  SyncOpenFile();

  atomic(() => {
    copy(dir.state, cp);
    dir.state_tmp = TMP_ABSENT;
  });

  // The file, its directory and pg_replslot.
  for (let i = 0; i < 3; i++) fsync_fname();
  return true;
}

function ReportCreateFailure(slot: ReplicationSlot, dir: SlotDirectory, elevel: number): void {
  ereport(
    elevel,
    `could not create file "pg_replslot/${slot.data.name}${dir.exists ? "/" : ".tmp/"}state.tmp": File exists`,
    {
      code: "58P02",
    },
  );
}

function ReportWriteFailure(slot: ReplicationSlot, dir: SlotDirectory, elevel: number): void {
  ereport(
    elevel,
    `could not write to file "pg_replslot/${slot.data.name}${dir.exists ? "/" : ".tmp/"}state.tmp": No space left on device`,
    { code: "53100" },
  );
}

/**
 * A failed save is only logged: the checkpoint goes on.
 * @landmark
 */
function CheckPointReplicationSlots(is_shutdown: boolean): void {
  let last_saved_restart_lsn_updated = false;

  // This lock, not the control lock, keeps slots from being created or dropped meanwhile.
  LWLockAcquire(ReplicationSlotAllocationLock, LW_SHARED);

  for (const s of replication_slots) {
    if (!s.in_use) continue;

    // Feedback moves confirmed_flush without dirtying the slot.
    if (is_shutdown && SlotIsLogical(s)) {
      SpinLockAcquire(s.mutex);
      if (
        s.data.invalidated === RS_INVAL_NONE &&
        s.data.confirmed_flush > s.last_saved_confirmed_flush
      ) {
        s.just_dirtied = true;
        s.dirty = true;
      }
      SpinLockRelease(s.mutex);
    }

    if (change("last-saved-restart-lsn")) {
      atomic(() => {
        if (s.last_saved_restart_lsn !== s.data.restart_lsn) last_saved_restart_lsn_updated = true;
      });
    }

    SaveSlotToPath(s, SlotDirectoryOf(s.data.name), LOG);
  }

  LWLockRelease(ReplicationSlotAllocationLock);

  if (last_saved_restart_lsn_updated) ReplicationSlotsComputeRequiredLSN();
}
