/** @source proc.c */

/** How many lives each process has had, so that each life gets its own id. */
const processLives = ghost<FixedArray<number, typeof MAX_PROCS>>();

/**
 * What fork() and InitProcess do: the process gets an id and the postmaster's settings.
 * @atomic
 */
function InitProcess(type: BackendType): void {
  const proc = allProcs[MyProcNumber];

  MyProc = proc;
  MyProcPid = pidOf(MyProcNumber, processLives[MyProcNumber]);
  MyBackendType = type;
  processLives[MyProcNumber]++;

  proc.pid = MyProcPid;
  proc.backendType = type;

  ProcessConfigFile();
}

/**
 * A physical walsender passes no database.
 * @source postinit.c
 */
function InitPostgres(dbname: Name, application_name: Name): void {
  MyProc!.application_name = application_name;
  if (dbname !== "") ConnectToDatabase(dbname);
}

/**
 * @atomic
 * @source postinit.c
 */
function ConnectToDatabase(dbname: Name): void {
  MyDatabaseId = LookUpDatabase(dbname);
  if (MyDatabaseId === InvalidOid)
    ereport(FATAL, `database "${dbname}" does not exist`, { code: "3D000" });
  CheckDatabaseIsValid(MyDatabaseId);
  MyProc!.databaseId = MyDatabaseId;
}

/**
 * The exit callbacks of every kind of process, in the order in which PostgreSQL runs them.
 * @exit
 * @source ipc.c
 */
function shmem_exit(code: number): void {
  if (inPostmaster) ExitPostmaster();

  // A connection that was refused never became a process.
  if (MyProc === null) return;

  InterruptHoldoffCount++;
  LWLockReleaseAll();
  ConditionVariableCancelSleep();

  // A PANIC runs no callbacks.
  if (code <= 1) {
    if (!IsAuxiliaryType(MyBackendType)) AbortOutOfAnyTransaction();
    injection_points_cleanup();
    ReplicationSlotShmemExit();
    if (!IsAuxiliaryType(MyBackendType)) SlotSyncShmemExit();
  }

  atomic(() => {
    DisconnectFromPublisher();
    if (code === 1) sentError = true;
    if (MyBackendType === B_WAL_SENDER) WalSndKill();
    else if (MyBackendType === B_WAL_RECEIVER) WalRcvDie();

    ReportChildExit(code);
    clear(MyProc!);
  });
}

function IsAuxiliaryType(type: BackendType): boolean {
  return (
    type === B_CHECKPOINTER || type === B_STARTUP || type === B_WAL_RECEIVER || type === B_ARCHIVER
  );
}

/** @source slot.c */
function ReplicationSlotShmemExit(): void {
  if (MyReplicationSlot !== null) ReplicationSlotRelease();
  ReplicationSlotCleanup(false);
}
