import type {
  CheckPointStmt,
  CreatedbStmt,
  CreateExtensionStmt,
  DropdbStmt,
  FuncCall,
  Node,
  SelectStmt,
} from "libpg-query";
import { type Diagnostic, InputError, refuse, reject, shorten } from "../../core/diagnostics";
import type { Command } from "../../core/program";
import type { MissingName } from "../missing-name";
import { plainName } from "../names";
import { QUIT, type Statement } from "../scenario";
import { Compilation, type Context, notCovered, words } from "./compilation";
import { compileDoBlock } from "./do-block";
import { AGGREGATES } from "./functions";
import { EvaluationError } from "./primary-calls";
import {
  compileAlterPublication,
  compileCreatePublication,
  compileDropPublication,
} from "./publications";
import { REPLICATION_COMMAND, compileReplicationCommand } from "./replication-commands";
import { compileSelect } from "./select";
import { compileAlterSystem, compileSet, compileShow, withLabCommand } from "./setting-statements";
import { type Locate, StatementSource, splitStatements } from "./statement-source";
import {
  compileDelete,
  compileInsert,
  compileLock,
  compileTruncate,
  compileUpdate,
  compileVacuum,
} from "./tables/changes";
import {
  compileAlterSubscription,
  compileCreateSubscription,
  compileDropSubscription,
} from "./subscriptions";
import {
  compileAlterTable,
  compileCreateIndex,
  compileCreateTable,
  compileDropTable,
  compileRename,
} from "./tables/definitions";
import { compileTransaction, compileTransactionModes, transactionTag } from "./transactions";
import { storeRow } from "./variables";

type Shape = NonNullable<Command["shape"]>;

export interface CompiledStatement extends Pick<
  Compilation,
  "calls" | "slots" | "columns" | "settings" | "ignoredSettings" | "notes"
> {
  /** Makes the statement's result from the outputs of `calls`. */
  shape: Shape;
}

type Kind = Node extends infer Each ? (Each extends Node ? keyof Each : never) : never;
type Content<K extends Kind> = Extract<Node, Record<K, unknown>>[K];
/** Adds a statement's model calls. One that has rows returns their shape. */
type Reader<T> = (node: T, compilation: Compilation) => Shape | void;

/** The statements that the model covers, by the kind of their parse tree. */
const READERS: { [K in Kind]?: Reader<Content<K>> } = {
  AlterPublicationStmt: compileAlterPublication,
  AlterSubscriptionStmt: compileAlterSubscription,
  AlterSystemStmt: compileAlterSystem,
  AlterTableStmt: (node, compilation) =>
    node.objtype === "OBJECT_TABLE"
      ? compileAlterTable(node, compilation)
      : refuseStatement(compilation),
  CheckPointStmt: compileCheckpoint,
  CreatedbStmt: compileCreateDatabase,
  CreateExtensionStmt: compileCreateExtension,
  CreatePublicationStmt: compileCreatePublication,
  CreateStmt: compileCreateTable,
  CreateSubscriptionStmt: compileCreateSubscription,
  DeleteStmt: compileDelete,
  DoStmt: compileDoBlock,
  DropdbStmt: compileDropDatabase,
  DropStmt: (node, compilation) =>
    node.removeType === "OBJECT_TABLE"
      ? compileDropTable(node, compilation)
      : node.removeType === "OBJECT_PUBLICATION"
        ? compileDropPublication(node, compilation)
        : refuseStatement(compilation),
  DropSubscriptionStmt: compileDropSubscription,
  IndexStmt: compileCreateIndex,
  InsertStmt: compileInsert,
  LockStmt: compileLock,
  RenameStmt: (node, compilation) =>
    node.renameType === "OBJECT_TABLE" ||
    (node.renameType === "OBJECT_COLUMN" && node.relationType === "OBJECT_TABLE")
      ? compileRename(node, compilation)
      : compilation.uncovered("this RENAME"),
  SelectStmt: compileQuery,
  TransactionStmt: compileTransaction,
  TruncateStmt: compileTruncate,
  UpdateStmt: compileUpdate,
  VariableSetStmt: (node, compilation) =>
    node.name === "TRANSACTION"
      ? compileTransactionModes(node.args, compilation)
      : compileSet(node, compilation),
  VariableShowStmt: compileShow,
  VacuumStmt: (node, compilation) =>
    node.is_vacuumcmd ? compileVacuum(node, compilation) : refuseStatement(compilation),
};

