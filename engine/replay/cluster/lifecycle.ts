import { join } from "node:path";
import { escapeIdentifier, escapeLiteral } from "pg";
import { SEGMENT_BYTES } from "../../core/lsn";
import { allSteps, type Scenario, type ScenarioNode, originOf } from "../../scenario/scenario";
import { callsInjectionFunction, isInjectionPoint } from "../debugger/points";
import { ReplayError } from "../errors";
import { signalProcess, titleOf } from "../host/processes";
import type { Cluster } from "./cluster";
import type { Server } from "./server";
import { MONITOR } from "./server-log";
import { settle, WORKER_RESTART_MS } from "./settle";

/** A switch does nothing in an empty segment. */
export const FILL_SEGMENT = "pg_logical_emit_message(false, '', ''), pg_switch_wal()";
const LINK_USERS = ["walreceiver", "walsender", "slotsync"];

/** Otherwise followers connect directly, which is quicker. */
function needsLinks(scenario: Scenario): boolean {
  return allSteps(scenario.steps).some(
    (step) => step.kind === "partition" || ("points" in step && LINK_USERS.includes(step.who.name)),
  );
}

function usesInjectionFunctions(scenario: Scenario): boolean {
  return allSteps(scenario.steps).some(
    (step) => step.kind === "sql" && step.statements.some(callsInjectionFunction),
  );
}

function usesInjectionPoints(scenario: Scenario): boolean {
  const holds = scenario.steps.some(
    (step) => "points" in step && step.points.some(isInjectionPoint),
  );
  return holds || usesInjectionFunctions(scenario);
}

/** Makes `server`, which is down, a standby of `upstream`. */
export async function follow(cluster: Cluster, server: Server, upstream: Server): Promise<void> {
  const name = escapeLiteral((server.settings.primary_slot_name ??= server.name));
  await upstream.ask(
    `SELECT pg_create_physical_replication_slot(${name}, true) ` +
      `WHERE ${name} <> '' AND NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ${name})`,
  );
  server.upstream = upstream;
  const { folder } = needsLinks(cluster.scenario) ? await cluster.openLink(server) : upstream;
  server.upstreamSocket = folder;
  // A name tells followers' walsenders apart, but also renames the sync worker's connection.
  const naming = cluster.servers.length > 2 ? ` application_name=${server.name}` : "";
  server.settings.primary_conninfo ??= `dbname=postgres${naming}`;
  cluster.lab.workspace.writeFile(join(server.folder, "standby.signal"), "");
}

/** The scenario's own wal_sender_timeout, which the lab turns off while time stands still. */
function hasSenderTimeout({ scenario }: Cluster, server: Server): boolean {
  const { settings } = scenario.nodes.find(({ name }) => name === server.name)!;
  const altered = [...server.alterations.matchAll(/^wal_sender_timeout = '(.*)'/gm)].at(-1)?.[1];
  const text = altered ?? settings.find(({ name }) => name === "wal_sender_timeout")?.text;
  return text === undefined || parseFloat(text) > 0;
}

/** A shutdown waits for silent peers until wal_sender_timeout, which this makes pass at once. */
async function timeOutSilentPeers(cluster: Cluster, server: Server): Promise<void> {
  const answering = cluster.clients.filter((client) => !client.paused).map(({ pid }) => pid);
  const own = [...cluster.clients, ...cluster.abandoned].map(({ pid }) => pid);
  // An apply worker answers too. Only a logical walsender has a database in its title.
  const isOfWorker = (pid: number): boolean =>
    !own.includes(pid) && /walsender \S+ \S+ \[local\]/.test(titleOf(pid));
  const silent = server
    .findAll("walsender")
    .filter((pid) => !answering.includes(pid) && !isOfWorker(pid));
  if (silent.length === 0 || !hasSenderTimeout(cluster, server)) return;
  const { alterations } = server;
  server.alterSystem({ wal_sender_timeout: "1ms" });
  for (const pid of silent) signalProcess(pid, "SIGHUP");
  await cluster.drain();
  server.alterations = alterations;
  // One that waited for such a peer would notice on a timer.
  for (const pid of server.findAll("walsender")) signalProcess(pid, "SIGUSR1");
  await cluster.drain();
}

