import { expect, test } from "vitest";
import { resolveBuild } from "../../builds/resolve";
import { parseScenario, printScenario } from "../../scenario";
import { prepare } from "../../scenario/prepare";
import { assets, engine } from "../../service/testing";
import { SharedModels } from "../../checker/compiler/shared-models";
import { record } from "../../checker/run/run";
import { gapsOf } from "../../checker/run/summary";
import { unstartedSteps } from "../../checker/run/unjudged";
import { Agenda, familiesOfSize } from "./agenda";
import { documentOf, titleOf } from "./candidate";
import { compose, specimens } from "./compose";
import { edgesOfRace, LockGraph } from "./lock-graph";
import { mergeHunts } from "./merge";
import { OPERATIONS } from "./operations";
import { breachKey, RaceSearch } from "./race-search";
import { shrink } from "./shrink";
import { WHOLE } from "./types";
import { Workbench } from "./workbench";

const named = (...names) => names.map((name) => OPERATIONS.find((each) => each.name === name));
const patiently = { maxSeconds: 1e6 };

async function brokenBy(text, build) {
  const { violations } = await engine.request("run", { scenario: { name: "f.yaml", text }, build });
  return violations.map(({ invariant }) => invariant);
}

test("a lone checkpoint leaks a slot's owner on master, and needs no crash for it", async () => {
  const params = { ...patiently, operations: ["checkpoint"], maxSize: 1 };
  const { findings, completedSize } = await engine.request("hunt", { ...params, build: "master" });
  expect(completedSize).toBe(1);
  expect(findings).toMatchObject([
    { invariant: "no-leaked-owner", title: "Checkpoint, with a WAL limit and a failed save" },
  ]);
  expect(await brokenBy(findings[0].counterexample, "master")).toEqual(["no-leaked-owner"]);

  const patched = await engine.request("hunt", { ...params, build: "master+persist-invalidation" });
  expect(patched).toMatchObject({ findings: [], sizes: [{ races: 2, tried: 2, finished: 2 }] });
  const files = new Set(patched.unexercised.map(({ file }) => file));
  expect(files).toContain("slotsync/synchronize.ts");
});

test("a creation and an advance leave a stale minimum, which is reported before the end", async () => {
  const operations = ["create_physical", "advance_logical"];
  const stop = new Error("found");
  let finding;
  const hunting = engine.request(
    "hunt",
    { ...patiently, build: "master", operations },
    (update) => {
      if (([finding] = update.findings).length > 0) throw stop;
    },
  );
  await expect(hunting).rejects.toBe(stop);
  expect(finding).toMatchObject({ invariant: "invalidation-justified", size: 2, preemptions: 1 });
  expect(await brokenBy(finding.counterexample, "master")).toEqual(["invalidation-justified"]);
  expect(await brokenBy(finding.counterexample, "master+min-lsn-under-lock")).toEqual([]);
});

test("a race that shares its code fares as it does alone", async () => {
  const build = resolveBuild("18.0", assets);
  const bench = new Workbench(build, 2, () => specimens(named("stream_logical", "checkpoint")));
  const group = named("checkpoint", "create_physical");
  const shared = await bench.open(documentOf(compose({ group, faults: [], walLimit: false })));
  const breaches = (race) => {
    const { findings, cutShort } = race.search({ maxStates: 1e6, seconds: 1e6 });
    expect(cutShort).toBe(false);
    return findings.map(breachKey).sort();
  };
  const alone = breaches(new RaceSearch(shared.prepared, new SharedModels(build)));
  expect(alone).toContain("wal-retained RemoveOldXlogFiles");
  expect(breaches(shared)).toEqual(alone);
});

function turnsOf(operations, shard, outcomeOf) {
  const agenda = new Agenda(operations, {
    maxSize: 3,
    maxStates: 1e6,
    maxSeconds: 30,
    chosen: true,
    shard,
  });
  const turns = [];
  for (let turn = agenda.next(); turn; turn = agenda.next()) {
    turns.push({ ...turn.entry, maxStates: turn.maxStates });
    turn.done(outcomeOf(turn), 1);
  }
  return { agenda, turns };
}

test("every pair is finished before a triple is tried", () => {
  const { agenda, turns } = turnsOf(named("vacuum"), WHOLE, ({ entry, maxStates }) =>
    entry.group.length === 2 && maxStates < 1e6 ? "cut short" : "fruitless",
  );
  expect(turns.map(({ group }) => group.length).join("")).toMatch(/^12{9}3+$/);
  expect(agenda.sizes.map(({ finished }) => finished)).toEqual([1, 3, 3]);
});

test("a triple with a failed save counts for the one without, unless it judged nothing", () => {
  const faultsOf = (outcome) =>
    turnsOf(named("vacuum"), WHOLE, () => outcome)
      .turns.filter(({ group }) => group.length === 3)
      .map(({ faults }) => faults.join());
  expect(faultsOf("failed")).toEqual(["save", "crash"]);
  expect(faultsOf("fruitless")).toEqual(["save", "", "crash"]);
});

test("shards have every race between them, and none twice", () => {
  const titles = (shard) =>
    turnsOf(named("checkpoint", "decode", "vacuum", "sync"), shard, () => "fruitless").turns.map(
      (entry) => titleOf(compose(entry)),
    );
  const parts = [1, 2, 3].flatMap((index) => titles({ index, count: 3 }));
  expect(parts.sort()).toEqual(titles(WHOLE).sort());
});

