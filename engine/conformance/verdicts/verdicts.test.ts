// NAME.verdicts.json has, per build, a verdict, "not-holds", or the invariants of which at least one
// must be broken. The files in stored/ are as the first release saved them, and must never be edited.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { brokenIn, judge } from "./testing";

describe.each(["cases", "stored"])("%s", (folder) => {
  const read = (file) => readFileSync(join(__dirname, folder, file), "utf8");
  const files = readdirSync(join(__dirname, folder));
  const cases = files
    .filter((file) => file.endsWith(".verdicts.json"))
    .flatMap((file) =>
      Object.entries(JSON.parse(read(file))).map((entry) => [file.split(".")[0], ...entry]),
    );

  it.each(cases)("%s on %s", async (name, build, wanted) => {
    const patches = files
      .filter((file) => build.includes(`./${file}`))
      .map((file) => ({ name: `./${file}`, text: read(file) }));
    const result = await judge(read(`${name}.yaml`), build, patches);
    if (Array.isArray(wanted)) expect(brokenIn(result)).toContainEqual(expect.toBeOneOf(wanted));
    else if (wanted === "not-holds") expect(result.verdict).not.toBe("holds");
    else expect(result.verdict).toBe(wanted);
    expect(result.buildInfo.provenance.flatMap((part) => part.altersChecks ?? [])).toEqual([]);
  });
});
