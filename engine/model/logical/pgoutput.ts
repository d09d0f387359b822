/** @source pgoutput.c */

const LOGICALREP_PROTO_STREAM_VERSION_NUM = 2;
const LOGICALREP_PROTO_TWOPHASE_VERSION_NUM = 3;
const LOGICALREP_PROTO_MAX_VERSION_NUM = 4;

interface PGOutputData {
  publications_valid: boolean;
  /** The tables whose description the consumer has. */
  schema_sent: FixedArray<Oid, typeof MAX_TABLES>;
}

/**
 * False if it is no option of pgoutput.
 * @helper
 */
function SetPgoutputOption(name: Name, value: boolean, text: Name, number: number): boolean {
  const options = decoding.options;
  if (name === "proto_version") {
    options.proto_version_given = true;
    options.proto_version = number;
  } else if (name === "publication_names") {
    options.publication_names_given = true;
    options.publication_names[number] = text;
  } else if (name === "streaming") {
    if (value) options.streaming_needs = LOGICALREP_PROTO_STREAM_VERSION_NUM;
    if (text === "parallel") options.streaming_needs = LOGICALREP_PROTO_MAX_VERSION_NUM;
  } else if (name === "messages") options.messages = value;
  else if (name === "two_phase") options.two_phase = value;
  else if (name === "origin") options.only_local = text === "none";
  else return name === "binary";
  return true;
}

function pgoutput_startup(is_init: boolean): void {
  const options = decoding.options;
  const version = options.proto_version;
  if (is_init) {
    decoding.twophase = false;
    return;
  }

  if (options.not_pgoutput !== "")
    ereport(ERROR, `unrecognized pgoutput option: ${options.not_pgoutput}`);
  if (!options.proto_version_given || !options.publication_names_given)
    ereport(
      ERROR,
      `option "${options.proto_version_given ? "publication_names" : "proto_version"}" missing`,
      { code: "22023" },
    );
  if (version < 1 || version > LOGICALREP_PROTO_MAX_VERSION_NUM)
    ereport(
      ERROR,
      `client sent proto_version=${version} but server only supports protocol ${version < 1 ? "1 or higher" : "4 or lower"}`,
      { code: "0A000" },
    );
  if (version < options.streaming_needs)
    ereport(
      ERROR,
      `requested proto_version=${version} does not support ${options.streaming_needs === LOGICALREP_PROTO_STREAM_VERSION_NUM ? "streaming" : "parallel streaming"}, need ${options.streaming_needs} or higher`,
      { code: "22023" },
    );
  if (options.two_phase && version < LOGICALREP_PROTO_TWOPHASE_VERSION_NUM)
    ereport(
      ERROR,
      `requested proto_version=${version} does not support two-phase commit, need 3 or higher`,
      { code: "22023" },
    );
  decoding.twophase_opt_given = options.two_phase;
}

/**
 * Goes by the publications as they were when the change was made.
 * @helper
 */
function pgoutput_publishes(record: XLogRecord): boolean {
  const change_of = record.xact;
  if (record.kind === XLOG_LOGICAL_MESSAGE) return decoding.options.messages;

  let actions = 0;
  for (const pubname of decoding.options.publication_names) {
    if (pubname === "") continue;
    const pub = GetPublicationByName(pubname, change_of.dbId, change_of.xid, record.lsn);
    if (pub === null && !decoding.pgoutput.publications_valid) ReportMissingPublication(pubname);
    actions |= PublishedActions(pub, change_of.relation.relid);
  }
  decoding.pgoutput.publications_valid = true;

  if (record.kind === XLOG_HEAP_INSERT) return (actions & PUBLISH_INSERT) !== 0;
  if (record.kind === XLOG_HEAP_UPDATE) return (actions & PUBLISH_UPDATE) !== 0;
  if (record.kind === XLOG_HEAP_TRUNCATE) return (actions & PUBLISH_TRUNCATE) !== 0;
  return (actions & PUBLISH_DELETE) !== 0 && change_of.heap.has_old;
}

/** @helper */
function ReportMissingPublication(pubname: Name): void {
  if (change("skip-missing-publication")) {
    ereport(WARNING, `skipped loading publication "${pubname}"`, {
      code: "55000",
      detail: "The publication does not exist at this point in the WAL.",
      hint: "Create the publication if it does not exist.",
    });
  } else {
    ereport(ERROR, `publication "${pubname}" does not exist`, { code: "42704" });
  }
}

/** After a catalog change, the tables that it bears on are described again. */
function rel_sync_cache_relation_cb(ddl: XLogRecord): void {
  const data = decoding.pgoutput;
  const pub = ddl.xact.publication;
  const before = GetPublicationByName(pub.pubname, ddl.xact.dbId, ddl.xact.xid, ddl.lsn);
  if (pub.pubname !== "") data.publications_valid = false;

  for (let i = 0; i < MAX_TABLES; i++) {
    const relid = data.schema_sent[i];
    let stale = pub.pubname !== "" || relid === ddl.xact.relation.relid;
    if (change("publication-spares-other-tables")) {
      if (pub.pubname !== "")
        stale = PublishedActions(before, relid) !== PublishedActions(pub, relid);
    }
    if (stale) data.schema_sent[i] = InvalidOid;
  }
}

// The rest writes the messages of proto.c. Every timestamp in them is 0.

function pgoutput_send_begin(final: XLogRecord, first_lsn: XLogRecPtr): void {
  const xid = final.xact.xid;
  const origin = final.xact.origin;
  if (!OutputPluginPrepareWrite()) return;

  if (final.kind === XLOG_XACT_PREPARE) {
    appendOutput("text", "b");
    logicalrep_write_prepare_common(final);
  } else {
    appendOutput("text", "B");
    appendOutputInt(final.lsn, 8);
    appendOutputInt(0, 8);
    appendOutputInt(xid, 4);
  }
  OutputPluginWrite(first_lsn, xid);

  if (origin.subid === InvalidOid || !OutputPluginPrepareWrite()) return;
  appendOutput("text", "O");
  appendOutputInt(origin.lsn, 8);
  appendOutput("string", `pg_${origin.subid}`);
  OutputPluginWrite(first_lsn, xid);
}

