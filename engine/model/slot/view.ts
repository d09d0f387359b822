/** @source slotfuncs.c */

/** One slot as pg_replication_slots saw it. */
interface SlotSnapshot {
  data: ReplicationSlotPersistentData;
  active_pid: Pid;
  inactive_since: TimestampTz;
  walstate: WALAvailability;
  safe_wal_size: number;
  has_safe_wal_size: boolean;
  slotsync_skip_reason: Name;
}

/**
 * A row for each slot of this node.
 * @view pg_replication_slots PgReplicationSlotsRow
 * @helper
 */
function pg_replication_slots(): void {
  pg_get_replication_slots();
}

function pg_get_replication_slots(): void {
  const seen = local<SlotSnapshot>();
  const currlsn = GetXLogWriteRecPtr();

  LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const slot of replication_slots) {
    if (!slot.in_use) continue;

    SpinLockAcquire(slot.mutex);
    TakeSlotSnapshot(seen, slot);
    SpinLockRelease(slot.mutex);

    seen.walstate =
      seen.data.invalidated !== RS_INVAL_NONE
        ? WALAVAIL_REMOVED
        : GetWALAvailability(seen.data.restart_lsn);

    // An owner may still move the slot on.
    if (seen.walstate === WALAVAIL_REMOVED && seen.data.restart_lsn !== InvalidXLogRecPtr) {
      SpinLockAcquire(slot.mutex);
      if (slot.active_pid !== InvalidPid) seen.walstate = WALAVAIL_UNRESERVED;
      SpinLockRelease(slot.mutex);
    }

    ComputeSafeWalSize(seen, currlsn, max_slot_wal_keep_size_mb, wal_keep_size_mb);
    EmitSlotRow(seen);
  }
  LWLockRelease(ReplicationSlotControlLock);
}

function TakeSlotSnapshot(seen: SlotSnapshot, slot: ReplicationSlot): void {
  copy(seen.data, slot.data);
  seen.active_pid = slot.active_pid;
  seen.inactive_since = slot.inactive_since;
  if (change("slotsync-skip-reason")) {
    seen.slotsync_skip_reason = GetSlotSyncSkipReasonName(slot.slotsync_skip_reason);
  }
}

function ComputeSafeWalSize(
  seen: SlotSnapshot,
  currlsn: XLogRecPtr,
  slotKeepSegs: number,
  keepSegs: number,
): void {
  seen.has_safe_wal_size = seen.walstate !== WALAVAIL_REMOVED && slotKeepSegs >= 0;

  // Both terms are capped where the model's integers end.
  const failSeg =
    XLByteToSeg(seen.data.restart_lsn) + Min(Max(slotKeepSegs, keepSegs), LAST_SEGMENT) + 1;
  seen.safe_wal_size =
    Min(failSeg - XLByteToSeg(currlsn), LAST_SEGMENT) * wal_segment_size -
    (currlsn % wal_segment_size);
}

function WalStatusName(walstate: WALAvailability): Name {
  switch (walstate) {
    case WALAVAIL_RESERVED:
      return "reserved";
    case WALAVAIL_EXTENDED:
      return "extended";
    case WALAVAIL_UNRESERVED:
      return "unreserved";
    case WALAVAIL_REMOVED:
      return "lost";
    default:
      return "";
  }
}

/** The last three columns are not in the view. The lab's slot table shows them. */
function EmitSlotRow(seen: SlotSnapshot): void {
  const data = seen.data;
  const logical = data.database !== InvalidOid;
  const since = seen.inactive_since;
  const dir = SlotDirectoryOf(data.name);

  emitRow({
    slot_name: data.name,
    plugin: data.plugin,
    slot_type: logical ? "logical" : "physical",
    datoid: logical ? data.database : null,
    database: get_database_name(data.database),
    temporary: data.persistency === RS_TEMPORARY,
    active: seen.active_pid !== InvalidPid,
    active_pid: seen.active_pid,
    xmin: data.xmin,
    catalog_xmin: data.catalog_xmin,
    restart_lsn: data.restart_lsn,
    confirmed_flush_lsn: data.confirmed_flush,
    wal_status: WalStatusName(seen.walstate),
    safe_wal_size: seen.has_safe_wal_size ? seen.safe_wal_size : null,
    two_phase: data.two_phase,
    two_phase_at: data.two_phase ? data.two_phase_at : null,
    inactive_since:
      since === 0
        ? null
        : `2000-01-${hex(TwoDigits(since / SECS_PER_DAY + 1), 2)} ${hex(TwoDigits((since / 3600) % 24), 2)}:${hex(TwoDigits((since / 60) % 60), 2)}:${hex(TwoDigits(since % 60), 2)}+00`,
    conflicting: logical
      ? data.invalidated === RS_INVAL_HORIZON || data.invalidated === RS_INVAL_WAL_LEVEL
      : null,
    invalidation_reason: GetSlotInvalidationCauseName(data.invalidated),
    failover: data.failover,
    synced: data.synced,
    slotsync_skip_reason: seen.slotsync_skip_reason,
    wal_present:
      data.restart_lsn === InvalidXLogRecPtr
        ? null
        : XLByteToSeg(data.restart_lsn) >= WalFiles.oldestSegNo,
    disk_restart_lsn:
      dir.exists && dir.state.persistency === RS_PERSISTENT ? dir.state.restart_lsn : null,
    disk_invalidation_reason: GetSlotInvalidationCauseName(dir.state.invalidated),
  });
}

// One column of one slot, for a subquery that is another function's argument.

/**
 * @wal 0
 * @helper
 */
function slot_active_pid(name: Name): Pid {
  const slot = SearchNamedReplicationSlot(name, true);
  return slot === null ? InvalidPid : slot.active_pid;
}

/** @wal 0 */
function slot_restart_lsn(name: Name): XLogRecPtr {
  const slot = SearchNamedReplicationSlot(name, true);
  return slot === null ? InvalidXLogRecPtr : slot.data.restart_lsn;
}

/** @wal 0 */
function slot_confirmed_flush_lsn(name: Name): XLogRecPtr {
  const slot = SearchNamedReplicationSlot(name, true);
  return slot === null ? InvalidXLogRecPtr : slot.data.confirmed_flush;
}

/** @helper @wal 0 */
function slot_xmin(name: Name): TransactionId {
  const slot = SearchNamedReplicationSlot(name, true);
  return slot === null ? InvalidTransactionId : slot.data.xmin;
}

/** @helper @wal 0 */
function slot_catalog_xmin(name: Name): TransactionId {
  const slot = SearchNamedReplicationSlot(name, true);
  return slot === null ? InvalidTransactionId : slot.data.catalog_xmin;
}

/** @helper @wal 0 */
function slot_position_lsn(name: Name): XLogRecPtr {
  const slot = SearchNamedReplicationSlot(name, true);
  if (slot === null) return InvalidXLogRecPtr;
  return slot.data.database === InvalidOid ? slot.data.restart_lsn : slot.data.confirmed_flush;
}
