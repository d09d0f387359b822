// What mails' recipes use beside slots: tables, savepoints, two-phase commit, commands and subscriptions.
import type { Draft } from "./draft";
import * as moves from "./moves";

export const SUBSCRIBER = "subscriber";
export const TABLE = "CREATE TABLE k (id int PRIMARY KEY, v text)";

function changeSql(draft: Draft): string {
  const { random } = draft;
  const [fresh, some] = [draft.nextValue(), 1 + random.below(6)];
  return random.weighted([
    [10, `INSERT INTO k VALUES (${fresh}, 'v${fresh}')`],
    [1, `INSERT INTO k (id) VALUES (${some})`],
    [4, `UPDATE k SET v = 'w${fresh}' WHERE id <= ${some}`],
    [2, `UPDATE k SET id = ${100 + fresh} WHERE id = ${some}`],
    [3, `DELETE FROM k WHERE id = ${some}`],
    [1, "TRUNCATE k"],
  ]);
}

function change(draft: Draft): void {
  draft.sql(changeSql(draft));
}

function withSavepoint(draft: Draft): void {
  const undo = draft.random.pick(["ROLLBACK TO s", "RELEASE s"]);
  const [first, second] = [changeSql(draft), changeSql(draft)];
  for (const sql of ["BEGIN", first, "SAVEPOINT s", second, undo, "COMMIT"]) draft.sql(sql);
}

function twoPhase(draft: Draft): void {
  const { random } = draft;
  const gid = `'g${draft.nextValue()}'`;
  for (const sql of ["BEGIN", changeSql(draft), `PREPARE TRANSACTION ${gid}`]) draft.sql(sql);
  if (random.percent(50)) draft.sql(moves.decodeSql(draft, draft.writer));
  if (random.percent(25)) moves.goDown(draft);
  draft.sql(`${random.pick(["COMMIT", "COMMIT", "ROLLBACK"])} PREPARED ${gid}`);
}

function command(draft: Draft): void {
  const { random, writer } = draft;
  const write = random.pick([
    (): string =>
      `CREATE_REPLICATION_SLOT ${draft.newSlot(writer, "physical")} PHYSICAL (RESERVE_WAL)`,
    (): string =>
      `CREATE_REPLICATION_SLOT ${draft.newSlot(writer, "logical")} LOGICAL test_decoding (SNAPSHOT 'nothing', TWO_PHASE)`,
    (): string => `ALTER_REPLICATION_SLOT ${draft.slot(writer)} (FAILOVER ${random.percent(70)})`,
    (): string => `READ_REPLICATION_SLOT ${draft.slot(writer)}`,
    (): string => `DROP_REPLICATION_SLOT ${draft.dropSlot(writer)}`,
  ]);
  draft.sql(write(), writer, "replication");
}

function advanceByVariable(draft: Draft): void {
  draft.sql("SELECT pg_current_wal_lsn() AS here \\gset");
  change(draft);
  draft.sql(`SELECT pg_replication_slot_advance('${draft.slot(draft.writer)}', :'here')`);
}

export const TABLE_MOVES: moves.Moves = [
  [30, change],
  [8, withSavepoint],
  [8, twoPhase],
  [12, command],
  [5, advanceByVariable],
  [16, moves.decode],
  [4, moves.writeWal],
  [4, moves.checkpoint],
  [4, moves.goDown],
];

export function readSubscriber(draft: Draft): void {
  draft.sql("SELECT id, v FROM k ORDER BY id", SUBSCRIBER);
}

function alter(draft: Draft): void {
  const action = draft.random.pick([
    ...["DISABLE", "DISABLE", "ENABLE", "ENABLE", "REFRESH PUBLICATION"],
    ...["SET (failover = true)", "SET (origin = none)"],
  ]);
  draft.sql(`ALTER SUBSCRIPTION sub ${action}`, SUBSCRIBER);
}

export const SUBSCRIPTION_MOVES: moves.Moves = [
  [30, change],
  [6, withSavepoint],
  [14, alter],
  [8, readSubscriber],
  [6, moves.look],
  [5, moves.goDown],
  [5, (draft: Draft): void => moves.goDown(draft, SUBSCRIBER)],
  [4, (draft: Draft): void => draft.sql("SELECT pg_drop_replication_slot('sub')")],
  [2, (draft: Draft): void => draft.sql("DROP SUBSCRIPTION sub", SUBSCRIBER)],
];
