/** @source fd.c */

// What the file system does for a save. Code that is translated from C uses these too.

/**
 * Opens state.tmp with O_EXCL.
 * @atomic
 * @helper
 */
function CreateStateTmpFile(dir: SlotDirectory): boolean {
  if (dir.state_tmp !== TMP_ABSENT) {
    return false;
  }
  dir.state_tmp = TMP_BEING_WRITTEN;
  return true;
}

/** Whether a race fails this operation on an open state.tmp, which then stays until it is unlinked. */
function StateFileFault(dir: SlotDirectory): boolean {
  if (!fault("save")) return false;
  dir.state_tmp = TMP_LEFT_BY_FAILED_SAVE;
  return true;
}

/** @atomic */
function RenameStateTmp(dir: SlotDirectory, contents: ReplicationSlotPersistentData): void {
  copy(dir.state, contents);
  dir.state_tmp = TMP_ABSENT;
}

function UnlinkStateTmp(dir: SlotDirectory): void {
  dir.state_tmp = TMP_ABSENT;
}
