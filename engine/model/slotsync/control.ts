/** @source slotsync.c */

interface SlotSyncCtxStruct {
  mutex: slock_t;
  /** Whom promotion must signal. */
  pid: Pid;
  /** Promotion has begun, so that no sync may start. */
  stopSignaled: boolean;
  syncing: boolean;
}

const SlotSyncCtx = shared<SlotSyncCtxStruct>();

/** Whether this very process is the one that syncs. */
let syncing_slots = false;

function IsSyncingReplicationSlots(): boolean {
  return syncing_slots;
}

function ValidateSlotSyncParams(elevel: number): boolean {
  if (change("effective-wal-level")) {
    if (!LogicalDecodingCtl.logical_decoding_enabled) {
      ereport(
        elevel,
        'replication slot synchronization requires "effective_wal_level" >= "logical" on the primary',
        {
          code: "22023",
          hint: 'To enable logical decoding on primary, set "wal_level" >= "logical" or create at least one logical slot when "wal_level" = "replica".',
        },
      );
      return false;
    }
  } else if (wal_level < WAL_LEVEL_LOGICAL) {
    if (!change("sync-spares-postmaster")) {
      elevel = ERROR;
    }
    ereport(elevel, 'replication slot synchronization requires "wal_level" >= "logical"', {
      code: "22023",
    });
    return false;
  }

  if (PrimarySlotName === "")
    ereport(elevel, 'replication slot synchronization requires "primary_slot_name" to be set', {
      code: "22023",
    });
  else if (!hot_standby_feedback)
    ereport(
      elevel,
      'replication slot synchronization requires "hot_standby_feedback" to be enabled',
      { code: "22023" },
    );
  else if (PrimaryConnInfo === "")
    ereport(elevel, 'replication slot synchronization requires "primary_conninfo" to be set', {
      code: "22023",
    });
  else return true;
  return false;
}

function CheckAndGetDbnameFromConninfo(): Name {
  if (PrimaryConnInfoDbname === "")
    ereport(
      ERROR,
      'replication slot synchronization requires "dbname" to be specified in "primary_conninfo"',
      { code: "22023" },
    );
  return PrimaryConnInfoDbname;
}

/** @helper */
function ConnectToPrimary(application_name: Name): void {
  if (libpqrcv_connect(cluster_name, application_name)) return;
  if (change("connection-errors-name-the-process")) {
    ereport(
      ERROR,
      `synchronization worker "${cluster_name === "" ? "" : `${cluster_name}_`}${application_name}" could not connect to the primary server: Connection refused`,
      { code: "08006" },
    );
  } else {
    ereport(ERROR, "could not connect to the primary server: Connection refused", {
      code: "08006",
    });
  }
}

/** Becomes the node's one syncer. */
function check_and_set_sync_info(sync_process_pid: Pid): void {
  SpinLockAcquire(SlotSyncCtx.mutex);
  const stopSignaled = SlotSyncCtx.stopSignaled;
  syncing_slots = !stopSignaled && !SlotSyncCtx.syncing;
  if (syncing_slots) {
    SlotSyncCtx.syncing = true;
    SlotSyncCtx.pid = sync_process_pid;
  }
  SpinLockRelease(SlotSyncCtx.mutex);

  if (stopSignaled) {
    if (change("sync-stop-interrupt")) {
      if (MyBackendType === B_SLOTSYNC_WORKER) proc_exit(0);
      ereport(
        ERROR,
        "replication slot synchronization will not start because promotion was triggered",
        { code: "55000" },
      );
    } else {
      ereport(ERROR, "cannot synchronize replication slots when standby promotion is ongoing", {
        code: "55000",
      });
    }
  }
  if (!syncing_slots)
    ereport(ERROR, "cannot synchronize replication slots concurrently", { code: "55000" });
}

function reset_syncing_flag(): void {
  SpinLockAcquire(SlotSyncCtx.mutex);
  SlotSyncCtx.syncing = false;
  SlotSyncCtx.pid = InvalidPid;
  SpinLockRelease(SlotSyncCtx.mutex);
  syncing_slots = false;
}

/**
 * At process exit, once its slots are released: promotion goes on as soon as the flag is clear.
 * @helper
 */
function SlotSyncShmemExit(): void {
  libpqrcv_disconnect();
  if (!syncing_slots) return;
  reset_syncing_flag();
  // The worker's own callback has cleaned up already, and then every process's does.
  if (MyBackendType === B_SLOTSYNC_WORKER) ReplicationSlotCleanup(false);
}

/** Promotion has asked this process to stop syncing. */
function ProcessSlotSyncMessage(): void {
  if (MyBackendType === B_SLOTSYNC_WORKER) {
    ereport(
      LOG,
      "replication slot synchronization worker will stop because promotion is triggered",
    );
    proc_exit(0);
  }
  if (IsSyncingReplicationSlots())
    ereport(ERROR, "replication slot synchronization will stop because promotion is triggered", {
      code: "55000",
    });
}

/** The idle timeout must not count the time that synced slots spent on a standby. */
function update_synced_slots_inactive_since(): void {
  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const s of replication_slots) {
    if (s.in_use && s.data.synced) ReplicationSlotSetInactiveSince(s, GetCurrentTimestamp(), true);
  }
  LWLockRelease(ReplicationSlotControlLock);
}

/**
 * In the startup process, at promotion: stops the syncer and waits until it has cleaned up.
 * @landmark
 */
function ShutDownSlotSync(): void {
  SpinLockAcquire(SlotSyncCtx.mutex);
  SlotSyncCtx.stopSignaled = true;
  const syncing = SlotSyncCtx.syncing;
  const sync_process_pid = SlotSyncCtx.pid;
  SpinLockRelease(SlotSyncCtx.mutex);

  if (sync_process_pid !== InvalidPid) {
    if (change("sync-stop-interrupt")) {
      SendProcSignal(sync_process_pid, PROCSIG_SLOTSYNC_MESSAGE);
    } else if (change("sync-stop-flag")) {
      kill(sync_process_pid, SIGUSR1);
    } else {
      kill(sync_process_pid, SIGINT);
    }
  }
  if (syncing)
    waitUntil(
      () => !SlotSyncCtx.syncing,
      "IPC:ReplicationSlotsyncShutdown",
      () => sync_process_pid,
    );
  update_synced_slots_inactive_since();
}
