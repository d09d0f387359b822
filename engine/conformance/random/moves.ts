import type { Draft, SlotKind } from "./draft";

export type Move = (draft: Draft) => void;
export type Moves = [weight: number, move: Move][];

export function createSql(draft: Draft, node: string, kind: SlotKind, failover = false): string {
  const { random } = draft;
  const name = draft.newSlot(node, kind);
  const temporary = random.percent(failover ? 3 : 15) ? ", temporary => true" : "";
  return kind === "physical"
    ? `SELECT pg_create_physical_replication_slot('${name}', ${random.percent(85)}${temporary})`
    : `SELECT pg_create_logical_replication_slot('${name}', 'test_decoding'${temporary}${failover ? ", failover => true" : ""})`;
}

export function advanceSql(draft: Draft, node: string, slot: string = draft.slot(node)): string {
  return `SELECT pg_replication_slot_advance('${slot}', ${draft.position(node)})`;
}

export function decodeSql(draft: Draft, node: string): string {
  const { random } = draft;
  const limit = random.percent(12) ? 1 + random.below(3) : "NULL";
  const verb = random.pick(["get", "get", "peek"]);
  return `SELECT data FROM pg_logical_slot_${verb}_changes('${draft.slot(node, "logical")}', NULL, ${limit})`;
}

export function copySql(draft: Draft, node: string): string {
  const kind = draft.random.pick(draft.slots)?.kind ?? "physical";
  const source = draft.slot(node, kind);
  const temporary = draft.random.pick(["", "", ", true", ", false"]);
  return `SELECT pg_copy_${kind}_replication_slot('${source}', '${draft.newSlot(node, kind)}'${temporary})`;
}

export function dropSql(draft: Draft, node: string): string {
  return `SELECT pg_drop_replication_slot('${draft.dropSlot(node)}')`;
}

export function create(kind: SlotKind, failover = false): Move {
  return (draft) => {
    // A logical slot waits for open transactions, which the main session should not.
    const waits = kind === "logical" && draft.inTransaction.size > 0;
    const session = waits || draft.random.percent(15) ? "other" : "main";
    draft.sql(createSql(draft, draft.writer, kind, failover), draft.writer, session);
  };
}

export function checkpoint(draft: Draft): void {
  draft.sql("CHECKPOINT");
}

export function writeWal(draft: Draft): void {
  draft.add({ write_wal: draft.random.pick([1, 1, 2, 2, 3, 4, 6]) });
}

export function snapshot(draft: Draft): void {
  draft.sql("SELECT pg_log_standby_snapshot()");
}

export function advance(draft: Draft): void {
  draft.sql(advanceSql(draft, draft.writer));
}

export function insert(draft: Draft): void {
  draft.sql(`INSERT INTO t VALUES (${draft.nextValue()})`);
}

export function decode(draft: Draft): void {
  if (draft.has(draft.writer, "logical")) draft.sql(decodeSql(draft, draft.writer));
  else create("logical")(draft);
}

export function transaction(draft: Draft): void {
  const { random, inTransaction, writer } = draft;
  const session = random.pick(["t1", "t2"]);
  if (inTransaction.has(session) && random.percent(75)) {
    inTransaction.delete(session);
    return draft.sql(random.pick(["COMMIT", "COMMIT", "ROLLBACK"]), writer, session);
  }
  if (!inTransaction.has(session)) draft.sql("BEGIN", writer, session);
  inTransaction.add(session);
  draft.sql(`INSERT INTO t VALUES (${draft.nextValue()})`, writer, session);
}

export function changeCatalog(draft: Draft): void {
  draft.sql("CREATE TABLE u (i int)");
  draft.sql("DROP TABLE u");
}

export function vacuum(draft: Draft): void {
  draft.sql("VACUUM pg_class");
}

/** What it takes for a logical slot's restart_lsn and catalog_xmin to move. */
export function catchUp(draft: Draft): void {
  const slot = draft.slot(draft.writer, "logical");
  for (let round = draft.random.below(2); round < 2; round++) {
    snapshot(draft);
    draft.sql(advanceSql(draft, draft.writer, slot));
  }
}

export function setLimit(draft: Draft, node: string = draft.writer): void {
  const setting = draft.random.percent(80)
    ? { max_slot_wal_keep_size: draft.random.pick([-1, 0, "1MB", "1MB", "2MB", "4MB"]) }
    : { wal_keep_size: draft.random.pick([0, "1MB", "3MB"]) };
  draft.add({ set: setting }, node);
}

export function failSaves(draft: Draft, node: string = draft.writer): void {
  const failing = draft.steps.findLast((step) => "fail_saves" in step || "allow_saves" in step);
  if (failing?.fail_saves !== undefined && draft.random.percent(60)) {
    draft.add({ allow_saves: failing.fail_saves }, String(failing.node ?? "primary"));
  } else if (draft.has(node) && !draft.slotOrderIsUnknown(node)) {
    // Outside SQL, a slot that nothing creates is refused as a misspelling.
    const { name } = draft.random.pick(draft.slots.filter((slot) => slot.node === node));
    draft.add({ fail_saves: name }, node);
  }
}

export function goDown(draft: Draft, node: string = draft.writer): void {
  draft.steps.push({ [draft.random.pick(["crash", "crash", "restart"])]: node });
  if (node === draft.writer) draft.inTransaction.clear();
}

export function look(draft: Draft, node: string = draft.writer): void {
  const columns = "slot_name, active, temporary, wal_status, invalidation_reason";
  draft.sql(`SELECT ${columns} FROM pg_replication_slots`, node);
}

export const SLOT_MOVES: Moves = [
  [8, create("physical")],
  [6, create("logical")],
  [14, writeWal],
  [14, checkpoint],
  [12, advance],
  [4, snapshot],
  [5, (draft: Draft): void => draft.sql(copySql(draft, draft.writer))],
  [4, (draft: Draft): void => draft.sql(dropSql(draft, draft.writer))],
  [7, setLimit],
  [6, failSaves],
  [6, goDown],
  [4, look],
  [3, decode],
];

export const DECODING_MOVES: Moves = [
  [5, create("logical")],
  [12, insert],
  [18, transaction],
  [14, decode],
  [9, snapshot],
  [5, advance],
  [5, catchUp],
  [6, writeWal],
  [6, checkpoint],
  [3, changeCatalog],
  [2, vacuum],
  [3, (draft: Draft): void => draft.sql(copySql(draft, draft.writer))],
  [2, failSaves],
  [5, goDown],
  [2, setLimit],
];
