// wal-retained.

/** @invariant */
function JudgeReservation(slot: ReplicationSlot): void {
  HistoryOf(slot).reserved = true;

  if (SlotIsOwedWal(slot) && XLByteToSeg(slot.data.restart_lsn) < WalFiles.oldestSegNo) {
    HistoryOf(slot).lost = true;
    violation(
      "wal-retained",
      `Slot "${slot.data.name}" has reserved WAL from ${slot.data.restart_lsn}, which is already removed.`,
    );
  }
}

/**
 * @invariant wal-retained
 * @before store WalFiles.oldestSegNo
 */
function JudgeOldestSegment(segno: XLogSegNo): void {
  if (WalFiles.oldestSegNo !== 0 && segno > WalFiles.oldestSegNo)
    JudgeWalRemoval(WalFiles.oldestSegNo, segno - 1);
}

/**
 * Goes by what a user would see, whatever led to it.
 * @invariant wal-retained
 * @on rest
 */
function JudgeSlotsAtRest(): void {
  if (Postmaster.state !== PM_RUN && Postmaster.state !== PM_HOT_STANDBY) return;

  for (const slot of replication_slots) {
    const restart_lsn = slot.in_use ? slot.data.restart_lsn : InvalidXLogRecPtr;
    if (restart_lsn === InvalidXLogRecPtr || XLByteToSeg(restart_lsn) >= WalFiles.oldestSegNo)
      continue;

    const history = HistoryOf(slot);
    if (slot.data.invalidated !== RS_INVAL_NONE || history.unpromised || history.lost) continue;
    // A creator that is held may yet choose another position.
    if (slot.active_pid !== InvalidPid && !history.reserved) continue;

    violation(
      "wal-retained",
      `Valid slot "${slot.data.name}" needs WAL from ${restart_lsn}, but pg_wal starts at ${XLogSegNoToRecPtr(WalFiles.oldestSegNo)}.`,
    );
  }
}

/**
 * The segments from `first` to `last` are being removed.
 * @invariant
 */
function JudgeWalRemoval(first: XLogSegNo, last: XLogSegNo): void {
  for (const slot of replication_slots) {
    if (!SlotIsOwedWal(slot)) continue;

    const segno = XLByteToSeg(slot.data.restart_lsn);
    if (segno >= first && segno <= last) {
      HistoryOf(slot).lost = true;
      violation(
        "wal-retained",
        `WAL before ${XLogSegNoToRecPtr(last + 1)} is removed, although valid slot "${slot.data.name}" needs it from ${slot.data.restart_lsn}.`,
      );
    }
  }
}
