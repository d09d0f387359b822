// progress-resumes.

/** The directory that this process is saving to, and what it found there. */
let savingTo: SlotDirectory | null = null;
let saveBlockedBy: StateTmpFile = 0;

/**
 * @invariant
 * @after load SlotDirectory.state_tmp
 */
function NoteStateTmpSeen(dir: SlotDirectory, found: StateTmpFile): void {
  if (MyProc === null) return;
  // It cleans up after the fault that it has just met.
  if (found === TMP_LEFT_BY_FAILED_SAVE && faultUnreported && saveBlockedBy === TMP_ABSENT) return;

  savingTo = dir;
  saveBlockedBy = found;
  if (found === TMP_PUT_BY_SCENARIO || found === TMP_LEFT_BY_FAILED_SAVE) {
    ExcuseFailure();
    ExcuseUnsavedPositions();
  }
}

/**
 * A process that clears the way is not blocked.
 * @invariant
 * @before store SlotDirectory.state_tmp
 */
function NoteStateTmpChanged(left: StateTmpFile): void {
  if (saveBlockedBy !== TMP_ABSENT) faultUnreported = false;
  saveBlockedBy = TMP_ABSENT;
  if (left !== TMP_BEING_WRITTEN) savingTo = null;
}

/**
 * A clean restart does not keep the positions of a slot whose last save was made to fail.
 * @invariant clean-restart-keeps-positions
 * @on fault
 */
function ExcuseUnsavedPositions(): void {
  if (MyBackendType !== B_CHECKPOINTER) return;

  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    if (pg_replslot[i] !== savingTo) continue;
    slotHistories[i].shutdown_restart_lsn = InvalidXLogRecPtr;
    slotHistories[i].shutdown_confirmed_flush = InvalidXLogRecPtr;
  }
}

/**
 * This process is giving up whatever it was doing, which may be a save that found state.tmp in its way.
 * @invariant
 */
function JudgeBlockedSave(): void {
  const dir = savingTo;
  if (dir === null || saveBlockedBy === TMP_ABSENT) return;

  if (saveBlockedBy === TMP_LEFT_BY_FAILED_SAVE) {
    violation(
      "progress-resumes",
      `Slot "${dir.state.name}" cannot be saved although the fault is over: the failed save left state.tmp behind.`,
    );
  } else if (saveBlockedBy === TMP_BEING_WRITTEN) {
    violation(
      "progress-resumes",
      `Slot "${dir.state.name}" cannot be saved although no fault was injected: the state.tmp of another save is in its way.`,
    );
  }
  savingTo = null;
  saveBlockedBy = TMP_ABSENT;
}
