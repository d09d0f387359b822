// The invariants of decoding and slot sync: each is broken by a faulty server, and left alone by a
// sound one that takes the same steps.

import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { judge } from "./testing";

const sql = (...statements) => ({ sql: statements });
const standby = (step) => ({ ...step, node: "standby" });
const session = (name, ...statements) => ({ session: name, sql: statements });

const CREATE = "SELECT pg_create_logical_replication_slot('s', 'test_decoding', failover => true)";
const DROP = "SELECT pg_drop_replication_slot('s')";
const ADVANCE = "SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())";
const GET = "SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)";
const SNAPSHOT = "SELECT pg_log_standby_snapshot()";
const SYNC = "SELECT pg_sync_replication_slots()";
const PROMOTE = "SELECT pg_promote()";
const insert = (value) => `INSERT INTO t VALUES (${value})`;
const connect = { connect: "client", slot: "s" };
const ack = { ack: "client" };
const disconnect = { disconnect: "client" };

function run(steps, edit?) {
  const paired = JSON.stringify(steps).includes('"standby"');
  const nodes = { primary: {}, ...(paired && { standby: { follows: "primary" } }) };
  const text = stringify({ title: "A test", nodes, steps }, { aliasDuplicateObjects: false });
  return judge(text, "18.6", edit);
}

const FAULTS = [
  {
    invariant: "positions-monotonic",
    fault: "an older catalog_xmin is proposed",
    edit: ["slot.candidate_catalog_xmin = xmin;", "slot.candidate_catalog_xmin = xmin - 2;"],
    steps: [sql(CREATE, insert(1), SNAPSHOT, GET)],
    message: /catalog_xmin of slot "s" moves back/,
  },
  {
    invariant: "rows-retained",
    fault: "vacuum ignores the slots",
    edit: ["TransactionIdOlder(here, h.slot_catalog_xmin)", "here"],
    steps: [
      sql(CREATE, "CREATE TABLE u (i int)", "INSERT INTO u VALUES (1)", "DROP TABLE u"),
      sql("VACUUM pg_class"),
    ],
    message: /rows of table u are gone, but slot "s" needs them/,
  },
  {
    invariant: "no-lost-changes",
    fault: "restart_lsn passes an open transaction",
    edit: ["txn !== null ? txn.restart_decoding_lsn :", "false ? InvalidXLogRecPtr :"],
    steps: [
      sql(CREATE),
      session("writer", "BEGIN", "SELECT pg_logical_emit_message(true, 'p', 'first')"),
      sql(SNAPSHOT, GET),
      session("writer", insert(2), "COMMIT"),
      sql(GET),
    ],
    message: /never gets the message "first"/,
  },
  {
    invariant: "no-lost-changes",
    fault: "a slot forgets what its client received and never stored, across a crash",
    edit: [
      "sentPtr = DecodeNextRecord();",
      "sentPtr = DecodeNextRecord(); LogicalConfirmReceivedLocation(sentPtr);",
    ],
    steps: [
      sql(CREATE),
      connect,
      sql(insert(1)),
      ack,
      sql(insert(2), SNAPSHOT),
      { crash: "primary" },
      connect,
    ],
    message: /never gets the row i = 2 of table t/,
  },
  {
    invariant: "sync-ready-usable",
    fault: "sync copies a position that the standby has not received",
    edit: [
      /if \(remote_slot.confirmed_lsn <= latestFlushPtr\) return false;|SnapBuildSnapshotExists\(remote_slot.restart_lsn\)/g,
      (found) => (found.startsWith("if") ? "if (latestFlushPtr > 0) return false;" : "true"),
    ],
    steps: [sql(CREATE), standby({ hold: "walreceiver" }), sql(insert(1), GET), standby(sql(SYNC))],
    message: /the standby has not received the WAL/,
  },
  {
    invariant: "sync-ready-usable",
    fault: "sync takes a user's slot for its own",
    edit: ["const synced = existing.data.synced;", "const synced = true;"],
    steps: [
      standby(session("user", "SELECT pg_create_logical_replication_slot('s', 'test_decoding')")),
      sql(SNAPSHOT, insert(1), CREATE),
      standby(sql(SYNC)),
    ],
    message: /which is a user's slot/,
  },
  {
    invariant: "sync-ready-usable",
    fault: "the function keeps a copy that is not ready",
    edit: ["ReplicationSlotCleanup(true);\n  reset_syncing_flag();", "reset_syncing_flag();"],
    steps: [sql(CREATE, insert(1)), standby(sql(SYNC, PROMOTE))],
    message: /never became sync-ready/,
  },
];

