import { describe, expect, it } from "vitest";
import { applyFix, errorsOf, parse, textAt } from "./testing";

const step = (text) => `steps:\n  - ${text}\n`;

describe("a good file", () => {
  it("has defaults for everything but its steps", async () => {
    expect(await parse(step("sql: CHECKPOINT"))).toMatchObject({
      title: "s",
      compare: [],
      nodes: [{ name: "primary", follows: null, settings: [] }],
      sessions: [{ node: "primary", name: "main", database: "postgres" }],
      steps: [{ kind: "sql", node: "primary", session: "main" }],
    });
  });

  it("gives each step its node, session and options", async () => {
    const scenario = await parse(`
nodes:
  a: { wal_sender_timeout: 2min, primary_conninfo: dbname=d }
  b: { follows: a }
steps:
  - hold: x
    node: b
    at: [F(), after G]
    hit: 2
    caller: H
    slot: s
    optional: yes
  - { node: b, session: x, database: d, sql: BEGIN }
  - { node: b, session: x, sql: COMMIT }
  - hold: reader
  - { connect: reader, slot: s, node: b }
  - { ack: reader, position: 0/10, store: off }
  - pass_time: 2min
  - { start: a, follows: b }
  - schedule: [{ move: c, to: after F, choice: 1 }]
  - race:
      c: CHECKPOINT
      w: [{ write_wal: 2, node: a }]
    node: b
    faults: { save: 1 }
expect: { master: holds, 17.10: [one, two] }
`);
    expect(scenario.nodes[0].settings.map(({ text }) => text)).toEqual(["2min", "dbname=d"]);
    expect(scenario).toMatchObject({
      clients: ["reader"],
      databases: ["postgres", "d"],
    });
    expect(scenario.steps).toMatchObject([
      {
        kind: "hold",
        node: "b",
        points: [
          { name: "F", after: false },
          { name: "G", after: true },
        ],
        hit: 2,
        caller: { name: "H" },
        slot: "s",
        optional: true,
      },
      { session: "x", database: "d" },
      { session: "x", database: "d" },
      { kind: "hold", node: "b", points: [] },
      { kind: "connect", from: "stored" },
      { kind: "ack", node: "b", position: 16, store: false },
      { seconds: 120 },
      { kind: "start", node: "a", follows: "b" },
      {
        moves: [
          {
            who: { name: "c" },
            node: "a",
            to: { name: "F", after: true },
            hit: 1,
            steps: null,
            choice: 1,
          },
        ],
      },
      {
        faults: { crash: 0, save: 1 },
        lanes: [{ steps: [{ session: "c", node: "b" }] }, { steps: [{ segments: 2, node: "a" }] }],
      },
    ]);
    expect(scenario.expect).toMatchObject([
      { build: { name: "master" }, verdict: "holds" },
      {
        build: { name: "17.10" },
        verdict: "violated",
        invariants: [{ name: "one" }, { name: "two" }],
      },
    ]);
  });

  it("ends a step's range before the next step's comment", async () => {
    const text = "steps:\n  - session: a # who\n    sql: |\n      BEGIN\n\n  # next\n  - COMMIT\n";
    expect(textAt(text, (await parse(text)).steps[0].range)).toBe(
      "session: a # who\n    sql: |\n      BEGIN",
    );
  });
});

describe("a slip is marked where it is, and its quick fix cures it", () => {
  it.each([
    ["step: []", "step", '"steps"'],
    [step("sqll: CHECKPOINT"), "sqll", '"sql"'],
    [step("fail: checkpointer\n    att: F"), "att", '"at"'],
    [step("hold: chekpointer"), "chekpointer", '"checkpointer"'],
    [step("crash: 'primry'"), "primry", '"primary"'],
    [step("set: { wal_keep_sise: 1 }"), "wal_keep_sise", '"wal_keep_size"'],
    [step("set: { wal_level: logicl }"), "logicl", '"logical"'],
    [step("set: { wal_level=replica }"), "wal_level=replica", "a colon and a space"],
    [step("write_wal 2"), "write_wal ", "a colon and a space"],
    [step("hold:checkpointer\n    at: F"), "- hold:checkpointer", "space after the colon"],
    [step("{ connect: c, slot: My-Slot }"), "My-Slot", "cannot name a slot"],
    [step("race: { checkpointer: CHECKPOINT }"), "checkpointer", "server process"],
    [step("race: { a: [SELECT pg_promote(true, 1)] }"), "SELECT pg_promote(true, 1)", "commas"],
    [step("check: { log: { mesage: x } }"), "mesage", '"message"'],
    [`${step("{ connect: c, slot: feed }")}  - check: { slots: { fed: absent } }`, "fed", '"feed"'],
    [
      `compare: [master+one]\n${step("check: { per_build: { '17.5, master+on': { state: down } } }")}`,
      "master+on",
      '"master+one"',
    ],
    ["title: Race 2: stale\nsteps: []", "Race 2: stale", "colon"],
    ["title: [PATCH] x\nsteps: []", "[PATCH] x", "starts with ["],
    ["compare: [master\nsteps: []", "[", "never closed"],
    ["compare: master, 17.5\nsteps: []", "master, 17.5", "[ ]"],
    [step("SELECT 'é😀', pg_swich_wal()"), "pg_swich_wal", '"pg_switch_wal"'],
    [step(`sql: 'SELECT ''a'',  pg_swich_wal()'`), "pg_swich_wal", '"pg_switch_wal"'],
    [
      step(`sql: "SELECT '\\u00e9\\"',\\n\\\n      pg_swich_wal()"`),
      "pg_swich_wal",
      '"pg_switch_wal"',
    ],
    [
      step(
        "sql: >- # why\r\n      SELECT slot_name,\r\n\r\n        activ\r\n      FROM pg_replication_slots",
      ),
      "activ",
      '"active"',
    ],
    [step("DO $b$ BEGIN PERFORM pg_swich_wal(); END $b$"), "pg_swich_wal", '"pg_switch_wal"'],
    [step("SELECT pg_promote(wiat => true)"), "wiat", '"wait"'],
    [step(`SELECT pg_drop_replication_slot("s")`), '"s"', "single quotes"],
    [step("ALTER SYSTEM SET wal_keep_size = '1mb'"), "1mb", "letter case"],
    [step("INSERT INTO t (j) VALUES (1)"), "j", '"i"'],
    [step("sql: |\n      SELECT pg_switch_wal()\n      CHECKPOINT"), ")", "semicolon"],
    [step("sql: |\n      BEGIN\n      INSERT INTO t VALUES (1)"), "N", "semicolon"],
  ])("%j", async (text, marked, words) => {
    const [error, ...more] = await errorsOf(text);
    expect(more).toEqual([]);
    expect(textAt(text, error.range)).toBe(marked);
    expect(error.message).toContain(words);
    expect(await errorsOf(applyFix(text, error.fix))).toEqual([]);
  });
});

