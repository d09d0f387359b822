import { describe, expect, it } from "vitest";
import { errorsOf, parse, statementOf, textAt, withSql } from "../testing";
import answers from "./fixtures/answers-18.6.json";

const show = (value) =>
  value?.function ? `${value.function}(${value.args.map(show).join(", ")})` : JSON.stringify(value);
const scalar = (value) => ({ value, rows: [] });
const rows = (...list) => ({ value: null, rows: list });

describe("model calls", () => {
  it.each([
    ["checkpoint;", "ExecCheckpoint()"],
    ["START TRANSACTION", "BeginTransactionBlock()"],
    ["END", "EndTransactionBlock()"],
    ["ABORT", "UserAbortTransactionBlock()"],
    [
      "SELECT pg_create_logical_replication_slot('s', 'test_decoding', failover => true)",
      'pg_create_logical_replication_slot("s", "test_decoding", false, false, true)',
    ],
    [
      "SELECT PG_CATALOG.PG_CREATE_PHYSICAL_REPLICATION_SLOT(temporary := 'on', slot_name := 's'::name)",
      'pg_create_physical_replication_slot("s", false, true)',
    ],
    [
      "SELECT pg_copy_logical_replication_slot('a', 'b')",
      'pg_copy_logical_replication_slot("a", "b", -1)',
    ],
    [
      "SELECT pg_copy_physical_replication_slot('a', 'b', false)",
      'pg_copy_physical_replication_slot("a", "b", false)',
    ],
    [
      "SELECT pg_replication_slot_advance('s', pg_current_wal_lsn() - 8)",
      'pg_replication_slot_advance("s", pg_lsn_pli(pg_current_wal_lsn(), -8))',
    ],
    [
      "SELECT pg_replication_slot_advance('s', '0/100'::pg_lsn + 1)",
      'pg_replication_slot_advance("s", 257)',
    ],
    [
      "SELECT pg_replication_slot_advance('s', 'FF/0')",
      'pg_replication_slot_advance("s", 2147483647)',
    ],
    [
      "SELECT * FROM pg_logical_slot_get_changes('s', (SELECT restart_lsn FROM pg_replication_slots WHERE slot_name = 'p'), NULL, 'include-xids', '0')",
      'BeginFunctionScan() SetDecodingOption("include-xids", false, "0", 0) pg_logical_slot_get_changes("s", slot_restart_lsn("p"), null)',
    ],
    [
      "SELECT pg_logical_emit_message(false, 'p', 'é')",
      'pg_logical_emit_message(false, "p", "é", false, 2)',
    ],
    [
      "SELECT pg_switch_wal(), pg_log_standby_snapshot()",
      "pg_switch_wal() pg_log_standby_snapshot()",
    ],
    ["SELECT pg_drop_replication_slot(NULL)", ""],
    [
      "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE active AND slot_name = 's'",
      'pg_replication_slots() pg_terminate_backend(slot_active_pid("s"), 0)',
    ],
    [
      "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()",
      'signal_backends("client backend", null, null, false)',
    ],
    ["DROP TABLE u, v", 'RemoveRelation("u", false) RemoveRelation("v", false)'],
    ["VACUUM", "ExecVacuum(null)"],
    ["VACUUM FREEZE pg_catalog.pg_class", 'ExecVacuum("pg_class")'],
    ["DO $$ BEGIN PERFORM pg_switch_wal(); END $$", "pg_switch_wal()"],
    [
      "do language plpgsql $x$ begin begin perform pg_switch_wal(); exception when others then raise notice 'got %', sqlerrm; end; end; $x$",
      "BeginInternalSubTransaction() pg_switch_wal() ReleaseCurrentSubTransaction()",
    ],
  ])("%s", async (sql, calls) => {
    expect((await statementOf(sql)).calls.map(show).join(" ")).toBe(calls);
  });

  it("gives ALTER SYSTEM its setting in canonical units", async () => {
    const written = async (sql) =>
      (await statementOf(`ALTER SYSTEM ${sql}`)).calls.slice(1).map(({ args }) => args);
    expect(await written("SET WAL_KEEP_SIZE = '2048 kB'")).toEqual([["wal_keep_size", 2, null]]);
    expect(
      (await written("SET synchronized_standby_slots TO a, 'b'")).map((args) => args[2]),
    ).toEqual(["a", "b", "a, b"]);
    expect(await written("SET wal_level TO DEFAULT")).toEqual([["wal_level", 2, null]]);
    expect(await written("RESET ALL")).toContainEqual(["max_wal_size", 1024, null]);
  });

  it("splits a string into statements, without their comments", async () => {
    const text =
      "steps:\n  - sql: |\n      -- é; one\n      BEGIN; /* 😀 */ SELECT 'é;'\n        AS x;;\n      COMMIT -- end\n";
    const { statements } = (await parse(text)).steps[0];
    expect(statements.map((each) => each.text)).toEqual(["BEGIN", "SELECT 'é;'\n  AS x", "COMMIT"]);
    expect(statements.map((each) => textAt(text, each.range))).toEqual([
      "BEGIN",
      "SELECT 'é;'\n        AS x",
      "COMMIT",
    ]);
  });
});

