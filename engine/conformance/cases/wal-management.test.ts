import { describe, expect, it } from "vitest";
import { errorsOf, parse, withSql } from "../../scenario/testing";
import { judge } from "./testing";

const INSERT = { session: "w", sql: "INSERT INTO t VALUES (1)" };
const WAITS = { check: { processes: { w: { wait_event: "SyncRep" } } } };
const DONE = { check: { session: "w", sqlstate: "none" } };
const follower = (settings = {}) => ({ follows: "primary", ...settings });

async function run(nodes, steps) {
  const result = await judge(JSON.stringify({ nodes, steps }, null, 1), "18.6");
  return { ...result, faults: result.violations.map(({ message }) => message) };
}

async function holds(nodes, steps) {
  const result = await run(nodes, steps);
  expect([result.verdict, result.faults]).toEqual(["holds", []]);
  return result;
}

const rowsOf = ({ results }) =>
  results.filter(({ columns }) => columns.length > 0).map(({ rows }) => rows.join(" "));
const logged = ({ log }, words) =>
  log.filter(({ message }) => message.includes(words)).map(({ message }) => message);

describe("synchronous_standby_names", () => {
  const two = (names) => ({
    primary: { synchronous_standby_names: names },
    a: follower(),
    b: follower(),
  });
  const STATES = "SELECT application_name, sync_priority, sync_state FROM pg_stat_replication";

  it("waits for the first that is connected", async () => {
    const result = await holds(two("b, a"), [
      ...[STATES, { partition: "a" }, INSERT, DONE, { heal: "a" }],
      ...[{ stop: "b" }, STATES, { partition: "a" }, INSERT, WAITS, { heal: "a" }, DONE],
    ]);
    expect(rowsOf(result)).toEqual(["a,2,potential b,1,sync", "a,2,sync"]);
    expect(logged(result, "is now")).toEqual([
      'standby "a" is now a synchronous standby with priority 2',
    ]);
  });

  it("waits for a quorum, until a reload lowers it", async () => {
    const lower = { set: { synchronous_standby_names: "ANY 1 (a, b)" } };
    const result = await holds(two("any 2 (*)"), [
      { stop: "a" },
      INSERT,
      WAITS,
      lower,
      DONE,
      STATES,
    ]);
    expect(rowsOf(result)).toEqual(["b,1,quorum"]);
  });

  it("keeps the committed transaction running, so that a new slot waits for it", async () => {
    const result = await holds({ primary: { synchronous_standby_names: "nobody" } }, [
      ...[
        "SELECT txid_current() IS NOT NULL",
        "SET synchronous_commit = local",
        "INSERT INTO t VALUES (0)",
      ],
      ...[
        INSERT,
        WAITS,
        "SELECT slot_name FROM pg_create_logical_replication_slot('l', 'test_decoding')",
      ],
      { check: { processes: { main: { wait_event: "transactionid" } } } },
      {
        session: "dba",
        sql: "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'",
      },
      DONE,
    ]);
    expect(rowsOf(result)).toEqual(["t", "t", "l"]);
    expect(logged(result, "canceling wait for synchronous replication")).toHaveLength(1);
  });

  it("waits for replay with remote_apply, and for a client's acknowledgement", async () => {
    const pause = (what) => ({ node: "a", sql: `SELECT pg_wal_replay_${what}()` });
    const apply = { session: "w", sql: "SET synchronous_commit = remote_apply" };
    await holds({ primary: { synchronous_standby_names: "a" }, a: follower() }, [
      ...[pause("pause"), INSERT, DONE, apply, INSERT, WAITS, pause("resume"), DONE],
    ]);
    await holds({ primary: { synchronous_standby_names: "sub" } }, [
      "SELECT pg_create_logical_replication_slot('l', 'test_decoding')",
      ...[{ connect: "sub", slot: "l" }, INSERT, WAITS, { ack: "sub" }, DONE],
    ]);
  });

  it("ends the wait in every schedule of a race with its removal", async () => {
    const race = { w: [INSERT.sql], dba: [{ set: { synchronous_standby_names: "" } }] };
    await holds({ primary: { synchronous_standby_names: "nobody" } }, [{ race }, DONE]);
  });
});