/** A shutdown that hangs is an outcome: the server then has `afterStop`. */
export async function stopServer(
  cluster: Cluster,
  server: Server,
  mode: "fast" | "immediate",
): Promise<void> {
  if (server.pid === null) return;
  await cluster.holds.forget(server);
  for (const session of cluster.sessions) if (session.server === server) session.abandon();
  const children = server.children();
  server.signal(mode === "fast" ? "SIGINT" : "SIGQUIT");
  // Held processes must find the signal waiting when they go on.
  await cluster.quiet();
  await cluster.holds.letGo(children);
  await cluster.drain();
  // Logical walsenders end before the shutdown checkpoint, and physical ones after it.
  for (let round = 0; round < 2; round++) await timeOutSilentPeers(cluster, server);
  if (server.pid === null) finishStop(cluster, server);
  else server.afterStop = [];
}

export function finishStop(cluster: Cluster, server: Server): void {
  server.afterStop = null;
  for (const session of cluster.sessions) if (session.server === server) session.close();
  server.closeMonitor();
}

async function prepare(server: Server, database: string, statements: string[]): Promise<void> {
  const connection = server.connect({ database, applicationName: MONITOR });
  try {
    for (const statement of statements) await connection.query(statement);
  } catch (error) {
    const reason = server.takeLog().findLast(({ level }) => level !== "LOG")?.message;
    throw new ReplayError(
      `could not set up node "${server.name}": ${reason ?? (error as Error).message}`,
    );
  } finally {
    connection.close();
  }
}

function neverStreams({ settings }: ScenarioNode): boolean {
  return settings.some(({ name, text }) => name === "primary_conninfo" && text === "");
}

async function createNode(cluster: Cluster, node: ScenarioNode): Promise<void> {
  const { lab, scenario } = cluster;
  const server = cluster.server(node.name);
  await lab.copyTemplate(server.folder);
  // Time in a scenario stands still except at pass_time.
  if (!allSteps(scenario.steps).some(({ kind }) => kind === "pass_time")) {
    server.settings.wal_sender_timeout = "0";
    server.settings.max_standby_streaming_delay = "-1";
  }
  if (scenario.subscriptions.some((each) => each.node === originOf(scenario.nodes, node.name)))
    server.settings.wal_retrieve_retry_interval = `${WORKER_RESTART_MS}ms`;
  for (const { name, text } of node.settings) server.settings[name] = text;
  // One that is never to stream does so all the same until it has caught up.
  if (neverStreams(node)) delete server.settings.primary_conninfo;
  if (node.follows !== null) await follow(cluster, server, cluster.server(node.follows));
  await server.start();
  if (node.follows !== null) return settle(cluster);
  if (lab.installation.injectionPoints && usesInjectionPoints(scenario)) {
    for (const database of ["template1", "postgres"]) {
      await prepare(server, database, ["CREATE EXTENSION injection_points"]);
    }
  }
  for (const database of scenario.databases) {
    if (database !== "postgres") {
      const create = `CREATE DATABASE ${escapeIdentifier(database)} STRATEGY file_copy`;
      await prepare(server, "template1", [create]);
    }
    await prepare(server, database, ["CREATE TABLE t (i int)"]);
  }
}

/** So that a position which a statement spells out lies in the same segment as in the model. */
async function switchWal(server: Server, firstSegment: number): Promise<void> {
  const isBefore = `pg_current_wal_lsn() - '0/0' < ${firstSegment * SEGMENT_BYTES}`;
  const skip = `WHILE ${isBefore} LOOP PERFORM ${FILL_SEGMENT}; END LOOP`;
  await prepare(server, "template1", ["SELECT pg_switch_wal()", `DO $$ BEGIN ${skip}; END $$`]);
}

/** Brings every node to where a scenario starts: just after a checkpoint, early in a segment. */
export async function setUp(cluster: Cluster, firstSegment: number): Promise<void> {
  const { nodes } = cluster.scenario;
  // A follower starts from the template, so its upstream must keep all WAL until it has caught up.
  for (const node of nodes) await createNode(cluster, node);
  for (const server of cluster.servers) {
    if (server.upstream === null) await switchWal(server, firstSegment);
    await settle(cluster);
    await prepare(server, "template1", ["CHECKPOINT"]);
  }
  await settle(cluster);
  for (const { name } of nodes.filter(neverStreams)) {
    const server = cluster.server(name);
    server.settings.primary_conninfo = "";
    server.writeSettings();
    server.signal("SIGHUP");
    await settle(cluster);
  }
  cluster.log.length = 0;
}
