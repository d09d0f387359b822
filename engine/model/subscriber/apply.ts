/** @source worker.c */

// A message is the publisher's WAL record, which carries its table's definition of the time.

function apply_dispatch(message: XLogRecord): void {
  const record = local<XLogRecord>();
  const remoterel = message.xact.relation;

  if (!IsRowChange(message)) {
    replorigin_session.lsn = message.end;
    synchronous_commit = MySubscription.synccommit;
    if (message.kind === XLOG_XACT_PREPARE) apply_handle_prepare(message);
    CommitTransactionCommand();
    return;
  }

  if (CurrentTransactionState.blockState === TBLOCK_DEFAULT) maybe_reread_subscription();
  StartTransactionCommand();
  logicalrep_rel_open(remoterel, record.xact.relation);
  if (!should_apply_changes_for_rel(record.xact.relation.relid)) return;

  record.kind = message.kind;
  if (message.kind === XLOG_HEAP_TRUNCATE) {
    RelationSetNewRelfilenumber(remoterel.relname, false);
    ExecuteTruncate(remoterel.relname, 1, 0);
  } else if (message.kind === XLOG_HEAP_INSERT) {
    apply_handle_insert(message, record);
  } else {
    apply_handle_update(message, record);
  }
}

function apply_handle_prepare(message: XLogRecord): void {
  replorigin_session.xid = message.xact.xid;
  BeginTransactionBlock();
  PrepareTransactionBlock(message.xact.twophase.gid, false);
}

/**
 * apply_handle_commit_prepared and apply_handle_rollback_prepared. A rollback may be of a transaction
 * that never came.
 * @helper
 */
function apply_handle_finish_prepared(message: XLogRecord): void {
  const gid = message.xact.twophase.gid;
  const isCommit = message.kind === XLOG_XACT_COMMIT;

  if (!LookupGXact(gid)) {
    if (!isCommit) return;
    ereport(
      ERROR,
      `prepared transaction with identifier "pg_gid_${MySubscription.subid}_${message.xact.xid}" does not exist`,
      { code: "42704" },
    );
  }
  replorigin_session.lsn = message.end;
  synchronous_commit = MySubscription.synccommit;
  FinishPreparedTransaction(gid, isCommit);
}

/** @source relation.c */
function logicalrep_rel_open(remoterel: RelationData, relation: RelationData): void {
  const relname = remoterel.relname;
  if (!RangeVarGetRelation(relname, RowExclusiveLock, relation))
    ereport(ERROR, `logical replication target relation "public.${relname}" does not exist`, {
      code: "55000",
    });

  let missing = 0;
  for (const attr of remoterel.attrs) {
    if (attr.attname !== "" && attnameAttNum(relation, attr.attname) === InvalidAttrNumber)
      missing++;
  }
  if (missing === 0) return;
  let listed = 0;
  for (const attr of remoterel.attrs) {
    if (attr.attname === "" || attnameAttNum(relation, attr.attname) !== InvalidAttrNumber)
      continue;
    appendOutput("text", `${listed > 0 ? ", " : ""}"${attr.attname}"`);
    listed++;
  }
  ereport(
    ERROR,
    `logical replication target relation "public.${relname}" is missing replicated column${missing > 1 ? "s" : ""}: ${takeOutput(false)}`,
    { code: "55000" },
  );
}

function should_apply_changes_for_rel(relid: Oid): boolean {
  for (const ready of MySubscription.relids) {
    if (ready === relid) return true;
  }
  return false;
}

/** Sets the columns that the publisher has too, by name. */
function slot_store_data(
  remoterel: RelationData,
  remote: TupleData,
  relation: RelationData,
  tuple: TupleData,
): void {
  for (let i = 0; i < remoterel.natts; i++) {
    const attr = remoterel.attrs[i];
    if (attr.attname === "") continue;
    const attnum = attnameAttNum(relation, attr.attname);
    if (relation.attrs[attnum].typcategory !== attr.typcategory)
      NotComputed("a value for a subscriber's column of another type");
    copy(tuple.values[attnum], remote.values[i]);
    if (attr.typcategory === TYPCATEGORY_INTEGER || attr.typcategory === TYPCATEGORY_STRING)
      coerce_to_target_type(tuple.values[attnum], relation.attrs[attnum]);
  }
}

