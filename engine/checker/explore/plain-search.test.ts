// The reduced and the full search share most of their code. This one shares only the machine.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Machine } from "../machine/machine";
import { silentReporter } from "../machine/reporter";
import { Script } from "../run/script";

import { AT_WORK } from "./team";
import { bundledThreads, FAILING_MARKS, toyRace, toyRaces } from "./testing";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);
const mostStates = 1500;

/** Breadth first, on whole states. Returns null if there are too many. */
function plainSearch({ compile, program }, checked) {
  const m = new Machine(compile(checked ? "history" : "search"), program);
  let marks = "";
  const broken = new Set();
  m.reporter = {
    ...silentReporter,
    violation: (invariant) => broken.add(invariant),
    report: (_level, message) => checked && (marks += message),
  };
  const script = new Script(m, {
    move: (p, choice) => m.step(p, choice),
    operation: (_, { kind }) =>
      kind === "check" && FAILING_MARKS.test(marks) && broken.add("check"),
  });
  script.setUp();
  script.advance();
  const nodes = new Map();
  function current() {
    const key = m.state.join() + marks;
    if (!nodes.has(key))
      nodes.set(key, { state: m.state.slice(), marks, before: [], canEnd: false });
    return nodes.get(key);
  }
  function goTo(node) {
    ({ marks } = node);
    m.forget();
    m.state.set(node.state);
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

const threads = bundledThreads(2);
let headStarts = 0;
/** Joins every search at its start, and has a head start, so that the first thread rests on its work. */
const eager = {
  count: 1,
  joinsAtOnce: true,
  post(thread, message) {
    threads.post(thread, message);
    if (!message?.memory) return;
    // The first assignment comes before the table has room.
    if (message.setup) return void (this.control = message.setup.control);
    const { counts } = message.memory;
    const deadline = Date.now() + (headStarts > 0 ? 100 : 5000);
    while (Atomics.load(counts, 0) === 0 && Date.now() < deadline)
      Atomics.wait(this.control, AT_WORK, Atomics.load(this.control, AT_WORK), 1);
    headStarts += Math.sign(counts[0]);
  },
};

test("a plain search of generated programs meets the same states and failures", () => {
  const seen = new Set();
  fc.assert(
    fc.property(toyRaces, (generated) => {
      const race = toyRace(generated);
      const plain = plainSearch(race, generated.checked);
      fc.pre(plain !== null);
      for (const invariant of plain.broken) seen.add(invariant);
      if (plain.broken.length === 0) seen.add("holds");
      for (const options of [{ reductions: false }, {}, { threads: eager }]) {
        const { failures, stats } = race.explore({ ...options, all: true, verdictOnly: true });
        const broken = new Set(failures.map(({ invariant }) => invariant));
        expect([...broken].sort()).toEqual(plain.broken);
        if (options.reductions === false && !generated.checked)
          expect(stats.states).toBe(plain.states);
      }
    }),
    { seed: RUNS, numRuns: 60 * RUNS },
  );
  expect([...seen]).toEqual(expect.arrayContaining(["holds", "assertion", "no-deadlock", "check"]));
  expect(headStarts).toBeGreaterThan(10);
});
