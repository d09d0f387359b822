// A streaming consumer, such as pg_receivewal or a subscriber. It acts only at the scenario's steps.

interface StreamingClient {
  /** What it has stored, and so can restart from. */
  stored: XLogRecPtr;
  lastAcknowledged: XLogRecPtr;
  previousAcknowledged: XLogRecPtr;
}

const clients = network<FixedArray<StreamingClient, typeof MAX_CLIENTS>>();

/** Its plugin options come from the calls before it. Returns once the server has started to stream or has refused. */
function ClientConnect(
  client: number,
  index: number,
  server: number,
  slotname: Name,
  database: Name,
  from_stored: boolean,
  kind: StreamKind,
  inbox: number,
  name: Name,
): void {
  const conn = connections[index];

  ClientDisconnect(index, false);
  waitForOutside(() => !conn.serverOpen, "");

  atomic(() => {
    if (!NodeAcceptsConnections(server))
      ereport(FATAL, "connection to server failed", { code: "08001" });
    silentSince[index] = 0;
    OpenConnection(
      conn,
      server,
      slotname,
      from_stored ? clients[client].stored : InvalidXLogRecPtr,
    );
    conn.database = database;
    conn.kind = kind;
    conn.inbox = inbox;
    if (inbox !== NO_INBOX) inboxes[inbox - 1].client = name;
    copy(conn.options, decoding.options);
    clear(decoding.options);
  });
  waitForOutside(() => conn.streaming || !conn.serverOpen, "");
}

/**
 * `position` is one of the `ack` step's words, or "" for `lsn`.
 * @atomic
 */
function ClientAcknowledge(
  client: number,
  index: number,
  position: Name,
  lsn: XLogRecPtr,
  store: boolean,
): void {
  const conn = connections[index];
  const me = clients[client];

  if (position === "received") lsn = conn.sentPtr;
  else if (position === "last-change") lsn = conn.lastChange;
  else if (position === "previous") lsn = me.previousAcknowledged;
  else if (position === "stored") lsn = me.stored;

  if (lsn === InvalidXLogRecPtr) {
    traceNote("The client has no such position yet.");
    return;
  }
  if (store) me.stored = Max(me.stored, lsn);

  if (!conn.clientOpen || !conn.serverOpen) {
    traceNote("The client is not connected.");
    return;
  }
  me.previousAcknowledged = me.lastAcknowledged;
  me.lastAcknowledged = lsn;
  conn.flushPtr = lsn;
  conn.replyPending = true;
  traceMessage(conn.serverProc, "feedback", `flushed up to ${lsn}`);
}

/** @atomic */
function ClientDisconnect(index: number, silently: boolean): void {
  if (silently) silentSince[index] = GetCurrentTimestamp();
  CloseClientSide(connections[index]);
}

function ClientPause(index: number, paused: boolean): void {
  connections[index].paused = paused;
}

/**
 * A row for each change that a client has received, over all its connections.
 * @observer
 */
function DescribeReceived(): void {
  for (let inbox = 0; inbox < MAX_INBOXES; inbox++) {
    for (let i = 0; i < inboxes[inbox].count && inboxes[inbox].client !== ""; i++) {
      const record = SentRecord(inboxes[inbox].messages[i]);
      const kind = record.kind;
      if (kind === XLOG_HEAP_INSERT) AppendFirstValue(record);
      else if (kind === XLOG_HEAP_UPDATE) appendOutput("text", "UPDATE");
      else if (kind === XLOG_HEAP_DELETE) appendOutput("text", "DELETE");
      else if (kind === XLOG_LOGICAL_MESSAGE) appendOutput("text", "MESSAGE");
      else if (kind === XLOG_HEAP_TRUNCATE) appendOutput("text", "TRUNCATE");
      else continue;
      emitRow({ client: inboxes[inbox].client, change: `${takeOutput(false)}` });
    }
  }
}

/** @helper */
function AppendFirstValue(insert: XLogRecord): void {
  let i = 0;
  while (i + 1 < insert.xact.relation.natts && insert.xact.relation.attrs[i].attname === "") i++;
  const value = insert.xact.heap.newtuple.values[i];
  if (value.kind === VALUE_NULL) appendOutput("text", "null");
  else AppendValue(value, false);
}
