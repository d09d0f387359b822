/** @source walsender.c */

enum CRSSnapshotAction {
  CRS_EXPORT_SNAPSHOT,
  CRS_NOEXPORT_SNAPSHOT,
  CRS_USE_SNAPSHOT,
}
const { CRS_EXPORT_SNAPSHOT, CRS_NOEXPORT_SNAPSHOT, CRS_USE_SNAPSHOT } = CRSSnapshotAction;

/** An option of ALTER_REPLICATION_SLOT. */
enum SlotOption {
  OPTION_NOT_GIVEN,
  OPTION_OFF,
  OPTION_ON,
}
const { OPTION_NOT_GIVEN, OPTION_OFF, OPTION_ON } = SlotOption;

/** MyProc.xmin belongs to the snapshot that the last command exported. */
let ExportInProgress = false;

/**
 * What precedes each command of a session that is a walsender. `cmd_string` is "" for SQL.
 * @wal 0
 */
function exec_replication_command(cmd_string: Name): void {
  SnapBuildClearExportedSnapshot();
  CHECK_FOR_INTERRUPTS();
  if (cmd_string !== "" && log_replication_commands)
    ereport(LOG, `received replication command: ${cmd_string}`);
}

/** @source snapbuild.c */
function SnapBuildClearExportedSnapshot(): void {
  if (ExportInProgress) MyProc!.xmin = InvalidTransactionId;
  ExportInProgress = false;
}

/** `plugin` is "" for a physical slot. */
function CreateReplicationSlot(
  slotname: Name,
  plugin: Name,
  temporary: boolean,
  reserve_wal: boolean,
  snapshot_action: CRSSnapshotAction,
  two_phase: boolean,
  failover: boolean,
): void {
  if (plugin === "") {
    ReplicationSlotCreate(
      slotname,
      false,
      temporary ? RS_TEMPORARY : RS_PERSISTENT,
      false,
      false,
      false,
    );
    if (reserve_wal) {
      ReplicationSlotReserveWal();
      ReplicationSlotMarkDirty();
      if (!temporary) ReplicationSlotSave();
    }
  } else {
    const need_full_snapshot = snapshot_action !== CRS_NOEXPORT_SNAPSHOT;
    CheckLogicalDecodingRequirements();
    ReplicationSlotCreate(
      slotname,
      true,
      temporary ? RS_TEMPORARY : RS_EPHEMERAL,
      two_phase,
      failover,
      false,
    );
    CheckSnapshotAction(snapshot_action);
    if (change("effective-wal-level")) {
      EnsureLogicalDecodingEnabled();
    }

    CreateInitDecodingContext(plugin, InvalidXLogRecPtr, need_full_snapshot);
    DecodingContextFindStartpoint();
    if (need_full_snapshot) SnapBuildInitialSnapshot(snapshot_action === CRS_EXPORT_SNAPSHOT);
    FreeDecodingContext();
    if (!temporary) ReplicationSlotPersist();
  }

  const consistent_point = MyReplicationSlot!.data.confirmed_flush;
  emitRow({
    slot_name: slotname,
    consistent_point: `${consistent_point}`,
    snapshot_name: ExportInProgress ? `${hex(MyProcNumber, 8)}-${hex(2, 8)}-1` : null,
    output_plugin: plugin,
  });
  ReplicationSlotRelease();
}

/** @helper */
function CheckSnapshotAction(snapshot_action: CRSSnapshotAction): void {
  const state = CurrentTransactionState;
  let rule: Name = "";

  if (snapshot_action === CRS_EXPORT_SNAPSHOT) {
    if (IsTransactionBlock()) rule = "must not be called inside a transaction";
  } else if (snapshot_action === CRS_USE_SNAPSHOT) {
    if (!IsTransactionBlock()) rule = "must be called inside a transaction";
    else if (!state.repeatableRead)
      rule = "must be called in REPEATABLE READ isolation mode transaction";
    else if (!state.readOnly) rule = "must be called in a read-only transaction";
    else if (state.snapshotSet) rule = "must be called before any query";
    else if (Savepoints.depth > 0) rule = "must not be called in a subtransaction";
  }
  if (rule !== "")
    ereport(
      ERROR,
      `CREATE_REPLICATION_SLOT ... (SNAPSHOT '${snapshot_action === CRS_USE_SNAPSHOT ? "use" : "export"}') ${rule}`,
    );
}

