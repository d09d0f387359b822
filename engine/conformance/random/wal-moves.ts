// What waits for WAL, keeps it or removes it beside slots: synchronous commit, the archive, max_wal_size.
import type { Draft } from "./draft";
import * as moves from "./moves";
import * as standby from "./standby-moves";

const { STANDBY } = standby;

export const STANDBY_NAMES = [
  ...["standby", "standby", "*", "app", "nobody", "", "app, standby"],
  ...["ANY 1 (standby, app)", "ANY 2 (standby, app)", "FIRST 2 (standby, app)"],
];

/** Whether the first of two steps that undo each other came last. */
function isInForce(draft: Draft, step: string, undo: string): boolean {
  return draft.steps.findLast((each) => step in each || undo in each)?.[step] !== undefined;
}

/** Each has a session of its own, as it may never return. */
function commit(draft: Draft): void {
  const { random } = draft;
  const value = draft.nextValue();
  const level = random.pick(["local", "remote_write", "remote_apply", "remote_apply"]);
  if (random.percent(35)) draft.sql(`SET synchronous_commit = ${level}`, "primary", `w${value}`);
  const insert = `INSERT INTO t VALUES (${value})`;
  const finish = `${random.pick(["COMMIT", "ROLLBACK"])} PREPARED 'g${value}'`;
  const sql = random.weighted([
    [8, insert],
    [2, `BEGIN; ${insert}; PREPARE TRANSACTION 'g${value}'; ${finish}`],
    [1, `CREATE TABLE u${value} (i int)`],
    [1, "SELECT pg_current_xact_id() IS NOT NULL"],
    [1, `SELECT pg_logical_emit_message(${random.percent(50)}, 'p', 'm') IS NOT NULL`],
  ]);
  draft.sql(sql, "primary", `w${value}`);
}

function endWaits(draft: Draft): void {
  const verb = draft.random.pick(["cancel", "cancel", "terminate"]);
  draft.sql(`SELECT pg_${verb}_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`);
}

function comeOrGo(draft: Draft): void {
  const [leave, comeBack] = isInForce(draft, "stop", "start")
    ? ["start", "start"]
    : isInForce(draft, "partition", "heal")
      ? ["heal", "heal"]
      : ["stop", "partition"];
  draft.steps.push({ [draft.random.pick([leave, comeBack])]: STANDBY });
}

function useClient(draft: Draft): void {
  if (!isInForce(draft, "connect", "disconnect"))
    draft.add({ connect: "app", slot: draft.slot("primary") });
  else draft.add({ [draft.random.pick(["ack", "ack", "ack", "disconnect"])]: "app" });
}

function pauseOrResume(draft: Draft): void {
  draft.sql(`SELECT pg_wal_replay_${draft.random.pick(["pause", "resume"])}()`, STANDBY);
}

function nameStandbys(draft: Draft): void {
  draft.add({ set: { synchronous_standby_names: draft.random.pick(STANDBY_NAMES) } });
}

export const SYNCHRONOUS_MOVES: moves.Moves = [
  [26, commit],
  [12, comeOrGo],
  [16, useClient],
  [8, nameStandbys],
  [6, endWaits],
  [4, pauseOrResume],
  [
    4,
    (draft: Draft): void => draft.sql(moves.createSql(draft, "primary", "logical"), "primary", "c"),
  ],
  [6, moves.decode],
  [2, moves.checkpoint],
];

export const ARCHIVE = "cp %p /archive/%f";
export const RESTORE = "cp /archive/%f %p";

function setArchiveCommand(draft: Draft): void {
  draft.add({ set: { archive_command: draft.random.pick([ARCHIVE, ARCHIVE, "false", ""]) } });
}

function outrunStandby(draft: Draft): void {
  draft.steps.push({ stop: STANDBY });
  if (draft.random.percent(50)) moves.insert(draft);
  moves.writeWal(draft);
  if (draft.random.percent(80)) moves.checkpoint(draft);
  draft.steps.push({ start: STANDBY });
  draft.sql("SELECT i FROM t ORDER BY i", STANDBY);
}

export const ARCHIVE_MOVES: moves.Moves = [
  [14, outrunStandby],
  [10, setArchiveCommand],
  [12, moves.writeWal],
  [10, moves.checkpoint],
  [6, moves.insert],
  [5, moves.setLimit],
  [5, moves.catchUp],
  [6, standby.sync],
  [4, standby.dropDatabase],
  [4, standby.restartpoint],
  [3, moves.goDown],
  [3, moves.look],
];

export const WAL_SIZES = ["2MB", "3MB", "4MB", "6MB"];

function setWalSize(draft: Draft): void {
  const node = draft.random.pick(["primary", STANDBY]);
  draft.add({ set: { max_wal_size: draft.random.pick(WAL_SIZES) } }, node);
}

export const WAL_SIZE_MOVES: moves.Moves = [
  [30, moves.writeWal],
  [6, setWalSize],
  [6, moves.setLimit],
  [4, (draft: Draft): void => moves.setLimit(draft, STANDBY)],
  [8, moves.advance],
  [4, moves.create("physical")],
  [5, standby.createOnStandby],
  [3, moves.checkpoint],
  [3, moves.goDown],
  [6, moves.look],
  [4, (draft: Draft): void => moves.look(draft, STANDBY)],
];
