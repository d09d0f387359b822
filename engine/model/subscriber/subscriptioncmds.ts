/** @source subscriptioncmds.c */

// A statement begins with CreateSubscription or AlterSubscription, and ends with StoreSubscription.
// `inbox` is the subscription's number, and `locktag` the name that it is locked by, as tables are.

/** The one that the running statement is putting together. */
const alteredSubscription = local<Subscription>();

/** @helper */
function LockSubscription(subname: Name, locktag: Name, command: Name): XLogRecord | null {
  PreventCommandIfReadOnly(command);
  LockRelation(locktag, AccessExclusiveLock);
  const found = GetSubscription(subname);
  return found !== null && found.xact.dbId === MyDatabaseId ? found : null;
}

/** @xid */
function CreateSubscription(
  subname: Name,
  locktag: Name,
  inbox: number,
  create_slot: boolean,
): void {
  const sub = alteredSubscription;
  const found = LockSubscription(subname, locktag, "CREATE SUBSCRIPTION");
  if (create_slot) PreventInTransactionBlock("CREATE SUBSCRIPTION ... WITH (create_slot = true)");
  if (found !== null) ereport(ERROR, `subscription "${subname}" already exists`, { code: "42710" });

  clear(sub);
  sub.subid = FirstNormalObjectId + XidIndex(GetCurrentTransactionId()) * MAX_INBOXES + inbox;
  sub.subname = subname;
  sub.slotname = subname;
}

/** @wal 0 */
function AlterSubscription(subname: Name, locktag: Name): void {
  const found = LockSubscription(subname, locktag, "ALTER SUBSCRIPTION");
  if (found === null) ereport(ERROR, `subscription "${subname}" does not exist`, { code: "42704" });
  copy(alteredSubscription, found.xact.subscription);
}

/**
 * @helper
 * @xid
 */
function StoreSubscription(): void {
  WriteSubscription(alteredSubscription, true);
  clear(alteredSubscription);
}

/** @helper @wal 0 */
function SetSubscriptionConnection(
  server: number,
  connection: number,
  dbname: Name,
  application_name: Name,
): void {
  const address = alteredSubscription.conninfo;
  address.server = server;
  address.connection = connection;
  address.dbname = dbname;
  address.application_name = application_name;
}

/** @helper @wal 0 */
function SetSubscriptionOption(name: Name, value: number, text: Name): void {
  const sub = alteredSubscription;

  if (name === "slot_name") {
    if (sub.enabled && text === "")
      ereport(ERROR, "cannot set slot_name = NONE for enabled subscription", { code: "55000" });
    sub.slotname = text;
  } else if (name === "enabled") {
    if (sub.slotname === "" && value !== 0)
      ereport(ERROR, "cannot enable subscription that does not have a slot name", {
        code: "55000",
      });
    sub.enabled = value !== 0;
  } else if (name === "failover") sub.failover = value !== 0;
  else if (name === "two_phase")
    sub.twophasestate =
      value !== 0 ? LOGICALREP_TWOPHASE_STATE_PENDING : LOGICALREP_TWOPHASE_STATE_DISABLED;
  else if (name === "disable_on_error") sub.disableonerr = value !== 0;
  else if (name === "origin") sub.only_local = value !== 0;
  else if (name === "synchronous_commit") sub.synccommit = value;
  else if (name === "publications") clear(sub.publications);
}

/** @wal 0 */
function merge_publications(pubname: Name, add: boolean): void {
  const sub = alteredSubscription;
  let count = 0;
  let found = false;

  for (let i = 0; i < MAX_PUBLICATIONS; i++) {
    const each = sub.publications[i];
    sub.publications[i] = "";
    if (each === pubname) found = true;
    if (each === "" || each === pubname) continue;
    sub.publications[count] = each;
    count++;
  }
  if (found === add)
    ereport(
      ERROR,
      `publication "${pubname}" is ${add ? "already" : "not"} in subscription "${sub.subname}"`,
      { code: add ? "42710" : "42P17" },
    );
  if (add) sub.publications[count] = pubname;
  else if (count === 0)
    ereport(ERROR, "cannot drop all the publications from a subscription", { code: "42P17" });
}

/** @wal 0 */
function CheckAlterSubOption(option: Name, slot_needs_update: boolean): void {
  const sub = alteredSubscription;
  if (sub.enabled) {
    if (change("alter-slot-two-phase")) {
      ereport(ERROR, `cannot set option "${option}" for enabled subscription`, { code: "55000" });
    } else {
      ereport(ERROR, "cannot set failover for enabled subscription", { code: "55000" });
    }
  }
  if (!slot_needs_update) return;
  if (sub.slotname === "")
    ereport(
      ERROR,
      `cannot set option "${option}" for a subscription that does not have a slot name`,
      { code: "55000" },
    );
  if (option === "failover") PreventInTransactionBlock("ALTER SUBSCRIPTION ... SET (failover)");
  else PreventInTransactionBlock("ALTER SUBSCRIPTION ... SET (two_phase)");
}

