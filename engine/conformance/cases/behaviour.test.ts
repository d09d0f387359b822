// Each document in behaviour/ is a scenario whose `check` steps say what a server does. It runs on
// the builds of its `expect`, or on master, and must hold.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { judge } from "./testing";

const folder = join(__dirname, "behaviour");

describe.each(readdirSync(folder))("%s", (file) => {
  const runs = readFileSync(join(folder, file), "utf8")
    .split(/^---\n/m)
    .flatMap((text) => {
      const scenario = parse(text);
      return Object.keys(scenario.expect ?? { master: "holds" }).map((build) => [
        scenario.title,
        build,
        text,
      ]);
    });

  it.each(runs)("%s (%s)", async (_title, build, text) => {
    const { verdict, violations } = await judge(text, build);
    expect({ verdict, violations }).toEqual({ verdict: "holds", violations: [] });
  });
});
