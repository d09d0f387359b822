import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseScenario } from "../../scenario";
import { assets } from "../../service/testing";
import { printDocument } from "./draft";
import { generateScenario, ROUND } from "./generate";
import { shrink } from "./shrink";
import { mismatches, prepareText } from "./trial";

const folder = join(__dirname, "recordings");

test.each(readdirSync(folder))("the model does what the server did in %s", async (name) => {
  const recording = JSON.parse(readFileSync(join(folder, name), "utf8"));
  const model = await prepareText(assets, recording.scenario.join("\n"), recording.release);
  expect(mismatches(recording, model)).toEqual([]);
});

test("another release's model is told apart from a recording", async () => {
  const file = join(folder, "terminated-worker-restarts-late.json");
  const recording = JSON.parse(readFileSync(file, "utf8"));
  const model = await prepareText(assets, recording.scenario.join("\n"), "17.5");
  expect(mismatches(recording, model)).not.toEqual([]);
});

test("a seed always gives the same, valid scenario, and seeds reach every kind of trouble", async () => {
  const kinds = new Set();
  for (let seed = 0; seed < 8 * ROUND; seed++) {
    const text = printDocument(generateScenario(seed));
    expect(printDocument(generateScenario(seed))).toBe(text);
    for (const { kind } of (await parseScenario(text, "random.yaml")).steps) kinds.add(kind);
  }
  for (const kind of ["hold", "fail", "crash", "restart", "fail_saves", "partition", "ack"])
    expect(kinds).toContain(kind);
});

test("shrinking keeps just the steps that matter", async () => {
  const steps = Array.from({ length: 20 }, (_, write_wal) => ({ write_wal }));
  const matter = [steps[3], steps[17]];
  const small = await shrink({ title: "t", steps }, async (candidate) =>
    matter.every((step) => candidate.steps.includes(step)),
  );
  expect(small.steps).toEqual(matter);
});
