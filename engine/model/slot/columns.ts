/** @source system_views.sql */

/** The columns of the view. EmitSlotRow gives their values. */
interface PgReplicationSlotsRow {
  slot_name: Name;
  plugin: Name;
  slot_type: Name;
  datoid: Oid;
  database: Name;
  temporary: boolean;
  active: boolean;
  active_pid: Pid;
  xmin: TransactionId;
  catalog_xmin: TransactionId;
  restart_lsn: XLogRecPtr;
  confirmed_flush_lsn: XLogRecPtr;
  wal_status: Name;
  safe_wal_size: number;
  two_phase: boolean;
  /** @change sync-two-phase-at */
  two_phase_at: XLogRecPtr;
  inactive_since: TimestampTz;
  conflicting: boolean;
  invalidation_reason: Name;
  failover: boolean;
  synced: boolean;
  /** @change slotsync-skip-reason */
  slotsync_skip_reason: Name;
}

/** What the lab shows of a slot besides, and what a check can ask for. */
interface SlotFactsRow {
  /** Whether the segment of `restart_lsn` exists. */
  wal_present: boolean;
  /** The `restart_lsn` that a crash would restore. */
  disk_restart_lsn: XLogRecPtr;
  /** The `invalidation_reason` that a crash would restore. */
  disk_invalidation_reason: Name;
}
