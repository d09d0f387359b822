import { leadOf } from "../../analysis/compare/verdicts";
import { hasRace, requireHolds } from "../../analysis/counterexample/script-of";
import { catalogOf } from "../../builds/catalog/catalog";
import { isTreeName } from "../../builds/tree-name";
import type { Assets } from "../../core/assets";
import { InputError, refuse } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { runModel, type ModelRun } from "../../analysis/compare/judged-run";
import { buildsBeneath } from "../../builds/beneath";
import { prepare, type Prepared } from "../../scenario/prepare";
import type { Scenario } from "../../scenario/scenario";
import { exportName } from "../formats";
import type { ExportedFile, ExportParams } from "../types";
import type { Plan } from "./plan";
import { fileDefining, sourcePatch } from "./source-patch";
import { readSourceTree, type SourceTree } from "./source-tree";
import { writeTap, type TapTest } from "./tap";
import { stagesOf } from "./timeline";

export type ExportedTap = ExportedFile & Pick<TapTest, "points">;

const COUNTEREXAMPLE = "the counterexample";

/** Builds that may be right: the failing one with a fix, or without what was done to it; then others. */
function candidatesFor(
  { build: lead, violations }: RunResult,
  results: RunResult[],
  { expect, compare }: Scenario,
): string[][] {
  const isShared = ({ invariant }: { invariant: string }): boolean =>
    invariant === violations[0].invariant;
  const breaksIt = ({ violations, invariants = [] }: RunResult): boolean =>
    [...violations, ...invariants.filter(({ status }) => status === "broken")].some(isShared);
  const failing = [
    ...results.filter(breaksIt).map(({ build }) => build),
    ...expect
      .filter(
        ({ verdict, build }) =>
          verdict === "violated" && !results.some((each) => each.build === build.name),
      )
      .map(({ build }) => build.name),
  ];
  const named = [
    ...results.map(({ build }) => build),
    ...[...expect.map(({ build }) => build), ...compare].map(({ name }) => name),
  ];
  const others = [...new Set(named)].filter((name) => name !== lead && !failing.includes(name));
  const baseOf = (name: string): string => (isTreeName(name) ? "tree" : name.split(/[+~]/)[0]);
  const akin = [...others, ...buildsBeneath(lead).slice(0, 1)].filter(
    (name) => baseOf(name) === baseOf(lead) && !failing.includes(name),
  );
  const carried = others.flatMap(
    (name) => /\+.*/.exec(name)?.map((patches) => lead + patches) ?? [],
  );
  // The test must also pass on every build that the report shows without the fault.
  const sound = results.flatMap(({ build, verdict }) => (verdict === "holds" ? build : []));
  return [
    [...akin, ...(akin.length > 0 ? sound : [])],
    [...carried, ...(carried.length > 0 ? sound : [])],
    others,
  ];
}

/** The script's runs on the nearest builds where it holds. */
async function referencesOf(
  params: ExportParams,
  candidates: string[][],
  assets: Assets,
): Promise<Pick<Plan, "references" | "fixIsKnown">> {
  for (const names of candidates) {
    const references: ModelRun[] = [];
    for (const build of new Set(names)) {
      try {
        const run = runModel(await prepare({ ...params, build }, assets));
        if (run.result.verdict === "holds") references.push(run);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
    if (references.length > 0) return { references, fixIsKnown: names !== candidates.at(-1) };
  }
  return { references: [], fixIsKnown: false };
}

/** Refuses a hold whose point can have no place in the tree. */
function requirePlaces(tree: SourceTree, { steps }: Scenario): void {
  const points = steps.flatMap((step) =>
    "points" in step ? [...step.points, step.caller ?? []].flat() : [],
  );
  const diagnostics = points.flatMap(({ name, range }) => {
    if (!name.includes("-"))
      return fileDefining(tree, name)
        ? []
        : {
            range,
            message: `the source tree has no function ${name} to put an injection point in`,
          };
    const isThere = tree.backend.some(({ text }) => text.includes(`"${name}"`));
    return isThere
      ? []
      : { range, message: `the source tree has no injection point ${name}; hold at a function` };
  });
  if (diagnostics.length > 0) throw new InputError(diagnostics);
}

function pointsNotice({ points }: TapTest, tree: SourceTree | null, patch: string): string[] {
  const advice = !tree
    ? "For a patch that adds them, name a source tree of 17 or later with --pg-source DIR."
    : patch.includes("INJECTION_POINT")
      ? "The patch adds them."
      : "The source tree has them already.";
  const names = points.map(({ point }) => point).join(", ");
  return points.length > 0 ? [`Stock PostgreSQL lacks ${names}. ${advice}`] : [];
}

/** The race's counterexample, with holds where the tree has functions. */
async function scriptFor(
  params: ExportParams,
  original: Prepared,
  tree: SourceTree | null,
  assets: Assets,
): Promise<string> {
  const known = new Map<string, boolean>();
  const inTree = ({ name }: { name: string }): boolean => {
    if (!known.has(name)) known.set(name, !tree || fileDefining(tree, name) !== undefined);
    return known.get(name)!;
  };
  const { index, counterexample } = leadOf(params.results);
  const lead = params.results[index];
  if (counterexample === null || counterexample === lead.counterexample)
    return requireHolds(original, lead, inTree);
  // The result's own trace is of a fault that the other builds have too.
  const scenario = { name: COUNTEREXAMPLE, text: counterexample };
  const other = await prepare({ ...params, scenario, build: lead.build }, assets);
  return hasRace(other.scenario)
    ? requireHolds(other, runModel(other).result, inTree)
    : counterexample;
}

/** A test of the schedule that fails, among the results; it passes on a server without the fault. */
export async function exportTap(params: ExportParams, assets: Assets): Promise<ExportedTap> {
  const { results, patchFiles = [] } = params;
  const lead = results[leadOf(results).index];
  const original = await prepare({ ...params, build: lead.build }, assets);
  const tree = readSourceTree(isTreeName(lead.build) ? lead.build : "tree", assets, patchFiles);
  const races = hasRace(original.scenario);
  const scripted = races
    ? {
        ...params,
        scenario: { name: COUNTEREXAMPLE, text: await scriptFor(params, original, tree, assets) },
      }
    : params;
  const prepared = await prepare({ ...scripted, build: lead.build }, assets);
  const { scenario, build } = prepared;
  if (tree) requirePlaces(tree, scenario);
  const run = runModel(prepared);
  if (run.result.verdict === "incomplete")
    refuse(
      scenario.steps[0].range,
      `the run on ${build.name} is incomplete, so a test would prove nothing: ${run.result.scope.join(" ")}`,
    );
  const right =
    run.result.verdict === "holds"
      ? { references: [run], fixIsKnown: true }
      : await referencesOf(scripted, candidatesFor(run.result, results, original.scenario), assets);
  const runs = [...new Set([run, ...right.references])].map(({ result }) => result);
  const catalog = catalogOf(build.files);
  const test = writeTap({ scenario, catalog, run, ...right, stages: stagesOf(scenario, runs) });

  const name = exportName(scenario.title, ".pl");
  const patch = tree ? sourcePatch(tree, catalog, test.points, params.fileName ?? name) : "";
  const notices = [...pointsNotice(test, tree, patch), ...test.notices];
  if (races && lead.verdict !== "violated")
    notices.push(
      `No counterexample is known on ${lead.build}, so the test takes just one schedule of the race.`,
    );
  return {
    name,
    mediaType: "text/x-perl",
    text: test.text,
    notices,
    points: test.points,
    ...(patch && { patch }),
  };
}
