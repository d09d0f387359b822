import { refuse, reject, shorten, unknownName } from "../core/diagnostics";
import { plainName, slotName } from "./names";
import type { Problems } from "./problems";
import { BACKGROUND_PROCESSES, type Named, type Session } from "./scenario";
import type { CompiledStatement } from "./sql/statements";

const DEFAULT_DATABASE = "postgres";

/** The nodes, sessions, clients, databases, slots and tables that a scenario's steps bring up. */
export class SymbolTable {
  readonly sessions: Session[] = [];
  /** Each client's node, as of the step that is being read. */
  readonly clients = new Map<string, string>();
  readonly databases = new Set([DEFAULT_DATABASE]);
  readonly slots = new Set<string>();
  private readonly firstNodes = new Map<string, string>();
  private readonly tableColumns = new Map([["t", new Set(["i"])]]);
  private readonly afterwards: (() => void)[] = [];

  constructor(
    readonly nodes: string[],
    private readonly problems: Problems,
  ) {}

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

  slot({ name, range }: Named): string {
    if (!this.slots.has(name)) this.problems.count("slots", 1, range);
    this.slots.add(name);
    return name;
  }

  validSlot(named: Named): string {
    slotName(named);
    return this.slot(named);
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

  nodeOfClient({ name, range }: Named): string {
    const node = this.clients.get(name);
    if (node !== undefined) return node;
    if (this.clients.size > 0)
      reject(unknownName("client", shorten(name), this.clients.keys(), range));
    refuse(range, `unknown client "${shorten(name)}"; a connect step must come first`);
  }

  statement({ statement, slots, columns }: CompiledStatement): void {
    const { range, calls } = statement;
    this.problems.count("statements", 1, range);
    this.problems.count(
      "rows",
      calls.filter((call) => call.function === "ExecInsert").length,
      range,
    );
    for (const name of slots) this.slot({ name, range });
    for (const column of columns) {
      if (column.defined)
        this.tableColumns.set(
          column.table,
          new Set(this.tableColumns.get(column.table)).add(column.name),
        );
      const known = this.tableColumns.get(column.table);
      if (known && !known.has(column.name))
        reject(unknownName("column", shorten(column.name), known, column.range));
    }
  }

  /** A hold comes before its session's first statement, so the name is checked at the end. */
  expectProcess(who: Named, place: { node: string }, nodeWasGiven: boolean): void {
    const connectedTo = this.clients.get(who.name);
    this.afterwards.push(() => {
      const here = this.sessions.filter(({ node }) => node === place.node).map(({ name }) => name);
      const candidates = [...here, ...this.clients.keys(), ...BACKGROUND_PROCESSES];
      if (!nodeWasGiven) place.node = connectedTo ?? this.firstNodes.get(who.name) ?? place.node;
      if (candidates.includes(who.name)) return;
      const elsewhere = this.sessions.find(({ name }) => name === who.name);
      if (!elsewhere)
        reject(unknownName("session or process", shorten(who.name), candidates, who.range));
      refuse(
        who.range,
        `node "${place.node}" has no session "${who.name}"; add "node: ${elsewhere.node}" to this step`,
      );
    });
  }

  /** A misspelt slot would always be `absent`, and a fault or hold on it would do nothing. */
  expectSlot({ name, range }: Named): string {
    slotName({ name, range });
    this.afterwards.push(() => {
      const known = [...this.slots, ...this.nodes];
      if (!known.includes(name)) reject(unknownName("slot", shorten(name), known, range));
    });
    return name;
  }

  finish(): void {
    // After an error some sessions may be missing, which would make good names look bad.
    if (!this.problems.any) this.problems.each(this.afterwards, (check) => check());
  }

  private newProcess(what: string, named: Named): string {
    if ([...BACKGROUND_PROCESSES, "postmaster"].includes(named.name)) {
      refuse(
        named.range,
        `"${named.name}" is a server process, so it cannot name a ${what}`,
        `${named.name}_${what}`,
      );
    }
    this.problems.count("sessions", 1, named.range);
    return plainName(what, named);
  }
}
