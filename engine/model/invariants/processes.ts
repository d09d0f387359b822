// exclusive-access, no-leaked-owner, server-stays-up and progress-resumes.

interface Failures {
  /** Since the node last stopped, the scenario has injected a fault or given it settings that it refuses. */
  excused: boolean;
}

const failures = ghost<Failures>();

/** @invariant */
function ExcuseFailure(): void {
  failures.excused = true;
}

function FailureIsExcused(): boolean {
  return failures.excused || failStepFired();
}

/**
 * This process is changing a slot's entry as its owner. Writing to a free entry harms nobody.
 * @invariant
 */
function JudgeSlotAccess(slot: ReplicationSlot): void {
  if (slot.active_pid === MyProcPid || !slot.in_use) return;

  violation(
    "exclusive-access",
    `Process ${MyProcPid} changes the entry of slot "${slot.data.name}", which ${slot.active_pid === InvalidPid ? "it does not own" : `process ${slot.active_pid} owns`}.`,
  );
}

/**
 * The process has finished a piece of work.
 * @invariant
 */
function JudgeIdleProcess(): void {
  if (MyReplicationSlot !== null) JudgeNoSlotOwned();
}

/**
 * After clean-up, and wherever MyReplicationSlot has been left set.
 * @invariant
 */
function JudgeNoSlotOwned(): void {
  for (const slot of replication_slots) {
    if (slot.active_pid !== MyProcPid || !slot.in_use || slot.data.persistency === RS_TEMPORARY)
      continue;

    violation(
      "no-leaked-owner",
      `The ${GetBackendTypeDesc(MyBackendType)} (PID ${MyProcPid}) has finished its work and still owns slot "${slot.data.name}", so nobody else can use or drop it.`,
    );
  }
}

/** @invariant */
function JudgeExit(code: number): void {
  const fatal =
    code > 1 || (code === 1 && (MyBackendType === B_STARTUP || MyBackendType === B_CHECKPOINTER));
  if (!fatal) return;

  if (MyBackendType === B_STARTUP && MyProc!.signals.ShutdownRequestPending) {
    if (Postmaster.state === PM_SHUTDOWN) return;
    violation(
      "server-stays-up",
      "The startup process exits on a SIGTERM that did not come from the postmaster, which stops the server.",
    );
  } else if (!FailureIsExcused()) {
    violation(
      "server-stays-up",
      `The ${GetBackendTypeDesc(MyBackendType)} process fails, and takes the server down, although no fault was injected.`,
    );
  }
}

/** @invariant */
function JudgePostmasterExit(): void {
  violation(
    "server-stays-up",
    "The postmaster fails, and takes the server down, although no fault was injected.",
  );
}

/** @invariant */
function JudgeFailedCheckpoint(): void {
  if (FailureIsExcused()) return;

  violation(
    "server-stays-up",
    `A ${RecoveryInProgress() ? "restartpoint" : "checkpoint"} fails although no fault was injected.`,
  );
}

/**
 * A save has found state.tmp in its way.
 * @invariant
 */
function JudgeBlockedSave(dir: SlotDirectory): void {
  ExcuseFailure();

  if (dir.state_tmp === TMP_LEFT_BY_FAILED_SAVE) {
    violation(
      "progress-resumes",
      `Slot "${dir.state.name}" cannot be saved although the fault is over: the failed save left state.tmp behind.`,
    );
  }
}
