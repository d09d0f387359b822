// Time stands still unless a `pass_time` step moves it. Naps and retry delays do not use the clock:
// they end when the scenario takes its next step, so a race has no cycles.

const SECS_PER_DAY = 24 * 3600;
/** The clock starts on 2000-01-01, and stays within that month. */
const LAST_SECOND = 31 * SECS_PER_DAY - 2;

interface ClusterClock {
  elapsed: number;
}

const Clock = network<ClusterClock>();

function GetCurrentTimestamp(): TimestampTz {
  return Clock.elapsed + 1;
}

/**
 * The lab's clock, which only `pass_time` moves.
 * @source timestamp.c
 * @sql clock_timestamp() -> timestamptz readonly
 * @atomic
 */
function clock_timestamp(): void {
  const time = GetCurrentTimestamp();
  emitRow({
    value: `2000-01-${hex(TwoDigits(time / SECS_PER_DAY + 1), 2)} ${hex(TwoDigits((time / 3600) % 24), 2)}:${hex(TwoDigits((time / 60) % 60), 2)}:${hex(TwoDigits(time % 60), 2)}+00`,
  });
}

/**
 * The same, and `current_timestamp`.
 * @source timestamp.c
 * @sql now() -> timestamptz readonly
 * @atomic
 */
function GetCurrentTransactionStartTimestamp(): void {
  if (IsTransactionBlock() && Clock.elapsed > 0) NotComputed("when a transaction block began");
  clock_timestamp();
}

function PassTime(seconds: number): void {
  atomic(() => {
    if (seconds > LAST_SECOND - Clock.elapsed) outOfCapacity("a month has passed");
    Clock.elapsed += seconds;
  });
}

/**
 * A nap. Any signal ends it.
 * @helper
 */
function WaitForTimeout(event: Name): void {
  const proc = MyProc!;

  proc.timerRunning = true;
  idleUntil(
    () =>
      !proc.timerRunning ||
      InterruptPending() ||
      proc.signals.ConfigReloadPending ||
      proc.signals.ShutdownRequestPending,
    event,
  );
}

/**
 * Ends the naps and delays of a node's processes of one type.
 * @atomic
 */
function ExpireTimers(node: number, type: BackendType): void {
  for (const proc of onNode(node, allProcs)) {
    if (proc.backendType === type && proc.timerRunning) proc.timerRunning = false;
  }
  if (type === B_SLOTSYNC_WORKER && onNode(node, Postmaster).slotSyncRestartDelayed) {
    onNode(node, Postmaster).slotSyncRestartDelayed = false;
  }
  if (type === B_BG_WORKER) onNode(node, Postmaster).workerRestartDelayed = false;
}

/**
 * Makes the node's sessions that wait for synchronized_standby_slots look again.
 * @atomic
 */
function ExpireStandbyPolls(node: number): void {
  if (!onNode(node, XLogCtl).recoveryDone) return;
  ExpireTimers(node, B_BACKEND);
}

/** Gives a number below 100 the hexadecimal digits of its decimal ones, so that `hex` can pad it. */
function TwoDigits(value: number): number {
  return (value / 10) * 16 + (value % 10);
}
