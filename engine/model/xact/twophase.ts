/** @source twophase.c */

/**
 * Transactions that can be prepared at once.
 * @guc max_prepared_transactions integer postmaster max=1000
 */
let max_prepared_xacts = 0;

/** @label gid */
interface GlobalTransactionData {
  gid: Name;
  xid: TransactionId;
  databaseId: Oid;
  prepare_start_lsn: XLogRecPtr;
  /** Of the subscription whose worker prepared it. `gid` is then the publisher's, and is not shown. */
  subid: Oid;
  /** A session is finishing it. */
  locked: boolean;
}

/** They count as members of the proc array. A standby has none until it is promoted. */
const TwoPhaseState = shared<FixedArray<GlobalTransactionData, typeof MAX_PREPARED_XACTS>>();

/**
 * @atomic
 * @helper
 */
function TransactionIdIsPrepared(xid: TransactionId): boolean {
  for (const gxact of TwoPhaseState) {
    if (gxact.xid === xid) return true;
  }
  return false;
}

/**
 * PREPARE TRANSACTION. test_decoding leaves alone one whose identifier has `_nodecode`.
 * @source xact.c
 * @xid
 */
function PrepareTransactionBlock(gid: Name, nodecode: boolean): void {
  const record = local<XLogRecord>();
  PreventCommandDuringRecovery("PREPARE TRANSACTION");
  const live = IsTransactionBlock() && !IsAbortedTransactionBlockState();
  EndTransactionBlock();
  if (!live) return;

  PopSavepoints(0);
  GetCurrentTransactionId();
  if (max_prepared_xacts === 0)
    ereport(ERROR, "prepared transactions are disabled", {
      code: "55000",
      hint: `Set "max_prepared_transactions" to a nonzero value.`,
    });

  record.xact.subxid = Savepoints.latestChildXid;
  record.xact.has_invals = CurrentTransactionState.changedCatalogs;
  record.xact.twophase.gid = gid;
  record.xact.twophase.nodecode = nodecode;
  EndPrepare(record);
  CurrentTransactionState.xid = InvalidTransactionId;
  SyncRepWaitForLSN(record.end, false);
}

/** @atomic */
function EndPrepare(record: XLogRecord): void {
  const gid = record.xact.twophase.gid;
  if (LookupGXact(gid))
    ereport(ERROR, `transaction identifier "${gid}" is already in use`, { code: "42710" });
  const entry = FreeGlobalTransaction();
  XLogInsertXactRecord(XLOG_XACT_PREPARE, record);
  MarkAsPrepared(entry, record);
  MyProc!.xid = InvalidTransactionId;
}

/** @helper */
function FreeGlobalTransaction(): GlobalTransactionData {
  for (let i = 0; i < Min(MAX_PREPARED_XACTS, max_prepared_xacts); i++) {
    if (TwoPhaseState[i].xid === InvalidTransactionId) return TwoPhaseState[i];
  }
  ereport(ERROR, "maximum number of prepared transactions reached", {
    code: "53200",
    hint: `Increase "max_prepared_transactions" (currently ${max_prepared_xacts}).`,
  });
}

/** @atomic */
function MarkAsPrepared(gxact: GlobalTransactionData, prepare: XLogRecord): void {
  gxact.gid = prepare.xact.twophase.gid;
  gxact.subid = prepare.xact.origin.subid;
  gxact.xid = prepare.xact.xid;
  gxact.databaseId = prepare.xact.dbId;
  gxact.prepare_start_lsn = prepare.lsn;
}

/** @helper */
function GXactHasGid(gxact: GlobalTransactionData, gid: Name): boolean {
  return (
    gxact.xid !== InvalidTransactionId &&
    gxact.gid === gid &&
    gxact.subid === replorigin_session.subid
  );
}

/** @atomic */
function LookupGXact(gid: Name): boolean {
  for (const gxact of TwoPhaseState) {
    if (GXactHasGid(gxact, gid)) return true;
  }
  return false;
}

