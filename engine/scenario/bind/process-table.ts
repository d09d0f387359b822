import { originOf } from "../scenario";
import type { ProcessType } from "../../core/catalog";
import { InputError, unknownName } from "../../core/diagnostics";
import type { Argument, Call, ProcessSpec } from "../../core/program";
import type { Named, Scenario } from "../scenario";
import { call } from "./calls";
import type { Link, Survey } from "./survey";

import { inboxOf, lockTagOf, subscriptionLinks } from "../subscriptions";

interface ClientConnection {
  /** Index into the model's `connections`. */
  index: number;
  /** Counts from 1. A new connection is needed where the old one's walsender may still be there. */
  generation: number;
}

/** The process that starts a node, and waits for its shutdown. */
export const PG_CTL = "pg_ctl";

/**
 * The processes of the cluster. Sessions come first and the server's processes next, which is the
 * order in which a scripted run prefers them. The rest are added as steps need them.
 */
export class ProcessTable {
  readonly all: ProcessSpec[] = [];
  /** The kinds of server process that this scenario needs. */
  readonly types: ProcessType[];
  connectionCount: number;
  private readonly scenario: Scenario;
  private readonly links: Link[];
  private readonly clientConnections = new Map<string, ClientConnection>();

  constructor(private readonly surveyed: Survey) {
    const { scenario, catalog, called, settings } = surveyed;
    const isUsed = (word: string): boolean =>
      called.has(word) || settings.some(({ name }) => name === word);
    this.scenario = scenario;
    this.links = surveyed.links;
    this.types = [...catalog.processes.values()].filter(
      ({ when }) => when.length === 0 || when.some(isUsed),
    );
    this.connectionCount = scenario.nodes.length;
    for (const { node, name, database, replication } of scenario.sessions) {
      const entry = call("PostgresMain", database, name, replication);
      this.provide(node, name, replication ? "walsender" : "client backend", "session", entry);
    }
    for (const { name } of scenario.nodes) this.addServer(name);
    this.addSubscriptions();
  }

  nodeIndex(node: string): number {
    return this.scenario.nodes.findIndex(({ name }) => name === node);
  }

  session(node: string, name: string): number {
    return this.find(node, name);
  }

  /** A lane writes WAL in its own session. Without one, as in a script, it needs no backend. */
  walWriter(node: string, lane: string | null): number {
    const name =
      lane === null ? "write_wal" : this.isSession(node, lane) ? lane : `write_wal ${lane}`;
    return this.provide(node, name, "client backend", "session", call("ExternalProcessMain"));
  }

  /** Its log lines are the postmaster's, whose signal handlers it runs. */
  pgCtl(node: string, lane: string | null): number {
    return this.external(node, lane === null ? PG_CTL : `${PG_CTL} ${lane}`, "postmaster");
  }

  crashInjector(node: string): number {
    return this.external(node, "crash", "postmaster", call("CrashInjectorMain"));
  }

  clock(): number {
    return this.external(this.scenario.nodes[0].name, "clock", "clock");
  }

  client(node: string, client: string): number {
    return this.external(node, `${client} client`, "client");
  }

  connectionOf(client: string): number {
    return this.currentConnection(client).index;
  }

  /** The client's next connection gets a walsender of its own. */
  abandonConnection(client: string): void {
    const { generation } = this.currentConnection(client);
    this.clientConnections.set(client, {
      index: this.connectionCount++,
      generation: generation + 1,
    });
  }

  clientWalSender(node: string, client: string): number {
    const { index, generation } = this.currentConnection(client);
    const name = generation === 1 ? client : `${client} ${generation}`;
    return this.provide(node, name, "walsender", "background", call("WalSndMain", index, client));
  }

  /** Holding such a process is like holding at a point that only another build has. */
  isOfAnotherBuild(node: string, name: string): boolean {
    const isSubscription = this.scenario.subscriptions.some((each) => each.name === name);
    return (
      !this.surveyed.catalog.processes.has(name) && !this.isTaken(node, name) && !isSubscription
    );
  }

