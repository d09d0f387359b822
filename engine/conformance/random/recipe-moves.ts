// What mails' recipes use beside slots: tables, savepoints, two-phase commit, commands and subscriptions.
import type { Draft } from "./draft";
import * as moves from "./moves";
import { promote, STANDBY, sync } from "./standby-moves";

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

function twoPhase(decode: moves.Move): moves.Move {
  return (draft) => {
    const { random } = draft;
    const gid = `'g${draft.nextValue()}'`;
    for (const sql of ["BEGIN", changeSql(draft), `PREPARE TRANSACTION ${gid}`]) draft.sql(sql);
    if (random.percent(50)) decode(draft);
    if (random.percent(25)) moves.goDown(draft);
    draft.sql(`${random.pick(["COMMIT", "COMMIT", "ROLLBACK"])} PREPARED ${gid}`);
  };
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
  [8, twoPhase(moves.decode)],
  [12, command],
  [5, advanceByVariable],
  [16, moves.decode],
  [4, moves.writeWal],
  [4, moves.checkpoint],
  [4, moves.goDown],
];

export function createPgoutputSlot(draft: Draft): void {
  const name = draft.newSlot(draft.writer, "logical");
  const twoPhase = draft.random.percent(30);
  draft.sql(`SELECT pg_create_logical_replication_slot('${name}', 'pgoutput', false, ${twoPhase})`);
}

/** Only a message's kind is read, as the rest holds positions, times and OIDs. */
export function decodeBinary(draft: Draft): void {
  const { random } = draft;
  const options = [
    `'proto_version', '${random.pick([1, 1, 3, 4, 4])}'`,
    `'publication_names', '${random.pick(["pub", "pub", "pub", "pub,late", "late"])}'`,
    ...["messages", "two_phase", "streaming"].flatMap((name) =>
      random.percent(15) ? `'${name}', 'on'` : [],
    ),
  ];
  const verb = random.pick(["get", "get", "peek"]);
  const limit = random.percent(12) ? 1 + random.below(3) : "NULL";
  const source = `pg_logical_slot_${verb}_binary_changes('${draft.slot(draft.writer)}', NULL, ${limit}, ${options.join(", ")})`;
  draft.sql(`SELECT chr(get_byte(data, 0)) FROM ${source}`);
}

function changeDefinition(draft: Draft): void {
  const { random } = draft;
  const publish = random.pick(["insert", "insert, update", "update, delete, truncate"]);
  draft.sql(
    random.pick([
      ...["CREATE PUBLICATION late FOR ALL TABLES", "CREATE PUBLICATION late FOR TABLE t"],
      ...["DROP PUBLICATION late", `ALTER PUBLICATION pub SET (publish = '${publish}')`],
      `ALTER PUBLICATION pub ${random.pick(["ADD", "DROP", "SET"])} TABLE ${random.pick(["k", "t"])}`,
      `ALTER TABLE k REPLICA IDENTITY ${random.pick(["FULL", "NOTHING", "DEFAULT"])}`,
      `ALTER TABLE k ADD COLUMN c${draft.nextValue()} int`,
    ]),
  );
}

function emitMessage(draft: Draft): void {
  draft.sql(`SELECT pg_logical_emit_message(${draft.random.percent(50)}, 'p', 'm') IS NOT NULL`);
}

/** The check has the lab keep what the client gets, which is compared whatever the check expects. */
function stream(draft: Draft): void {
  const { random } = draft;
  const options = { proto_version: 4, publication_names: "pub", messages: random.percent(50) };
  const kind = random.percent(10) ? { kind: "physical" } : { kind: "logical", options };
  draft.add({ connect: "app", slot: draft.slot(draft.writer), ...kind });
  change(draft);
  if (random.percent(60))
    draft.add({ ack: "app", position: random.pick(["received", "last-change"]) });
  draft.add({ disconnect: "app" });
  draft.add({ check: { received: { app: [] } } });
}

