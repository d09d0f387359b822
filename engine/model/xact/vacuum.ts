/** @source vacuum.c */

/**
 * By XidIndex: vacuum has dealt with this transaction's catalog rows. Those that it deleted are
 * gone, and those that it added are visible to all.
 */
const CatalogRowsVacuumed = durable<FixedArray<boolean, typeof MAX_XACTS>>();

/** The catalogs that DDL writes to. The model treats them as one. */
function IsTableCatalog(relname: Name): boolean {
  return (
    relname === "pg_class" ||
    relname === "pg_attribute" ||
    relname === "pg_type" ||
    relname === "pg_depend"
  );
}

/** Common catalogs in which no statement of the model leaves work for vacuum. */
function IsUntouchedCatalog(relname: Name): boolean {
  return (
    relname === "pg_authid" ||
    relname === "pg_database" ||
    relname === "pg_namespace" ||
    relname === "pg_index" ||
    relname === "pg_proc" ||
    relname === "pg_statistic"
  );
}

/** VACUUM of one table, or with "" of the whole database. Only catalogs matter to slots. */
function ExecVacuum(relname: Name): void {
  const relation = local<RelationData>();
  PreventCommandDuringRecovery("VACUUM");
  PreventInTransactionBlock("VACUUM");
  if (relname === "" || IsTableCatalog(relname)) heap_vacuum_rel();
  else if (!IsUntouchedCatalog(relname) && !RelnameGetRelation(relname, relation))
    ereport(ERROR, `relation "${relname}" does not exist`, { code: "42P01" });
}

/** @source vacuumlazy.c */
function heap_vacuum_rel(): void {
  heap_page_prune_and_freeze(GetOldestNonRemovableTransactionId());
}

/**
 * The catalog is one page. Removing a row conflicts with whoever may need the transaction that
 * deleted it; marking the page all-visible, with whoever may not see its newest row.
 * @source pruneheap.c
 */
function heap_page_prune_and_freeze(OldestXmin: TransactionId): void {
  const upto = GetFlushRecPtr();
  let conflict_xid = InvalidTransactionId;
  let visibility_cutoff_xid = InvalidTransactionId;
  let all_visible = true;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const xid = RecordXid(record);
    if (record.kind !== XLOG_HEAP2_NEW_CID || record.xact.dbId !== MyDatabaseId) continue;
    if (xid >= OldestXmin) all_visible = false;
    else if (
      CatalogRowsVacuumed[XidIndex(xid)] ||
      !RecordIsVisible(record, InvalidTransactionId, upto, upto)
    )
      continue;
    else if (record.xact.dropped) conflict_xid = Max(conflict_xid, xid);
    else visibility_cutoff_xid = Max(visibility_cutoff_xid, xid);
  }
  if (all_visible) conflict_xid = Max(conflict_xid, visibility_cutoff_xid);
  if (conflict_xid === InvalidTransactionId) return;

  const cleanup = local<XLogRecord>();
  cleanup.xact.snapshotConflictHorizon = conflict_xid;
  heap_page_prune_execute(MyDatabaseId, conflict_xid, upto);
  XLogInsertXactRecord(XLOG_HEAP2_PRUNE_VACUUM_SCAN, cleanup);
}

/**
 * @source pruneheap.c
 * @atomic
 */
function heap_page_prune_execute(dbId: Oid, horizon: TransactionId, upto: XLogRecPtr): void {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const xid = RecordXid(record);
    if (record.kind !== XLOG_HEAP2_NEW_CID || record.xact.dbId !== dbId) continue;
    if (xid <= horizon && RecordIsVisible(record, InvalidTransactionId, upto, upto))
      CatalogRowsVacuumed[XidIndex(xid)] = true;
  }
}

/** @source heapam_xlog.c */
function heap_xlog_prune_freeze(record: XLogRecord): void {
  const horizon = record.xact.snapshotConflictHorizon;
  if (InHotStandby()) ResolveRecoveryConflictWithSnapshot(horizon, record.xact.dbId);
  heap_page_prune_execute(record.xact.dbId, horizon, record.lsn);
}

/**
 * Whether the catalog rows that describe the table of this change have been removed.
 * @helper
 */
function CatalogRowsRemoved(written: XLogRecord): boolean {
  let number = LastCatalogChange(CountRecordsUpTo(EndOfHistory));
  while (number !== 0) {
    const record = WalRecords[number - 1];
    number = record.prev_catalog;
    if (
      record.xact.dropped &&
      record.lsn > written.lsn &&
      IsSameRelation(record, written) &&
      CatalogRowsVacuumed[XidIndex(RecordXid(record))]
    )
      return true;
  }
  return false;
}
