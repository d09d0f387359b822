/** @source heapam.c */

// A row version is the record that wrote it. A later record ends it by naming its position.

/** @helper @quiet */
function IsRowChange(record: XLogRecord): boolean {
  return (
    record.kind === XLOG_HEAP_INSERT ||
    record.kind === XLOG_HEAP_UPDATE ||
    record.kind === XLOG_HEAP_DELETE ||
    record.kind === XLOG_HEAP_TRUNCATE
  );
}

/** @helper @quiet */
function IsRowVersionOf(record: XLogRecord, relid: Oid): boolean {
  return (
    (record.kind === XLOG_HEAP_INSERT || record.kind === XLOG_HEAP_UPDATE) &&
    record.xact.relation.relid === relid
  );
}

/** @helper @quiet */
function RecordEndsVersion(record: XLogRecord, version: XLogRecord): boolean {
  if (record.kind !== XLOG_HEAP_TRUNCATE) return record.xact.heap.old_lsn === version.lsn;
  return record.lsn > version.lsn && IsSameRelation(record, version);
}

/** @helper @quiet */
function IsSameRelation(a: XLogRecord, b: XLogRecord): boolean {
  return a.xact.dbId === b.xact.dbId && a.xact.relation.relid === b.xact.relation.relid;
}

/**
 * For a statement that sees the commits before `snapshot`, and its own writes before `upto`.
 * @source heapam_visibility.c
 */
function HeapTupleSatisfiesMVCC(
  version: XLogRecord,
  relid: Oid,
  snapshot: XLogRecPtr,
  upto: XLogRecPtr,
): boolean {
  const me = GetTopTransactionIdIfAny();
  if (!IsRowVersionOf(version, relid) || version.xact.dbId !== MyDatabaseId) return false;

  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (!RecordEndsVersion(record, version)) continue;
    // TRUNCATE does not heed older snapshots.
    const commits = record.kind === XLOG_HEAP_TRUNCATE ? upto : snapshot;
    if (RecordIsVisible(record, me, commits, upto)) return false;
  }
  return RecordIsVisible(version, me, snapshot, upto);
}

/**
 * Whether the record's transaction has committed or still may. Call it within a step.
 * @helper
 */
function RecordMayStand(record: XLogRecord): boolean {
  const xid = record.xact.xid;
  const upto = GetFlushRecPtr();
  return (
    !RecordWasRolledBack(record, upto) &&
    (TransactionIdDidCommit(xid, upto) || TransactionIdIsInProgress(xid))
  );
}

/** @helper */
function RecordIsSettled(record: XLogRecord): boolean {
  const xid = record.xact.xid;
  return xid === GetTopTransactionIdIfAny() || !TransactionIdIsInProgress(xid);
}

/**
 * The record that ends the version, unless it has been undone.
 * @helper
 */
function FindSuccessor(version: XLogRecord): XLogRecord | null {
  const upto = GetFlushRecPtr();
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (RecordEndsVersion(record, version) && RecordMayStand(record)) return record;
  }
  return null;
}

/** @helper @quiet */
function KeysAreEqual(relation: RelationData, index: number, a: TupleData, b: TupleData): boolean {
  for (let i = 0; i < relation.natts; i++) {
    if ((relation.attrs[i].indexes & index) === 0) continue;
    if (a.values[i].kind === VALUE_NULL || !datumIsEqual(a.values[i], b.values[i])) return false;
  }
  return true;
}

/** What stood in the way of the last heap_write. */
interface WriteConflict {
  /** Another transaction's record, which has to be waited for. */
  awaited: XLogRecord | null;
  /** What became of the row that was to be changed. */
  successor: XLogRecord | null;
  /** The number, from 1, of the unique index that has the key already. */
  index: number;
}

/** @source nbtinsert.c */
function _bt_check_unique(record: XLogRecord, conflict: WriteConflict): void {
  const relation = record.xact.relation;
  const other = local<TupleData>();

  for (let i = 0; i < MAX_UNIQUE_INDEXES; i++) {
    if (relation.unique_indexes[i] === "") continue;
    const upto = GetFlushRecPtr();
    for (const version of WalRecords) {
      if (!RecordPrecedes(version, upto)) break;
      if (!IsRowVersionOf(version, relation.relid) || version.xact.dbId !== MyDatabaseId) continue;
      if (version.lsn === record.xact.heap.old_lsn) continue;
      heap_deform_tuple(version, relation, other);
      if (!KeysAreEqual(relation, 1 << i, record.xact.heap.newtuple, other)) continue;
      if (!RecordMayStand(version)) continue;

      const successor = FindSuccessor(version);
      if (successor !== null && RecordIsSettled(successor)) continue;
      if (successor !== null) conflict.awaited = successor;
      else if (!RecordIsSettled(version)) conflict.awaited = version;
      else conflict.index = i + 1;
      return;
    }
  }
}

/**
 * Writes a new version, or the end of `version`, or both, unless something is in the way.
 * @atomic
 * @helper
 */
function TryHeapWrite(
  record: XLogRecord,
  version: XLogRecord | null,
  conflict: WriteConflict,
): void {
  clear(conflict);
  const successor = version === null ? null : FindSuccessor(version);
  if (successor !== null && RecordIsSettled(successor)) conflict.successor = successor;
  else if (successor !== null) conflict.awaited = successor;
  else if (record.kind !== XLOG_HEAP_DELETE) _bt_check_unique(record, conflict);

  if (successor === null && conflict.awaited === null && conflict.index === 0)
    XLogInsertXactRecord(record.kind, record);
}

/**
 * Afterwards the record is written, or `conflict` has a successor or an index.
 * @helper
 */
function HeapWrite(record: XLogRecord, version: XLogRecord | null, conflict: WriteConflict): void {
  GetCurrentTransactionId();
  if (version !== null) ExtractReplicaIdentity(record, version);

  for (;;) {
    TryHeapWrite(record, version, conflict);
    if (conflict.awaited === null) return;
    RowLockWait(conflict.awaited);
  }
}

/** Logs what a subscriber needs to find the old row. */
function ExtractReplicaIdentity(record: XLogRecord, version: XLogRecord): void {
  const relation = record.xact.relation;
  const heap = record.xact.heap;
  const full = relation.relreplident === REPLICA_IDENTITY_FULL;

  heap.old_lsn = version.lsn;
  heap.has_old = full;
  heap_deform_tuple(version, relation, heap.oldtuple);
  for (let i = 0; i < relation.natts && !full; i++) {
    if (!IsIdentityAttribute(relation, i)) clear(heap.oldtuple.values[i]);
    else if (record.kind === XLOG_HEAP_DELETE) heap.has_old = true;
    else if (!datumIsEqual(heap.oldtuple.values[i], heap.newtuple.values[i])) heap.has_old = true;
  }
}

/** @helper */
function AppendKey(relation: RelationData, index: number, tuple: TupleData): void {
  appendOutput("text", "Key (");
  AppendColumns(relation, index, null);
  appendOutput("text", ")=(");
  AppendColumns(relation, index, tuple);
  appendOutput("text", ")");
}

/**
 * @helper
 * @source nbtinsert.c
 */
function ReportUniqueViolation(record: XLogRecord, conflict: WriteConflict): never {
  const relation = record.xact.relation;
  AppendKey(relation, 1 << (conflict.index - 1), record.xact.heap.newtuple);
  ereport(
    ERROR,
    `duplicate key value violates unique constraint "${relation.unique_indexes[conflict.index - 1]}"`,
    { code: "23505", detail: `${takeOutput(false)} already exists.` },
  );
}
