import type { Draft } from "./draft";
import { hold, holdCheckpoint, isHeld, release, SYNCER, type Points } from "./hold-moves";
import * as moves from "./moves";
import * as standby from "./standby-moves";

const { STANDBY } = standby;

const INVALIDATOR: Points = [
  "ReplicationSlotMarkDirty",
  "ReplicationSlotSave",
  "ReplicationSlotRelease",
];
const FIRST_SYNC: Points = [
  "ReplicationSlotCreate",
  "after ReplicationSlotCreate",
  "ReplicationSlotsComputeRequiredLSN",
  "XLogSetReplicationSlotMinimumLSN",
];

function holdOrRelease(draft: Draft, who: string, points: Points): boolean {
  const held = isHeld(draft, who, STANDBY);
  if (held) draft.add({ release: who }, STANDBY);
  else hold(draft, who, points, STANDBY);
  return !held;
}

function holdSyncer(draft: Draft): void {
  const hasWorker = draft.steps.some(({ set }) =>
    Object.hasOwn(set ?? {}, "sync_replication_slots"),
  );
  if (hasWorker) holdOrRelease(draft, "slotsync", SYNCER);
  else if (holdOrRelease(draft, "sync", [...SYNCER, ...FIRST_SYNC])) standby.sync(draft);
}

/** Enough WAL, and a checkpoint after it, for a restartpoint to remove something. */
function outrunSlots(draft: Draft): void {
  const { random } = draft;
  draft.add({ write_wal: 2 + random.below(5) });
  if (random.percent(40)) moves.catchUp(draft);
  moves.checkpoint(draft);
  if (random.percent(55)) draft.add({ set: { max_slot_wal_keep_size: "1MB" } }, STANDBY);
  if (isHeld(draft, "checkpointer", STANDBY)) draft.add({ release: "checkpointer" }, STANDBY);
  else if (random.percent(65)) holdCheckpoint(draft, STANDBY);
  else draft.sql("CHECKPOINT", STANDBY, "c");
}

function conflictWithVacuum(draft: Draft): void {
  if (draft.random.percent(40)) holdOrRelease(draft, "startup", INVALIDATOR);
  draft.add({ set: { hot_standby_feedback: "off" } }, STANDBY);
  standby.removeRows(draft);
  if (draft.random.percent(70)) draft.add({ set: { hot_standby_feedback: "on" } }, STANDBY);
}

export function lowerWalLevel(draft: Draft): void {
  for (const { name } of draft.slots.filter(({ node }) => node === "primary"))
    draft.sql(`SELECT pg_drop_replication_slot('${name}')`);
  if (draft.random.percent(50)) holdOrRelease(draft, "startup", INVALIDATOR);
  draft.add({ set: { wal_level: "replica" } });
  draft.steps.push({ restart: "primary" });
  moves.look(draft, STANDBY);
}

export const CONFLICT_MOVES: moves.Moves = [
  [16, outrunSlots],
  [12, holdSyncer],
  [10, standby.sync],
  [10, standby.createOnStandby],
  [5, standby.useOnStandby],
  [5, conflictWithVacuum],
  [8, release],
  [6, moves.catchUp],
  [4, moves.create("logical", true)],
  [3, moves.insert],
  [3, moves.setLimit],
  [2, (draft: Draft): void => draft.sql(moves.dropSql(draft, "primary"))],
  [3, (draft: Draft): void => moves.failSaves(draft, STANDBY)],
  [4, (draft: Draft): void => moves.look(draft, STANDBY)],
];

/** The standby is away, in either of two ways, while the primary goes on. */
function absence(draft: Draft): void {
  const { random } = draft;
  const [leave, comeBack] = random.pick([
    ["stop", "start"],
    ["partition", "heal"],
  ]);
  draft.steps.push({ [leave]: STANDBY });
  const meanwhile = [moves.writeWal, moves.writeWal, moves.checkpoint, moves.insert, moves.catchUp];
  for (let left = 1 + random.below(4); left > 0; left--) random.pick(meanwhile)(draft);
  if (random.percent(30)) draft.sql(moves.decodeSql(draft, "primary"), "primary", "reader");
  draft.steps.push({ [comeBack]: STANDBY });
}

function consume(draft: Draft): void {
  draft.add({ connect: "app", slot: draft.slot("primary", "logical") });
  moves.insert(draft);
  if (draft.random.percent(50)) moves.snapshot(draft);
  draft.add({ ack: "app" });
  draft.add({ disconnect: "app" });
}

export const TOPOLOGY_MOVES: moves.Moves = [
  [14, absence],
  [12, standby.sync],
  [8, consume],
  [6, moves.insert],
  [6, moves.transaction],
  [5, moves.decode],
  [5, moves.catchUp],
  [5, standby.restartpoint],
  [4, moves.setLimit],
  [3, moves.goDown],
];
