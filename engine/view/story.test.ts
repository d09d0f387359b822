import { expect, test } from "vitest";
import { tellStory } from "../analysis/story/story";
import { assets, evidenceOf } from "../service/testing";
import { drawStory } from "./story";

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
