import type { Assets } from "../core/assets";
import { bindResolved } from "./bind/bind";
import { type Build, withOrigin } from "../core/build";
import { catalogOf } from "../builds/catalog/catalog";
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
import { otherBuilds } from "./other-builds";
import { resolveScenario } from "./resolve";

export interface Prepared {
  /** With only the settings that the build models. */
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
  { build: wanted, beside = [], patchFiles = [] }: Omit<RunParams, "scenario">,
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
  const catalog = catalogOf(build.files);
  const siblings = [...named.map((other) => other.name), ...beside];
  const others = otherBuilds(build, siblings, assets, patchFiles);
  const resolved = withOrigin(build, () => resolveScenario(scenario, catalog, others));
  const unknown = checkModelNames(scenario, catalog, others);
  if (unknown.length > 0) throw new InputError(unknown);
  const program = withOrigin(build, () => bindResolved(resolved, build));
  const asked = /^\s*([\w.]+)/.exec(name)?.[1];
  if (!build.c && asked !== build.base)
    program.notes?.unshift(`${asked} is newer than the model knows, so this ran as ${build.base}.`);
  return { scenario: resolved.scenario, build, program };
}
