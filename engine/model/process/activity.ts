/** @source pgstatfuncs.c */

/** @source miscinit.c */
function GetBackendTypeDesc(type: BackendType): Name {
  switch (type) {
    case B_BACKEND:
      return "client backend";
    case B_WAL_SENDER:
      return "walsender";
    case B_SLOTSYNC_WORKER:
      return "slotsync worker";
    case B_CHECKPOINTER:
      return "checkpointer";
    case B_STARTUP:
      return "startup";
    case B_WAL_RECEIVER:
      return "walreceiver";
    case B_BG_WORKER:
      return "background worker";
    case B_ARCHIVER:
      return "archiver";
    default:
      return "";
  }
}

/** @helper */
function BackendTypeOf(proc: PGPROC): Name {
  if (proc.subname !== "") return "logical replication apply worker";
  return GetBackendTypeDesc(proc.backendType);
}

/** @source backend_status.c */
function pgstat_report_activity(): void {
  let state: Name = "";

  if (IsAbortedTransactionBlockState()) state = "idle in transaction (aborted)";
  else if (IsTransactionBlock()) state = "idle in transaction";

  if (MyProc!.transactionState !== state) MyProc!.transactionState = state;
}

function BackendState(procno: number): Name {
  const proc = allProcs[procno];

  if (proc.backendType !== B_BACKEND && !proc.takesCommands)
    return proc.backendType === B_WAL_SENDER ? "active" : "";
  if (waitEventOf(procno) !== "ClientRead") return "active";
  return proc.transactionState === "" ? "idle" : proc.transactionState;
}

/**
 * A row for each process. A session's `application_name` is its name in the scenario.
 * @atomic
 * @view pg_stat_activity (datname name, pid integer, application_name text, wait_event_type text,
 *   wait_event text, state text, backend_xid xid, backend_xmin xid, backend_type text)
 */
function pg_stat_activity(): void {
  for (let procno = 0; procno < MAX_PROCS; procno++) {
    const proc = allProcs[procno];
    if (proc.pid === InvalidPid) continue;

    emitRow({
      datname: get_database_name(proc.databaseId),
      pid: proc.pid,
      application_name: `${proc.application_name}`,
      wait_event_type: waitEventTypeOf(procno),
      wait_event: waitEventOf(procno),
      state: BackendState(procno),
      backend_xid: proc.xid,
      backend_xmin: proc.xmin,
      backend_type: BackendTypeOf(proc),
    });
  }
  EmitSlotSyncConnections();
}

/**
 * This session's process id.
 * @sql pg_backend_pid() -> integer readonly
 */
function pg_backend_pid(): Pid {
  return MyProcPid;
}

/**
 * Auxiliary processes are not in the proc array, so they cannot be signalled from SQL.
 * @atomic
 * @source signalfuncs.c
 */
function pg_signal_backend(pid: Pid, signal: Signal): boolean {
  const proc = BackendPidGetProc(pid);

  if (proc === null || IsAuxiliaryType(proc.backendType)) {
    if (pid !== InvalidPid) ereport(WARNING, `PID ${pid} is not a PostgreSQL backend process`);
    return false;
  }
  kill(pid, signal);
  return true;
}

/**
 * Cancels a process's statement, given a slot's `active_pid` or a `pid` of `pg_stat_activity`.
 * @source signalfuncs.c
 * @sql pg_cancel_backend(pid) -> boolean
 */
function pg_cancel_backend(pid: Pid): boolean {
  return pg_signal_backend(pid, SIGINT);
}

/**
 * Ends a process, given a slot's `active_pid` or a `pid` of `pg_stat_activity`. With a timeout it
 * waits for the exit, however long that takes.
 * @source signalfuncs.c
 * @sql pg_terminate_backend(pid pid, timeout integer = 0) -> boolean
 */
function pg_terminate_backend(pid: Pid, timeout: number): boolean {
  if (timeout < 0) ereport(ERROR, `"timeout" must not be negative`, { code: "22003" });
  if (!pg_signal_backend(pid, SIGTERM)) return false;

  while (timeout > 0 && BackendPidGetProc(pid) !== null) {
    waitForOutside(
      () => BackendPidGetProc(pid) === null || InterruptPending(),
      "IPC:BackendTermination",
      () => pid,
    );
    CHECK_FOR_INTERRUPTS();
  }
  return true;
}

/**
 * Signals the other rows of pg_stat_activity that match. An empty name matches all.
 * @atomic
 * @source signalfuncs.c
 */
function signal_backends(
  backend_type: Name,
  application_name: Name,
  wait_event: Name,
  terminate: boolean,
): void {
  for (let procno = 0; procno < MAX_PROCS; procno++) {
    const proc = allProcs[procno];
    if (!BackendMatches(procno, backend_type, application_name, wait_event)) continue;

    const signalled = pg_signal_backend(proc.pid, terminate ? SIGTERM : SIGINT);
    emitRow({ signalled: signalled });
  }
}

/**
 * The one other process that matches, for \gset. An empty name matches all.
 * @atomic
 * @helper
 * @wal 0
 */
function matching_backend_pid(backend_type: Name, application_name: Name, wait_event: Name): Pid {
  let found = InvalidPid;

  for (let procno = 0; procno < MAX_PROCS; procno++) {
    if (!BackendMatches(procno, backend_type, application_name, wait_event)) continue;
    if (found !== InvalidPid) return InvalidPid;
    found = allProcs[procno].pid;
  }
  return found;
}

/** @helper */
function BackendMatches(procno: number, type: Name, application: Name, wait_event: Name): boolean {
  const proc = allProcs[procno];

  if (proc.pid === InvalidPid || procno === MyProcNumber) return false;
  if (type !== "" && BackendTypeOf(proc) !== type) return false;
  if (application !== "" && proc.application_name !== application) return false;
  return wait_event === "" || waitEventOf(procno) === wait_event;
}
