import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { InputError } from "../../core/diagnostics";
import { createEngine } from "../../service/server";
import { assets } from "../../service/testing";
import { applyFix, errorsOf } from "../testing";
import { importTranscript } from "./import-transcript";
import { isTranscript } from "./prompt";

const imported = (text, into?) => importTranscript({ name: "mail.txt", text }, into);
const stepsOf = (text) => parse(imported(text)).steps;

const MAIL = `Hi,

On the primary I set:

max_slot_wal_keep_size = '1MB'

postgres=# select pg_create_logical_replication_slot('l',
postgres(#   'test_decoding', failover => true);
 pg_create_logical_replication_slot
------------------------------------
 (l,0/1543F68)
(1 row)

postgres=# begin;
BEGIN
postgres=*# insert into t
values (1);
INSERT 0 1
postgres=*# commit;
COMMIT

The slot is fine on the standby, I thought.
postgres=# \\x
postgres=# checkpoint;
CHECKPOINT

Then on the standby:

postgres=# select pg_drop_replication_slot('l');
ERROR:  replication slot "l" does not exist
postgres=#
`;

test("a mail becomes a scenario that runs, and keeps its output as comments", async () => {
  const text = imported(MAIL);
  expect(parse(text)).toEqual({
    nodes: { primary: { max_slot_wal_keep_size: "1MB" }, standby: { follows: "primary" } },
    steps: [
      "select pg_create_logical_replication_slot('l',\n  'test_decoding', failover => true)",
      "begin",
      "insert into t\nvalues (1)",
      "commit",
      "checkpoint",
      { node: "standby", sql: "select pg_drop_replication_slot('l')" },
    ],
  });
  expect(text).toContain("#  (l,0/1543F68)\n");
  const { results } = await createEngine(assets).request("run", { scenario: { name: "a", text } });
  expect(results.map(({ error }) => error?.message ?? null)).toEqual([
    ...Array(5).fill(null),
    'replication slot "l" does not exist',
  ]);
});

test.each([
  ["quoted", MAIL.replace(/^/gm, "> ")],
  ["quoted twice", MAIL.replace(/^/gm, ">> ")],
  ["with CRLF", MAIL.replaceAll("\n", "\r\n")],
  ["with non-breaking spaces", MAIL.replaceAll("# ", "#\u00a0")],
  ["of a user who is no superuser", MAIL.replace(/^(postgres[=(]\*?)#/gm, "$1>")],
])("%s, it gives the same", (_, text) => {
  expect(isTranscript(text)).toBe(true);
  expect(parse(imported(text))).toEqual(parse(imported(MAIL)));
});

test.each([
  ["standby=# checkpoint;", [{ node: "standby", sql: "checkpoint" }]],
  ["=# checkpoint\nCHECKPOINT", ["checkpoint"]],
  ["db1=# checkpoint;", [{ database: "db1", sql: "checkpoint" }]],
  ["-- Session 2\npostgres=# begin;", [{ session: "s2", sql: "begin" }]],
  [
    "S1: BEGIN;\nS2: CHECKPOINT;",
    ["BEGIN", "CHECKPOINT"].map((sql, n) => ({ session: `s${n + 1}`, sql })),
  ],
  [
    "db[12]=# begin;\ndb[34]=# begin;\ndb[12]=*# end;",
    ["begin", { session: "s2", sql: "begin" }, "end"],
  ],
  [
    "postgres=# select 1 as a \\gset\npostgres=# select :a \\gx",
    ["select 1 as a \\gset", "select :a"],
  ],
  ["postgres=# select ';\npostgres'# ';", ["select ';\n'"]],
  [
    "postgres=# begin;\npostgres=# create database d;\npostgres=# \\c d\nd=# begin;",
    ["begin", "\\q", { session: "main_d", database: "d", sql: "begin" }],
  ],
  ["=# select pg_sleep(1.5);", [{ pass_time: 2 }]],
  ["1) CHECKPOINT;\nBegin with a new cluster.\n\nSELECT 1;", ["CHECKPOINT", "SELECT 1"]],
  ["=# begin;\nwal_keep_size = 1MB", ["begin", { set: { wal_keep_size: "1MB" } }]],
  [
    "$ pg_ctl -D data start\n$ pg_ctl stop -m immediate\n$ pg_ctl start\n$ pg_ctl -D standby restart",
    [{ crash: "primary" }, { restart: "standby" }],
  ],
])("%j", (text, steps) => {
  expect(stepsOf(text)).toEqual(steps);
});

test("a paste goes between the steps of a scenario, and brings its node", () => {
  const session = "standby=# checkpoint;";
  const step = "- node: standby\n  sql: checkpoint\n";
  const before =
    "nodes:\n  primary: { wal_keep_size: 1MB } # kept\nsteps:\n- sql: BEGIN\n  session: a\n";
  const text = `${before}- COMMIT\nexpect: { master: holds }\n`;
  const withNode = before.replace("steps:", "  standby:\n    follows: primary\nsteps:");
  expect(imported(session, { text, line: 5 })).toBe(text.replace(before, withNode + step));
  expect(parse(imported(session, { text, line: 9 })).steps[2].node).toBe("standby");
  expect(parse(imported(session, { text: "title: A\n", line: 2 }))).toMatchObject({
    title: "A",
    nodes: { standby: { follows: "primary" } },
  });
});

test("a session given as a scenario is named as such, with a fix", async () => {
  const [error] = await errorsOf(MAIL);
  expect(error.message).toMatch(/psql session.*slotlab import/);
  expect(applyFix(MAIL, error.fix)).toBe(imported(MAIL));
});

test("scenarios and prose are not taken for sessions", () => {
  for (const { text } of assets.scenarios) expect(isTranscript(text)).toBe(false);
  for (const text of ["failover => true", "a -> b", "  - sql: postgres=# CHECKPOINT;"])
    expect(isTranscript(text)).toBe(false);
  expect(() => imported("Thanks for the report.")).toThrow(InputError);
});

test("whatever surrounds a statement stays a comment", () => {
  const prose = fc.string({ unit: fc.constantFrom(..."ab -#:|{&*\t\u0085\u2028\0\n") });
  fc.assert(
    fc.property(prose, prose, (before, after) => {
      expect(stepsOf(`${before}\n\npostgres=# begin;\n${after}`)).toEqual(["begin"]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
