// The catalog rows' side of resources-freed, and the warnings about them.

/**
 * A session without a slot reads the slots' horizon only to vacuum.
 * @invariant
 * @after load procArray.replication_slot_catalog_xmin
 */
function JudgeHorizonRead(published: TransactionId): void {
  const horizons = local<ComputeXidHorizonsResult>();
  if (MyBackendType !== B_BACKEND || MyReplicationSlot !== null) return;

  let oldest = TransactionIdOlder(
    TransamVariables.latestCompletedXid + 1,
    procArray.replication_slot_xmin,
  );
  for (const proc of allProcs)
    oldest = TransactionIdOlder(oldest, TransactionIdOlder(proc.xmin, proc.xid));
  oldest = TransactionIdOlder(oldest, OldestXidInProcArray());

  horizons.slot_catalog_xmin = published;
  horizons.shared_oldest_nonremovable_raw = oldest;
  JudgeVacuumHorizon(horizons);
}

/**
 * @invariant
 * @after store procArray.replication_slot_catalog_xmin
 */
function NoteHorizonPublished(): void {
  if (failures.excused) failures.excused = false;
}

interface XminDebts {
  /** How many processes have dropped a slot with a catalog_xmin, and are still at work. */
  droppers: number;
}

const xminDebts = ghost<XminDebts>();
let droppedXmin = false;

/**
 * @invariant
 * @before store ReplicationSlot.in_use
 */
function NoteXminDropped(slot: ReplicationSlot, in_use: boolean): void {
  if (in_use || droppedXmin || slot.effective_catalog_xmin === InvalidTransactionId) return;

  droppedXmin = true;
  xminDebts.droppers++;
}

/**
 * @invariant
 * @on idle
 * @before store PGPROC.pid
 */
function NoteDropperDone(): void {
  if (droppedXmin) xminDebts.droppers--;
  droppedXmin = false;
}

/**
 * A vacuum has computed its horizons. An invalidation that slot sync copied is exempt, as
 * PostgreSQL recomputes nothing for it.
 * @invariant
 */
function JudgeVacuumHorizon(horizons: ComputeXidHorizonsResult): void {
  const published = horizons.slot_catalog_xmin;
  let limit = horizons.shared_oldest_nonremovable_raw;
  let culprit: Name = "";
  // Whoever works on a slot may be about to publish another horizon.
  let explained = false;

  WarnOfStaleXmin(published);

  // The checkpointer may be between an invalidation and its recomputation.
  if (CheckpointerShmem.ckpt_started !== CheckpointerShmem.ckpt_done || failures.excused) return;

  for (const slot of replication_slots) {
    if (!slot.in_use) continue;

    if (slot.active_pid !== InvalidPid || slot.data.synced) explained = true;

    if (slot.data.invalidated === RS_INVAL_NONE)
      limit = TransactionIdOlder(limit, slot.effective_catalog_xmin);
    else if (slot.effective_catalog_xmin === published && !slot.data.synced)
      culprit = slot.data.name;
  }

  if (published === InvalidTransactionId || !CatalogRowsDied(published, limit)) return;

  if (culprit !== "") {
    violation(
      "resources-freed",
      `VACUUM leaves dead catalog rows that nothing needs, because invalid slot "${culprit}" still holds catalog_xmin at ${published}.`,
    );
  } else if (!explained && xminDebts.droppers === 0) {
    violation(
      "resources-freed",
      `VACUUM leaves dead catalog rows that nothing needs, because the slots' catalog_xmin is still ${published}, where no slot is.`,
    );
  }
}

/** Whether a transaction from `first` up to `limit` has deleted catalog rows of this database. */
function CatalogRowsDied(first: TransactionId, limit: TransactionId): boolean {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, EndOfHistory)) break;

    const xid = record.xact.xid;
    if (!record.xact.dropped || record.xact.dbId !== MyDatabaseId) continue;
    if (xid >= first && xid < limit && TransactionIdDidCommit(xid, EndOfHistory)) return true;
  }
  return false;
}

/**
 * A vacuum is using `published` as the slots' catalog_xmin.
 * @observer
 */
function WarnOfStaleXmin(published: TransactionId): void {
  for (const slot of replication_slots) {
    if (!slot.in_use || slot.data.invalidated !== RS_INVAL_NONE) continue;

    const needed = slot.effective_catalog_xmin;
    if (TransactionIdOlder(published, needed) === published) continue;

    warning(
      "stale-xmin",
      `The slots' catalog_xmin is ${published === InvalidTransactionId ? "unset" : `${published}`}, but slot "${slot.data.name}" needs catalog rows from transaction ${needed} on.`,
    );
  }
}

/**
 * @observer
 * @after store CatalogRowsVacuumed[]
 */
function WarnOfDiskImagesWithoutRows(): void {
  for (const dir of pg_replslot) {
    const image = dir.state;
    if (!dir.exists || image.persistency !== RS_PERSISTENT || image.invalidated !== RS_INVAL_NONE)
      continue;

    if (image.database !== InvalidOid && NeedsRemovedCatalogRows(image)) {
      warning(
        "disk-image-without-rows",
        `On disk, slot "${image.name}" is valid at ${image.confirmed_flush}, but catalog rows that it needs from there are gone. A crash now would restore it like that.`,
      );
    }
  }
}

function NeedsRemovedCatalogRows(image: ReplicationSlotPersistentData): boolean {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, EndOfHistory)) break;
    if (!IsRowChange(record) || record.xact.dbId !== image.database) continue;

    const commit_lsn = TransactionIdGetCommitLSN(record.xact.xid, EndOfHistory);
    if (commit_lsn >= image.confirmed_flush && CatalogRowsRemoved(record)) return true;
  }
  return false;
}
