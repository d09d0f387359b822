import { describe, expect, test } from "vitest";
import { loadReserveWal, reserveWal } from "../../bench/reserve-wal";

import { runProgram } from "../run/run";
import { toy } from "../run/testing";
import { engine, root } from "../../service/testing";
import { exploreProgram } from "./explore";
import { SharedLog } from "./shared-log";
import { bundledThreads, TOY_DECLARATIONS } from "./testing";

const race = (...bodies) =>
  toy(TOY_DECLARATIONS + bodies.map((body, i) => `function P${i}(): void { ${body} }\n`).join(""));
const locked = (lock, body, mode = "LW_EXCLUSIVE") =>
  `LWLockAcquire(${lock}, ${mode}); ${body} LWLockRelease(${lock});`;
const invariants = ({ violations }) => violations.map(({ invariant }) => invariant);

const INCREMENT = "s.a = s.a + 1; atomic(() => s.b++);";
const TOTAL = 'waitForOutside(() => s.b === 2, ""); Assert(s.a === 2);';

describe("verdicts", () => {
  test("a lost update needs one preemption, and its schedule repeats it", () => {
    const { build, program } = race(INCREMENT, INCREMENT, TOTAL);
    const { result, schedules } = exploreProgram(build, program);
    expect([invariants(result), result.stats.preemptions]).toEqual([["assertion"], 1]);
    expect(runProgram(build, program).verdict).toBe("holds");
    expect(invariants(runProgram(build, program, { schedules }))).toEqual(["assertion"]);
  });

  test.each([
    ["LW_EXCLUSIVE", "holds"],
    ["LW_SHARED", "violated"],
  ])("under a lock in %s mode the verdict is: %s", (mode, verdict) => {
    const guarded = locked("L", INCREMENT, mode);
    expect(race(guarded, guarded, TOTAL).explore().verdict).toBe(verdict);
  });

  test("the counterexample has the fewest preemptions", () => {
    const result = race(
      "s.a = 1; s.a = 2; s.a = 3;",
      "if (s.a === 1 && s.a === 2) Assert(false);",
    ).explore();
    expect(result.stats.preemptions).toBe(3);
    expect(result.scope).toContain("This schedule needs 3 preemptions; none with fewer fails.");
  });

  test.each([true, false])(
    "a breach in a wait that goes on is found (reductions: %s)",
    (reductions) => {
      const text = `${TOY_DECLARATIONS}
function Ready(): boolean { Assert(s.a !== 1); return s.a === 2; }
function P0(): void { s.a = 1; s.a = 2; }
function P1(): void { s.b = 1; waitUntil(() => Ready(), "IPC:Toy", () => 0); }`;
      expect(invariants(toy(text).explore({ reductions }))).toEqual(["assertion"]);
    },
  );

  test("all lists each way to fail", () => {
    const both = race(
      "s.a = 1; s.a = 0;",
      'if (s.a === 1) violation("first", "x");',
      'if (s.a === 1) violation("second", "y");',
    );
    expect(
      both
        .explore({ all: true })
        .failures.map(({ invariant }) => invariant)
        .sort(),
    ).toEqual(["first", "second"]);
  });

  test("a capacity that runs out in one schedule is no proof", () => {
    const result = race("s.a = 1; s.a = 0;", 'if (s.a === 1) outOfCapacity("too much");').explore();
    expect(result.verdict).toBe("incomplete");
    expect(result.scope.join()).toMatch(/too much/);
  });
});

