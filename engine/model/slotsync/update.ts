/** @source slotsync.c */

enum SlotSyncSkipReason {
  SS_SKIP_NONE,
  SS_SKIP_WAL_NOT_FLUSHED,
  SS_SKIP_WAL_OR_ROWS_REMOVED,
  SS_SKIP_NO_CONSISTENT_SNAPSHOT,
  SS_SKIP_INVALID,
}
const {
  SS_SKIP_NONE,
  SS_SKIP_WAL_NOT_FLUSHED,
  SS_SKIP_WAL_OR_ROWS_REMOVED,
  SS_SKIP_NO_CONSISTENT_SNAPSHOT,
  SS_SKIP_INVALID,
} = SlotSyncSkipReason;

/** What one call of update_local_synced_slot found. */
interface SlotSyncOutcome {
  remote_slot_precedes: boolean;
  found_consistent_snapshot: boolean;
}

/**
 * @change slotsync-skip-reason
 * @source slotfuncs.c
 */
function GetSlotSyncSkipReasonName(reason: SlotSyncSkipReason): Name {
  if (reason === SS_SKIP_WAL_NOT_FLUSHED) return "wal_not_flushed";
  if (reason === SS_SKIP_WAL_OR_ROWS_REMOVED) return "wal_or_rows_removed";
  if (reason === SS_SKIP_NO_CONSISTENT_SNAPSHOT) return "no_consistent_snapshot";
  return reason === SS_SKIP_INVALID ? "slot_invalidated" : "";
}

/** @change slotsync-skip-reason */
function update_slotsync_skip_stats(skip_reason: SlotSyncSkipReason): void {
  const slot = MyReplicationSlot!;
  SpinLockAcquire(slot.mutex);
  if (slot.slotsync_skip_reason !== skip_reason) slot.slotsync_skip_reason = skip_reason;
  SpinLockRelease(slot.mutex);
}

/**
 * A slot must not get ahead of the WAL that the standby would have after a promotion.
 * @helper
 */
function RemoteSlotIsAheadOfStandby(remote_slot: RemoteSlot, elevel: number): boolean {
  const latestFlushPtr = GetStandbyFlushRecPtr();
  if (remote_slot.confirmed_lsn <= latestFlushPtr) return false;
  ereport(
    elevel,
    `skipping slot synchronization because the received slot sync LSN ${remote_slot.confirmed_lsn} for slot "${remote_slot.name}" is ahead of the standby position ${latestFlushPtr}`,
    { code: "55000" },
  );
  CHECK_FOR_INTERRUPTS();
  return true;
}

/** @helper */
function ReportRemoteSlotPrecedes(remote_slot: RemoteSlot): void {
  const data = MyReplicationSlot!.data;
  // Decoding often takes a sync-ready slot past the remote one, which does no harm.
  if (data.persistency !== RS_TEMPORARY) return;
  if (change("sync-data-loss-wording")) {
    ereport(LOG, `could not synchronize replication slot "${remote_slot.name}"`, {
      detail: `Synchronization could lead to data loss, because the remote slot needs WAL at LSN ${remote_slot.restart_lsn} and catalog xmin ${remote_slot.catalog_xmin}, but the standby has LSN ${data.restart_lsn} and catalog xmin ${data.catalog_xmin}.`,
    });
  } else {
    ereport(
      LOG,
      `could not synchronize replication slot "${remote_slot.name}" because remote slot precedes local slot`,
      {
        detail: `The remote slot has LSN ${remote_slot.restart_lsn} and catalog xmin ${remote_slot.catalog_xmin}, but the local slot has LSN ${data.restart_lsn} and catalog xmin ${data.catalog_xmin}.`,
      },
    );
  }
  CHECK_FOR_INTERRUPTS();
}

/** @helper */
function ReportNoConsistentSnapshot(): void {
  const data = MyReplicationSlot!.data;
  if (change("sync-data-loss-wording")) {
    ereport(LOG, `could not synchronize replication slot "${data.name}"`, {
      detail: `Synchronization could lead to data loss, because the standby could not build a consistent snapshot to decode WALs at LSN ${data.restart_lsn}.`,
    });
  } else {
    ereport(LOG, `could not synchronize replication slot "${data.name}"`, {
      detail: `Logical decoding could not find consistent point from local slot's LSN ${data.restart_lsn}.`,
    });
  }
  CHECK_FOR_INTERRUPTS();
}

/** @helper */
function CopyRemotePositions(remote_slot: RemoteSlot): void {
  const slot = MyReplicationSlot!;
  SpinLockAcquire(slot.mutex);
  slot.data.restart_lsn = remote_slot.restart_lsn;
  slot.data.confirmed_flush = remote_slot.confirmed_lsn;
  slot.data.catalog_xmin = remote_slot.catalog_xmin;
  SpinLockRelease(slot.mutex);
}

/**
 * Decodes up to the remote slot's position, which writes the snapshot files that this node needs.
 * Returns whether that counts as an update.
 * @change sync-consistent-snapshot
 * @helper
 */
function FastForwardToRemoteSlot(remote_slot: RemoteSlot, outcome: SlotSyncOutcome): boolean {
  const slot = MyReplicationSlot!;
  const old = local<SlotPositions>();
  GetSlotPositions(slot, old);
  outcome.found_consistent_snapshot = LogicalSlotAdvanceAndCheckSnapState(
    remote_slot.confirmed_lsn,
  );
  if (slot.data.confirmed_flush !== remote_slot.confirmed_lsn)
    ereport(
      ERROR,
      `synchronized confirmed_flush for slot "${remote_slot.name}" differs from remote slot`,
      {
        detail: `Remote slot has LSN ${remote_slot.confirmed_lsn} but local slot has LSN ${slot.data.confirmed_flush}.`,
      },
    );

  if (change("sync-counts-real-updates")) {
    return (
      old.confirmed_flush !== slot.data.confirmed_flush ||
      old.restart_lsn !== slot.data.restart_lsn ||
      old.catalog_xmin !== slot.data.catalog_xmin
    );
  } else {
    return true;
  }
}

