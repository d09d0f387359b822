import fc from "fast-check";
import { expect, it } from "vitest";
import { InputError } from "../core/diagnostics";
import { fuzzSettings } from "../core/testing";
import { complete, hover } from "./editor/services";
import { TEMPLATES } from "./editor/templates";
import answers from "./sql/fixtures/answers-18.6.json";
import { catalog, parse, read, withSql } from "./testing";

const { options, timeout } = fuzzSettings(600);

const YAML_PIECES = [
  ..."[]{}:,-#&*!|>'\"%@`?\t\n\r \0\\",
  ...[
    "\n  ",
    "\n  - ",
    ": ",
    "- ",
    "&a ",
    "*a",
    "<<: ",
    "!!binary ",
    "!!set ",
    "---\n",
    "~",
    "1e999",
    ".nan",
    "-1",
    "“",
    "\ud83d",
    "😀",
    "\ue000",
  ],
  ...[
    "race",
    "check",
    "schedule",
    "hold",
    "at",
    "node",
    "nodes",
    "set",
    "expect",
    "per_build",
    "constructor",
    "__proto__",
    "toString",
  ],
];
const SQL_PIECES = [
  ..."(),;*.+-='\"[]",
  ...[
    "::",
    "$$",
    "--",
    "/*",
    "=>",
    "NULL",
    "true",
    "1",
    "'s'",
    "'0/1'",
    "''",
    "é",
    "slot_name",
    "pid",
    "count(*)",
    "pg_lsn",
    "constructor",
  ],
  ..."SELECT FROM WHERE AND NOT IN IS AS ORDER BY LIMIT ALL VALUES DEFAULT BEGIN END PERFORM EXCEPTION EXISTS ANY BETWEEN".split(
    " ",
  ),
  ...catalog.functions.keys(),
];
const SQL = [
  ...answers.queries.map(({ sql }) => sql),
  "SELECT (pg_replication_slot_advance('s', pg_current_wal_lsn() - 1)).end_lsn AS x",
  "SELECT data FROM pg_logical_slot_get_changes('s', NULL, 1, 'include-xids', '0')",
  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'walsender'",
  "INSERT INTO t (i) SELECT n FROM generate_series(1, 3) g(n)",
  "CREATE TABLE u (i int); DROP TABLE u; VACUUM (FREEZE) pg_class",
  "ALTER SYSTEM SET wal_keep_size = '1MB'",
  "DO $$ BEGIN PERFORM pg_switch_wal(); EXCEPTION WHEN OTHERS THEN RAISE NOTICE '%', sqlerrm; END $$",
];
const EVERY_STEP = `nodes: { a: { wal_level: logical }, b: { follows: a } }
steps:
  - { connect: r, slot: s, from: slot }
  - { ack: r, position: previous }
  - set: { synchronized_standby_slots: [b] }
  - { fail: r, at: [F, after G], hit: 2 }
  - schedule: [{ move: x, to: F, steps: 1 }]
  - race: { x: [CHECKPOINT, { start: a, follows: b }, { pass_time: 1s }] }
  - check: { rows: [[1]], log: [{ level: LOG }], per_build: { master: { processes: { x: { state: idle } } } } }
expect: { master: [check] }
`;

/** One of the texts, with a few of its words removed, repeated or replaced. */
function mutations(texts, pieces, gap) {
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.option(fc.constantFrom(...pieces), { freq: 3 }),
    fc.nat(),
  );
  return fc
    .tuple(fc.constantFrom(...texts), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([text, edits]) => {
      const words = text.match(/\w+|\s+|[^]/g);
      for (const [at, removed, piece, other] of edits) {
        words.splice(
          at % words.length,
          removed,
          gap + (piece ?? words[other % words.length]) + gap,
        );
      }
      return words.join("");
    });
}

/** Either a scenario whose results can be shaped, or errors that point into the text. */
async function readsOrRefuses(text) {
  try {
    for (const { calls, shape } of (await read(text)).compiled.values()) {
      const { columns, rows } = shape(calls.map(() => ({ value: null, rows: answers.slots })));
      for (const row of rows) expect(row).toHaveLength(columns.length);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const lines = text.split(/\r\n|[\r\n]/);
    expect(error.diagnostics).not.toEqual([]);
    for (const { range, message } of error.diagnostics) {
      expect(range.column).toBeGreaterThan(0);
      expect(range.column).toBeLessThanOrEqual(lines[range.line - 1].length + 2);
      expect(message).not.toMatch(/undefined|\[object|\n/);
    }
  }
}

const scenarios = mutations([EVERY_STEP, ...TEMPLATES.map(({ text }) => text)], YAML_PIECES, "");

it("starts from scenarios that are valid", async () => {
  expect((await parse(EVERY_STEP)).steps).toHaveLength(7);
  for (const sql of SQL) await parse(withSql(sql));
});

it("reads or refuses damaged YAML", { timeout }, async () => {
  await fc.assert(fc.asyncProperty(scenarios, readsOrRefuses), options);
});

it("reads or refuses damaged SQL", { timeout }, async () => {
  await fc.assert(
    fc.asyncProperty(mutations(SQL, SQL_PIECES, " ").map(withSql), readsOrRefuses),
    options,
  );
});

it("completes and hovers anywhere in damaged text", { timeout }, () => {
  const vocabulary = {
    catalog,
    bases: [],
    patches: [],
    changes: [],
    functions: [],
    injectionPoints: [],
    invariants: [],
  };
  const position = fc.record({
    line: fc.integer({ min: 1, max: 18 }),
    column: fc.integer({ min: 1, max: 60 }),
  });
  fc.assert(
    fc.property(scenarios, position, (text, at) => {
      const found = [...complete(text, at, vocabulary), hover(text, at, vocabulary) ?? []].flat();
      for (const { range } of found) expect(range.endLine).toBe(range.line);
    }),
    options,
  );
});
