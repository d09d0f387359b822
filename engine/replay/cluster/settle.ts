import { setTimeout } from "node:timers/promises";
import { signalProcess } from "../host/processes";
import { untilNextWakeUp } from "../host/quiet";
import { hasUnflushedWal, readActivity, type Activity, type Backend } from "./activity";
import type { Cluster } from "./cluster";
import type { Server } from "./server";

/** Waits that look again on a timer, and are not told when their time has come. */
const POLLING_EVENTS = new Set([
  "Promote",
  "BackendTermination",
  "ReplicationSlotsyncShutdown",
  "WaitForStandbyConfirmation",
  "LogicalApplyMain",
]);
/** A session sleeps out this one's whole second, whatever signals come. */
const TIMED_SLEEP = "WaitForStandbyConfirmation";
const SYNC_WORKER_IDLE = "ReplicationSlotsyncMain";
/** The postmaster starts a slot sync worker at most every 10 seconds. */
const SYNC_RESTART_MS = 11_000;
/** Nothing but this timer makes the launcher start an apply worker again. */
export const WORKER_RESTART_MS = 300;
const MAX_ROUNDS = 12;

/** There is no SQL that only flushes. This record is of a database that nobody decodes. */
const FLUSH = "SELECT pg_logical_emit_message(false, '', '', true)";

type Picture = Map<Server, Activity>;

async function takePicture(cluster: Cluster): Promise<Picture> {
  await cluster.drain();
  const picture: Picture = new Map();
  for (const server of cluster.servers) {
    const activity = await readActivity(server);
    if (activity) picture.set(server, activity);
  }
  return picture;
}

async function wake(cluster: Cluster, { pid }: Backend, signal: NodeJS.Signals): Promise<boolean> {
  if (cluster.holds.tracerOf(pid)?.held) return false;
  signalProcess(pid, signal);
  await cluster.drain();
  return true;
}

/** Does now what the server would do when a timer next fires. Returns whether anything was due. */
async function nudge(cluster: Cluster, server: Server, activity: Activity): Promise<boolean> {
  let nudged = hasUnflushedWal(activity) && (await server.ask(FLUSH)) !== null;
  if (nudged) await cluster.drain();
  for (const backend of activity.backends) {
    const { type, waitEvent } = backend;
    const canReconnect = waitEvent === "RecoveryRetrieveRetryInterval" && server.upstream?.pid;
    // On SIGHUP the startup process retries at once, and a walreceiver sends its feedback.
    if (canReconnect || type === "walreceiver") {
      nudged = (await wake(cluster, backend, "SIGHUP")) || nudged;
    } else if (waitEvent === TIMED_SLEEP && type === "client backend") {
      if (cluster.holds.tracerOf(backend.pid)?.held) continue;
      await untilNextWakeUp(backend.pid, cluster.lab.signal);
      await cluster.drain();
      nudged = true;
    } else if (POLLING_EVENTS.has(waitEvent ?? "")) {
      nudged = (await wake(cluster, backend, "SIGUSR1")) || nudged;
    } else if (waitEvent === "ProcSignalBarrier") {
      const parked = [...server.parked];
      for (const pid of parked) server.unpark(pid);
      await cluster.drain();
      for (const pid of parked) server.park(pid);
      nudged = true;
    }
  }
  return nudged;
}

async function runTimers(cluster: Cluster): Promise<Picture> {
  let picture = await takePicture(cluster);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    let nudged = false;
    for (const [server, activity] of picture) {
      nudged = (await nudge(cluster, server, activity)) || nudged;
    }
    if (!nudged) break;
    const before = JSON.stringify([...picture.values()]);
    picture = await takePicture(cluster);
    // Feedback does not show in the picture, and climbs a cascade by one node a round.
    const feedbackHasArrived = round >= picture.size - 2;
    if (feedbackHasArrived && JSON.stringify([...picture.values()]) === before) break;
  }
  return picture;
}

async function wantsSyncWorker(server: Server): Promise<boolean> {
  const answer = await server.ask(
    "SELECT pg_is_in_recovery() AND current_setting('sync_replication_slots')::bool " +
      "AND current_setting('hot_standby_feedback')::bool " +
      "AND current_setting('wal_level') = 'logical' AND current_setting('primary_slot_name') <> ''",
  );
  return answer?.rows[0][0] === "t";
}