describe("results", () => {
  // Recorded from PostgreSQL 18.6, with the rows of its pg_replication_slots.
  it.each(answers.queries)("$sql", async ({ sql, ...answer }) => {
    const { calls, shape } = await statementOf(sql);
    expect(shape(calls.map(() => rows(...answers.slots)))).toEqual(answer);
  });

  const slot = rows({ slot_name: "s", lsn: null });
  const change = rows(
    { lsn: "0/1", xid: 7, data: "BEGIN 7" },
    { lsn: "0/2", xid: 7, data: 'a"b\\' },
  );
  const create = "pg_create_physical_replication_slot";
  const changes = "pg_logical_slot_get_changes('s', NULL, NULL)";
  const terminate =
    "SELECT pg_terminate_backend(active_pid) AS x FROM pg_replication_slots WHERE slot_name = 's'";
  it.each([
    [`SELECT ${create}('s')`, [slot], [create], [["(s,)"]]],
    [`SELECT * FROM ${create}('s')`, [slot], ["slot_name", "lsn"], [["s", null]]],
    [`SELECT 'init' FROM ${create}('s')`, [slot], ["?column?"], [["init"]]],
    [`SELECT (${create}('s')).slot_name`, [slot], ["slot_name"], [["s"]]],
    [`SELECT ${changes} AS c`, [change], ["c"], [['(0/1,7,"BEGIN 7")'], ['(0/2,7,"a""b\\\\")']]],
    [`SELECT (${changes}).lsn LIMIT 1`, [change], ["lsn"], [["0/1"]]],
    [`SELECT count(*) FROM ${changes} WHERE data LIKE 'BEGIN%'`, [change], ["count"], [["1"]]],
    ["SELECT pg_drop_replication_slot('s')", [scalar(null)], ["pg_drop_replication_slot"], [[""]]],
    ["SELECT x FROM pg_switch_wal() x", [scalar("0/10")], ["x"], [["0/10"]]],
    ["SELECT pg_current_wal_lsn() + 1", [scalar("0/01000000")], ["?column?"], [["0/01000001"]]],
    [terminate, [rows({ slot_name: "s", active_pid: 9 }), scalar("t")], ["x"], [["t"]]],
    [terminate, [rows({ slot_name: "s", active_pid: null }), scalar("f")], ["x"], [[null]]],
    [terminate, [rows(), scalar("f")], ["x"], []],
    [
      "SELECT pg_cancel_backend((SELECT active_pid FROM pg_replication_slots WHERE slot_name = 's'))",
      [rows(), scalar("f")],
      ["pg_cancel_backend"],
      [[null]],
    ],
    [
      "SELECT wait_event_type, wait_event FROM pg_stat_activity",
      [rows({ wait_event: "IPC:X" })],
      ["wait_event_type", "wait_event"],
      [["IPC", "X"]],
    ],
  ])("%s", async (sql, outputs, columns, expected) => {
    expect((await statementOf(sql)).shape(outputs)).toEqual({ columns, rows: expected });
  });
});

