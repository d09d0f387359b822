/** @source logicalfuncs.c */

function pg_logical_slot_get_changes_guts(
  name: Name,
  upto_lsn: XLogRecPtr,
  upto_nchanges: number,
  confirm: boolean,
  binary: boolean = false,
): void {
  CheckLogicalDecodingRequirements();
  if (name === "") ereport(ERROR, "slot name must not be null", { code: "22004" });

  const end_of_wal = GetDecodableRecPtr();
  ReplicationSlotAcquire(name, true, true);
  const slot = MyReplicationSlot!;
  CreateDecodingContext(InvalidXLogRecPtr, false);
  CheckOutputType(confirm, binary);
  WaitForStandbyConfirmation(
    upto_lsn === InvalidXLogRecPtr ? end_of_wal : Min(upto_lsn, end_of_wal),
  );

  XLogBeginRead(slot.data.restart_lsn);
  while (decoding.EndRecPtr < end_of_wal) {
    DecodeNextRecord();
    if (upto_lsn !== InvalidXLogRecPtr && upto_lsn <= decoding.EndRecPtr) break;
    if (upto_nchanges !== 0 && upto_nchanges <= decoding.returned_rows) break;
    CHECK_FOR_INTERRUPTS();
  }

  if (confirm) {
    LogicalConfirmReceivedLocation(decoding.EndRecPtr);
    ReplicationSlotMarkDirty();
  }
  FreeDecodingContext();
  ReplicationSlotRelease();
}

/** @helper */
function CheckOutputType(confirm: boolean, binary: boolean): void {
  RequireKnownOutput();
  decoding.binary = binary;
  if (!binary && (UsesPgoutput() || decoding.options.force_binary))
    ereport(
      ERROR,
      `logical decoding output plugin "${decoding.plugin}" produces binary output, but function "pg_logical_slot_${confirm ? "get" : "peek"}_changes(name,pg_lsn,integer,text[])" expects textual data`,
      { code: "0A000" },
    );
}

/**
 * Decodes changes and confirms them.
 * @sql pg_logical_slot_get_changes(slot_name slot, upto_lsn pg_lsn, upto_nchanges integer, variadic
 *   SetDecodingOption) -> setof (lsn pg_lsn, xid xid, data text) nonstrict
 */
function pg_logical_slot_get_changes(
  name: Name,
  upto_lsn: XLogRecPtr,
  upto_nchanges: number,
): void {
  pg_logical_slot_get_changes_guts(name, upto_lsn, upto_nchanges, true);
}

/**
 * Decodes changes and leaves the slot where it is.
 * @sql pg_logical_slot_peek_changes(slot_name slot, upto_lsn pg_lsn, upto_nchanges integer,
 *   variadic SetDecodingOption) -> setof (lsn pg_lsn, xid xid, data text) nonstrict
 */
function pg_logical_slot_peek_changes(
  name: Name,
  upto_lsn: XLogRecPtr,
  upto_nchanges: number,
): void {
  pg_logical_slot_get_changes_guts(name, upto_lsn, upto_nchanges, false);
}

/**
 * The same as `pg_logical_slot_get_changes`, with each row as a bytea.
 * @sql pg_logical_slot_get_binary_changes(slot_name slot, upto_lsn pg_lsn, upto_nchanges integer,
 *   variadic SetDecodingOption) -> setof (lsn pg_lsn, xid xid, data text) nonstrict
 */
function pg_logical_slot_get_binary_changes(
  name: Name,
  upto_lsn: XLogRecPtr,
  upto_nchanges: number,
): void {
  pg_logical_slot_get_changes_guts(name, upto_lsn, upto_nchanges, true, true);
}

/**
 * The same as `pg_logical_slot_peek_changes`, with each row as a bytea.
 * @sql pg_logical_slot_peek_binary_changes(slot_name slot, upto_lsn pg_lsn, upto_nchanges integer,
 *   variadic SetDecodingOption) -> setof (lsn pg_lsn, xid xid, data text) nonstrict
 */
function pg_logical_slot_peek_binary_changes(
  name: Name,
  upto_lsn: XLogRecPtr,
  upto_nchanges: number,
): void {
  pg_logical_slot_get_changes_guts(name, upto_lsn, upto_nchanges, false, true);
}

/**
 * Writes a message for logical decoding.
 * @sql pg_logical_emit_message(transactional boolean, prefix text, message text, flush boolean =
 *   false) -> pg_lsn passing(length(message))
 * @xid
 */
function pg_logical_emit_message(
  transactional: boolean,
  prefix: Name,
  message: Name,
  flush: boolean,
  size: number,
): XLogRecPtr {
  const record = local<XLogRecord>();
  if (transactional) GetCurrentTransactionId();
  if (RecoveryInProgress()) ereport(ERROR, "cannot make new WAL entries during recovery");
  record.xact.message.transactional = transactional;
  record.xact.message.prefix = prefix;
  record.xact.message.message = message;
  record.xact.message.message_size = size;
  const lsn = XLogInsertXactRecord(XLOG_LOGICAL_MESSAGE, record);
  if (flush && !transactional) XLogFlush(lsn);
  return lsn;
}
