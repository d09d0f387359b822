import { describe, expect, it } from "vitest";
import { runProgram } from "../../checker/run/run";
import { InputError } from "../../core/diagnostics";
import { prepare } from "../../scenario/prepare";
import { resolveBuild } from "../../builds/resolve";
import { treeAssets, TREE } from "./testing";
import { differences } from "./two-models";

/** The build that a tree should be like, if that is not its release. */
const wanted = process.env.SLOTLAB_PG_BUILD;

describe.skipIf(!treeAssets)("the library does the same on the built-in model and on the C", () => {
  const run = async (scenario, name) => {
    const { build, program } = await prepare({ scenario, build: name }, treeAssets);
    return runProgram(build, program);
  };

  it.for(treeAssets?.scenarios ?? [])("$name", async (scenario, { skip }) => {
    skip(/^ *- schedule:/m.test(scenario.text), "it counts the model's steps");
    const { base, tree: info } = resolveBuild(TREE, treeAssets);
    skip(!wanted && base !== info.version, `the model has no ${info.version}`);
    const model = await run(scenario, wanted ?? base).catch((error) => {
      skip(error instanceof InputError, "it is about another release");
      throw error;
    });
    const tree = await run(scenario, TREE).catch((error) => {
      skip(/read "(uses|sync_state)"/.test(error.message), "it checks a column of a model patch");
      throw error;
    });
    const functions = tree.trace.steps.length > 0 && tree.coverage.map((each) => each.function);
    const missed = tree.holds.filter(({ outcome }) => outcome === "never reached");
    skip(
      missed.some(({ point }) => /^[A-Z]\w+$/.test(point) && !functions.includes(point)),
      "it holds at a function that only the model has",
    );
    expect(differences(model, tree)).toEqual([]);
  });
});
