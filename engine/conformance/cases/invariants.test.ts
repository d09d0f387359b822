// Each invariant and warning of the server's model, on two runs that differ in one thing.
// decoding-invariants.test.ts does the same for decoding and slot sync.

import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { judge } from "./testing";

const physical = { sql: "SELECT pg_create_physical_replication_slot('p', true)" };
const logical = { sql: "SELECT pg_create_logical_replication_slot('l', 'test_decoding')" };
const checkpoint = { sql: "CHECKPOINT" };
const advance = (slot) => ({
  sql: `SELECT pg_replication_slot_advance('${slot}', pg_current_wal_lsn())`,
});
const drop = (slot) => ({ sql: `SELECT pg_drop_replication_slot('${slot}')` });
const decode = { sql: "SELECT pg_logical_slot_get_changes('l', NULL, NULL)" };
const twin = { sql: "SELECT pg_copy_logical_replication_slot('l', 'twin')" };
const snapshot = { sql: "SELECT pg_log_standby_snapshot()" };
const smallAdvance = [{ sql: "INSERT INTO t VALUES (1)" }, advance("p")];
const limit = (size) => ({ set: { max_slot_wal_keep_size: size } });
const inSession = (session, step) => ({ ...step, session });
const onStandby = (step) => ({ ...step, node: "standby" });
const dropAndVacuum = {
  sql: ["CREATE TABLE u (i int)", "INSERT INTO u VALUES (1)", "DROP TABLE u", "VACUUM pg_class"],
};

const pastTheLimit = [limit("1MB"), physical, checkpoint, { write_wal: 4 }];
const failedInvalidation = [...pastTheLimit, { fail_saves: "p" }, checkpoint];
const advanceInCheckpoint = [
  physical,
  checkpoint,
  { write_wal: 4 },
  { hold: "checkpointer", at: "CheckPointBuffers" },
  inSession("c", checkpoint),
  advance("p"),
  { release: "checkpointer" },
];
const reserveInCheckpoint = (point, ...meanwhile) => [
  { hold: "creator", at: ["ReplicationSlotReserveWal", "after GetRedoRecPtr"] },
  inSession("creator", physical),
  { write_wal: 3 },
  { hold: "checkpointer", at: point },
  inSession("c", checkpoint),
  ...meanwhile,
  { release: "creator" },
  { release: "checkpointer" },
];
const staleMinimum = [
  logical,
  { write_wal: 2 },
  { sql: "SELECT pg_log_standby_snapshot()" },
  advance("l"),
  { hold: "advancer", at: ["FreeDecodingContext", "XLogSetReplicationSlotMinimumLSN"] },
  inSession("advancer", advance("l")),
  inSession("creator", physical),
  { release: "advancer" },
];
const dropBesideAdvance = [
  { write_wal: 3 },
  logical,
  { hold: "advancer", at: "XLogSetReplicationSlotMinimumLSN" },
  inSession("advancer", advance("l")),
  drop("p"),
  { release: "advancer" },
];
const twoInvalidators = [
  inSession("creator", onStandby(logical)),
  { sql: "SELECT pg_log_standby_snapshot()" },
  { write_wal: 4 },
  checkpoint,
  onStandby(limit("1MB")),
  { set: { wal_level: "replica" } },
  onStandby({ hold: "startup", at: ["InvalidateObsoleteReplicationSlots", "WriteStateFile"] }),
  { restart: "primary" },
  inSession("c", onStandby(checkpoint)),
  onStandby({ release: "startup" }),
];

const DROP_FREES_NO_WAL = [
  "  ReplicationSlotsComputeRequiredLSN();\n\n  LWLockRelease(ReplicationSlotAllocationLock);",
  "  LWLockRelease(ReplicationSlotAllocationLock);",
];
const PUBLISH = "XLogSetReplicationSlotMinimumLSN(min_required);";
const DIRTY = "  slot.just_dirtied = true;";

