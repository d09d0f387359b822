// no-friendly-fire. The owner may move its slot between the invalidator's look and its signal, so
// the cause is judged at the look.

/** The slot that this process last saw in another's hands. */
let contestedSlot: ReplicationSlot | null = null;
/** Whom it has seen with a slot that was due for invalidation. */
let obsoleteSlotOwner: Pid = 0;

function IsInvalidator(): boolean {
  return MyBackendType === B_CHECKPOINTER || MyBackendType === B_STARTUP;
}

function SlotIsDueForInvalidation(slot: ReplicationSlot): boolean {
  if (slot.data.invalidated !== RS_INVAL_NONE) return false;
  if (MyBackendType === B_STARTUP)
    return (
      InvalidationIsJustified(slot, RS_INVAL_HORIZON) ||
      InvalidationIsJustified(slot, RS_INVAL_WAL_LEVEL)
    );
  return (
    InvalidationIsJustified(slot, RS_INVAL_WAL_REMOVED) ||
    InvalidationIsJustified(slot, RS_INVAL_IDLE_TIMEOUT)
  );
}

/**
 * @invariant
 * @after load ReplicationSlot.active_pid
 */
function NoteOwnerSeen(slot: ReplicationSlot, pid: Pid): void {
  if (!IsInvalidator() || pid === InvalidPid || pid === MyProcPid) return;

  contestedSlot = slot;
  if (SlotIsDueForInvalidation(slot)) obsoleteSlotOwner = pid;
}

/**
 * @invariant
 * @on idle
 */
function ForgetOwnerSeen(): void {
  contestedSlot = null;
  obsoleteSlotOwner = InvalidPid;
}

/**
 * These are what SIGTERM and a recovery conflict leave behind.
 * @invariant
 * @before store PGPROC.signals.ProcDiePending
 * @before store PGPROC.signals.ShutdownRequestPending
 * @before store PGPROC.signals.RecoveryConflictPending
 */
function JudgeSignal(target: PGPROC, raised: boolean): void {
  const slot = contestedSlot;
  if (slot === null || !raised || target.backendType === B_WAL_RECEIVER) return;
  if (ReplayRecord !== null && ReplayRecord.kind === XLOG_DBASE_DROP) return;

  if (target.pid !== obsoleteSlotOwner) ReportNeedlessSignal(slot, target.pid);
  JudgeSignalTarget(slot.data.name, target.pid);
  ForgetOwnerSeen();
}

function ReportNeedlessSignal(slot: ReplicationSlot, pid: Pid): void {
  const name = slot.data.name;

  if (
    hasOtherMembers(
      RS_INVAL_NONE,
      RS_INVAL_WAL_REMOVED,
      RS_INVAL_HORIZON,
      RS_INVAL_WAL_LEVEL,
      RS_INVAL_IDLE_TIMEOUT,
    )
  ) {
    notJudged("no-friendly-fire", "a slot's owner is signalled for no cause that it knows");
  } else if (MyBackendType === B_CHECKPOINTER && idle_replication_slot_timeout_secs === 0) {
    violation(
      "no-friendly-fire",
      `Process ${pid} is terminated to invalidate slot "${name}" at ${slot.data.restart_lsn} as wal_removed, although ${max_slot_wal_keep_size_mb < 0 ? "max_slot_wal_keep_size is -1" : "it is within the limits"}.`,
    );
  } else {
    violation(
      "no-friendly-fire",
      `Process ${pid} is terminated to invalidate slot "${name}", although no cause applies.`,
    );
  }
}

/**
 * An invalidator is about to signal the owner of a slot.
 * @invariant
 */
function JudgeSignalTarget(slot_name: Name, pid: Pid): void {
  const target = BackendPidGetProc(pid);

  if (target !== null && IsAuxiliaryType(target.backendType)) {
    violation(
      "no-friendly-fire",
      `The ${GetBackendTypeDesc(MyBackendType)} process signals the ${GetBackendTypeDesc(target.backendType)} process, which holds slot "${slot_name}" only to invalidate it.`,
    );
  }
}