/**
 * Returns whether anything differed.
 * @helper
 */
function CopyRemoteConfiguration(remote_slot: RemoteSlot, remote_dbid: Oid): boolean {
  const slot = MyReplicationSlot!;
  SpinLockAcquire(slot.mutex);
  let differs =
    remote_dbid !== slot.data.database ||
    remote_slot.two_phase !== slot.data.two_phase ||
    remote_slot.failover !== slot.data.failover ||
    remote_slot.plugin !== slot.data.plugin;
  if (change("sync-two-phase-at")) {
    if (remote_slot.two_phase_at !== slot.data.two_phase_at) {
      slot.data.two_phase_at = remote_slot.two_phase_at;
      differs = true;
    }
  }
  if (differs) {
    slot.data.plugin = remote_slot.plugin;
    slot.data.database = remote_dbid;
    slot.data.two_phase = remote_slot.two_phase;
    slot.data.failover = remote_slot.failover;
  }
  SpinLockRelease(slot.mutex);
  return differs;
}

/**
 * Brings the acquired slot up to the remote one, if it can. Returns whether it changed.
 * @landmark
 */
function update_local_synced_slot(
  remote_slot: RemoteSlot,
  remote_dbid: Oid,
  outcome: SlotSyncOutcome,
): boolean {
  const slot = MyReplicationSlot!;
  const positions = local<SlotPositions>();
  let updated_xmin_or_lsn = false;
  let skip_reason = SS_SKIP_NONE;

  if (change("slotsync-skip-reason")) {
    if (RemoteSlotIsAheadOfStandby(remote_slot, LOG)) {
      update_slotsync_skip_stats(SS_SKIP_WAL_NOT_FLUSHED);
      return false;
    }
  }

  GetSlotPositions(slot, positions);
  if (
    remote_slot.restart_lsn < positions.restart_lsn ||
    remote_slot.catalog_xmin < positions.catalog_xmin
  ) {
    // The standby may no longer have the WAL or the rows that the remote slot needs.
    if (change("slotsync-skip-reason")) {
      update_slotsync_skip_stats(SS_SKIP_WAL_OR_ROWS_REMOVED);
    }
    ReportRemoteSlotPrecedes(remote_slot);
    outcome.remote_slot_precedes = true;
    if (change("sync-two-phase-at")) {
      return false;
    }
  } else if (
    remote_slot.confirmed_lsn > positions.confirmed_flush ||
    remote_slot.restart_lsn > positions.restart_lsn ||
    remote_slot.catalog_xmin > positions.catalog_xmin
  ) {
    if (change("sync-consistent-snapshot")) {
      // The positions may be copied only if decoding can be consistent at the new restart_lsn.
      if (SnapBuildSnapshotExists(remote_slot.restart_lsn)) {
        CopyRemotePositions(remote_slot);
        outcome.found_consistent_snapshot = true;
        updated_xmin_or_lsn = true;
      } else {
        updated_xmin_or_lsn = FastForwardToRemoteSlot(remote_slot, outcome);
        if (!outcome.found_consistent_snapshot) skip_reason = SS_SKIP_NO_CONSISTENT_SNAPSHOT;
      }
    } else {
      CopyRemotePositions(remote_slot);
      updated_xmin_or_lsn = true;
    }
  }

  if (change("slotsync-skip-reason")) {
    if (skip_reason === SS_SKIP_NO_CONSISTENT_SNAPSHOT) {
      Assert(slot.data.persistency === RS_TEMPORARY);
      ReportNoConsistentSnapshot();
    }
    if (!outcome.remote_slot_precedes) update_slotsync_skip_stats(skip_reason);
  }

  const updated = CopyRemoteConfiguration(remote_slot, remote_dbid) || updated_xmin_or_lsn;
  if (updated) {
    ReplicationSlotMarkDirty();
    ReplicationSlotSave();
  }

  // The new catalog_xmin is on disk, so the primary may now be told of it.
  if (updated_xmin_or_lsn) {
    SpinLockAcquire(slot.mutex);
    slot.effective_catalog_xmin = remote_slot.catalog_xmin;
    SpinLockRelease(slot.mutex);
    ReplicationSlotsComputeRequiredXmin(false);
    ReplicationSlotsComputeRequiredLSN();
  }
  return updated;
}

/**
 * Makes the acquired temporary slot sync-ready, if it can be. Returns whether it now is.
 * @landmark
 */
function update_and_persist_local_synced_slot(remote_slot: RemoteSlot, remote_dbid: Oid): boolean {
  const slot = MyReplicationSlot!;
  const outcome = local<SlotSyncOutcome>();
  update_local_synced_slot(remote_slot, remote_dbid, outcome);

  if (change("slotsync-skip-reason")) {
    if (slot.slotsync_skip_reason !== SS_SKIP_NONE) return false;
  } else {
    if (outcome.remote_slot_precedes) return false;
    if (change("sync-consistent-snapshot")) {
      if (!outcome.found_consistent_snapshot) {
        ReportNoConsistentSnapshot();
        return false;
      }
    }
  }

  ReplicationSlotPersist();
  ereport(LOG, `newly created replication slot "${remote_slot.name}" is sync-ready now`);
  CHECK_FOR_INTERRUPTS();
  return true;
}
