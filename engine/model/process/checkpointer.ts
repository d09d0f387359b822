/** @source checkpointer.c */

interface CheckpointerShmemStruct {
  ckpt_lck: slock_t;
  ckpt_started: number;
  ckpt_done: number;
  ckpt_failed: number;
  ckpt_flags: number;
}

const CheckpointerShmem = shared<CheckpointerShmemStruct>();

/**
 * It works on request only: there are no timed checkpoints.
 * @process checkpointer kind=B_CHECKPOINTER order=2
 */
function CheckpointerMain(): void {
  AwaitLaunch(B_CHECKPOINTER);
  const signals = MyProc!.signals;

  for (;;) {
    AwaitCheckpointerWork();

    ProcessPendingReload();
    if (signals.ShutdownRequestPending) break;

    try {
      if (change("effective-wal-level")) {
        if (LogicalDecodingDisableIsPending()) DisableLogicalDecoding();
        if (CheckpointerShmem.ckpt_flags === 0) continue;
      }
      RunRequestedCheckpoint();
    } catch {
      // Unlike a backend, the checkpointer does not release MyReplicationSlot.
      EmitErrorReport();
      LWLockReleaseAll();
      ConditionVariableCancelSleep();

      SpinLockAcquire(CheckpointerShmem.ckpt_lck);
      CheckpointerShmem.ckpt_failed++;
      CheckpointerShmem.ckpt_done = CheckpointerShmem.ckpt_started;
      SpinLockRelease(CheckpointerShmem.ckpt_lck);
    }
  }

  ShutdownXLOG();
  proc_exit(0);
}

/** Barriers are its only interrupts, and it absorbs them here. */
function AwaitCheckpointerWork(): void {
  let has_work = false;

  while (!has_work) {
    atomic(() => {
      idleUntil(
        () => CheckpointerHasWork() || MyProc!.signals.barriersPending !== 0,
        "Activity:CheckpointerMain",
      );
      if (AbsorbLoneBarrier()) MyProc!.signals.InterruptPending = false;
      has_work = CheckpointerHasWork();
    });
  }
}

function CheckpointerHasWork(): boolean {
  if (change("effective-wal-level")) {
    if (LogicalDecodingDisableIsPending()) return true;
  }
  return CheckpointerShmem.ckpt_flags !== 0 || MyProc!.signals.ShutdownRequestPending;
}

/** @helper */
function RunRequestedCheckpoint(): void {
  const do_restartpoint = RecoveryInProgress();

  SpinLockAcquire(CheckpointerShmem.ckpt_lck);
  const flags = CheckpointerShmem.ckpt_flags;
  CheckpointerShmem.ckpt_flags = 0;
  CheckpointerShmem.ckpt_started++;
  SpinLockRelease(CheckpointerShmem.ckpt_lck);

  if (do_restartpoint && (flags & CHECKPOINT_END_OF_RECOVERY) === 0) CreateRestartPoint(flags);
  else CreateCheckPoint(flags);

  SpinLockAcquire(CheckpointerShmem.ckpt_lck);
  CheckpointerShmem.ckpt_done = CheckpointerShmem.ckpt_started;
  SpinLockRelease(CheckpointerShmem.ckpt_lck);
}

/** With CHECKPOINT_WAIT, waits for a checkpoint that starts after this call. */
function RequestCheckpoint(flags: number): void {
  SpinLockAcquire(CheckpointerShmem.ckpt_lck);
  const old_failed = CheckpointerShmem.ckpt_failed;
  const wanted = CheckpointerShmem.ckpt_started + 1;
  CheckpointerShmem.ckpt_flags |= flags | CHECKPOINT_REQUESTED;
  traceMessage(procNumberOf(FindProcess(B_CHECKPOINTER)), "wakeup", "RequestCheckpoint");
  SpinLockRelease(CheckpointerShmem.ckpt_lck);

  if ((flags & CHECKPOINT_WAIT) === 0) return;

  let started = false;
  while (!started) {
    atomic(() => {
      waitUntil(
        () => CheckpointerShmem.ckpt_started >= wanted || InterruptPending(),
        "IPC:CheckpointStart",
        () => FindProcess(B_CHECKPOINTER),
      );
      started = CheckpointerShmem.ckpt_started >= wanted;
    });
    if (!started) CHECK_FOR_INTERRUPTS();
  }

  let done = false;
  while (!done) {
    atomic(() => {
      waitUntil(
        () => CheckpointerShmem.ckpt_done >= wanted || InterruptPending(),
        "IPC:CheckpointDone",
        () => FindProcess(B_CHECKPOINTER),
      );
      done = CheckpointerShmem.ckpt_done >= wanted;
    });
    if (!done) CHECK_FOR_INTERRUPTS();
  }

  if (CheckpointerShmem.ckpt_failed !== old_failed) {
    ereport(ERROR, "checkpoint request failed", {
      hint: "Consult recent messages in the server log for details.",
    });
  }
}
