import { expect, test } from "vitest";
import { resolveBuild } from "../../builds/resolve";
import { parseScenario, printScenario } from "../../scenario";
import { assets, engine } from "../../service/testing";
import { Agenda, sizeOf } from "./agenda";
import { candidatesOfSize, documentOf, titleOf } from "./compose";
import { LockSurvey } from "./lock-survey";
import { OPERATIONS } from "./operations";
import { SharedModels } from "./shared-models";
import { shrink } from "./shrink";
import { breachKey, prepareCandidate, Trial } from "./trial";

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
  const operations = OPERATIONS.filter(({ name }) => /^(checkpoint|create_physical)$/.test(name));
  const pool = new SharedModels(build);
  const other = candidatesOfSize(3, OPERATIONS).find((each) =>
    /stream.*stream/.test(titleOf(each)),
  );
  pool.expect((await prepareCandidate(other, build)).program);
  const prepared = await prepareCandidate(candidatesOfSize(2, operations)[0], build);
  const breaches = (models) => {
    const ground = { build, models, secondsLeft: () => 1e6, onProgress() {} };
    const { findings, finished } = new Trial(prepared, ground).search(1e6, true);
    expect(finished).toBe(true);
    return findings.map(breachKey).sort();
  };
  const alone = breaches(new SharedModels(build));
  expect(alone).toContain("wal-retained RemoveOldXlogFiles");
  expect(breaches(pool)).toEqual(alone);
});

test("small races all get a first try; then second tries and larger races take turns", () => {
  const operations = OPERATIONS.filter(({ name }) => name === "vacuum");
  const agenda = new Agenda(operations, { maxSize: 3, maxStates: 10_000 });
  const order = [];
  for (let turn = agenda.next(); turn; turn = agenda.next()) {
    const size = sizeOf(turn.entry);
    order.push(`${size}${turn.entry.given > 0 ? "+" : ""}`);
    agenda.note(turn.entry, turn.maxStates, size !== 2, 1);
  }
  expect(order.join(" ")).toBe("1 2 2 2 3 2+ 3 2+ 3 2+");
  expect(agenda.sizes.map(({ finished }) => finished)).toEqual([1, 0, 3]);
});

test("a cycle of locks is found across races, unless its modes or a mere try break it", () => {
  const cycles = (mode, waits) => {
    const survey = new LockSurvey();
    const edge = (held, wanted, waits) => ({
      held: { lock: held, mode },
      wanted: { lock: wanted, mode },
      waits,
      witness: { process: 0, stack: [] },
    });
    survey.add([edge("A", "B", true)], "one", [{ name: "p" }]);
    survey.add([edge("B", "A", waits)], "another", [{ name: "q" }]);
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

test("each race of two operations is a valid scenario with a title of its own", async () => {
  const candidates = candidatesOfSize(2, OPERATIONS);
  expect(new Set(candidates.map(titleOf)).size).toBe(candidates.length);
  for (const candidate of candidates.filter(
    ({ faults, walLimit }) => faults.length === 0 && !walLimit,
  )) {
    const { steps } = await parseScenario(printScenario(documentOf(candidate)), "hunt.yaml");
    expect(steps.find(({ kind }) => kind === "race").lanes).toHaveLength(2);
  }
});

test("shrinking goes on until no one part can be spared", async () => {
  const lane = (name, ...steps) => ({ name, title: name, steps });
  const start = {
    standby: false,
    walLimit: true,
    before: ["a", "b"],
    lanes: [lane("x", "c", "d"), lane("y", "e")],
    faults: ["save", "crash"],
    after: ["f"],
  };
  // "f" can go only once "a" has gone, which is tried later.
  const fails = async ({ before, lanes, faults, after }) =>
    before.includes("b") &&
    lanes[0].steps.includes("d") &&
    faults.includes("save") &&
    (after.includes("f") || !before.includes("a"));
  expect(await shrink(start, fails)).toEqual({
    ...start,
    walLimit: false,
    before: ["b"],
    lanes: [lane("x", "d")],
    faults: ["save"],
    after: [],
  });
});