describe.each(FAULTS)("$invariant: $fault", ({ invariant, edit, steps, message }) => {
  it("is broken by that fault", async () => {
    expect((await run(steps, edit)).violations).toContainEqual(
      expect.objectContaining({ invariant, message: expect.stringMatching(message) }),
    );
  });

  it("holds without it", async () => {
    expect(await run(steps)).toMatchObject({ verdict: "holds", violations: [] });
  });
});

describe("changes that the server does not owe", () => {
  const warningsOf = async (steps) => {
    const { verdict, warnings } = await run(steps);
    expect(verdict).toBe("holds");
    return warnings.map(({ name }) => name);
  };
  const stored = [sql(CREATE), connect, sql(insert(1)), ack];

  it("has nothing to say of a client that resumes where it stopped", async () => {
    expect(await warningsOf([...stored, disconnect, sql(insert(2)), connect])).toEqual([]);
  });

  it.each([
    ["an advance", [disconnect, sql(insert(2), ADVANCE)]],
    ["a slot that is made anew", [disconnect, sql(DROP, insert(2), CREATE)]],
    ["an acknowledgement that was not stored", [sql(insert(2)), { ...ack, store: false }]],
  ])("only warns of the gap that %s leaves", async (_cause, gap) => {
    expect(await warningsOf([...stored, ...gap, connect])).toEqual(["client-behind-slot"]);
  });

  it("follows the consumer when a promoted standby becomes a standby again", async () => {
    const steps = [
      sql(CREATE),
      standby(sql(SYNC)),
      { stop: "primary" },
      standby(sql(PROMOTE)),
      { start: "primary", follows: "standby" },
      { stop: "standby" },
      sql(PROMOTE),
      { start: "standby", follows: "primary" },
      sql(insert(1), SNAPSHOT, GET),
      standby(sql(SYNC, PROMOTE, GET)),
      { check: { decoded: [] } },
    ];
    expect(await warningsOf(steps)).toEqual([]);
  });
});

it("does not blame another slot for the WAL that a failed sync has left", async () => {
  const steps = [
    sql(CREATE),
    standby(sql(SYNC)),
    standby(session("creator", "SELECT pg_create_logical_replication_slot('l', 'test_decoding')")),
    sql(SNAPSHOT),
    { write_wal: 2 },
    sql("CHECKPOINT", ADVANCE),
    standby(sql("SELECT pg_replication_slot_advance('l', pg_last_wal_replay_lsn())")),
    standby({ fail_saves: "s" }),
    standby(sql(SYNC)),
    standby({ allow_saves: "s" }),
    standby(sql("CHECKPOINT", PROMOTE)),
  ];
  const nodes = { primary: {}, standby: { follows: "primary" } };
  expect((await judge(stringify({ nodes, steps }), "17.10")).violations).toEqual([]);
});

it("blames a synced invalidation for the WAL that it keeps, and not a slot nearby", async () => {
  const restartpoint = [{ write_wal: 1 }, sql("CHECKPOINT"), standby(sql("CHECKPOINT"))];
  const { violations } = await run([
    sql(CREATE),
    standby(sql(SYNC)),
    sql("CHECKPOINT"),
    standby(sql("CHECKPOINT", "SELECT pg_create_physical_replication_slot('z', true)")),
    { set: { max_slot_wal_keep_size: "2MB" } },
    { write_wal: 4 },
    sql("CHECKPOINT"),
    standby(sql("SELECT pg_drop_replication_slot('z')", SYNC)),
    ...restartpoint,
    ...restartpoint,
  ]);
  expect(violations).toMatchObject([{ message: expect.stringContaining('slot "s" let go') }]);
});
