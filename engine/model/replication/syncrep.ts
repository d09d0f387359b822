/** @source syncrep.c */

enum SyncCommitLevel {
  SYNCHRONOUS_COMMIT_OFF,
  SYNCHRONOUS_COMMIT_LOCAL_FLUSH,
  SYNCHRONOUS_COMMIT_REMOTE_WRITE,
  SYNCHRONOUS_COMMIT_REMOTE_FLUSH,
  SYNCHRONOUS_COMMIT_REMOTE_APPLY,
}
const { SYNCHRONOUS_COMMIT_LOCAL_FLUSH, SYNCHRONOUS_COMMIT_REMOTE_APPLY } = SyncCommitLevel;

/**
 * What a commit waits for. The model flushes it at once, even with `off`.
 * @guc synchronous_commit enum(off, local, remote_write, on, remote_apply) user default=on
 */
let synchronous_commit: SyncCommitLevel = 0;

interface SyncRepConfigData {
  nmembers: number;
  member_names: FixedArray<Name, typeof MAX_SYNC_STANDBYS>;
}

/**
 * The standbys and clients that a commit waits for. A node answers to its name.
 * @guc synchronous_standby_names standbys sighup store=SetSyncRepMember
 */
const SyncRepConfig = local<SyncRepConfigData>();

/** @guc synchronous_standby_names_count integer sighup part */
let num_sync = 0;

/** @guc synchronous_standby_names_quorum boolean sighup part */
let syncrep_quorum = false;

/** @helper */
function SetSyncRepMember(config: SyncRepConfigData, index: number, name: Name): void {
  if (index === 0) clear(config);
  if (name === "") return;

  config.member_names[index] = name;
  config.nmembers = index + 1;
}

/** A walsender that is not listed leaves its entry zero. */
interface SyncRepStandbyData {
  sync_standby_priority: number;
  flush: XLogRecPtr;
}

interface SyncRepCtlData {
  /** Indexed like `connections`. */
  standbys: FixedArray<SyncRepStandbyData, typeof MAX_CONNECTIONS>;
  /** Commits up to here are confirmed. A standby flushes what it writes at once. */
  lsn: XLogRecPtr;
}

const SyncRepCtl = shared<SyncRepCtlData>();

// Variables of a walsender.
let sync_standby_priority = 0;
let announced_takeover = false;

/** The process was told to end while it waited, so its client never hears of the commit. */
let diedInSyncRepWait = false;

/** The transaction is committed, but others see it as running until this returns. */
function SyncRepWaitForLSN(lsn: XLogRecPtr, commit: boolean): void {
  if (!SyncRepRequested()) return;

  const signals = MyProc!.signals;
  const apply = commit && synchronous_commit === SYNCHRONOUS_COMMIT_REMOTE_APPLY;
  const detail: Name =
    "The transaction has already committed locally, but might not have been replicated to the standby.";

  atomic(() => {
    waitForOutside(
      () => SyncRepWaitIsOver(lsn, apply) || signals.ProcDiePending || signals.QueryCancelPending,
      "IPC:SyncRep",
    );
    if (SyncRepWaitIsOver(lsn, apply)) return;

    if (signals.ProcDiePending) {
      diedInSyncRepWait = true;
      ereport(
        WARNING,
        "canceling the wait for synchronous replication and terminating connection due to administrator command",
        { code: "57P01", detail: `${detail}` },
      );
    } else {
      signals.QueryCancelPending = false;
      ereport(WARNING, "canceling wait for synchronous replication due to user request", {
        detail: `${detail}`,
      });
    }
  });
  if (diedInSyncRepWait) ShutOffClient();
}

/**
 * The statement's answer is a closed connection, whatever the process goes on to report.
 * @helper
 */
function ShutOffClient(): void {
  try {
    ereport(ERROR, `${CONNECTION_LOST}`, { code: "08006" });
  } catch {
    EmitErrorToClient();
  }
}

function SyncRepRequested(): boolean {
  return (
    SyncRepConfig.nmembers > 0 &&
    max_wal_senders > 0 &&
    synchronous_commit > SYNCHRONOUS_COMMIT_LOCAL_FLUSH
  );
}

/** @helper */
function SyncRepWaitIsOver(lsn: XLogRecPtr, apply: boolean): boolean {
  if (ActiveConfig.synchronous_standby_names.nmembers === 0) return true;
  if (SyncRepCtl.lsn < lsn) return false;
  return !apply || SyncRepGetSyncRecPtr(true) >= lsn;
}

/**
 * A transaction that has only taken an xid does not wait.
 * @helper
 */
