/** @source slotfuncs.c */

/** Leaves the new slot acquired. A copy passes the position of its source. */
function create_physical_replication_slot(
  name: Name,
  immediately_reserve: boolean,
  temporary: boolean,
  restart_lsn: XLogRecPtr,
): void {
  ReplicationSlotCreate(name, false, temporary ? RS_TEMPORARY : RS_PERSISTENT, false, false, false);
  if (!immediately_reserve) return;

  if (restart_lsn === InvalidXLogRecPtr) ReplicationSlotReserveWal();
  else MyReplicationSlot!.data.restart_lsn = restart_lsn;

  ReplicationSlotMarkDirty();
  ReplicationSlotSave();
}

/**
 * Creates a physical slot, which keeps WAL from the last redo point if it reserves at once.
 * @sql pg_create_physical_replication_slot(slot_name slot, immediately_reserve boolean = false,
 *   temporary boolean = false) -> (slot_name name, lsn pg_lsn)
 */
function pg_create_physical_replication_slot(
  slot_name: Name,
  immediately_reserve: boolean,
  temporary: boolean,
): void {
  CheckSlotRequirements();

  create_physical_replication_slot(slot_name, immediately_reserve, temporary, InvalidXLogRecPtr);
  emitRow({ slot_name: slot_name, lsn: MyReplicationSlot!.data.restart_lsn });

  ReplicationSlotRelease();
}

/** Leaves the new slot acquired, and ephemeral unless it is temporary, so that an error drops it. */
function create_logical_replication_slot(
  name: Name,
  plugin: Name,
  temporary: boolean,
  two_phase: boolean,
  failover: boolean,
  restart_lsn: XLogRecPtr,
  find_startpoint: boolean,
): void {
  ReplicationSlotCreate(
    name,
    true,
    temporary ? RS_TEMPORARY : RS_EPHEMERAL,
    two_phase,
    failover,
    false,
  );

  if (change("effective-wal-level")) {
    EnsureLogicalDecodingEnabled();
  }

  CreateInitDecodingContext(plugin, restart_lsn);
  if (find_startpoint) DecodingContextFindStartpoint();
  FreeDecodingContext();
}

/**
 * Creates a logical slot, and waits for a consistent snapshot.
 * @sql pg_create_logical_replication_slot(slot_name slot, plugin plugin, temporary boolean = false,
 *   twophase boolean = false, failover boolean = false) -> (slot_name name, lsn pg_lsn)
 */
function pg_create_logical_replication_slot(
  slot_name: Name,
  plugin: Name,
  temporary: boolean,
  twophase: boolean,
  failover: boolean,
): void {
  CheckLogicalDecodingRequirements();

  create_logical_replication_slot(
    slot_name,
    plugin,
    temporary,
    twophase,
    failover,
    InvalidXLogRecPtr,
    true,
  );
  emitRow({ slot_name: slot_name, lsn: MyReplicationSlot!.data.confirmed_flush });

  if (!temporary) ReplicationSlotPersist();
  ReplicationSlotRelease();
}

/**
 * Drops a slot that nobody owns.
 * @sql pg_drop_replication_slot(slot) -> void
 */
function pg_drop_replication_slot(slot_name: Name): void {
  CheckSlotRequirements();

  ReplicationSlotDrop(slot_name, true);
}

/**
 * The next checkpoint saves the new position; this function does not.
 * @landmark inlined
 */
function pg_physical_replication_slot_advance(moveto: XLogRecPtr): XLogRecPtr {
  const slot = MyReplicationSlot!;
  const startlsn = slot.data.restart_lsn;

  if (startlsn >= moveto) return startlsn;

  SpinLockAcquire(slot.mutex);
  slot.data.restart_lsn = moveto;
  SpinLockRelease(slot.mutex);

  if (change("advance-dirties-slot")) {
    ReplicationSlotMarkDirty();
  }
  PhysicalWakeupLogicalWalSnd();

  return moveto;
}

function pg_logical_replication_slot_advance(moveto: XLogRecPtr): XLogRecPtr {
  LogicalSlotAdvanceAndCheckSnapState(moveto);
  return MyReplicationSlot!.data.confirmed_flush;
}

/**
 * Moves a slot forward without output. The move is saved at the next checkpoint.
 * @sql pg_replication_slot_advance(slot_name slot, upto_lsn pg_lsn) -> (slot_name name, end_lsn
 *   pg_lsn)
 */
function pg_replication_slot_advance(slot_name: Name, upto_lsn: XLogRecPtr): void {
  if (upto_lsn === InvalidXLogRecPtr) ereport(ERROR, "invalid target WAL LSN", { code: "22023" });

  const moveto = RecoveryInProgress()
    ? Min(upto_lsn, GetXLogReplayRecPtr())
    : FlushedUpTo(upto_lsn);

  ReplicationSlotAcquire(slot_name, true, true);
  const slot = MyReplicationSlot!;
  const restart_lsn = slot.data.restart_lsn;

  if (restart_lsn === InvalidXLogRecPtr) {
    ereport(ERROR, `replication slot "${slot_name}" cannot be advanced`, {
      code: "55000",
      detail: "This slot has never previously reserved WAL, or it has been invalidated.",
    });
  }

  const logical = SlotIsLogical(slot);
  const minlsn = logical ? slot.data.confirmed_flush : restart_lsn;
  if (moveto < minlsn) {
    ereport(ERROR, `cannot advance replication slot to ${moveto}, minimum is ${minlsn}`, {
      code: "55000",
    });
  }

  const endlsn = logical
    ? pg_logical_replication_slot_advance(moveto)
    : pg_physical_replication_slot_advance(moveto);

  if (change("advance-recomputes-horizons")) {
    ReplicationSlotsComputeRequiredXmin(false);
    ReplicationSlotsComputeRequiredLSN();
  }

  ReplicationSlotRelease();

  emitRow({ slot_name: slot_name, end_lsn: endlsn });
}
