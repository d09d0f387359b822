import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { prepare } from "../scenario/prepare";
import { assets } from "../service/testing";
import { judgeClaims } from "../analysis/compare/judged-run";
import { Lab } from "./lab";
import { runOnServers } from "./real-run";
import { onServers, pgBin, whySkipped } from "./testing";

describe.skipIf(whySkipped)(onServers("real servers"), () => {
  let lab;
  beforeAll(() => void (lab = new Lab(pgBin)));
  afterAll(() => lab.close());

  /** The scenarios state what they expect in their own checks. */
  async function run(text) {
    const scenario = { name: "t.yaml", text: `title: t\n${text}` };
    const prepared = await prepare({ scenario, build: lab.installation.build }, assets);
    const { real, sightings } = await runOnServers(lab, prepared);
    expect(judgeClaims(prepared, sightings).flatMap(({ faults }) => faults)).toEqual([]);
    return real;
  }

  test("hit, slot and caller narrow a hold, and a held process goes on to the next", async () => {
    const { holds } = await run(`
steps:
  - SELECT pg_create_physical_replication_slot('a', true)
  - SELECT pg_create_physical_replication_slot('b', true)
  - { hold: checkpointer, at: SaveSlotToPath, slot: b }
  - { session: c, sql: CHECKPOINT }
  - check: { processes: { checkpointer: { state: held }, c: { wait_event: CheckpointDone } } }
  - { hold: checkpointer, at: after CheckPointReplicationSlots }
  - release: checkpointer
  - check: { session: c, sqlstate: none }
  - { hold: s, at: XLogSetReplicationSlotMinimumLSN, caller: ReplicationSlotsComputeRequiredLSN, hit: 2 }
  - { session: s, sql: "SELECT pg_replication_slot_advance('a', pg_current_wal_lsn())" }
  - check: { sqlstate: none }
  - { session: s, sql: "SELECT pg_replication_slot_advance('b', pg_current_wal_lsn())" }
  - check: { slots: { a: { active: false }, b: { active: true } } }
  - { hold: s, at: after ReplicationSlotsComputeRequiredLSN }
  - { hold: checkpointer, at: SaveSlotToPath, caller: ReplicationSlotSave }
  - CHECKPOINT
`);
    expect(holds.map(({ outcome }) => outcome)).toEqual([
      ...Array(4).fill("reached"),
      "never reached",
    ]);
    expect(holds[0].stack.slice(-2)).toEqual(["CheckPointReplicationSlots", "SaveSlotToPath"]);
  });

  test("fail raises an error once", async () => {
    await run(`
steps:
  - { fail: main, at: ReplicationSlotSave }
  - SELECT pg_create_physical_replication_slot('a', true)
  - check: { error: error triggered for injection point ReplicationSlotSave, slots: { a: { active: false } } }
  - SELECT pg_create_physical_replication_slot('b', true)
  - check: { sqlstate: none }
`);
  });

  test("a partition keeps WAL back until it heals, and a sync worker is caught at its start", async () => {
    await run(`
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - { hold: slotsync, node: standby, at: ReplicationSlotCreate }
  - { set: { sync_replication_slots: on }, node: standby }
  - { node: standby, check: { processes: { slotsync: { state: held } }, slots: { f: absent } } }
  - { release: slotsync, node: standby }
  - partition: standby
  - SELECT pg_drop_replication_slot('f')
  - { node: standby, check: { slots: { f: { synced: true, temporary: false } } } }
  - heal: standby
  - { node: standby, check: { slots: { f: absent } } }
`);
  });

  test("a client moves its slot only by acknowledging", async () => {
    await run(`
steps:
  - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - { connect: app, slot: l }
  - INSERT INTO t VALUES (1)
  - ack: app
  - INSERT INTO t VALUES (2)
  - check: { slots: { l: { active: true } } }
  - disconnect: app
  - SELECT data FROM pg_logical_slot_peek_changes('l', NULL, NULL)
  - check: { decoded: [2] }
`);
  });

  test("an old primary rejoins as a standby", async () => {
    const { nodes } = await run(`
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - stop: primary
  - CHECKPOINT
  - check: { error: Connection refused }
  - { node: standby, sql: SELECT pg_promote() }
  - { start: primary, follows: standby }
  - { node: standby, write_wal: 1 }
`);
    expect([nodes.primary.state, nodes.standby.state]).toEqual(["standby", "primary"]);
    expect(nodes.primary.replay_lsn).toBe(nodes.standby.wal_end_lsn);
  });

  test("a primary_conninfo without a host still leads to the scenario's own primary", async () => {
    await run(`
nodes: { primary: {}, standby: { follows: primary, primary_conninfo: dbname=postgres, cluster_name: x } }
steps:
  - check: { slots: { standby: { active: true } } }
  - { hold: walreceiver, node: standby }
  - { node: standby, check: { processes: { walreceiver: { state: held } } } }
  - restart: primary
`);
  });

  test("a shutdown that waits for a client is an outcome, and ends when the client confirms", async () => {
    const steps = `
nodes: { primary: { wal_sender_timeout: 0 } }
steps:
  - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - { connect: app, slot: l }
  - INSERT INTO t VALUES (1)
  - restart: primary
  - check: { no_log: database system is shut down }
  - ack: app
  - check: { state: primary, log: database system is shut down }
`;
    await run(steps);
  });

  test("a session's own poll is waited out", async () => {
    await run(`
nodes: { primary: { synchronized_standby_slots: pending } }
steps:
  - SELECT pg_create_physical_replication_slot('pending')
  - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - { session: reader, sql: "SELECT * FROM pg_logical_slot_get_changes('f', NULL, NULL)" }
  - set: { synchronized_standby_slots: "" }
  - check: { session: reader, sqlstate: none }
`);
  });
});
