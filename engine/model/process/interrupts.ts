/** @source postgres.c */

let InterruptHoldoffCount = 0;
/** The backend is between statements. */
let DoingCommandRead = false;

/**
 * Whether CHECK_FOR_INTERRUPTS would act now. Holding any LWLock defers it.
 * @helper
 */
function InterruptPending(): boolean {
  return InterruptHoldoffCount === 0 && !AnyLWLockHeldByMe() && MyProc!.signals.InterruptPending;
}

function CHECK_FOR_INTERRUPTS(): void {
  if (InterruptPending()) ProcessInterrupts();
}

function ProcessInterrupts(): void {
  const signals = MyProc!.signals;

  let done = false;
  atomic(() => {
    signals.InterruptPending = false;
    done = AbsorbLoneBarrier();
  });
  if (done) return;

  if (signals.ProcDiePending) {
    if (MAX_DATABASES > 1 && signals.DatabaseConflictPending)
      ereport(FATAL, "terminating connection due to conflict with recovery", {
        code: "57P04",
        detail: "User was connected to a database that must be dropped.",
        hint: "In a moment you should be able to reconnect to the database and repeat your command.",
      });
    ereport(
      FATAL,
      `terminating ${MyBackendType === B_WAL_RECEIVER ? "walreceiver process" : MyProc!.subname !== "" ? "logical replication worker" : "connection"} due to administrator command`,
      { code: "57P01" },
    );
  }

  if (signals.QueryCancelPending) {
    signals.QueryCancelPending = false;
    if (!DoingCommandRead) ReportTimeout();
    if (!DoingCommandRead)
      ereport(ERROR, "canceling statement due to user request", { code: "57014" });
  }

  if (signals.SnapshotConflictPending) {
    signals.SnapshotConflictPending = false;
    if (CurrentTransactionState.snapshotSet)
      ereport(ERROR, "canceling statement due to conflict with recovery", {
        code: "40001",
        detail: "User query might have needed to see row versions that must be removed.",
      });
  }

  if (signals.RecoveryConflictPending) {
    signals.RecoveryConflictPending = false;
    ProcessRecoveryConflictInterrupt();
  }

  if (signals.SlotSyncShutdownPending) {
    signals.SlotSyncShutdownPending = false;
    ProcessSlotSyncMessage();
  }
}

/** The conflict over a logical slot. */
function ProcessRecoveryConflictInterrupt(): void {
  if (IsAbortedTransactionBlockState()) return;

  if (!DoingCommandRead) {
    ereport(ERROR, "canceling statement due to conflict with recovery", {
      code: "40001",
      detail: "User was using a logical replication slot that must be invalidated.",
    });
  }
  ereport(FATAL, "terminating connection due to conflict with recovery", {
    code: "40001",
    detail: "User was using a logical replication slot that must be invalidated.",
    hint: "In a moment you should be able to reconnect to the database and repeat your command.",
  });
}
