// A replication connection. Each direction keeps only its newest message of each kind.

enum StreamKind {
  /** Whichever its slot gives. */
  STREAM_OF_SLOT,
  STREAM_LOGICAL,
  STREAM_PHYSICAL,
}
const { STREAM_OF_SLOT, STREAM_LOGICAL, STREAM_PHYSICAL } = StreamKind;

interface Connection {
  /** The node that is connected to. */
  server: number;
  clientOpen: boolean;
  /** From the connection request until the walsender has gone. */
  serverOpen: boolean;
  clientProc: number;
  serverProc: number;
  /** Of a standby that has been given one. */
  application_name: Name;

  /** The node of a subscription's end of it, counted from 1. */
  subscriber: number;
  command: PublisherCommand;
  failover: boolean;

  // START_REPLICATION.
  slotname: Name;
  /** Set by a streaming client. */
  database: Name;
  kind: StreamKind;
  options: DecodingOptions;
  inbox: number;
  startpoint: XLogRecPtr;
  streaming: boolean;
  /** The walsender ended the stream in good order. */
  copyDone: boolean;
  /** The walsender sent an error before it went. */
  failed: boolean;

  sentPtr: XLogRecPtr;
  /** The end of the last transaction that gave a logical client rows. */
  lastChange: XLogRecPtr;

  replyPending: boolean;
  flushPtr: XLogRecPtr;
  feedbackPending: boolean;
  feedback: ReplicationHorizons;

  /** The client reads nothing. */
  paused: boolean;
}

/** What libpq says when the other end has gone without a word. */
const CONNECTION_LOST = "server closed the connection unexpectedly";

/** A node's walreceiver uses the entry that has the node's index. */
const connections = network<FixedArray<Connection, typeof MAX_CONNECTIONS>>();

/** Since when nothing has got through each connection, or 0. */
const silentSince = network<FixedArray<TimestampTz, typeof MAX_CONNECTIONS>>();

/** How often each node has stopped. */
const incarnations = network<FixedArray<number, typeof MAX_NODES>>();

function UpstreamNode(): number {
  return PrimaryConnInfoNode;
}

function UpstreamAcceptsConnections(): boolean {
  return NodeAcceptsConnections(UpstreamNode());
}

function UpstreamInRecovery(): boolean {
  return !onNode(UpstreamNode(), XLogCtl).recoveryDone;
}

function NodeAcceptsConnections(node: number): boolean {
  const state = onNode(node, Postmaster).state;
  return state === PM_RUN || state === PM_HOT_STANDBY;
}

function UpstreamIncarnation(): number {
  return incarnations[UpstreamNode()];
}

/** @helper */
function LinkIsUp(): boolean {
  return silentSince[MyNode] === 0;
}

/** @atomic */
function OpenConnection(
  conn: Connection,
  server: number,
  slotname: Name,
  startpoint: XLogRecPtr,
): void {
  clear(conn);
  conn.server = server;
  conn.clientOpen = true;
  conn.serverOpen = true;
  conn.clientProc = MyProcNumber;
  conn.slotname = slotname;
  conn.startpoint = startpoint;
}

function CloseClientSide(conn: Connection): void {
  conn.clientOpen = false;
  if (!conn.serverOpen) clear(conn);
}

function CloseServerSide(conn: Connection): void {
  conn.serverOpen = false;
  if (!conn.clientOpen) clear(conn);
}

/** When a node stops, the kernel closes its sockets. */
function CloseNodeConnections(): void {
  incarnations[MyNode]++;

  CloseClientSide(connections[MyNode]);
  for (const conn of connections) {
    if (conn.server === MyNode && conn.serverOpen) CloseServerSide(conn);
    if (conn.subscriber === MyNode + 1 && conn.clientOpen) CloseClientSide(conn);
  }
}
