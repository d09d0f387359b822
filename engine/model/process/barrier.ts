/** @source procsignal.c */

// Nothing in the model depends on what a process does when it absorbs a barrier. So a barrier is
// sent only by the process that waits for it, and one that nobody waits for is left out.

function MyBarrierBit(): number {
  return 1 << (MyProcNumber % 31);
}

/** A process that has yet to absorb this process's barrier. */
function FindBarrierLaggard(): Pid {
  for (const proc of allProcs) {
    if ((proc.signals.barriersPending & MyBarrierBit()) !== 0) return proc.pid;
  }
  return InvalidPid;
}

/** Returns once every other process has passed a CHECK_FOR_INTERRUPTS(), or exited. */
function WaitForProcSignalBarrier(): void {
  let absorbed = true;

  atomic(() => {
    // While the server starts, no other process has work to be busy with.
    if (Postmaster.state === PM_STARTUP) return;
    for (const proc of allProcs) {
      if (proc.pid === InvalidPid || proc === MyProc) continue;
      proc.signals.barriersPending |= MyBarrierBit();
      proc.signals.InterruptPending = true;
      absorbed = false;
      traceMessage(procNumberOf(proc.pid), "signal", "barrier");
    }
  });

  while (!absorbed) {
    atomic(() => {
      waitUntil(
        () => FindBarrierLaggard() === InvalidPid || InterruptPending(),
        "IPC:ProcSignalBarrier",
        () => FindBarrierLaggard(),
      );
      absorbed = FindBarrierLaggard() === InvalidPid;
    });
    if (!absorbed) CHECK_FOR_INTERRUPTS();
  }
}

/**
 * Absorbs a barrier in one step. Returns whether it was the only interrupt.
 * @atomic
 */
function AbsorbLoneBarrier(): boolean {
  const signals = MyProc!.signals;
  if (signals.barriersPending === 0) return false;

  signals.barriersPending = 0;
  return !(
    signals.ProcDiePending ||
    signals.QueryCancelPending ||
    signals.RecoveryConflictPending ||
    signals.SnapshotConflictPending ||
    signals.SlotSyncShutdownPending
  );
}
