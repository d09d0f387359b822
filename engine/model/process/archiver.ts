/** @source pgarch.c */

const NUM_ARCHIVE_RETRIES = 3;

interface ArchiverStats {
  last_archived: XLogSegNo;
  last_failed: XLogSegNo;
}

const ArchiverStatistics = durable<ArchiverStats>();

/** The segment that WAL had reached when the archiver last gave up. The next one wakes it again. */
let gaveUpAt: XLogSegNo = 0;

/**
 * It exists in scenarios that set `archive_mode`.
 * @process archiver kind=B_ARCHIVER when=archive_mode order=7
 */
function PgArchiverMain(): void {
  atomic(() => {
    idleUntil(() => PgArchiverWanted(), "");
    InitProcess(B_ARCHIVER);
  });
  const signals = MyProc!.signals;

  for (;;) {
    idleUntil(
      () =>
        signals.ShutdownRequestPending ||
        signals.ConfigReloadPending ||
        signals.barriersPending !== 0 ||
        (pgarch_readyXlog() !== 0 && XLByteToSeg(WalFiles.end) > gaveUpAt),
      "Activity:ArchiverMain",
    );
    const time_to_stop = signals.ShutdownRequestPending;

    // A barrier is no reason to try a failed segment again.
    if (signals.barriersPending !== 0) {
      signals.barriersPending = 0;
      continue;
    }
    ProcessPendingReload();
    pgarch_ArchiverCopyLoop();
    if (time_to_stop) proc_exit(0);
  }
}

/**
 * @helper
 * @source postmaster.c
 */
function PgArchiverWanted(): boolean {
  const state = Postmaster.state;

  if (
    ActiveConfig.archive_mode === ARCHIVE_MODE_ALWAYS &&
    (state === PM_RECOVERY || state === PM_HOT_STANDBY)
  )
    return true;
  return ActiveConfig.archive_mode !== ARCHIVE_MODE_OFF && state === PM_RUN;
}

/**
 * The oldest complete segment that is not archived; 0 if there is none.
 * @atomic
 */
function pgarch_readyXlog(): XLogSegNo {
  const segno = Max(ArchiveStatus.nextSegNo, WalFiles.oldestSegNo);
  return segno < XLByteToSeg(WalFiles.end) ? segno : 0;
}

function pgarch_ArchiverCopyLoop(): void {
  gaveUpAt = 0;

  for (let segno = pgarch_readyXlog(); segno !== 0; segno = pgarch_readyXlog()) {
    if (!pgarch_archiveXlog(segno)) return;
    pgarch_archiveDone(segno);
  }
}

/**
 * With its retries, and the message on giving up.
 * @atomic
 */
function pgarch_archiveXlog(segno: XLogSegNo): boolean {
  if (XLogArchiveCommand === COMMAND_UNSET) {
    ereport(WARNING, `"archive_mode" enabled, yet archiving is not configured`, {
      detail: `"archive_command" is not set.`,
    });
  } else if (XLogArchiveCommand === COMMAND_FAILS) {
    for (let failures = 0; failures < NUM_ARCHIVE_RETRIES; failures++)
      ereport(LOG, "archive command failed with exit code 1");
    ereport(
      WARNING,
      `archiving write-ahead log file "${hex(SegmentTimeline(segno), 8)}${hex(0, 8)}${hex(segno, 8)}" failed too many times, will try again later`,
    );
    ArchiverStatistics.last_failed = segno;
  } else {
    for (let i = 0; i < WalFiles.count && XLogArchiveCommand === COMMAND_COPIES; i++) {
      if (XLByteToSeg(WalRecords[i].lsn) === segno) ArchiveStatus.stored[i] = true;
    }
    return true;
  }
  gaveUpAt = XLByteToSeg(WalFiles.end);
  return false;
}

/** @atomic */
function pgarch_archiveDone(segno: XLogSegNo): void {
  ArchiveStatus.nextSegNo = segno + 1;
  ArchiverStatistics.last_archived = segno;
}

/** @helper */
function SegmentTimeline(segno: XLogSegNo): TimeLineID {
  return segno === 0 ? 0 : XLogRecordAt(XLogSegNoToRecPtr(segno + 1) - 1).tli;
}

/**
 * The last segments that the archiver stored, and failed to store.
 * @atomic
 * @source pgstatfuncs.c
 * @view pg_stat_archiver (last_archived_wal text, last_failed_wal text)
 */
function pg_stat_get_archiver(): void {
  const archived = ArchiverStatistics.last_archived;
  const failed = ArchiverStatistics.last_failed;

  emitRow({
    last_archived_wal:
      archived === 0 ? null : `${hex(SegmentTimeline(archived), 8)}${hex(0, 8)}${hex(archived, 8)}`,
    last_failed_wal:
      failed === 0 ? null : `${hex(SegmentTimeline(failed), 8)}${hex(0, 8)}${hex(failed, 8)}`,
  });
}
