import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assets, engine } from "../../service/testing";
import { anyRun, deadlock, TraceBuilder } from "../../view/testing";
import { functionName } from "../trace/words";
import { causeTitle, explainCause } from "./cause";

const POSITION = 'things["s"].position';
const HARM = 'Thing "s" needs 0/1000028.';
const stepsOf = (cause) => cause.links.map(({ role, step }) => `${role} ${step}`);

describe("with names that the model does not have", () => {
  const lostUpdate = (meanwhile = (builder) => builder) =>
    meanwhile(
      new TraceBuilder(["a", "b", "c"])
        .step("a", "Scan", { takes: "Guard", shared: true })
        .step("a", "Scan", { reads: [POSITION] })
        .step("a", "Scan", { releases: "Guard" })
        .step("b", "Reserve", { writes: { [POSITION]: "0/1000028" } })
        .step("b", "Publish", { writes: { floor: "0/1000028" } }),
    )
      .step("a", "Scan>Publish", { writes: { floor: "0/1200028" } })
      .step("c", "Remove", { reads: ["floor"] })
      .step("c", "Remove", { judges: [POSITION], violation: HARM })
      .result();

  test("a lost update is told from the stale read to the harm", () => {
    const cause = explainCause(lostUpdate());
    expect(cause).toMatchObject({ kind: "stale-read", variable: POSITION });
    expect(stepsOf(cause)).toEqual([
      "read 1",
      "change 3",
      "spread 4",
      "use 5",
      "spread 6",
      "harm 7",
    ]);
  });

  test("its window runs from the read to the store, and names the lock that was let go", () => {
    const { window, conditions } = explainCause(lostUpdate());
    expect(window).toMatchObject({ process: 0, opens: 1, closes: 5 });
    expect(window.text).toContain(
      "holds Guard (shared) at first, but releases it in Scan() (step 3)",
    );
    expect(conditions.at(-1)).toMatch(/^Nobody may store floor again before session c reads it/);
  });

  test("a value that was read again is not called stale", () => {
    const run = lostUpdate((builder) => builder.step("a", "Scan", { reads: [POSITION] }));
    expect(explainCause(run).kind).toBe("origin");
  });

  test("a second look that changes nothing is told with both looks", () => {
    const run = new TraceBuilder(["a", "b"])
      .step("a", "F", { reads: [POSITION] })
      .step("b", "G", { writes: { [POSITION]: "0/1000028" } })
      .step("a", "F", { reads: [POSITION], violation: HARM })
      .result();
    expect(explainCause(run)).toMatchObject({ kind: "unheeded", window: { opens: 0, closes: 2 } });
  });

  test("a race on something that the violation is not about is no cause", () => {
    const run = new TraceBuilder(["a", "b"])
      .step("a", "F", { reads: ["counter"] })
      .step("b", "G", { writes: { counter: "1" } })
      .step("a", "F", { violation: HARM })
      .result();
    expect(explainCause(run)).toBeNull();
  });

  test("nor is a change to a position that the violation merely happens to quote", () => {
    const run = new TraceBuilder(["a", "b"])
      .step("b", "G", { writes: { replayed: "0/1000028" } })
      .step("a", "F", { reads: ["replayed"] })
      .step("b", "G", { writes: { replayed: "0/1100028" } })
      .step("a", "F", { violation: HARM })
      .result();
    expect(explainCause(run)).toBeNull();
  });

  test("where a quoted value came from is not called its cause", () => {
    const run = new TraceBuilder(["a"])
      .step("a", "F", { writes: { [POSITION]: "0/1000028", 'things["t"].position': "0/1000028" } })
      .step("a", "G", { judges: [POSITION], violation: HARM })
      .result();
    const cause = explainCause(run);
    expect(cause.summary).toMatch(/^Session a set s.position = 0\/1000028 in F\(\)/);
    expect(causeTitle(cause)).not.toBe("Cause");
  });

  test("a deadlock names each member's two locks, and no bystander", () => {
    const { kind, summary } = explainCause(deadlock());
    expect(kind).toBe("deadlock");
    expect(summary).toMatch(/a took First.*asked for Second.*b took Second.*asked for First/);
    expect(summary).not.toContain("Bystander");
  });
});

