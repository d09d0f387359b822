/** @source procarray.c */

/** What the slots need, as ReplicationSlotsComputeRequiredXmin last published it. */
interface ProcArrayStruct {
  replication_slot_xmin: TransactionId;
  replication_slot_catalog_xmin: TransactionId;
}

const procArray = shared<ProcArrayStruct>();

interface ComputeXidHorizonsResult {
  slot_catalog_xmin: TransactionId;
  /** Over all databases, without the slots' catalog_xmin. */
  shared_oldest_nonremovable_raw: TransactionId;
  /** For the catalogs of this process's database. */
  catalog_oldest_nonremovable: TransactionId;
}

interface ReplicationHorizons {
  xmin: TransactionId;
  catalog_xmin: TransactionId;
}

function ProcArrayEndTransaction(xid: TransactionId): void {
  atomic(() => {
    LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);
    MyProc!.xid = InvalidTransactionId;
    MaintainLatestCompletedXid(xid);
    LWLockRelease(ProcArrayLock);
  });
}

/** @atomic */
function MaintainLatestCompletedXid(xid: TransactionId): void {
  TransamVariables.latestCompletedXid = Max(TransamVariables.latestCompletedXid, xid);
}

/** @atomic */
function TransactionIdIsInProgress(xid: TransactionId): boolean {
  return BackendXidGetPid(xid) !== InvalidPid || TransactionIdIsPrepared(xid);
}

/** @landmark */
function ProcArraySetReplicationSlotXmin(
  xmin: TransactionId,
  catalog_xmin: TransactionId,
  already_locked: boolean,
): void {
  if (!already_locked) LWLockAcquire(ProcArrayLock, LW_EXCLUSIVE);
  atomic(() => {
    procArray.replication_slot_xmin = xmin;
    procArray.replication_slot_catalog_xmin = catalog_xmin;
  });
  if (!already_locked) LWLockRelease(ProcArrayLock);
}

/** @atomic */
function OldestXidInProcArray(): TransactionId {
  let oldest = InvalidTransactionId;
  for (const proc of allProcs) oldest = TransactionIdOlder(oldest, proc.xid);
  for (const gxact of TwoPhaseState) oldest = TransactionIdOlder(oldest, gxact.xid);
  return oldest;
}

/**
 * The backend that runs the transaction, if any.
 * @atomic
 */
function BackendXidGetPid(xid: TransactionId): Pid {
  for (const proc of allProcs) {
    if (proc.xid === xid) return proc.pid;
  }
  return InvalidPid;
}

/** Advertises the xmin of a statement's snapshot. */
function GetSnapshotData(): void {
  atomic(() => {
    LWLockAcquire(ProcArrayLock, LW_SHARED);
    const xmax = TransamVariables.latestCompletedXid + 1;
    const oldest = TransactionIdOlder(OldestXidInProcArray(), KnownAssignedXidsGetOldestXmin());
    MyProc!.xmin = TransactionIdOlder(xmax, oldest);
    LWLockRelease(ProcArrayLock);
  });
}

/**
 * A process of the database whose snapshot may need rows that limitXmin deleted, if there is one.
 * @atomic
 */
function GetConflictingVirtualXIDs(limitXmin: TransactionId, dbOid: Oid): Pid {
  for (const proc of allProcs) {
    if (proc.databaseId === dbOid && proc.xmin !== InvalidTransactionId && proc.xmin <= limitXmin)
      return proc.pid;
  }
  return InvalidPid;
}

/**
 * An auxiliary process has no place in the proc array, so it stores its flags over those of the first
 * entry. Only a physical walsender's matter here. It comes after every session and worker, and so is
 * first only on a standby, which has no launcher.
 * @helper
 * @atomic
 */
function OverwriteFirstStatusFlags(): void {
  let first: PGPROC | null = null;
  for (const proc of allProcs) {
    if (first === null && (proc.statusFlags & PROC_AFFECTS_ALL_HORIZONS) !== 0) first = proc;
  }
  if (first === null || !RecoveryInProgress()) return;
  if (FindProcess(B_BACKEND) === InvalidPid && FindProcess(B_SLOTSYNC_WORKER) === InvalidPid)
    first.statusFlags = 0;
}

