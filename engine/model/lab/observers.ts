// What the lab shows of a node. Nothing here takes a lock or counts as a step.

/** @observer */
function DescribeNode(): void {
  const up = Postmaster.state !== PM_DOWN;
  const standby = DataDirectory.standby_signal;

  emitRow({
    state: !up ? "down" : standby ? "standby" : "primary",
    wal_end_lsn: WalFiles.end,
    replay_lsn: up && standby ? XLogRecoveryCtl.lastReplayedEndRecPtr : null,
    redo_lsn:
      XLogCtl.RedoRecPtr !== InvalidXLogRecPtr
        ? XLogCtl.RedoRecPtr
        : ControlFile.checkPointCopy.redo,
    slot_minimum_lsn: XLogCtl.replicationSlotMinLSN,
    oldest_segment: WalFiles.oldestSegNo,
  });

  for (const dir of pg_replslot) {
    if (!dir.exists || dir.state.persistency !== RS_PERSISTENT) continue;

    const restart_lsn = dir.state.restart_lsn;
    emitRow({
      slot_name: dir.state.name,
      restart_lsn: restart_lsn,
      invalidation_reason: GetSlotInvalidationCauseName(dir.state.invalidated),
      wal_present:
        restart_lsn === InvalidXLogRecPtr ? null : XLByteToSeg(restart_lsn) >= WalFiles.oldestSegNo,
    });
  }
}

/**
 * @observer
 * @facts SlotFactsRow
 */
function DescribeSlots(): void {
  const seen = local<SlotSnapshot>();

  for (const slot of replication_slots) {
    if (!slot.in_use) continue;

    TakeSlotSnapshot(seen, slot);
    seen.walstate = ObservedWalState(slot);
    ComputeSafeWalSize(
      seen,
      GetXLogWriteRecPtr(),
      ActiveConfig.max_slot_wal_keep_size,
      ActiveConfig.wal_keep_size,
    );
    EmitSlotRow(seen);
  }
}

/** The wal_status that a new session would be shown now. */
function ObservedWalState(slot: ReplicationSlot): WALAvailability {
  const restart_lsn = slot.data.restart_lsn;
  let state = WALAVAIL_REMOVED;

  if (slot.data.invalidated === RS_INVAL_NONE) {
    if (restart_lsn === InvalidXLogRecPtr) return WALAVAIL_INVALID_LSN;

    const currpos = GetXLogWriteRecPtr();
    const currSeg = XLByteToSeg(currpos);
    const minimum = XLogCtl.replicationSlotMinLSN;
    let kept = minimum === InvalidXLogRecPtr ? currSeg : Min(XLByteToSeg(minimum), currSeg);

    if (ActiveConfig.max_slot_wal_keep_size >= 0)
      kept = Max(kept, currSeg - ActiveConfig.max_slot_wal_keep_size);
    kept = Min(kept, currSeg - ActiveConfig.wal_keep_size);
    state = ClassifySegment(
      XLByteToSeg(restart_lsn),
      currSeg - ActiveConfig.max_wal_size - 1,
      kept,
      XLogCtl.lastRemovedSegNo,
    );
  }

  const owned = slot.active_pid !== InvalidPid && restart_lsn !== InvalidXLogRecPtr;
  return state === WALAVAIL_REMOVED && owned ? WALAVAIL_UNRESERVED : state;
}
