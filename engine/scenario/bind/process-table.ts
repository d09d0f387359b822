import { InputError, unknownName } from "../../core/diagnostics";
import type { Call, ProcessSpec } from "../../core/program";
import type { Named, Scenario } from "../scenario";
import { call } from "./calls";
import type { Link } from "./survey";

interface ClientConnection {
  /** Index into the model's `connections`. */
  index: number;
  /** Counts from 1. A new connection is needed where the old one's walsender may still be there. */
  generation: number;
}

/**
 * The processes of the cluster. Sessions come first and the server's processes next, which is the
 * order in which a scripted run prefers them. The rest are added as steps need them.
 */
export class ProcessTable {
  readonly all: ProcessSpec[] = [];
  connectionCount: number;
  private readonly clientConnections = new Map<string, ClientConnection>();

  constructor(
    private readonly scenario: Scenario,
    private readonly links: Link[],
  ) {
    this.connectionCount = scenario.nodes.length;
    for (const { node, name, database } of scenario.sessions) {
      this.provide(node, name, "client backend", "session", call("PostgresMain", database, name));
    }
    for (const { name } of scenario.nodes) this.addServer(name);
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
    return this.external(node, lane === null ? "pg_ctl" : `pg_ctl ${lane}`, "postmaster");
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

  /** The process that a `hold`, `fail` or `release` step means. */
  resolve(node: string, who: Named): number {
    const { clients } = this.scenario;
    if (clients.includes(who.name)) return this.clientWalSender(node, who.name);
    if (who.name === "walsender" && this.find(node, who.name) < 0) {
      const upstream = this.links.find((link) => link.standby === node)?.upstream;
      if (clients.length === 1) return this.clientWalSender(node, clients[0]);
      const advice = upstream
        ? `add "node: ${upstream}"`
        : clients.length > 0
          ? "name the client"
          : "nothing streams from it";
      throw new InputError([
        { range: who.range, message: `node "${node}" has no walsender for a standby; ${advice}` },
      ]);
    }
    if (["walreceiver", "slotsync"].includes(who.name) && this.find(node, who.name) < 0) {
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
    const background = (name: string, backendType: string, entry: Call): number =>
      this.provide(node, name, backendType, "background", entry);
    background("postmaster", "postmaster", call("ServerLoop"));
    background("checkpointer", "checkpointer", call("CheckpointerMain"));
    background("startup", "startup", call("StartupProcessMain"));
    for (const [i, { standby }] of this.links.filter((link) => link.upstream === node).entries()) {
      background(
        i === 0 ? "walsender" : `walsender ${standby}`,
        "walsender",
        call("WalSndMain", this.nodeIndex(standby), "walreceiver"),
      );
    }
    if (!this.links.some((link) => link.standby === node)) return;
    background("walreceiver", "walreceiver", call("WalReceiverMain"));
    background("slotsync", "slotsync worker", call("SlotSyncWorkerEntry"));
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

  /** A session or client may have taken the name; no name of theirs has a space. */
  private external(
    node: string,
    name: string,
    backendType: string,
    entry = call("ExternalProcessMain"),
  ): number {
    const taken = this.isSession(node, name) || this.scenario.clients.includes(name);
    return this.provide(node, taken ? `lab ${name}` : name, backendType, "external", entry);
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
    return this.all.push({ name, node: this.nodeIndex(node), backendType, role, entry }) - 1;
  }
}
