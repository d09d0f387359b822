/** @source timeout.c */

/**
 * How long a statement may run; 0 is for ever. Only `pass_time` moves the clock.
 * @guc statement_timeout integer user unit=ms
 */
let StatementTimeout = 0;

/**
 * How long a statement may wait for a table or a transaction; 0 is for ever.
 * @guc lock_timeout integer user unit=ms
 */
let LockTimeout = 0;

interface ProcTimeouts {
  /** The process that set these. */
  pid: Pid;
  /** When each fires; 0 if it is off. */
  statement: TimestampTz;
  lock: TimestampTz;
  statementFired: boolean;
  lockFired: boolean;
}

/** Indexed by MyProcNumber. */
const AllTimeouts = shared<FixedArray<ProcTimeouts, typeof MAX_PROCS>>();

/** A process without timeouts never looks at them, so they cost other races nothing. */
let haveTimeouts = false;

/** @atomic */
function enable_timeout_after(lock: boolean, delay_ms: number): void {
  const mine = AllTimeouts[MyProcNumber];
  // The clock counts whole seconds.
  const deadline = GetCurrentTimestamp() + (delay_ms - 1) / 1000 + 1;

  if (!haveTimeouts) clear(mine);
  haveTimeouts = true;
  mine.pid = MyProcPid;
  if (!lock) mine.statement = deadline;
  else if (mine.lock === 0) mine.lock = deadline;
}

/** @source postgres.c */
function enable_statement_timeout(): void {
  if (StatementTimeout > 0) enable_timeout_after(false, StatementTimeout);
}

/**
 * Before each sleep on a lock. It keeps a timeout that runs already.
 * @helper
 */
function StartLockTimeout(): void {
  if (LockTimeout > 0) enable_timeout_after(true, LockTimeout);
}

/** @helper */
function StopLockTimeout(): void {
  if (haveTimeouts) AllTimeouts[MyProcNumber].lock = 0;
}

function disable_all_timeouts(): void {
  if (!haveTimeouts) return;
  clear(AllTimeouts[MyProcNumber]);
  haveTimeouts = false;
}

/**
 * The SIGALRM handlers of one node's processes, after the clock has moved.
 * @atomic
 */
function handle_sig_alarm(node: number): void {
  const now = GetCurrentTimestamp();

  for (let procno = 0; procno < MAX_PROCS; procno++) {
    const timeouts = onNode(node, AllTimeouts)[procno];
    const proc = onNode(node, allProcs)[procno];
    const statement = timeouts.statement !== 0 && timeouts.statement <= now;
    const lock = timeouts.lock !== 0 && timeouts.lock <= now;
    if ((!statement && !lock) || timeouts.pid !== proc.pid) continue;

    timeouts.lockFired = lock && (!statement || LockTimeoutIsFirst(timeouts));
    timeouts.statementFired = !timeouts.lockFired;
    timeouts.statement = 0;
    timeouts.lock = 0;
    proc.signals.QueryCancelPending = true;
    proc.signals.InterruptPending = true;
    traceMessage(procno, "signal", "SIGALRM");
  }
}

/** @helper */
function LockTimeoutIsFirst(timeouts: ProcTimeouts): boolean {
  return timeouts.lock < timeouts.statement;
}

/** A DO block's WHEN OTHERS does not catch query_canceled. */
let canceledInSubTransaction = false;

/**
 * Raises the error of a timeout, if that is why the statement is cancelled.
 * @helper
 * @source postgres.c
 */
function ReportTimeout(): void {
  if (haveTimeouts && AllTimeouts[MyProcNumber].lockFired)
    ereport(ERROR, "canceling statement due to lock timeout", { code: "55P03" });
  canceledInSubTransaction = IsSubTransaction();
  if (haveTimeouts && AllTimeouts[MyProcNumber].statementFired)
    ereport(ERROR, "canceling statement due to statement timeout", { code: "57014" });
}

/** @source pl_exec.c */
function exception_matches_conditions(): boolean {
  const canceled = canceledInSubTransaction;
  canceledInSubTransaction = false;
  return !canceled;
}
