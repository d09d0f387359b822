/** @source tablecmds.c */

/** The table `t (i int)`, which every database starts with. */
const FirstRelationId: Oid = 16384;

/**
 * Looks a table up as this transaction sees it. Leaves `relation` empty if there is none.
 * @helper
 */
function RelnameGetRelation(relname: Name, relation: RelationData): boolean {
  const upto = GetDecodableRecPtr();
  clear(relation);
  if (relname === "t") {
    relation.relid = FirstRelationId;
    relation.relname = "t";
    relation.attname = "i";
  }
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const ddl = record.xact;
    if (record.kind !== XLOG_HEAP2_NEW_CID) continue;
    if (ddl.dbId !== MyDatabaseId || ddl.relation.relname !== relname) continue;
    if (ddl.xid !== GetTopTransactionIdIfAny() && !TransactionIdDidCommit(ddl.xid, upto)) continue;
    if (ddl.dropped) clear(relation);
    else copy(relation, ddl.relation);
  }
  return relation.relid !== InvalidOid;
}

/**
 * The table may be dropped during the wait for its lock, hence the second look.
 * @source namespace.c
 * @helper
 */
function RangeVarGetRelation(relname: Name, mode: LOCKMODE, relation: RelationData): boolean {
  if (!RelnameGetRelation(relname, relation)) return false;
  LockRelation(relname, mode);
  return RelnameGetRelation(relname, relation);
}

/**
 * A table takes three OIDs: its own, its row type's and its array type's.
 * @source catalog.c
 * @helper
 */
function GetNewRelationId(): Oid {
  const upto = GetDecodableRecPtr();
  let relid = FirstRelationId + 3;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (record.kind === XLOG_HEAP2_NEW_CID && !record.xact.dropped) relid += 3;
  }
  return relid;
}

/**
 * One record stands for all the catalog rows that a statement adds or deletes.
 * @source heapam.c
 */
function log_heap_new_cid(record: XLogRecord): void {
  GetCurrentTransactionId();
  CurrentTransactionState.changedCatalogs = true;
  XLogInsertXactRecord(XLOG_HEAP2_NEW_CID, record);
}

/**
 * CREATE TABLE.
 * @xid
 */
function DefineRelation(relname: Name, attname: Name, if_not_exists: boolean): void {
  const record = local<XLogRecord>();
  const relation = record.xact.relation;
  PreventCommandIfReadOnly("CREATE TABLE");
  if (!RelnameGetRelation(relname, relation)) LockRelation(relname, AccessExclusiveLock);
  if (RelnameGetRelation(relname, relation)) {
    if (!if_not_exists) ereport(ERROR, `relation "${relname}" already exists`, { code: "42P07" });
    ereport(NOTICE, `relation "${relname}" already exists, skipping`, { code: "42P07" });
    return;
  }
  relation.relid = GetNewRelationId();
  relation.relname = relname;
  relation.attname = attname;
  log_heap_new_cid(record);
}

/**
 * DROP TABLE.
 * @xid
 * @helper
 */
function RemoveRelation(relname: Name, missing_ok: boolean): void {
  const record = local<XLogRecord>();
  PreventCommandIfReadOnly("DROP TABLE");
  if (!RangeVarGetRelation(relname, AccessExclusiveLock, record.xact.relation)) {
    if (!missing_ok) ereport(ERROR, `table "${relname}" does not exist`, { code: "42P01" });
    ereport(NOTICE, `table "${relname}" does not exist, skipping`);
    return;
  }
  record.xact.dropped = true;
  log_heap_new_cid(record);
}

/**
 * One row of an INSERT.
 * @source nodeModifyTable.c
 * @xid
 * @wal 2
 */
function ExecInsert(relname: Name, value: number, isnull: boolean): void {
  const record = local<XLogRecord>();
  if (!RangeVarGetRelation(relname, RowExclusiveLock, record.xact.relation))
    ereport(ERROR, `relation "${relname}" does not exist`, { code: "42P01" });
  PreventCommandIfReadOnly("INSERT");
  GetCurrentTransactionId();
  record.xact.insert.value = value;
  record.xact.insert.isnull = isnull;
  XLogInsertXactRecord(XLOG_HEAP_INSERT, record);
}
