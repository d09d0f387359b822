import { expect, test } from "vitest";
import { tellStory } from "../analysis/story/story";
import { assets, evidenceOf } from "../service/testing";
import { drawStory } from "./story";
import { TraceBuilder } from "./testing";

async function runsOf(scenario) {
  const { text } = assets.scenarios.find(({ name }) => name.endsWith(`/${scenario}.yaml`));
  return (await evidenceOf(text)).results.slice(0, 2);
}

test.each([
  "stale-minimum",
  "two-invalidators-startup-first",
  "advance-during-checkpoint",
  "slot-stays-temporary",
  "v35-lookup-under-spinlock",
])("the story of %s fits beside an editor at 1440x900, with no text cut", async (scenario) => {
  const runs = await runsOf(scenario);
  const { width, height, shapes } = drawStory(runs, 700);
  expect(width).toBeLessThanOrEqual(700);
  expect(height).toBeLessThanOrEqual(620);
  const written = shapes
    .map(({ text }) => text ?? "")
    .join("")
    .replace(/\s/g, "");
  for (const { text } of tellStory(runs).threads.flatMap(({ beats }) => beats))
    expect(written).toContain(text.replace(/\s/g, ""));
});

test("a patch that holds a lock for longer is shown to release it after the store", async () => {
  const { threads } = tellStory(await runsOf("stale-minimum"));
  const order = threads.map(({ beats }) => {
    const release = beats.find(({ text }) => text.startsWith("releases"));
    return beats
      .filter(({ process, kind }) => process === release.process && kind !== "read")
      .map(({ text }) => text.split(" ")[0]);
  });
  expect(order).toEqual([
    ["releases", "sets"],
    ["sets", "releases"],
  ]);
});

test("in a deadlock each wait is the waiter's, also one that began with another's step", () => {
  const run = new TraceBuilder(["a", "b"])
    .step("a", "F", { takes: "First", wants: "Second" })
    .step("b", "G", { takes: "Second" })
    .step("b", "G", {
      wants: "First",
      violation: "a waits in F (f.ts:7), blocked by b; b waits in H (h.ts:9), blocked by a",
    })
    .result();
  const { beats } = tellStory([run]).threads[0];
  expect(
    beats.slice(0, -1).map(({ process, text, frame }) => [process, text, frame?.line]),
  ).toEqual([
    [0, "takes First (exclusive)", undefined],
    [1, "takes Second (exclusive)", undefined],
    [0, "waits for Second (exclusive), held by b", 7],
    [1, "waits for First (exclusive), held by a", 9],
  ]);
  expect(beats.at(-1).text).toContain("a waits for b and b waits for a");
});
