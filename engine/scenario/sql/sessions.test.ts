import { describe, expect, it } from "vitest";
import { judge } from "../../conformance/cases/testing";
import { errorsOf, withSql } from "../testing";

const STANDBY = { primary: {}, standby: { follows: "primary" } };
const physical = (name) => `SELECT pg_create_physical_replication_slot('${name}', true)`;
const logical = (name) => `SELECT pg_create_logical_replication_slot('${name}', 'test_decoding')`;
const on = (session, ...sql) => ({ session, sql });
const standby = (...sql) => ({ node: "standby", sql });
const WRITER = on("writer", "BEGIN", "INSERT INTO t VALUES (1)");

function run(steps, { build = "18.6", ...rest } = {}) {
  return judge(JSON.stringify({ ...rest, steps }, null, 1), build);
}

/** For each statement that has rows or fails, its cells or its SQLSTATE. */
function answers({ results }, session = "main") {
  return results
    .filter((result) => result.session === session && (result.error || result.columns.length > 0))
    .map(({ error, rows }) => error?.code ?? rows.flat().join("|"));
}

describe("SET and SHOW", () => {
  it("follow transactions, outlast a reload and stay in their session", async () => {
    const show = "SHOW wal_sender_timeout";
    const result = await run([
      ...[show, "SET wal_sender_timeout = '90s'", show],
      ...["BEGIN", "SET wal_sender_timeout TO 5", show, "ROLLBACK", show],
      ...["BEGIN", "SET LOCAL wal_sender_timeout = 0", show, "COMMIT", show],
      { set: { wal_sender_timeout: "2h" } },
      ...[show, on("other", show), "RESET wal_sender_timeout", show],
    ]);
    expect(answers(result)).toEqual(["1min", "90s", "5ms", "90s", "0", "90s", "90s", "2h"]);
    expect(answers(result, "other")).toEqual(["2h"]);
  });

  it("print each type, and refuse what a session cannot change", async () => {
    const result = await run(
      [
        ...["SHOW WAL_LEVEL", "SHOW max_wal_size", "SHOW synchronized_standby_slots"],
        "SELECT current_setting('hot_standby'), current_setting('nothing', true) IS NULL",
        ...["SHOW in_hot_standby", "SET wal_keep_size = 1", "SET shared_buffers = '1GB'"],
        ...["ALTER SYSTEM SET max_wal_senders = 3", "SELECT pg_reload_conf()"],
        "SHOW max_wal_senders",
      ],
      { nodes: { primary: { synchronized_standby_slots: "a,b" } } },
    );
    expect(answers(result).join(" ")).toBe("logical 1GB a, b on|t off 55P02 55P02 t 10");
    expect(result.log.map(({ message }) => message)).toContain(
      'parameter "max_wal_senders" cannot be changed without restarting the server',
    );
  });
});

describe("a setting that the model lacks", () => {
  it("is accepted with a note if it cannot affect slots", async () => {
    const nodes = { primary: { shared_buffers: "1GB", autovacuum: "off", port: 5433 } };
    const { verdict, scope } = await run(["SET work_mem = '64MB'"], { nodes });
    expect(verdict).toBe("holds");
    expect(scope.join()).toContain("ignores shared_buffers, autovacuum, port and work_mem");
  });

  it.each([
    ["set: { recovery_target_lsn: 0/1 }", 'does not cover the setting "recovery_target_lsn"'],
    ["set: { autovacuum: on }", "does not cover autovacuum = on; it must be off"],
    ["set: { checkpoint_timeout: 30s }\n- pass_time: 1min", "longer than all the time"],
    ["set: { shared_bufers: 1GB }", 'the nearest is "shared_buffers"'],
    ["set: { fsync: maybe }", "it must be on or off"],
    ["ALTER SYSTEM SET log_directory = '/x'", "log_directory in a statement"],
    ["SET session_preload_libraries = 'x'", "does not cover the setting"],
    ["SHOW work_mem", 'does not cover the setting "work_mem"'],
  ])("%j is refused", async (step, words) => {
    expect((await errorsOf(`steps:\n- ${step}`))[0].message).toContain(words);
  });
});

describe("a timeout", () => {
  it.each([
    ["SET lock_timeout = '2s'", "55P03"],
    ["SET statement_timeout = 1500", "57014"],
    ["SET lock_timeout = '2s'; SET statement_timeout = '3s'", "55P03"],
  ])("%s ends a slot's creation", async (set, code) => {
    const waiting = [WRITER, set, logical("l"), { pass_time: 1 }];
    expect(answers(await run(waiting))).toEqual([]);
    const result = await run([...waiting, { pass_time: 5 }, "SELECT 1", { pass_time: 5 }]);
    expect([result.verdict, answers(result), result.nodes.primary.slots]).toEqual([
      "holds",
      [code, "1"],
      [],
    ]);
  });

  it.each([
    ["lock_timeout", []],
    ["statement_timeout", ["57014"]],
  ])("of %s in a DO block with WHEN OTHERS gives %j", async (setting, expected) => {
    const block = `DO $$ BEGIN ${logical("l").replace("SELECT", "PERFORM")}; EXCEPTION WHEN OTHERS THEN NULL; END $$`;
    const result = await run([WRITER, `SET ${setting} = 1`, block, { pass_time: 1 }]);
    expect([result.results.at(-1).sql, answers(result)]).toEqual([block, expected]);
  });
});

