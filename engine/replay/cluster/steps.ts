import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { effectsOf, perform, type Effect, type Performer } from "../../scenario/effects";
import type { Step } from "../../scenario/scenario";
import type { Cluster } from "./cluster";
import { BASE_SETTINGS } from "./configuration";
import { FILL_SEGMENT, follow, finishStop, stopServer } from "./lifecycle";
import type { Server } from "./server";
import { settle } from "./settle";

interface Context {
  cluster: Cluster;
  server: Server;
  /** Of the scenario's step. */
  index: number;
}

/** A check only looks, and a race has been rewritten with holds. */
type Performed = Exclude<Effect["kind"], "check" | "race" | "schedule">;

/** These wait their turn behind a shutdown that hangs, as in the model. */
const BY_PG_CTL: Effect["kind"][] = ["shutdown", "startup", "follow", "set", "link", "saves"];

/** As in the model, a checkpoint that max_wal_size asks for starts once the segment has been streamed. */
async function writeWal(segments: number, { cluster, server }: Context): Promise<void> {
  const paced = cluster.servers.some(
    ({ settings, alterations }) =>
      settings.max_wal_size !== BASE_SETTINGS.max_wal_size || alterations.includes("max_wal_size"),
  );
  const checkpointer = server.find("checkpointer");
  const canPark = paced && checkpointer !== null && !cluster.holds.tracerOf(checkpointer);
  for (let written = 0; written < segments; written++) {
    if (canPark) server.park(checkpointer);
    await server.ask(`SELECT ${FILL_SEGMENT}`);
    if (paced) await cluster.drain();
    if (canPark) server.unpark(checkpointer);
    if (paced) await cluster.drain();
  }
}

const ON_SERVERS: Performer<Context, Promise<void> | void, Performed> = {
  sql: ({ session, statements }, { cluster, server }) =>
    void cluster.session(server, session)?.queue.push(...statements),
  hold: (step, { cluster, server, index }) => cluster.holds.arm(server, step, index),
  fail: (step, { cluster, server, index }) => cluster.holds.arm(server, step, index),
  release: ({ who }, { cluster, server }) => cluster.holds.release(server, who.name),
  write_wal: ({ segments }, context) => writeWal(segments, context),
  set({ settings }, { server }) {
    server.alterSystem(Object.fromEntries(settings.map(({ name, text }) => [name, text])));
    server.signal("SIGHUP");
  },
  pass_time: ({ seconds }, { cluster }) =>
    setTimeout(seconds * 1000, undefined, { signal: cluster.lab.signal }),
  shutdown: ({ mode }, { cluster, server }) => stopServer(cluster, server, mode),
  startup: (_, { server }) => server.start(),
  follow: ({ upstream }, { cluster, server }) => follow(cluster, server, cluster.server(upstream)),
  link({ up }, { cluster, server }) {
    const link = cluster.links.get(server);
    if (link) link.partitioned = !up;
  },
  saves({ slot, failing }, { cluster, server }) {
    const folder = join(server.folder, "pg_replslot", slot);
    if (!/^[a-z0-9_]+$/.test(slot) || !existsSync(folder)) return;
    if (failing) cluster.lab.workspace.writeFile(join(folder, "state.tmp"), "");
    else rmSync(join(folder, "state.tmp"), { force: true });
  },
  async connect(step, { cluster, server }) {
    // Its old connection may be all that a shutdown waits for.
    cluster.client(step.client).close();
    await cluster.drain();
    await finishStops(cluster);
    await cluster.client(step.client).open(server, step);
    await cluster.drain();
    cluster.client(step.client).stream();
  },
  ack: (step, { cluster }) => cluster.client(step.client).acknowledge(step),
  reading: ({ client, paused }, { cluster }) => cluster.client(client).setPaused(paused),
  disconnect({ client, silently }, { cluster }) {
    const socket = silently ? cluster.client(client).vanish() : null;
    if (socket) cluster.abandoned.push(socket);
    else cluster.client(client).close();
  },
};

async function performOrDefer(effect: Effect, context: Context): Promise<void> {
  const { afterStop } = context.server;
  if (afterStop !== null && BY_PG_CTL.includes(effect.kind))
    afterStop.push(() => performOrDefer(effect, context));
  else await perform(ON_SERVERS, effect as Effect & { kind: Performed }, context);
}

async function finishStops(cluster: Cluster): Promise<void> {
  for (const server of cluster.servers) {
    const { afterStop } = server;
    if (afterStop === null || server.pid !== null) continue;
    finishStop(cluster, server);
    for (const action of afterStop) await action();
    await settle(cluster);
  }
}

export async function takeStep(cluster: Cluster, step: Step, index: number): Promise<void> {
  const context = { cluster, server: cluster.server(step.node), index };
  for (const effect of effectsOf(step)) await performOrDefer(effect, context);
  await settle(cluster);
  await finishStops(cluster);
}
