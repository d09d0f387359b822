// Which subscriptions a scenario has, and which nodes their connection strings mean.
import type { AlterSubscriptionStmt, Node } from "libpg-query";
import { originOf } from "./scenario";
import { refuse, shorten, type SourceRange } from "../core/diagnostics";
import { listed } from "../core/words";
import { plainName } from "./names";
import type {
  Publisher,
  Scenario,
  ScenarioNode,
  Session,
  Statement,
  Subscription,
} from "./scenario";
import type { SymbolTable } from "./symbol-table";

const DEFAULT_PORT = "5432";
const CONNINFO_PAIR = /\s*(\w+)\s*=\s*(?:'([^'\\]*)'|([^\s'\\]+))\s*/gy;
const CONNINFO_URI = /^postgres(?:ql)?:\/\/(?:[^@/?]*@)?([^:/?]*)(?::(\d+))?(?:\/([^?]+))?$/;
/** These cannot matter between the lab's servers. */
const IGNORED_KEYS = /^(?:user|password|passfile|connect_timeout|ssl\w+|keepalives\w*|hostaddr)$/;

function readConninfo(text: string, range: SourceRange): Record<string, string | undefined> {
  const [uri, host, port, dbname] = CONNINFO_URI.exec(text) ?? [];
  if (uri) return { host, port, dbname };
  const pairs = [...text.matchAll(CONNINFO_PAIR)];
  if (pairs.map(([whole]) => whole).join("") !== text)
    refuse(range, "write the connection as 'host=NODE dbname=NAME'");
  for (const [, key] of pairs)
    if (!/^(?:host|port|dbname|application_name)$/.test(key) && !IGNORED_KEYS.test(key))
      refuse(range, `the model does not cover the connection option ${shorten(key)}`);
  return Object.fromEntries(pairs.map(([, key, quoted, plain]) => [key, quoted ?? plain]));
}

function publisherOf(
  text: string,
  range: SourceRange,
  own: string,
  symbols: SymbolTable,
): Publisher {
  const { host, port = DEFAULT_PORT, dbname, application_name } = readConninfo(text, range);
  const nodes = symbols.nodeList;
  const others = nodes.filter(({ name }) => name !== own);
  const portOf = (node: ScenarioNode): string | undefined =>
    node.settings.find(({ name }) => name === "port")?.text ??
    (node === nodes[0] ? DEFAULT_PORT : undefined);
  const isLocal = !host || /^(?:localhost|127\.0\.0\.1|::1|\/.*)$/.test(host);
  const node =
    nodes.find(({ name }) => name === host) ??
    (others.length === 1 && !host?.includes(",") ? others[0] : undefined) ??
    (isLocal ? others.find((each) => portOf(each) === port) : undefined);
  if (!node) {
    const hosts = others.map(({ name }) => `host=${name}`);
    refuse(
      range,
      others.length === 0
        ? "a subscription needs another node to connect to; add one under nodes"
        : `nothing says which node this connects to; write ${listed(hosts, "or")}, or give that node its port`,
    );
  }
  return {
    node: node.name,
    database: dbname ? symbols.database({ name: dbname, range }) : "postgres",
    application: application_name
      ? plainName("connection", { name: application_name, range })
      : null,
  };
}

/** A CREATE has the fields of an ALTER, and no `kind`. */
export function subscriptionStatement(tree: Node | null): AlterSubscriptionStmt | undefined {
  if (tree && "CreateSubscriptionStmt" in tree) return tree.CreateSubscriptionStmt;
  return tree && "AlterSubscriptionStmt" in tree ? tree.AlterSubscriptionStmt : undefined;
}

/** Notes what a statement says of a subscription, and gives it its `publisher`. */
export function noteSubscription(
  statement: Statement,
  session: Session,
  symbols: SymbolTable,
): void {
  const { tree, source } = statement;
  const { subname, conninfo } = subscriptionStatement(tree) ?? {};
  // The parser leaves out an empty string.
  const isCreate = statement.tag === "CREATE SUBSCRIPTION";
  if (subname === undefined || (conninfo === undefined && !isCreate)) return;
  const { start, end } = source.tokens.find(({ text }) => /^(?:[eE]?'|\$|U&')/.test(text))!;
  statement.publisher = publisherOf(
    conninfo ?? "",
    source.locate(start, end),
    session.node,
    symbols,
  );

  const named = { name: subname, range: source.rangeOf(subname) };
  const node = originOf(symbols.nodeList, session.node);
  const { database, publishers } = symbols.subscription(node, named, session.database);
  if (database !== session.database)
    refuse(named.range, `the model does not cover one subscription's name in two databases`);
  if (!publishers.includes(statement.publisher.node)) publishers.push(statement.publisher.node);
}

export interface SubscriptionLink {
  subscription: Subscription;
  publisher: string;
  /** Its worker's index in the model's `connections`. Its commands have the next. */
  connection: number;
}

/** Their connections come after those of the nodes' walreceivers. */
export function subscriptionLinks({ nodes, subscriptions }: Scenario): SubscriptionLink[] {
  return subscriptions
    .flatMap((subscription) =>
      subscription.publishers.map((publisher) => ({ subscription, publisher })),
    )
    .map((link, index) => ({ ...link, connection: nodes.length + 2 * index }));
}

/** Its number in the model's `inboxes`, which counts from 1. */
export function inboxOf({ subscriptions, watchedClients }: Scenario, of: Subscription): number {
  return watchedClients.length + subscriptions.indexOf(of) + 1;
}

export function lockTagOf(name: string): string {
  return `subscription ${name}`;
}
