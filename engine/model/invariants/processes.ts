// server-stays-up. An injected fault excuses the one error that reports it, in the process that met it.

interface Failures {
  /** An injected error may have kept the slots' xmin from being computed again. */
  excused: boolean;
  /** An exit that takes the server down has been judged. */
  fatal_exit: boolean;
  /** A leaked slot has been reported. */
  owner_leaked: boolean;
}

const failures = ghost<Failures>();

/** This process has met an injected fault, and has yet to report it. */
let faultUnreported = false;
/** Its present work has raised an error. */
let errorRaised = false;
let errorWasInjected = false;
let exitCodeSeen = 0;

/**
 * @invariant
 * @on fault
 */
function ExcuseFailure(): void {
  faultUnreported = true;
}

/**
 * @invariant
 * @after load InjectionPointEntry.action
 */
function NoteInjectedError(action: Name): void {
  if (action === "error") ExcuseFailure();
}

/**
 * @invariant
 * @on report
 */
function NoteReport(level: number): void {
  if (level < LOG) return;

  JudgeBlockedSave();
  if (level >= ERROR) errorRaised = true;
  if (level >= ERROR && faultUnreported) {
    errorWasInjected = true;
    ExcuseStaleHorizons();
  }
  faultUnreported = false;
}

/**
 * @invariant
 * @on idle
 */
function ForgetWork(): void {
  NoteAdvanceDone();
  JudgeBlockedSave();
  faultUnreported = false;
  errorRaised = false;
  errorWasInjected = false;
  owesHorizons = false;
  cutoffPending = false;
  syncingProcess = false;
}

function FailureIsExcused(): boolean {
  return errorWasInjected || (MyBackendType === B_STARTUP && StartupCannotSucceed());
}

/** The scenario's settings are such that PostgreSQL refuses to run, or its checkpoint has failed. */
function StartupCannotSucceed(): boolean {
  if (StandbyMode ? ControlFile.wal_level === WAL_LEVEL_MINIMAL : CheckpointerShmem.ckpt_failed > 0)
    return true;
  // The slots have been restored.
  if (XLogCtl.RedoRecPtr !== InvalidXLogRecPtr) return false;

  let count = 0;
  for (const dir of pg_replslot) {
    if (!dir.exists || dir.state.persistency !== RS_PERSISTENT) continue;
    count++;
    if (count > max_replication_slots || wal_level < WAL_LEVEL_REPLICA) return true;
    if (dir.state.database === InvalidOid) continue;
    if (StandbyMode && !EnableHotStandby) return true;
    if (!change("effective-wal-level")) {
      if (wal_level < WAL_LEVEL_LOGICAL) return true;
    }
  }
  return false;
}

/**
 * An error leaves its locks to the clean-up.
 * @invariant lock-discipline
 * @on exit
 */
function NoteExit(code: number): void {
  exitCodeSeen = code;
  if (!errorRaised) JudgeNoLockHeld("exits");
}

/**
 * @invariant server-stays-up, no-leaked-owner, lock-discipline
 * @before store PGPROC.pid
 */
function JudgeProcessEnd(proc: PGPROC, pid: Pid): void {
  if (pid !== InvalidPid || proc !== MyProc) return;

  // A PANIC runs no callbacks.
  if (exitCodeSeen <= 1) {
    JudgeIdleProcess();
    JudgeNoLockHeld("exits");
  }
  JudgeExit(exitCodeSeen);
}

/**
 * The scenario's own steps stop a server from outside it, or ask the postmaster to.
 * @invariant
 */
function JudgeStop(): void {
  if (failures.fatal_exit || Postmaster.fastShutdownRequested) return;
  if (inPostmaster)
    violation(
      "server-stays-up",
      "The postmaster fails, and takes the server down, although no fault was injected.",
    );
  else if (MyProc !== null || Postmaster.exited.code !== 0)
    violation("server-stays-up", "The server goes down, although nothing has asked it to.");
}

/** @invariant */
function JudgeExit(code: number): void {
  const fatal =
    code > 1 || (code === 1 && (MyBackendType === B_STARTUP || MyBackendType === B_CHECKPOINTER));
  if (!fatal) return;
  failures.fatal_exit = true;

  if (MyBackendType === B_STARTUP && MyProc!.signals.ShutdownRequestPending) {
    if (Postmaster.state === PM_SHUTDOWN) return;
    violation(
      "server-stays-up",
      "The startup process exits on a SIGTERM that did not come from the postmaster, which stops the server.",
    );
  } else if (!FailureIsExcused()) {
    violation(
      "server-stays-up",
      `The ${GetBackendTypeDesc(MyBackendType)} process fails, and takes the server down, although no injected fault caused that.`,
    );
  }
}

/**
 * @invariant
 * @after store CheckpointerShmem.ckpt_failed
 */
function JudgeFailedCheckpoint(): void {
  if (FailureIsExcused()) return;

  violation(
    "server-stays-up",
    `A ${RecoveryInProgress() ? "restartpoint" : "checkpoint"} fails, although no injected fault caused that.`,
  );
}
