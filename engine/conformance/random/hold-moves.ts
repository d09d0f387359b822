import type { Draft } from "./draft";
import * as moves from "./moves";

export type Points = readonly (string | readonly string[])[];

/** Boundaries that the release binaries of 17 and 18 all keep. A stripped one lacks the static functions. */
const CHECKPOINTER: Points = [
  "CheckPointGuts",
  "CheckPointReplicationSlots",
  "after CheckPointReplicationSlots",
  "CheckPointBuffers",
  "KeepLogSeg",
  "after KeepLogSeg",
  "InvalidateObsoleteReplicationSlots",
  "after InvalidateObsoleteReplicationSlots",
  "RemoveOldXlogFiles",
  "ReplicationSlotMarkDirty",
  "ReplicationSlotSave",
  "SaveSlotToPath",
  "ReplicationSlotRelease",
];
const OWNER: Points = [
  "ReplicationSlotsComputeRequiredLSN",
  "XLogSetReplicationSlotMinimumLSN",
  "ReplicationSlotMarkDirty",
  "ReplicationSlotRelease",
];
const CREATOR: Points = [
  ...OWNER,
  "ReplicationSlotReserveWal",
  "after ReplicationSlotReserveWal",
  "ReplicationSlotSave",
];
const USER: Points = [...OWNER, "after ReplicationSlotAcquire", "ReplicationSlotSave"];
export const SYNCER: Points = [
  "after ReplicationSlotAcquire",
  "update_local_synced_slot",
  "update_and_persist_local_synced_slot",
  "ReplicationSlotSave",
  "ReplicationSlotRelease",
];

export function hold(draft: Draft, who: string, points: Points, node: string): void {
  const offered = points.filter((each) =>
    [each].flat().every((point) => draft.offers(point.replace("after ", ""))),
  );
  draft.add({ hold: who, at: draft.random.pick(offered), optional: true }, node);
}

export function holdCheckpoint(draft: Draft, node: string = draft.writer): void {
  hold(draft, "checkpointer", CHECKPOINTER, node);
  draft.sql("CHECKPOINT", node, "c");
}

function holdStatement(draft: Draft): void {
  const { random, writer } = draft;
  const reserve = (call: string): Points => {
    const window = ["ReplicationSlotReserveWal", `after ${call}`];
    return [...CREATOR, window, window, window];
  };
  const [points, write] = random.weighted<[Points, () => string]>([
    [3, [reserve("GetRedoRecPtr"), (): string => moves.createSql(draft, writer, "physical")]],
    [3, [reserve("GetXLogInsertRecPtr"), (): string => moves.createSql(draft, writer, "logical")]],
    [5, [USER, (): string => moves.advanceSql(draft, writer)]],
    [2, [USER, (): string => moves.decodeSql(draft, writer)]],
    [2, [CREATOR, (): string => moves.copySql(draft, writer)]],
    [1, [["after ReplicationSlotAcquire", OWNER[0]], (): string => moves.dropSql(draft, writer)]],
  ]);
  const session = random.pick(["s1", "s2"].filter((name) => !isHeld(draft, name, writer)));
  if (session === undefined) return release(draft);
  hold(draft, session, points, writer);
  draft.sql(write(), writer, session);
}

function holdsInForce(draft: Draft): { who: string; node: string }[] {
  let holds: { who: string; node: string }[] = [];
  for (const step of draft.steps) {
    const node = String(step.node ?? "primary");
    const ended = step.crash ?? step.restart;
    const named = step.hold ?? step.release;
    holds = holds.filter(
      (held) => held.node !== ended && (held.node !== node || held.who !== named),
    );
    if (step.hold !== undefined) holds.push({ who: String(step.hold), node });
  }
  return holds;
}

export function isHeld(draft: Draft, who: string, node: string): boolean {
  return holdsInForce(draft).some((held) => held.who === who && held.node === node);
}

export function release(draft: Draft): void {
  const held = draft.random.pick(holdsInForce(draft));
  if (held) draft.add({ release: held.who }, held.node);
}

export function releaseAll(draft: Draft): void {
  while (holdsInForce(draft).length > 0) release(draft);
}

/** Waiters that wake together take a lock in no fixed order, so one checkpoint runs at a time. */
export function anyCheckpoint(draft: Draft, node: string = draft.writer): void {
  if (isHeld(draft, "checkpointer", node)) draft.add({ release: "checkpointer" }, node);
  else if (draft.random.percent(55)) holdCheckpoint(draft, node);
  else draft.sql("CHECKPOINT", node, "c");
}

export const HOLD_MOVES: moves.Moves = [
  [16, holdStatement],
  [20, anyCheckpoint],
  [10, release],
  [16, moves.writeWal],
  [10, moves.advance],
  [4, moves.catchUp],
  [4, moves.create("physical")],
  [2, moves.create("logical")],
  [2, (draft: Draft): void => draft.sql(moves.dropSql(draft, draft.writer))],
  [4, moves.setLimit],
  [2, moves.failSaves],
  [3, (draft: Draft): void => void draft.steps.push({ crash: draft.writer })],
  [3, moves.look],
];
