/** @source slotfuncs.c */

/** What a copy reads of its source, in one spinlock section. */
interface SlotContents {
  data: ReplicationSlotPersistentData;
  effective_xmin: TransactionId;
  effective_catalog_xmin: TransactionId;
}

/** @helper */
function ReadSlotContents(contents: SlotContents, slot: ReplicationSlot): void {
  SpinLockAcquire(slot.mutex);
  copy(contents.data, slot.data);
  contents.effective_xmin = slot.effective_xmin;
  contents.effective_catalog_xmin = slot.effective_catalog_xmin;
  SpinLockRelease(slot.mutex);
}

/**
 * The source is never acquired, so it is read twice: once to reserve its WAL, and again for the
 * values to copy. A `temporary_arg` of -1 and an empty `plugin` mean: as the source.
 * @landmark inlined
 */
function copy_replication_slot(
  src_name: Name,
  dst_name: Name,
  temporary_arg: number,
  plugin: Name,
  logical_slot: boolean,
): void {
  const first = local<SlotContents>();
  const second = local<SlotContents>();

  if (logical_slot) CheckLogicalDecodingRequirements();
  else CheckSlotRequirements();

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  const src = SearchNamedReplicationSlot(src_name, false);
  if (src !== null) ReadSlotContents(first, src);
  LWLockRelease(ReplicationSlotControlLock);

  if (src === null)
    ereport(ERROR, `replication slot "${src_name}" does not exist`, { code: "42704" });
  CheckCopySource(first.data, logical_slot);

  const temporary = temporary_arg < 0 ? first.data.persistency === RS_TEMPORARY : temporary_arg > 0;
  if (plugin === "") plugin = first.data.plugin;

  if (logical_slot)
    create_logical_replication_slot(
      dst_name,
      plugin,
      temporary,
      false,
      false,
      first.data.restart_lsn,
      false,
    );
  else create_physical_replication_slot(dst_name, true, temporary, first.data.restart_lsn);

  ReadSlotContents(second, src);
  RecheckCopySource(first.data, second.data);

  const slot = MyReplicationSlot!;
  SpinLockAcquire(slot.mutex);
  slot.effective_xmin = second.effective_xmin;
  slot.effective_catalog_xmin = second.effective_catalog_xmin;
  slot.data.xmin = second.data.xmin;
  slot.data.catalog_xmin = second.data.catalog_xmin;
  slot.data.restart_lsn = second.data.restart_lsn;
  slot.data.confirmed_flush = second.data.confirmed_flush;
  SpinLockRelease(slot.mutex);

  ReplicationSlotMarkDirty();
  ReplicationSlotsComputeRequiredXmin(false);
  ReplicationSlotsComputeRequiredLSN();
  ReplicationSlotSave();
  Assert(XLogGetLastRemovedSegno() < XLByteToSeg(second.data.restart_lsn));

  if (logical_slot && !temporary) ReplicationSlotPersist();
  emitRow({ slot_name: dst_name, lsn: slot.data.confirmed_flush });

  ReplicationSlotRelease();
}

/** @helper */
function CheckCopySource(src: ReplicationSlotPersistentData, logical_slot: boolean): void {
  const src_islogical = src.database !== InvalidOid;

  // PostgreSQL's two messages name the kinds the wrong way round.
  if (src_islogical && !logical_slot) {
    ereport(
      ERROR,
      `cannot copy physical replication slot "${src.name}" as a logical replication slot`,
      { code: "0A000" },
    );
  }
  if (!src_islogical && logical_slot) {
    ereport(
      ERROR,
      `cannot copy logical replication slot "${src.name}" as a physical replication slot`,
      { code: "0A000" },
    );
  }

  if (src.restart_lsn === InvalidXLogRecPtr) {
    ereport(ERROR, "cannot copy a replication slot that doesn't reserve WAL", { code: "55000" });
  }

  if (change("copy-rejects-invalid")) {
    if (src.invalidated !== RS_INVAL_NONE) {
      ereport(ERROR, `cannot copy invalidated replication slot "${src.name}"`, { code: "55000" });
    }
  }
}

function RecheckCopySource(
  first: ReplicationSlotPersistentData,
  second: ReplicationSlotPersistentData,
): void {
  const src_islogical = first.database !== InvalidOid;
  const copy_islogical = second.database !== InvalidOid;

  if (
    second.restart_lsn < first.restart_lsn ||
    src_islogical !== copy_islogical ||
    second.name !== first.name
  ) {
    ereport(ERROR, `could not copy replication slot "${first.name}"`, {
      detail: "The source replication slot was modified incompatibly during the copy operation.",
    });
  }

  if (src_islogical && second.confirmed_flush === InvalidXLogRecPtr) {
    ereport(ERROR, `cannot copy unfinished logical replication slot "${first.name}"`, {
      code: "0A000",
      hint: "Retry when the source replication slot's confirmed_flush_lsn is valid.",
    });
  }

  if (change("copy-rejects-invalid")) {
    if (second.invalidated !== RS_INVAL_NONE) {
      ereport(ERROR, `cannot copy replication slot "${first.name}"`, {
        detail: "The source replication slot was invalidated during the copy operation.",
      });
    }
  }
}

/**
 * Creates a physical slot at another's position.
 * @sql pg_copy_physical_replication_slot(src_slot_name slot, dst_slot_name slot) -> (slot_name
 *   name, lsn pg_lsn) passing(-1)
 * @sql pg_copy_physical_replication_slot(src_slot_name slot, dst_slot_name slot, temporary boolean)
 *   -> (slot_name name, lsn pg_lsn)
 */
function pg_copy_physical_replication_slot(
  src_name: Name,
  dst_name: Name,
  temporary: number,
): void {
  copy_replication_slot(src_name, dst_name, temporary, "", false);
}

/**
 * Creates a logical slot at another's positions.
 * @sql pg_copy_logical_replication_slot(src_slot_name slot, dst_slot_name slot) -> (slot_name name,
 *   lsn pg_lsn) passing(-1)
 * @sql pg_copy_logical_replication_slot(src_slot_name slot, dst_slot_name slot, temporary boolean,
 *   plugin plugin = null) -> (slot_name name, lsn pg_lsn)
 */
function pg_copy_logical_replication_slot(
  src_name: Name,
  dst_name: Name,
  temporary: number,
  plugin: Name,
): void {
  copy_replication_slot(src_name, dst_name, temporary, plugin, true);
}
