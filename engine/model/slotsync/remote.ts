/** @source libpqwalreceiver.c */

// The syncer's connection to its upstream. No backend is modelled at the far end: a query reads
// the upstream's slot array in one step, under the lock that pg_replication_slots takes.

/** @label name */
interface RemoteSlot {
  name: Name;
  plugin: Name;
  database: Name;
  two_phase: boolean;
  failover: boolean;
  restart_lsn: XLogRecPtr;
  confirmed_lsn: XLogRecPtr;
  two_phase_at: XLogRecPtr;
  catalog_xmin: TransactionId;
  invalidated: ReplicationSlotInvalidationCause;
}

interface RemoteSlotList {
  count: number;
  slots: FixedArray<RemoteSlot, typeof MAX_SLOTS>;
}

interface WalReceiverConn {
  node: number;
  /** The connection dies with the life of the upstream that accepted it. */
  incarnation: number;
}

const wrconn = local<WalReceiverConn>();

/** What the upstream's pg_stat_activity knows of the worker's connection. */
interface RemoteBackend {
  /** The standby's cluster_name, if the application name starts with it. */
  prefix: Name;
  application_name: Name;
  dbname: Name;
  backend_type: Name;
  conn: WalReceiverConn;
}

const SlotSyncRemoteBackend = shared<RemoteBackend>();

/**
 * The rows of pg_stat_activity for the sync workers that are connected to this node.
 * @atomic
 * @source pgstatfuncs.c
 */
function EmitSlotSyncConnections(): void {
  for (let node = 0; node < MAX_NODES; node++) {
    const backend = onNode(node, SlotSyncRemoteBackend);
    if (backend.application_name === "" || backend.conn.node !== MyNode) continue;
    emitRow({
      datname: backend.dbname,
      pid: null,
      application_name: `${backend.prefix === "" ? "" : `${backend.prefix}_`}${backend.application_name}`,
      backend_type: backend.backend_type,
      state: "idle",
      wait_event: "Client:ClientRead",
      backend_xid: null,
      backend_xmin: null,
    });
  }
}

/**
 * Blocks for as long as the link is cut. There is no timeout.
 * @helper
 */
function libpqrcv_await_upstream(event: Name): void {
  while (!LinkIsUp()) {
    if (change("libpq-wait-ignores-shutdown-request")) {
      waitForOutside(() => LinkIsUp() || InterruptPending(), event);
    } else {
      const signals = MyProc!.signals;
      waitForOutside(
        () => LinkIsUp() || InterruptPending() || signals.ShutdownRequestPending,
        event,
      );
      if (signals.ShutdownRequestPending)
        ereport(FATAL, "terminating walreceiver process due to administrator command", {
          code: "57P01",
        });
    }
    CHECK_FOR_INTERRUPTS();
  }
}

function libpqrcv_connect(prefix: Name, application_name: Name): boolean {
  libpqrcv_await_upstream("Client:LibpqwalreceiverConnect");
  let connected = false;
  atomic(() => {
    connected = UpstreamAcceptsConnections();
    if (connected) {
      wrconn.node = UpstreamNode();
      wrconn.incarnation = UpstreamIncarnation();
    }
    if (connected && MyBackendType === B_SLOTSYNC_WORKER) {
      SlotSyncRemoteBackend.prefix = prefix;
      SlotSyncRemoteBackend.application_name = application_name;
      SlotSyncRemoteBackend.dbname = PrimaryConnInfoDbname;
      SlotSyncRemoteBackend.backend_type = "client backend";
      copy(SlotSyncRemoteBackend.conn, wrconn);
    }
  });
  return connected;
}

function libpqrcv_disconnect(): void {
  if (MyBackendType === B_SLOTSYNC_WORKER) clear(SlotSyncRemoteBackend);
  clear(wrconn);
}

/** Sends a query and waits until the upstream can answer it. */
function libpqrcv_exec(query: Name): void {
  countCost("round trips");
  traceNote(`Asks the primary: ${query}`);

  let link_up = false;
  let interrupted = false;
  atomic(() => {
    link_up = LinkIsUp();
    interrupted = InterruptPending();
  });
  // However soon the answer comes, the wait for it handles interrupts.
  if (interrupted) ProcessInterrupts();
  if (!link_up) libpqrcv_await_upstream("Client:LibpqwalreceiverReceive");
}