describe("max_wal_size", () => {
  it.each([
    [{ max_wal_size: "4MB" }, 3, 0],
    [{ max_wal_size: "4MB" }, 4, 1],
    [{ max_wal_size: "4MB", checkpoint_completion_target: 0.9 }, 2, 1],
  ])("%j and %i segments start %i checkpoints", async (primary, write_wal, count) => {
    const result = await holds({ primary }, [{ write_wal }]);
    expect(logged(result, "checkpoint starting: wal")).toHaveLength(count);
  });

  it("invalidates a slot with no CHECKPOINT, on a standby too", async () => {
    const small = { max_wal_size: "2MB", max_slot_wal_keep_size: "1MB" };
    const create = "SELECT pg_create_physical_replication_slot('s', true)";
    const lost = { slots: { s: { wal_status: "lost" } } };
    await holds({ primary: { ...small, wal_keep_size: 0 } }, [
      create,
      { write_wal: 4 },
      { check: lost },
    ]);
    const result = await holds({ primary: { max_wal_size: "2MB" }, a: follower(small) }, [
      ...[
        { node: "a", sql: create },
        ...Array(3).fill({ write_wal: 2 }),
        { node: "a", check: lost },
      ],
    ]);
    expect(logged(result, "restartpoint starting: wal")).not.toEqual([]);
  });

  it("races its checkpoint with a new slot", async () => {
    const race = {
      a: ["SELECT pg_create_physical_replication_slot('s', true)"],
      b: [{ write_wal: 2 }],
    };
    const text = JSON.stringify({ nodes: { primary: { max_wal_size: "2MB" } }, steps: [{ race }] });
    expect((await judge(text, "18.0")).verdict).toBe("violated");
  });
});

describe("archiving", () => {
  const COPY = { archive_mode: "on", archive_command: "test ! -f /mnt/%f && cp %p /mnt/%f" };
  const FILES = "SELECT count(*) FROM pg_ls_waldir()";

  it("keeps WAL until its command works", async () => {
    const result = await holds({ primary: { archive_mode: "on", archive_command: "/bin/false" } }, [
      ...[{ write_wal: 2 }, "CHECKPOINT", FILES, "SELECT * FROM pg_stat_archiver"],
      ...[
        "ALTER SYSTEM SET archive_command = '/bin/true'",
        "SELECT pg_reload_conf()",
        "CHECKPOINT",
        FILES,
      ],
    ]);
    expect(rowsOf(result)).toEqual(["3", ",000000010000000000000008", "t", "1"]);
    expect(logged(result, "failed too many times")).not.toEqual([]);
  });

  it.each([
    [{ restore_command: "cp /mnt/%f %p" }, 3, "1"],
    [{}, 0, "0"],
  ])(
    "a standby with %j restores %i segments that its primary has removed",
    async (settings, count, streams) => {
      const result = await holds(
        { primary: COPY, a: follower({ primary_slot_name: "", ...settings }) },
        [
          ...[{ stop: "a" }, { write_wal: 3 }, "CHECKPOINT", { start: "a" }],
          "SELECT count(*) FROM pg_stat_replication",
        ],
      );
      expect([logged(result, "restored log file").length, rowsOf(result)]).toEqual([
        count,
        [streams],
      ]);
    },
  );

  it("archives the last segment at shutdown, for a standby that never streams", async () => {
    const a = follower({ primary_conninfo: "", restore_command: "cp /mnt/%f %p" });
    const { nodes } = await holds({ primary: COPY, a }, [
      INSERT,
      { stop: "primary" },
      { node: "a", sql: "SELECT pg_promote()" },
    ]);
    expect([nodes.a.state, nodes.a.redo_lsn]).toEqual(["primary", "0/900060"]);
  });

  it("lets no text of a command through to a server", async () => {
    const command = "rm -r ~ %p";
    const steps = [
      { set: { restore_command: command } },
      `ALTER SYSTEM SET ARCHIVE_COMMAND TO '${command}'`,
    ];
    const scenario = await parse(
      JSON.stringify({ nodes: { primary: { archive_command: command } }, steps }),
    );
    const [set, sql] = scenario.steps;
    expect(JSON.stringify([scenario.nodes, set.settings, sql.statements])).not.toContain("rm -r");
    expect(
      (await errorsOf(withSql("ALTER SYSTEM SET archive_command = 'reboot'")))[0].message,
    ).toContain("a command with %p");
  });
});