/** @source proto.c */
function logicalrep_write_prepare_common(final: XLogRecord): void {
  appendOutputInt(final.lsn, 8);
  appendOutputInt(final.end, 8);
  appendOutputInt(0, 8);
  appendOutputInt(final.xact.xid, 4);
  appendOutput("string", `${final.xact.twophase.gid}`);
}

function pgoutput_commit_txn(final: XLogRecord, finishes_prepared: boolean): void {
  if (!OutputPluginPrepareWrite()) return;

  if (final.kind === XLOG_XACT_ABORT) {
    appendOutput("string", "r");
    appendOutputInt(XLogRecordAt(final.xact.twophase.prepare_lsn).end, 8);
    appendOutputInt(final.end, 8);
    appendOutputInt(0, 8);
    appendOutputInt(0, 8);
    appendOutputInt(final.xact.xid, 4);
    appendOutput("string", `${final.xact.twophase.gid}`);
  } else if (final.kind === XLOG_XACT_PREPARE || finishes_prepared) {
    appendOutput("string", finishes_prepared ? "K" : "P");
    logicalrep_write_prepare_common(final);
  } else {
    appendOutput("string", "C");
    appendOutputInt(final.lsn, 8);
    appendOutputInt(final.end, 8);
    appendOutputInt(0, 8);
  }
  OutputPluginWrite(final.end, final.xact.xid);
}

function maybe_send_schema(record: XLogRecord): void {
  const relation = record.xact.relation;
  const sent = decoding.pgoutput.schema_sent;
  let free = 0;
  for (let i = 0; i < MAX_TABLES; i++) {
    if (sent[i] === relation.relid) return;
    if (sent[i] === InvalidOid) free = i;
  }
  sent[free] = relation.relid;

  OutputPluginPrepareWrite();
  const identity = relation.relreplident;
  appendOutput("text", "R");
  appendOutputInt(relation.relid, 4);
  appendOutput("string", "public");
  appendOutput("string", `${relation.relname}`);
  if (identity === REPLICA_IDENTITY_DEFAULT) appendOutput("text", "d");
  else if (identity === REPLICA_IDENTITY_NOTHING) appendOutput("text", "n");
  else appendOutput("text", identity === REPLICA_IDENTITY_FULL ? "f" : "i");
  appendOutputInt(CountLiveAttributes(relation), 2);
  for (let i = 0; i < relation.natts; i++) {
    const attr = relation.attrs[i];
    if (attr.attname === "") continue;
    appendOutputInt(IsIdentityAttribute(relation, i) ? 1 : 0, 1);
    appendOutput("string", `${attr.attname}`);
    appendOutputInt(attr.atttypid, 4);
    appendOutputInt(attr.atttypmod, 4);
  }
  OutputPluginWrite(record.lsn, record.xact.xid);
}

function pgoutput_change(record: XLogRecord): void {
  const relation = record.xact.relation;
  const heap = record.xact.heap;
  if (!OutputPluginPrepareWrite()) return;
  if (record.kind === XLOG_HEAP_TRUNCATE) {
    pgoutput_truncate(record);
    return;
  }

  maybe_send_schema(record);
  if (record.kind === XLOG_HEAP_INSERT) appendOutput("text", "I");
  else appendOutput("text", record.kind === XLOG_HEAP_UPDATE ? "U" : "D");
  appendOutputInt(relation.relid, 4);
  if (heap.has_old) {
    appendOutput("text", relation.relreplident === REPLICA_IDENTITY_FULL ? "O" : "K");
    logicalrep_write_tuple(relation, heap.oldtuple);
  }
  if (record.kind !== XLOG_HEAP_DELETE) {
    appendOutput("text", "N");
    logicalrep_write_tuple(relation, heap.newtuple);
  }
  OutputPluginWrite(record.lsn, record.xact.xid);
}

function pgoutput_truncate(first: XLogRecord): void {
  let nrelids = 0;
  for (let next: XLogRecord | null = first; next !== null; next = NextTruncated(next)) {
    maybe_send_schema(next);
    nrelids++;
  }
  appendOutput("text", "T");
  appendOutputInt(nrelids, 4);
  appendOutputInt(first.xact.heap.truncate_flags, 1);
  for (let next: XLogRecord | null = first; next !== null; next = NextTruncated(next))
    appendOutputInt(next.xact.relation.relid, 4);
  OutputPluginWrite(first.lsn, first.xact.xid);
}

/** @source proto.c */
function logicalrep_write_tuple(relation: RelationData, tuple: TupleData): void {
  appendOutputInt(CountLiveAttributes(relation), 2);
  for (let i = 0; i < relation.natts; i++) {
    if (relation.attrs[i].attname === "") continue;
    const isnull = tuple.values[i].kind === VALUE_NULL;
    appendOutput("text", isnull ? "n" : "t");
    if (!isnull) AppendValue(tuple.values[i], true);
  }
}

function pgoutput_message(record: XLogRecord): void {
  const message = record.xact.message;
  if (!OutputPluginPrepareWrite()) return;
  appendOutput("text", "M");
  appendOutputInt(message.transactional ? 1 : 0, 1);
  appendOutputInt(record.end, 8);
  appendOutput("string", `${message.prefix}`);
  appendOutput("counted", `${message.message}`);
  OutputPluginWrite(record.end, record.xact.xid);
}
