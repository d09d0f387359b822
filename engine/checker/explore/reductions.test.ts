// The reduced search must find what the search of every interleaving finds.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadReserveWal, reserveWal } from "../../bench/reserve-wal";
import { compileProgram } from "../compiler/compile";

import { prepare } from "../../scenario/prepare";
import { assets, root } from "../../service/testing";
import { Budget, defaultLimits } from "./budget";
import { Findings } from "./findings";
import { prove } from "./proof";
import { Search } from "./search";
import { Space } from "./space";
import { TailCache } from "./tail-cache";
import { VisitedSet } from "./visited-set";
import { toyRace, toyRaces } from "./testing";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);
const seed = RUNS;

function search(build, program, reductions, maxStates, watched, prepare) {
  const space = new Space(compileProgram(build, program, "search"), program, null, reductions);
  const ends = [];
  const budget = new Budget({ ...defaultLimits, maxStates }, build.name, undefined);
  space.onEndState = () =>
    ends.push(
      watched(space.m.map)
        .map((at) => space.m.peek(at))
        .join(),
    );
  prepare?.(space, ends);
  const proof = prove(space, budget);
  const broken = [...new Set(proof.findings.map(({ invariant }) => invariant))].sort();
  return { ...proof, broken, ends, space };
}

/** Returns null if the race is too large to be searched in full. */
function compare(build, program, maxStates, prepare) {
  const watched = ({ controlStart }) => Array.from({ length: controlStart }, (_, at) => at);
  const full = search(build, program, false, maxStates, watched);
  if (full.limit !== null || !full.space.startsRacing) return null;
  const reduced = search(build, program, true, Infinity, watched, prepare);
  expect(reduced.broken).toEqual(full.broken);
  expect(reduced.space.gaps).toEqual(full.space.gaps);

  expect(new Set(reduced.ends)).toEqual(new Set(full.ends));
  return { full, reduced };
}

test("generated programs with locks, waits, polling, choices and crashes", () => {
  const seen = new Set();
  fc.assert(
    fc.property(toyRaces, (race) => {
      const { build, program } = toyRace({ ...race, checked: false });
      const both = compare(build, program, 30_000);
      fc.pre(both !== null);
      seen.add(both.full.broken.join() || "holds");
      if (both.reduced.states * 5 < both.full.states) seen.add("reduced");
    }),
    { seed, numRuns: 250 * RUNS },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining(["holds", "assertion", "no-deadlock", "reduced"]),
  );
});

/** Searches with the kernel's habits formed, so that the states where nothing parts are not stored. */
function rehearse(space, ends) {
  if (!space.startsRacing) return 0;
  prove(space, new Budget(defaultLimits, "", undefined));
  let unstored = 0;
  for (let round = 0; round < 10; round++) {
    space.learner.beginSearch();
    const visited = VisitedSet.empty(true, false);
    visited.makeRoom(40_000, 8, Infinity, () => {});
    const search = new Search(space, visited, round % 3, new Findings());
    search.run(40_000);
    ({ unstored } = search);
  }
  space.tails = new TailCache(space.m);
  ends.length = 0;
  return unstored;
}

/** Makes the cache of steps full at every pause of a search, and pauses often. */
function starve(space) {
  Object.defineProperty(space.cache, "isFull", { value: true });
  const drive = space.drive.bind(space);
  space.drive = (driver, work) =>
    drive(driver, (calls) => work({ ...calls, runSearch: () => calls.runSearch(7) }));
}

test("the same with states that are not stored", () => {
  let unstored = 0;
  fc.assert(
    fc.property(toyRaces, (race) => {
      const { build, program } = toyRace({ ...race, checked: false });
      fc.pre(compare(build, program, 5000, (...all) => (unstored += rehearse(...all))) !== null);
    }),
    { seed: seed + 1000, numRuns: 80 * RUNS },
  );
  expect(unstored).toBeGreaterThan(500);
});

test("the same with a cache of steps that is emptied all the time", () => {
  fc.assert(
    fc.property(toyRaces, (race) => {
      const { build, program } = toyRace({ ...race, checked: false });
      fc.pre(compare(build, program, 3000, starve) !== null);
    }),
    { seed: seed + 2000, numRuns: 50 * RUNS },
  );
});

test("the small benchmark has SPIN's states, and the same ends when reduced", () => {
  const { build, program } = loadReserveWal(root, "small");
  expect(compare(build, program, Infinity).full.states).toBe(reserveWal.small.states);
});

describe("the model of PostgreSQL", () => {
  async function compareRace(lanes, faults, build, maxStates) {
    const text = JSON.stringify({
      nodes: { primary: { max_slot_wal_keep_size: "1MB" } },
      steps: [
        { sql: ["SELECT pg_create_physical_replication_slot('p', true)", "CHECKPOINT"] },
        { write_wal: 3 },
        { race: lanes, faults },
      ],
    });
    const prepared = await prepare({ scenario: { name: "race.yaml", text }, build }, assets);
    return compare(prepared.build, prepared.program, maxStates);
  }
  const ADVANCE = "SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())";
  const CREATE = "SELECT pg_create_physical_replication_slot('s', true)";

  test.each([
    ["17.5", { a: [ADVANCE], c: ["CHECKPOINT"] }, {}],
    ["master", { c: ["CHECKPOINT"] }, { save: 1 }],
    ["master+persist-invalidation", { c: ["CHECKPOINT"] }, { crash: 1 }],
  ])("%s: %j with faults %j", async (build, lanes, faults) => {
    const { full, reduced } = await compareRace(lanes, faults, build, Infinity);
    expect(reduced.states).toBeLessThan(full.states);
  });

  test("generated races", async () => {
    const operation = fc.constantFrom(
      ADVANCE,
      CREATE,
      "SELECT pg_drop_replication_slot('p')",
      "SELECT pg_copy_physical_replication_slot('p', 'copy')",
      "SELECT pg_create_physical_replication_slot('t', true, true)",
      "SELECT pg_switch_wal()",
      "CHECKPOINT",
    );
    const build = fc.constantFrom("17.5", "18.0", "master", "master+persist-invalidation");
    await fc.assert(
      fc.asyncProperty(operation, operation, fc.nat(1), build, async (a, b, save, name) => {
        fc.pre((await compareRace({ a: [a], b: [b] }, { save }, name, 60_000 * RUNS)) !== null);
      }),
      { seed, numRuns: 6 * RUNS },
    );
  });
});
