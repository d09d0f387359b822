/** @source lmgr.c */

enum LOCKMODE {
  NoLock,
  AccessShareLock,
  RowExclusiveLock,
  ShareLock,
  AccessExclusiveLock,
}
const { NoLock, AccessShareLock, RowExclusiveLock, ShareLock, AccessExclusiveLock } = LOCKMODE;

/** @source lock.c */
function DoLockModesConflict(mode1: LOCKMODE, mode2: LOCKMODE): boolean {
  const stronger = Max(mode1, mode2);
  return (
    stronger === AccessExclusiveLock ||
    (stronger === ShareLock && Min(mode1, mode2) === RowExclusiveLock)
  );
}

/** A lock on a table of the process's database. Tables are locked by name. */
interface PROCLOCK {
  relname: Name;
  mode: LOCKMODE;
}

interface ProcLocks {
  held: FixedArray<PROCLOCK, typeof MAX_TABLES>;
  awaited: PROCLOCK;
  /** The transaction that has the row which it wants. */
  awaited_xid: TransactionId;
}

/** Indexed by MyProcNumber. */
const RelationLocks = shared<FixedArray<ProcLocks, typeof MAX_PROCS>>();

let haveRelationLocks = false;

const INVALID_LOCK_HOLDER = -1;

/** The first process that holds a lock in the way of the one that `waiter` asks for. */
function FindConflictingHolder(waiter: number): number {
  const awaited = RelationLocks[waiter].awaited;
  if (RelationLocks[waiter].awaited_xid !== InvalidTransactionId) {
    const pid = BackendXidGetPid(RelationLocks[waiter].awaited_xid);
    return pid === InvalidPid ? INVALID_LOCK_HOLDER : procNumberOf(pid);
  }
  if (awaited.mode === NoLock) return INVALID_LOCK_HOLDER;
  for (let holder = 0; holder < MAX_PROCS; holder++) {
    if (holder === waiter) continue;
    for (const lock of RelationLocks[holder].held) {
      if (
        lock.relname === awaited.relname &&
        DoLockModesConflict(lock.mode, awaited.mode) &&
        allProcs[holder].databaseId === allProcs[waiter].databaseId
      )
        return holder;
    }
  }
  return INVALID_LOCK_HOLDER;
}

function RelationLockBlocker(): Pid {
  const holder = FindConflictingHolder(MyProcNumber);
  return holder === INVALID_LOCK_HOLDER ? InvalidPid : allProcs[holder].pid;
}

/** @source deadlock.c */
function DeadLockCheck(): boolean {
  let waiter = MyProcNumber;
  for (let edges = 0; edges < MAX_PROCS; edges++) {
    waiter = FindConflictingHolder(waiter);
    if (waiter === INVALID_LOCK_HOLDER) return false;
    if (waiter === MyProcNumber) return true;
  }
  return false;
}

/**
 * Turns the awaited lock into a held one, unless another process is in the way.
 * @source lock.c
 * @atomic
 */
function GrantAwaitedLock(): boolean {
  if (FindConflictingHolder(MyProcNumber) !== INVALID_LOCK_HOLDER) return false;
  const mine = RelationLocks[MyProcNumber];
  if (PreparedXactHoldsLock(mine.awaited.relname, mine.awaited.mode)) return false;
  for (const lock of mine.held) {
    if (lock.mode !== NoLock && lock.relname !== mine.awaited.relname) continue;
    lock.relname = mine.awaited.relname;
    lock.mode = Max(lock.mode, mine.awaited.mode);
    break;
  }
  clear(mine.awaited);
  return true;
}

function LockRelation(relname: Name, mode: LOCKMODE): void {
  let granted = false;
  let deadlocked = false;
  haveRelationLocks = true;
  atomic(() => {
    RelationLocks[MyProcNumber].awaited.relname = relname;
    RelationLocks[MyProcNumber].awaited.mode = mode;
    granted = GrantAwaitedLock();
    deadlocked = DeadLockCheck();
  });
  if (deadlocked) ereport(ERROR, "deadlock detected", { code: "40P01" });
  while (!granted) {
    StartLockTimeout();
    waitUntil(
      () => RelationLockBlocker() === InvalidPid || InterruptPending(),
      "Lock:relation",
      () => RelationLockBlocker(),
    );
    if (max_prepared_xacts > 0)
      waitForOutside(
        () => !PreparedXactHoldsLock(relname, mode) || InterruptPending(),
        "Lock:relation",
      );
    CHECK_FOR_INTERRUPTS();
    granted = GrantAwaitedLock();
  }
  StopLockTimeout();
}