const NO_ROWS: Shape = () => ({ columns: [], rows: [] });

/** `=>` is also SQL, so that prompt counts only before the first word of a statement. */
const PROMPT =
  /^[ \t]{0,80}[\w@:./[\]-]{0,80}(?:[=(-][*!?]?#|[=-][*!?]?>(?= *(?:select|checkpoint|begin|commit|rollback|insert|vacuum|alter|create|drop|do)\b)) */gim;
const GSET = /\\gset\b(?: +(\w+)(?= *$))?/gm;
const RECONNECT = /(?<=^ *|; *)\\(?:q|quit|c|connect)(?: +-)?(?= *$)/gm;
const PSQL_COMMAND = /(?<=^|[\s;)])\\[a-z]\w*.*$/m;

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
  const gsets = [...bare.matchAll(GSET)];
  const quits = [...bare.matchAll(RECONNECT)];
  const ended = (text: string): string =>
    [...gsets, ...quits].reduce(
      (done, { 0: { length }, index }) =>
        done.slice(0, index) + ";".padEnd(length) + done.slice(index + length),
      text,
    );
  const command = PSQL_COMMAND.exec(ended(bare));
  if (command)
    refuse(
      locate(command.index, command.index + command[0].length),
      `${shorten(command[0].split(" ")[0])} is a command of psql, not SQL${/^\\c(?:onnect)? /.test(command[0]) ? "; give another session its `database:`" : ""}`,
      "",
    );
  const sources = splitStatements(
    ended(sql),
    locate,
    new Map(gsets.map(({ 1: prefix = "", index }) => [index, prefix])),
  );
  for (const { 0: text, index } of quits) {
    const token = { text: QUIT, start: 0, end: QUIT.length, literal: false };
    sources.push(new StatementSource(QUIT, [token], () => locate(index, index + text.length)));
  }
  if (sources.length === 0) refuse(locate(0, sql.length), "there is no SQL statement here");
  return sources.sort(({ range: a }, { range: b }) => a.line - b.line || a.column - b.column);
}

/** The statement as a scenario has it. */
export function writtenText({ text, source: { gset } }: Statement): string {
  return gset === null ? text : `${text} \\gset ${gset}`.trimEnd();
}

/** Checks the syntax alone. */
export function parseStatement(source: StatementSource): Statement {
  const { text, range, tokens } = source;
  if (text === QUIT) return { text, range, tag: QUIT, source, tree: null, functions: [] };
  const tree = REPLICATION_COMMAND.test(tokens[0].text) ? null : source.parse();
  const harmless = tree && withLabCommand(tree, source);
  if (harmless) return parseStatement(splitStatements(harmless, () => range)[0]);
  // `SELECT f() CHECKPOINT` is valid SQL that names a column, and never what was meant.
  if (tree && "SelectStmt" in tree) source.refuseRunOn(tokens.at(-1)!);
  if (source.gset !== null && !(tree && "SelectStmt" in tree))
    refuse(range, "only a SELECT can end in \\gset");
  return { text, range, tag: tagOf(tree, source), source, tree, functions: functionsIn(tree) };
}

function tagOf(tree: Node | null, source: StatementSource): string {
  if (tree && "SelectStmt" in tree) return "SELECT";
  return tree && "TransactionStmt" in tree
    ? transactionTag(tree.TransactionStmt)
    : commandName(source);
}

function functionsIn(tree: unknown): Statement["functions"] {
  if (typeof tree !== "object" || tree === null) return [];
  const inner = Object.values(tree).flatMap(functionsIn);
  if (!("FuncCall" in tree)) return inner;
  const { funcname, args = [] } = tree.FuncCall as FuncCall;
  const texts = args.map((each) => ("A_Const" in each ? (each.A_Const.sval?.sval ?? null) : null));
  return [{ name: words(funcname).at(-1)!, args: texts }, ...inner];
}

