import type { Node, TransactionStmt } from "libpg-query";
import { type Diagnostic, InputError, refuse, shorten } from "../../core/diagnostics";
import { plainName } from "../names";
import type { Statement } from "../scenario";
import { compileAlterSystem } from "./alter-system";
import { Compilation } from "./compilation";
import { compileDoBlock } from "./do-block";
import { compileSelect } from "./select";
import { type Locate, type StatementSource, splitStatements } from "./statement-source";
import { compileCreateTable, compileDropTable, compileInsert, compileVacuum } from "./tables";

export interface CompiledStatement extends Pick<Compilation, "slots" | "columns"> {
  statement: Statement;
}

type Outcome = Pick<Statement, "tag"> & Partial<Pick<Statement, "shape" | "alters">>;

const TRANSACTION_CALLS = new Map([
  ["TRANS_STMT_BEGIN", ["BEGIN", "BeginTransactionBlock"]],
  ["TRANS_STMT_START", ["BEGIN", "BeginTransactionBlock"]],
  ["TRANS_STMT_COMMIT", ["COMMIT", "EndTransactionBlock"]],
  ["TRANS_STMT_ROLLBACK", ["ROLLBACK", "UserAbortTransactionBlock"]],
]);

const ADVICE = new Map([
  ["CREATE DATABASE", "every database that a step names with `database:` exists from the start"],
  ["CREATE EXTENSION", "the injection point functions are always there"],
  ["CREATE SUBSCRIPTION", "a connect step starts a streaming consumer"],
  ["SET", "use a set step or ALTER SYSTEM"],
]);

/** `=>` is also SQL, so that prompt counts only before the first word of a statement. */
const PROMPT =
  /^[ \t]{0,80}[\w@:./[\]-]{0,80}(?:[=(-][*!?]?#|[=-][*!?]?>(?= *(?:select|checkpoint|begin|commit|rollback|insert|vacuum|alter|create|drop|do)\b)) */gim;
const PSQL_COMMAND = /(?<=^|[\s;)])\\[a-z]\w*.*$/m;
const REPLICATION_COMMAND =
  /^(?:(?:CREATE|DROP|ALTER|READ)_REPLICATION_SLOT|START_REPLICATION|IDENTIFY_SYSTEM|BASE_BACKUP)$/i;

/** The statements of one string. The parser must have been loaded. */
export function readSql(sql: string, locate: Locate): StatementSource[] {
  // Prompts and backslash commands are looked for outside quotes and comments only.
  const bare = sql.replace(/'[^']*'|--.*/g, (text) => "'".repeat(text.length));
  const prompts = [...bare.matchAll(PROMPT)].map(({ 0: prompt, index }): Diagnostic => {
    const range = locate(index + prompt.search(/\S/), index + prompt.length);
    const fix = { title: "Remove the prompt", range, replacement: "" };
    return { range, message: `"${shorten(prompt)}" is psql's prompt, not SQL`, fix };
  });
  if (prompts.length > 0) throw new InputError(prompts);
  const command = PSQL_COMMAND.exec(bare);
  if (command)
    refuse(
      locate(command.index, command.index + command[0].length),
      `${shorten(command[0].split(" ")[0])} is a command of psql, not SQL`,
      "",
    );
  const sources = splitStatements(sql, locate);
  if (sources.length === 0) refuse(locate(0, sql.length), "there is no SQL statement here");
  return sources;
}

export function compileStatement(source: StatementSource, session: string): CompiledStatement {
  const compilation = new Compilation(source, session);
  const [first] = source.tokens;
  if (REPLICATION_COMMAND.test(first.text)) {
    compilation.uncovered(
      `the replication command ${first.text}`,
      source.rangeAt(0),
      "use the SQL functions, or a connect step",
    );
  }
  const { shape = () => ({ columns: [], rows: [] }), ...rest } = compileNode(
    source.parse(),
    compilation,
  );
  const { calls, needs, slots, columns } = compilation;
  return {
    statement: { text: source.text, range: source.range, calls, needs, shape, ...rest },
    slots,
    columns,
  };
}

function compileNode(node: Node, compilation: Compilation): Outcome {
  const { source } = compilation;
  if ("SelectStmt" in node) {
    // `SELECT f() CHECKPOINT` is valid SQL that names a column, and never what was meant.
    source.refuseRunOn(source.tokens.at(-1)!);
    return {
      tag: "SELECT",
      shape: compileSelect(node.SelectStmt, { compilation, relation: null, once: true }).run,
    };
  }
  if ("AlterSystemStmt" in node)
    return { tag: "ALTER SYSTEM", alters: compileAlterSystem(node.AlterSystemStmt, compilation) };
  if ("TransactionStmt" in node)
    return { tag: compileTransaction(node.TransactionStmt, compilation) };
  if ("CheckPointStmt" in node) {
    compilation.only(node.CheckPointStmt);
    compilation.call("ExecCheckpoint");
    return { tag: "CHECKPOINT" };
  }
  if ("DropdbStmt" in node) {
    compilation.only(node.DropdbStmt, "dbname", "missing_ok");
    const name = node.DropdbStmt.dbname!;
    compilation.call(
      "dropdb",
      plainName("database", { name, range: source.rangeOf(name) }),
      node.DropdbStmt.missing_ok ?? false,
    );
    return { tag: "DROP DATABASE" };
  }
  if ("InsertStmt" in node) compileInsert(node.InsertStmt, compilation);
  else if ("CreateStmt" in node) compileCreateTable(node.CreateStmt, compilation);
  else if ("DropStmt" in node && node.DropStmt.removeType === "OBJECT_TABLE")
    compileDropTable(node.DropStmt, compilation);
  else if ("VacuumStmt" in node && node.VacuumStmt.is_vacuumcmd)
    compileVacuum(node.VacuumStmt, compilation);
  else if ("DoStmt" in node) compileDoBlock(node.DoStmt, compilation);
  else refuseStatement(compilation);
  return { tag: commandName(source) };
}

function compileTransaction(node: TransactionStmt, compilation: Compilation): string {
  const [tag, call] = TRANSACTION_CALLS.get(node.kind ?? "") ?? [];
  if (!call)
    compilation.uncovered(/PREPARE/.test(node.kind ?? "") ? "prepared transactions" : "savepoints");
  if (node.options)
    compilation.uncovered("transaction modes", compilation.rangeOf(node.options[0]));
  compilation.only(node, "kind");
  compilation.call(call);
  return tag;
}

function commandName({ tokens }: StatementSource): string {
  const [first, ...rest] = tokens.map((token) => shorten(token.text).toUpperCase());
  if (!["CREATE", "ALTER", "DROP"].includes(first)) return first;
  return `${first} ${rest.find((word) => !["OR", "REPLACE", "UNIQUE", "TEMP", "TEMPORARY"].includes(word))}`;
}

function refuseStatement(compilation: Compilation): never {
  const name = commandName(compilation.source);
  const what = name === "CREATE TABLE" ? "CREATE TABLE AS" : name;
  compilation.uncovered(what, compilation.source.range, ADVICE.get(name));
}
