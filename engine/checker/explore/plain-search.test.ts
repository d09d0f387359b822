// The reduced and the full search share most of their code. This one shares only the machine.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Machine } from "../machine/machine";
import { silentReporter } from "../machine/reporter";
import { Script } from "../run/script";
import { toy } from "../run/testing";
import { toyRaces } from "./testing";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);
const mostStates = 1500;

/** Breadth first, on whole states. Returns null if there are too many. */
function plainSearch({ compile, program }) {
  const m = new Machine(compile("search"), program);
  const broken = new Set();
  m.reporter = { ...silentReporter, violation: (invariant) => broken.add(invariant) };
  const script = new Script(m, { move: (p, choice) => m.step(p, choice), operation() {} });
  script.setUp();
  script.advance();
  const nodes = new Map();
  function current() {
    const key = m.state.join();
    if (!nodes.has(key)) nodes.set(key, { state: m.state.slice(), before: [], canEnd: false });
    return nodes.get(key);
  }
  function goTo({ state }) {
    m.forget();
    m.state.set(state);
    m.halted = null;
  }
  current();
  for (const node of nodes.values()) {
    if (nodes.size > mostStates) return null;
    let mustMove = false;
    for (let process = 0; process < program.processes.length; process++) {
      for (let choice = 0, choices = 1; choice < choices; choice++) {
        goTo(node);
        if (!m.step(process, choice)) break;
        choices = Math.max(choices, m.choices);
        const next = m.halted === null ? current() : null;
        if (m.spentFault) continue;
        mustMove = true;
        if (next) next.before.push(node);
        else node.canEnd = true;
      }
    }
    if (mustMove) continue;
    node.canEnd = true;
    goTo(node);
    script.advance();
  }
  const ending = new Set([...nodes.values()].filter(({ canEnd }) => canEnd));
  for (const { before } of ending) for (const node of before) ending.add(node);
  if (ending.size < nodes.size) broken.add("no-deadlock");
  return { states: nodes.size, broken: [...broken].sort() };
}

test("a plain search of generated programs meets the same states and failures", () => {
  const seen = new Set();
  fc.assert(
    fc.property(toyRaces, ({ text, faults }) => {
      const race = toy(text, faults);
      const plain = plainSearch(race);
      fc.pre(plain !== null);
      for (const invariant of plain.broken) seen.add(invariant);
      if (plain.broken.length === 0) seen.add("holds");
      for (const reductions of [false, true]) {
        const { failures, stats } = race.explore({ reductions, all: true, verdictOnly: true });
        const broken = new Set(failures.map(({ invariant }) => invariant));
        expect([...broken].sort()).toEqual(plain.broken);
        if (!reductions) expect(stats.states).toBe(plain.states);
      }
    }),
    { seed: RUNS, numRuns: 60 * RUNS },
  );
  expect([...seen]).toEqual(expect.arrayContaining(["holds", "assertion", "no-deadlock"]));
});
