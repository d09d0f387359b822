import type { Assets } from "../../core/assets";
import { InputError } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import { hasRace, requireHolds } from "../../analysis/counterexample/script-of";
import { prepare } from "../../scenario/prepare";
import type { ExportedFile, ExportParams } from "../types";
import { exportName } from "../formats";
import { leadIndex } from "../report";
import { fileDefining } from "./source-patch";
import { writeTap } from "./tap";

/** The script's runs on those builds where it holds. Variants of the failing build are the best guide. */
async function referenceRuns(
  params: ExportParams,
  builds: string[],
  base: string,
  assets: Assets,
): Promise<RunResult[]> {
  const [akin, others]: RunResult[][] = [[], []];
  for (const name of new Set(builds)) {
    try {
      const { build, program } = await prepare({ ...params, build: name }, assets);
      const run = runProgram(build, program);
      if (run.verdict === "holds") (build.base === base ? akin : others).push(run);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return akin.length > 0 ? akin : others;
}

/** A test of the schedule that fails, among the results; it passes on a server without the fault. */
export async function exportTap(params: ExportParams, assets: Assets): Promise<ExportedFile> {
  const { results, pgSource: tree } = params;
  const lead = results[leadIndex(results)];
  const original = await prepare({ ...params, build: lead.build }, assets);
  let script = params.scenario;
  if (hasRace(original.scenario)) {
    const known = new Map<string, boolean>();
    const inTree = ({ name }: { name: string }): boolean => {
      if (!known.has(name)) known.set(name, !tree || fileDefining(tree, name) !== undefined);
      return known.get(name)!;
    };
    script = { name: "the counterexample", text: await requireHolds(original, lead, inTree) };
  }
  const scripted = { ...params, scenario: script };
  const { scenario, build, program } = await prepare({ ...scripted, build: lead.build }, assets);
  const run = runProgram(build, program);
  const { expect, compare } = original.scenario;
  const failing = [
    lead.build,
    ...results.filter(({ verdict }) => verdict === "violated").map((result) => result.build),
    ...expect.filter(({ verdict }) => verdict === "violated").map((each) => each.build.name),
  ];
  const candidates = [
    ...results.map((result) => result.build),
    ...[...expect.map((each) => each.build), ...compare].map(({ name }) => name),
  ].filter((name) => !failing.includes(name));
  const references =
    run.verdict === "holds" ? [run] : await referenceRuns(scripted, candidates, build.base, assets);
  const name = exportName(scenario.title, ".pl");
  const fileName = params.fileName ?? name;
  const { test, patch, notices } = writeTap({ scenario, run, references, fileName, tree });
  if (hasRace(original.scenario) && lead.verdict !== "violated") {
    notices.push(
      `No counterexample is known on ${lead.build}, so the test takes just one schedule of the race.`,
    );
  }
  return { name, mediaType: "text/x-perl", text: test, notices, ...(patch && { patch }) };
}
