/** @source walsender.c */

/** How far a logical walsender may decode without looking again. */
let RecentFlushPtr: XLogRecPtr = 0;
/** The position that it waits for the standbys to confirm. Newer WAL does not move it. */
let awaitedFlushPtr: XLogRecPtr = 0;

function StartReplication(conn: Connection): void {
  if (conn.slotname !== "") AcquirePhysicalSlot(conn.slotname);

  const FlushPtr = RecoveryInProgress() ? GetStandbyFlushRecPtr() : GetFlushRecPtr();

  // A client without a position asks for the slot's, or else the server's, as pg_receivewal does.
  sentPtr = conn.startpoint;
  if (sentPtr === InvalidXLogRecPtr) sentPtr = MyReplicationSlot!.data.restart_lsn;
  if (sentPtr === InvalidXLogRecPtr) sentPtr = FlushPtr;

  if (FlushPtr < sentPtr) {
    ereport(
      ERROR,
      `requested starting point ${sentPtr} is ahead of the WAL flush position of this server ${FlushPtr}`,
    );
  }

  try {
    // Real clients start at the beginning of a segment.
    if (sentPtr % wal_segment_size !== 0)
      wal_segment_open(XLByteToSeg(sentPtr), XLogRecordAt(sentPtr - 1).tli);
  } catch {
    // A server first reads once the stream has begun.
    conn.streaming = true;
    PG_RE_THROW();
  }

  BeginCopyBoth(conn);
  WalSndLoop();
}

/** @helper */
function AcquirePhysicalSlot(slotname: Name): void {
  ReplicationSlotAcquire(slotname, true, true);
  if (SlotIsLogical(MyReplicationSlot!)) {
    ereport(ERROR, "cannot use a logical replication slot for physical replication", {
      code: "55000",
    });
  }
}

/** @atomic */
function BeginCopyBoth(conn: Connection): void {
  conn.streaming = true;
  // An apply worker confirms whatever it is told, and nothing has been sent yet.
  if (conn.subscriber === 0) conn.sentPtr = sentPtr;
}

/** Sends all that has been flushed, as one message. */
function XLogSendPhysical(): void {
  const conn = MyConnection!;
  const SendRqstPtr = WalFiles.end;

  // Unlike a backend, a walsender notices the removal of a segment that it has open.
  wal_segment_open(XLByteToSeg(sentPtr), XLogRecordAt(sentPtr).tli);
  wal_segment_close();

  sentPtr = SendRqstPtr;
  atomic(() => {
    conn.sentPtr = SendRqstPtr;
    traceMessage(conn.clientProc, "wal", `WAL up to ${SendRqstPtr}`);
  });
}

function GetStandbyFlushRecPtr(): XLogRecPtr {
  return GetWalRcvFlushRecPtr();
}

function StartLogicalReplication(conn: Connection): void {
  CheckLogicalDecodingRequirements();
  ReplicationSlotAcquire(conn.slotname, true, true);

  if (am_cascading_walsender && !RecoveryInProgress()) {
    ereport(LOG, "terminating walsender process after promotion");
    MyProc!.signals.got_STOPPING = true;
  }

  sentPtr = StartLogicalDecodingStream(conn.startpoint);

  BeginCopyBoth(conn);
  WalSndLoop();

  FreeDecodingContext();
}

/** Decodes one record. */
function XLogSendLogical(): void {
  if (!WalSndWaitForWal()) return;

  sentPtr = DecodeNextRecord();
  if (sentPtr >= RecentFlushPtr) WalSndKeepalive();
}

/** False if the standbys have to catch up first. The main loop then waits for them. */
function WalSndWaitForWal(): boolean {
  if (sentPtr < RecentFlushPtr) return true;

  if (awaitedFlushPtr === InvalidXLogRecPtr) {
    atomic(() => {
      awaitedFlushPtr = GetDecodableRecPtr();
    });
  }
  if (NeedToWaitForStandbys(awaitedFlushPtr)) return false;

  RecentFlushPtr = awaitedFlushPtr;
  awaitedFlushPtr = InvalidXLogRecPtr;
  // With each page that it reads, it checks that the segment has not been removed.
  wal_segment_close();
  return true;
}

function NeedToWaitForStandbys(flushed_lsn: XLogRecPtr): boolean {
  if (synchronized_standby_slots_config.nslotnames === 0 || !MyReplicationSlot!.data.failover)
    return false;

  ConditionVariablePrepareToSleep(WalSndCtl.wal_confirm_rcv_cv);
  if (!StandbySlotsHaveCaughtup(flushed_lsn, MyProc!.signals.got_STOPPING ? ERROR : WARNING))
    return true;

  ConditionVariableCancelSleep();
  return false;
}

/**
 * Tells the client how far decoding has got.
 * @atomic
 */
function WalSndKeepalive(): void {
  if (ClientIsListening()) MyConnection!.sentPtr = sentPtr;
}

/**
 * A transaction's changes reach the client in the step that sends them.
 * @atomic
 */
function WalSndWriteCommit(
  xid: TransactionId,
  commit_end_lsn: XLogRecPtr,
  has_changes: boolean = true,
): void {
  const conn = MyConnection!;
  if (myInbox !== NO_INBOX) WalSndDeliver();
  if (!ClientIsListening()) return;

  conn.sentPtr = commit_end_lsn;
  if (has_changes) conn.lastChange = commit_end_lsn;
  traceMessage(conn.clientProc, "wal", `transaction ${xid}, up to ${commit_end_lsn}`);
}

function ClientIsListening(): boolean {
  return MyConnection!.clientOpen && silentSince[MyConnectionIndex] === 0;
}
