/** @source xact.c */

enum TBlockState {
  TBLOCK_DEFAULT,
  /** A statement outside a transaction block. */
  TBLOCK_STARTED,
  TBLOCK_INPROGRESS,
  /** A block that has failed and waits for ROLLBACK. */
  TBLOCK_ABORT,
  /** It has failed after a savepoint, which ROLLBACK TO can return to. */
  TBLOCK_SUBABORT,
}
const { TBLOCK_DEFAULT, TBLOCK_STARTED, TBLOCK_INPROGRESS, TBLOCK_ABORT, TBLOCK_SUBABORT } =
  TBlockState;

interface TransactionStateData {
  blockState: TBlockState;
  xid: TransactionId;
  changedCatalogs: boolean;
  /** A PL/pgSQL block with an exception handler is running. */
  inSubTransaction: boolean;
  /** MyProc.xmin is the running statement's. */
  snapshotSet: boolean;
  repeatableRead: boolean;
  readOnly: boolean;
  /** Under REPEATABLE READ: it sees the commits before this. */
  snapshotPosition: XLogRecPtr;
  /** What age() counts from, once it has been asked. */
  stableLatestXid: TransactionId;
}

const CurrentTransactionState = local<TransactionStateData>();

function IsTransactionBlock(): boolean {
  return CurrentTransactionState.blockState >= TBLOCK_INPROGRESS;
}

function IsAbortedTransactionBlockState(): boolean {
  return CurrentTransactionState.blockState >= TBLOCK_ABORT;
}

function GetTopTransactionIdIfAny(): TransactionId {
  return CurrentTransactionState.xid;
}

function GetTopTransactionId(): TransactionId {
  if (CurrentTransactionState.xid === InvalidTransactionId)
    CurrentTransactionState.xid = GetNewTransactionId(false);
  return CurrentTransactionState.xid;
}

/** Gives each open subtransaction an xid too, and returns the top one. */
function GetCurrentTransactionId(): TransactionId {
  const xid = GetTopTransactionId();
  AssignSubTransactionIds();
  return xid;
}

/**
 * This transaction's id, assigned now if it has none.
 * @source xid8funcs.c
 * @sql pg_current_xact_id() -> xid
 * @sql txid_current() -> xid
 * @xid
 */
function pg_current_xact_id(): TransactionId {
  PreventCommandDuringRecovery("pg_current_xact_id()");
  return GetTopTransactionId();
}

/** @wal 0 */
function GetStableLatestTransactionId(): TransactionId {
  const state = CurrentTransactionState;
  if (state.stableLatestXid === InvalidTransactionId) state.stableLatestXid = state.xid;
  if (state.stableLatestXid === InvalidTransactionId)
    state.stableLatestXid = ReadNextTransactionId();
  return state.stableLatestXid;
}

/** @source snapmgr.c */
function GetTransactionSnapshot(): void {
  const state = CurrentTransactionState;
  if (state.repeatableRead && state.snapshotSet) return;
  GetSnapshotData();
  state.snapshotSet = true;
  if (state.repeatableRead) state.snapshotPosition = GetDecodableRecPtr();
}

function IsolationUsesXactSnapshot(): boolean {
  return CurrentTransactionState.repeatableRead;
}

/**
 * The commits before this are visible to a statement that starts at `now`.
 * @helper
 */
function SnapshotPosition(now: XLogRecPtr): XLogRecPtr {
  return IsolationUsesXactSnapshot() ? CurrentTransactionState.snapshotPosition : now;
}

/**
 * The modes of BEGIN or SET TRANSACTION, one in each call.
 * @helper
 * @wal 0
 */
function SetTransactionMode(isolation: boolean, on: boolean): void {
  const state = CurrentTransactionState;
  if (isolation && state.snapshotSet && on !== state.repeatableRead)
    ereport(ERROR, "SET TRANSACTION ISOLATION LEVEL must be called before any query", {
      code: "25001",
    });
  if (isolation) state.repeatableRead = on;
  else state.readOnly = on;
}

/**
 * Under READ COMMITTED a snapshot lasts for one statement.
 * @source snapmgr.c
 */
function SnapshotResetXmin(): void {
  if (!CurrentTransactionState.snapshotSet || IsolationUsesXactSnapshot()) return;
  MyProc!.xmin = InvalidTransactionId;
  CurrentTransactionState.snapshotSet = false;
}

/**
 * Writes a record of the running transaction and returns its end.
 * @helper
 */
function XLogInsertXactRecord(kind: XLogRecordKind, record: XLogRecord): XLogRecPtr {
  record.kind = kind;
  record.xact.xid = CurrentTransactionState.xid;
  if (record.xact.subxid === InvalidTransactionId) record.xact.subxid = CurrentSubXid();
  record.xact.dbId = MyDatabaseId;
  copy(record.xact.origin, replorigin_session);
  return XLogInsert(record);
}