/**
 * The builder's snapshot becomes the transaction's, or holds vacuum back until the next command.
 * @source snapbuild.c
 */
function SnapBuildInitialSnapshot(exported: boolean): void {
  MyProc!.xmin = decoding.snapshot_builder.xmin;
  ExportInProgress = exported;
  if (exported) return;
  CurrentTransactionState.snapshotSet = true;
  CurrentTransactionState.snapshotPosition = decoding.EndRecPtr;
}

/** @wal 2 */
function DropReplicationSlot(slotname: Name, wait: boolean): void {
  ReplicationSlotDrop(slotname, !wait);
}

/** @wal 0 */
function AlterReplicationSlot(slotname: Name, failover: SlotOption, two_phase: SlotOption): void {
  if (!change("alter-slot-two-phase")) {
    if (two_phase !== OPTION_NOT_GIVEN) ereport(ERROR, "unrecognized option: two_phase");
  }
  AlterSlotProperties(slotname, failover, two_phase);
}

/**
 * ReplicationSlotAlter, whose options are pointers in C.
 * @helper
 */
function AlterSlotProperties(name: Name, failover: SlotOption, two_phase: SlotOption): void {
  let update_slot = false;

  ReplicationSlotAcquire(name, false, true);
  const slot = MyReplicationSlot!;
  if (SlotIsPhysical(slot))
    ereport(ERROR, "cannot use ALTER_REPLICATION_SLOT with a physical replication slot", {
      code: "0A000",
    });
  if (RecoveryInProgress()) {
    if (slot.data.synced)
      ereport(ERROR, `cannot alter replication slot "${name}"`, {
        code: "55000",
        detail: "This replication slot is being synchronized from the primary server.",
      });
    if (failover === OPTION_ON)
      ereport(ERROR, "cannot enable failover for a replication slot on the standby", {
        code: "0A000",
      });
  }
  if (failover === OPTION_ON && slot.data.persistency === RS_TEMPORARY)
    ereport(ERROR, "cannot enable failover for a temporary replication slot", { code: "0A000" });

  if (failover !== OPTION_NOT_GIVEN && slot.data.failover !== (failover === OPTION_ON)) {
    SpinLockAcquire(slot.mutex);
    slot.data.failover = failover === OPTION_ON;
    SpinLockRelease(slot.mutex);
    update_slot = true;
  }
  if (two_phase !== OPTION_NOT_GIVEN && slot.data.two_phase !== (two_phase === OPTION_ON)) {
    SpinLockAcquire(slot.mutex);
    slot.data.two_phase = two_phase === OPTION_ON;
    SpinLockRelease(slot.mutex);
    update_slot = true;
  }

  if (update_slot) {
    ReplicationSlotMarkDirty();
    ReplicationSlotSave();
  }
  ReplicationSlotRelease();
}

/** @wal 0 */
function ReadReplicationSlot(slotname: Name): void {
  let database = InvalidOid;
  let restart_lsn = InvalidXLogRecPtr;

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  const slot = SearchNamedReplicationSlot(slotname, false);
  if (slot !== null) {
    SpinLockAcquire(slot.mutex);
    database = slot.data.database;
    restart_lsn = slot.data.restart_lsn;
    SpinLockRelease(slot.mutex);
  }
  LWLockRelease(ReplicationSlotControlLock);

  if (database !== InvalidOid)
    ereport(ERROR, "cannot use READ_REPLICATION_SLOT with a logical replication slot", {
      code: "0A000",
    });
  emitRow({
    slot_type: slot === null ? null : "physical",
    restart_lsn: restart_lsn,
    restart_tli: restart_lsn === InvalidXLogRecPtr ? null : tliOfPointInHistory(restart_lsn),
  });
}

/** @source timeline.c */
function tliOfPointInHistory(lsn: XLogRecPtr): TimeLineID {
  let tli = 1;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, lsn + 1)) break;
    tli = record.tli;
  }
  return tli;
}

/** @wal 0 */
function IdentifySystem(): void {
  const logptr = GetFlushRecPtr();
  emitRow({
    systemid: "7000000000000000000",
    timeline: tliOfPointInHistory(logptr),
    xlogpos: logptr,
    dbname: get_database_name(MyDatabaseId),
  });
}
