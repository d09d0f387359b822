/** @source xlog.c */

/**
 * When a segment has been written or replayed. A scenario that cannot get this far looks at nothing
 * here, so its races do not grow.
 * @helper
 */
function RequestCheckpointIfNeeded(segno: XLogSegNo): void {
  if (segno + 1 < FIRST_SEGMENT + MIN_CHECKPOINT_SEGMENTS) return;

  atomic(() => {
    if (!XLogCheckpointNeeded(segno)) return;
    CheckpointerShmem.ckpt_flags |= CHECKPOINT_CAUSE_XLOG | CHECKPOINT_REQUESTED;
    traceMessage(procNumberOf(FindProcess(B_CHECKPOINTER)), "wakeup", "RequestCheckpoint");
  });
}

function XLogCheckpointNeeded(new_segno: XLogSegNo): boolean {
  return new_segno + 1 - XLByteToSeg(XLogCtl.RedoRecPtr) >= CalculateCheckpointSegments();
}

/** `write_wal` has no settings of its own, so these are the postmaster's. The target is in hundredths. */
function CalculateCheckpointSegments(): number {
  const segments = Min(ActiveConfig.max_wal_size, 2 * LAST_SEGMENT + 2);
  return Max((segments * 100) / (100 + ActiveConfig.checkpoint_completion_target), 1);
}

let checkpointRequestFollows = false;

/**
 * A segment of a scripted `write_wal`. Standbys get it before RequestCheckpointForSegment follows,
 * which is the one order that a replay can bring about too.
 * @helper
 */
function WriteSegmentAlone(): void {
  checkpointRequestFollows = true;
  WriteWal(1);
}

/** @helper */
function RequestCheckpointForSegment(): void {
  if (checkpointRequestFollows) RequestCheckpointIfNeeded(XLByteToSeg(WalFiles.end) - 1);
  checkpointRequestFollows = false;
}
