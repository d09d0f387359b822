import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../core/diagnostics";
import { createEngine } from "../service/server";
import { assets, engine, evidenceOf, RACE, SCRIPT } from "../service/testing";
import { fuzzSettings } from "../core/testing";
import { writeExport } from "./formats";
import { readTraceFile } from "./trace-file";

const { options, timeout } = fuzzSettings(150);

const exported = async (evidence) =>
  (await engine.request("export", { ...evidence, format: "json" })).text;
const imported = (text, by = engine) =>
  by.request("importTrace", { file: { name: "t.json", text } });
const [script, race] = [
  await exported(await evidenceOf(SCRIPT)),
  await exported(await evidenceOf(RACE)),
];

test.each([
  ["a run", script, SCRIPT],
  ["a search", race, RACE],
])("%s comes back whole, without its folder", async (_, text, scenario) => {
  const { results } = JSON.parse(text);
  expect(await imported(text)).toEqual({
    scenario: { name: "test.yaml", text: scenario },
    patchFiles: [],
    results,
    notices: [],
  });
  expect(text).not.toContain("private/folder");
});

test("a lab that lacks the patch gets it from the trace", async () => {
  const { patchFiles, notices } = await imported(script, createEngine({ ...assets, patches: [] }));
  expect([patchFiles.map(({ name }) => name), notices]).toEqual([["min-lsn-under-lock"], []]);
});

test("after the model has changed, it is shown and exported as recorded, with a notice", async () => {
  const later = createEngine({
    ...assets,
    model: [...assets.model, { name: "later.ts", text: "const LATER = 1;\n" }],
  });
  const { notices, ...evidence } = await imported(race, later);
  expect(notices).toEqual([expect.stringContaining("has changed since this trace was recorded")]);
  const { text } = await later.request("export", { ...evidence, format: "mail" });
  expect(text).toContain("master~reserve-wal-lock: violated");
});

test.each([
  [script.slice(0, 5000), "t.json:1:1: not JSON, or cut off"],
  ["[]", "not a trace"],
  [script.replace('"version":1', '"version":2'), "has version 2, and this slotlab reads version 1"],
  [script.replace('"verdict":"violated"', '"verdict":"fine"'), "damaged at results[0].verdict"],
  [
    script.replace(/"steps":\[\{"process":\d+/, '"steps":[{"process":999'),
    "a step refers to a process or a state that does not exist",
  ],
])("damage is refused with its cause (%#)", async (text, message) => {
  await expect(imported(text)).rejects.toThrow(message);
});

test("a mutated trace is refused, or can be shown in every format", { timeout }, () => {
  const whole = JSON.parse(race);
  const base = JSON.stringify({ ...whole, results: whole.results.slice(0, 1) });
  const values = [
    undefined,
    null,
    true,
    -1,
    0,
    1,
    2,
    1.5,
    4000,
    2 ** 31,
    1e300,
    "",
    "__proto__",
    "constructor",
    "0/FFFFFFFF",
    "held",
    "blocked",
    "down",
    [],
    [0],
    {},
  ];
  const mutation = fc.tuple(
    fc.array(fc.noBias(fc.nat()), { minLength: 9, maxLength: 9 }),
    fc.integer({ min: 1, max: 9 }),
    fc.boolean(),
    fc.constantFrom(...values),
  );
  const outcomes = { shown: 0, refused: 0 };
  fc.assert(
    fc.property(mutation, ([choices, depth, inTrace, value]) => {
      const json = JSON.parse(base);
      let [parent, key] = inTrace ? [json.results[0], "trace"] : [json.results, 0];
      for (const choice of choices.slice(0, depth + 1)) {
        const keys = typeof parent[key] === "object" ? Object.keys(parent[key] ?? {}) : [];
        if (keys.length > 0) [parent, key] = [parent[key], keys[choice % keys.length]];
      }
      parent[key] = value;
      let trace;
      try {
        trace = readTraceFile({ name: "t.json", text: JSON.stringify(json) });
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        return void outcomes.refused++;
      }
      const scenario = { title: "t", about: null, source: null, nodes: [] };
      const report = {
        ...trace,
        file: trace.scenario,
        scenario,
        runs: trace.results,
        diffs: [],
        missing: [],
      };
      for (const format of ["mail", "html", "perfetto"]) writeExport(report, format);
      outcomes.shown++;
    }),
    { ...options, endOnFailure: true },
  );
  expect(Math.min(outcomes.shown, outcomes.refused)).toBeGreaterThan(10);
});
