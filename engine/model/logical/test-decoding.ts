/** @source test_decoding.c */

function pg_decode_startup(): void {
  const options = decoding.options;
  if (options.not_test_decoding !== "")
    ereport(
      ERROR,
      `option "${options.not_test_decoding}" = "${options.not_test_decoding_value}" is unknown`,
      { code: "22023" },
    );
}

function pg_decode_begin_txn(xid: TransactionId, first_lsn: XLogRecPtr): void {
  if (!OutputPluginPrepareWrite()) return;
  appendOutput("text", decoding.options.omit_xids ? "BEGIN" : `BEGIN ${xid}`);
  OutputPluginWrite(first_lsn, xid);
}

function pg_decode_change(record: XLogRecord): void {
  const relation = record.xact.relation;
  const heap = record.xact.heap;
  if (!OutputPluginPrepareWrite()) return;

  appendOutput("text", `table public.${relation.relname}`);
  if (record.kind === XLOG_HEAP_TRUNCATE) {
    pg_decode_truncate(record);
  } else if (record.kind === XLOG_HEAP_DELETE) {
    appendOutput("text", heap.has_old ? ": DELETE:" : ": DELETE: (no-tuple-data)");
    if (heap.has_old) tuple_to_stringinfo(relation, heap.oldtuple, true);
  } else {
    appendOutput("text", record.kind === XLOG_HEAP_INSERT ? ": INSERT:" : ": UPDATE:");
    if (heap.has_old) {
      appendOutput("text", " old-key:");
      tuple_to_stringinfo(relation, heap.oldtuple, true);
      appendOutput("text", " new-tuple:");
    }
    tuple_to_stringinfo(relation, heap.newtuple, false);
  }
  OutputPluginWrite(record.lsn, record.xact.xid);
}

function pg_decode_truncate(record: XLogRecord): void {
  const flags = record.xact.heap.truncate_flags;
  for (let next = NextTruncated(record); next !== null; next = NextTruncated(next))
    appendOutput("text", `, public.${next.xact.relation.relname}`);
  appendOutput("text", flags === 0 ? ": TRUNCATE: (no-flags)" : ": TRUNCATE:");
  if ((flags & TRUNCATE_RESTART_SEQS) !== 0) appendOutput("text", " restart_seqs");
  if ((flags & TRUNCATE_CASCADE) !== 0) appendOutput("text", " cascade");
}

function tuple_to_stringinfo(relation: RelationData, tuple: TupleData, skip_nulls: boolean): void {
  for (let i = 0; i < relation.natts; i++) {
    const attr = relation.attrs[i];
    const value = tuple.values[i];
    if (attr.attname === "" || (skip_nulls && value.kind === VALUE_NULL)) continue;

    appendOutput("text", attr.quoted ? ` "${attr.attname}"` : ` ${attr.attname}`);
    appendOutput("text", `[${attr.typname}]:`);
    if (value.kind === VALUE_NULL) appendOutput("text", "null");
    else if (value.kind === VALUE_BOOLEAN) appendOutput("text", `${value.number !== 0}`);
    else if (attr.typcategory === TYPCATEGORY_STRING || attr.typcategory === TYPCATEGORY_USER)
      appendOutput("literal", `${value.text}`);
    else AppendValue(value, false);
  }
}

function pg_decode_message(record: XLogRecord): void {
  const message = record.xact.message;
  if (!OutputPluginPrepareWrite()) return;
  appendOutput(
    "text",
    `message: transactional: ${message.transactional ? 1 : 0} prefix: ${message.prefix}, sz: ${message.message_size} content:${message.message}`,
  );
  OutputPluginWrite(record.end, record.xact.xid);
}

function pg_decode_commit_txn(final: XLogRecord, finishes_prepared: boolean): void {
  const xid = final.xact.xid;
  const with_xid = !decoding.options.omit_xids;
  if (!OutputPluginPrepareWrite()) return;

  if (final.kind === XLOG_XACT_COMMIT && !finishes_prepared) {
    appendOutput("text", with_xid ? `COMMIT ${xid}` : "COMMIT");
  } else {
    if (!finishes_prepared) appendOutput("text", "PREPARE TRANSACTION ");
    else if (final.kind === XLOG_XACT_COMMIT) appendOutput("text", "COMMIT PREPARED ");
    else appendOutput("text", "ROLLBACK PREPARED ");
    appendOutput("literal", `${final.xact.twophase.gid}`);
    if (with_xid) appendOutput("text", `, txid ${xid}`);
  }
  OutputPluginWrite(final.end, xid);
}
