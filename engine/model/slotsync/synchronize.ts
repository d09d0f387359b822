/** @source slotsync.c */

/** False if the slot is gone on the primary, or is valid there and invalid here. */
function local_sync_slot_required(
  local_slot: ReplicationSlot,
  remote_slots: RemoteSlotList,
): boolean {
  SpinLockAcquire(local_slot.mutex);
  const remote_slot = FindRemoteSlot(remote_slots, local_slot.data.name);
  const required =
    remote_slot !== null &&
    (remote_slot.invalidated !== RS_INVAL_NONE || local_slot.data.invalidated === RS_INVAL_NONE);
  SpinLockRelease(local_slot.mutex);
  return required;
}

/** Marks, by their place in the array, the slots that sync made. */
function get_local_synced_slots(synced: FixedArray<boolean, typeof MAX_SLOTS>): void {
  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (let i = 0; i < MAX_SLOTS; i++)
    synced[i] = replication_slots[i].in_use && replication_slots[i].data.synced;
  LWLockRelease(ReplicationSlotControlLock);
}

/** @landmark inlined */
function drop_local_obsolete_slots(remote_slots: RemoteSlotList): void {
  const synced = local<FixedArray<boolean, typeof MAX_SLOTS>>();
  get_local_synced_slots(synced);

  for (let i = 0; i < MAX_SLOTS; i++) {
    const local_slot = replication_slots[i];
    if (!synced[i] || local_sync_slot_required(local_slot, remote_slots)) continue;

    const slot_database = local_slot.data.database;
    LockSharedObject(slot_database);

    // Replay of a DROP DATABASE may have freed the entry since it was listed.
    SpinLockAcquire(local_slot.mutex);
    const synced_slot = local_slot.in_use && local_slot.data.synced;
    const slot_name = local_slot.data.name;
    SpinLockRelease(local_slot.mutex);

    if (synced_slot) {
      ReplicationSlotAcquire(slot_name, true, false);
      ReplicationSlotDropAcquired();
      if (change("sync-drop-keeps-identity")) {
        ereport(
          LOG,
          `dropped replication slot "${slot_name}" of database with OID ${slot_database}`,
        );
        CHECK_FOR_INTERRUPTS();
      }
    }
    UnlockSharedObject();
    if (!change("sync-drop-keeps-identity")) {
      // The entry is free by now, and may be another slot's.
      ereport(
        LOG,
        `dropped replication slot "${local_slot.data.name}" of database with OID ${local_slot.data.database}`,
      );
      CHECK_FOR_INTERRUPTS();
    }
  }
}

/**
 * Reserves WAL for the acquired slot at the remote restart_lsn, or as close to it as is safe.
 * @landmark inlined
 */
function reserve_wal_for_local_slot(restart_lsn: XLogRecPtr): void {
  const slot = MyReplicationSlot!;

  if (change("sync-reserve-floor")) {
    // The lock is not enough: a running restartpoint may already have given up the remote position.
    LWLockAcquire(ReplicationSlotAllocationLock, LW_EXCLUSIVE);
    let min_safe_lsn = GetRedoRecPtr();
    const slot_min_lsn = XLogGetReplicationSlotMinimumLSN();
    if (slot_min_lsn !== InvalidXLogRecPtr) min_safe_lsn = Min(min_safe_lsn, slot_min_lsn);

    SpinLockAcquire(slot.mutex);
    slot.data.restart_lsn = Max(restart_lsn, min_safe_lsn);
    SpinLockRelease(slot.mutex);
    ReplicationSlotsComputeRequiredLSN();

    if (XLogGetLastRemovedSegno() >= XLByteToSeg(slot.data.restart_lsn))
      ereport(
        ERROR,
        `WAL required by replication slot ${slot.data.name} has been removed concurrently`,
      );
    LWLockRelease(ReplicationSlotAllocationLock);
  } else {
    while (true) {
      SpinLockAcquire(slot.mutex);
      slot.data.restart_lsn = restart_lsn;
      SpinLockRelease(slot.mutex);
      ReplicationSlotsComputeRequiredLSN();

      // Until a segment has been removed in this life of the server, only pg_wal can tell.
      let oldest_segno = XLogGetLastRemovedSegno() + 1;
      if (oldest_segno === 1) oldest_segno = XLogGetOldestSegno();
      if (XLByteToSeg(restart_lsn) >= oldest_segno) break;
      restart_lsn = XLogSegNoToRecPtr(oldest_segno);
    }
  }
}

/**
 * Whether replay has met no WAL below the logical level from lsn on.
 * @change sync-checks-decoding-enabled
 * @source logicalctl.c
 */
function StandbyLogicalDecodingEnabledSince(lsn: XLogRecPtr, replay_lsn: XLogRecPtr): boolean {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, replay_lsn)) break;
    if (record.lsn >= lsn && RecordEndsLogicalWal(record)) return false;
  }
  return true;
}

/**
 * Gives the acquired slot the remote one's invalidation. It keeps its restart_lsn.
 * @helper
 */
