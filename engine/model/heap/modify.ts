/** @source nodeModifyTable.c */

/** @helper */
function OpenTable(relname: Name, mode: LOCKMODE, relation: RelationData): void {
  if (!RangeVarGetRelation(relname, mode, relation))
    ereport(ERROR, `relation "${relname}" does not exist`, { code: "42P01" });
}

/** The table of an INSERT that has more rows to come. */
const resultRelation = local<RelationData>();

/**
 * One row of an INSERT.
 * @xid
 * @wal 2
 */
function ExecInsert(relname: Name, do_nothing: boolean, more_rows: boolean): void {
  const record = local<XLogRecord>();
  const conflict = local<WriteConflict>();
  const relation = record.xact.relation;
  const tuple = record.xact.heap.newtuple;
  const first_row = resultRelation.relid === InvalidOid;

  if (first_row) OpenTable(relname, RowExclusiveLock, relation);
  else copy(relation, resultRelation);
  if (more_rows) copy(resultRelation, relation);
  else clear(resultRelation);
  ExecInitExpr(relation);
  for (let i = 0; i < relation.natts; i++) tuple.values[i].kind = VALUE_DEFAULT;
  ExecInterpExpr(relation, tuple, tuple);
  clear(statement_expr);
  if (first_row) PreventCommandIfReadOnly("INSERT");

  record.kind = XLOG_HEAP_INSERT;
  ExecConstraints(relation, tuple);
  if (do_nothing && KeyExists(record)) return;
  HeapWrite(record, null, conflict);
  if (conflict.index !== 0 && !do_nothing) ReportUniqueViolation(record, conflict);
}

/**
 * ON CONFLICT looks first, and so takes no xid for a row that it skips.
 * @atomic
 * @helper
 */
function KeyExists(record: XLogRecord): boolean {
  const conflict = local<WriteConflict>();
  _bt_check_unique(record, conflict);
  return conflict.index !== 0;
}

/**
 * Fills in the defaults, and checks NOT NULL.
 * @source execMain.c
 */
function ExecConstraints(relation: RelationData, tuple: TupleData): void {
  for (let i = 0; i < relation.natts; i++) {
    const value = tuple.values[i];
    if (value.kind !== VALUE_DEFAULT) continue;
    copy(value, relation.attrs[i].defval);
    MakeUnique(value);
    if (!relation.attrs[i].serial) continue;
    value.kind = VALUE_INTEGER;
    value.number = nextval_internal(relation.relid, i);
  }

  for (let i = 0; i < relation.natts; i++) {
    if (!relation.attrs[i].attnotnull || tuple.values[i].kind !== VALUE_NULL) continue;
    AppendColumns(relation, 0, tuple);
    ereport(
      ERROR,
      `null value in column "${relation.attrs[i].attname}" of relation "${relation.relname}" violates not-null constraint`,
      { code: "23502", detail: `Failing row contains (${takeOutput(false)}).` },
    );
  }
}

/**
 * UPDATE or DELETE. It also writes a record for each row.
 * @xid
 * @wal 1
 */
function ExecModifyTable(relname: Name, is_delete: boolean): void {
  const record = local<XLogRecord>();
  const relation = record.xact.relation;

  OpenTable(relname, RowExclusiveLock, relation);
  ExecInitExpr(relation);
  PreventCommandIfReadOnly(is_delete ? "DELETE" : "UPDATE");
  CheckCmdReplicaIdentity(relation, is_delete);

  record.kind = is_delete ? XLOG_HEAP_DELETE : XLOG_HEAP_UPDATE;
  const upto = GetDecodableRecPtr();
  for (const version of WalRecords) {
    if (!RecordPrecedes(version, upto)) break;
    if (HeapTupleSatisfiesMVCC(version, relation.relid, SnapshotPosition(upto), upto))
      ModifyRow(record, version);
  }
  clear(statement_expr);
}

/**
 * If another transaction gets there first, its version of the row is judged anew.
 * @helper
 */
function ModifyRow(record: XLogRecord, seen: XLogRecord): void {
  const conflict = local<WriteConflict>();
  const oldtuple = local<TupleData>();
  const relation = record.xact.relation;
  const newtuple = record.xact.heap.newtuple;
  let version = seen;

  for (;;) {
    heap_deform_tuple(version, relation, oldtuple);
    copy(newtuple, oldtuple);
    if (!ExecInterpExpr(relation, oldtuple, newtuple)) return;
    if (record.kind === XLOG_HEAP_DELETE) clear(newtuple);
    else ExecConstraints(relation, newtuple);

    HeapWrite(record, version, conflict);
    if (conflict.index !== 0) ReportUniqueViolation(record, conflict);
    if (conflict.successor === null) return;

    const deleted = conflict.successor.kind !== XLOG_HEAP_UPDATE;
    if (IsolationUsesXactSnapshot())
      ereport(
        ERROR,
        `could not serialize access due to concurrent ${deleted ? "delete" : "update"}`,
        { code: "40001" },
      );
    if (deleted) return;
    version = conflict.successor;
  }
}

/**
 * Emits each value of each visible row. `natts` is how many columns the scenario's reader expects.
 * @source nodeSeqscan.c
 * @wal 0
 */
function ExecSeqScan(relname: Name, natts: number): void {
  const relation = local<RelationData>();
  const tuple = local<TupleData>();

  OpenTable(relname, AccessShareLock, relation);
  if (CountLiveAttributes(relation) !== natts)
    NotComputed("a query of a table whose columns are not those that the steps before it give");

  const upto = GetDecodableRecPtr();
  for (const version of WalRecords) {
    if (!RecordPrecedes(version, upto)) break;
    if (!HeapTupleSatisfiesMVCC(version, relation.relid, SnapshotPosition(upto), upto)) continue;
    heap_deform_tuple(version, relation, tuple);
    for (let i = 0; i < relation.natts; i++) {
      const isnull = tuple.values[i].kind === VALUE_NULL;
      if (!isnull) AppendValue(tuple.values[i], false);
      emitRow({
        ctid: version.lsn,
        attname: relation.attrs[i].attname,
        value: isnull ? null : `${takeOutput(false)}`,
      });
    }
  }
}

/**
 * The first half of TRUNCATE, for each table: its catalog rows get a new file.
 * @source relcache.c
 * @xid
 * @wal 2
 */
function RelationSetNewRelfilenumber(relname: Name, restart_seqs: boolean): void {
  const record = local<XLogRecord>();
  PreventCommandIfReadOnly("TRUNCATE TABLE");
  OpenTable(relname, AccessExclusiveLock, record.xact.relation);
  if (restart_seqs) RequireNoSequence(record.xact.relation);
  record.xact.dropped = true;
  record.xact.created = true;
  log_heap_new_cid(record);
}

/** @helper */
function RequireNoSequence(relation: RelationData): void {
  for (const attr of relation.attrs) {
    if (attr.serial) NotComputed("RESTART IDENTITY");
  }
}

/**
 * The second half. The first table's record says how many make up the one change.
 * @source tablecmds.c
 * @wal 1
 */
function ExecuteTruncate(relname: Name, nrelids: number, flags: number): void {
  const record = local<XLogRecord>();
  RelnameGetRelation(relname, record.xact.relation);
  record.xact.heap.nrelids = nrelids;
  record.xact.heap.truncate_flags = flags;
  XLogInsertXactRecord(XLOG_HEAP_TRUNCATE, record);
}