/** @helper @wal 0 */
function CheckAlterTwoPhase(twophase: boolean): void {
  const sub = alteredSubscription;
  if (!change("alter-slot-two-phase"))
    ereport(ERROR, 'unrecognized subscription parameter: "two_phase"', { code: "42601" });
  CheckAlterSubOption("two_phase", !twophase);
  if (logicalrep_worker_find(sub.subname) !== InvalidPid)
    ereport(ERROR, 'cannot alter "two_phase" when logical replication worker is still running', {
      code: "55000",
      hint: "Try again after some time.",
    });
  if (
    !twophase &&
    sub.twophasestate === LOGICALREP_TWOPHASE_STATE_ENABLED &&
    LookupGXactBySubid(sub.subid)
  )
    ereport(ERROR, 'cannot disable "two_phase" when prepared transactions exist', {
      code: "55000",
      hint: "Resolve these transactions and try again.",
    });
}

/** @helper @wal 0 */
function CheckRefreshIsAllowed(alone: boolean, copy_data: boolean): void {
  let command: Name = alone ? "ALTER SUBSCRIPTION ... REFRESH" : "ALTER SUBSCRIPTION with refresh";
  if (change("refresh-publication-in-errors")) {
    if (alone) command = "ALTER SUBSCRIPTION ... REFRESH PUBLICATION";
  }
  if (!alteredSubscription.enabled)
    ereport(ERROR, `${command} is not allowed for disabled subscriptions`, { code: "55000" });
  if (copy_data && alteredSubscription.twophasestate === LOGICALREP_TWOPHASE_STATE_ENABLED) {
    if (alone)
      ereport(ERROR, `${command} with copy_data is not allowed when two_phase is enabled`, {
        code: "42601",
      });
    ereport(ERROR, `${command} and copy_data is not allowed when two_phase is enabled`, {
      code: "55000",
    });
  }
  PreventInTransactionBlock(command);
}

/**
 * Takes the publisher's tables for ready, with none of their rows copied.
 * @wal 0
 */
function AlterSubscription_refresh(inbox: number, warn: boolean): void {
  const sub = alteredSubscription;
  const answer = local<PublishedTables>();
  const relation = local<RelationData>();

  RunOnPublisher(sub, inbox, T_SelectStmt);
  copy(answer, publishedTables[inbox - 1]);
  for (const pubname of answer.missing) {
    if (warn && pubname !== "")
      ereport(WARNING, `publication "${pubname}" does not exist on the publisher`, {
        code: "42704",
      });
  }
  clear(sub.relids);
  for (let i = 0; i < MAX_TABLES; i++) {
    const relname = answer.relnames[i];
    if (relname === "") break;
    if (!RangeVarGetRelation(relname, AccessShareLock, relation))
      ereport(ERROR, `relation "public.${relname}" does not exist`, { code: "42P01" });
    sub.relids[i] = relation.relid;
  }
}

/** @source libpqwalreceiver.c */
function libpqrcv_create_slot(inbox: number): void {
  RunOnPublisher(alteredSubscription, inbox, T_CreateReplicationSlotCmd);
  if (TwoPhaseIsDue(alteredSubscription))
    alteredSubscription.twophasestate = LOGICALREP_TWOPHASE_STATE_ENABLED;
  ereport(NOTICE, `created replication slot "${alteredSubscription.slotname}" on publisher`);
}

/**
 * @source libpqwalreceiver.c
 * @wal 0
 */
function libpqrcv_alter_slot(inbox: number, two_phase: boolean): void {
  RunOnPublisher(
    alteredSubscription,
    inbox,
    two_phase ? T_DisableTwoPhaseCmd : T_AlterReplicationSlotCmd,
  );
}

/** @xid */
function DropSubscription(subname: Name, locktag: Name, inbox: number, missing_ok: boolean): void {
  const found = LockSubscription(subname, locktag, "DROP SUBSCRIPTION");
  if (found === null) {
    if (!missing_ok) ereport(ERROR, `subscription "${subname}" does not exist`, { code: "42704" });
    ereport(NOTICE, `subscription "${subname}" does not exist, skipping`);
    return;
  }
  const sub = found.xact.subscription;
  if (sub.slotname !== "") PreventInTransactionBlock("DROP SUBSCRIPTION");
  WriteSubscription(sub, false);
  logicalrep_worker_stop(subname);
  if (sub.slotname === "") return;

  RunOnPublisher(sub, inbox, T_DropReplicationSlotCmd);
  ereport(NOTICE, `dropped replication slot "${sub.slotname}" on publisher`);
}

/**
 * @source launcher.c
 * @atomic
 */
function logicalrep_worker_find(subname: Name): Pid {
  for (const proc of allProcs) {
    if (proc.subname === subname) return proc.pid;
  }
  return InvalidPid;
}

/** @source launcher.c */
function logicalrep_worker_stop(subname: Name): void {
  let pid = InvalidPid;
  atomic(() => {
    pid = logicalrep_worker_find(subname);
    kill(pid, SIGTERM);
  });
  while (BackendPidGetProc(pid) !== null) {
    waitUntil(
      () => BackendPidGetProc(pid) === null || InterruptPending(),
      "IPC:BgworkerShutdown",
      () => pid,
    );
    CHECK_FOR_INTERRUPTS();
  }
}