/** `bad` is a build, or an edit of master's text. `good` is a build. */
// prettier-ignore
const PAIRS = [
  ["wal-retained", "WAL goes under a slot", "18.0", "18.6", reserveInCheckpoint("RemoveOldXlogFiles")],
  ["wal-retained", "a crash restores a slot without WAL", "17.5", "17.6", [...advanceInCheckpoint, { crash: "primary" }]],
  ["invalidation-justified", "there is no limit", "18.0", "18.6", reserveInCheckpoint("InvalidateObsoleteReplicationSlots")],
  ["invalidation-justified", "the idle timeout has not run out", ["GetCurrentTimestamp() - s.inactive_since >=", "s.inactive_since <="], "master",
    [{ set: { idle_replication_slot_timeout: "1h" } }, physical, checkpoint]],
  ["invalidation-final", "a restart revives a slot", "master", "master+persist-invalidation", [...failedInvalidation, limit(-1), { crash: "primary" }]],
  ["invalidation-final", "an invalid slot streams", "17.10", "18.0", [...pastTheLimit, checkpoint, { connect: "receiver", slot: "p" }]],
  ["resources-freed", "a drop frees no WAL", DROP_FREES_NO_WAL, "master",
    [physical, { write_wal: 2 }, { sql: "SELECT pg_drop_replication_slot('p')" }, checkpoint, checkpoint]],
  ["resources-freed", "two advances free no WAL", "17.5~advance-recomputes-horizons", "17.5",
    [physical, { write_wal: 2 }, advance("p"), { write_wal: 1 }, advance("p"), checkpoint, checkpoint]],
  ["resources-freed", "nor do those of two slots at one position", "17.5~advance-recomputes-horizons", "17.5",
    [physical, { sql: "SELECT pg_copy_physical_replication_slot('p', 'q')" }, { write_wal: 2 }, advance("q"), advance("p"), { write_wal: 1 }, advance("p"), checkpoint, checkpoint]],
  ["resources-freed", "a drop overwrites the minimum of a consumer beside it", "18.6", "master+min-lsn-under-lock", [
    logical,
    twin,
    { write_wal: 2 },
    { sql: ["INSERT INTO t VALUES (1)", "SELECT pg_log_standby_snapshot()"] },
    { hold: "dropper", at: "XLogSetReplicationSlotMinimumLSN" },
    inSession("dropper", drop("twin")),
    inSession("consumer", decode),
    { release: "dropper" },
    checkpoint,
    checkpoint,
  ]],
  ["resources-freed", "a large advance frees no WAL after a small one", "17.5~advance-recomputes-horizons", "17.5",
    [physical, ...smallAdvance, { write_wal: 2 }, advance("p"), checkpoint, checkpoint]],
  ["resources-freed", "the minimum stays between a slot's first and last advance", "17.5~advance-recomputes-horizons", "17.5",
    [physical, { write_wal: 2 }, advance("p"), logical, drop("l"), { write_wal: 2 }, advance("p"), { write_wal: 2 }, advance("p"), checkpoint, checkpoint]],
  ["resources-freed", "the minimum stays at a dropped slot's saved position", "18.6", "master+min-lsn-under-lock",
    [physical, checkpoint, ...smallAdvance, ...dropBesideAdvance, checkpoint, checkpoint]],
  ["resources-freed", "the minimum stays where a client's slot was last saved", "18.6", "master+min-lsn-under-lock",
    [physical, checkpoint, { write_wal: 2 }, { connect: "c", slot: "p" }, { ack: "c" }, { disconnect: "c" }, ...dropBesideAdvance, checkpoint, checkpoint]],
  ["resources-freed", "a new slot takes the dropped one's name", "18.6", "master+min-lsn-under-lock",
    [physical, ...dropBesideAdvance, checkpoint, { sql: "SELECT pg_create_physical_replication_slot('p')" }, checkpoint]],
  ["resources-freed", "an invalid slot keeps rows", "master~xmin-skips-invalid-slots", "master", [limit("1MB"), logical, { write_wal: 4 }, checkpoint, dropAndVacuum]],
  ["clean-restart-keeps-positions", "restart_lsn", "master~advance-dirties-slot", "master", [physical, { write_wal: 1 }, advance("p"), { restart: "primary" }]],
  ["clean-restart-keeps-positions", "confirmed_flush", ["is_shutdown && SlotIsLogical(s)", "false"], "master",
    [logical, { connect: "subscriber", slot: "l" }, { sql: "INSERT INTO t VALUES (1)" }, { ack: "subscriber" }, { restart: "primary" }]],
  ["exclusive-access", "a release meets a reused entry", "18.0", "18.6", [
    { hold: "a", at: "after ReplicationSlotDropAcquired" },
    inSession("a", { sql: ["BEGIN", "INSERT INTO t VALUES (1)", logical.sql] }),
    physical,
    { release: "a" },
  ]],
  ["no-leaked-owner", "the checkpointer keeps a slot", "master", "master+persist-invalidation", failedInvalidation],
  ["no-friendly-fire", "a creator is terminated", "17.5", "18.0", [
    { hold: "creator", at: "ReplicationSlotsComputeRequiredLSN" },
    inSession("creator", physical),
    { write_wal: 3 },
    inSession("c", checkpoint),
    { release: "creator" },
  ]],
  ["no-friendly-fire", "the startup process is signalled", "master+persist-invalidation", "master", twoInvalidators],
  ["server-stays-up", "the startup process exits", "master+persist-invalidation", "master+persist-invalidation+invalidator-waits", twoInvalidators],
  ["progress-resumes", "a failed write blocks the next", "18.0", "18.1",
    [physical, { write_wal: 1 }, advance("p"), { race: { c: ["CHECKPOINT", "CHECKPOINT"] }, faults: { save: 1 } }]],
  ["no-deadlock", "a process waits for its own lock", [PUBLISH, `LWLockAcquire(ReplicationSlotAllocationLock, LW_SHARED); ${PUBLISH}`], "master", [physical]],
  ["lock-discipline", "a lock is taken under a spinlock", [DIRTY, `LWLockAcquire(ProcArrayLock, LW_SHARED); ${DIRTY}`], "master", [physical]],
  ["assertion", "an Assert fails", [PUBLISH, `Assert(min_required === 0); ${PUBLISH}`], "master", [physical]],

  ["stale-minimum", "an advance overwrites the minimum", "master", "master+min-lsn-under-lock", staleMinimum],
  ["stale-xmin", "an advance overwrites catalog_xmin", "18.1", "18.2", [
    physical,
    { hold: "advancer", at: "ProcArraySetReplicationSlotXmin" },
    inSession("advancer", advance("p")),
    inSession("creator", logical),
    { release: "advancer" },
    { sql: "VACUUM pg_class" },
  ]],
  ["disk-image-without-wal", "the saved position loses its WAL", "17.5", "18.0", advanceInCheckpoint],
  ["disk-image-without-rows", "an unsaved invalidation frees rows", "master", "master+persist-invalidation",
    [limit("1MB"), logical, physical, { write_wal: 4 }, { fail_saves: "l" }, checkpoint, advance("p"), dropAndVacuum]],
  ["invalidation-not-saved", "it is published first", "master", "master+persist-invalidation", [...pastTheLimit, checkpoint]],
  ["misleading-wal-status", "a slot without WAL is reserved", "17.5", "18.0", [...advanceInCheckpoint, { crash: "primary" }]],
];

