/** @source slot.c */

interface KnownSlotName {
  name: Name;
  /** The model cannot look inside a name, so the binder says whether its characters are allowed. */
  valid: boolean;
}

/** Every slot name of the scenario. Directories and histories use the same index. */
const KnownSlotNames = appendOnly<FixedArray<KnownSlotName, typeof MAX_SLOT_NAMES>>();

function DeclareSlotName(index: number, name: Name, valid: boolean): void {
  KnownSlotNames[index].name = name;
  KnownSlotNames[index].valid = valid;
}

function SlotNameIndex(name: Name): number {
  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    if (KnownSlotNames[i].name === name) return i;
  }
  outOfCapacity(`the slot name "${name}" was not known before the run`);
}

function ReplicationSlotValidateName(name: Name): void {
  if (name === "") ereport(ERROR, `replication slot name "" is too short`, { code: "42602" });
  if (!KnownSlotNames[SlotNameIndex(name)].valid) {
    ereport(ERROR, `replication slot name "${name}" contains invalid character`, {
      code: "42602",
      hint: "Replication slot names may only contain lower case letters, numbers, and the underscore character.",
    });
  }
  if (change("conflict-detection-slot-name")) {
    if (name === "pg_conflict_detection") {
      ereport(ERROR, `replication slot name "${name}" is reserved`, {
        code: "42939",
        hint: `The name "${name}" is reserved for the conflict detection slot.`,
      });
    }
  }
}

/** @landmark */
function SearchNamedReplicationSlot(name: Name, need_lock: boolean): ReplicationSlot | null {
  let found: ReplicationSlot | null = null;

  if (need_lock) LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
  for (const s of replication_slots) {
    if (s.in_use && s.data.name === name) {
      found = s;
      break;
    }
  }
  if (need_lock) LWLockRelease(ReplicationSlotControlLock);

  return found;
}