/** @atomic */
function LookupGXactBySubid(subid: Oid): boolean {
  for (const gxact of TwoPhaseState) {
    if (gxact.subid === subid) return true;
  }
  return false;
}

/** @atomic */
function LockGXact(gid: Name): GlobalTransactionData {
  for (const gxact of TwoPhaseState) {
    if (!GXactHasGid(gxact, gid)) continue;
    if (gxact.locked)
      ereport(ERROR, `prepared transaction with identifier "${gid}" is busy`, { code: "55000" });
    if (gxact.databaseId !== MyDatabaseId)
      ereport(ERROR, "prepared transaction belongs to another database", {
        code: "0A000",
        hint: "Connect to the database where the transaction was prepared to finish it.",
      });
    gxact.locked = true;
    return gxact;
  }
  ereport(ERROR, `prepared transaction with identifier "${gid}" does not exist`, { code: "42704" });
}

/**
 * COMMIT PREPARED or ROLLBACK PREPARED.
 * @wal 1
 */
function FinishPreparedTransaction(gid: Name, isCommit: boolean): void {
  const record = local<XLogRecord>();
  const command: Name = isCommit ? "COMMIT PREPARED" : "ROLLBACK PREPARED";
  PreventCommandDuringRecovery(command);
  PreventInTransactionBlock(command);

  const gxact = LockGXact(gid);
  const prepare = XLogRecordAt(gxact.prepare_start_lsn);
  copy(record, prepare);
  record.kind = isCommit ? XLOG_XACT_COMMIT : XLOG_XACT_ABORT;
  record.xact.twophase.prepare_lsn = prepare.lsn;
  copy(record.xact.origin, replorigin_session);
  SyncRepWaitForLSN(XLogInsert(record), isCommit);

  atomic(() => {
    LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);
    clear(gxact);
    MaintainLatestCompletedXid(Max(record.xact.xid, record.xact.subxid));
    LWLockRelease(ProcArrayLock);
  });
}

/**
 * Whether the WAL before `upto` leaves the transaction prepared.
 * @helper
 */
function WalLeavesPrepared(xid: TransactionId, upto: XLogRecPtr): boolean {
  let prepared = false;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (record.xact.xid === xid) prepared = record.kind === XLOG_XACT_PREPARE;
  }
  return prepared;
}

function RecoverPreparedTransactions(): void {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, EndOfHistory)) break;
    if (record.kind === XLOG_XACT_PREPARE && WalLeavesPrepared(record.xact.xid, EndOfHistory))
      MarkAsPrepared(FreeGlobalTransaction(), record);
  }
}

/**
 * Whether a prepared transaction keeps a lock in the way. Its locks are read off its records.
 * @atomic
 * @helper
 */
function PreparedXactHoldsLock(relname: Name, mode: LOCKMODE): boolean {
  for (const gxact of TwoPhaseState) {
    if (gxact.xid === InvalidTransactionId || gxact.databaseId !== MyDatabaseId) continue;
    for (const record of WalRecords) {
      if (!RecordPrecedes(record, gxact.prepare_start_lsn)) break;
      if (record.xact.xid !== gxact.xid || record.xact.relation.relname !== relname) continue;
      const held = record.kind === XLOG_HEAP2_NEW_CID ? AccessExclusiveLock : RowExclusiveLock;
      if (DoLockModesConflict(held, mode) && !RecordWasRolledBack(record, gxact.prepare_start_lsn))
        return true;
    }
  }
  return false;
}

/**
 * A row for each prepared transaction.
 * @atomic
 * @view pg_prepared_xacts (transaction xid, gid text, database name)
 */
function pg_prepared_xact(): void {
  for (const gxact of TwoPhaseState) {
    if (gxact.xid === InvalidTransactionId) continue;
    const remote_xid = XLogRecordAt(gxact.prepare_start_lsn).xact.origin.xid;
    emitRow({
      transaction: gxact.xid,
      gid: gxact.subid === InvalidOid ? `${gxact.gid}` : `pg_gid_${gxact.subid}_${remote_xid}`,
      database: get_database_name(gxact.databaseId),
    });
  }
}