function RecordTransactionCommit(): void {
  const record = local<XLogRecord>();
  record.xact.has_invals = CurrentTransactionState.changedCatalogs;
  const end = XLogInsertXactRecord(XLOG_XACT_COMMIT, record);
  if (SyncRepRequested() && TransactionWroteXLog(record.xact.xid, end))
    SyncRepWaitForLSN(end, true);
}

function RecordTransactionAbort(): void {
  const record = local<XLogRecord>();
  XLogInsertXactRecord(XLOG_XACT_ABORT, record);
}

function CleanupTransaction(): void {
  if (CurrentTransactionState.xid !== InvalidTransactionId)
    ProcArrayEndTransaction(Max(CurrentTransactionState.xid, Savepoints.latestChildXid));
  CurrentTransactionState.repeatableRead = false;
  SnapshotResetXmin();
  clear(Savepoints);
  LockReleaseAll();
  clear(CurrentTransactionState);
}

function CommitTransaction(): void {
  if (CurrentTransactionState.xid !== InvalidTransactionId) RecordTransactionCommit();
  AtEOXact_GUC(true);
  CleanupTransaction();
}

function AbortTransaction(): void {
  ResetLogicalStreamingState();
  if (CurrentTransactionState.xid !== InvalidTransactionId) RecordTransactionAbort();
  AtEOXact_GUC(false);
  CleanupTransaction();
}

function StartTransactionCommand(): void {
  if (CurrentTransactionState.blockState === TBLOCK_DEFAULT)
    CurrentTransactionState.blockState = TBLOCK_STARTED;
}

function CommitTransactionCommand(): void {
  if (CurrentTransactionState.blockState === TBLOCK_STARTED) CommitTransaction();
  else SnapshotResetXmin();
}

/** After an ERROR. A transaction block loses its xid and its locks at once, but stays open. */
function AbortCurrentTransaction(): void {
  const inBlock = IsTransactionBlock();
  clear(statement_expr);
  clear(resultRelation);
  clear(altered);
  clear(alteredPublication);
  clear(alteredSubscription);
  if (MyBackendType === B_BACKEND) DisconnectFromPublisher();
  if (inBlock && Savepoints.depth > 0) {
    AbortSubTransaction();
    CurrentTransactionState.blockState = TBLOCK_SUBABORT;
  } else {
    AbortTransaction();
    if (inBlock) CurrentTransactionState.blockState = TBLOCK_ABORT;
  }
}

function AbortOutOfAnyTransaction(): void {
  AbortTransaction();
}

/** BEGIN. */
function BeginTransactionBlock(): void {
  if (IsTransactionBlock())
    ereport(WARNING, "there is already a transaction in progress", { code: "25001" });
  CurrentTransactionState.blockState = TBLOCK_INPROGRESS;
}

/** COMMIT. In a failed block there is nothing left to commit. */
function EndTransactionBlock(): void {
  if (!IsTransactionBlock())
    ereport(WARNING, "there is no transaction in progress", { code: "25P01" });
  if (CurrentTransactionState.blockState === TBLOCK_SUBABORT) AbortTransaction();
  CurrentTransactionState.blockState = TBLOCK_STARTED;
}

/** ROLLBACK. */
function UserAbortTransactionBlock(): void {
  if (!IsTransactionBlock())
    ereport(WARNING, "there is no transaction in progress", { code: "25P01" });
  AbortTransaction();
}

// The subtransaction of a DO block only marks where an error is caught. It has no xid and undoes no writes.

function BeginInternalSubTransaction(): void {
  CurrentTransactionState.inSubTransaction = true;
}

function IsSubTransaction(): boolean {
  return CurrentTransactionState.inSubTransaction;
}

function ReleaseCurrentSubTransaction(): void {
  CurrentTransactionState.inSubTransaction = false;
}

function RollbackAndReleaseCurrentSubTransaction(): void {
  ResetLogicalStreamingState();
  CurrentTransactionState.inSubTransaction = false;
}

/** @source postgres.c */
function RejectIfAborted(): void {
  if (IsAbortedTransactionBlockState())
    ereport(
      ERROR,
      "current transaction is aborted, commands ignored until end of transaction block",
      { code: "25P02" },
    );
}

function PreventInTransactionBlock(stmtType: Name): void {
  if (IsTransactionBlock())
    ereport(ERROR, `${stmtType} cannot run inside a transaction block`, { code: "25001" });
}

/** @source utility.c */
function PreventCommandIfReadOnly(cmdname: Name): void {
  if (CurrentTransactionState.readOnly || RecoveryInProgress())
    ereport(ERROR, `cannot execute ${cmdname} in a read-only transaction`, { code: "25006" });
}

/** @source utility.c */
function PreventCommandDuringRecovery(cmdname: Name): void {
  if (RecoveryInProgress())
    ereport(ERROR, `cannot execute ${cmdname} during recovery`, { code: "25006" });
}