function TransactionWroteXLog(xid: TransactionId, commit_end: XLogRecPtr): boolean {
  for (const record of WalRecords) {
    if (record.end >= commit_end) break;
    if (record.xact.xid === xid) return true;
  }
  return false;
}

/** When streaming starts, and after each reload. */
function SyncRepInitConfig(): void {
  if (SyncRepConfig.nmembers === 0 && sync_standby_priority === 0) return;

  const mine = SyncRepCtl.standbys[MyConnectionIndex];
  atomic(() => {
    sync_standby_priority = SyncRepGetStandbyPriority();
    mine.sync_standby_priority = sync_standby_priority;
    if (sync_standby_priority === 0) clear(mine);
    else if (!MyConnection!.replyPending) mine.flush = MyConnection!.flushPtr;
  });
  // Before 19 this happens only with the next reply, which comes within seconds.
  SyncRepReleaseWaiters(mine.flush);
}

function SyncRepGetStandbyPriority(): number {
  if (am_cascading_walsender) return 0;

  for (let i = 0; i < SyncRepConfig.nmembers; i++) {
    const name = SyncRepConfig.member_names[i];
    if (name === "*" || name === MyProc!.application_name) return syncrep_quorum ? 1 : i + 1;
  }
  return 0;
}

/** `flush` is what this walsender's peer has just confirmed. */
function SyncRepReleaseWaiters(flush: XLogRecPtr): void {
  if (sync_standby_priority === 0) {
    announced_takeover = false;
    return;
  }

  atomic(() => {
    const name = MyProc!.application_name;
    SyncRepCtl.standbys[MyConnectionIndex].flush = flush;
    const am_sync = SyncRepIsCandidate(MyConnectionIndex);

    if (am_sync && !announced_takeover) {
      ereport(
        LOG,
        `standby "${name}" is now a ${syncrep_quorum ? "candidate for quorum synchronous standby" : `synchronous standby with priority ${sync_standby_priority}`}`,
      );
    }
    announced_takeover = am_sync;
    if (am_sync) SyncRepCtl.lsn = Max(SyncRepCtl.lsn, SyncRepGetSyncRecPtr(false));
  });
}

/**
 * Whether the connection counts: any listed one in a quorum, or else one of the first `num_sync`.
 * A session that waits for replay asks too, and has not seen a reload, so the settings are the postmaster's.
 * @helper
 */
function SyncRepIsCandidate(index: number): boolean {
  const priority = SyncRepCtl.standbys[index].sync_standby_priority;
  const quorum = ActiveConfig.synchronous_standby_names_quorum;
  let ahead = 0;

  if (SyncRepCtl.standbys[index].flush === InvalidXLogRecPtr) return false;
  for (let other = 0; other < MAX_CONNECTIONS && !quorum; other++) {
    const theirs = SyncRepCtl.standbys[other].sync_standby_priority;
    const precedes = theirs < priority || (theirs === priority && other < index);
    if (precedes && SyncRepCtl.standbys[other].flush !== InvalidXLogRecPtr) ahead++;
  }
  return ahead < ActiveConfig.synchronous_standby_names_count;
}

/** The latest position that `num_sync` candidates have flushed, or applied. */
function SyncRepGetSyncRecPtr(apply: boolean): XLogRecPtr {
  let latest = InvalidXLogRecPtr;

  for (let index = 0; index < MAX_CONNECTIONS; index++) {
    const lsn = SyncRepPosition(index, apply);
    let reached = 0;
    for (let other = 0; other < MAX_CONNECTIONS; other++) {
      if (SyncRepPosition(other, apply) >= lsn) reached++;
    }
    if (reached >= ActiveConfig.synchronous_standby_names_count) latest = Max(latest, lsn);
  }
  return latest;
}

/**
 * A client reports one position for both.
 * @helper
 */
function SyncRepPosition(index: number, apply: boolean): XLogRecPtr {
  if (!SyncRepIsCandidate(index)) return InvalidXLogRecPtr;

  const flush = SyncRepCtl.standbys[index].flush;
  if (!apply || index >= MAX_NODES) return flush;
  if (silentSince[index] !== 0) return InvalidXLogRecPtr;
  return Min(flush, onNode(index, XLogRecoveryCtl).lastReplayedEndRecPtr);
}

/** @helper */
function SyncRepState(index: number): Name {
  if (SyncRepConfig.nmembers === 0 || SyncRepCtl.standbys[index].flush === InvalidXLogRecPtr)
    return "async";
  if (!SyncRepIsCandidate(index)) return "potential";
  return syncrep_quorum ? "quorum" : "sync";
}
