import type { Command } from "../../core/program";
import { QUIT, type Statement } from "../scenario";
import { call } from "./calls";
import { type Survey, valuesOf } from "./survey";

const PREAMBLES = ["TransactionStmt", "VariableSetStmt", "VariableShowStmt"];
const ENDS_TRANSACTION = ["COMMIT", "ROLLBACK", "PREPARE TRANSACTION"];
const TAKES_SNAPSHOT = ["SELECT", "INSERT", "UPDATE", "DELETE", "DO"];

/** What exec_simple_query does around a statement. */
export function statementCommand(
  statement: Statement,
  process: number,
  surveyed: Survey,
  inWalSender: boolean,
): Command {
  const { tag, text, range } = statement;
  const { calls, shape } = surveyed.compiled.get(statement)!;
  if (tag === QUIT) return { process, calls, text, range };
  // A statement's snapshot matters only to VACUUM and to REPEATABLE READ. Otherwise it is left out of the state.
  const snapshot =
    TAKES_SNAPSHOT.includes(tag) &&
    ["ExecVacuum", "SetTransactionMode"].some((name) => surveyed.called.has(name));
  const timed = statement.tree !== null && valuesOf(surveyed, "statement_timeout").length > 0;
  const before = [
    ...(inWalSender ? [call("exec_replication_command", statement.tree ? null : text)] : []),
    ...(statement.tree ? [call("StartTransactionCommand")] : []),
    ...(timed ? [call("enable_statement_timeout")] : []),
    ...(ENDS_TRANSACTION.includes(tag) ? [] : [call("RejectIfAborted")]),
    ...(snapshot ? [call("GetTransactionSnapshot")] : []),
  ];
  return {
    process,
    calls: [
      ...before,
      ...calls,
      ...(timed ? [call("disable_all_timeouts")] : []),
      call("finish_xact_command"),
    ],
    text,
    range,
    mayEndEarly: tag === "DO",
    isPreamble: PREAMBLES.some((kind) => kind in (statement.tree ?? {})),
    shape: (outputs, variables) => shape(outputs.slice(before.length), variables),
  };
}
