/** @source snapbuild.c */

/** A file in pg_logical/snapshots. All slots of a node share them, and they are not replicated. */
interface SnapBuildOnDisk {
  lsn: XLogRecPtr;
  xmin: TransactionId;
}

/** Entry i is the snapshot at record i of the WAL, if there is one. */
const pg_logical_snapshots = durable<FixedArray<SnapBuildOnDisk, typeof MAX_WAL_RECORDS>>();

interface SnapshotDirectoryData {
  /** The position of the oldest file, so that a checkpoint need not look at every entry. */
  oldest: XLogRecPtr;
}

const SnapshotDirectory = durable<SnapshotDirectoryData>();

function CanHaveSnapshot(record: XLogRecord): boolean {
  return (
    record.kind === XLOG_RUNNING_XACTS ||
    record.kind === XLOG_CHECKPOINT_SHUTDOWN ||
    record.kind === XLOG_END_OF_RECOVERY
  );
}

/** Where the snapshot at lsn would be, or null if no record starts there. */
function SnapBuildFileAt(lsn: XLogRecPtr): SnapBuildOnDisk | null {
  const i = CountRecordsUpTo(lsn);
  if (i === MAX_WAL_RECORDS || WalRecords[i].end === 0 || WalRecords[i].lsn !== lsn) return null;
  return pg_logical_snapshots[i];
}

/** @landmark */
function SnapBuildSnapshotExists(lsn: XLogRecPtr): boolean {
  const ondisk = SnapBuildFileAt(lsn);
  return ondisk !== null && ondisk.lsn === lsn;
}

function SnapBuildSerializationPoint(builder: SnapBuild, lsn: XLogRecPtr): void {
  if (builder.state < SNAPBUILD_CONSISTENT) SnapBuildRestore(builder, lsn);
  else SnapBuildSerialize(builder, lsn);
}

function SnapBuildSerialize(builder: SnapBuild, lsn: XLogRecPtr): void {
  const ondisk = SnapBuildFileAt(lsn)!;
  atomic(() => {
    if (ondisk.lsn !== lsn) {
      ondisk.lsn = lsn;
      ondisk.xmin = builder.xmin;
      SnapshotDirectory.oldest = EarlierIfSet(SnapshotDirectory.oldest, lsn);
    }
  });
  builder.last_serialized_snapshot = lsn;
  decoding.reorder.current_restart_decoding_lsn = lsn;
}

/** Becomes consistent at once, if a usable snapshot was saved at lsn. */
function SnapBuildRestore(builder: SnapBuild, lsn: XLogRecPtr): boolean {
  const ondisk = local<SnapBuildOnDisk>();
  copy(ondisk, SnapBuildFileAt(lsn)!);
  if (ondisk.lsn !== lsn || ondisk.xmin < builder.initial_xmin_horizon) return false;

  builder.xmin = ondisk.xmin;
  builder.snapshot_xmin = ondisk.xmin;
  decoding.reorder.current_restart_decoding_lsn = lsn;
  SnapBuildBecomeConsistent(builder, lsn, "Logical decoding will begin using saved snapshot.");
  return true;
}

/**
 * Removes the snapshots that no slot can restart from. With no logical slot, that is all.
 * @landmark
 */
function CheckPointSnapBuild(): void {
  const redo = GetRedoRecPtr();
  const cutoff = Min(redo, ReplicationSlotsComputeLogicalRestartLSN());
  atomic(() => {
    let oldest = InvalidXLogRecPtr;
    const from = SnapshotDirectory.oldest;
    if (from === InvalidXLogRecPtr || (cutoff !== InvalidXLogRecPtr && cutoff <= from)) return;
    for (let i = CountRecordsUpTo(from); i < MAX_WAL_RECORDS && oldest === 0; i++) {
      const ondisk = pg_logical_snapshots[i];
      if (WalRecords[i].end === InvalidXLogRecPtr) break;
      if (ondisk.lsn >= cutoff && cutoff !== InvalidXLogRecPtr) oldest = ondisk.lsn;
      else clear(ondisk);
    }
    SnapshotDirectory.oldest = oldest;
  });
}
