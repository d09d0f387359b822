// Harm that a user would see once nothing moves, whatever led to it.

/** Whether no process is stopped in the middle of its work. */
function NodeIsQuiet(): boolean {
  if (Postmaster.state !== PM_RUN && Postmaster.state !== PM_HOT_STANDBY) return false;
  if (anyProcessHeld()) return false;

  for (const proc of allProcs) {
    if (proc.injectionWait !== "") return false;
  }
  return true;
}

/**
 * @invariant no-leaked-owner, resources-freed, no-deadlock
 * @on rest
 */
function JudgeQuietNode(): void {
  if (!NodeIsQuiet()) return;

  for (const slot of replication_slots) {
    if (!slot.in_use) continue;
    JudgeAbandonedSlot(slot);
    JudgeForgottenSave(slot);
  }
  JudgeStandbyWaiters();
}

function JudgeAbandonedSlot(slot: ReplicationSlot): void {
  if (slot.data.persistency === RS_PERSISTENT || slot.active_pid !== InvalidPid) return;

  violation(
    "no-leaked-owner",
    `Slot "${slot.data.name}" was to end with its owner, and lives on without one.`,
  );
}

/** A slot that has moved without a dirty mark is never saved, and may keep WAL for its state file. */
function JudgeForgottenSave(slot: ReplicationSlot): void {
  if (slot.dirty || slot.data.invalidated !== RS_INVAL_NONE) return;

  const saved = DirectoryOf(slot).state.restart_lsn;
  const segno = XLByteToSeg(saved);
  if (saved === InvalidXLogRecPtr || saved !== XLogCtl.replicationSlotMinLSN) return;
  if (segno >= XLByteToSeg(slot.data.restart_lsn) || segno >= XLByteToSeg(XLogCtl.RedoRecPtr))
    return;
  for (const other of replication_slots) {
    if (other.in_use && other.data.restart_lsn === saved) return;
  }

  violation(
    "resources-freed",
    `Slot "${slot.data.name}" is at ${slot.data.restart_lsn} and still keeps WAL from ${saved}. It is not dirty, so no checkpoint will save it and free that.`,
  );
}

/** A session polls while it waits for the standbys. A walsender relies on their wake-up. */
function JudgeStandbyWaiters(): void {
  const listed = synchronized_standby_slots_config;
  let confirmed = 0;

  for (const slot of replication_slots) {
    if (!slot.in_use || slot.data.database !== InvalidOid) continue;
    if (slot.data.invalidated !== RS_INVAL_NONE || slot.data.restart_lsn < WalFiles.end) continue;
    for (let i = 0; i < listed.nslotnames; i++) {
      if (listed.slot_names[i] === slot.data.name) confirmed++;
    }
  }
  if (confirmed === 0 || confirmed < listed.nslotnames) return;

  for (let i = 0; i < MAX_PROCS; i++) {
    if (!WalSndCtl.wal_confirm_rcv_cv.queued[i] || allProcs[i].backendType !== B_WAL_SENDER)
      continue;

    violation(
      "no-deadlock",
      `The walsender with PID ${allProcs[i].pid} waits for the standbys, which have confirmed all WAL. It has missed their wake-up.`,
    );
  }
}
