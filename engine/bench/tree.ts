// A tree beside the built-in model of its release.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { RunResult } from "../core/result";
import { timeCommand, TO_THE_END, type Bench, type Figure } from "./against-spin";
import { measure, median } from "./measure";

type Pair = Record<"model" | "tree", Figure>;

/** A short command varies the most, so it is repeated for this long. */
const secondsPerRun = 10;

function middle(pairs: Pair[], valueOf: (pair: Pair) => number): number {
  return valueOf(median(pairs, valueOf));
}

export function measureTree(bench: Bench): object {
  if (!process.env.SLOTLAB_PG_SOURCE) {
    bench.say('Skipped "tree", which needs SLOTLAB_PG_SOURCE.');
    return {};
  }
  const cli = [process.execPath, join(bench.root, "dist/cli.cjs")];
  const script = ["run", "stale-minimum"];
  const { output } = measure(bench.folder, [...cli, ...script, "--build", "tree", "--json"]);
  const release = (JSON.parse(output) as RunResult).buildInfo.base;
  /** The machine's speed drifts, so the two take turns, and each pair gives one value. */
  function onBoth(name: string, words: string[]): Pair[] {
    const pairs: Pair[] = [];
    for (let seconds = 0; pairs.length < bench.runs || seconds < bench.runs * secondsPerRun;) {
      const [model, tree] = [release, "tree"].map((build) =>
        timeCommand({ ...bench, runs: 1 }, `${name} on ${build}`, [...words, "--build", build]),
      );
      pairs.push({ model, tree });
      seconds += model.seconds + tree.seconds;
    }
    return pairs;
  }
  const cold = onBoth("stale-minimum, cold", script);
  const folder = join(bench.root, "engine/conformance/cases");
  const races = readdirSync(folder)
    .filter((file) => /^race-.*\.yaml$/.test(file))
    .flatMap((file) => {
      const [name, words] = [basename(file, ".yaml"), ["explore", join(folder, file)]];
      const pairs = onBoth(name, words);
      return pairs[0].model.isPartial
        ? [pairs, onBoth(`${name}, to its end`, [...words, ...TO_THE_END])]
        : [pairs];
    });
  const worst = (key: "seconds" | "states"): number =>
    Math.max(...races.map((pairs) => middle(pairs, ({ model, tree }) => tree[key] / model[key])));
  return {
    treeColdExtraSeconds: middle(cold, ({ model, tree }) => tree.seconds - model.seconds),
    treeTimeVsModel: worst("seconds"),
    treeStatesVsModel: worst("states"),
  };
}
