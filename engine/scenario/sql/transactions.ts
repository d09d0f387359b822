import type { A_Const, DefElem, Node, TransactionStmt } from "libpg-query";
import { refuse } from "../../core/diagnostics";
import type { Argument } from "../../core/program";
import type { Compilation } from "./compilation";

const LONGEST_GID = 199;

/** By kind: the statement's tag, its model function, and that function's arguments. */
const STATEMENTS: Record<string, (node: TransactionStmt) => [string, string, ...Argument[]]> = {
  BEGIN: () => ["BEGIN", "BeginTransactionBlock"],
  START: () => ["BEGIN", "BeginTransactionBlock"],
  COMMIT: () => ["COMMIT", "EndTransactionBlock"],
  ROLLBACK: () => ["ROLLBACK", "UserAbortTransactionBlock"],
  SAVEPOINT: (node) => ["SAVEPOINT", "DefineSavepoint", node.savepoint_name!],
  RELEASE: (node) => ["RELEASE", "ReleaseSavepoint", node.savepoint_name!],
  ROLLBACK_TO: (node) => ["ROLLBACK", "RollbackToSavepoint", node.savepoint_name!],
  PREPARE: ({ gid = "" }) => [
    "PREPARE TRANSACTION",
    "PrepareTransactionBlock",
    gid,
    gid.includes("_nodecode"),
  ],
  COMMIT_PREPARED: ({ gid = "" }) => ["COMMIT PREPARED", "FinishPreparedTransaction", gid, true],
  ROLLBACK_PREPARED: ({ gid = "" }) => [
    "ROLLBACK PREPARED",
    "FinishPreparedTransaction",
    gid,
    false,
  ],
};

function read(node: TransactionStmt): [string, string, ...Argument[]] {
  return STATEMENTS[node.kind!.slice("TRANS_STMT_".length)](node);
}

export function transactionTag(node: TransactionStmt): string {
  return read(node)[0];
}

export function compileTransaction(node: TransactionStmt, compilation: Compilation): void {
  compilation.only(node, "kind", "options", "savepoint_name", "gid");
  if ((node.gid?.length ?? 0) > LONGEST_GID)
    refuse(
      compilation.source.range,
      `a transaction's identifier has at most ${LONGEST_GID} characters`,
    );
  const [, call, ...args] = read(node);
  compilation.call(call, ...args);
  compileTransactionModes(node.options, compilation);
}

/** Of BEGIN or SET TRANSACTION. */
export function compileTransactionModes(modes: Node[] | undefined, compilation: Compilation): void {
  for (const mode of modes ?? []) {
    const { defname, arg } = (mode as { DefElem: DefElem }).DefElem;
    const { sval, ival } = (arg as { A_Const: A_Const }).A_Const;
    if (sval?.sval === "serializable")
      compilation.uncovered(
        "SERIALIZABLE",
        compilation.rangeOf(mode),
        "REPEATABLE READ holds a snapshot as long",
      );
    if (defname === "transaction_isolation")
      compilation.call("SetTransactionMode", true, sval?.sval === "repeatable read");
    if (defname === "transaction_read_only")
      compilation.call("SetTransactionMode", false, ival?.ival === 1);
  }
}