export function compileStatement(
  { source, tree, tag }: Statement,
  context: Context,
): CompiledStatement {
  const compilation: Compilation = new Compilation(source, context);
  if (tag === QUIT) compilation.call("HandleTerminateMessage");
  const shape = tree
    ? compileTree(tree, compilation)
    : tag === QUIT
      ? NO_ROWS
      : compileReplicationCommand(compilation);
  const { calls, slots, columns, settings, ignoredSettings, notes } = compilation;
  return { calls, shape, slots, columns, settings, ignoredSettings, notes };
}

/** In place of a statement with a name that only another build has. */
export function failingStatement({ answer }: MissingName, slots: string[]): CompiledStatement {
  const calls = [{ function: "RejectStatement", args: [answer.code, answer.message] }];
  const notes = [`On this build a statement fails as on a server: ${answer.message}.`];
  return { calls, shape: NO_ROWS, slots, columns: [], settings: [], ignoredSettings: [], notes };
}

function onlyScansChanges({ fromClause = [], targetList }: SelectStmt): boolean {
  const [item, second] = fromClause;
  if (!item || second || !("RangeFunction" in item)) return false;
  const isAggregate = functionsIn(targetList).some(({ name }) => AGGREGATES.has(name));
  return !isAggregate && /^pg_logical_slot_\w+_changes$/.test(functionsIn(item)[0]?.name ?? "");
}

function compileQuery(node: SelectStmt, compilation: Compilation): Shape {
  const scope = { compilation, relation: null, once: true };
  const { gset } = compilation.source;
  if (onlyScansChanges(node)) compilation.call("BeginFunctionScan");
  const { run } = compileSelect(node, scope, gset);
  return (outputs, variables) => {
    try {
      compilation.values = variables;
      const result = run(outputs);
      if (gset !== null) storeRow(variables, gset, result);
      return result;
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      const { code, message, hint } = error;
      return { columns: [], rows: [], error: { code, message, hint } };
    }
  };
}

function compileCreateExtension(node: CreateExtensionStmt, compilation: Compilation): void {
  compilation.only(node, "extname", "if_not_exists");
  const name = node.extname!;
  const functions = [...compilation.context.catalog.functions.values()].flat();
  const extensions = new Set(functions.flatMap(({ extension }) => extension ?? []));
  if (!extensions.has(name))
    reject(
      notCovered("the extension", { name, range: compilation.source.rangeOf(name) }, extensions),
    );
  compilation.call("CreateExtension", name, `extension ${name}`, node.if_not_exists ?? false);
}

function compileCheckpoint(node: CheckPointStmt, compilation: Compilation): void {
  compilation.only(node);
  compilation.call("ExecCheckpoint");
}

function compileCreateDatabase(node: CreatedbStmt, compilation: Compilation): void {
  compilation.only(node, "dbname");
  compilation.notes.push(
    "CREATE DATABASE does nothing: the database exists from the start, with a table t.",
  );
}

function compileDropDatabase(node: DropdbStmt, compilation: Compilation): void {
  compilation.only(node, "dbname", "missing_ok");
  const name = node.dbname!;
  compilation.call(
    "dropdb",
    plainName("database", { name, range: compilation.source.rangeOf(name) }),
    node.missing_ok ?? false,
  );
}

function compileTree(tree: Node, compilation: Compilation): Shape {
  const [[kind, node]] = Object.entries(tree) as [Kind, unknown][];
  const read = (READERS[kind] as Reader<unknown> | undefined) ?? refuseStatement(compilation);
  return read(node, compilation) ?? NO_ROWS;
}

function commandName({ tokens }: StatementSource): string {
  const [first, ...rest] = tokens.map((token) => shorten(token.text).toUpperCase());
  if (!["CREATE", "ALTER", "DROP"].includes(first)) return first;
  return `${first} ${rest.find((word) => !["OR", "REPLACE", "UNIQUE", "TEMP", "TEMPORARY"].includes(word))}`;
}

function refuseStatement(compilation: Compilation): never {
  const name = commandName(compilation.source);
  const what = name === "CREATE TABLE" ? "CREATE TABLE AS" : name;
  compilation.uncovered(what);
}
