/** @source slotsync.c */

/** A change to any setting that sync depends on ends the worker, or fails the SQL function. */
function slotsync_reread_config(): void {
  const old_primary_conninfo = PrimaryConnInfo;
  const old_primary_slotname = PrimarySlotName;
  const old_sync_replication_slots = sync_replication_slots;
  const old_hot_standby_feedback = hot_standby_feedback;
  MyProc!.signals.ConfigReloadPending = false;
  ProcessConfigFile();

  const switched = old_sync_replication_slots !== sync_replication_slots;
  if (
    !switched &&
    old_primary_conninfo === PrimaryConnInfo &&
    old_primary_slotname === PrimarySlotName &&
    old_hot_standby_feedback === hot_standby_feedback
  )
    return;

  if (MyBackendType !== B_SLOTSYNC_WORKER)
    ereport(ERROR, "replication slot synchronization will stop because of a parameter change", {
      code: "22023",
    });
  if (!switched) {
    ereport(
      LOG,
      "replication slot synchronization worker will restart because of a parameter change",
    );
    SlotSyncWorkerMayRestartAtOnce();
  } else if (change("sync-stop-interrupt")) {
    ereport(
      LOG,
      'replication slot synchronization worker will stop because "sync_replication_slots" is disabled',
    );
  } else {
    ereport(
      LOG,
      'replication slot synchronization worker will shut down because "sync_replication_slots" is disabled',
    );
  }
  proc_exit(0);
}

function ProcessSlotSyncInterrupts(): void {
  CHECK_FOR_INTERRUPTS();
  if (!change("sync-stop-interrupt")) {
    if (change("sync-stop-flag")) {
      if (SlotSyncCtx.stopSignaled && MyBackendType === B_SLOTSYNC_WORKER) {
        ereport(
          LOG,
          "replication slot synchronization worker is shutting down because promotion is triggered",
        );
        proc_exit(0);
      }
    } else if (MyProc!.signals.ShutdownRequestPending) {
      ereport(LOG, "replication slot synchronization worker is shutting down on receiving SIGINT");
      proc_exit(0);
    }
  }
  if (MyProc!.signals.ConfigReloadPending) slotsync_reread_config();
}

/** The nap between cycles. Whatever its length, it lasts until the scenario's next step. */
function wait_for_slot_activity(): void {
  if (change("sync-stop-flag")) {
    if (!change("sync-stop-interrupt")) {
      // Promotion sets the latch, which also ends a nap that has yet to begin.
      const proc = MyProc!;
      proc.timerRunning = true;
      idleUntil(
        () =>
          !proc.timerRunning ||
          InterruptPending() ||
          proc.signals.ConfigReloadPending ||
          (SlotSyncCtx.stopSignaled && MyBackendType === B_SLOTSYNC_WORKER),
        "Activity:ReplicationSlotsyncMain",
      );
      return;
    }
  }
  WaitForTimeout("Activity:ReplicationSlotsyncMain");
}

function ReplSlotSyncWorkerMain(): void {
  const remote_slots = local<RemoteSlotList>();
  try {
    check_and_set_sync_info(MyProcPid);
    ereport(LOG, "slot sync worker started");
    ConnectToDatabase(CheckAndGetDbnameFromConninfo());
    ConnectToPrimary("slotsync worker");
    validate_remote_info();

    while (true) {
      ProcessSlotSyncInterrupts();
      synchronize_slots(remote_slots, null);
      SnapshotResetXmin();
      clear(remote_slots);
      wait_for_slot_activity();
    }
  } catch {
    EmitErrorReport();
    proc_exit(0);
  }
}

/**
 * Syncs until every slot of the first answer is sync-ready.
 * @change sync-function-retries
 * @helper
 */
function SynchronizeUntilPersistent(): void {
  const first_answer = local<RemoteSlotList>();
  const remote_slots = local<RemoteSlotList>();
  ProcessSlotSyncInterrupts();
  let settled = synchronize_slots(first_answer, null);
  while (!settled) {
    clear(remote_slots);
    wait_for_slot_activity();
    ProcessSlotSyncInterrupts();
    settled = synchronize_slots(remote_slots, first_answer);
  }
}

function SyncReplicationSlots(): void {
  try {
    if (change("sync-stop-interrupt")) {
      check_and_set_sync_info(MyProcPid);
    } else {
      check_and_set_sync_info(InvalidPid);
    }
    validate_remote_info();

    if (change("sync-function-retries")) {
      SynchronizeUntilPersistent();
    } else {
      const remote_slots = local<RemoteSlotList>();
      synchronize_slots(remote_slots, null);
    }
  } catch {
    slotsync_failure_callback();
    PG_RE_THROW();
  }

  // Unlike the worker, the function does not keep the slots that are still temporary.
  ReplicationSlotCleanup(true);
  reset_syncing_flag();
}

/** It runs before the transaction aborts, so with any LWLock that the error left held. */
function slotsync_failure_callback(): void {
  if (MyReplicationSlot !== null) ReplicationSlotRelease();
  ReplicationSlotCleanup(true);
  if (syncing_slots) reset_syncing_flag();
  libpqrcv_disconnect();
}

/**
 * On a standby, copies the primary's failover slots.
 * @source slotfuncs.c
 * @sql pg_sync_replication_slots() -> void
 */
function pg_sync_replication_slots(): void {
  if (!RecoveryInProgress())
    ereport(ERROR, "replication slots can only be synchronized to a standby server", {
      code: "55000",
    });
  ValidateSlotSyncParams(ERROR);
  CheckAndGetDbnameFromConninfo();
  ConnectToPrimary("slotsync");
  SyncReplicationSlots();
  libpqrcv_disconnect();
}
