import { describe, expect, test } from "vitest";
import { CHANGES } from "../builds/changes";
import { describePatch } from "../builds/patch-info";
import { BASES, changesOf } from "../builds/releases";
import { resolveBuild } from "../builds/resolve";
import { checkModel } from "../checker/compiler/compile";
import { parseScenario } from "../scenario";
import { judgeExpectation } from "../analysis/matrix/expectation";
import { summarize } from "../scenario/read-scenario";
import { assets, engine } from "../service/testing";

const library = await engine.request("library", {});

test("no two scenarios share a name", () => {
  const names = library.map(({ name }) => name);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

describe("each scenario does what it expects", () => {
  test.each(library)("$name", async (entry) => {
    const { file, races } = entry;
    const scenario = await parseScenario(file.text, file.name);
    expect(entry).toMatchObject(summarize(scenario));
    expect(scenario.expect).not.toEqual([]);
    for (const expectation of scenario.expect) {
      const input = { scenario: file, build: expectation.build.name };
      const { result, agrees } = await judgeExpectation(expectation, (all) =>
        races
          ? engine.request("explore", { ...input, all, stopAtFirst: true })
          : engine.request("run", input),
      );
      const got = `${result.build}: ${result.verdict} ${JSON.stringify(result.violations)}`;
      expect(agrees, got).toBe(true);
    }
  });
});

test("every change is one that the model switches on", () => {
  const text = assets.model.map((file) => file.text).join("\n");
  const unused = CHANGES.filter(
    ({ name }) => !new RegExp(`change(\\("| !?)${name}(?![\\w-])`).test(text),
  );
  expect(unused).toEqual([]);
});

test.each([
  ...new Map(BASES.map((base) => [changesOf(base).join(), base])).values(),
  ...changesOf("master").map((change) => `master~${change}`),
  ...assets.patches.map(describePatch).map(({ base, name }) => `${base}+${name}`),
])("%s compiles", (name) => expect(() => checkModel(resolveBuild(name, assets))).not.toThrow());
