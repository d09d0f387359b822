/** @source logical.c */

interface LogicalDecodingContext {
  /** Decode for the sake of the slot's positions, and output nothing. */
  fast_forward: boolean;
  /** The end of the last record read. */
  EndRecPtr: XLogRecPtr;
  snapshot_builder: SnapBuild;
  reorder: ReorderBuffer;
  plugin: Name;
  options: DecodingOptions;
  pgoutput: PGOutputData;
  /** Prepared transactions are output when they are prepared. */
  twophase: boolean;
  twophase_opt_given: boolean;
  /** As the slot had it at the start. */
  slot_two_phase: boolean;
  /** The caller takes rows as bytea. */
  binary: boolean;
  /** Of the transaction that is being output. */
  sent_begin: boolean;
  wrote_changes: boolean;
  truncated_upto: XLogRecPtr;
  returned_rows: number;
  /** A bit for each table that two-phase decoding has looked up. */
  relcache: number;
}

/** A process decodes for one slot at a time, so its context is a global. */
const decoding = local<LogicalDecodingContext>();

function CheckLogicalDecodingRequirements(): void {
  CheckSlotRequirements();
  if (!change("effective-wal-level")) {
    if (wal_level < WAL_LEVEL_LOGICAL)
      ereport(ERROR, 'logical decoding requires "wal_level" >= "logical"', { code: "55000" });
  }
  if (MyDatabaseId === InvalidOid)
    ereport(ERROR, "logical decoding requires a database connection", { code: "55000" });

  if (change("effective-wal-level")) {
    if (RecoveryInProgress() && !IsLogicalDecodingEnabled())
      ereport(
        ERROR,
        'logical decoding on standby requires "effective_wal_level" >= "logical" on the primary',
        {
          code: "55000",
          hint: 'Set "wal_level" >= "logical" or create at least one logical slot when "wal_level" = "replica".',
        },
      );
  } else if (RecoveryInProgress() && GetActiveWalLevelOnStandby() < WAL_LEVEL_LOGICAL) {
    ReportPrimaryWalLevelTooLow();
  }
}

/** @change !effective-wal-level */
function ReportPrimaryWalLevelTooLow(): void {
  ereport(ERROR, 'logical decoding on standby requires "wal_level" >= "logical" on the primary', {
    code: "55000",
  });
}

/**
 * Every plugin is taken to be installed, and to have the callbacks for two-phase commit.
 * @atomic
 */
function LoadOutputPlugin(slot: ReplicationSlot): void {
  decoding.plugin = slot.data.plugin;
  if (change("output-plugin-libraries")) {
    if (!OutputPluginIsAllowed(decoding.plugin))
      ereport(ERROR, `library "${decoding.plugin}" may not be used as an output plugin`, {
        code: "42501",
      });
  }
  decoding.twophase = true;
  decoding.slot_two_phase = slot.data.two_phase;
  decoding.snapshot_builder.two_phase_at = slot.data.two_phase_at;
}

function StartupDecodingContext(
  start_lsn: XLogRecPtr,
  xmin_horizon: TransactionId,
  fast_forward: boolean,
  in_create: boolean,
): void {
  if (!fast_forward) LoadOutputPlugin(MyReplicationSlot!);

  // Only a walsender decodes outside a transaction.
  if (MyBackendType === B_WAL_SENDER && CurrentTransactionState.blockState === TBLOCK_DEFAULT) {
    LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);
    MyProc!.statusFlags |= PROC_IN_LOGICAL_DECODING;
    LWLockRelease(ProcArrayLock);
  }

  decoding.fast_forward = fast_forward;
  decoding.snapshot_builder.start_decoding_at = start_lsn;
  decoding.snapshot_builder.initial_xmin_horizon = xmin_horizon;
  decoding.snapshot_builder.in_slot_creation = in_create;
}

/**
 * Gives the acquired slot the oldest catalog_xmin that is still safe, and returns it.
 * @helper
 */
function ReserveCatalogXmin(need_full_snapshot: boolean = false): TransactionId {
  const slot = MyReplicationSlot!;
  if (change("slot-xmin-lock")) {
    LWLockAcquire(ReplicationSlotControlLock, LW_EXCLUSIVE);
  }
  LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);

  const xmin_horizon = GetOldestSafeDecodingTransactionId(!need_full_snapshot);
  SpinLockAcquire(slot.mutex);
  slot.effective_catalog_xmin = xmin_horizon;
  slot.data.catalog_xmin = xmin_horizon;
  if (need_full_snapshot) slot.effective_xmin = xmin_horizon;
  SpinLockRelease(slot.mutex);
  ReplicationSlotsComputeRequiredXmin(true);

  LWLockRelease(ProcArrayLock);
  if (change("slot-xmin-lock")) {
    LWLockRelease(ReplicationSlotControlLock);
  }
  return xmin_horizon;
}

/**
 * For a slot that is being created. Without a restart_lsn, it reserves WAL from here on.
 * @landmark
 */
