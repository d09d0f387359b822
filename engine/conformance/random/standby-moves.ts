import type { Draft } from "./draft";
import { anyCheckpoint, hold, isHeld, release, releaseAll, SYNCER } from "./hold-moves";
import * as moves from "./moves";

export const STANDBY = "standby";
const SYNC = "SELECT pg_sync_replication_slots()";

export function sync(draft: Draft): void {
  draft.sql(SYNC, STANDBY, "sync");
  for (const slot of draft.slots.filter(
    ({ node, kind }) => node === "primary" && kind === "logical",
  )) {
    draft.slots.push({ ...slot, node: STANDBY });
  }
}

function heldSync(draft: Draft): void {
  if (isHeld(draft, "sync", STANDBY)) return release(draft);
  hold(draft, "sync", SYNCER, STANDBY);
  sync(draft);
}

export function createOnStandby(draft: Draft): void {
  const kind = draft.random.pick(["logical", "logical", "physical"] as const);
  draft.sql(moves.createSql(draft, STANDBY, kind), STANDBY, "creator");
  if (kind === "logical") moves.snapshot(draft);
}

export function useOnStandby(draft: Draft): void {
  const write = draft.random.pick([
    moves.advanceSql,
    moves.decodeSql,
    moves.decodeSql,
    moves.dropSql,
  ]);
  draft.sql(write(draft, STANDBY), STANDBY);
}

export function restartpoint(draft: Draft): void {
  if (draft.random.percent(75)) moves.checkpoint(draft);
  if (draft.random.percent(30)) anyCheckpoint(draft, STANDBY);
  else if (!isHeld(draft, "checkpointer", STANDBY)) draft.sql("CHECKPOINT", STANDBY, "c");
}

function toggle(setting: string, initially: boolean): moves.Move {
  return (draft) => {
    const changes = draft.steps.filter(({ set }) => Object.hasOwn(set ?? {}, setting)).length;
    draft.add({ set: { [setting]: (changes % 2 === 0) !== initially ? "on" : "off" } }, STANDBY);
  };
}

function lag(draft: Draft): void {
  const who = draft.random.pick(["walreceiver", "walreceiver", "startup"]);
  draft.add({ [isHeld(draft, who, STANDBY) ? "release" : "hold"]: who }, STANDBY);
}

export function removeRows(draft: Draft): void {
  moves.changeCatalog(draft);
  if (draft.random.percent(70)) moves.catchUp(draft);
  moves.vacuum(draft);
}

/** Its replay ends the database's sessions and slots, and waits for every process. */
export function dropDatabase(draft: Draft): void {
  const { random } = draft;
  const database = `d${draft.nextValue()}`;
  if (draft.steps.some((step) => "database" in step)) return;
  const inside = (sql: string, node: string): void =>
    draft.add({ session: database, database, sql }, node);
  inside(moves.createSql(draft, "primary", "logical", true), "primary");
  if (random.percent(50)) sync(draft);
  if (random.percent(50)) inside(moves.createSql(draft, STANDBY, "logical"), STANDBY);
  inside("\\q", "primary");
  draft.sql(`DROP DATABASE ${database}`);
}

export function promote(draft: Draft): void {
  releaseAll(draft);
  draft.sql("SELECT pg_promote()", STANDBY);
  draft.writer = STANDBY;
  draft.inTransaction.clear();
}

export const STANDBY_MOVES: moves.Moves = [
  [7, moves.create("logical", true)],
  [1, moves.create("logical")],
  [18, sync],
  [3, heldSync],
  [7, moves.insert],
  [7, moves.transaction],
  [5, moves.snapshot],
  [6, moves.decode],
  [8, moves.catchUp],
  [9, moves.writeWal],
  [9, restartpoint],
  [3, (draft: Draft): void => draft.sql(moves.dropSql(draft, "primary"))],
  [4, (draft: Draft): void => moves.setLimit(draft, STANDBY)],
  [2, moves.setLimit],
  [3, createOnStandby],
  [4, useOnStandby],
  [3, toggle("hot_standby_feedback", true)],
  [2, toggle("sync_replication_slots", false)],
  [3, removeRows],
  [2, lag],
  [4, release],
  [2, (draft: Draft): void => moves.failSaves(draft, STANDBY)],
  [3, (draft: Draft): void => moves.goDown(draft, STANDBY)],
  [1, (draft: Draft): void => (releaseAll(draft), moves.goDown(draft))],
  [3, (draft: Draft): void => moves.look(draft, STANDBY)],
];
