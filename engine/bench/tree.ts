// A tree beside the built-in model of its release.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { RunResult } from "../core/result";
import { timeCommand, type Bench, type Figure } from "./against-spin";
import { measure } from "./measure";

export function measureTree(bench: Bench): object {
  if (!process.env.SLOTLAB_PG_SOURCE) {
    bench.say('Skipped "tree", which needs SLOTLAB_PG_SOURCE.');
    return {};
  }
  const cli = [process.execPath, join(bench.root, "dist/cli.cjs")];
  const script = ["run", "stale-minimum"];
  const { output } = measure(bench.folder, [...cli, ...script, "--build", "tree", "--json"]);
  const release = (JSON.parse(output) as RunResult).buildInfo.base;
  const onBoth = (name: string, words: string[]): Figure[] =>
    [release, "tree"].map((build) =>
      timeCommand(bench, `${name} on ${build}`, [...words, "--build", build]),
    );
  const cold = onBoth("stale-minimum, cold", script);
  const folder = join(bench.root, "engine/conformance/cases");
  const races = readdirSync(folder)
    .filter((file) => /^race-.*\.yaml$/.test(file))
    .map((file) => onBoth(basename(file, ".yaml"), ["explore", join(folder, file)]));
  const worst = (key: "seconds" | "states"): number =>
    Math.max(...races.map(([model, tree]) => tree[key] / model[key]));
  return {
    treeColdExtraSeconds: cold[1].seconds - cold[0].seconds,
    treeTimeVsModel: worst("seconds"),
    treeStatesVsModel: worst("states"),
  };
}