function CreateInitDecodingContext(
  plugin: Name,
  restart_lsn: XLogRecPtr,
  need_full_snapshot: boolean = false,
): void {
  const slot = MyReplicationSlot!;
  CheckLogicalDecodingRequirements();
  if (GetTopTransactionIdIfAny() !== InvalidTransactionId)
    ereport(
      ERROR,
      "cannot create logical replication slot in transaction that has performed writes",
      { code: "25001" },
    );

  SpinLockAcquire(slot.mutex);
  slot.data.plugin = plugin;
  SpinLockRelease(slot.mutex);

  if (restart_lsn === InvalidXLogRecPtr) {
    ReplicationSlotReserveWal();
  } else {
    SpinLockAcquire(slot.mutex);
    slot.data.restart_lsn = restart_lsn;
    SpinLockRelease(slot.mutex);
  }

  const xmin_horizon = ReserveCatalogXmin(need_full_snapshot);
  ReplicationSlotMarkDirty();
  ReplicationSlotSave();
  StartupDecodingContext(restart_lsn, xmin_horizon, false, true);
  startup_cb_wrapper(true);
  decoding.twophase = decoding.twophase && decoding.slot_two_phase;
}

/**
 * For the acquired slot. Output starts at start_lsn, or at confirmed_flush if that is later.
 * @landmark
 */
function CreateDecodingContext(start_lsn: XLogRecPtr, fast_forward: boolean): void {
  const slot = MyReplicationSlot!;
  if (SlotIsPhysical(slot))
    ereport(ERROR, "cannot use physical replication slot for logical decoding", { code: "55000" });
  if (slot.data.database !== MyDatabaseId && !fast_forward)
    ereport(ERROR, `replication slot "${slot.data.name}" was not created in this database`, {
      code: "55000",
    });
  if (slot.data.synced && !IsSyncingReplicationSlots() && RecoveryInProgress())
    ereport(ERROR, `cannot use replication slot "${slot.data.name}" for logical decoding`, {
      code: "55000",
      detail: "This replication slot is being synchronized from the primary server.",
      hint: "Specify another replication slot.",
    });
  if (!change("acquire-rejects-invalid")) {
    if (slot.data.invalidated !== RS_INVAL_NONE)
      ereport(ERROR, `can no longer get changes from replication slot "${slot.data.name}"`, {
        code: "55000",
        detail:
          slot.data.invalidated === RS_INVAL_WAL_REMOVED
            ? "This slot has been invalidated because it exceeded the maximum reserved size."
            : "This slot has been invalidated because it was conflicting with recovery.",
      });
  }

  const confirmed_flush = slot.data.confirmed_flush;
  if (start_lsn !== InvalidXLogRecPtr && start_lsn < confirmed_flush)
    ereport(LOG, `${start_lsn} has been already streamed, forwarding to ${confirmed_flush}`);
  StartupDecodingContext(
    Max(start_lsn, confirmed_flush),
    InvalidTransactionId,
    fast_forward,
    false,
  );
  startup_cb_wrapper(false);

  decoding.twophase = decoding.twophase && (decoding.slot_two_phase || decoding.twophase_opt_given);
  if (decoding.twophase && !decoding.slot_two_phase) {
    SpinLockAcquire(slot.mutex);
    slot.data.two_phase = true;
    slot.data.two_phase_at = Max(start_lsn, confirmed_flush);
    SpinLockRelease(slot.mutex);
    ReplicationSlotMarkDirty();
    ReplicationSlotSave();
    SnapBuildSetTwoPhaseAt(decoding.snapshot_builder, Max(start_lsn, confirmed_flush));
  }

  if (change("decoding-log-level")) {
    if (MyBackendType === B_BACKEND) return;
  }
  ereport(LOG, `starting logical decoding for slot "${slot.data.name}"`, {
    detail: `Streaming transactions committing after ${confirmed_flush}, reading WAL from ${slot.data.restart_lsn}.`,
  });
  CHECK_FOR_INTERRUPTS();
}

function DecodingContextReady(): boolean {
  return decoding.snapshot_builder.state === SNAPBUILD_CONSISTENT;
}

/**
 * Decodes until the snapshot is consistent. The new slot's changes start there.
 * @landmark
 */
function DecodingContextFindStartpoint(): void {
  const slot = MyReplicationSlot!;
  XLogBeginRead(slot.data.restart_lsn);
  DecodeNextRecord();
  while (!DecodingContextReady()) {
    CHECK_FOR_INTERRUPTS();
    DecodeNextRecord();
  }

  SpinLockAcquire(slot.mutex);
  slot.data.confirmed_flush = decoding.EndRecPtr;
  if (slot.data.two_phase) slot.data.two_phase_at = decoding.EndRecPtr;
  SpinLockRelease(slot.mutex);
}

/** @landmark */
function FreeDecodingContext(): void {
  ResetLogicalStreamingState();
}

function ResetLogicalStreamingState(): void {
  wal_segment_close();
  clear(decoding);
  clear(outbox);
}

/** @source xlogreader.c */
function XLogBeginRead(RecPtr: XLogRecPtr): void {
  decoding.EndRecPtr = RecPtr;
}

/**
 * Reads and decodes one record, waiting for it if need be. Returns its end.
 * @helper
 */
function DecodeNextRecord(): XLogRecPtr {
  const record = read_local_xlog_page(decoding.EndRecPtr);
  decoding.EndRecPtr = record.end;
  LogicalDecodingProcessRecord(record);
  return record.end;
}

/**
 * For a logical walsender that has acquired its slot. Returns where reading starts.
 * @source walsender.c
 * @helper
 */
function StartLogicalDecodingStream(start_lsn: XLogRecPtr): XLogRecPtr {
  CreateDecodingContext(start_lsn, false);
  XLogBeginRead(MyReplicationSlot!.data.restart_lsn);
  return decoding.EndRecPtr;
}
