/** @source walsender.c */

interface WalSndCtlData {
  /** Broadcast when a slot of synchronized_standby_slots moves. */
  wal_confirm_rcv_cv: ConditionVariable;
}

const WalSndCtl = shared<WalSndCtlData>();

let MyConnectionIndex = 0;
let MyConnection: Connection | null = null;
let am_db_walsender = false;
/** The node was a standby when this walsender started. */
let am_cascading_walsender = false;
/** The end of what has been sent or, by a logical walsender, decoded. */
let sentPtr: XLogRecPtr = 0;
/** The server is shutting down, and this walsender waits for its peer for the last time. */
let draining = false;
/** It has sent its client an ERROR or a FATAL. */
let sentError = false;

/**
 * Serves one connection, with one command. After an error the client hangs up.
 * @process walsender kind=B_WAL_SENDER on=follower order=4
 */
function WalSndMain(index: number, application_name: Name): void {
  const conn = connections[index];
  let command = T_StartReplicationCmd;

  atomic(() => {
    idleUntil(() => conn.serverOpen && conn.server === MyNode, "");
    InitProcess(B_WAL_SENDER);
    MyConnectionIndex = index;
    MyConnection = conn;
    conn.serverProc = MyProcNumber;
    command = conn.command;

    if (!AcceptsConnections()) RefuseConnection();
    InitWalSenderSlot();
    am_cascading_walsender = RecoveryInProgress();

    const slot = conn.database === "" ? null : SearchNamedReplicationSlot(conn.slotname, false);
    if (conn.application_name !== "") application_name = conn.application_name;
    am_db_walsender =
      conn.kind === STREAM_OF_SLOT
        ? slot !== null && SlotIsLogical(slot)
        : conn.kind === STREAM_LOGICAL;
    copy(decoding.options, conn.options);
    if (am_db_walsender) myInbox = conn.inbox;
    InitPostgres(am_db_walsender ? conn.database : "", application_name);
    if (!am_db_walsender) MyProc!.statusFlags |= PROC_AFFECTS_ALL_HORIZONS;
  });

  try {
    if (command !== T_StartReplicationCmd) ExecSubscriberCommand(conn, command);
    else if (am_db_walsender) StartLogicalReplication(conn);
    else StartReplication(conn);
  } catch {
    sentError = true;
    WalSndErrorCleanup();
  }
  proc_exit(0);
}

function InitWalSenderSlot(): void {
  let others = -1;

  if (max_wal_senders >= MAX_WAL_SENDERS) return;

  for (const proc of allProcs) {
    if (proc.takesCommands) others++;
  }
  for (const conn of connections) {
    if (conn.serverOpen && conn.server === MyNode) others++;
  }
  if (others >= max_wal_senders) {
    ereport(
      FATAL,
      `number of requested standby connections exceeds "max_wal_senders" (currently ${max_wal_senders})`,
      {
        code: "53300",
      },
    );
  }
}

function WalSndErrorCleanup(): void {
  RecoverFromError();
}

function WalSndKill(): void {
  if (MyConnection === null) return;
  if (sync_standby_priority !== 0) clear(SyncRepCtl.standbys[MyConnectionIndex]);
  MyConnection.failed = sentError;
  CloseServerSide(MyConnection);
}

/** What the main loop can wake up for, in the order in which it looks. */
enum WalSndEvent {
  WALSND_NOTHING,
  WALSND_SIGNAL,
  WALSND_REPLY,
  WALSND_EOF,
  WALSND_SEND,
  WALSND_DRAIN,
  WALSND_DONE,
  WALSND_TIMEOUT,
}
const {
  WALSND_NOTHING,
  WALSND_SIGNAL,
  WALSND_REPLY,
  WALSND_EOF,
  WALSND_SEND,
  WALSND_DRAIN,
  WALSND_DONE,
  WALSND_TIMEOUT,
} = WalSndEvent;

function WalSndLoop(): void {
  SyncRepInitConfig();

  for (;;) {
    const event = WalSndWait();
    ConditionVariableCancelSleep();

    if (event === WALSND_SIGNAL) {
      CHECK_FOR_INTERRUPTS();
      ProcessPendingReload();
      SyncRepInitConfig();
    } else if (event === WALSND_REPLY) {
      ProcessRepliesIfAny();
    } else if (event === WALSND_SEND) {
      if (am_db_walsender) XLogSendLogical();
      else XLogSendPhysical();
    } else if (event === WALSND_DRAIN) {
      draining = true;
      MyProc!.timerRunning = true;
    } else {
      if (event === WALSND_DONE) MyConnection!.copyDone = true;
      if (event === WALSND_TIMEOUT)
        ereport(LOG, "terminating walsender process due to replication timeout");
      return;
    }
  }
}

function WalSndWait(): WalSndEvent {
  let event = WALSND_NOTHING;
  let wait_event: Name = am_db_walsender ? "Client:WalSenderWaitForWal" : "Activity:WalSenderMain";

  if (cv_sleep_target !== null) wait_event = "Client:WaitForStandbyConfirmation";

  atomic(() => {
    idleUntil(() => NextWalSndEvent() !== WALSND_NOTHING, wait_event);
    event = NextWalSndEvent();
  });
  return event;
}

