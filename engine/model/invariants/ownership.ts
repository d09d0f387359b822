// exclusive-access, no-leaked-owner, and the LWLocks' side of lock-discipline.

/** How many slots this process has claimed and not given back. */
let slotsClaimed = 0;

/**
 * A free slot may be claimed by anyone, and a restored one starts without an owner.
 * @invariant exclusive-access, no-leaked-owner
 * @before store ReplicationSlot.active_pid
 */
function JudgeNewOwner(slot: ReplicationSlot, pid: Pid): void {
  const owner = slot.active_pid;

  if (owner !== InvalidPid || (pid === InvalidPid && MyBackendType !== B_STARTUP))
    JudgeSlotAccess(slot);
  if (pid === owner) return;
  if (pid === MyProcPid && !slot.in_use && !LWLockHeldByMe(ReplicationSlotAllocationLock))
    violation(
      "exclusive-access",
      `Process ${MyProcPid} claims the entry of slot "${slot.data.name}", which has been dropped.`,
    );
  if (pid === MyProcPid) slotsClaimed++;
  if (owner === MyProcPid) slotsClaimed--;
}

/**
 * The checkpointer may mark a slot that it does not take for its own.
 * @invariant exclusive-access
 * @before store ReplicationSlot.dirty
 */
function JudgeDirtyMark(slot: ReplicationSlot, dirty: boolean): void {
  if (dirty && slot === MyReplicationSlot) JudgeSlotAccess(slot);
}

/**
 * This is all that the release of a temporary slot stores. Promotion sets it for every synced slot.
 * @invariant exclusive-access
 * @before store ReplicationSlot.inactive_since
 */
function JudgeInactiveMark(slot: ReplicationSlot, since: TimestampTz): void {
  if (since !== 0 && MyBackendType !== B_STARTUP && slot.active_pid !== InvalidPid)
    JudgeSlotAccess(slot);
}

/**
 * @invariant exclusive-access
 * @before store ReplicationSlot.in_use
 */
function JudgeEntryFreed(slot: ReplicationSlot, in_use: boolean): void {
  if (!in_use && slot.active_pid !== InvalidPid) JudgeSlotAccess(slot);
}

/**
 * @invariant exclusive-access
 * @before store ReplicationSlot.in_use
 */
function JudgeEntryTaken(slot: ReplicationSlot, in_use: boolean): void {
  if (!in_use) return;

  for (const other of replication_slots) {
    if (!other.in_use || other.data.name !== slot.data.name) continue;

    violation(
      "exclusive-access",
      `Process ${MyProcPid} creates slot "${slot.data.name}", although ${other === slot ? "its entry" : "that name"} is in use.`,
    );
  }
}

/**
 * A walsender and a syncer keep their slot while they wait.
 * @invariant no-leaked-owner, lock-discipline
 * @on idle
 * @after store XLogRecoveryCtl.lastReplayedEndRecPtr
 */
function JudgeGoingIdle(): void {
  JudgeNoLockHeld("goes idle");
  if (DoingCommandRead || IsInvalidator()) JudgeIdleProcess();
}

function JudgeNoLockHeld(doing: Name): void {
  if (!AnyLWLockHeldByMe()) return;

  violation(
    "lock-discipline",
    `The ${GetBackendTypeDesc(MyBackendType)} (PID ${MyProcPid}) ${doing} and still holds ${lastHeldLWLock()}.`,
  );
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
  if (slotsClaimed > 0) JudgeNoSlotOwned();
}

/**
 * @invariant
 */
function JudgeNoSlotOwned(): void {
  for (const slot of replication_slots) {
    if (slot.active_pid !== MyProcPid || !slot.in_use || slot.data.persistency === RS_TEMPORARY)
      continue;

    failures.owner_leaked = true;
    violation(
      "no-leaked-owner",
      `The ${GetBackendTypeDesc(MyBackendType)} (PID ${MyProcPid}) has finished its work and still owns slot "${slot.data.name}", so nobody else can use or drop it.`,
    );
  }
}

/**
 * @invariant no-leaked-owner
 * @on rest
 */
function JudgeOwnersAtRest(): void {
  for (const slot of replication_slots) {
    if (!slot.in_use || slot.active_pid === InvalidPid) continue;
    if (BackendPidGetProc(slot.active_pid) !== null || failures.owner_leaked) continue;
    // A process that has crashed takes the server down.
    if (failures.fatal_exit) continue;

    violation(
      "no-leaked-owner",
      `Slot "${slot.data.name}" belongs to process ${slot.active_pid}, which is gone, so nobody can use or drop it.`,
    );
  }
}