export const PGOUTPUT_MOVES: moves.Moves = [
  [8, stream],
  [30, change],
  [6, moves.insert],
  [5, withSavepoint],
  [5, twoPhase(decodeBinary)],
  [14, changeDefinition],
  [4, emitMessage],
  [20, decodeBinary],
  [4, advanceByVariable],
  [2, createPgoutputSlot],
  [3, moves.goDown],
];

export function readSubscriber(draft: Draft): void {
  draft.sql("SELECT id, v FROM k ORDER BY id", SUBSCRIBER);
}

function countPrepared(draft: Draft): void {
  draft.sql("SELECT count(*) > 0, bool_or(gid ~ '^pg_gid_') FROM pg_prepared_xacts", SUBSCRIBER);
}

function alter(draft: Draft): void {
  const action = draft.random.pick([
    ...["DISABLE", "DISABLE", "ENABLE", "ENABLE", "REFRESH PUBLICATION"],
    ...["SET (failover = true)", "SET (origin = none)"],
    `SET (two_phase = ${draft.random.percent(70)})`,
  ]);
  draft.sql(`ALTER SUBSCRIPTION sub ${action}`, SUBSCRIBER);
}

export const SUBSCRIPTION_MOVES: moves.Moves = [
  [30, change],
  [6, withSavepoint],
  [8, twoPhase((draft) => draft.random.pick([alter, countPrepared])(draft))],
  [14, alter],
  [8, readSubscriber],
  [6, moves.look],
  [5, moves.goDown],
  [5, (draft: Draft): void => moves.goDown(draft, SUBSCRIBER)],
  [4, (draft: Draft): void => draft.sql("SELECT pg_drop_replication_slot('sub')")],
  [2, (draft: Draft): void => draft.sql("DROP SUBSCRIPTION sub", SUBSCRIBER)],
];

/** A value that one node gives and another takes. */
function compareNodes(draft: Draft): void {
  draft.sql("SELECT count(*) AS n, pg_current_wal_lsn() AS lsn FROM k \\gset p_");
  draft.sql("SELECT pg_last_wal_replay_lsn() >= :'p_lsn'", STANDBY);
  draft.sql("SELECT CASE WHEN count(*) = :p_n THEN 'level' ELSE 'behind' END FROM k", SUBSCRIBER);
}

function loseStandby(draft: Draft): void {
  const [leave, comeBack] = draft.random.pick([
    ["stop", "start"],
    ["partition", "heal"],
  ]);
  draft.steps.push({ [leave]: STANDBY });
  change(draft);
  readSubscriber(draft);
  draft.steps.push({ [comeBack]: STANDBY });
}

export const FAILOVER_MOVES: moves.Moves = [
  [26, change],
  [14, sync],
  [8, loseStandby],
  [6, alter],
  [6, compareNodes],
  [5, moves.snapshot],
  [3, moves.checkpoint],
  [4, (draft: Draft): void => moves.look(draft, STANDBY)],
  [3, (draft: Draft): void => moves.goDown(draft, draft.random.pick([STANDBY, SUBSCRIBER]))],
];

export function failOver(draft: Draft): void {
  const { random } = draft;
  const disable = random.percent(60);
  if (random.percent(70)) sync(draft);
  if (disable) draft.sql("ALTER SUBSCRIPTION sub DISABLE", SUBSCRIBER);
  if (random.percent(20)) draft.steps.push({ partition: STANDBY });
  if (random.percent(50)) change(draft);
  if (random.percent(70)) draft.steps.push({ stop: "primary" });
  promote(draft);
  if (random.percent(50)) change(draft);
  draft.sql("ALTER SUBSCRIPTION sub CONNECTION 'host=standby'", SUBSCRIBER);
  if (disable) draft.sql("ALTER SUBSCRIPTION sub ENABLE", SUBSCRIBER);
  change(draft);
}
