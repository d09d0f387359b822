// The invariants positions-monotonic and rows-retained.

/**
 * To clear it is to invalidate the slot.
 * @invariant positions-monotonic
 * @before store ReplicationSlot.data.restart_lsn
 */
function JudgeRestartLsn(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  if (HasSettledPositions(slot) && lsn !== InvalidXLogRecPtr && lsn < slot.data.restart_lsn)
    violation(
      "positions-monotonic",
      `The restart_lsn of slot "${slot.data.name}" moves back from ${slot.data.restart_lsn} to ${lsn}.`,
    );
}

/**
 * @invariant positions-monotonic
 * @before store ReplicationSlot.data.confirmed_flush
 */
function JudgeConfirmedFlush(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  if (HasSettledPositions(slot) && lsn < slot.data.confirmed_flush)
    violation(
      "positions-monotonic",
      `The confirmed_flush of slot "${slot.data.name}" moves back from ${slot.data.confirmed_flush} to ${lsn}.`,
    );
}

/**
 * @invariant positions-monotonic
 * @before store ReplicationSlot.data.catalog_xmin
 */
function JudgeCatalogXmin(slot: ReplicationSlot, xid: TransactionId): void {
  if (HasSettledPositions(slot) && !IsInvalidator() && xid < slot.data.catalog_xmin)
    violation(
      "positions-monotonic",
      `The catalog_xmin of slot "${slot.data.name}" moves back from ${slot.data.catalog_xmin} to ${xid}.`,
    );
}

function HasSettledPositions(slot: ReplicationSlot): boolean {
  return slot !== slotInCreation && slot.in_use && slot.data.database !== InvalidOid;
}

/** A valid logical slot that has its start point. */
function SlotCanDecode(slot: ReplicationSlot): boolean {
  return (
    slot.in_use &&
    slot.data.database !== InvalidOid &&
    slot.data.invalidated === RS_INVAL_NONE &&
    slot.data.confirmed_flush !== InvalidXLogRecPtr
  );
}

/**
 * No slot has yet to decode a row of a table whose catalog rows are gone. This goes by the
 * transactions, since the slot's own catalog_xmin may be what is wrong.
 * @invariant rows-retained
 * @after store CatalogRowsVacuumed[]
 */
function JudgeRowsRetained(): void {
  JudgeRowsOf(null);
}

/**
 * For one slot, or for all.
 * @invariant
 */
function JudgeRowsOf(only: ReplicationSlot | null): void {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, EndOfHistory)) break;
    if (!IsRowChange(record) || !CatalogRowsRemoved(record)) continue;
    const commit_lsn = TransactionIdGetCommitLSN(record.xact.xid, EndOfHistory);
    for (const slot of replication_slots) {
      if (only !== null && slot !== only) continue;
      if (!SlotCanDecode(slot) || slot.data.database !== record.xact.dbId) continue;
      if (commit_lsn >= slot.data.confirmed_flush)
        violation(
          "rows-retained",
          `The catalog rows of table ${record.xact.relation.relname} are gone, but slot "${slot.data.name}" needs them to decode transaction ${record.xact.xid}, which committed at ${commit_lsn}.`,
        );
    }
  }
}

/**
 * A slot can also take a position whose rows have gone already.
 * @invariant rows-retained
 * @after store ReplicationSlot.data.confirmed_flush
 */
function JudgeStartPoint(slot: ReplicationSlot, old_lsn: XLogRecPtr): void {
  if (old_lsn !== InvalidXLogRecPtr && old_lsn <= slot.data.confirmed_flush) return;

  // Until a vacuum has removed something, not looking at the WAL races with nobody.
  for (let i = 0; i < MAX_XACTS; i++) {
    if (!CatalogRowsVacuumed[i]) continue;
    JudgeRowsOf(slot);
    return;
  }
}

/**
 * While a slot raises the level, every row is logged as decoding needs it.
 * @change effective-wal-level
 * @invariant rows-retained
 * @after store WalFiles.count
 */
function JudgeRowLogged(index: number): void {
  if (wal_level >= WAL_LEVEL_LOGICAL || MyBackendType !== B_BACKEND) return;
  if (!IsRowChange(WalRecords[index]) || LogicalDecodingCtl.xlog_logical_info) return;
  for (const slot of replication_slots) {
    if (SlotCanDecode(slot))
      violation(
        "rows-retained",
        `Slot "${slot.data.name}" is valid, but a row is written without what logical decoding needs.`,
      );
  }
}

/**
 * No slot has yet to read WAL that was written below the logical level.
 * @invariant
 */
function JudgeWalLevelRetained(): void {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, EndOfHistory)) break;
    if (!LowersWalLevel(record)) continue;
    for (const slot of replication_slots) {
      if (SlotCanDecode(slot) && slot.data.restart_lsn <= record.lsn)
        violation(
          "rows-retained",
          `Slot "${slot.data.name}" is valid, but the WAL from ${record.lsn} on was written with a wal_level below logical.`,
        );
    }
  }
}