function NextWalSndEvent(): WalSndEvent {
  const conn = MyConnection!;
  const signals = MyProc!.signals;
  const silent_since = silentSince[MyConnectionIndex];

  if (InterruptPending() || signals.ConfigReloadPending) return WALSND_SIGNAL;

  // A logical walsender can write WAL, so it has to be gone before the shutdown checkpoint.
  // It may be waiting for a silent standby, whose walsender must then time out first.
  const early =
    am_db_walsender || (silent_since !== 0 && synchronized_standby_slots_config.nslotnames > 0);
  const stopping = early ? signals.got_STOPPING : signals.ShutdownRequestPending;

  if (silent_since === 0) {
    if (conn.replyPending || conn.feedbackPending) return WALSND_REPLY;
    if (!conn.clientOpen) return WALSND_EOF;

    if (!conn.paused && sentPtr < WalSndSendableRecPtr()) {
      if (cv_sleep_target === null || ConditionVariableWasSignaled()) return WALSND_SEND;
      // Nothing tells it that the standby's walsender has gone, but it looks again on a timer.
      if (stopping && AwaitedStandbyIsGone(awaitedFlushPtr)) return WALSND_SEND;
    } else if (stopping && !conn.paused && WalSndIsDone(conn)) {
      return WALSND_DONE;
    }
  } else if (
    wal_sender_timeout_ms > 0 &&
    GetCurrentTimestamp() - silent_since > (wal_sender_timeout_ms - 1) / 1000
  ) {
    return WALSND_TIMEOUT;
  }

  if (stopping && !draining) return WALSND_DRAIN;
  // A client that listens answers the walsender's pings, and so never times out.
  if (conn.database !== "" && silent_since === 0 && !conn.paused) return WALSND_NOTHING;
  return draining && wal_sender_timeout_ms > 0 && !MyProc!.timerRunning
    ? WALSND_TIMEOUT
    : WALSND_NOTHING;
}

/**
 * Whether the peer has confirmed all that was sent. A physical client reports what it has written
 * whenever it is asked, which is enough. A logical one confirms only at `ack` steps.
 */
function WalSndIsDone(conn: Connection): boolean {
  if (!am_db_walsender) return conn.database !== "" || conn.flushPtr >= sentPtr;
  if (!change("cascade-stops-at-replay")) {
    // It aims for WAL that is only received, and cannot decode that.
    if (am_cascading_walsender && sentPtr < WalFiles.end) return false;
  }
  return conn.flushPtr >= sentPtr;
}

function WalSndSendableRecPtr(): XLogRecPtr {
  return am_db_walsender ? GetDecodableRecPtr() : WalFiles.end;
}

/** @atomic */
function WalSndInitStopping(): void {
  for (const proc of allProcs) {
    if (proc.takesCommands) kill(proc.pid, SIGTERM);
    else if (proc.backendType === B_WAL_SENDER)
      SendProcSignal(proc.pid, PROCSIG_WALSND_INIT_STOPPING);
  }
}

function WalSndWaitStopping(): void {
  waitForOutside(
    () => FindLogicalWalSender() === InvalidPid,
    "",
    () => FindLogicalWalSender(),
  );
}

function FindLogicalWalSender(): Pid {
  for (const proc of allProcs) {
    if (proc.backendType === B_WAL_SENDER && proc.databaseId !== InvalidOid) return proc.pid;
  }
  return InvalidPid;
}

/**
 * A row for each walsender.
 * @atomic
 * @view pg_stat_replication (pid integer, application_name text, backend_xmin xid, state text,
 *   sent_lsn pg_lsn, write_lsn pg_lsn, flush_lsn pg_lsn, replay_lsn pg_lsn,
 *   sync_priority integer, sync_state text)
 */
function pg_stat_replication(): void {
  for (const proc of allProcs) {
    if (proc.takesCommands)
      emitRow({
        pid: proc.pid,
        application_name: proc.application_name,
        backend_xmin: proc.xmin,
        state: "startup",
      });
  }
  for (let index = 0; index < MAX_CONNECTIONS; index++) {
    const conn = connections[index];
    if (!conn.serverOpen || conn.server !== MyNode || !conn.streaming) continue;

    const proc = allProcs[conn.serverProc];
    emitRow({
      pid: proc.pid,
      application_name: proc.application_name,
      backend_xmin: proc.xmin,
      state: "streaming",
      sent_lsn: conn.sentPtr,
      write_lsn: conn.flushPtr,
      flush_lsn: conn.flushPtr,
      replay_lsn:
        index < MAX_NODES
          ? Min(onNode(index, XLogRecoveryCtl).lastReplayedEndRecPtr, conn.flushPtr)
          : null,
      sync_priority:
        SyncRepState(index) === "async" ? 0 : SyncRepCtl.standbys[index].sync_standby_priority,
      sync_state: SyncRepState(index),
    });
  }
}
