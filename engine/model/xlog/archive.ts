/** @source xlogarchive.c */

enum ArchiveMode {
  ARCHIVE_MODE_OFF,
  ARCHIVE_MODE_ON,
  ARCHIVE_MODE_ALWAYS,
}
const { ARCHIVE_MODE_OFF, ARCHIVE_MODE_ALWAYS } = ArchiveMode;

/** What a shell command does. The scenario's reader tells from its text, which nothing ever runs. */
enum ShellCommand {
  COMMAND_UNSET,
  COMMAND_FAILS,
  COMMAND_DOES_NOTHING,
  COMMAND_COPIES,
}
const { COMMAND_UNSET, COMMAND_FAILS, COMMAND_COPIES } = ShellCommand;

/**
 * Whether a segment stays until it is archived: on a primary, or with `always` on a standby too.
 * @guc archive_mode enum(off, on, always) postmaster
 */
let XLogArchiveMode: ArchiveMode = 0;

/**
 * How the archiver stores a segment. All nodes share one archive.
 * @guc archive_command command sighup
 */
let XLogArchiveCommand: ShellCommand = 0;

/**
 * How a standby that is not streaming gets segments from the archive.
 * @guc restore_command command sighup
 */
let recoveryRestoreCommand: ShellCommand = 0;

interface ArchiveStatusData {
  /** Segments before this one are `.done`. Those from it on are `.ready`, once they are complete. */
  nextSegNo: XLogSegNo;
  /** Which of this node's WalRecords the archive has. */
  stored: FixedArray<boolean, typeof MAX_ARCHIVED_RECORDS>;
}

const ArchiveStatus = durable<ArchiveStatusData>();

function XLogArchivingActive(): boolean {
  if (XLogArchiveMode === ARCHIVE_MODE_OFF) return false;
  return XLogArchiveMode === ARCHIVE_MODE_ALWAYS || !DataDirectory.standby_signal;
}

/** Whether the segment may be removed. */
function XLogArchiveCheckDone(segno: XLogSegNo): boolean {
  return !XLogArchivingActive() || segno < ArchiveStatus.nextSegNo;
}

/**
 * What a standby has received is its old primary's to archive.
 * @source xlog.c
 */
function CleanupAfterArchiveRecovery(): void {
  if (XLogArchiveMode !== ARCHIVE_MODE_OFF && XLogArchiveMode !== ARCHIVE_MODE_ALWAYS)
    ArchiveStatus.nextSegNo = XLByteToSeg(WalFiles.end);
}

/**
 * The node whose archived WAL goes on from this one's, on the latest timeline; -1 if there is none.
 * @helper
 */
function ArchiveSource(): number {
  const next = WalFiles.count;
  const last = WalRecords[next - 1];
  let source = -1;
  let latest = 0;

  if (next >= MAX_ARCHIVED_RECORDS) return -1;
  for (let node = 0; node < MAX_NODES; node++) {
    const theirs = onNode(node, WalRecords);
    if (!onNode(node, ArchiveStatus).stored[next]) continue;
    if (theirs[next - 1].end !== last.end || theirs[next - 1].tli !== last.tli) continue;

    const tli = theirs[onNode(node, WalFiles).count - 1].tli;
    if (tli > latest) source = node;
    latest = Max(latest, tli);
  }
  return source;
}

/** @helper */
function CanRestoreArchivedFile(): boolean {
  return recoveryRestoreCommand === COMMAND_COPIES && !WalRcv.running && ArchiveSource() >= 0;
}

/** Fetches the next segment, if the archive has it. */
function RestoreArchivedFile(): boolean {
  let restored = false;

  if (recoveryRestoreCommand !== COMMAND_COPIES) return false;

  atomic(() => {
    if (!CanRestoreArchivedFile()) return;
    const theirs = onNode(ArchiveSource(), WalRecords);
    const segno = XLByteToSeg(WalFiles.end);

    while (XLByteToSeg(WalFiles.end) === segno) AppendWalRecord(theirs[WalFiles.count]);
    ereport(
      LOG,
      `restored log file "${hex(WalRecords[WalFiles.count - 1].tli, 8)}${hex(0, 8)}${hex(segno, 8)}" from archive`,
    );
    // Streaming is tried again as soon as the archive has no more.
    MyProc!.timerRunning = false;
    restored = true;
  });
  return restored;
}
