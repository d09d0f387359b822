/** @source tablecmds.c */

/** The table `t (i int)`, which every database starts with. */
const FirstRelationId: Oid = 16384;

/** Looks a table up as this transaction sees it. Leaves `relation` empty if there is none. */
function RelnameGetRelation(relname: Name, relation: RelationData): boolean {
  const upto = GetDecodableRecPtr();
  clear(relation);
  if (relname === "t") {
    relation.relid = FirstRelationId;
    relation.relname = "t";
    relation.natts = 1;
    relation.attrs[0].attname = "i";
    relation.attrs[0].typname = "integer";
    relation.attrs[0].atttypid = INT4OID;
    relation.attrs[0].atttypmod = -1;
  }
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const ddl = record.xact;
    if (record.kind !== XLOG_HEAP2_NEW_CID || ddl.dbId !== MyDatabaseId) continue;
    const named = ddl.relation.relname === relname;
    if (!named && (ddl.relation.relid !== relation.relid || relation.relid === InvalidOid))
      continue;
    if (!RecordIsVisible(record, GetTopTransactionIdIfAny(), upto, upto)) continue;
    if (named && ddl.created) copy(relation, ddl.relation);
    else clear(relation);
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
  let last = FirstRelationId;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    last = Max(last, record.xact.relation.relid);
  }
  return last + 3;
}

/**
 * One record stands for all the catalog rows that a statement adds or deletes.
 * @source heapam.c
 */
function log_heap_new_cid(record: XLogRecord): void {
  GetCurrentTransactionId();
  CurrentTransactionState.changedCatalogs = true;
  atomic(() => {
    const relation = record.xact.relation;
    if (relation.relname !== "" && relation.relid === InvalidOid)
      relation.relid = GetNewRelationId();
    XLogInsertXactRecord(XLOG_HEAP2_NEW_CID, record);
  });
}

/**
 * CREATE TABLE, of the columns and keys that the calls before it have given.
 * @xid
 */
function DefineRelation(relname: Name, if_not_exists: boolean): void {
  const record = local<XLogRecord>();
  const relation = record.xact.relation;
  PreventCommandIfReadOnly("CREATE TABLE");
  if (!RelnameGetRelation(relname, relation)) LockRelation(relname, AccessExclusiveLock);
  if (RelnameGetRelation(relname, relation)) {
    if (!if_not_exists) ereport(ERROR, `relation "${relname}" already exists`, { code: "42P07" });
    ereport(NOTICE, `relation "${relname}" already exists, skipping`, { code: "42P07" });
  } else {
    copy(relation, altered.relation);
    relation.relname = relname;
    record.xact.created = true;
    log_heap_new_cid(record);
  }
  clear(altered);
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
 * LOCK TABLE. With wal_level above minimal, the strongest mode takes an xid.
 * @source lockcmds.c
 * @xid
 */
function LockTableCommand(relname: Name, mode: LOCKMODE): void {
  const relation = local<RelationData>();
  RequireTransactionBlock("LOCK TABLE");
  if (mode > RowExclusiveLock) PreventCommandDuringRecovery("LOCK TABLE");
  OpenTable(relname, mode, relation);
  if (mode === AccessExclusiveLock && wal_level >= WAL_LEVEL_REPLICA) GetCurrentTransactionId();
}
