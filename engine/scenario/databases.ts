// A scenario's databases exist from the start, so CREATE DATABASE only declares one.
import { refuse } from "../core/diagnostics";
import { originOf, type Session, type Statement } from "./scenario";
import type { SymbolTable } from "./symbol-table";

/** Refuses a creation whose outcome would depend on what came before it. */
export function noteDatabase(
  { tree, source }: Statement,
  { node }: Session,
  symbols: SymbolTable,
): void {
  const origin = originOf(symbols.nodeList, node);
  if (tree && "DropdbStmt" in tree)
    symbols.pastDatabases.add(`${origin}/${tree.DropdbStmt.dbname}`);
  if (!tree || !("CreatedbStmt" in tree)) return;
  const name = tree.CreatedbStmt.dbname!;
  const isInUse = symbols.sessions.some(
    (each) => each.database === name && originOf(symbols.nodeList, each.node) === origin,
  );
  if (node !== origin || isInUse || symbols.pastDatabases.has(`${origin}/${name}`))
    refuse(
      source.range,
      "the model does not cover CREATE DATABASE on a standby, or after a statement that names the database; a scenario's databases exist from the start",
    );
  symbols.pastDatabases.add(`${origin}/${symbols.database({ name, range: source.rangeOf(name) })}`);
}
