/** @source postgres.c */

/** A session. It connects with its first statement, and again after it has lost its connection. */
function PostgresMain(dbname: Name, application_name: Name, am_walsender: boolean = false): void {
  atomic(() => {
    idleUntil(() => commandPending(), "Client:ClientRead");
    beginCommand();
    if (!AcceptsConnections()) RefuseConnection();
    InitProcess(am_walsender ? B_WAL_SENDER : B_BACKEND);
    if (am_walsender) {
      MyProc!.takesCommands = true;
      InitWalSenderSlot();
    }
    InitPostgres(dbname, application_name);
  });

  for (;;) {
    try {
      ProcessPendingReload();
      runCommand();
    } catch {
      if (IsSubTransaction() && exception_matches_conditions()) CatchInSubTransaction();
      else RecoverFromError();
    }

    scanIsEmpty = false;
    disable_all_timeouts();
    pgstat_report_activity();
    endCommand();
    if (clientHasQuit) proc_exit(0);
    ReadCommand();
  }
}

function ReadCommand(): void {
  DoingCommandRead = true;
  while (DoingCommandRead) {
    atomic(() => {
      idleUntil(() => commandPending() || InterruptPending(), "Client:ClientRead");
      if (InterruptPending()) return;
      beginCommand();
      DoingCommandRead = false;
    });
    if (DoingCommandRead) CHECK_FOR_INTERRUPTS();
  }
}

/**
 * The sigsetjmp block. Any error costs the session all its temporary slots.
 * @helper
 */
function RecoverFromError(): void {
  InterruptHoldoffCount++;
  EmitErrorReport();

  LWLockReleaseAll();
  ConditionVariableCancelSleep();
  wal_segment_close();
  AbortCurrentTransaction();

  if (MyReplicationSlot !== null) ReplicationSlotRelease();
  ReplicationSlotCleanup(false);

  InterruptHoldoffCount--;
}

/**
 * A DO block's exception handler. Aborting a subtransaction leaves MyReplicationSlot alone.
 * @source pl_exec.c
 * @helper
 */
function CatchInSubTransaction(): void {
  LWLockReleaseAll();
  ConditionVariableCancelSleep();
  RollbackAndReleaseCurrentSubTransaction();
  CommitTransactionCommand();
}

/** The executor looks for interrupts before each row, so after a scan that finds none it does not. */
let scanIsEmpty = false;

/**
 * Before a query that only passes on what a decoding function returns.
 * @source nodeFunctionscan.c
 * @helper
 * @wal 0
 */
function BeginFunctionScan(): void {
  scanIsEmpty = true;
}

function finish_xact_command(): void {
  if (!scanIsEmpty) CHECK_FOR_INTERRUPTS();
  CommitTransactionCommand();
  if (diedInSyncRepWait) CHECK_FOR_INTERRUPTS();
}

let clientHasQuit = false;

/**
 * psql's \q.
 * @helper
 * @wal 0
 */
function HandleTerminateMessage(): void {
  clientHasQuit = true;
}

/** @source backend_startup.c */
function RefuseConnection(): never {
  const state = Postmaster.state;

  if (state === PM_DOWN)
    ereport(FATAL, "connection to server failed: Connection refused", { code: "08001" });
  if (state === PM_RECOVERY) {
    ereport(FATAL, "the database system is not accepting connections", {
      code: "57P03",
      detail: "Hot standby mode is disabled.",
    });
  }
  ereport(
    FATAL,
    `the database system is ${state === PM_STARTUP ? "starting up" : "shutting down"}`,
    { code: "57P03" },
  );
}

/** @source utility.c */
function ExecCheckpoint(): void {
  RequestCheckpoint(
    CHECKPOINT_IMMEDIATE | CHECKPOINT_WAIT | (RecoveryInProgress() ? 0 : CHECKPOINT_FORCE),
  );
}

/**
 * An error that the scenario's reader foresaw, such as a column that this build lacks.
 * @helper
 * @wal 0
 */
function RejectStatement(code: Name, message: Name): void {
  ereport(ERROR, `${message}`, { code: `${code}` });
}
