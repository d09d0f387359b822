import { expect, test } from "vitest";
import { compareVerdicts, leadOf } from "./verdicts";

function searched(build, statuses, more = {}) {
  const invariants = Object.entries(statuses).map(([invariant, status]) => ({
    invariant,
    status,
    message: `${invariant} on ${build}`,
    counterexample: `script of ${invariant}`,
    reason: "A limit.",
  }));
  const broken = invariants.filter(({ status }) => status === "broken");
  const verdict = broken.length > 0 ? "violated" : "holds";
  const counterexample = broken[0]?.counterexample ?? null;
  return {
    build,
    mode: "explore",
    verdict,
    scope: [],
    violations: broken.slice(0, 1),
    invariants,
    counterexample,
    ...more,
  };
}
const names = (breaches) => breaches.map(({ invariant }) => invariant);

test("each invariant is fixed, introduced, unchanged or open", () => {
  const [change] = compareVerdicts([
    searched("a", { old: "broken", mended: "broken", fresh: "kept", fine: "kept", slow: "broken" }),
    searched("a+p", {
      old: "broken",
      mended: "kept",
      fresh: "broken",
      fine: "kept",
      slow: "undecided",
    }),
  ]);
  expect([change.fixed, change.introduced, change.unchanged].map(names)).toEqual([
    ["mended"],
    ["fresh"],
    ["old"],
  ]);
  expect(change.open).toMatchObject([
    { invariants: ["slow"], reason: "Broken on a. Undecided on a+p. A limit." },
  ]);
});

test("a patch is compared with the build that it is added to", () => {
  const results = ["a", "b", "b+p", "b+p+q", "a+p"].map((build) => searched(build, {}));
  expect(compareVerdicts(results).map(({ base }) => base)).toEqual([0, 1, 2, 0]);
});

test("a later patch of which no line ran is not judged by the earlier one's lines", () => {
  const changedLines = [
    { patch: "p", status: "ran" },
    { patch: "q", status: "never ran" },
  ];
  const [{ open }] = compareVerdicts([
    searched("tree+p", { fine: "kept" }, { changedLines: changedLines.slice(0, 1) }),
    searched("tree+p+q", { fine: "kept" }, { changedLines }),
  ]);
  expect(open).toMatchObject([
    { invariants: ["fine"], why: "None of the lines that it adds ran." },
  ]);
});

test.each([
  [{ old: "broken", mended: "kept", fresh: "broken" }, 1, "fresh"],
  [{ old: "broken", mended: "kept", fresh: "kept" }, 0, "mended"],
  [{ old: "broken", mended: "broken", fresh: "kept" }, 0, "old"],
])("a bug that both builds have is told only if nothing changes (%#)", (patched, index, told) => {
  const base = searched("a", { old: "broken", mended: "broken", fresh: "kept" });
  expect(leadOf([base, searched("a+p", patched)])).toEqual({
    index,
    counterexample: `script of ${told}`,
  });
});
