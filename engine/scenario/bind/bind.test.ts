import { describe, expect, it } from "vitest";
import { judge } from "../../conformance/cases/testing";

const STANDBY = "nodes: { primary: {}, standby: { follows: primary } }";
const SLOT = `{ sql: "SELECT pg_create_physical_replication_slot('p', true)" }`;
const run = (steps, nodes = "") =>
  judge(`title: A test\n${nodes}\nsteps: [${steps.join(", ")}]`, "master");

describe("a hold of a process that the node lacks says what to do", () => {
  it.each([
    ["{ hold: walreceiver }", STANDBY, 'has no walreceiver; add "node: standby"'],
    ["{ hold: slotsync }", "", "has no slotsync; add a node that follows it"],
    ["{ hold: walsender, node: standby }", STANDBY, 'add "node: primary"'],
    ["{ hold: walsender }", "", "nothing streams from it"],
  ])("%s", (step, nodes, advice) => expect(run([step], nodes)).rejects.toThrow(advice));
});

it("takes `walsender` for the only client's", async () => {
  const { holds } = await run([
    SLOT,
    "{ hold: walsender, at: ReplicationSlotAcquire }",
    "{ connect: receiver, slot: p }",
  ]);
  expect(holds.map(({ outcome }) => outcome)).toEqual(["reached"]);
});

it("keeps a session apart from the lab's own process of the same name", async () => {
  const { results, nodes } = await run([
    "{ session: pg_ctl, sql: CHECKPOINT }",
    "{ stop: primary }",
  ]);
  expect([results[0].error, nodes.primary.state]).toEqual([null, "down"]);
});

it("resets a setting to the node's own value", async () => {
  const { nodes } = await run(
    [
      SLOT,
      "{ set: { max_slot_wal_keep_size: -1 } }",
      "{ write_wal: 3 }",
      "{ sql: [ALTER SYSTEM RESET max_slot_wal_keep_size, SELECT pg_reload_conf(), CHECKPOINT] }",
    ],
    "nodes: { primary: { max_slot_wal_keep_size: 1MB } }",
  );
  expect(nodes.primary.slots[0].wal_status).toBe("lost");
});

it("makes room for the WAL of many statements and restarts", async () => {
  const round = [
    `{ sql: "SELECT pg_create_logical_replication_slot('l', 'test_decoding')" }`,
    `{ sql: ["INSERT INTO t VALUES (1), (2), (3), (4)", "SELECT pg_drop_replication_slot('l')"] }`,
    "{ set: { wal_level: replica } }",
    "{ restart: primary }",
    "{ set: { wal_level: logical } }",
    "{ crash: primary }",
  ];
  const { verdict, results } = await run(Array(10).fill(round).flat());
  expect([verdict, results.filter(({ error }) => error)]).toEqual(["holds", []]);
});