test("the shards' JSON merges into the whole, and a part that is missing is refused", async () => {
  const params = { ...patiently, build: "master", operations: ["checkpoint"], maxSize: 1 };
  const files = [];
  for (const index of [1, 2]) {
    const result = await engine.request("hunt", { ...params, shard: { index, count: 2 } });
    files.push({ name: `${index}.json`, text: JSON.stringify(result) });
  }
  expect(mergeHunts(files)).toMatchObject({
    findings: [{ invariant: "no-leaked-owner" }],
    sizes: [{ races: 2, finished: 2 }],
    shard: WHOLE,
  });
  expect(() => mergeHunts([files[0]])).toThrow("shard 2 of 2 is missing");
  expect(() => mergeHunts([files[0], files[0]])).toThrow("shard 1 is given twice");
  expect(() => mergeHunts([{ name: "x", text: "{}" }])).toThrow("this is not what");
});

test("a cycle of locks is found across races, unless its modes or a mere try break it", () => {
  const cycles = (mode, waits) => {
    const survey = new LockGraph();
    const edge = (held, wanted, waits) => ({
      held: { lock: held, mode },
      wanted: { lock: wanted, mode },
      waits,
      witness: { process: 0, stack: [] },
    });
    survey.add(edgesOfRace([edge("A", "B", true)], "one", [{ name: "p" }]));
    survey.add(edgesOfRace([edge("B", "A", waits)], "another", [{ name: "q" }]));
    return survey.describe().cycles;
  };
  expect(cycles("exclusive", true)).toEqual([[0, 1]]);
  expect([cycles("shared", true), cycles("exclusive", false)]).toEqual([[], []]);
});

test("an unknown operation is bad input", async () => {
  await expect(
    engine.request("hunt", { build: "master", operations: ["chekpoint"] }),
  ).rejects.toThrow('the nearest is "checkpoint"');
});

test("each race of one or two operations is a valid scenario with a title of its own", async () => {
  const races = [1, 2].flatMap((size) => familiesOfSize(size, OPERATIONS, false).flat());
  expect(new Set(races.map((race) => titleOf(compose(race)))).size).toBe(races.length);
  for (const race of races.filter(({ faults, walLimit }) => faults.length !== 1 && !walLimit)) {
    const { steps } = await parseScenario(printScenario(documentOf(compose(race))), "hunt.yaml");
    const lanes = steps.find(({ kind }) => kind === "race")?.lanes ?? [];
    expect(lanes).toHaveLength(compose(race).inTurn ? 0 : race.group.length);
  }
});

test("shrinking goes on until no one part can be spared", async () => {
  const lane = (name, ...steps) => ({ name, title: name, steps });
  const start = {
    nodes: { primary: {} },
    settings: [{ node: "primary", name: "n", value: "v" }],
    before: ["a", "b"],
    lanes: [lane("x", "c", "d"), lane("y", "e")],
    faults: ["save", "crash"],
    after: ["f"],
  };
  // "f" can go only once "a" has gone, which is tried later.
  const fails = async ({ before, lanes, faults, after }) =>
    before.includes("b") &&
    lanes.length > 0 &&
    lanes[0].steps.includes("d") &&
    faults.includes("save") &&
    (after.includes("f") || !before.includes("a"));
  expect(await shrink(start, fails)).toEqual({
    ...start,
    settings: [],
    before: ["b"],
    lanes: [lane("x", "d")],
    faults: ["save"],
    after: [],
  });
});

test("a script that an invariant cannot judge is not passed as searched in full", async () => {
  const steps = [
    "SELECT pg_create_physical_replication_slot('p', true)",
    ...Array(2).fill("SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())"),
    { set: { max_slot_uses: 1 } },
    "CHECKPOINT",
  ];
  const scenario = { name: "a.yaml", text: JSON.stringify({ steps }) };
  const prepared = await prepare({ scenario, build: "master+max-slot-uses" }, assets);
  const race = new RaceSearch(prepared, new SharedModels(prepared.build));
  const { gaps, unjudged } = race.search({ maxStates: 1000, seconds: 1e6 });
  expect([gaps, Object.keys(unjudged)]).toEqual([[], ["invalidation-justified"]]);
});

test("on master, every operation gets to its last step, and some step of it succeeds", async () => {
  const bench = new Workbench(resolveBuild("master", assets), 2, () => specimens(OPERATIONS));
  const idle = [];
  for (const operation of OPERATIONS) {
    const single = compose({ group: [operation], faults: [], walLimit: false });
    const { program } = await bench.prepare(documentOf(single));
    const recording = record(bench.modelsFor(program).modelFor(program, "trace"), program, {});
    const unstarted = unstartedSteps(recording.machine, [...program.commands.keys()]);
    idle.push(...[...gapsOf(recording), ...unstarted].map((gap) => `${operation.name}: ${gap}`));
  }
  expect(idle).toEqual([]);
});

test("a race in which nothing succeeds has no verdict, and the hunt says why", async () => {
  const hunted = await engine.request("hunt", {
    ...patiently,
    build: "17.10",
    operations: ["create_at_replica"],
    maxSize: 1,
  });
  expect(hunted).toMatchObject({
    decided: 0,
    findings: [],
    unjudgedRaces: [expect.stringContaining("no statement of the race succeeds in any schedule")],
  });
});
