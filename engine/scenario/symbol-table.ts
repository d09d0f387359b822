import { refuse, reject, shorten, unknownName } from "../core/diagnostics";
import { plainName, slotName } from "./names";
import type { Problems } from "./problems";
import type { Named, References, ScenarioNode, Session, Subscription } from "./scenario";

const DEFAULT_DATABASE = "postgres";

/** The nodes, sessions, clients, databases and slots that a scenario's steps bring up. */
export class SymbolTable {
  readonly sessions: Session[] = [];
  /** Each client's node, as of the step that is being read. */
  readonly clients = new Map<string, string>();
  readonly watchedClients = new Set<string>();
  readonly subscriptions: Subscription[] = [];
  readonly nodes: string[];
  readonly databases = new Set([DEFAULT_DATABASE]);
  /** As `node/database`, those that a statement has created or dropped. */
  readonly pastDatabases = new Set<string>();
  readonly references: References = {
    newSlots: [],
    slots: [],
    slotColumns: [],
    newProcesses: [],
    processes: [],
  };
  private readonly firstNodes = new Map<string, string>();
  private readonly afterwards: (() => void)[] = [];

  constructor(
    readonly nodeList: ScenarioNode[],
    private readonly problems: Problems,
  ) {
    this.nodes = nodeList.map(({ name }) => name);
  }

  node({ name, range }: Named): string {
    return this.nodes.includes(name)
      ? name
      : reject(unknownName("node", shorten(name), this.nodes, range));
  }

  database(named: Named): string {
    const name = plainName("database", named);
    if (!this.databases.has(name))
      this.problems.count("databases", this.databases.size === 1 ? 2 : 1, named.range);
    this.databases.add(name);
    return name;
  }

  validSlot(named: Named): string {
    this.references.newSlots.push(named);
    return slotName(named);
  }

  session(node: string, named: Named, database: Named | undefined): Session {
    const known = this.sessions.find((each) => each.node === node && each.name === named.name);
    if (known && database && database.name !== known.database) {
      refuse(
        database.range,
        `session "${known.name}" is connected to "${known.database}"; use another session for this database`,
      );
    }
    if (known) return known;
    if (this.clients.has(named.name))
      refuse(named.range, `"${named.name}" is already a client's name`);
    const session = {
      node,
      name: this.newProcess("session", named),
      database: database ? this.database(database) : DEFAULT_DATABASE,
      replication: false,
    };
    this.sessions.push(session);
    return session;
  }

  connect(named: Named, node: string): string {
    if (this.sessions.some(({ name }) => name === named.name))
      refuse(named.range, `"${named.name}" is already a session's name`);
    if (!this.clients.has(named.name)) this.firstNodes.set(this.newProcess("client", named), node);
    this.clients.set(named.name, node);
    return named.name;
  }

  subscription(node: string, named: Named, database: string): Subscription {
    const known = this.subscriptions.find((each) => each.node === node && each.name === named.name);
    if (known) return known;
    this.problems.count("sessions", 1, named.range);
    const subscription = { node, name: named.name, database, publishers: [] };
    this.subscriptions.push(subscription);
    return subscription;
  }

  nodeOfClient({ name, range }: Named): string {
    const node = this.clients.get(name);
    if (node !== undefined) return node;
    if (this.clients.size > 0)
      reject(unknownName("client", shorten(name), this.clients.keys(), range));
    refuse(range, `unknown client "${shorten(name)}"; a connect step must come first`);
  }

  /** A hold comes before its session's first statement, so the name is checked at the end. */
  expectProcess(who: Named, place: { node: string }, nodeWasGiven: boolean): void {
    const connectedTo = this.clients.get(who.name);
    this.afterwards.push(() => {
      const here = this.sessions.filter(({ node }) => node === place.node).map(({ name }) => name);
      const subscriptions = this.subscriptions.map(({ name }) => name);
      const candidates = [...here, ...this.clients.keys(), ...subscriptions];
      if (!nodeWasGiven) place.node = connectedTo ?? this.firstNodes.get(who.name) ?? place.node;
      if (candidates.includes(who.name)) return;
      const elsewhere = this.sessions.find(({ name }) => name === who.name);
      if (!elsewhere) return void this.references.processes.push({ who, candidates });
      refuse(
        who.range,
        `node "${place.node}" has no session "${who.name}"; add "node: ${elsewhere.node}" to this step`,
      );
    });
  }

  expectSlot(named: Named): string {
    this.references.slots.push(named);
    return slotName(named);
  }

  finish(): void {
    // After an error some sessions may be missing, which would make good names look bad.
    if (!this.problems.any) this.problems.each(this.afterwards, (check) => check());
  }

  private newProcess(what: string, named: Named): string {
    this.references.newProcesses.push({ ...named, what });
    this.problems.count("sessions", 1, named.range);
    return plainName(what, named);
  }
}