function apply_handle_insert(message: XLogRecord, record: XLogRecord): void {
  const conflict = local<WriteConflict>();
  const relation = record.xact.relation;
  const tuple = record.xact.heap.newtuple;

  for (let i = 0; i < relation.natts; i++) tuple.values[i].kind = VALUE_DEFAULT;
  slot_store_data(message.xact.relation, message.xact.heap.newtuple, relation, tuple);
  ExecConstraints(relation, tuple);
  HeapWrite(record, null, conflict);
  if (conflict.index !== 0) ReportApplyConflict(record, conflict);
}

/** Also a DELETE. A row that is not there is passed over. */
function apply_handle_update(message: XLogRecord, record: XLogRecord): void {
  const conflict = local<WriteConflict>();
  const key = local<TupleData>();
  const remoterel = message.xact.relation;
  const remote = message.xact.heap;
  const relation = record.xact.relation;
  const tuple = record.xact.heap.newtuple;

  const index = check_relation_updatable(remoterel, relation);
  if (remote.has_old) slot_store_data(remoterel, remote.oldtuple, relation, key);
  else slot_store_data(remoterel, remote.newtuple, relation, key);

  do {
    const version = FindReplTupleInLocalRel(relation, index, key, tuple);
    if (version === null) {
      if (change("conflict-logging")) {
        ereport(
          LOG,
          `conflict detected on relation "public.${relation.relname}": conflict=${record.kind === XLOG_HEAP_UPDATE ? "update" : "delete"}_missing`,
        );
      }
      return;
    }
    if (record.kind === XLOG_HEAP_DELETE) {
      clear(tuple);
    } else {
      slot_store_data(remoterel, remote.newtuple, relation, tuple);
      ExecConstraints(relation, tuple);
    }
    HeapWrite(record, version, conflict);
    if (conflict.index !== 0) ReportApplyConflict(record, conflict);
  } while (conflict.successor !== null);
}

/** Returns the bit of the index that finds rows here, or 0 if whole rows are compared. */
function check_relation_updatable(remoterel: RelationData, relation: RelationData): number {
  const identity = RelationGetReplicaIndex(relation);
  const index = identity !== 0 ? identity : relation.primary_key;

  if (index === 0 && remoterel.relreplident !== REPLICA_IDENTITY_FULL)
    ereport(
      ERROR,
      `logical replication target relation "public.${relation.relname}" has neither REPLICA IDENTITY index nor PRIMARY KEY and published relation does not have REPLICA IDENTITY FULL`,
      { code: "55000" },
    );
  for (const attr of relation.attrs) {
    if ((attr.indexes & index) === 0) continue;
    const attnum = attnameAttNum(remoterel, attr.attname);
    if (attnum === InvalidAttrNumber || !IsIdentityAttribute(remoterel, attnum))
      ereport(
        ERROR,
        `publisher did not send replica identity column expected by the logical replication target relation "public.${relation.relname}"`,
        { code: "55000" },
      );
  }
  return index;
}

/** Leaves the row that it finds in `tuple`. */
function FindReplTupleInLocalRel(
  relation: RelationData,
  index: number,
  key: TupleData,
  tuple: TupleData,
): XLogRecord | null {
  const upto = GetFlushRecPtr();
  for (const version of WalRecords) {
    if (!RecordPrecedes(version, upto)) break;
    if (!HeapTupleSatisfiesMVCC(version, relation.relid, upto, upto)) continue;
    heap_deform_tuple(version, relation, tuple);
    let equal = true;
    for (let i = 0; i < relation.natts && equal; i++) {
      if (index === 0 || (relation.attrs[i].indexes & index) !== 0)
        equal = datumIsEqual(key.values[i], tuple.values[i]);
    }
    if (equal) return version;
  }
  return null;
}

/** @source conflict.c */
function ReportApplyConflict(record: XLogRecord, conflict: WriteConflict): never {
  if (change("conflict-logging")) {
    ereport(
      ERROR,
      `conflict detected on relation "public.${record.xact.relation.relname}": conflict=${record.kind === XLOG_HEAP_UPDATE ? "update" : "insert"}_exists`,
      { code: "23505" },
    );
  } else {
    ReportUniqueViolation(record, conflict);
  }
}
