import fc from "fast-check";
import { expect, test } from "vitest";
import { walPosition, SEGMENT_BYTES } from "../core/lsn";
import { drawRulers } from "./ruler";
import { TraceBuilder } from "./testing";

const lsn = (bytes) => `0/${bytes.toString(16).toUpperCase()}`;
const slot = (name, memory, disk = memory) => ({
  slot_name: name,
  restart_lsn: lsn(memory),
  disk_restart_lsn: lsn(disk),
  disk_invalidation_reason: null,
  wal_present: true,
});
const traceOf = (...views) =>
  views
    .reduce((builder, node) => builder.step("a", "F", { node }), new TraceBuilder(["a"]))
    .result().trace;
const titled = ({ shapes }, start) => shapes.filter(({ title }) => title?.startsWith(start));
const texts = ({ shapes }) => shapes.flatMap(({ text }) => text ?? []);
const position = fc.integer({ min: 16 * SEGMENT_BYTES, max: 400 * SEGMENT_BYTES });

test("an LSN has a high half, and an invalid one is no position", () => {
  expect(["1/00000028", "0/0", "slot", null].map(walPosition)).toEqual([
    2 ** 32 + 40,
    null,
    null,
    null,
  ]);
});

test("positions keep their order, inside the ruler", () => {
  fc.assert(
    fc.property(
      fc.array(position, { minLength: 2, maxLength: 8 }),
      fc.integer({ min: 300, max: 1500 }),
      (positions, width) => {
        const slots = positions.toSorted((a, b) => a - b).map((bytes, n) => slot(`s${n}`, bytes));
        const [ruler] = drawRulers(traceOf({ slots }), 0, width);
        const xs = titled(ruler, "In memory").map(({ attributes }) => Number(attributes.cx));
        expect(xs).toHaveLength(slots.length);
        expect(xs).toEqual(xs.toSorted((a, b) => a - b));
        expect(xs[0]).toBeGreaterThan(0);
        expect(xs.at(-1)).toBeLessThan(width);
      },
    ),
    { seed: 5 },
  );
});

test("the scale and the height stay the same while WAL grows and slots come", () => {
  const still = slot("still", 17 * SEGMENT_BYTES);
  const trace = traceOf(
    { slots: [still] },
    { slots: [still, slot("late", 90 * SEGMENT_BYTES)], wal_end_lsn: lsn(91 * SEGMENT_BYTES) },
  );
  const [[early], [late]] = [0, 1].map((step) => drawRulers(trace, step, 600));
  expect(early.height).toBe(late.height);
  expect(titled(early, "In memory")[0].attributes.cx).toBe(
    titled(late, "In memory")[0].attributes.cx,
  );
});

test("positions a few records apart in one segment are told apart", () => {
  const start = 16 * SEGMENT_BYTES;
  const trace = traceOf({ slots: [slot("a", start + 100), slot("b", start + 300)] });
  for (const { primary } of trace.nodeStates) primary.wal_end_lsn = lsn(start + 400);
  const [a, b] = titled(drawRulers(trace, 0, 600)[0], "In memory").map(({ attributes }) =>
    Number(attributes.cx),
  );
  expect(b - a).toBeGreaterThan(100);
  expect(b).toBeLessThan(600);
});

test.each([
  [16, 16, 17, "its WAL is gone"],
  [17, 17, 16, "behind the minimum"],
  [18, 16, 17, "a crash would go back here"],
])("a slot at segment %i, with %i on disk and WAL from %i: %s", (memory, disk, oldest, remark) => {
  const trace = traceOf({
    slots: [slot("s", memory * SEGMENT_BYTES, disk * SEGMENT_BYTES)],
    oldest_segment: oldest,
    slot_minimum_lsn: lsn(18 * SEGMENT_BYTES),
  });
  expect(texts(drawRulers(trace, 0, 700)[0])).toContain(remark);
});

test("of a hundred slots, those furthest behind are shown and the rest counted", () => {
  const slots = Array.from({ length: 100 }, (_, n) => slot(`s${n}`, (200 - n) * SEGMENT_BYTES));
  const shown = texts(drawRulers(traceOf({ slots }), 0, 600)[0]);
  expect(shown).toEqual(expect.arrayContaining(["s99", "and 89 slots at or past these"]));
  expect(shown).not.toContain("s0");
});
