import type { Assets } from "../core/assets";
import { bindScenario } from "./bind/bind";
import type { Build } from "../core/build";
import { isPath } from "../builds/name";
import { MissingPatch } from "../builds/recipe";
import { checkBuildName, resolveBuild } from "../builds/resolve";
import { checkModel } from "../checker/compiler/compile";
import { InputError } from "../core/diagnostics";
import type { Program } from "../core/program";
import type { Scenario } from "./scenario";
import type { RunParams } from "../core/inputs";
import { namedBuilds, readScenario } from "./read-scenario";
import { checkModelNames } from "./check-names";

export interface Prepared {
  scenario: Scenario;
  build: Build;
  program: Program;
}

const compiles = new WeakSet<Build>();

/** Throws InputError for a patch that is outside the model language. */
export function checkPatches(build: Build): void {
  // Of a tree, only what a run reaches has to compile.
  if (compiles.has(build) || build.c || build.provenance.length === 1) return;
  checkModel(build);
  compiles.add(build);
}

/** From texts to what the runner and the explorer take. Throws InputError. */
export async function prepare(params: RunParams, assets: Assets): Promise<Prepared> {
  const scenario = await readScenario(params.scenario);
  return prepareScenario(scenario, params, assets);
}

export function prepareScenario(
  scenario: Scenario,
  { build: wanted, patchFiles = [] }: Omit<RunParams, "scenario">,
  assets: Assets,
): Prepared {
  const named = namedBuilds(scenario);
  for (const { name, range } of named) {
    try {
      checkBuildName(name, assets, { patchFiles, at: range });
    } catch (error) {
      // A scenario that came without its patch file can still run on its other builds.
      if (!(error instanceof MissingPatch && isPath(error.word))) throw error;
    }
  }
  const name = wanted ?? scenario.compare[0]?.name ?? "master";
  const at = named.find((other) => other.name === name)?.range;
  const build = resolveBuild(name, assets, { patchFiles, at });
  // A run compiles only what its scenario reaches, and would let the rest of a user's patch pass.
  if (patchFiles.length > 0) checkPatches(build);
  const unknown = checkModelNames(scenario, build, assets, patchFiles);
  if (unknown.length > 0) throw new InputError(unknown);
  return { scenario, build, program: bindScenario(scenario, build) };
}
