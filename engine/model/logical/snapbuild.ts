/** @source snapbuild.c */

enum SnapBuildState {
  SNAPBUILD_START,
  /** Waits for the transactions that ran at the first running-xacts record. */
  SNAPBUILD_BUILDING_SNAPSHOT,
  /** Can decode transactions that start from here on; waits for those that started earlier. */
  SNAPBUILD_FULL_SNAPSHOT,
  SNAPBUILD_CONSISTENT,
}
const {
  SNAPBUILD_START,
  SNAPBUILD_BUILDING_SNAPSHOT,
  SNAPBUILD_FULL_SNAPSHOT,
  SNAPBUILD_CONSISTENT,
} = SnapBuildState;

/** Of a historic snapshot, the model keeps the xmin: that is what a slot has to protect. */
interface SnapBuild {
  state: SnapBuildState;
  xmin: TransactionId;
  /** Transactions that commit before this are not output. */
  start_decoding_at: XLogRecPtr;
  /** Transactions that were prepared before this are output when they commit. */
  two_phase_at: XLogRecPtr;
  initial_xmin_horizon: TransactionId;
  in_slot_creation: boolean;
  next_phase_at: TransactionId;
  /** Of the snapshot that new transactions get. It is rebuilt only after a catalog change. */
  snapshot_xmin: TransactionId;
  last_serialized_snapshot: XLogRecPtr;
}

function SnapBuildXactNeedsSkip(builder: SnapBuild, lsn: XLogRecPtr): boolean {
  return lsn < builder.start_decoding_at;
}

function SnapBuildSetTwoPhaseAt(builder: SnapBuild, ptr: XLogRecPtr): void {
  builder.two_phase_at = ptr;
}

function SnapBuildGetOrBuildSnapshot(builder: SnapBuild): TransactionId {
  if (builder.snapshot_xmin === InvalidTransactionId) builder.snapshot_xmin = builder.xmin;
  return builder.snapshot_xmin;
}

/** Whether a change of this transaction can be decoded. If so, it gets a base snapshot. */
function SnapBuildProcessChange(builder: SnapBuild, xid: TransactionId): boolean {
  if (builder.state < SNAPBUILD_FULL_SNAPSHOT) return false;
  if (builder.state < SNAPBUILD_CONSISTENT && xid < builder.next_phase_at) return false;
  const txn = ReorderBufferTXNByXid(xid);
  if (txn.base_snapshot_xmin === InvalidTransactionId)
    txn.base_snapshot_xmin = SnapBuildGetOrBuildSnapshot(builder);
  return true;
}

function SnapBuildCommitTxn(builder: SnapBuild, commit: XLogRecord): void {
  // No error is raised: the transaction is simply never output.
  if (builder.state < SNAPBUILD_CONSISTENT)
    builder.start_decoding_at = Max(builder.start_decoding_at, commit.lsn + 1);

  if (commit.xact.has_invals) {
    builder.snapshot_xmin = builder.xmin;
    const txn = ReorderBufferTXNByXid(commit.xact.xid);
    if (txn.base_snapshot_xmin === InvalidTransactionId) txn.base_snapshot_xmin = builder.xmin;
  }
}

function SnapBuildProcessRunningXacts(
  builder: SnapBuild,
  lsn: XLogRecPtr,
  running: xl_running_xacts,
): void {
  if (builder.state === SNAPBUILD_CONSISTENT) SnapBuildSerialize(builder, lsn);
  else if (!SnapBuildFindSnapshot(builder, lsn, running)) return;

  builder.xmin = running.oldestRunningXid;
  const xmin = ReorderBufferGetOldestXmin();
  LogicalIncreaseXminForSlot(lsn, xmin !== InvalidTransactionId ? xmin : running.oldestRunningXid);
  if (builder.state < SNAPBUILD_CONSISTENT) return;

  // Decoding can restart only at a saved snapshot that precedes every open transaction.
  const txn = ReorderBufferGetOldestTXN();
  const restart_lsn = txn !== null ? txn.restart_decoding_lsn : builder.last_serialized_snapshot;
  if (restart_lsn !== InvalidXLogRecPtr) LogicalIncreaseRestartDecodingForSlot(lsn, restart_lsn);
}

/** Takes one step towards consistency. Returns false if nothing more is to be done at lsn. */
function SnapBuildFindSnapshot(
  builder: SnapBuild,
  lsn: XLogRecPtr,
  running: xl_running_xacts,
): boolean {
  // The catalog rows for a snapshot this old may be gone.
  if (running.oldestRunningXid < builder.initial_xmin_horizon) {
    SnapBuildWaitSnapshot(running, builder.initial_xmin_horizon);
    return true;
  }

  if (running.oldestRunningXid === running.nextXid) {
    builder.start_decoding_at = Max(builder.start_decoding_at, lsn + 1);
    builder.xmin = running.nextXid;
    SnapBuildBecomeConsistent(builder, lsn, "There are no running transactions.");
    return false;
  }

  let may_restore = true;
  if (change("no-snapshot-restore-in-creation")) {
    // A saved snapshot does not tell where the transactions that run at it began.
    may_restore = !builder.in_slot_creation;
  }
  if (may_restore && SnapBuildRestore(builder, lsn)) return false;

  if (builder.state === SNAPBUILD_START) {
    builder.state = SNAPBUILD_BUILDING_SNAPSHOT;
    builder.xmin = running.nextXid;
    SnapBuildAwaitNextPhase(builder, lsn, running, "starting");
  } else if (builder.next_phase_at <= running.oldestRunningXid) {
    if (builder.state === SNAPBUILD_BUILDING_SNAPSHOT) {
      builder.state = SNAPBUILD_FULL_SNAPSHOT;
      SnapBuildAwaitNextPhase(builder, lsn, running, "consistent");
    } else {
      SnapBuildBecomeConsistent(builder, lsn, "There are no old transactions anymore.");
    }
  }
  return true;
}

/** @helper */
function SnapBuildAwaitNextPhase(
  builder: SnapBuild,
  lsn: XLogRecPtr,
  running: xl_running_xacts,
  point: Name,
): void {
  builder.next_phase_at = running.nextXid;
  ereport(LOG, `logical decoding found initial ${point} point at ${lsn}`, {
    detail: `Waiting for transactions (approximately ${running.xcnt}) older than ${running.nextXid} to end.`,
  });
  CHECK_FOR_INTERRUPTS();
  SnapBuildWaitSnapshot(running, running.nextXid);
}

/** @helper */
function SnapBuildBecomeConsistent(builder: SnapBuild, lsn: XLogRecPtr, reason: Name): void {
  builder.state = SNAPBUILD_CONSISTENT;
  builder.next_phase_at = InvalidTransactionId;
  if (change("decoding-log-level")) {
    if (MyBackendType === B_BACKEND) return;
  }
  ereport(LOG, `logical decoding found consistent point at ${lsn}`, { detail: `${reason}` });
  CHECK_FOR_INTERRUPTS();
}

/** Waits for the listed transactions up to cutoff. A primary then logs the record that it needs. */
function SnapBuildWaitSnapshot(running: xl_running_xacts, cutoff: TransactionId): void {
  for (let off = 0; off < running.xcnt; off++) {
    const xid = running.xids[off];
    if (xid === GetTopTransactionIdIfAny()) ereport(ERROR, "waiting for ourselves");
    if (xid <= cutoff) XactLockTableWait(xid);
  }
  if (!RecoveryInProgress()) LogStandbySnapshot();
}
