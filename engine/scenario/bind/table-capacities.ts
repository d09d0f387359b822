// The sizes that follow from a scenario's tables, transactions and consumers.
import type { Call } from "../../core/program";
import { type Survey, callsOf, countCalls } from "./survey";

/** Those that the statements' `@wal` tags leave out: a record for each changed row, and sequences. */
export function rowRecords({ calls }: Survey): number {
  const passes = countCalls(calls, "ExecModifyTable") + Number(countSequences(calls) > 0);
  return passes * countCalls(calls, "ExecInsert");
}

function countSequences(calls: Call[]): number {
  return calls.filter((call) => call.function === "ATExecAddColumn" && call.args[6]).length;
}

export function tableCapacities(surveyed: Survey, walRecords: number): Record<string, number> {
  const { calls, statements, steps, scenario } = surveyed;
  const perStatement = statements.map((statement) => callsOf(surveyed, [statement]));
  /** The most that a CREATE TABLE has, and all that later statements add. */
  const grown = (name: string, least: number): number => {
    const counts = (creates: boolean): number[] =>
      perStatement
        .filter((each) => countCalls(each, "DefineRelation") > 0 === creates)
        .map((each) => countCalls(each, name));
    return counts(false).reduce((sum, count) => sum + count, Math.max(least, ...counts(true)));
  };
  const expressionSteps = perStatement.map(
    (each) => countCalls(each, "ExprEvalPushStep") / Math.max(1, countCalls(each, "ExecInsert")),
  );
  const connects = steps.flatMap((step) => (step.kind === "connect" ? step : []));
  const listPositions = [
    ...calls.map(({ args }) => args),
    ...connects.flatMap((step) => step.optionArguments),
  ]
    .filter(([name, on]) => name === "publication_names" && on === true)
    .map((args) => Number(args[3]) + 1);
  const watched = connects.filter(({ client }) => scenario.watchedClients.includes(client));
  const subscriptions = scenario.subscriptions.length;
  return {
    MAX_TABLES:
      countCalls(calls, "DefineRelation", "RenameRelation", "CreatePublication") +
      subscriptions +
      1,
    MAX_COLUMNS: grown("ATExecAddColumn", 1),
    MAX_UNIQUE_INDEXES: grown("ATExecAddIndex", 1),
    MAX_SEQUENCES: countSequences(calls),
    MAX_EXPRESSION_STEPS: Math.max(0, ...expressionSteps),
    MAX_SAVEPOINTS: countCalls(calls, "DefineSavepoint"),
    MAX_PREPARED_XACTS: countCalls(calls, "PrepareTransactionBlock") * Math.max(1, subscriptions),
    MAX_PUBLICATIONS: Math.max(countCalls(calls, "merge_publications"), ...listPositions),
    MAX_INBOXES: scenario.watchedClients.length + subscriptions,
    MAX_SENT_MESSAGES: walRecords * (watched.length + subscriptions),
  };
}
