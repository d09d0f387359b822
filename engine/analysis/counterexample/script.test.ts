import fc from "fast-check";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exploreProgram } from "../../checker/explore/explore";
import { runProgram } from "../../checker/run/run";
import { prepare } from "../../scenario/prepare";
import { assets, RACE, root } from "../../service/testing";
import { scriptWithHolds } from "./script";
import { condense, shortcuts } from "./shortcuts";

const prepared = (text, build) => prepare({ scenario: { name: "t.yaml", text }, build }, assets);
const invariantsOf = ({ violations }) => [...new Set(violations.map(({ invariant }) => invariant))];

async function counterexample(text, build, canHold) {
  const race = await prepared(text, build);
  const { result } = exploreProgram(race.build, race.program);
  const found = result.verdict === "violated";
  return {
    result,
    script: found ? await scriptWithHolds(race.scenario, race.build, result, canHold) : null,
  };
}

/** With no build named, as a plain `slotlab run` of the saved file. */
async function expectSameFailure({ result, script }) {
  expect(script).not.toMatch(/\b(race|schedule):/);
  const { scenario, build, program } = await prepared(script);
  const run = runProgram(build, program, { detailed: false });
  expect(run.build).toBe(result.build);
  expect(invariantsOf(run)).toEqual(expect.arrayContaining(invariantsOf(result)));
  expect(run.holds.map(({ outcome }) => outcome)).not.toContain("never reached");
  return scenario.steps.filter(({ kind }) => kind === "hold");
}

test.each([
  ["race-reserve", "18.0", 2],
  ["race-advance-crash", "17.5", 1],
  ["race-failed-save", "master", 0],
  ["race-first-sync", "18.0", 1],
  ["race-two-invalidators", "master+persist-invalidation", 1],
])("%s on %s becomes a script with at most %i holds", async (name, build, most) => {
  const text = readFileSync(join(root, "engine/conformance/cases", `${name}.yaml`), "utf8");
  const holds = await expectSameFailure(await counterexample(text, build));
  expect(holds.length).toBeLessThanOrEqual(most);
});

test("hits of a function that a server also calls elsewhere count from a landmark", async () => {
  const advance = "SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())";
  const steps = [
    "SELECT pg_create_logical_replication_slot('s', 'test_decoding')",
    advance,
    { write_wal: 2 },
    "SELECT pg_log_standby_snapshot()",
    { race: { c: ["CHECKPOINT"], a: [advance] }, faults: { save: 1 } },
  ];
  const holds = await expectSameFailure(await counterexample(JSON.stringify({ steps }), "17.10"));
  expect(holds).toMatchObject([
    { points: [{ name: "SaveSlotToPath" }, { name: "fsync_fname" }], hit: 3 },
  ]);
});

test("an exact schedule whose lane writes WAL becomes two holds", async () => {
  const race = readFileSync(join(root, "engine/conformance/cases/race-stale-minimum.yaml"), "utf8");
  const schedule = `  - schedule:
      - { move: creator, to: after GetXLogInsertRecPtr }
      - { move: advancer, to: XLogSetReplicationSlotMinimumLSN, hit: 2 }
      - { move: creator }
      - { move: advancer }
`;
  const text = race.replace("  - race:", `${schedule}$&`);
  const { scenario, build, program } = await prepared(text, "18.6");
  const result = runProgram(build, program);
  expect(invariantsOf(result)).toEqual(["invalidation-justified"]);
  const script = await scriptWithHolds(scenario, build, result);
  expect(await expectSameFailure({ result, script })).toHaveLength(2);
});

test("where no landmark is in the window, any function of the C will do", async () => {
  const race = `title: t
nodes: { primary: { max_slot_wal_keep_size: 1MB } }
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - write_wal: 2
  - { connect: receiver, slot: p }
  - race: { c: [CHECKPOINT], d: [disconnect: receiver] }
`;
  const holds = await expectSameFailure(await counterexample(race, "master"));
  expect(holds.map(({ points }) => points.map(({ name }) => name))).toEqual([
    ["InvalidateObsoleteReplicationSlots", "ConditionVariablePrepareToSleep"],
  ]);
});

test("a function that the server lacks is not held at", async () => {
  const lacking = ["RemoveOldXlogFiles"];
  const found = await counterexample(RACE, "18.0", ({ name }) => !lacking.includes(name));
  const holds = await expectSameFailure(found);
  expect(holds.flatMap(({ points }) => points.map(({ name }) => name))).not.toContain(lacking[0]);
});

test("there is no script if no function can be held at", async () => {
  const { result, script } = await counterexample(RACE, "18.0", () => false);
  expect(result.verdict).toBe("violated");
  expect(script).toBeNull();
});

test("the counterexamples of generated races become scripts that fail alike", async () => {
  const race = fc.record({
    create: fc.constantFrom(
      "pg_create_physical_replication_slot('s', true)",
      "pg_create_logical_replication_slot('s', 'test_decoding')",
    ),
    segments: fc.integer({ min: 1, max: 2 }),
    build: fc.constantFrom("17.5", "18.0"),
  });
  const property = fc.asyncProperty(race, async ({ create, segments, build }) => {
    const lanes = `a: ["SELECT ${create}"], b: [{ write_wal: ${segments} }, CHECKPOINT]`;
    const found = await counterexample(`title: t\nsteps:\n  - race: { ${lanes} }\n`, build);
    expect(found.result.verdict).toBe("violated");
    await expectSameFailure(found);
  });
  await fc.assert(property, { seed: 1, numRuns: 3, endOnFailure: true });
});

test("a hold that is left out takes its release with it, and lets a held process go", () => {
  const [first, second] = ["F", "G"].map((at) => ({ hold: "a", at }));
  const [x, y, release] = [{ sql: "x" }, { sql: "y" }, { release: "a" }];
  expect(shortcuts([first, x, second, y, release])).toEqual(
    expect.arrayContaining([
      [x, second, y, release],
      [first, x, release, y],
    ]),
  );
});

test("neighbouring steps are joined only within one node and session", () => {
  const steps = [
    { write_wal: 1 },
    { write_wal: 2 },
    { session: "a", sql: "x" },
    { session: "a", sql: "y" },
    { session: "a", node: "standby", sql: "z" },
  ];
  expect(condense(steps)).toEqual([{ write_wal: 3 }, { session: "a", sql: ["x", "y"] }, steps[4]]);
});