  /** The process that a `hold`, `fail` or `release` step means. */
  resolve(node: string, who: Named): number {
    const { clients } = this.scenario;
    const type = this.types.find(({ name }) => name === who.name);
    if (clients.includes(who.name)) return this.clientWalSender(node, who.name);
    if (who.name === "walsender" && this.find(node, who.name) < 0) {
      const upstream = this.links.find((link) => link.standby === node)?.upstream;
      if (clients.length === 1) return this.clientWalSender(node, clients[0]);
      const served = this.scenario.subscriptions.filter((each) => each.publishers.includes(node));
      if (served.length === 1) return this.named(node, { ...who, name: served[0].name });
      const advice = upstream
        ? `add "node: ${upstream}"`
        : clients.length > 0
          ? "name the client"
          : "nothing streams from it";
      throw new InputError([
        { range: who.range, message: `node "${node}" has no walsender for a standby; ${advice}` },
      ]);
    }
    if (type?.on === "standby" && this.find(node, who.name) < 0) {
      const standby = this.links[0]?.standby;
      const advice = standby ? `add "node: ${standby}"` : "add a node that follows it";
      throw new InputError([
        {
          range: who.range,
          message: `node "${node}" is never a standby, so it has no ${who.name}; ${advice}`,
        },
      ]);
    }
    return this.named(node, who);
  }

  /** The process of exactly this name. */
  named(node: string, { name, range }: Named): number {
    const found = this.find(node, name);
    if (found >= 0) return found;
    const known = this.all
      .filter((process) => process.node === this.nodeIndex(node))
      .map((process) => process.name);
    throw new InputError([unknownName("process", name, known, range)]);
  }

  private addServer(node: string): void {
    const followers = this.links.filter((link) => link.upstream === node);
    const follows = this.links.some((link) => link.standby === node);
    for (const { name, backendType, entry, on } of this.types) {
      const add = (as: string, ...args: Argument[]): number =>
        this.provide(
          node,
          this.freeName(node, as),
          backendType,
          "background",
          call(entry, ...args),
        );
      if (on === "node" || (on === "standby" && follows)) add(name);
      for (const [i, { standby }] of on === "follower" ? followers.entries() : [])
        add(i === 0 ? name : `${name} ${standby}`, this.nodeIndex(standby), "walreceiver");
    }
  }

  /** A worker and its walsenders go by the subscription's name, each on its node. */
  private addSubscriptions(): void {
    const { scenario } = this;
    const add = (node: string, name: string, type: string, entry: Call): void => {
      const isFree = this.find(node, name) < 0 && !this.isTaken(node, name);
      this.provide(node, isFree ? name : `${name} ${this.all.length}`, type, "background", entry);
    };
    for (const { subscription, publisher, connection } of subscriptionLinks(scenario)) {
      const { name } = subscription;
      add(publisher, name, "walsender", call("WalSndMain", connection, name));
      add(publisher, `${name} commands`, "walsender", call("WalSndMain", connection + 1, name));
      this.connectionCount += 2;
    }
    for (const subscription of scenario.subscriptions) {
      const { name } = subscription;
      const entry = call("ApplyWorkerMain", name, lockTagOf(name), inboxOf(scenario, subscription));
      for (const node of scenario.nodes)
        if (originOf(scenario.nodes, node.name) === subscription.node)
          add(node.name, name, "logical replication apply worker", entry);
    }
  }

  private currentConnection(client: string): ClientConnection {
    const connection = this.clientConnections.get(client) ?? {
      index: this.connectionCount++,
      generation: 1,
    };
    this.clientConnections.set(client, connection);
    return connection;
  }

  private isSession(node: string, name: string): boolean {
    return this.scenario.sessions.some((session) => session.node === node && session.name === name);
  }

  private isTaken(node: string, name: string): boolean {
    return this.isSession(node, name) || this.scenario.clients.includes(name);
  }

  /** No name of a session or client has a space. */
  private freeName(node: string, name: string): string {
    return this.isTaken(node, name) ? `lab ${name}` : name;
  }

  private external(
    node: string,
    name: string,
    backendType: string,
    entry = call("ExternalProcessMain"),
  ): number {
    return this.provide(node, this.freeName(node, name), backendType, "external", entry);
  }

  private find(node: string, name: string): number {
    const index = this.nodeIndex(node);
    return this.all.findIndex((process) => process.node === index && process.name === name);
  }

  private provide(
    node: string,
    name: string,
    backendType: string,
    role: ProcessSpec["role"],
    entry: Call,
  ): number {
    const found = this.find(node, name);
    if (found >= 0) return found;
    const spec = { name, node: this.nodeIndex(node), backendType, role, entry };
    return this.all.push({ ...spec, servesConnection: backendType === "walsender" }) - 1;
  }
}
