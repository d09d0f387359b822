// Other orders of the recorded cases, with what gdb showed on the releases that each row names.

import { describe, expect, it } from "vitest";
import { judge } from "./testing";

/** The slot's fate, in the words of the tables below. */
async function fateOf(slot, steps, build) {
  const { nodes, log } = await judge(`title: An order\nsteps:\n${steps}`, build);
  const { wal_status, wal_present } = nodes.primary.slots.find((s) => s.slot_name === slot);
  const killed = log.some(({ message }) => message.startsWith("terminating process"));
  return `${killed ? "killed, " : ""}${wal_status}${wal_present === false ? " without WAL" : ""}`;
}

function table(releases, rows) {
  return rows.flatMap(([name, steps, ...fates]) =>
    releases.map((release, i) => [name, release, fates[i], steps]),
  );
}

describe("a reservation against a checkpoint", () => {
  const order = (creatorAt, checkpointerAt) => `
  - { hold: creator, at: [ReplicationSlotReserveWal, ${creatorAt}] }
  - { session: creator, sql: "SELECT pg_create_physical_replication_slot('s', true)" }
  - write_wal: 3
  ${checkpointerAt ? `- { hold: checkpointer, at: ${checkpointerAt} }` : ""}
  - { session: c, sql: CHECKPOINT }
  - release: creator
  - release: checkpointer`;

  // prettier-ignore
  it.each(table(["17.5", "17.7", "18.1", "17.8"], [
    ["the checkpoint ends first", order("after GetRedoRecPtr"), "reserved", "reserved", "reserved", "reserved"],
    ["the position is stored, not published", order("ReplicationSlotsComputeRequiredLSN"), "killed, lost", "killed, lost", "reserved", "reserved"],
    ["the checkpoint has not begun", order("after GetRedoRecPtr", "SyncPreCheckpoint"), "reserved", "reserved", "reserved", "reserved"],
  ]))("%s, on %s: %s", async (_name, release, fate, steps) => {
    expect(await fateOf("s", steps, release)).toBe(fate);
  });
});

describe("a stale minimum from the advance of a physical slot", () => {
  const steps = `
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - write_wal: 2
  - { hold: advancer, at: XLogSetReplicationSlotMinimumLSN }
  - { session: advancer, sql: "SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())" }
  - sql: SELECT pg_create_physical_replication_slot('s', true)
  - release: advancer
  - sql: CHECKPOINT`;

  it.each([
    ["17.5", "lost"],
    ["17.10", "lost"],
    ["18.6", "reserved"],
  ])("on %s: %s", async (release, fate) => expect(await fateOf("s", steps, release)).toBe(fate));
});

describe("after an invalidation that could not be saved", () => {
  const then = (...steps) => `
  - set: { max_slot_wal_keep_size: 1MB }
  - sql: ["SELECT pg_create_physical_replication_slot('p', true)", CHECKPOINT]
  - write_wal: 8
  - fail_saves: p
  - sql: CHECKPOINT
${steps.map((step) => `  - ${step}`).join("\n")}`;

  // prettier-ignore
  it.each(table(["17.10", "18.6"], [
    ["a crash at once", then("allow_saves: p", "crash: primary"), "lost", "lost"],
    ["a checkpoint and a crash", then("sql: CHECKPOINT", "crash: primary"), "lost", "lost"],
    ["a checkpoint and a clean restart", then("sql: CHECKPOINT", "restart: primary"), "unreserved without WAL", "unreserved without WAL"],
  ]))("%s, on %s: %s", async (_name, release, fate, steps) => {
    expect(await fateOf("p", steps, release)).toBe(fate);
  });
});
