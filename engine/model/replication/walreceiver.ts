/** @source walreceiver.c */

interface WalRcvData {
  /** From the startup process's request until the walreceiver has exited. */
  running: boolean;
  /** Unset until streaming has started. */
  flushedUpto: XLogRecPtr;
}

const WalRcv = shared<WalRcvData>();

const sentFeedback = local<ReplicationHorizons>();
let feedbackWasSent = false;

/** @source walreceiverfuncs.c */
function RequestXLogStreaming(): void {
  WalRcv.running = true;
  Postmaster.launch[B_WAL_RECEIVER] = true;
}

/** @source walreceiverfuncs.c */
function ShutdownWalRcv(): void {
  atomic(() => {
    if (Postmaster.launch[B_WAL_RECEIVER]) WalRcv.running = false;
    Postmaster.launch[B_WAL_RECEIVER] = false;
    SignalChildren(SIGTERM, B_WAL_RECEIVER);
  });
  waitUntil(
    () => !WalRcv.running,
    "IPC:WalReceiverExit",
    () => FindProcess(B_WAL_RECEIVER),
  );
}

/** @source walreceiverfuncs.c */
function GetWalRcvFlushRecPtr(): XLogRecPtr {
  return WalFiles.end;
}

function WalRcvDie(): void {
  CloseClientSide(connections[MyNode]);
  WalRcv.running = false;
}

/** @process walreceiver kind=B_WAL_RECEIVER on=standby order=5 */
function WalReceiverMain(): void {
  AwaitLaunch(B_WAL_RECEIVER);
  const conn = connections[MyNode];
  const proc = MyProc!;

  walrcv_connect(conn);
  walrcv_startstreaming(conn);

  XLogWalRcvSendReply(conn);
  XLogWalRcvSendHSFeedback(conn);

  for (;;) {
    let arrived = false;

    atomic(() => {
      idleUntil(
        () =>
          InterruptPending() ||
          proc.signals.ConfigReloadPending ||
          (LinkIsUp() && (conn.sentPtr > WalFiles.end || !conn.serverOpen || !proc.timerRunning)),
        "Activity:WalReceiverMain",
      );
      arrived = conn.sentPtr > WalFiles.end;
    });
    CHECK_FOR_INTERRUPTS();

    if (proc.signals.ConfigReloadPending) {
      ProcessPendingReload();
      XLogWalRcvSendHSFeedback(conn);
    } else if (arrived) {
      XLogWalRcvFlush(conn);
      XLogWalRcvSendReply(conn);
    } else if (!proc.timerRunning) {
      XLogWalRcvSendHSFeedback(conn);
    } else if (!conn.serverOpen && conn.sentPtr <= WalFiles.end) {
      ReportEndOfStream(conn);
    }
  }
}

/** @atomic */
function walrcv_connect(conn: Connection): void {
  if (!LinkIsUp() || !UpstreamAcceptsConnections()) {
    ereport(
      FATAL,
      `streaming replication receiver "walreceiver" could not connect to the primary server`,
      { code: "08006" },
    );
  }
  CheckUpstreamTimeline();
  OpenConnection(conn, UpstreamNode(), PrimarySlotName, WalFiles.end);
  conn.application_name = PrimaryConnInfoName !== "" ? PrimaryConnInfoName : cluster_name;
}

/** A node that has WAL of its own past the fork cannot follow. It would need pg_rewind. */
function CheckUpstreamTimeline(): void {
  const theirs = onNode(UpstreamNode(), WalRecords);
  const count = onNode(UpstreamNode(), WalFiles).count;
  const last = WalFiles.count - 1;
  const standbyTLI = WalRecords[last].tli;
  const primaryTLI = theirs[count - 1].tli;

  if (primaryTLI < standbyTLI) {
    ereport(
      FATAL,
      `highest timeline ${primaryTLI} of the primary is behind recovery timeline ${standbyTLI}`,
      { code: "55000" },
    );
  }
  if (
    last < count
      ? theirs[last].tli !== standbyTLI || theirs[last].end !== WalFiles.end
      : primaryTLI > standbyTLI
  ) {
    ereport(
      LOG,
      `new timeline ${primaryTLI} forked off current database system timeline ${standbyTLI} before current recovery point ${WalFiles.end}`,
    );
    proc_exit(0);
  }
}

function walrcv_startstreaming(conn: Connection): void {
  let answered = false;

  while (!answered) {
    atomic(() => {
      waitForOutside(
        () => (LinkIsUp() && (conn.streaming || !conn.serverOpen)) || InterruptPending(),
        "Client:LibpqwalreceiverReceive",
      );
      answered = LinkIsUp() && (conn.streaming || !conn.serverOpen);
    });
    CHECK_FOR_INTERRUPTS();
  }

  if (!conn.streaming) {
    ereport(
      FATAL,
      `could not start WAL streaming: ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
      { code: "08P01" },
    );
  }

  WalRcv.flushedUpto = WalFiles.end;
  ereport(
    LOG,
    `started streaming WAL from primary at ${XLogSegNoToRecPtr(XLByteToSeg(WalFiles.end))} on timeline ${WalRecords[WalFiles.count - 1].tli}`,
  );
}

/** @helper */
function ReportEndOfStream(conn: Connection): never {
  if (!conn.copyDone) {
    ereport(
      FATAL,
      `could not receive data from WAL stream: ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
      { code: conn.failed ? "08P01" : "08006" },
    );
  }

  ereport(LOG, "replication terminated by primary server", {
    detail: `End of WAL reached on timeline ${WalRecords[WalFiles.count - 1].tli} at ${WalFiles.end}.`,
  });
  proc_exit(0);
}

/**
 * Writes and flushes what has arrived.
 * @atomic
 */
function XLogWalRcvFlush(conn: Connection): void {
  while (WalFiles.end < conn.sentPtr)
    AppendWalRecord(onNode(conn.server, WalRecords)[WalFiles.count]);
  WalRcv.flushedUpto = WalFiles.end;
}

/** @atomic */
function XLogWalRcvSendReply(conn: Connection): void {
  conn.flushPtr = WalFiles.end;
  conn.replyPending = true;
  traceMessage(conn.serverProc, "feedback", `flushed up to ${conn.flushPtr}`);
}

/** wal_receiver_status_interval passes once per scripted step. A repeat of the last message is left out. */
function XLogWalRcvSendHSFeedback(conn: Connection): void {
  const horizons = local<ReplicationHorizons>();

  MyProc!.timerRunning = true;
  if (!EnableHotStandby) return;

  if (hot_standby_feedback) GetReplicationHorizons(horizons);
  if (
    feedbackWasSent &&
    horizons.xmin === sentFeedback.xmin &&
    horizons.catalog_xmin === sentFeedback.catalog_xmin
  )
    return;

  copy(sentFeedback, horizons);
  feedbackWasSent = true;
  atomic(() => {
    copy(conn.feedback, horizons);
    conn.feedbackPending = true;
    traceMessage(
      conn.serverProc,
      "feedback",
      `xmin ${horizons.xmin}, catalog_xmin ${horizons.catalog_xmin}`,
    );
  });
}
