// What must be true of the slots after a restart.

/**
 * A physical walsender outlives the shutdown checkpoint, so its slot's position is not promised.
 * @invariant
 */
function NotePositionsAtShutdown(): void {
  for (const slot of replication_slots) {
    if (!slot.in_use || slot.data.persistency !== RS_PERSISTENT || slot.active_pid !== InvalidPid)
      continue;

    HistoryOf(slot).shutdown_restart_lsn = slot.data.restart_lsn;
    HistoryOf(slot).shutdown_confirmed_flush = slot.data.confirmed_flush;
  }
}

/**
 * Shared memory is about to be lost.
 * @invariant
 * @on stop
 */
function NoteSlotsAtStop(): void {
  JudgeStop();

  for (const slot of replication_slots) {
    if (!slot.in_use) continue;
    const history = HistoryOf(slot);

    if (slot.data.invalidated !== RS_INVAL_NONE) history.invalid_at_stop = slot.data.invalidated;
    clear(GivenUpBy(slot).left);

    if (ControlFile.state !== DB_SHUTDOWNED) {
      history.shutdown_restart_lsn = InvalidXLogRecPtr;
      history.shutdown_confirmed_flush = InvalidXLogRecPtr;
    }
  }

  clear(failures);
  clear(xminDebts);
  clear(walCutoff);
}

/**
 * @invariant
 * @after store XLogCtl.recoveryDone
 */
function JudgeRecoveredPrimary(): void {
  if (XLogCtl.recoveryDone && !StandbyMode) JudgeRestoredSlots();
}

/**
 * @invariant
 * @after store Postmaster.reachedConsistency
 */
function JudgeConsistentStandby(): void {
  if (Postmaster.reachedConsistency) JudgeRestoredSlots();
}

/**
 * The startup process sets its timeline when it has replayed all that it will.
 * @invariant rows-retained, sync-ready-usable, no-lost-changes
 * @after store XLogCtl.InsertTimeLineID
 */
function JudgeEndOfReplay(): void {
  if (MyBackendType !== B_STARTUP) return;

  JudgeRowsRetained();
  JudgeWalLevelRetained();
  if (StandbyMode) {
    JudgeSyncedSlotsAtPromotion();
    NoteFailover(XLogRecoveryCtl.lastReplayedEndRecPtr);
  }
}

/**
 * When a primary's recovery has ended, or a standby has become consistent.
 * @invariant
 */
function JudgeRestoredSlots(): void {
  JudgePromisesKept();

  for (const slot of replication_slots) {
    if (!slot.in_use) continue;
    const history = HistoryOf(slot);

    history.reserved = true;
    if (slot.data.invalidated === RS_INVAL_NONE) JudgeRestoredValidSlot(slot, history);

    history.invalid_at_stop = RS_INVAL_NONE;
    history.shutdown_restart_lsn = InvalidXLogRecPtr;
    history.shutdown_confirmed_flush = InvalidXLogRecPtr;
  }
}

function JudgeRestoredValidSlot(slot: ReplicationSlot, history: SlotHistory): void {
  const data = slot.data;

  if (history.invalid_at_stop !== RS_INVAL_NONE) {
    violation(
      "invalidation-final",
      `Slot "${data.name}" was invalid (${NameOfCause(history.invalid_at_stop)}) before the restart, and is valid after it.`,
    );
  }

  if (SlotIsOwedWal(slot) && XLByteToSeg(data.restart_lsn) < WalFiles.oldestSegNo) {
    history.lost = true;
    violation(
      "wal-retained",
      `After the restart, valid slot "${data.name}" needs WAL from ${data.restart_lsn}, but pg_wal starts at ${XLogSegNoToRecPtr(WalFiles.oldestSegNo)}.`,
    );
  }

  if (data.restart_lsn < history.shutdown_restart_lsn) {
    violation(
      "clean-restart-keeps-positions",
      `A clean restart took the restart_lsn of slot "${data.name}" back from ${history.shutdown_restart_lsn} to ${data.restart_lsn}.`,
    );
  } else if (data.confirmed_flush < history.shutdown_confirmed_flush) {
    violation(
      "clean-restart-keeps-positions",
      `A clean restart took the confirmed_flush of slot "${data.name}" back from ${history.shutdown_confirmed_flush} to ${data.confirmed_flush}.`,
    );
  }
}
