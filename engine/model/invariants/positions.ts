// The invariants positions-monotonic and rows-retained.

interface SlotPositions {
  restart_lsn: XLogRecPtr;
  confirmed_flush: XLogRecPtr;
  catalog_xmin: TransactionId;
}

/**
 * @invariant positions-monotonic
 * @after store ReplicationSlot.data.restart_lsn
 */
function JudgeRestartLsn(slot: ReplicationSlot, was: XLogRecPtr): void {
  const old = local<SlotPositions>();
  old.restart_lsn = was;
  // To clear it is to invalidate the slot.
  if (HasSettledPositions(slot) && slot.data.restart_lsn !== InvalidXLogRecPtr)
    JudgePositions(slot, old);
}

/**
 * @invariant positions-monotonic
 * @after store ReplicationSlot.data.confirmed_flush
 */
function JudgeConfirmedFlush(slot: ReplicationSlot, was: XLogRecPtr): void {
  const old = local<SlotPositions>();
  old.confirmed_flush = was;
  if (HasSettledPositions(slot)) JudgePositions(slot, old);
}

/**
 * @invariant positions-monotonic
 * @after store ReplicationSlot.data.catalog_xmin
 */
function JudgeCatalogXmin(slot: ReplicationSlot, was: TransactionId): void {
  const old = local<SlotPositions>();
  old.catalog_xmin = was;
  if (HasSettledPositions(slot) && !IsInvalidator()) JudgePositions(slot, old);
}

function HasSettledPositions(slot: ReplicationSlot): boolean {
  return slot !== slotInCreation && slot.in_use && slot.data.database !== InvalidOid;
}

/**
 * A logical slot has just been written to, and had the positions `old` before.
 * @invariant
 */
function JudgePositions(slot: ReplicationSlot, old: SlotPositions): void {
  const data = slot.data;
  if (data.restart_lsn < old.restart_lsn)
    violation(
      "positions-monotonic",
      `The restart_lsn of slot "${data.name}" moves back from ${old.restart_lsn} to ${data.restart_lsn}.`,
    );
  if (data.confirmed_flush < old.confirmed_flush)
    violation(
      "positions-monotonic",
      `The confirmed_flush of slot "${data.name}" moves back from ${old.confirmed_flush} to ${data.confirmed_flush}.`,
    );
  if (data.catalog_xmin < old.catalog_xmin)
    violation(
      "positions-monotonic",
      `The catalog_xmin of slot "${data.name}" moves back from ${old.catalog_xmin} to ${data.catalog_xmin}.`,
    );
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
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, EndOfHistory)) break;
    if (record.kind !== XLOG_HEAP_INSERT || !CatalogRowsRemoved(record)) continue;
    const commit_lsn = TransactionIdGetCommitLSN(record.xact.xid, EndOfHistory);
    for (const slot of replication_slots) {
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
