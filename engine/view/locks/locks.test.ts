import { expect, test } from "vitest";
import type { LockOrderEdge } from "../../core/result";
import { lockSpans, waitSpans } from "../../analysis/trace/spans";
import { deadlock, TraceBuilder } from "../testing";
import { drawDeadlock, drawLockGraphs } from "./graph";
import { describeLockOrder, drawLockOrder } from "./order";
import { describeLocks } from "./state";

const paints = Array(3).fill("var(--fg)");

test("holds and waits last from the step that starts them to the one that ends them", () => {
  const { trace } = new TraceBuilder(["a", "b"])
    .step("a", "F", { takes: "Outer" })
    .step("a", "F", { takes: "Inner", shared: true })
    .step("b", "G", { wants: "Outer" })
    .step("a", "F", { releases: "Outer" })
    .result();
  expect(lockSpans(trace)).toMatchObject([
    { lock: "Outer", mode: "exclusive", from: 0, to: 3, depth: 0 },
    { lock: "Inner", mode: "shared", from: 1, to: 4, depth: 1 },
  ]);
  expect(waitSpans(trace)).toMatchObject([
    { process: 1, kind: "blocked", from: 2, to: 3, blockedBy: [0] },
  ]);
});

test("a deadlock is named as a ring that leaves out bystanders", () => {
  const run = deadlock();
  expect(describeLocks(run, 3).slice(0, 2)).toEqual([
    "Deadlock: a waits for b waits for a.",
    "b waits for First (exclusive), held by a, since step 3.",
  ]);
  expect(drawDeadlock(run, 2, paints)).toBeNull();
  expect(drawDeadlock(run, 3, paints)?.shapes.flatMap(({ text }) => text ?? [])).toEqual([
    "a",
    "Second",
    "b",
    "First",
  ]);
});

test("with everything shown, nothing moves from step to step", () => {
  const run = deadlock();
  const places = (step: number) =>
    drawLockGraphs(run, step, paints, { all: true })[0]
      .shapes.filter(({ tag }) => tag === "rect")
      .map(({ attributes }) => [attributes.x, attributes.y]);
  expect(places(0)).toHaveLength(6);
  for (const step of [-1, 1, 2, 3]) expect(places(step)).toEqual(places(0));
});

test("by default only what is held or awaited is shown", () => {
  const run = new TraceBuilder(["a", "b"])
    .step("b", "G", { takes: "Earlier" })
    .step("b", "G", { releases: "Earlier" })
    .step("a", "F", { takes: "Now" })
    .result();
  const texts = (step: number) =>
    drawLockGraphs(run, step, paints).flatMap(({ shapes }) =>
      shapes.flatMap(({ text }) => text ?? []),
    );
  expect(texts(1)).toEqual([]);
  expect(texts(2)).toEqual(["a", "Now", "holds exclusive"]);
});

test.each([false, true])("the labels of crossing edges do not collide (all: %s)", (all) => {
  const names = ["a", "b", "c", "d"];
  const builder = new TraceBuilder(names);
  for (const lock of ["L", "M", "N"])
    for (const name of names) builder.step(name, "F", { takes: lock, shared: true });
  const [{ shapes }] = drawLockGraphs(builder.result(), 11, Array(4).fill("var(--fg)"), { all });
  const labels = shapes
    .filter(({ text }) => text === "holds shared")
    .map(({ attributes }) => attributes);
  expect(labels).toHaveLength(12);
  for (const a of labels)
    expect(
      labels.filter(({ x, y }) => Math.abs(+x - +a.x) < 66 && Math.abs(+y - +a.y) < 11),
    ).toEqual([a]);
});

test("a hundred locks keep the graph small, and each is shown while it is held", () => {
  const builder = new TraceBuilder(["a"]);
  for (let index = 0; index < 100; index++)
    builder.step("a", "F", { takes: `L${index}` }).step("a", "F", { releases: `L${index}` });
  const run = builder.result();
  const [graph] = drawLockGraphs(run, 198, paints, { all: true });
  expect(graph.height).toBeLessThan(260);
  expect(graph.shapes.map(({ text }) => text)).toContain("L99");
});

test("the lock order says what each lock's holders ask for, and marks only a cycle in red", () => {
  const edge = (held: string, wanted: string): LockOrderEdge => ({
    held: { lock: held, node: "primary", mode: "exclusive" },
    wanted: { lock: wanted, node: "primary", mode: "shared" },
    waits: true,
    witness: { process: 0, stack: [] },
  });
  const order = { edges: [edge("A", "B"), edge("B", "A"), edge("B", "C")], cycles: [[0, 1]] };
  expect(describeLockOrder(order)).toEqual([
    "Holders of A ask only for B.",
    "Holders of B ask only for A and C.",
    "No holder of C asks for another lock.",
  ]);
  const red = drawLockOrder(order).shapes.filter(
    ({ attributes }) => attributes.fill === "var(--violated)",
  );
  expect(red.flatMap(({ target }) => target ?? [])).toEqual([0, 1]);
});