function CopyRemoteInvalidation(remote_slot: RemoteSlot): void {
  const slot = MyReplicationSlot!;
  SpinLockAcquire(slot.mutex);
  slot.data.invalidated = remote_slot.invalidated;
  SpinLockRelease(slot.mutex);
  ReplicationSlotMarkDirty();
  ReplicationSlotSave();
}

/**
 * For the acquired slot, which an earlier cycle made. Returns false if it stays temporary.
 * @helper
 */
function SynchronizeExistingSlot(remote_slot: RemoteSlot, remote_dbid: Oid): boolean {
  const slot = MyReplicationSlot!;
  const outcome = local<SlotSyncOutcome>();

  if (slot.data.invalidated === RS_INVAL_NONE && remote_slot.invalidated !== RS_INVAL_NONE)
    CopyRemoteInvalidation(remote_slot);
  if (slot.data.invalidated !== RS_INVAL_NONE) {
    if (change("slotsync-skip-reason")) {
      update_slotsync_skip_stats(SS_SKIP_INVALID);
    }
    return true;
  }

  if (slot.data.persistency === RS_TEMPORARY)
    return update_and_persist_local_synced_slot(remote_slot, remote_dbid);

  if (remote_slot.confirmed_lsn < slot.data.confirmed_flush)
    ereport(ERROR, `cannot synchronize local slot "${remote_slot.name}"`, {
      detail: `Local slot's start streaming location LSN(${slot.data.confirmed_flush}) is ahead of remote slot's LSN(${remote_slot.confirmed_lsn}).`,
    });
  update_local_synced_slot(remote_slot, remote_dbid, outcome);
  return true;
}

/**
 * Returns false if the slot has yet to become sync-ready.
 * @landmark inlined
 */
function synchronize_one_slot(remote_slot: RemoteSlot, remote_dbid: Oid): boolean {
  if (!change("slotsync-skip-reason")) {
    if (RemoteSlotIsAheadOfStandby(remote_slot, MyBackendType === B_SLOTSYNC_WORKER ? LOG : ERROR))
      return true;
  }

  let settled = false;
  const existing = SearchNamedReplicationSlot(remote_slot.name, true);
  if (existing !== null) {
    SpinLockAcquire(existing.mutex);
    const synced = existing.data.synced;
    SpinLockRelease(existing.mutex);
    if (!synced)
      ereport(
        ERROR,
        `exiting from slot synchronization because same name slot "${remote_slot.name}" already exists on the standby`,
        { code: "55000" },
      );

    // Once it is acquired, nobody else can invalidate it without signalling this process.
    ReplicationSlotAcquire(remote_slot.name, true, false);
    settled = SynchronizeExistingSlot(remote_slot, remote_dbid);
  } else {
    if (remote_slot.invalidated !== RS_INVAL_NONE) return true;

    // Temporary, so that it keeps its reservations while the remote slot catches up with them.
    ReplicationSlotCreate(
      remote_slot.name,
      true,
      RS_TEMPORARY,
      remote_slot.two_phase,
      remote_slot.failover,
      true,
    );

    if (change("sync-checks-decoding-enabled")) {
      if (!StandbyLogicalDecodingEnabledSince(remote_slot.restart_lsn, GetXLogReplayRecPtr())) {
        ereport(LOG, `could not synchronize replication slot "${remote_slot.name}"`, {
          detail: `Logical decoding was disabled after the remote slot's restart LSN ${remote_slot.restart_lsn}.`,
        });
        ReplicationSlotDropAcquired();
        return false;
      }
    }

    const slot = MyReplicationSlot!;
    SpinLockAcquire(slot.mutex);
    slot.data.database = remote_dbid;
    slot.data.plugin = remote_slot.plugin;
    SpinLockRelease(slot.mutex);

    reserve_wal_for_local_slot(remote_slot.restart_lsn);
    ReserveCatalogXmin();
    settled = update_and_persist_local_synced_slot(remote_slot, remote_dbid);
  }

  ReplicationSlotRelease();
  return settled;
}

/**
 * One cycle. An ERROR abandons the remaining slots. Returns false if one is not yet sync-ready.
 * @landmark
 */
function synchronize_slots(remote_slots: RemoteSlotList, only: RemoteSlotList | null): boolean {
  fetch_remote_slots(remote_slots, only);
  drop_local_obsolete_slots(remote_slots);

  // The lookup below leaves the worker with a catalog snapshot, which replay can conflict with.
  if (MyBackendType === B_SLOTSYNC_WORKER && remote_slots.count > 0) GetTransactionSnapshot();

  let settled = true;
  for (let i = 0; i < remote_slots.count; i++) {
    const remote_slot = remote_slots.slots[i];
    const remote_dbid = get_database_oid(remote_slot.database, false);
    LockSharedObject(remote_dbid);
    if (!synchronize_one_slot(remote_slot, remote_dbid)) settled = false;
    UnlockSharedObject();
  }
  return settled;
}
