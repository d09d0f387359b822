import fc from "fast-check";
import { expect, test } from "vitest";
import { Machine } from "../machine/machine";
import { silentReporter } from "../machine/reporter";
import { Script } from "../run/script";
import { toyRace } from "./testing";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);
const mostStates = 10_000;

/** By rising number of preemptions, on whole states and unmerged steps. Null if there are too many. */
function fewestToAssertion({ compile, program }) {
  const m = new Machine(compile("search"), program);
  let failed = false;
  m.reporter = { ...silentReporter, violation: (name) => (failed ||= name === "assertion") };
  const script = new Script(m, {
    move: (process, choice) => m.step(process, choice),
    operation() {},
  });
  script.setUp();
  script.advance();
  const seen = new Set();
  let layer = [{ state: m.state.slice(), running: -1 }];
  for (let preemptions = 0; layer.length > 0; preemptions++) {
    const later = [];
    for (const { state, running, preemptedBy } of layer) {
      const key = `${state} ${running} ${preemptedBy}`;
      if (seen.has(key)) continue;
      if (seen.add(key).size > mostStates) return null;
      for (const process of program.processes.keys()) {
        if (preemptedBy !== undefined && process !== preemptedBy) continue;
        if (preemptedBy === undefined && running >= 0 && process !== running) {
          later.push({ state, running, preemptedBy: process });
          continue;
        }
        for (let choice = 0, choices = 1; choice < choices; choice++) {
          m.forget();
          m.state.set(state);
          m.halted = null;
          if (!m.step(process, choice)) break;
          if (failed) return preemptions;
          choices = Math.max(choices, m.choices);
          if (m.halted !== null) continue;
          const goesOn = m.canMove(process);
          layer.push({ state: m.state.slice(), running: goesOn ? process : -1 });
        }
      }
    }
    layer = later;
  }
  return null;
}

const lock = (name, body) =>
  `LWLockAcquire(${name}, LW_EXCLUSIVE); ${body} LWLockRelease(${name});`;
const turn = (step) => `if (s.a === ${step}) s.a = ${step + 1};`;
const filler = fc.constantFrom(
  "",
  "",
  "s.b = 1;",
  "v = s.b;",
  lock("M", "s.c = v;"),
  "v = choose(2);",
);

/** The assertion fails only after the processes have counted up in turn. */
const relays = fc
  .array(fc.record({ owner: fc.nat(2), isLocked: fc.boolean(), filler }), {
    minLength: 3,
    maxLength: 6,
  })
  .map((steps) =>
    [0, 1, 2].map((process) => {
      const own = steps.flatMap(({ owner, isLocked, filler }, step) =>
        owner === process ? (isLocked ? lock("L", turn(step)) : turn(step)) + filler : [],
      );
      const end = process === 0 ? `Assert(s.a !== ${steps.length});` : "";
      const body = `let v = 0; atomic(() => {}); ${own.join(" ")} ${end}`;
      return { body, node: 0, role: "background" };
    }),
  );

test("a counterexample has as few preemptions as a plain search needs", () => {
  const counts = new Set();
  fc.assert(
    fc.property(relays, (processes) => {
      const race = toyRace({ processes, faults: {}, checked: false });
      const fewest = fewestToAssertion(race);
      fc.pre(fewest !== null);
      counts.add(fewest);
      expect(race.explore().stats.preemptions).toBe(fewest);
    }),
    { seed: RUNS, numRuns: 40 * RUNS },
  );
  expect([...counts]).toEqual(expect.arrayContaining([0, 1, 2]));
});