/** @source lock.c */
function LockReleaseAll(): void {
  if (haveRelationLocks) clear(RelationLocks[MyProcNumber]);
  haveRelationLocks = false;
  UnlockSharedObject();
}

/** By DatabaseIndex. Only slot sync, DROP DATABASE and its replay take these, and they conflict. */
const DatabaseLockHolders = shared<FixedArray<Pid, typeof MAX_DATABASES>>();

let lockedDatabase: Oid = 0;

function LockSharedObject(dboid: Oid): void {
  // The only database cannot be dropped, and nobody else locks the OID of none.
  if (MAX_DATABASES === 1 || dboid === InvalidOid) return;

  const index = DatabaseIndex(dboid);
  while (lockedDatabase === InvalidOid) {
    atomic(() => {
      waitUntil(
        () => DatabaseLockHolders[index] === InvalidPid || InterruptPending(),
        "Lock:object",
        () => DatabaseLockHolders[index],
      );
      if (DatabaseLockHolders[index] !== InvalidPid) return;
      DatabaseLockHolders[index] = MyProcPid;
      lockedDatabase = dboid;
    });
    if (lockedDatabase === InvalidOid) CHECK_FOR_INTERRUPTS();
  }
}

function UnlockSharedObject(): void {
  if (lockedDatabase !== InvalidOid)
    DatabaseLockHolders[DatabaseIndex(lockedDatabase)] = InvalidPid;
  lockedDatabase = InvalidOid;
}

/** Waits for a transaction to end. */
function XactLockTableWait(xid: TransactionId): void {
  while (BackendXidGetPid(xid) !== InvalidPid) {
    StartLockTimeout();
    waitUntil(
      () => BackendXidGetPid(xid) === InvalidPid || InterruptPending(),
      "Lock:transactionid",
      () => BackendXidGetPid(xid),
    );
    CHECK_FOR_INTERRUPTS();
  }
  // A later COMMIT PREPARED may end this wait.
  while (max_prepared_xacts > 0 && TransactionIdIsPrepared(xid)) {
    StartLockTimeout();
    waitForOutside(() => !TransactionIdIsPrepared(xid) || InterruptPending(), "Lock:transactionid");
    CHECK_FOR_INTERRUPTS();
  }
  StopLockTimeout();

  // On a standby nobody holds the transaction's lock, so this polls, with no wait event.
  while (KnownAssignedXids[XidIndex(xid)]) {
    if (change("standby-xact-wait-interruptible")) {
      waitForOutside(() => !KnownAssignedXids[XidIndex(xid)] || InterruptPending(), "");
      CHECK_FOR_INTERRUPTS();
    } else {
      waitForOutside(() => !KnownAssignedXids[XidIndex(xid)], "");
    }
    // A promotion really ends the primary's transactions only once recovery is over.
    waitForOutside(() => !RecoveryIsEnding(), "");
  }
}

/** @helper @quiet */
function RecoveryIsEnding(): boolean {
  return !DataDirectory.standby_signal && !XLogCtl.recoveryDone;
}

/**
 * Waits until the transaction that wrote the record has ended, or has rolled it back.
 * @helper
 */
function RowLockWait(written: XLogRecord): void {
  const xid = written.xact.xid;
  let deadlocked = false;

  atomic(() => {
    RelationLocks[MyProcNumber].awaited_xid = xid;
    deadlocked = DeadLockCheck();
  });
  if (deadlocked) ereport(ERROR, "deadlock detected", { code: "40P01" });

  StartLockTimeout();
  waitUntil(
    () =>
      BackendXidGetPid(xid) === InvalidPid ||
      RecordWasRolledBack(written, GetFlushRecPtr()) ||
      InterruptPending(),
    "Lock:transactionid",
    () => BackendXidGetPid(xid),
  );
  RelationLocks[MyProcNumber].awaited_xid = InvalidTransactionId;
  CHECK_FOR_INTERRUPTS();
  if (!RecordWasRolledBack(written, GetFlushRecPtr())) XactLockTableWait(xid);
  StopLockTimeout();
}