describe("what a cause must not blame", () => {
  const STANDBY =
    "nodes: { primary: { max_slot_wal_keep_size: 1MB }, standby: { follows: primary } }";
  const causeOf = async (text, build, invariant) => {
    const run = await engine.request("run", { scenario: { name: "a.yaml", text }, build });
    expect(run.violations[0].invariant).toBe(invariant);
    return explainCause(run);
  };

  test("a claim that an error left, where the violation is about something else", async () => {
    const steps =
      "[hold: walsender, write_wal: 3, { session: c, sql: CHECKPOINT }, release: walsender]";
    const cause = await causeOf(`${STANDBY}\nsteps: ${steps}`, "17.10", "invalidation-final");
    expect(cause).toMatchObject({
      kind: "unheeded",
      variable: expect.stringContaining("invalidated"),
    });
  });

  test("the process that happened to move last before all stood still", () => {
    const builder = new TraceBuilder(["a", "b"])
      .step("a", "F", { reads: [POSITION] })
      .step("b", "G", { writes: { [POSITION]: "0/1000028" } })
      .step("a", "F", { judges: [POSITION], violation: HARM });
    const [moving, resting] = [builder.result(), structuredClone(builder.result())];
    for (const status of resting.trace.processStates.at(-1)) status.state = "idle";
    expect(explainCause(moving).kind).toBe("stale-read");
    expect(explainCause(resting).kind).toBe("origin");
  });

  test("a crash, for a store that came long after recovery", () => {
    const run = (...afterCrash) => {
      const builder = new TraceBuilder(["a", "b"])
        .step("a", "Save", { writes: { file: "0/1000028", [POSITION]: "0/1200028" } })
        .step("b", "Crash", { marks: [{ kind: "reset", text: "crash" }] });
      for (const value of afterCrash)
        builder.step("a", "F", { reads: ["file"], writes: { [POSITION]: value } });
      const result = builder.step("a", "G", { judges: [POSITION], violation: HARM }).result();
      for (const { reads } of result.trace.steps)
        for (const read of reads) if (read.name === "file") read.storage = "durable";
      return result;
    };
    expect(explainCause(run("0/1000028")).kind).toBe("lost-in-crash");
    expect(explainCause(run("0/1200028", "0/1000028")).kind).not.toBe("lost-in-crash");
  });

  test("an error alone, where a race gave the failing process its value", async () => {
    const text = `steps:
      - SELECT pg_create_physical_replication_slot('p', true)
      - set: { max_slot_wal_keep_size: 1MB }
      - write_wal: 2
      - { hold: copier, at: ReplicationSlotCreate }
      - { session: copier, sql: "SELECT pg_copy_physical_replication_slot('p', 'new')" }
      - CHECKPOINT
      - release: copier`;
    const { summary, conditions } = await causeOf(text, "17.10", "wal-retained");
    expect(summary).toMatch(/had read p.restart_lsn .* before the checkpointer set it to unset/);
    expect(conditions[1]).toMatch(/^copy_replication_slot\(\) must fail/);
  });
});

test("any cause keeps to the trace's order, ends in the harm, and quotes only real accesses", () => {
  const kinds = new Set();
  fc.assert(
    fc.property(anyRun, (run) => {
      const cause = explainCause(run);
      if (!cause) return;
      kinds.add(cause.kind);
      const steps = cause.links.map(({ step }) => step);
      expect(steps).toEqual(steps.toSorted((a, b) => a - b));
      expect(cause.links.at(-1)).toMatchObject({ role: "harm", step: run.violations[0].step });
      for (const { step, process, variable } of cause.links) {
        const { reads, writes, process: own } = run.trace.steps[step];
        expect(process).toBe(own);
        const field = variable?.split(".").at(-1);
        if (field)
          expect([...reads, ...writes].some(({ name }) => name.endsWith(field))).toBe(true);
      }
      if (cause.window) expect(cause.window.opens).toBeLessThanOrEqual(cause.window.closes);
      expect(JSON.stringify(cause)).not.toMatch(/undefined|NaN/);
    }),
    { seed: 3, numRuns: 400 },
  );
  expect(kinds.size).toBeGreaterThanOrEqual(3);
});

// prettier-ignore
test.each([
  ["stale-minimum", "master", "stale-read", '"s"].data.restart_lsn', "ReplicationSlotsComputeRequiredLSN", "XLogSetReplicationSlotMinimumLSN"],
  ["reserve-vs-invalidation", "18.0", "stale-read", "replicationSlotMinLSN", "XLogGetReplicationSlotMinimumLSN", "InvalidatePossiblyObsoleteSlot"],
  ["advance-during-checkpoint", "17.5", "lost-in-crash", '"p"].data.restart_lsn', "SaveSlotToPath", "XLogGetReplicationSlotMinimumLSN"],
  ["failed-save", "master", "abandoned", "active_pid", "InvalidatePossiblyObsoleteSlot", "SaveSlotToPath"],
  ["two-invalidators-startup-first", "master+persist-invalidation", "half-done", "active_pid", "InvalidatePossiblyObsoleteSlot", "ReplicationSlotRelease"],
  ["advance-frees-no-wal", "17.5~advance-recomputes-horizons", "outdated-copy", "replicationSlotMinLSN"],
  ["checkpointer-misses-release", "master", "missed-wakeup", "active_pid", "InvalidatePossiblyObsoleteSlot", "InvalidatePossiblyObsoleteSlot"],
  ["inconsistent-slot-persisted", "master", "origin", '"f"]'],
  ["advance-during-save-keeps-wal", "master", "outdated-copy", "replicationSlotMinLSN", "CheckPointReplicationSlots", "SaveSlotToPath"],
  ["failed-copy-leaves-slot", "master", "abandoned", '"copied"]', "SearchNamedReplicationSlot", "ReplicationSlotCreate"],
  ["failed-save-leaves-slot-clean", "master", "lost-mark", "dirty", "SaveSlotToPath", "SaveSlotToPath"],
  ["confirmed-flush-moves-backwards", "17.5", "overwritten", "confirmed_flush"],
  ["invalid-physical-slot-used-again", "17.10", "unheeded", "invalidated"],
  ["dropped-database-stops-standby", "master", "obstructed", "active_pid"],
  // A worker's earlier cycles have read much that has changed since.
  ["subscriber-misses-rows", "master~sync-consistent-snapshot", "origin", '"f"]'],
  ["sync-function-deadlocks-on-itself", "18.6", "deadlock", "ReplicationSlotAllocationLock"],
])("the library's %s on %s is a case of %s", async (name, build, kind, variable, ...window) => {
  const scenario = assets.scenarios.find((file) => file.name.endsWith(`/${name}.yaml`));
  const run = await engine.request("run", { scenario, build });
  const cause = explainCause(run);
  expect(cause).toMatchObject({ kind, variable: expect.stringContaining(variable) });
  const ends = cause.window ? [cause.window.opens, cause.window.closes] : [];
  expect(ends.map((step) => functionName(run.trace.steps[step]))).toEqual(window);
});