describe("a function that fails on a standby", () => {
  const lag = "SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots";

  it("fails only where a server calls it", async () => {
    const result = await run(
      [
        standby(
          lag,
          "SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END > '0/0'",
          "SELECT coalesce(pg_last_wal_replay_lsn(), pg_current_wal_lsn()) IS NULL",
          "SELECT pg_create_physical_replication_slot('s')",
          "SELECT pg_walfile_name(restart_lsn) IS NULL FROM pg_replication_slots",
          `${lag} WHERE active`,
          lag,
          "SELECT pg_walfile_name('0/1')",
        ),
      ],
      { nodes: STANDBY },
    );
    expect(answers(result)).toEqual(["", "t", "f", "(s,)", "t", "", "55000", "55000"]);
    expect(result.log.filter(({ level }) => level === "ERROR")).toHaveLength(2);
  });

  it("leaves the run incomplete where the error would have had effects", async () => {
    expect((await run([standby("BEGIN", lag)], { nodes: STANDBY })).verdict).toBe("incomplete");
  });
});

it("computes CASE, age() and pg_walfile_name()", async () => {
  const result = await run([
    ...[logical("l"), "INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)"],
    "SELECT age(catalog_xmin), age(xmin) IS NULL, age('2'), CASE slot_type WHEN 'physical' THEN 1 WHEN 'logical' THEN 2 END FROM pg_replication_slots",
    "SELECT pg_walfile_name('0/300000'), pg_walfile_name('1/2FFFFF'), CASE WHEN false THEN 1 END",
  ]);
  expect(answers(result).slice(1)).toEqual([
    "2|t|2147483647|2",
    "000000010000000000000003|000000010000000100000002|",
  ]);
  expect(result.results.at(-1).columns.at(-1)).toBe("case");
});

describe("\\gset", () => {
  it("carries values to other sessions and nodes", async () => {
    const result = await run(
      [
        "SELECT lsn AS start FROM pg_create_physical_replication_slot('s', true) \\gset",
        "SELECT pg_switch_wal() AS lsn, 's' AS name \\gset at_",
        "SELECT pg_backend_pid() AS pid \\gset",
        on(
          "other",
          "SELECT end_lsn = :'at_lsn' FROM pg_replication_slot_advance(:'at_name', :'at_lsn')",
        ),
        "SELECT * FROM pg_replication_slots WHERE slot_name = 's' \\gset",
        on("other", "SELECT :'restart_lsn' > :'start'", "SELECT pg_terminate_backend(:pid)"),
        on("other", "SELECT pg_cancel_backend(:active_pid)"),
        { node: "standby", session: "other", sql: "SELECT pg_last_wal_replay_lsn() >= :'at_lsn'" },
      ],
      { nodes: STANDBY },
    );
    expect(answers(result, "other")).toEqual(["t", "t", "t", "42601", "t"]);
  });

  it("keeps any column for a later query, unless a lane has read it", async () => {
    const count = "SELECT count(*) AS n, max(i) AS most, now() AS t0 FROM t \\gset";
    const later = "SELECT count(*) - :n, now() > :'t0'::timestamptz FROM t";
    const result = await run([
      count,
      "INSERT INTO t VALUES (7)",
      { pass_time: 1 },
      later,
      "SELECT :most",
    ]);
    expect(answers(result).slice(1)).toEqual(["1|t", "42601"]);
    const [{ message }] = await errorsOf(
      JSON.stringify({ steps: [{ race: { a: [count] } }, later] }),
    );
    expect(message).toContain("the value of :n");
  });

  it("keeps in a race the value of each schedule", async () => {
    const lanes = {
      a: [
        "SELECT pg_current_wal_lsn() AS seen \\gset",
        "SELECT pg_replication_slot_advance('s', :'seen')",
      ],
      b: [{ write_wal: 1 }, "SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())"],
    };
    const { violations } = await run([
      physical("s"),
      { race: lanes },
      { check: { no_log: "cannot advance" } },
    ]);
    expect(violations[0].message).toContain("cannot advance");
  });

  it.each([
    ["SELECT :'x'", "no statement before this one sets"],
    ["SELECT pg_switch_wal() AS x \\gset\nSELECT :x", "without quotes"],
    [
      "SELECT min(slot_name) AS n FROM pg_replication_slots \\gset\nSELECT pg_drop_replication_slot(:'n')",
      "as the argument",
    ],
    ["CHECKPOINT \\gset", "only a SELECT"],
  ])("refuses %j", async (sql, words) => {
    expect((await errorsOf(withSql(sql)))[0].message).toContain(words);
  });
});