describe("other bad input is explained", () => {
  it.each([
    ["", "1:1", "empty"],
    ["- CHECKPOINT", "1:1", '"steps:"'],
    ["title: x", "1:1", '"steps" is missing'],
    ["format: 2\nfuture: 1", "1:9", "newer slotlab"],
    ["steps: []\n---\nsteps: []", "2:1", "second YAML document"],
    [step("hold: checkpointer\n      at: F"), "3:7", "not indented like"],
    [step("sql: BEGIN\n    sql: COMMIT"), "3:5", "given twice"],
    [step("sql: BEGIN\n    write_wal: 1"), "3:5", "both sql and write_wal"],
    [step("write_wal: two"), "2:16", "whole number from 0 to 1000"],
    [step("set: { max_wal_size: 1MB }"), "2:26", "from 2"],
    [step("set: { primary_conninfo: host=elsewhere }"), "2:30", "only dbname"],
    [step("SELECT 1 FORM x"), "2:19", "syntax error"],
    [step("SELECT pg_promote(1)"), "2:23", "must be of type boolean"],
    [step("SELECT pg_replication_slot_advance('s', 'end')"), "2:46", "not a valid pg_lsn"],
    [step("ack: c"), "2:10", "connect step must come first"],
    [step("schedule: []"), "2:5", "directly before a race"],
    [step("race: { a: [{ release: a }] }"), "2:19", "cannot stand in a lane"],
    [step("race:\n    a: [CHECKPOINT]"), "2:5", "indent"],
    [step("check: {}"), "2:5", "asserts nothing"],
    [step("check: { rows: [] }"), "2:14", "no statement comes before"],
    [`${step("race: { a: BEGIN, b: BEGIN }")}  - check: { rows: [] }`, "3:14", "session: LANE"],
    [`${step("BEGIN")}  - { sql: COMMIT, database: d }`, "3:30", 'connected to "postgres"'],
    [
      "nodes: { a: {}, b: {} }\nsteps: [{ hold: x }, { sql: BEGIN, session: x, node: b }]",
      "2:17",
      '"node: b"',
    ],
    ["nodes: { a: { follows: b }, b: { follows: a } }\nsteps: []", "1:24", "listed before"],
    ["nodes: { a: { wal_level: minimal } }\nsteps: []", "1:15", "max_wal_senders: 0"],
    ["nodes: { a: { max_wal_senders: 0 }, b: { follows: a } }\nsteps: []", "1:15", "at least 1"],
    ["steps:\n  - fail_saves: typo", "2:17", 'unknown slot "typo"'],
    ["nodes: { ../x: {} }\nsteps: []", "1:10", "cannot name a node"],
  ])("%j", async (text, place, words) => {
    const errors = await errorsOf(text);
    const found = errors.map(({ range, message }) => [`${range.line}:${range.column}`, message]);
    expect(found).toEqual([[place, expect.stringContaining(words)]]);
  });

  it("reports independent faults together, in order", async () => {
    const marked = async (text) => (await errorsOf(text)).map(({ range }) => textAt(text, range));
    expect(await marked("titel: x\nsteps:\n  - SELECT 1 1\n  - crash: other\n")).toEqual([
      "titel",
      "1",
      "other",
    ]);
    expect(
      await marked("steps:\n  - sql: [LOAD 'x', CHECKPOINT, CLUSTER]\n  - set: { wal_levl: 1 }"),
    ).toEqual(["LOAD 'x'", "CLUSTER", "wal_levl"]);
  });
});
