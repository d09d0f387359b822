/** @source xlogrecovery.c */

interface XLogRecoveryCtlData {
  lastReplayedEndRecPtr: XLogRecPtr;
  /** The promote signal file, which pg_promote() writes. */
  promoteSignaled: boolean;
  recoveryPaused: boolean;
}

const XLogRecoveryCtl = shared<XLogRecoveryCtlData>();

// Variables of the startup process.
let StandbyMode = false;
/** The record that is being replayed. */
let ReplayRecord: XLogRecord | null = null;
/** The life of the upstream server that streaming was last requested from. */
let streamedIncarnation = 0;
let promoteIsTriggered = false;

function InHotStandby(): boolean {
  return StandbyMode && EnableHotStandby;
}

/** @landmark reader */
function GetXLogReplayRecPtr(): XLogRecPtr {
  return XLogRecoveryCtl.lastReplayedEndRecPtr;
}

/** Returns at the end of WAL, which on a standby takes a promotion. */
function PerformWalRecovery(redo: XLogRecPtr): void {
  // A standby counts as consistent once it has replayed all the WAL that it has.
  const minRecoveryPoint = WalFiles.end;
  let position = redo;

  ereport(LOG, `redo starts at ${redo}`);

  while (position < minRecoveryPoint || (StandbyMode && WaitForWALToBecomeAvailable(position))) {
    ProcessStartupProcInterrupts();
    if (XLogRecoveryCtl.recoveryPaused) recoveryPausesHere();

    position = ApplyWalRecord(XLogRecordAt(position));
    if (StandbyMode && position % wal_segment_size === 0)
      RequestCheckpointIfNeeded(XLByteToSeg(position) - 1);

    if (StandbyMode && position === minRecoveryPoint) CheckRecoveryConsistency();
  }

  ereport(LOG, `redo done at ${XLogRecordAt(position - 1).lsn}`);
}

function ApplyWalRecord(record: XLogRecord): XLogRecPtr {
  ReplayRecord = record;
  xact_redo(record);
  xlog_redo(record);
  if (record.kind === XLOG_DBASE_DROP) dbase_redo(record);
  ReplayRecord = null;

  XLogRecoveryCtl.lastReplayedEndRecPtr = record.end;
  return record.end;
}

function recoveryPausesHere(): void {
  ereport(LOG, "recovery has paused", { hint: "Execute pg_wal_replay_resume() to continue." });

  while (XLogRecoveryCtl.recoveryPaused && !XLogRecoveryCtl.promoteSignaled) {
    waitForOutside(
      () =>
        !XLogRecoveryCtl.recoveryPaused ||
        XLogRecoveryCtl.promoteSignaled ||
        StartupSignalPending(),
      "IPC:RecoveryPause",
    );
    ProcessStartupProcInterrupts();
  }
  XLogRecoveryCtl.recoveryPaused = false;
}

function CheckRecoveryConsistency(): void {
  ereport(LOG, `consistent recovery state reached at ${XLogRecoveryCtl.lastReplayedEndRecPtr}`);

  atomic(() => {
    Postmaster.reachedConsistency = true;
  });
}

/** False once the standby is to be promoted and has replayed all that it received. */
function WaitForWALToBecomeAvailable(position: XLogRecPtr): boolean {
  for (;;) {
    let arrived = false;

    atomic(() => {
      idleUntil(
        () =>
          WalFiles.end > position ||
          XLogRecoveryCtl.promoteSignaled ||
          StartupSignalPending() ||
          CanRestoreArchivedFile() ||
          CanRequestStreaming(),
        "Activity:RecoveryWalStream",
      );
      arrived = WalFiles.end > position;
    });
    if (arrived) return true;

    ProcessStartupProcInterrupts();

    if (RestoreArchivedFile()) return true;

    if (XLogRecoveryCtl.promoteSignaled) {
      if (!promoteIsTriggered) ereport(LOG, "received promote request");
      ShutdownWalRcv();
      // It replays all that the archive has, before it ends recovery.
      promoteIsTriggered = RestoreArchivedFile();
      return WalFiles.end > position;
    }

    atomic(() => {
      if (!CanRequestStreaming()) return;
      streamedIncarnation = UpstreamIncarnation();
      MyProc!.timerRunning = true;
      RequestXLogStreaming();
    });
  }
}

/** Attempts that could only fail to connect are left out, and the others come once per scripted step. */
function CanRequestStreaming(): boolean {
  if (WalRcv.running || PrimaryConnInfo === "" || !LinkIsUp() || !UpstreamAcceptsConnections())
    return false;
  if (connections[MyNode].serverOpen) return false;
  return !MyProc!.timerRunning || streamedIncarnation !== UpstreamIncarnation();
}

function FinishWalRecovery(): void {
  ShutdownWalRcv();
  ShutDownSlotSync();
}
