/** @source slot.c */

/**
 * The first cause that applies. The caller holds the slot's mutex.
 * @landmark inlined
 */
function DetermineSlotInvalidationCause(
  pass: InvalidationPass,
  s: ReplicationSlot,
): ReplicationSlotInvalidationCause {
  // max_slot_wal_keep_size plays no part here: the cutoff alone decides.
  if ((pass.possible_causes & RS_INVAL_WAL_REMOVED) !== 0) {
    if (s.data.restart_lsn !== InvalidXLogRecPtr && s.data.restart_lsn < pass.oldestLSN)
      return RS_INVAL_WAL_REMOVED;
  }

  if ((pass.possible_causes & RS_INVAL_HORIZON) !== 0) {
    if (SlotIsLogical(s) && (pass.dboid === InvalidOid || pass.dboid === s.data.database)) {
      const xmin = TransactionIdOlder(s.effective_xmin, s.effective_catalog_xmin);
      if (xmin !== InvalidTransactionId && xmin <= pass.snapshotConflictHorizon)
        return RS_INVAL_HORIZON;
    }
  }

  if ((pass.possible_causes & RS_INVAL_WAL_LEVEL) !== 0) {
    if (SlotIsLogical(s)) return RS_INVAL_WAL_LEVEL;
  }

  if (change("idle-slot-timeout")) {
    if ((pass.possible_causes & RS_INVAL_IDLE_TIMEOUT) !== 0 && CanInvalidateIdleSlot(s)) {
      if (IS_INJECTION_POINT_ATTACHED("slot-timeout-inval")) return RS_INVAL_IDLE_TIMEOUT;
      if (GetCurrentTimestamp() - s.inactive_since >= idle_replication_slot_timeout_secs)
        return RS_INVAL_IDLE_TIMEOUT;
    }
  }

  return RS_INVAL_NONE;
}

/** @change idle-slot-timeout */
function CanInvalidateIdleSlot(s: ReplicationSlot): boolean {
  return (
    idle_replication_slot_timeout_secs !== 0 &&
    s.data.restart_lsn !== InvalidXLogRecPtr &&
    s.inactive_since > 0 &&
    !(RecoveryInProgress() && s.data.synced)
  );
}

/**
 * Logs that `pid` is being terminated or, for InvalidPid, that the slot has been invalidated.
 * @landmark
 */
function ReportSlotInvalidation(
  pass: InvalidationPass,
  cause: ReplicationSlotInvalidationCause,
  pid: Pid,
  slotname: Name,
  restart_lsn: XLogRecPtr,
  inactive_since: TimestampTz,
): void {
  const excess = pass.oldestLSN - restart_lsn;
  let requirement: Name;

  if (change("effective-wal-level")) {
    requirement =
      'the primary server to either set "wal_level" >= "logical" or have at least one logical slot when "wal_level" = "replica"';
  } else {
    requirement = '"wal_level" >= "logical" on the primary server';
  }

  ereport(
    LOG,
    `${pid !== InvalidPid ? `terminating process ${pid} to release` : "invalidating obsolete"} replication slot "${slotname}"`,
    {
      detail:
        cause === RS_INVAL_WAL_REMOVED
          ? `The slot's restart_lsn ${restart_lsn} exceeds the limit by ${excess} ${excess === 1 ? "byte" : "bytes"}.`
          : cause === RS_INVAL_HORIZON
            ? `The slot conflicted with xid horizon ${pass.snapshotConflictHorizon}.`
            : cause === RS_INVAL_WAL_LEVEL
              ? `Logical decoding on standby requires ${requirement}.`
              : `The slot's idle time of ${GetCurrentTimestamp() - inactive_since}s exceeds the configured "idle_replication_slot_timeout" duration of ${idle_replication_slot_timeout_secs}s.`,
      hint:
        cause === RS_INVAL_WAL_REMOVED
          ? `You might need to increase "max_slot_wal_keep_size".`
          : cause === RS_INVAL_IDLE_TIMEOUT
            ? `You might need to increase "idle_replication_slot_timeout".`
            : null,
    },
  );

  // As at the end of every report below ERROR.
  CHECK_FOR_INTERRUPTS();
}

/** "" for a valid slot. */
function GetSlotInvalidationCauseName(cause: ReplicationSlotInvalidationCause): Name {
  switch (cause) {
    case RS_INVAL_WAL_REMOVED:
      return "wal_removed";
    case RS_INVAL_HORIZON:
      return "rows_removed";
    case RS_INVAL_WAL_LEVEL:
      return "wal_level_insufficient";
    case RS_INVAL_IDLE_TIMEOUT:
      return "idle_timeout";
    default:
      return "";
  }
}
