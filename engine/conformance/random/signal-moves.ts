import type { Draft } from "./draft";
import { isHeld } from "./hold-moves";
import * as moves from "./moves";

/** Outside critical sections, where a server turns an ERROR into a PANIC. */
const FAILING = [
  "ReplicationSlotSave",
  "ReplicationSlotMarkDirty",
  "ReplicationSlotsComputeRequiredLSN",
];

function anyStatement(draft: Draft): string {
  const { random, writer } = draft;
  return random.pick([
    (): string => moves.createSql(draft, writer, "physical"),
    (): string => moves.createSql(draft, writer, "logical"),
    (): string => moves.advanceSql(draft, writer),
    (): string => moves.decodeSql(draft, writer),
    (): string => moves.copySql(draft, writer),
  ])();
}

function signal(draft: Draft): void {
  const sessions = ["s1", "s2", "other", "c"];
  const held = sessions.filter((name) => isHeld(draft, name, draft.writer));
  const session = draft.random.pick(held.length > 0 ? held : sessions);
  // An idle session learns of its end only from its next statement, at no fixed point of it.
  const verb = held.length > 0 ? draft.random.pick(["terminate", "cancel"]) : "cancel";
  draft.sql(
    `SELECT pg_${verb}_backend(pid) FROM pg_stat_activity WHERE application_name = '${session}'`,
  );
}

function failStatement(draft: Draft): void {
  draft.add({ fail: "f", at: draft.random.pick(FAILING), optional: true });
  draft.sql(anyStatement(draft), draft.writer, "f");
}

function inBlock(draft: Draft): void {
  const { random, writer } = draft;
  draft.sql("BEGIN", writer, "b");
  if (random.percent(40)) draft.sql(`INSERT INTO t VALUES (${draft.nextValue()})`, writer, "b");
  draft.sql(anyStatement(draft), writer, "b");
  draft.sql(random.pick(["COMMIT", "ROLLBACK"]), writer, "b");
}

export const SIGNAL_MOVES: moves.Moves = [
  [22, signal],
  [16, failStatement],
  [8, inBlock],
  [4, moves.insert],
  [4, moves.decode],
];