function ComputeXidHorizons(h: ComputeXidHorizonsResult): void {
  atomic(() => {
    LWLockAcquire(ProcArrayLock, LW_SHARED);
    let everywhere = TransactionIdOlder(
      TransamVariables.latestCompletedXid + 1,
      TransactionIdOlder(procArray.replication_slot_xmin, KnownAssignedXidsGetOldestXmin()),
    );
    let here = everywhere;
    for (const proc of allProcs) {
      const xmin = TransactionIdOlder(proc.xmin, proc.xid);
      if (xmin === InvalidTransactionId) continue;
      if ((proc.statusFlags & PROC_IN_LOGICAL_DECODING) !== 0) continue;
      everywhere = Min(everywhere, xmin);
      if (proc.databaseId === MyDatabaseId || (proc.statusFlags & PROC_AFFECTS_ALL_HORIZONS) !== 0)
        here = Min(here, xmin);
    }
    for (const gxact of TwoPhaseState) {
      everywhere = TransactionIdOlder(everywhere, gxact.xid);
      if (gxact.databaseId === MyDatabaseId) here = TransactionIdOlder(here, gxact.xid);
    }
    h.slot_catalog_xmin = procArray.replication_slot_catalog_xmin;
    h.shared_oldest_nonremovable_raw = everywhere;
    h.catalog_oldest_nonremovable = TransactionIdOlder(here, h.slot_catalog_xmin);
    LWLockRelease(ProcArrayLock);
  });
}

/** Catalog rows that an older transaction deleted may be removed. */
function GetOldestNonRemovableTransactionId(): TransactionId {
  const horizons = local<ComputeXidHorizonsResult>();
  ComputeXidHorizons(horizons);
  return horizons.catalog_oldest_nonremovable;
}

/** What hot standby feedback reports. */
function GetReplicationHorizons(out: ReplicationHorizons): void {
  const horizons = local<ComputeXidHorizonsResult>();
  ComputeXidHorizons(horizons);
  out.xmin = horizons.shared_oldest_nonremovable_raw;
  out.catalog_xmin = horizons.slot_catalog_xmin;
}

/**
 * The oldest xid whose rows are certain to be there still. The caller holds ProcArrayLock.
 * @landmark
 */
function GetOldestSafeDecodingTransactionId(catalogOnly: boolean): TransactionId {
  const recovery_in_progress = RecoveryInProgress();
  let oldestSafeXid = InvalidTransactionId;
  atomic(() => {
    LWLockAcquire(XidGenLock, LW_SHARED);
    oldestSafeXid = TransactionIdOlder(TransamVariables.nextXid, procArray.replication_slot_xmin);
    if (catalogOnly)
      oldestSafeXid = TransactionIdOlder(oldestSafeXid, procArray.replication_slot_catalog_xmin);
    // A standby cannot be sure that it knows every running transaction.
    if (!recovery_in_progress)
      oldestSafeXid = TransactionIdOlder(oldestSafeXid, OldestXidInProcArray());
    LWLockRelease(XidGenLock);
  });
  return oldestSafeXid;
}

/**
 * Returns with ProcArrayLock and XidGenLock held.
 * @landmark
 */
function GetRunningTransactionData(running: xl_running_xacts): void {
  LWLockAcquire(ProcArrayLock, LW_SHARED);
  LWLockAcquire(XidGenLock, LW_SHARED);
  atomic(() => {
    running.nextXid = TransamVariables.nextXid;
    running.oldestRunningXid = running.nextXid;
    for (const proc of allProcs) AddRunningXid(running, proc.xid);
    for (const gxact of TwoPhaseState) AddRunningXid(running, gxact.xid);
  });
}

/** @helper */
function AddRunningXid(running: xl_running_xacts, xid: TransactionId): void {
  if (xid === InvalidTransactionId) return;
  running.xids[running.xcnt] = xid;
  running.xcnt++;
  running.oldestRunningXid = Min(running.oldestRunningXid, xid);
}