async function findings(steps, build) {
  const standby = JSON.stringify(steps).includes('"standby"');
  const nodes = { primary: {}, ...(standby && { standby: { follows: "primary" } }) };
  const text = stringify({ title: "A test", nodes, steps }, { aliasDuplicateObjects: false });
  const { verdict, violations, warnings } = await (Array.isArray(build)
    ? judge(text, "master", build)
    : judge(text, build));
  const names = [...violations.map((v) => v.invariant), ...warnings.map((w) => w.name)];
  return { verdict, names };
}

describe.each(PAIRS)("%s: %s", (name, _how, bad, good, steps) => {
  it("is reported", async () => expect((await findings(steps, bad)).names).toContain(name));

  it(`is not reported on ${good}`, async () => {
    const { verdict, names } = await findings(steps, good);
    expect(verdict).toBe("holds");
    expect(names).not.toContain(name);
  });
});

describe("what is no harm", () => {
  it("warns of a saved position past the limit, and of nothing else", async () => {
    expect(await findings([limit("1MB"), ...advanceInCheckpoint], "master")).toEqual({
      verdict: "holds",
      names: ["saved-position-past-limit"],
    });
    expect((await findings(advanceInCheckpoint, "master")).names).toEqual([]);
  });

  it("does not call a slot within the limit whose position in memory loses its WAL too", async () => {
    const unseen = [
      "    InvalidateObsoleteReplicationSlots(\n",
      "    false && InvalidateObsoleteReplicationSlots(\n",
    ];
    const { names } = await findings([...pastTheLimit, checkpoint], unseen);
    expect(names).toContain("disk-image-without-wal");
    expect(names).not.toContain("saved-position-past-limit");
  });

  it("warns of fail_saves for a slot that does not exist yet", async () => {
    const failSaves = { fail_saves: "p" };
    expect((await findings([failSaves, physical], "master")).names).toEqual(["step-had-no-effect"]);
    expect((await findings([physical, failSaves], "master")).names).toEqual([]);
  });

  it("judges an invalidator that misses a session's release", async () => {
    const steps = (...order) => [
      ...pastTheLimit,
      { hold: "a", at: "after ReplicationSlotAcquire" },
      inSession("a", advance("p")),
      { hold: "checkpointer", at: "ConditionVariablePrepareToSleep" },
      inSession("c", checkpoint),
      ...order.map((who) => ({ release: who })),
    ];
    expect((await findings(steps("a", "checkpointer"), "master")).names).toEqual(
      expect.arrayContaining(["missed-wakeup", "no-deadlock"]),
    );
    expect((await findings(steps("checkpointer", "a"), "master")).names).not.toContain(
      "missed-wakeup",
    );
  });

  it("holds kept WAL against the last slot that stood there, and no other", async () => {
    const moveOn = [{ write_wal: 2 }, checkpoint, decode, { write_wal: 1 }, checkpoint, checkpoint];
    const { verdict } = await findings([logical, twin, drop("twin"), ...moveOn], "17.10");
    expect(verdict).toBe("holds");

    const steps = [
      logical,
      twin,
      { write_wal: 2 },
      drop("l"),
      drop("twin"),
      checkpoint,
      checkpoint,
    ];
    const { violations } = await judge(
      stringify({ title: "A test", steps }),
      "master",
      DROP_FREES_NO_WAL,
    );
    expect(violations.map(({ message }) => /slot "(\w+)"/.exec(message)[1])).toEqual(["twin"]);
  });

  it("excuses WAL that a consumer has left twice while a drop was about to publish", async () => {
    const moveOn = [{ write_wal: 2 }, snapshot, decode];
    const steps = [
      physical,
      logical,
      twin,
      drop("twin"),
      { hold: "dropper", at: "XLogSetReplicationSlotMinimumLSN" },
      inSession("dropper", drop("p")),
      ...moveOn,
      ...moveOn,
      { release: "dropper" },
      checkpoint,
      checkpoint,
    ];
    expect((await findings(steps, "18.6")).verdict).toBe("holds");
  });

  const whileSaving = (step) => [
    { hold: "consumer", at: "SaveSlotToPath" },
    inSession("consumer", decode),
    step,
    { release: "consumer" },
  ];
  const unsaved = (step) => [{ fail_saves: "l" }, step, { allow_saves: "l" }];
  // prettier-ignore
  it.each([
    ["a drop beside it", whileSaving(drop("twin"))],
    ["an advance beside it", whileSaving(advance("twin"))],
    ["its own failure and a drop", [...unsaved(decode), drop("twin"), { write_wal: 1 }, snapshot, decode]],
    ["a failed advance and a drop", [...unsaved(advance("l")), drop("twin"), decode]],
    ["a drop at any moment", [{ race: { a: [decode], b: [drop("twin")] } }]],
  ])("excuses WAL that a consumer's save has left after %s", async (_what, steps) => {
    const before = [logical, twin, { write_wal: 2 }, snapshot];
    const after = [{ write_wal: 1 }, checkpoint, checkpoint];
    expect((await findings([...before, ...steps, ...after], "18.6")).verdict).toBe("holds");
  });

  it("still excuses a consumer's WAL after an advance that failed", async () => {
    const other = { sql: "SELECT pg_create_logical_replication_slot('m', 'test_decoding')" };
    const failedAdvance = [{ fail_saves: "m" }, advance("m"), { allow_saves: "m" }];
    const steps = [
      logical,
      twin,
      other,
      drop("twin"),
      { write_wal: 2 },
      snapshot,
      decode,
      ...failedAdvance,
      { write_wal: 1 },
      checkpoint,
      checkpoint,
    ];
    expect((await findings(steps, "17.10")).verdict).toBe("holds");
  });

  it("lets a checkpoint fail on an injected error", async () => {
    const steps = [{ fail: "checkpointer", at: "CheckPointBuffers" }, checkpoint];
    const failed = { check: { error: "checkpoint request failed" } };
    expect(await findings([...steps, failed], "master")).toEqual({ verdict: "holds", names: [] });
  });

  it.each([
    [
      "feedback during a shutdown",
      [{ connect: "r", slot: "p" }, { write_wal: 1 }],
      [{ ack: "r" }],
      [{ restart: "primary" }],
    ],
    [
      "WAL that one checkpoint has not freed",
      [{ write_wal: 2 }],
      [advance("p"), checkpoint],
      [checkpoint],
    ],
  ])("finds none in %s", async (_what, before, a, b) => {
    const steps = [physical, ...before, { race: { a, b } }];
    expect((await findings(steps, "master")).verdict).toBe("holds");
  });

  it("owes no WAL to a client that reports a position which is gone", async () => {
    const steps = [
      { write_wal: 3 },
      checkpoint,
      physical,
      { connect: "receiver", slot: "p" },
      { ack: "receiver", position: "0/800028" },
      checkpoint,
      { crash: "primary" },
    ];
    expect((await findings(steps, "master")).verdict).toBe("holds");
  });
});

describe("a capacity that runs out never holds", () => {
  it.each([
    ["a script", [checkpoint]],
    ["a race", [{ race: { c: ["CHECKPOINT"] } }]],
  ])("in %s", async (_mode, steps) => {
    const chatty = [
      "CheckPointCLOG(): void {}",
      "CheckPointCLOG(): void { for (let i = 0; i < 12; i++) XLogInsertEmpty(XLOG_NOOP); }",
    ];
    expect((await findings(steps, chatty)).verdict).toBe("incomplete");
  });
});
