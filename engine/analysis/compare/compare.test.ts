import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TraceBuilder } from "../../view/testing";
import { alignTraces, stepAtRow } from "./align";
import { findDifferences } from "./divergence";

const steps = fc.array(
  fc.tuple(fc.constantFrom("a", "b"), fc.constantFrom("F", "G", "F>G"), fc.boolean()),
  { maxLength: 25 },
);

function traceOf(list: [string, string, boolean][]) {
  const builder = new TraceBuilder(["a", "b"]);
  let scenarioStep = 0;
  for (const [who, path, next] of list)
    builder.step(who, path, { scenarioStep: (scenarioStep += Number(next)) });
  return builder.result().trace;
}

describe("alignment", () => {
  test("keeps every step once and in order, and pairs only the same steps", () => {
    fc.assert(
      fc.property(fc.array(steps, { minLength: 1, maxLength: 3 }), (lists) => {
        const traces = lists.map(traceOf);
        const alignment = alignTraces(traces);
        traces.forEach((trace, column) => {
          expect(alignment.rows.flatMap((row) => row[column] ?? [])).toEqual([
            ...trace.steps.keys(),
          ]);
          for (const step of trace.steps.keys())
            expect(stepAtRow(alignment, column, alignment.rowOf[column][step])).toBe(step);
        });
        for (const row of alignment.rows) {
          const kinds = row.flatMap((step, column) =>
            step === null ? [] : lists[column][step].slice(0, 2).join(),
          );
          expect(new Set(kinds).size).toBe(1);
        }
      }),
      { seed: 1 },
    );
  });

  test("leaves no gap between a trace and itself", () => {
    fc.assert(
      fc.property(steps, (list) => {
        expect(alignTraces([traceOf(list), traceOf(list)]).rows).toEqual(
          list.map((_, step) => [step, step]),
        );
      }),
      { seed: 2 },
    );
  });

  test("leaves a gap beside a step that one build adds", () => {
    const base = new TraceBuilder(["a"]).step("a", "F").step("a", "H").result();
    const patched = new TraceBuilder(["a"]).step("a", "F").step("a", "G").step("a", "H").result();
    expect(alignTraces([base.trace, patched.trace]).rows).toEqual([
      [0, 0],
      [null, 1],
      [1, 2],
    ]);
  });
});

describe("divergence", () => {
  const start = (shared: boolean) =>
    new TraceBuilder(["a", "b"]).step("a", "F", { takes: "L", shared });

  test("tells a harmless change of code from the first change of behaviour", () => {
    const base = start(true)
      .step("b", "G")
      .step("b", "G", { writes: { x: "1" } })
      .result();
    const patched = start(false).step("b", "G", { wants: "L" }).result("patched");
    const [{ code, behaviour }] = findDifferences([base, patched]);
    expect(code).toMatchObject({ row: 0, text: expect.stringContaining("takes L (exclusive)") });
    expect(behaviour).toMatchObject({
      row: 1,
      text: expect.stringContaining("waits for L (exclusive), held by a"),
    });
  });

  test("says what a build leaves out, and not what it happens to do next", () => {
    const both = (builder) => builder.step("a", "F", { writes: { x: "1" } });
    const end = (builder) => builder.step("a", "H", { writes: { y: "1" } });
    const base = end(both(start(true)).step("a", "G", { writes: { x: "2" } })).result();
    const [{ behaviour }] = findDifferences([base, end(both(start(true))).result("patched")]);
    expect(behaviour.text).toBe(
      "On patched, session a does not set x to 2, as it does on master in G() (step 3).",
    );
  });

  test("is not the padding of an LSN, nor a field that only the patch has", () => {
    const base = start(true)
      .step("a", "F", { writes: { x: "0/1000028" } })
      .result();
    const other = start(true)
      .step("a", "F", { writes: { x: "0/01000028", added: "1" } })
      .result("other");
    expect(findDifferences([base, other])).toEqual([{ code: null, behaviour: null }]);
  });
});
