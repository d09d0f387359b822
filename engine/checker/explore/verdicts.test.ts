import { describe, expect, test } from "vitest";
import { engine } from "../../service/testing";
import { runProgram } from "../run/run";
import { toy } from "../run/testing";
import { exploreProgram } from "./explore";
import { TOY_DECLARATIONS } from "./testing";

const race = (...bodies) =>
  toy(TOY_DECLARATIONS + bodies.map((body, i) => `function P${i}(): void { ${body} }\n`).join(""));
const statuses = ({ invariants }) =>
  Object.fromEntries(invariants.map(({ invariant, status }) => [invariant, status]));
const explore = (text, params = {}) =>
  engine.request("explore", { scenario: { name: "race.yaml", text }, ...params });

const BLINK = "s.a = 1; s.a = 0;";
const HANG = 'if (s.b === 0) waitUntil(() => false, "IPC:Toy", () => 0);';
const NEVER = 'if (s.a === 7) violation("never", "x");';

describe("a verdict per invariant", () => {
  test("a deadlock hides neither a rarer breach nor what is kept", () => {
    const { build, program } = race(BLINK, HANG, `if (s.a === 1) violation("rare", "x"); ${NEVER}`);
    const { result, invariantSchedules } = exploreProgram(build, program);
    expect(statuses(result)).toMatchObject({
      "no-deadlock": "broken",
      rare: "broken",
      never: "kept",
      assertion: "kept",
    });
    expect(result.invariants.slice(0, 2)).toMatchObject([
      { invariant: "no-deadlock", preemptions: 0 },
      { invariant: "rare", preemptions: 1, after: [] },
    ]);
    const { violations } = runProgram(build, program, { schedules: invariantSchedules.rare });
    expect(violations[0].invariant).toBe("rare");
  });

  test("a breach that follows another says so", () => {
    const { invariants } = race(
      BLINK,
      'if (s.a === 1) { violation("cause", "x"); s.b = 1; violation("effect", "y"); }',
    ).explore();
    expect(invariants[1]).toMatchObject({ invariant: "effect", after: ["cause"] });
  });

  const LONG = "for (let i = 0; i < 3000; i++) s.a = (s.a % 2) + 8;";

  test.each([
    ["a spin", "if (s.a === 1) while (s.b === 0) s.c = 0;", {}],
    ["a loop that never yields", "if (s.a === 1) for (;;) {}", {}],
    ["a run without room", 'Assert(false); if (s.a === 1) outOfCapacity("x");', {}],
    ["the first violation", "if (s.a === 1) Assert(false);", { stopAtFirst: true }],
    ["the limit for a violated race", `Assert(false); ${LONG}`, { maxStatesIfViolated: 20 }],
    ["a limit", "Assert(false); for (let i = 0; i < 99; i++) s.a = i + 8;", { maxStates: 20 }],
  ])("after %s the others are undecided", (_, body, options) => {
    const result = race(BLINK, body, NEVER).explore(options);
    expect([result.verdict, statuses(result).never]).toEqual(["violated", "undecided"]);
  });

  test("the limit for a violated race does not end one that holds", () => {
    const { verdict } = race(BLINK, LONG, NEVER).explore({ maxStatesIfViolated: 1 });
    expect(verdict).toBe("holds");
  });

  const HANGS = `nodes: { primary: { max_slot_wal_keep_size: 1MB } }
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - write_wal: 4
  - race:
      a: ["SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())"]
      c: [CHECKPOINT]
`;

  test("each counterexample is a script that breaks its invariant", async () => {
    const text = `${HANGS}  - check: { slots: { p: { invalidation_reason: null } } }\n`;
    const result = await explore(text, { build: "18.6" });
    expect(statuses(result)).toMatchObject({
      check: "broken",
      "no-deadlock": "broken",
      "wal-retained": "kept",
    });
    for (const { invariant, status, counterexample } of result.invariants) {
      if (status !== "broken") continue;
      const scenario = { name: "found.yaml", text: counterexample };
      const { violations } = await engine.request("run", { scenario, build: "18.6" });
      expect(violations.map((each) => each.invariant)).toContain(invariant);
    }
  });

  test("a violation before the race does not keep it from being searched", async () => {
    const text = HANGS.replace("  - race", "  - check: { state: down }\n  - race");
    expect(statuses(await explore(text, { build: "18.6" }))).toMatchObject({
      check: "broken",
      "no-deadlock": "broken",
      "wal-retained": "kept",
    });
  });
});

describe("a check after the race", () => {
  const DROPS = `steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - race:
      a: ["SELECT pg_drop_replication_slot('p')"]
      b: ["SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())"]
`;

  test.each([
    ["{ no_log: is active for PID }", "violated"],
    ["{ no_log: { level: ERROR, message: does * exist } }", "violated"],
    ["{ no_log: PANIC }", "holds"],
    ["{ session: b, sqlstate: none }", "violated"],
    ["{ slots: { p: absent } }", "violated"],
    ["{ state: primary, processes: { a: { state: idle } } }", "holds"],
  ])("%s: %s", async (check, verdict) => {
    const result = await explore(`${DROPS}  - check: ${check}\n`);
    expect(result.verdict).toBe(verdict);
  });
});

test("a tiny race fits the least limit on memory", () => {
  expect(race(BLINK, NEVER).explore({ maxMegabytes: 1 }).verdict).toBe("holds");
});
