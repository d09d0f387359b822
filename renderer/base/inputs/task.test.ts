import { expect, test } from "vitest";
import { differences } from "./task";
import { patchesFor } from "../builds/patches-for";

const lock = { name: "lock", text: "requires: [base-fix]" };
const baseFix = { name: "base-fix", text: "title: A" };
const other = { name: "other", text: "title: B" };
const task = {
  mode: "explore",
  scenario: { name: "a.yaml", text: "steps: []" },
  builds: ["master", "master+lock"],
  patchFiles: [lock, baseFix, other],
};

test("a build takes the patches that it names, and those that they require", () => {
  expect(patchesFor(["master+lock"], task.patchFiles)).toEqual([lock, baseFix]);
  expect(patchesFor(["master"], task.patchFiles)).toEqual([]);
});

test("results go stale with the scenario, the builds or a patch beneath them, and nothing else", () => {
  const edited = (patch) => ({
    patchFiles: task.patchFiles.map((each) =>
      each === patch ? { ...each, text: "title: C" } : each,
    ),
  });
  const staysFresh = (change) => differences(task, { ...task, ...change }).length === 0;
  expect(staysFresh(edited(other))).toBe(true);
  expect(staysFresh({ scenario: { ...task.scenario, name: "b.yaml" } })).toBe(true);
  expect(staysFresh(edited(baseFix))).toBe(false);
  expect(staysFresh({ tree: "edited" })).toBe(false);
  expect(staysFresh({ builds: ["master"] })).toBe(false);
  expect(staysFresh({ scenario: { ...task.scenario, text: "" } })).toBe(false);
});