function ConnectionIsAlive(): boolean {
  return UpstreamIncarnation() === wrconn.incarnation && UpstreamAcceptsConnections();
}

function RemoteSlotIsWanted(slot: ReplicationSlot): boolean {
  return slot.data.failover && slot.data.persistency !== RS_TEMPORARY;
}

/** A slot that is still being created lacks one of its positions. */
function RemoteSlotIsComplete(slot: ReplicationSlot): boolean {
  return (
    slot.data.invalidated !== RS_INVAL_NONE ||
    (slot.data.restart_lsn !== InvalidXLogRecPtr &&
      slot.data.confirmed_flush !== InvalidXLogRecPtr &&
      slot.data.catalog_xmin !== InvalidTransactionId)
  );
}

function AppendRemoteSlot(list: RemoteSlotList, slot: ReplicationSlot): void {
  const remote_slot = list.slots[list.count];
  list.count++;
  remote_slot.name = slot.data.name;
  remote_slot.plugin = slot.data.plugin;
  remote_slot.database = get_database_name(slot.data.database);
  remote_slot.two_phase = slot.data.two_phase;
  remote_slot.failover = slot.data.failover;
  remote_slot.restart_lsn = slot.data.restart_lsn;
  remote_slot.confirmed_lsn = slot.data.confirmed_flush;
  remote_slot.two_phase_at = slot.data.two_phase_at;
  remote_slot.catalog_xmin = slot.data.catalog_xmin;
  remote_slot.invalidated = slot.data.invalidated;
}

function FindRemoteSlot(list: RemoteSlotList, name: Name): RemoteSlot | null {
  for (let i = 0; i < list.count; i++) {
    if (list.slots[i].name === name) return list.slots[i];
  }
  return null;
}

/**
 * Fetches the upstream's failover slots: all, or with `only` those that it names. The answer is
 * stale from then on.
 * @source slotsync.c
 */
function fetch_remote_slots(list: RemoteSlotList, only: RemoteSlotList | null): void {
  libpqrcv_exec("SELECT ... FROM pg_replication_slots WHERE failover and NOT temporary");
  let alive = false;
  clear(list);
  atomic(() => {
    LWLockAcquire(onNode(wrconn.node, ReplicationSlotControlLock), LW_SHARED);
    alive = ConnectionIsAlive();
    for (const slot of onNode(wrconn.node, replication_slots)) {
      if (!slot.in_use || !RemoteSlotIsWanted(slot) || !RemoteSlotIsComplete(slot)) continue;
      if (only === null || FindRemoteSlot(only, slot.data.name) !== null)
        AppendRemoteSlot(list, slot);
    }
    LWLockRelease(onNode(wrconn.node, ReplicationSlotControlLock));
  });
  if (!alive)
    ereport(
      ERROR,
      "could not fetch failover logical slots info from the primary server: server closed the connection unexpectedly",
    );
}

/**
 * The upstream must be a primary, and have this standby's physical slot.
 * @source slotsync.c
 */
function validate_remote_info(): void {
  libpqrcv_exec("SELECT pg_is_in_recovery(), count(*) = 1 FROM pg_replication_slots WHERE ...");
  let alive = false;
  let remote_in_recovery = false;
  let primary_slot_valid = false;
  atomic(() => {
    LWLockAcquire(onNode(wrconn.node, ReplicationSlotControlLock), LW_SHARED);
    alive = ConnectionIsAlive();
    remote_in_recovery = UpstreamInRecovery();
    for (const slot of onNode(wrconn.node, replication_slots)) {
      if (slot.in_use && SlotIsPhysical(slot) && slot.data.name === PrimarySlotName)
        primary_slot_valid = true;
    }
    LWLockRelease(onNode(wrconn.node, ReplicationSlotControlLock));
  });

  if (!alive)
    ereport(
      ERROR,
      `could not fetch primary slot name "${PrimarySlotName}" info from the primary server: server closed the connection unexpectedly`,
      { hint: 'Check if "primary_slot_name" is configured correctly.' },
    );
  if (remote_in_recovery)
    ereport(ERROR, "cannot synchronize replication slots from a standby server", { code: "0A000" });
  if (!primary_slot_valid)
    ereport(
      ERROR,
      `replication slot "${PrimarySlotName}" specified by "primary_slot_name" does not exist on primary server`,
      { code: "22023" },
    );
}