describe("processes that never end", () => {
  test("locks taken in opposite orders deadlock, and the lock order has the cycle", () => {
    const result = race(locked("L", locked("M", "")), locked("M", locked("L", ""))).explore();
    expect(result.violations[0].message).toMatch(/p0 waits for M .* blocked by p1; p1 waits for L/);
    expect(result.lockOrder.cycles).toHaveLength(1);
  });

  test("a wait under a lock that the waker has to pass is a deadlock", () => {
    const waiter = locked("L", 'waitUntil(() => s.a === 1, "IPC:Toy", () => 0);');
    expect(invariants(race(`${locked("L", "")} s.a = 1;`, waiter).explore())).toEqual([
      "no-deadlock",
    ]);
  });

  test("so is polling under it", () => {
    const poller = locked("L", "while (s.a === 0) s.c = 0;");
    expect(invariants(race(`${locked("L", "")} s.a = 1;`, poller).explore())).toEqual([
      "no-deadlock",
    ]);
  });

  test("a wake-up between the test and joining the queue is lost", () => {
    const [test, join] = ["if (s.a === 1) return;", "s.b = 1;"];
    const sleep = 'waitUntil(() => s.b === 0, "IPC:Toy", () => 0);';
    const waker = "s.a = 1; s.b = 0;";
    expect(race(test + join + sleep, waker).explore().violations[0].message).toMatch(
      /nobody is left to wake it/,
    );
    expect(race(join + test + sleep, waker).explore().verdict).toBe("holds");
  });

  test("polling is harmless only if someone ends it", () => {
    const poll = "while (s.a === 0) s.c = 0;";
    expect(race(poll, "s.a = 1;").explore().verdict).toBe("holds");
    expect(race(poll, poll, "s.a = 1; s.a = 0;").explore().violations[0].message).toMatch(
      /spin for ever/,
    );
  });

  test.each([true, false])(
    "a fault that would end a spin does not excuse it (reductions: %s)",
    (reductions) => {
      const text = `${TOY_DECLARATIONS}
function P0(): void { s.a = 1; s.a = 0; }
function P1(): void { if (s.a === 1) while (s.b === 0) if (fault("save")) return; }`;
      expect(invariants(toy(text, { save: 1 }).explore({ reductions }))).toEqual(["no-deadlock"]);
    },
  );

  test("a loop whose turns part only now and then is not searched over and over", () => {
    const loop = "atomic(() => {}); for (let i = 0; i < 800; i++) choose(i % 8 === 0 ? 2 : 1);";
    const { verdict, stats } = race(loop, "s.b = 1;").explore({ maxStates: 100_000 });
    expect(verdict).toBe("holds");
    expect(stats.states).toBeLessThan(10_000);
  });

  test("a spin is found at the end of a long path", () => {
    const loop = "for (let i = 0; i < 9000; i++) choose(1); while (s.b === 0) choose(1);";
    const { failures } = race(`atomic(() => {}); ${loop}`, "s.a = 1;").explore({ all: true });
    expect(failures.map(({ invariant }) => invariant)).toEqual(["no-deadlock"]);
  });

  test("a loop that never yields is reported", () => {
    expect(race("s.a = 1; for (;;) {}").explore().violations[0].message).toMatch(
      /spins without letting/,
    );
  });
});

describe("limits", () => {
  const counter = "for (let i = 0; i < 40; i++) s.a = (s.a * 7 + i) % 1009;";

  test("an unfinished search says how far it got", () => {
    const { verdict, scope } = race(counter, counter, counter).explore({
      maxStates: 3000,
      seed: 7,
    });
    expect(verdict).toBe("incomplete");
    expect(scope.join(" ")).toMatch(
      /limit of 3000 states.*No schedule .*preemptions? fails.*PCT, seed 7/,
    );
  });

  test("memory is one", () => {
    const { verdict, scope } = race(counter, counter, counter).explore({
      maxMegabytes: 2,
      maxSeconds: 20,
      maxStates: 2_000_000,
    });
    expect([verdict, scope[0]]).toEqual(["incomplete", expect.stringContaining("limit of 2 MB")]);
  });

  test("the random search that follows is repeated by its seed", () => {
    const rare = race(counter, counter, `${counter} Assert(s.a % 16 !== 3);`);
    const run = (seed) =>
      rare
        .explore({ maxStates: 2000, reductions: false, seed })
        .trace.steps.map(({ process }) => process);
    expect(run(1)).toEqual(run(1));
  });
});

describe("with several threads", () => {
  const threads = bundledThreads(3);

  test("every state is visited", () => {
    const { build, program } = loadReserveWal(root, "small");
    const { verdict, stats } = exploreProgram(build, program, {
      reductions: false,
      threads,
    }).result;
    expect(verdict).toBe("holds");
    // Two threads can count one state twice.
    expect(stats.states - reserveWal.small.states).toSatisfy((extra) => extra >= 0 && extra < 100);
  });

  test("a thread's false report costs a repeat, and no state is left out", () => {
    const { build, program } = loadReserveWal(root, "small");
    const post = (_, message) =>
      message?.setup && new SharedLog(message.setup.reports).append([1, 0, 0]);
    const options = { reductions: false, threads: { count: 1, post } };
    expect(exploreProgram(build, program, options).result.stats.states).toBe(
      reserveWal.small.states,
    );
  });

  test.each([
    [6, "violated"],
    [7, "holds"],
  ])("a breach in the one schedule of many that sees %d steps: %s", (steps, verdict) => {
    const noise = "for (let i = 0; i < 5; i++) s.c = (s.c * 3 + i) % 7;";
    const writer = "for (let i = 1; i <= 6; i++) s.a = i;";
    const reader = `for (let i = 1; i <= ${steps}; i++) if (s.a !== i) return; Assert(false);`;
    expect(
      race(noise, noise, noise, writer, reader).explore({
        threads,
        verdictOnly: true,
        maxSeconds: 30,
      }).verdict,
    ).toBe(verdict);
  });
});

test("a wait that only a held process could end is reported beside the verdict", async () => {
  const text = `
steps:
  - { hold: a, at: CreateSlotOnDisk }
  - race:
      a: ["SELECT pg_create_physical_replication_slot('p')"]
      b: ["SELECT pg_create_physical_replication_slot('q')"]
`;
  const { scope } = await engine.request("explore", { scenario: { name: "race.yaml", text } });
  expect(scope.join()).toMatch(/b still waiting in ReplicationSlotCreate/);
});
