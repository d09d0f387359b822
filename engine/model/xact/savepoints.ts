/** @source xact.c */

// A subtransaction's records carry its top transaction's xid, and its own as `subxid`.

interface SubTransactionState {
  name: Name;
  subxid: TransactionId;
  /** The table locks from before it. */
  locks: ProcLocks;
  /** How many SETs came before it. */
  gucNestLevel: number;
}

interface SavepointStack {
  depth: number;
  levels: FixedArray<SubTransactionState, typeof MAX_SAVEPOINTS>;
  latestChildXid: TransactionId;
}

const Savepoints = local<SavepointStack>();

/** @helper */
function CurrentSubXid(): TransactionId {
  if (Savepoints.depth === 0) return InvalidTransactionId;
  return Savepoints.levels[Savepoints.depth - 1].subxid;
}

/**
 * Parents first, so a rollback undoes the records with its subxid or a later one.
 * @helper
 */
function AssignSubTransactionIds(): void {
  for (let i = 0; i < Savepoints.depth; i++) {
    if (Savepoints.levels[i].subxid !== InvalidTransactionId) continue;
    Savepoints.latestChildXid = GetNewTransactionId(true);
    Savepoints.levels[i].subxid = Savepoints.latestChildXid;
    LogSubTransaction(XLOG_XACT_ASSIGNMENT, Savepoints.latestChildXid);
  }
}

/** @helper */
function LogSubTransaction(kind: XLogRecordKind, subxid: TransactionId): void {
  const record = local<XLogRecord>();
  record.xact.subxid = subxid;
  XLogInsertXactRecord(kind, record);
}

function RequireTransactionBlock(stmtType: Name): void {
  if (!IsTransactionBlock())
    ereport(ERROR, `${stmtType} can only be used in transaction blocks`, { code: "25P01" });
}

/**
 * SAVEPOINT.
 * @xid
 * @wal 2
 */
function DefineSavepoint(name: Name): void {
  RequireTransactionBlock("SAVEPOINT");
  const level = Savepoints.levels[Savepoints.depth];
  level.name = name;
  level.gucNestLevel = nSessionSettings;
  if (haveRelationLocks) copy(level.locks, RelationLocks[MyProcNumber]);
  Savepoints.depth++;
}

/** @helper */
function FindSavepoint(name: Name): number {
  for (let i = Savepoints.depth - 1; i >= 0; i--) {
    if (Savepoints.levels[i].name === name) return i;
  }
  ereport(ERROR, `savepoint "${name}" does not exist`, { code: "3B001" });
}

/** @helper */
function PopSavepoints(depth: number): void {
  while (Savepoints.depth > depth) {
    Savepoints.depth--;
    clear(Savepoints.levels[Savepoints.depth]);
  }
}

/** @wal 0 */
function ReleaseSavepoint(name: Name): void {
  RequireTransactionBlock("RELEASE SAVEPOINT");
  PopSavepoints(FindSavepoint(name));
}

/**
 * @xid
 * @wal 2
 */
function RollbackToSavepoint(name: Name): void {
  RequireTransactionBlock("ROLLBACK TO SAVEPOINT");
  PopSavepoints(FindSavepoint(name) + 1);
  AbortSubTransaction();
  CurrentTransactionState.blockState = TBLOCK_INPROGRESS;
}

/** Undoes the work since the last savepoint, which stays. */
function AbortSubTransaction(): void {
  const level = Savepoints.levels[Savepoints.depth - 1];
  ResetLogicalStreamingState();
  if (level.subxid !== InvalidTransactionId) LogSubTransaction(XLOG_SUBXACT_ABORT, level.subxid);
  level.subxid = InvalidTransactionId;
  AtEOXact_GUC(false, level.gucNestLevel);
  if (haveRelationLocks) copy(RelationLocks[MyProcNumber], level.locks);
  SnapshotResetXmin();
}
