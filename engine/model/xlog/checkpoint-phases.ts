// Phases of a checkpoint that touch nothing the model has. They take a real checkpoint's time, so
// they are the natural places to hold one.

/** @source sync.c */
function SyncPreCheckpoint(): void {}

/** @source origin.c */
function CheckPointReplicationOrigin(): void {}

/** @source clog.c */
function CheckPointCLOG(): void {}

/**
 * @source bufmgr.c
 * @landmark
 */
function CheckPointBuffers(): void {}

/** @source sync.c */
function ProcessSyncRequests(): void {}

/** @source sync.c */
function SyncPostCheckpoint(): void {}

/** @source xlog.c */
function LogCheckpointStart(flags: number, restartpoint: boolean): void {
  let immediate: Name;

  if (change("checkpoint-fast")) {
    immediate = " fast";
  } else {
    immediate = " immediate";
  }

  ereport(
    LOG,
    `${restartpoint ? "restartpoint" : "checkpoint"} starting:${(flags & CHECKPOINT_IS_SHUTDOWN) !== 0 ? " shutdown" : ""}${(flags & CHECKPOINT_END_OF_RECOVERY) !== 0 ? " end-of-recovery" : ""}${(flags & CHECKPOINT_IMMEDIATE) !== 0 ? immediate : ""}${(flags & CHECKPOINT_FORCE) !== 0 ? " force" : ""}${(flags & CHECKPOINT_WAIT) !== 0 ? " wait" : ""}${(flags & CHECKPOINT_CAUSE_XLOG) !== 0 ? " wal" : ""}`,
  );
  CHECK_FOR_INTERRUPTS();
}

/**
 * The real line also has counts of buffers and files, and timings.
 * @source xlog.c
 */
function LogCheckpointEnd(restartpoint: boolean, redo: XLogRecPtr): void {
  if (!log_checkpoints) return;

  ereport(LOG, `${restartpoint ? "restartpoint" : "checkpoint"} complete: redo lsn=${redo}`);
  CHECK_FOR_INTERRUPTS();
}
