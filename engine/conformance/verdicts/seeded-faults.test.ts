import { expect, it } from "vitest";
import { SEEDED_FAULTS } from "./seeded-faults";
import { brokenIn, judge, PATCH, patchOf, scenarioOf } from "./testing";

// With the faults of every release mended, so that none of them is taken for the seeded one.
const BASE = "master+min-lsn-under-lock+recompute-after-save+recheck-owner-before-sleep";

it.each(SEEDED_FAULTS)("catches that $fault", async ({ edits, steps, breaks }) => {
  const scenario = scenarioOf(steps);
  const sound = brokenIn(await judge(scenario, BASE));
  const faulty = await judge(scenario, `${BASE}+${PATCH}`, [patchOf(BASE, edits)]);
  expect(sound.filter((invariant) => breaks.includes(invariant))).toEqual([]);
  expect(brokenIn(faulty)).toContainEqual(expect.toBeOneOf(breaks));
});