it("joins views, tables and subqueries", async () => {
  const result = await run(
    [
      ...[physical("idle"), "INSERT INTO t VALUES (1), (2), (3)"],
      "SELECT slot_name, r.state FROM pg_replication_slots s LEFT JOIN pg_stat_replication r ON pid = s.active_pid ORDER BY 1",
      "SELECT sum(a.i), bool_and(b.i > 2), bool_or(b.i > 2) FROM t a, (SELECT * FROM t) b WHERE a.i < b.i",
    ],
    { nodes: STANDBY },
  );
  expect(answers(result).slice(1)).toEqual(["idle||standby|streaming", "4|f|t"]);
  expect((await errorsOf(withSql("SELECT i FROM t a, t b")))[0].message).toContain("ambiguous");
});

it("ends a session at \\q, with its transaction and its temporary slots", async () => {
  const temporary = "SELECT 1 FROM pg_create_physical_replication_slot('s', true, true)";
  const counts = "SELECT (SELECT count(*) FROM t), count(*) FROM pg_replication_slots";
  const result = await run([
    temporary,
    `BEGIN; INSERT INTO t VALUES (1); ${counts};\n\\q\n${counts}`,
  ]);
  expect(answers(result)).toEqual(["1", "1|1", "0|0"]);
});

it.each([
  [["DROP DATABASE IF EXISTS d", "CREATE DATABASE d"]],
  [["CREATE DATABASE d", "CREATE DATABASE d"]],
  [[{ database: "d", session: "early", sql: "SELECT 1" }, "CREATE DATABASE d"]],
  [[standby("CREATE DATABASE d")]],
])("refuses a CREATE DATABASE that is more than a declaration: %j", async (steps) => {
  const [{ message }] = await errorsOf(JSON.stringify({ nodes: STANDBY, steps }));
  expect(message).toContain("exist from the start");
});

describe("injection points", () => {
  const attach = (name, action) => `SELECT injection_points_attach('${name}', '${action}')`;
  const CREATE = "CREATE EXTENSION injection_points";

  it("act in one session after injection_points_set_local, and end with it", async () => {
    const point = attach("replication-slot-create-begin", "error");
    const result = await run(
      [
        ...[CREATE, CREATE, "SELECT injection_points_set_local()", point, physical("a")],
        on("other", "SELECT slot_name FROM pg_create_physical_replication_slot('b')", point),
        ...["SELECT pg_terminate_backend(pg_backend_pid())", on("other", point)],
      ],
      { build: "master" },
    );
    expect(answers(result).slice(0, 4)).toEqual(["42710", "", "", "XX000"]);
    expect(answers(result, "other")).toEqual(["b", "XX000", ""]);
  });

  it("skip-log-running-xacts keeps the record out of the WAL", async () => {
    const same = "SELECT pg_current_wal_insert_lsn() = pg_log_standby_snapshot()";
    const result = await run([same, attach("skip-log-running-xacts", "notice"), same]);
    expect(answers(result)).toEqual(["f", "", "t"]);
  });

  it("are refused where the model has none", async () => {
    const [{ message }] = await errorsOf(withSql(attach("heap_update-before-pin", "wait")));
    expect(message).toContain("does not cover the injection point");
  });
});

describe("each release has its own vocabulary", () => {
  it.each([
    ["17.10", 20],
    ["18.6", 21],
    ["master", 22],
  ])("%s has %i columns", async (build, count) => {
    const { results } = await run(["SELECT * FROM pg_replication_slots"], { build });
    expect(results[0].columns).toHaveLength(count);
  });

  it("fails as a server does where another build has the name", async () => {
    const steps = [
      "SELECT two_phase_at FROM pg_replication_slots",
      "ALTER SYSTEM SET idle_replication_slot_timeout = 1",
      { set: { idle_replication_slot_timeout: 1 } },
    ];
    const result = await run(steps, { build: "17.10", compare: ["18.6"] });
    expect(answers(result)).toEqual(["42703", "42704"]);
    expect(result.scope.join()).toContain("no setting idle_replication_slot_timeout");
    await expect(run(steps, { build: "17.10" })).rejects.toThrow("it came with 18");
  });

  it("runs a newer minor release as the newest known one, and says so", async () => {
    const { build, buildInfo, scope } = await run(["CHECKPOINT"], { build: "18.7" });
    expect([build, buildInfo.base]).toEqual(["18.7", "18.6"]);
    expect(scope.join()).toContain("ran as 18.6");
    await expect(run(["CHECKPOINT"], { build: "16.4" })).rejects.toThrow("tree@REL_16_4");
  });
});
