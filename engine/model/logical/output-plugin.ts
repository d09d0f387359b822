/** @source reorderbuffer.c */

// The calls from the reorder buffer to the slot's output plugin, and the way that their output takes.

/** What the consumer has asked of the plugin. */
interface DecodingOptions {
  /** The first option that each plugin does not know, and its value. */
  not_test_decoding: Name;
  not_test_decoding_value: Name;
  not_pgoutput: Name;
  omit_xids: boolean;
  skip_empty_xacts: boolean;
  force_binary: boolean;
  /** Transactions that an apply worker wrote are left out. */
  only_local: boolean;
  proto_version_given: boolean;
  proto_version: number;
  publication_names_given: boolean;
  publication_names: FixedArray<Name, typeof MAX_PUBLICATIONS>;
  messages: boolean;
  two_phase: boolean;
  /** The protocol version that the `streaming` option needs. Nothing is large enough to be streamed. */
  streaming_needs: number;
}

/**
 * An option of the get or peek call, or of the connection, that follows. Each name of a list comes
 * by itself.
 * @wal 0
 */
function SetDecodingOption(name: Name, value: boolean, text: Name, number: number): void {
  const options = decoding.options;
  let ofPgoutput = false;

  if (name === "include-xids") options.omit_xids = !value;
  else if (name === "skip-empty-xacts") options.skip_empty_xacts = value;
  else if (name === "force-binary") options.force_binary = value;
  else if (name === "only-local") options.only_local = value;
  else ofPgoutput = SetPgoutputOption(name, value, text, number);

  if (!ofPgoutput && options.not_pgoutput === "") options.not_pgoutput = name;
  if (ofPgoutput && options.not_test_decoding === "") {
    options.not_test_decoding = name;
    options.not_test_decoding_value = text;
  }
}

/** @helper */
function UsesPgoutput(): boolean {
  return decoding.plugin === "pgoutput";
}

/** Any other plugin behaves as test_decoding until its output is read. */
function startup_cb_wrapper(is_init: boolean): void {
  if (decoding.fast_forward) return;
  if (UsesPgoutput()) pgoutput_startup(is_init);
  else if (decoding.plugin === "test_decoding") pg_decode_startup();
}

/**
 * @source logicalfuncs.c
 * @helper
 */
function RequireKnownOutput(): void {
  if (!UsesPgoutput() && decoding.plugin !== "test_decoding")
    outOfCapacity(`the model does not compute the output of the plugin "${decoding.plugin}"`);
}

/** Whether a row is wanted. A walsender passes on whole transactions instead. */
function OutputPluginPrepareWrite(): boolean {
  if (MyConnection !== null) return false;
  decoding.returned_rows++;
  scanIsEmpty = false;
  return true;
}

/** Makes a row of what has been appended to the output. */
function OutputPluginWrite(lsn: XLogRecPtr, xid: TransactionId): void {
  emitRow({
    lsn: lsn,
    xid: xid === InvalidTransactionId ? "0" : xid,
    data: `${takeOutput(decoding.binary)}`,
  });
}

/** `final` is the transaction's commit or PREPARE record. */
function begin_cb_wrapper(final: XLogRecord): void {
  const eager = UsesPgoutput()
    ? final.kind === XLOG_XACT_PREPARE
    : !decoding.options.skip_empty_xacts;
  if (eager) SendBegin(final);
}

/** @helper */
function SendBegin(final: XLogRecord): void {
  if (decoding.sent_begin) return;
  decoding.sent_begin = true;
  const first_lsn = ReorderBufferTXNByXid(final.xact.xid).first_lsn;
  if (UsesPgoutput()) pgoutput_send_begin(final, first_lsn);
  else pg_decode_begin_txn(final.xact.xid, first_lsn);
}

/** A row change or a transactional message. */
function change_cb_wrapper(record: XLogRecord, final: XLogRecord): void {
  if (UsesPgoutput() && !pgoutput_publishes(record)) return;
  if (record.kind === XLOG_HEAP_TRUNCATE) WalSndQueueChange(record);
  if (record.kind === XLOG_HEAP_TRUNCATE && !StartsTruncateOutput(record)) return;

  SendBegin(final);
  decoding.wrote_changes = true;
  if (record.kind !== XLOG_HEAP_TRUNCATE) WalSndQueueChange(record);
  if (record.kind === XLOG_LOGICAL_MESSAGE) WriteMessage(record);
  else if (UsesPgoutput()) pgoutput_change(record);
  else pg_decode_change(record);
}

/**
 * The next record of the same TRUNCATE that is output, or null.
 * @helper
 */
function NextTruncated(previous: XLogRecord): XLogRecord | null {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, decoding.EndRecPtr)) break;
    if (record.lsn <= previous.lsn || record.xact.xid !== previous.xact.xid) continue;
    if (record.kind !== XLOG_HEAP_TRUNCATE || record.xact.heap.nrelids > 0) break;
    if (!UsesPgoutput() || pgoutput_publishes(record)) return record;
  }
  return null;
}

/**
 * One change lists all the tables of a TRUNCATE. The first of them writes it.
 * @helper
 */
function StartsTruncateOutput(record: XLogRecord): boolean {
  if (record.lsn <= decoding.truncated_upto) return false;
  for (let next: XLogRecord | null = record; next !== null; next = NextTruncated(next))
    decoding.truncated_upto = next.lsn;
  return true;
}

/** @helper */
function WriteMessage(record: XLogRecord): void {
  if (UsesPgoutput()) pgoutput_message(record);
  else pg_decode_message(record);
}

/** A message outside any transaction. */
function message_cb_wrapper(record: XLogRecord): void {
  if (UsesPgoutput() && !decoding.options.messages) return;
  WriteMessage(record);
  WalSndQueueChange(record);
  if (myInbox !== NO_INBOX) WalSndDeliver();
}

/** The end of a transaction's changes, or the fate of one that was output when it was prepared. */
function commit_cb_wrapper(final: XLogRecord, finishes_prepared: boolean): void {
  if (decoding.sent_begin || finishes_prepared) {
    if (UsesPgoutput()) pgoutput_commit_txn(final, finishes_prepared);
    else pg_decode_commit_txn(final, finishes_prepared);
    WalSndQueueEnd(final, finishes_prepared);
    if (MyConnection !== null)
      WalSndWriteCommit(final.xact.xid, final.end, decoding.wrote_changes || finishes_prepared);
  }
  decoding.sent_begin = false;
  decoding.wrote_changes = false;
  decoding.truncated_upto = InvalidXLogRecPtr;
}

interface PluginLibraries {
  names: FixedArray<Name, 4>;
}

/**
 * The plugins that may be used. While it is not set, the lab allows any.
 * @if output-plugin-libraries @guc output_plugin_libraries slots sighup store=SetOutputPluginLibrary
 */
const output_plugin_libraries = local<PluginLibraries>();

/** @helper */
function SetOutputPluginLibrary(list: PluginLibraries, index: number, name: Name): void {
  if (index === 0) clear(list);
  list.names[index] = name;
}

/** @helper */
function OutputPluginIsAllowed(plugin: Name): boolean {
  for (const name of output_plugin_libraries.names) {
    if (name === plugin) return true;
  }
  return output_plugin_libraries.names[0] === "";
}
