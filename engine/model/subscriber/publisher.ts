/** @source libpqwalreceiver.c */

// Both ends of the commands that a subscriber sends to its publisher. Each has a connection of its own.

enum PublisherCommand {
  T_StartReplicationCmd,
  T_CreateReplicationSlotCmd,
  T_AlterReplicationSlotCmd,
  /** ALTER_REPLICATION_SLOT with that option instead of `failover`. */
  T_DisableTwoPhaseCmd,
  T_DropReplicationSlotCmd,
  /** The queries of pg_publication and pg_publication_tables. */
  T_SelectStmt,
}
const {
  T_StartReplicationCmd,
  T_CreateReplicationSlotCmd,
  T_AlterReplicationSlotCmd,
  T_DisableTwoPhaseCmd,
  T_DropReplicationSlotCmd,
  T_SelectStmt,
} = PublisherCommand;

interface PublishedTables {
  /** Those of the publications asked for that do not exist. */
  missing: FixedArray<Name, typeof MAX_PUBLICATIONS>;
  relnames: FixedArray<Name, typeof MAX_TABLES>;
}

/** Indexed like `inboxes`. */
const publishedTables = network<FixedArray<PublishedTables, typeof MAX_INBOXES>>();

let LogRepConn: Connection | null = null;

/**
 * False if the publisher does not answer.
 * @helper
 */
function SendToPublisher(
  sub: Subscription,
  inbox: number,
  command: PublisherCommand,
  startpoint: XLogRecPtr,
): boolean {
  const address = sub.conninfo;
  const index = address.connection + (command === T_StartReplicationCmd ? 0 : 1);
  const conn = connections[index];

  while (LogRepConn === null) {
    let refused = false;
    atomic(() => {
      waitForOutside(
        () => (!conn.serverOpen && !conn.clientOpen) || InterruptPending(),
        "Client:LibpqwalreceiverConnect",
      );
      if (InterruptPending()) return;
      refused = !NodeAcceptsConnections(address.server);
      if (refused) return;
      OpenConnection(conn, address.server, sub.slotname, startpoint);
      conn.subscriber = MyNode + 1;
      conn.command = command;
      conn.database = address.dbname;
      conn.application_name = address.application_name;
      conn.kind = STREAM_LOGICAL;
      conn.inbox = inbox;
      conn.failover = sub.failover;
      conn.options.two_phase = TwoPhaseIsDue(sub);
      conn.options.only_local = sub.only_local;
      conn.options.proto_version_given = true;
      conn.options.proto_version = LOGICALREP_PROTO_MAX_VERSION_NUM;
      conn.options.publication_names_given = true;
      copy(conn.options.publication_names, sub.publications);
      if (command === T_StartReplicationCmd) clear(inboxes[inbox - 1]);
      LogRepConn = conn;
    });
    if (refused) return false;
    CHECK_FOR_INTERRUPTS();
  }

  let answered = false;
  while (!answered) {
    atomic(() => {
      waitForOutside(
        () => conn.streaming || !conn.serverOpen || InterruptPending(),
        "Client:LibpqwalreceiverReceive",
      );
      answered = conn.streaming || !conn.serverOpen;
    });
    CHECK_FOR_INTERRUPTS();
  }
  return true;
}

/** @helper */
function DisconnectFromPublisher(): void {
  if (LogRepConn !== null) CloseSubscriberSide(LogRepConn);
  LogRepConn = null;
}

/**
 * @atomic
 * @helper
 */
function CloseSubscriberSide(conn: Connection): void {
  CloseClientSide(conn);
}

/**
 * Sends a command, and raises its error.
 * @helper
 */
function RunOnPublisher(sub: Subscription, inbox: number, command: PublisherCommand): void {
  if (!SendToPublisher(sub, inbox, command, InvalidXLogRecPtr)) {
    if (command === T_DropReplicationSlotCmd)
      ereport(
        ERROR,
        `could not connect to publisher when attempting to drop replication slot "${sub.slotname}": connection to server failed`,
        { code: "08006" },
      );
    ReportNoPublisher(sub);
  }

  const conn = LogRepConn!;
  if (conn.copyDone) {
    DisconnectFromPublisher();
    return;
  }
  if (command === T_SelectStmt)
    ereport(
      ERROR,
      `could not receive list of publications from the publisher: ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
    );
  if (command === T_DropReplicationSlotCmd)
    ereport(
      ERROR,
      `could not drop replication slot "${sub.slotname}" on publisher: ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
      { code: "08006" },
    );
  ereport(
    ERROR,
    `could not ${command === T_CreateReplicationSlotCmd ? "create" : "alter"} replication slot "${sub.slotname}": ${conn.failed ? lastErrorOf(conn.serverProc) : `${CONNECTION_LOST}`}`,
    { code: "08P01" },
  );
}

/** @helper */
function ReportNoPublisher(sub: Subscription): never {
  if (change("subscription-named-in-errors")) {
    ereport(
      ERROR,
      `${MyBackendType === B_BG_WORKER ? "apply worker for " : ""}subscription "${sub.subname}" could not connect to the publisher: connection to server failed`,
      { code: "08006" },
    );
  } else {
    ereport(ERROR, "could not connect to the publisher: connection to server failed", {
      code: "08006",
    });
  }
}

/**
 * In the walsender.
 * @source walsender.c
 * @helper
 */
function ExecSubscriberCommand(conn: Connection, command: PublisherCommand): void {
  if (command === T_SelectStmt) ListPublishedTables(conn);
  else if (command === T_DropReplicationSlotCmd) DropReplicationSlot(conn.slotname, true);
  else if (command === T_AlterReplicationSlotCmd)
    AlterReplicationSlot(conn.slotname, conn.failover ? OPTION_ON : OPTION_OFF, OPTION_NOT_GIVEN);
  else if (command === T_DisableTwoPhaseCmd)
    AlterReplicationSlot(conn.slotname, OPTION_NOT_GIVEN, OPTION_OFF);
  else
    CreateReplicationSlot(
      conn.slotname,
      "pgoutput",
      false,
      false,
      CRS_NOEXPORT_SNAPSHOT,
      conn.options.two_phase,
      conn.failover,
    );
  conn.copyDone = true;
}

/**
 * @source pg_publication.c
 * @atomic
 * @helper
 */
function ListPublishedTables(conn: Connection): void {
  const answer = publishedTables[conn.inbox - 1];
  const upto = GetDecodableRecPtr();

  clear(answer);
  for (let i = 0; i < MAX_PUBLICATIONS; i++) {
    const pubname = conn.options.publication_names[i];
    if (pubname === "") continue;
    const pub = GetPublicationByName(pubname, MyDatabaseId, InvalidTransactionId, upto);
    if (pub === null) answer.missing[i] = pubname;
    ListIfPublished(answer, pub, "t");
    for (const record of WalRecords) {
      if (!RecordPrecedes(record, upto)) break;
      if (record.xact.created && record.xact.relation.relname !== "")
        ListIfPublished(answer, pub, record.xact.relation.relname);
    }
  }
}

/** @helper */
function ListIfPublished(
  answer: PublishedTables,
  pub: PublicationData | null,
  relname: Name,
): void {
  const relation = local<RelationData>();
  if (!RelnameGetRelation(relname, relation) || PublishedActions(pub, relation.relid) === 0) return;
  let at = 0;
  while (answer.relnames[at] !== "" && answer.relnames[at] !== relname) at++;
  answer.relnames[at] = relname;
}
