/** @source slot.c */

function CheckSlotRequirements(): void {
  if (max_replication_slots === 0) {
    ereport(ERROR, `replication slots can only be used if "max_replication_slots" > 0`, {
      code: "55000",
    });
  }
  if (wal_level < WAL_LEVEL_REPLICA) {
    ereport(ERROR, `replication slots can only be used if "wal_level" >= "replica"`, {
      code: "55000",
    });
  }
}

/**
 * The new slot is visible and owned on return, but protects nothing until it reserves WAL.
 * @landmark
 */
function ReplicationSlotCreate(
  name: Name,
  db_specific: boolean,
  persistency: ReplicationSlotPersistency,
  two_phase: boolean,
  failover: boolean,
  synced: boolean,
): void {
  let slot: ReplicationSlot | null = null;

  Assert(MyReplicationSlot === null);
  ReplicationSlotValidateName(name);

  if (failover && !IsSyncingReplicationSlots()) {
    if (RecoveryInProgress()) {
      ereport(ERROR, "cannot enable failover for a replication slot created on the standby", {
        code: "0A000",
      });
    }
    if (persistency === RS_TEMPORARY) {
      ereport(ERROR, "cannot enable failover for a temporary replication slot", { code: "0A000" });
    }
  }

  if (change("slot-create-injection-point")) {
    INJECTION_POINT("replication-slot-create-begin", name);
  }

  LWLockAcquire(ReplicationSlotAllocationLock, LW_EXCLUSIVE);

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (let i = 0; i < Min(MAX_SLOTS, max_replication_slots); i++) {
    const s = replication_slots[i];
    if (!s.in_use) {
      if (slot === null) slot = s;
    } else if (s.data.name === name) {
      ereport(ERROR, `replication slot "${name}" already exists`, { code: "42710" });
    }
  }
  LWLockRelease(ReplicationSlotControlLock);

  if (slot === null) {
    ereport(ERROR, "all replication slots are in use", {
      code: "53400",
      hint: `Free one or increase "max_replication_slots".`,
    });
  }

  // Nobody looks at an entry that is not in use, so it is filled in one step.
  const entry = slot;
  atomic(() => {
    clear(entry.data);
    entry.data.name = name;
    entry.data.database = db_specific ? MyDatabaseId : InvalidOid;
    entry.data.persistency = persistency;
    entry.data.two_phase = two_phase;
    entry.data.failover = failover;
    entry.data.synced = synced;
    ResetSlotMemory(entry);
  });

  CreateSlotOnDisk(slot);

  LWLockAcquire(ReplicationSlotControlLock, LW_EXCLUSIVE);
  slot.in_use = true;
  SpinLockAcquire(slot.mutex);
  Assert(slot.active_pid === InvalidPid);
  slot.active_pid = MyProcPid;
  SpinLockRelease(slot.mutex);
  MyReplicationSlot = slot;
  LWLockRelease(ReplicationSlotControlLock);

  LWLockRelease(ReplicationSlotAllocationLock);

  ConditionVariableBroadcast(slot.active_cv);
}

/**
 * Derives the fields that are not saved from `slot.data`, for a new or a restored slot.
 * @atomic
 */
function ResetSlotMemory(slot: ReplicationSlot): void {
  slot.just_dirtied = false;
  slot.dirty = false;
  slot.effective_xmin = slot.data.xmin;
  slot.effective_catalog_xmin = slot.data.catalog_xmin;
  slot.candidate_catalog_xmin = InvalidTransactionId;
  slot.candidate_xmin_lsn = InvalidXLogRecPtr;
  slot.candidate_restart_valid = InvalidXLogRecPtr;
  slot.candidate_restart_lsn = InvalidXLogRecPtr;
  slot.last_saved_confirmed_flush = slot.data.confirmed_flush;
  slot.inactive_since = 0;
  if (change("last-saved-restart-lsn")) {
    slot.last_saved_restart_lsn = slot.data.restart_lsn;
  }
  if (change("slotsync-skip-reason")) {
    slot.slotsync_skip_reason = SS_SKIP_NONE;
  }
}

/** @landmark */
function ReplicationSlotReserveWal(): void {
  const slot = MyReplicationSlot!;
  let restart_lsn: XLogRecPtr;

  Assert(slot.data.restart_lsn === InvalidXLogRecPtr);

  if (change("reserve-wal-lock")) {
    // A checkpoint passes this lock after it has set its redo pointer. So either it sees this
    // reservation, or the position chosen below is not older than that pointer.
    LWLockAcquire(ReplicationSlotAllocationLock, LW_EXCLUSIVE);

    if (SlotIsPhysical(slot)) restart_lsn = GetRedoRecPtr();
    else if (RecoveryInProgress()) restart_lsn = GetXLogReplayRecPtr();
    else restart_lsn = GetXLogInsertRecPtr();

    SpinLockAcquire(slot.mutex);
    slot.data.restart_lsn = restart_lsn;
    SpinLockRelease(slot.mutex);

    ReplicationSlotsComputeRequiredLSN();

    if (XLogGetLastRemovedSegno() >= XLByteToSeg(restart_lsn)) {
      ereport(
        ERROR,
        `WAL required by replication slot ${slot.data.name} has been removed concurrently`,
      );
    }

    LWLockRelease(ReplicationSlotAllocationLock);
  } else {
    // Nothing keeps a checkpoint out, so choose again if one has removed the position.
    do {
      if (SlotIsPhysical(slot)) restart_lsn = GetRedoRecPtr();
      else if (RecoveryInProgress()) restart_lsn = GetXLogReplayRecPtr();
      else restart_lsn = GetXLogInsertRecPtr();

      SpinLockAcquire(slot.mutex);
      slot.data.restart_lsn = restart_lsn;
      SpinLockRelease(slot.mutex);

      ReplicationSlotsComputeRequiredLSN();
    } while (XLogGetLastRemovedSegno() >= XLByteToSeg(restart_lsn));
  }

  // Decoding starts from a running-xacts record.
  if (!RecoveryInProgress() && SlotIsLogical(slot)) XLogFlush(LogStandbySnapshot());
}
