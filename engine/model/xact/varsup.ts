/** @source varsup.c */

interface TransamVariablesData {
  /** Under XidGenLock. */
  nextXid: TransactionId;
  /** Under ProcArrayLock. */
  latestCompletedXid: TransactionId;
}

const TransamVariables = shared<TransamVariablesData>();

/** @helper */
function BootStrapXact(): void {
  TransamVariables.nextXid = FirstScenarioXid;
  TransamVariables.latestCompletedXid = FirstScenarioXid - 1;
}

function GetNewTransactionId(isSubXact: boolean = false): TransactionId {
  if (RecoveryInProgress()) ereport(ERROR, "cannot assign TransactionIds during recovery");
  LWLockAcquire(XidGenLock, LW_EXCLUSIVE);
  const xid = TransamVariables.nextXid;
  if (XidIndex(xid) >= MAX_XACTS) outOfCapacity("The scenario starts too many transactions.");
  TransamVariables.nextXid = xid + 1;
  if (!isSubXact) MyProc!.xid = xid;
  LWLockRelease(XidGenLock);
  return xid;
}

function ReadNextTransactionId(): TransactionId {
  let nextXid = InvalidTransactionId;
  atomic(() => {
    LWLockAcquire(XidGenLock, LW_SHARED);
    nextXid = TransamVariables.nextXid;
    LWLockRelease(XidGenLock);
  });
  return nextXid;
}
