import fc from "fast-check";
import { expect, test } from "vitest";
import { explainCause } from "../../analysis/cause/cause";
import { Detail } from "../../analysis/trace/describe";
import { anyRun, TraceBuilder } from "../testing";
import { layoutTimeline, rowOfStep, yOfStep } from "./layout";
import { drawRails } from "./rails";
import { compareRuns, foldRows } from "./rows";

const anyLayout = fc
  .tuple(
    fc.array(anyRun, { minLength: 1, maxLength: 3 }),
    fc.constantFrom(...Object.values(Detail)),
    fc.integer({ min: 280, max: 2000 }),
  )
  .map(([runs, detail, width]) => layoutTimeline(compareRuns(runs), { detail }, width));
const options = { seed: 4, numRuns: 60 };

test("rows and folds hold every step once, from the top down", () => {
  fc.assert(
    fc.property(anyLayout, (layout) => {
      layout.comparison.runs.forEach(({ trace }, column) => {
        const counts = layout.rows.map((row) =>
          row.kind === "fold" ? (row.folds[column]?.count ?? 0) : Number(!!row.cells[column]),
        );
        expect(counts.reduce((sum, count) => sum + count)).toBe(trace.steps.length);
        const heights = trace.steps.map((_, step) => yOfStep(layout, column, step));
        expect(heights).toEqual(heights.toSorted((a, b) => a - b));
        expect(heights.at(-1)).toBeLessThan(layout.tops.at(-1));
      });
    }),
    options,
  );
});

test("the violation and the steps of its cause that carry a value are never folded away", () => {
  fc.assert(
    fc.property(anyLayout, (layout) => {
      layout.comparison.runs.forEach((run, column) => {
        const links = explainCause(run)?.links.filter(({ brief }) => brief) ?? [];
        for (const { step } of [...run.violations, ...links])
          expect(layout.rows[rowOfStep(layout, column, step)].kind).toBe("step");
      });
    }),
    options,
  );
});

test("lanes stay inside their column, a node's together, and all that is drawn has a place", () => {
  fc.assert(
    fc.property(anyLayout, (layout) => {
      const xs = layout.lanes.map(({ x }) => x);
      expect(xs).toEqual([...new Set(xs)].sort((a, b) => a - b));
      expect(layout.textWidth).toBeGreaterThan(150);
      expect(xs.at(-1)).toBeLessThan(layout.width);
      expect(layout.lanes.map(({ node }) => node).join()).not.toMatch(/standby.*primary/);
      expect(JSON.stringify(drawRails(layout, 0, 0, layout.rows.length - 1))).not.toMatch(
        /NaN|undefined|:null/,
      );
    }),
    options,
  );
});

test("what crosses between nodes is a key step, and only a disruptive signal is in the outline", () => {
  const run = new TraceBuilder(["a", "b", "standby/c"])
    .step("a", "F", { messages: [{ to: 1, kind: "wakeup", text: "latch" }] })
    .step("a", "F", { messages: [{ to: 2, kind: "wal", text: "WAL up to 0/1000028" }] })
    .step("standby/c", "G", { messages: [{ to: 0, kind: "feedback", text: "xmin 7" }] })
    .step("a", "F", { messages: [{ to: 1, kind: "signal", text: "SIGHUP" }] })
    .step("a", "F", { messages: [{ to: 1, kind: "signal", text: "SIGTERM" }] })
    .result();
  const shown = (detail) =>
    foldRows(compareRuns([run]), { detail }).flatMap((row) =>
      row.kind === "step" ? row.first : [],
    );
  expect(shown(Detail.key)).toEqual([1, 2, 3, 4]);
  expect(shown(Detail.outline)).toEqual([4]);
});