/** gdb would let a process go on that a signal has stopped. */
async function setParked(
  cluster: Cluster,
  server: Server,
  pid: number,
  parked: boolean,
): Promise<void> {
  const tracer = cluster.holds.tracerOf(pid);
  if (tracer) await tracer.setParked(parked);
  else if (parked) server.park(pid);
  else server.unpark(pid);
}

/** One cycle of the slot sync worker, which is parked in between. Returns whether there was one. */
async function syncCycle(cluster: Cluster, server: Server): Promise<boolean> {
  const worker = server.find("slotsync worker");
  if (worker !== null) {
    if (cluster.holds.tracerOf(worker)?.held) return false;
    signalProcess(worker, "SIGUSR1");
    await setParked(cluster, server, worker, false);
    return true;
  }
  const STARTED = "slot sync worker started";
  // One that has come and gone in this step has had its turn.
  if (server.hasLogged(STARTED) || !server.upstream?.pid) return false;
  if (!(await wantsSyncWorker(server))) return false;
  const deadline = Date.now() + SYNC_RESTART_MS;
  while (!server.hasLogged(STARTED) && Date.now() < deadline) {
    // The postmaster looks for missing processes only when it wakes.
    server.signal("SIGUSR1");
    await setTimeout(100, undefined, { signal: cluster.lab.signal });
  }
  return true;
}

async function parkSyncWorker(cluster: Cluster, server: Server): Promise<void> {
  const worker = server.find("slotsync worker");
  if (worker === null || cluster.holds.tracerOf(worker)?.held) return;
  // Its timer may fire at any moment, so stop it first and then see where it is.
  await setParked(cluster, server, worker, true);
  await cluster.quiet();
  const backend = (await readActivity(server))?.backends.find(({ pid }) => pid === worker);
  if (backend?.waitEvent !== SYNC_WORKER_IDLE) await setParked(cluster, server, worker, false);
}

/** Lets the launcher try once for each enabled subscription that has no worker. */
async function restartApplyWorkers(cluster: Cluster): Promise<void> {
  if (cluster.scenario.subscriptions.length === 0) return;
  await runTimers(cluster);
  for (const server of cluster.servers) {
    const lacking = await server.ask(
      "SELECT FROM pg_subscription JOIN pg_stat_subscription ON oid = subid " +
        "WHERE subenabled AND pid IS NULL AND NOT pg_is_in_recovery()",
    );
    if (lacking?.rows.length)
      return setTimeout(1.5 * WORKER_RESTART_MS, undefined, { signal: cluster.lab.signal });
  }
}

/** Before 19, a commit learns of new synchronous standbys with their next periodic report. */
async function bringReportsForward(cluster: Cluster, picture: Picture): Promise<void> {
  for (const [server, { backends }] of picture) {
    const waits = backends.some(({ waitEvent }) => waitEvent === "SyncRep");
    if (!waits || !server.hasLogged('parameter "synchronous_standby_names" changed')) continue;
    for (const client of cluster.clients) if (client.server === server) client.reportAgain();
    await server.ask(FLUSH);
    await runTimers(cluster);
  }
}

async function settleBackground(cluster: Cluster): Promise<void> {
  await restartApplyWorkers(cluster);
  const picture = await runTimers(cluster);
  await bringReportsForward(cluster, picture);
  for (const [server, { inserted, backends }] of picture) {
    // From 19, pg_sync_replication_slots() naps between its tries as the worker does.
    for (const backend of backends) {
      if (backend.type !== "client backend" || backend.waitEvent !== SYNC_WORKER_IDLE) continue;
      if (await wake(cluster, backend, "SIGUSR1")) await runTimers(cluster);
    }
    if (inserted !== null || !(await syncCycle(cluster, server))) continue;
    await runTimers(cluster);
    await parkSyncWorker(cluster, server);
  }
  cluster.collectLog();
}

/**
 * Runs everything that is not held until it is idle or blocked: WAL is flushed and replayed,
 * feedback is sent, a sync worker makes a cycle, and queued statements follow one by one.
 */
export async function settle(cluster: Cluster): Promise<void> {
  for (let settled = false; ; settled = true) {
    const ready = cluster.sessions.find(({ busy, queue }) => !busy && queue.length > 0);
    if (ready === undefined && settled) return;
    if (ready) {
      await cluster.holds.attachWaiting();
      ready.sendNext();
    }
    await settleBackground(cluster);
  }
}
