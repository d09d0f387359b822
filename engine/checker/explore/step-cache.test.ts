// A step that is repeated from the cache must be the step that the model would have taken.
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileProgram } from "../compiler/compile";

import { prepare } from "../../scenario/prepare";
import { assets } from "../../service/testing";
import { seededRandom } from "./random-walk";
import { Space } from "./space";
import { toyRace, toyRaces } from "./testing";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);

/** Runs the step in the model, and takes it back. */
function effectOf({ m, learner }, process, choice) {
  const [mark, high, low] = [m.mark(), m.high, m.low];
  m.inputs.watch(process);
  const standing = learner.standing(process);
  const moved = m.step(process, choice);
  const footprint = learner.learn(standing, !moved);
  m.fingerprint();
  m.retag(mark);
  const effect = {
    footprint,
    choices: m.choices,
    high: m.high,
    low: m.low,
    stores: storesOf(m, mark),
  };
  m.restore(mark, high, low);
  return effect;
}

function storesOf(m, mark) {
  const stores = new Int32Array(m.mark() - mark);
  return stores.subarray(0, m.listFlips(mark, stores, 0)).join();
}

/** The same, after filling every word that it did not list with nonsense. */
function effectAmidNonsense(space, process, choice) {
  const { state, inputs, map } = space.m;
  const sound = state.slice();
  const own = map.processStart + process * map.processWords;
  state.fill(0x5a5a, 0, own).fill(0x5a5a, own + map.processWords, map.tagStart);
  for (let i = 0; i < inputs.length; i += 2) state[inputs.pairs[i]] = inputs.pairs[i + 1];
  const effect = effectOf(space, process, choice);
  state.set(sound);
  return effect;
}

/** Walks at random, and returns how many steps from the cache it has checked. */
function walkAndCheck(build, program, walks) {
  const space = new Space(compileProgram(build, program, "search"), program, null, true);
  const { m, cache, learner, path } = space;
  const [take, canMove] = [space.take.bind(space), space.canMove.bind(space)];
  const addStep = cache.addStep.bind(cache);
  /** By the address of its record, what each step did when it was run. */
  const firstEffects = new Map();
  let [checked, lateReads, ranModel] = [0, 0, false];
  cache.addStep = (actor, choice, outcome, goesOn) => {
    const { footprint, choices } = outcome;
    const stores = storesOf(m, 0);
    firstEffects.set(path.size, { footprint, choices, high: m.high, low: m.low, stores });
    ranModel = true;
    return addStep(actor, choice, outcome, goesOn);
  };
  space.take = (actor, choice) => {
    ranModel = false;
    const moved = take(actor, choice);
    // A late read makes earlier steps stale, and a search then starts again.
    if (!moved || ranModel || m.lateReads !== lateReads) return moved;
    const repeated = firstEffects.get(path.records[path.depth - 1]);
    space.back();
    expect(effectOf(space, actor, choice)).toEqual(repeated);
    expect(effectAmidNonsense(space, actor, choice)).toEqual(repeated);
    checked++;
    return take(actor, choice);
  };
  space.canMove = (process) => {
    const answer = canMove(process);
    if (answer !== m.canMove(process)) expect.fail(`process ${process} can move: not ${answer}`);
    const view = space.kernel.words.subarray(space.kernel.calls.view() >> 2);
    for (let at = 0; at < m.map.processStart; at++)
      if (view[at] !== m.state[at]) expect.fail(`the kernel and the machine differ at ${at}`);
    return answer;
  };
  const random = seededRandom(RUNS);
  for (let walk = 0; space.startsRacing && walk < walks; walk++) {
    learner.mergeSteps();
    ({ lateReads } = m);
    space.rewind();
    let actor = -1;
    do {
      const ready = [...program.processes.keys()].filter((process) => space.canMove(process));
      if (!ready.includes(actor) || random(20) === 0) actor = ready[random(ready.length)];
      if (ready.every((process) => m.awaitsFault(process))) actor = space.script;
      space.take(actor, m.model.sites[m.siteOf(actor)]?.kind === "choice" ? random(2) : 0);
    } while (space.goesOn && space.depth < 500);
  }
  return checked;
}

test("generated programs", () => {
  let repeated = 0;
  fc.assert(
    fc.property(toyRaces, (race) => {
      const { build, program } = toyRace({ ...race, checked: false });
      repeated += walkAndCheck(build, program, 12);
    }),
    { seed: RUNS, numRuns: 40 * RUNS },
  );
  expect(repeated).toBeGreaterThan(1000);
});

const CREATE =
  "SELECT pg_create_logical_replication_slot('s', 'test_decoding', false, false, true)";

test.each([
  [
    "faults, a hold and a failure",
    {
      steps: [
        { sql: "SELECT pg_create_physical_replication_slot('p', true)" },
        { hold: "checkpointer", at: "KeepLogSeg" },
        { fail: "a", at: "SaveSlotToPath" },
        {
          race: { a: [CREATE, { write_wal: 2 }], b: [CREATE], c: ["CHECKPOINT"] },
          faults: { save: 1, crash: 1 },
        },
        { release: "checkpointer" },
      ],
    },
  ],
  [
    "two nodes",
    {
      nodes: { primary: {}, standby: { follows: "primary" } },
      steps: [
        { sql: CREATE },
        {
          race: {
            a: ["SELECT pg_drop_replication_slot('s')", "CHECKPOINT"],
            b: [{ node: "standby", sql: "SELECT pg_sync_replication_slots()" }],
          },
        },
      ],
    },
  ],
])("the model of PostgreSQL, with %s", async (_, scenario) => {
  const file = { name: "race.yaml", text: JSON.stringify(scenario) };
  const { build, program } = await prepare({ scenario: file, build: "master" }, assets);
  expect(walkAndCheck(build, program, 40 * RUNS)).toBeGreaterThan(200);
});
