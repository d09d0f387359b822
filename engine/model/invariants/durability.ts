// slots-durable. What a command has reported as done, a restart does not undo.

interface SlotPromise {
  /** The last command that made or altered the slot has returned, and not saved all that it did. */
  unsaved: boolean;
  /** Others have seen the slot go, while its directory is still there. */
  dropped: boolean;
  /** What the next start must restore. */
  exists: boolean;
  has_position: boolean;
  failover: boolean;
  two_phase: boolean;
}

const slotPromises = ghost<FixedArray<SlotPromise, typeof MAX_SLOT_NAMES>>();

/** This process has made, persisted or altered this slot, and has yet to let go of it. */
let definedSlot: ReplicationSlot | null = null;

function PromiseOf(slot: ReplicationSlot): SlotPromise {
  return slotPromises[SlotNameIndex(slot.data.name)];
}

function DirectoryOf(slot: ReplicationSlot): SlotDirectory {
  return pg_replslot[SlotNameIndex(slot.data.name)];
}

function SurvivesRestart(dir: SlotDirectory): boolean {
  return dir.exists && dir.state.persistency === RS_PERSISTENT;
}

/** Whether a logical slot has its start point, or a physical one its reservation. */
function HasPosition(data: ReplicationSlotPersistentData): boolean {
  return (data.database !== InvalidOid ? data.confirmed_flush : data.restart_lsn) !== 0;
}

/**
 * @invariant
 * @before store ReplicationSlot.in_use
 */
function NoteSlotComingOrGoing(slot: ReplicationSlot, in_use: boolean): void {
  if (in_use === slot.in_use) return;

  if (!in_use) {
    clear(PromiseOf(slot));
    if (SurvivesRestart(DirectoryOf(slot))) PromiseOf(slot).dropped = true;
    definedSlot = null;
  } else if (MyBackendType !== B_STARTUP) {
    definedSlot = slot;
  }
}

/**
 * The directory is removed, or made anew.
 * @invariant
 * @after store SlotDirectory.exists
 */
function NoteDirectoryChanged(dir: SlotDirectory): void {
  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    if (pg_replslot[i] === dir && slotPromises[i].dropped) slotPromises[i].dropped = false;
  }
}

/**
 * @invariant
 * @after store ReplicationSlot.data.persistency
 * @after store ReplicationSlot.data.failover
 * @after store ReplicationSlot.data.two_phase
 */
function NoteSlotDefined(slot: ReplicationSlot): void {
  if (slot === MyReplicationSlot) definedSlot = slot;
}

/**
 * @invariant
 * @before store ReplicationSlot.active_pid
 */
function NoteDefinitionDone(slot: ReplicationSlot, pid: Pid): void {
  if (slot !== definedSlot || pid !== InvalidPid) return;

  definedSlot = null;
  if (errorRaised || slot.data.persistency !== RS_PERSISTENT) return;
  const dir = DirectoryOf(slot);
  if (
    !SurvivesRestart(dir) ||
    HasPosition(dir.state) !== HasPosition(slot.data) ||
    dir.state.failover !== slot.data.failover ||
    dir.state.two_phase !== slot.data.two_phase
  )
    PromiseOf(slot).unsaved = true;
}

/**
 * @invariant
 * @on stop
 */
function NotePromisesAtStop(): void {
  for (const slot of replication_slots) {
    if (!slot.in_use) continue;
    const promise = PromiseOf(slot);
    const dir = DirectoryOf(slot);

    // Its owner may be dropping it.
    if (promise.unsaved && slot.active_pid === InvalidPid) PromiseAsIn(promise, slot.data);
    else if (SurvivesRestart(dir)) PromiseAsIn(promise, dir.state);
  }
}

function PromiseAsIn(promise: SlotPromise, data: ReplicationSlotPersistentData): void {
  promise.exists = true;
  promise.has_position = data.invalidated === RS_INVAL_NONE && HasPosition(data);
  promise.failover = data.failover;
  promise.two_phase = data.two_phase;
}

/** @invariant */
function JudgePromisesKept(): void {
  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    const promise = slotPromises[i];
    const name = KnownSlotNames[i].name;
    let slot: ReplicationSlot | null = null;
    for (const s of replication_slots) if (s.in_use && s.data.name === name) slot = s;

    if (slot === null) {
      if (promise.exists)
        violation("slots-durable", `Persistent slot "${name}" is gone after the restart.`);
    } else if (promise.dropped) {
      violation("slots-durable", `Slot "${name}" was dropped, and is back after the restart.`);
    } else if (promise.exists) {
      JudgeRestoredDefinition(slot.data, promise);
    }
    clear(promise);
  }
}

function JudgeRestoredDefinition(data: ReplicationSlotPersistentData, promise: SlotPromise): void {
  if (promise.has_position && data.invalidated === RS_INVAL_NONE && !HasPosition(data))
    violation(
      "slots-durable",
      `After the restart, slot "${data.name}" lacks the position that it was created with.`,
    );
  else if (data.failover !== promise.failover || data.two_phase !== promise.two_phase)
    violation(
      "slots-durable",
      `The restart has undone a change of ${data.failover !== promise.failover ? "failover" : "two_phase"} in slot "${data.name}".`,
    );
}
