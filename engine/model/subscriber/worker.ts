/** @source worker.c */

const MySubscription = local<Subscription>();
/** The record that it was read from. */
let MySubscriptionVersion: XLogRecPtr = 0;

/** There is no launcher. After an exit, the worker starts again at the scenario's next step. */
function ApplyWorkerMain(subname: Name, locktag: Name, inbox: number): void {
  atomic(() => {
    idleUntil(
      () =>
        Postmaster.state === PM_RUN &&
        !Postmaster.workerRestartDelayed &&
        SubscriptionIsEnabled(subname),
      "",
    );
    InitProcess(B_BG_WORKER);
    MyProc!.subname = subname;
    InitPostgres(get_database_name(GetSubscription(subname)!.xact.dbId), "");
  });

  try {
    InitializeLogRepWorker(subname, locktag);
    run_apply_worker(inbox);
  } catch {
    EmitErrorReport();
    if (!MySubscription.disableonerr || !isApplying) proc_exit(1);
    DisableSubscription(locktag);
  }
  proc_exit(0);
}

/** disable_on_error does not cover the start of the stream. */
let isApplying = false;

/** @helper @quiet */
function SubscriptionIsEnabled(subname: Name): boolean {
  const found = GetSubscription(subname);
  return found !== null && found.xact.subscription.enabled;
}

function InitializeLogRepWorker(subname: Name, locktag: Name): void {
  StartTransactionCommand();
  LockRelation(locktag, AccessShareLock);
  const found = GetSubscription(subname);
  if (found === null || !found.xact.subscription.enabled) proc_exit(0);
  copy(MySubscription, found.xact.subscription);
  MySubscriptionVersion = found.lsn;
  ereport(LOG, `logical replication apply worker for subscription "${subname}" has started`);
  CommitTransactionCommand();
}

/** @source pg_subscription.c */
function DisableSubscription(locktag: Name): void {
  AbortCurrentTransaction();
  clear(replorigin_session);
  StartTransactionCommand();
  LockRelation(locktag, AccessShareLock);
  const found = GetSubscription(MySubscription.subname);
  if (found === null) return;
  copy(MySubscription, found.xact.subscription);
  MySubscription.enabled = false;
  WriteSubscription(MySubscription, true);
  CommitTransactionCommand();
  ereport(LOG, `subscription "${MySubscription.subname}" has been disabled because of an error`);
}

function run_apply_worker(inbox: number): void {
  const origin_startpos = replorigin_get_progress(MySubscription.subid);
  replorigin_session.subid = MySubscription.subid;

  if (!SendToPublisher(MySubscription, inbox, T_StartReplicationCmd, origin_startpos))
    ReportNoPublisher(MySubscription);
  const conn = LogRepConn!;
  if (!conn.streaming)
    ereport(
      ERROR,
      `could not start WAL streaming: ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
      { code: "08P01" },
    );
  if (TwoPhaseIsDue(MySubscription)) UpdateTwoPhaseState();
  isApplying = true;
  LogicalRepApplyLoop(conn, inboxes[inbox - 1], origin_startpos);
}

/** @source tablesync.c */
function UpdateTwoPhaseState(): void {
  const sub = local<Subscription>();
  StartTransactionCommand();
  const found = GetSubscription(MySubscription.subname);
  if (found !== null) {
    copy(sub, found.xact.subscription);
    sub.twophasestate = LOGICALREP_TWOPHASE_STATE_ENABLED;
    WriteSubscription(sub, true);
  }
  MySubscription.twophasestate = LOGICALREP_TWOPHASE_STATE_ENABLED;
  CommitTransactionCommand();
}

function LogicalRepApplyLoop(conn: Connection, inbox: Inbox, origin_startpos: XLogRecPtr): void {
  let last_received = origin_startpos;
  let last_flushpos = InvalidXLogRecPtr;
  let applied = 0;

  for (;;) {
    let arrived = 0;
    let closed = false;
    atomic(() => {
      idleUntil(
        () =>
          inbox.count > applied ||
          Max(conn.sentPtr, last_received) > last_flushpos ||
          !conn.serverOpen ||
          InterruptPending() ||
          MyProc!.signals.ConfigReloadPending ||
          SubscriptionHasChanged(),
        "Activity:LogicalApplyMain",
      );
      arrived = inbox.count;
      closed = !conn.serverOpen;
      last_received = Max(last_received, conn.sentPtr);
    });
    CHECK_FOR_INTERRUPTS();
    ProcessPendingReload();

    for (; applied < arrived; applied++) {
      const message = inbox.messages[applied];
      if (message.finishes_prepared) apply_handle_finish_prepared(SentRecord(message));
      else apply_dispatch(SentRecord(message));
    }
    if (closed) break;
    if (last_received > last_flushpos) send_feedback(conn, last_received);
    last_flushpos = last_received;
    maybe_reread_subscription();
  }

  if (!conn.copyDone)
    ereport(
      ERROR,
      `could not receive data from WAL stream: ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
      { code: conn.failed ? "08P01" : "08006" },
    );
  ereport(LOG, "data stream from publisher has ended");
}

/**
 * Every commit is flushed at once, so all that was received can be confirmed.
 * @atomic
 */
function send_feedback(conn: Connection, recvpos: XLogRecPtr): void {
  conn.flushPtr = recvpos;
  conn.replyPending = true;
  traceMessage(conn.serverProc, "feedback", `flushed up to ${recvpos}`);
}

/** @helper @quiet */
function SubscriptionHasChanged(): boolean {
  const found = GetSubscription(MySubscription.subname);
  return found === null || found.lsn !== MySubscriptionVersion;
}

function maybe_reread_subscription(): void {
  const old = MySubscription;
  const found = GetSubscription(old.subname);
  let fate: Name = "will stop because the subscription was removed";

  if (found !== null && found.xact.subscription.subid === old.subid) {
    const sub = found.xact.subscription;
    if (sub.enabled && StreamsAlike(old, sub) && !TwoPhaseIsDue(sub)) {
      copy(old, sub);
      MySubscriptionVersion = found.lsn;
      return;
    }
    fate = sub.enabled
      ? "will restart because of a parameter change"
      : "will stop because the subscription was disabled";
  }
  ereport(LOG, `logical replication worker for subscription "${old.subname}" ${fate}`);
  proc_exit(0);
}

/** @helper */
function StreamsAlike(a: Subscription, b: Subscription): boolean {
  for (let i = 0; i < MAX_PUBLICATIONS; i++) {
    if (a.publications[i] !== b.publications[i]) return false;
  }
  return (
    a.conninfo.server === b.conninfo.server &&
    a.conninfo.dbname === b.conninfo.dbname &&
    a.conninfo.application_name === b.conninfo.application_name &&
    a.slotname === b.slotname &&
    a.only_local === b.only_local
  );
}
