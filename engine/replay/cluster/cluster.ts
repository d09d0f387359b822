import { join } from "node:path";
import type { LogLine, StatementResult } from "../../core/result";
import type { Prepared } from "../../scenario/prepare";
import type { Scenario } from "../../scenario/scenario";
import { ReplayError } from "../errors";
import { withDescendants } from "../host/processes";
import { untilQuiet } from "../host/quiet";
import type { Lab } from "../lab";
import { readActivity } from "./activity";
import type { Connection } from "./connection";
import { Holds } from "./holds";
import { Link } from "./link";
import { Psql } from "./psql";
import { Server } from "./server";
import { Session } from "./session";
import { StreamClient } from "./stream-client";

const TITLES: Record<string, string> = {
  checkpointer: "checkpointer",
  startup: "startup",
  walreceiver: "walreceiver",
  slotsync: "slotsync worker",
};

/** The real servers of one replay, with their sessions, clients and holds. */
export class Cluster {
  readonly scenario: Scenario;
  readonly servers: Server[];
  readonly sessions: Session[];
  readonly clients: StreamClient[];
  readonly links = new Map<Server, Link>();
  /** Sockets of clients that vanished in silence. */
  readonly abandoned: Connection[] = [];
  readonly holds: Holds;
  readonly results: StatementResult[] = [];
  readonly log: LogLine[] = [];
  readonly looping = new Set<number>();
  private readonly folder: string;
  private traffic = 0;
  private readonly onTraffic = (): void => void this.traffic++;

  constructor(
    readonly lab: Lab,
    { scenario }: Prepared,
  ) {
    this.scenario = scenario;
    this.folder = lab.newClusterFolder();
    const around = { lab, onTraffic: this.onTraffic, quiet: (): Promise<void> => this.quiet() };
    this.servers = scenario.nodes.map(
      ({ name }, index) => new Server(name, join(this.folder, String(index)), around),
    );
    const psql = new Psql((node) => this.server(node).folder);
    this.sessions = scenario.sessions.map(
      (spec) =>
        new Session(this.server(spec.node), spec, psql, (result) => this.results.push(result)),
    );
    this.clients = scenario.clients.map((name) => new StreamClient(name));
    this.holds = new Holds(lab, (server, who) => this.pidOf(server, who));
  }

  server(name: string): Server {
    const server = this.servers.find((candidate) => candidate.name === name);
    if (server === undefined) throw new ReplayError(`there is no node "${name}"`);
    return server;
  }

  session(server: Server, name: string): Session | undefined {
    return this.sessions.find((session) => session.server === server && session.name === name);
  }

  client(name: string): StreamClient {
    return this.clients[this.scenario.clients.indexOf(name)];
  }

  async openLink(follower: Server): Promise<Link> {
    const existing = this.links.get(follower);
    if (existing) return existing;
    const folder = `${follower.folder}.link`;
    this.lab.workspace.makeFolder(folder);
    const link = new Link(
      folder,
      () => (follower.upstream ?? follower).folder,
      () => this.holds.awaitsProcess,
      this.onTraffic,
    );
    this.links.set(follower, link);
    await link.listen();
    return link;
  }

  async pidOf(server: Server, who: string): Promise<number | null> {
    if (server.pid === null) return null;
    if (Object.hasOwn(TITLES, who)) return server.find(TITLES[who]);
    const session = this.session(server, who);
    if (session) {
      await session.open().ready.catch(() => {});
      return session.pid;
    }
    const client = this.clients.find(({ name }) => name === who);
    if (client) return client.server === server ? client.pid : null;
    const backends = (await readActivity(server))?.backends ?? [];
    if (this.scenario.subscriptions.some(({ name }) => name === who)) {
      const worker = await server.ask(
        `SELECT pid FROM pg_stat_subscription WHERE subname = '${who}' AND pid IS NOT NULL`,
      );
      const walsender = backends.find(({ application }) => application === who);
      return Number(worker?.rows[0]?.[0] ?? walsender?.pid) || null;
    }
    const walsenders = backends.filter(
      ({ type, pid }) => type === "walsender" && !this.clients.some((other) => other.pid === pid),
    );
    const follower = this.servers.find(({ upstream }) => upstream === server);
    const named = walsenders.find(({ application }) => application === follower?.name);
    return (named ?? walsenders[0])?.pid ?? null;
  }

  quiet(): Promise<void> {
    return untilQuiet(
      {
        // A process that runs archive_command or restore_command sleeps while its shell works.
        pids: () => this.servers.flatMap(({ pid }) => (pid ? withDescendants(pid) : [])),
        debuggers: () => this.holds.debuggerPids,
        looping: this.looping,
        isStopped: ({ pid, state }) =>
          (state === "t" && this.holds.tracerOf(pid)?.stopped === true) ||
          (state === "T" && this.servers.some(({ parked }) => parked.has(pid))),
        pulse: () => {
          const work = this.holds.pulse;
          return work === null ? null : work + this.traffic;
        },
      },
      this.lab.signal,
    );
  }

  /** Waits for quiet, with everything delivered that the lab itself was keeping back. */
  async drain(): Promise<void> {
    for (let again = true; again;) {
      await this.quiet();
      again = await this.holds.tend();
      for (const server of this.servers) again = server.unparkSignalled() || again;
      for (const link of this.links.values()) again = link.flush() || again;
    }
  }

  collectLog(): void {
    for (const server of this.servers) this.log.push(...server.takeLog());
  }

  async close(): Promise<void> {
    for (const party of [...this.sessions, ...this.clients, ...this.abandoned]) party.close();
    for (const link of this.links.values()) link.close();
    await Promise.all([...this.servers.map((server) => server.destroy()), this.holds.close()]);
    await this.lab.workspace.run("rm", ["-rf", this.folder]).catch(() => {});
  }
}