// Accepted statements are sent to real servers, so each place where more SQL could hide is tried.
describe("uncovered SQL is refused by name", () => {
  const hidden = "pg_read_file('x')";
  it.each([
    ["COPY t FROM 'x'", "COPY"],
    ["CREATE OR REPLACE FUNCTION f() RETURNS int AS 'x' LANGUAGE c", "CREATE FUNCTION"],
    ["LOAD 'x'", "LOAD"],
    ["CHECKPOINT; REINDEX TABLE t", "REINDEX"],
    [`UPDATE t SET i = ${hidden}`, "pg_read_file"],
    [`DELETE FROM t WHERE ${hidden} = ''`, "pg_read_file"],
    ["SELECT * FROM pg_authid", "pg_authid"],
    ["SELECT other.pg_switch_wal()", 'schema "other"'],
    ["SELECT 1 OPERATOR(other.+) 1", "operator"],
    ["SELECT 'x'::regclass", "regclass"],
    ["SELECT 1 INTO u", "SELECT INTO"],
    ["SELECT 1 UNION SELECT 2", "UNION"],
    ["WITH a AS (DELETE FROM t) SELECT 1", "WITH"],
    ["WITH a AS (DELETE FROM t) INSERT INTO t VALUES (1)", "WITH"],
    ["SELECT count(*) OVER () FROM pg_replication_slots", "window function"],
    [`SELECT count(*) FILTER (WHERE ${hidden} = '') FROM pg_replication_slots`, "FILTER"],
    [`SELECT ${hidden}`, "pg_read_file"],
    [`SELECT * FROM ${hidden}`, "pg_read_file"],
    [`SELECT * FROM pg_replication_slots, ${hidden}`, "pg_read_file"],
    [`SELECT * FROM ROWS FROM (pg_switch_wal(), ${hidden})`, "ROWS FROM"],
    [`SELECT 1 WHERE ${hidden} = ''`, "pg_read_file"],
    [`SELECT 1 ORDER BY ${hidden}`, "pg_read_file"],
    [`SELECT 1 GROUP BY ${hidden}`, "GROUP BY"],
    [`SELECT 1 LIMIT (SELECT ${hidden})`, "pg_read_file"],
    [`SELECT 'a' IN ('b', ${hidden})`, "pg_read_file"],
    [`SELECT 'a' LIKE 'b' ESCAPE ${hidden}`, "like_escape"],
    [`SELECT (pg_create_physical_replication_slot('s'))[${hidden}]`, "subscript"],
    [`SELECT 'a'::varchar(1)`, "type modifier"],
    [`SELECT pg_drop_replication_slot(${hidden})`, "pg_read_file"],
    [`SELECT pg_create_physical_replication_slot(NULL, ${hidden} = '')`, "pg_read_file"],
    [
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = ${hidden}`,
      "pg_read_file",
    ],
    [
      `SELECT pg_terminate_backend(pid, ${hidden}) FROM pg_stat_activity WHERE wait_event = 'x'`,
      "these arguments",
    ],
    [`INSERT INTO t VALUES (1) RETURNING ${hidden}`, "RETURNING"],
    [`INSERT INTO t SELECT 1 WHERE ${hidden} = ''`, "WHERE"],
    [`INSERT INTO t (i[${hidden}]) VALUES (1)`, "indirection"],
    [`CREATE TABLE u (i int DEFAULT ${hidden})`, "pg_read_file"],
    ["CREATE TABLE u (i int) TABLESPACE x", "tablespacename"],
    ["CREATE TEMP TABLE u (i int)", "temporary"],
    ["INSERT INTO pg_class VALUES (1)", "system catalogs"],
    ["VACUUM FULL", "VACUUM FULL"],
    ["BEGIN ISOLATION LEVEL SERIALIZABLE", "SERIALIZABLE"],
    ["SELECT pg_terminate_backend(1)", "process id"],
    ["SELECT pg_terminate_backend(pg_backend_pid() + 1)", "process id"],
    ["SELECT pg_terminate_backend(pid) FROM pg_stat_activity", "these rows"],
    [
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'main'",
      "these rows",
    ],
    ["SELECT pg_switch_wal() FROM pg_replication_slots", "for each row"],
    ["SELECT pg_is_in_recovery() AND pg_promote()", "not at all"],
    ["SELECT pg_switch_wal() LIMIT 0", "not at all"],
    ["ALTER SYSTEM SET archive_command = 'x'", "archive_command"],
    ["ALTER SYSTEM SET primary_conninfo = 'dbname=x'", "use a set step"],
    ["DO $$ BEGIN EXECUTE 'x'; END $$", "DO block"],
    ["DO $$ DECLARE a int; BEGIN PERFORM 1; END $$", "DO block"],
    [`DO $$ BEGIN PERFORM ${hidden}; END $$`, "pg_read_file"],
    [
      `DO $$ BEGIN PERFORM 1; EXCEPTION WHEN OTHERS THEN RAISE NOTICE '%', ${hidden}; END $$`,
      "DO block",
    ],
    [`DO $$ BEGIN PERFORM 1; EXCEPTION WHEN OTHERS THEN PERFORM ${hidden}; END $$`, "DO block"],
    ["DO LANGUAGE plperl $$ BEGIN PERFORM 1; END $$", "languages"],
    ["START_REPLICATION SLOT s 0/0", "replication command"],
    ["SELECT 1 \0; LOAD 'x'", "control character"],
  ])("%j", async (sql, words) => {
    const errors = await errorsOf(withSql(sql));
    expect(errors.map((error) => error.message)).toEqual([expect.stringContaining(words)]);
  });
});
