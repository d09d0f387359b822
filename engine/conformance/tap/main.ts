/** `npm run test:tap`: runs the library's exported tests in the tree that SLOTLAB_PG_TREE names. */
import { Command } from "commander";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { catalogOf } from "../../builds/catalog/catalog";
import { resolveBuild } from "../../builds/resolve";
import { exploreProgram } from "../../checker/explore/explore";
import { runProgram } from "../../checker/run/run";
import { hasRace } from "../../analysis/counterexample/script-of";
import { loadAssets } from "../../cli/assets";
import type { Assets, SourceFile } from "../../core/assets";
import { InputError } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { exportTap, type ExportedTap } from "../../export/tap/export";
import type { AddedPoint } from "../../export/tap/points";
import { sourcePatch } from "../../export/tap/source-patch";
import { readSourceTree } from "../../export/tap/source-tree";
import { ReplayError } from "../../replay/errors";
import { prepare } from "../../scenario/prepare";
import { readScenario } from "../../scenario/read-scenario";
import { BuiltTree, type TapOutcome } from "./built-tree";

const command = new Command("npm run test:tap --")
  .argument("[scenario...]", "files to export in place of the library")
  .option("--library <pattern>", "only the library's scenarios whose path matches", ".")
  .option("--kinds <list>", "the tests to run: faulty, fixed, holding", "faulty,fixed")
  .option("--out <dir>", "for the tests, their logs and the patch", "dist/tap")
  .option("--patience <seconds>", "how long a test waits for anything", Number, 30)
  .option("--no-run", "only write the tests and the patch")
  .parse();
const options = command.opts<{
  library: string;
  kinds: string;
  out: string;
  patience: number;
  run: boolean;
}>();

/** The server has the fault; it has the fix for an earlier release's; or the scenario holds on all. */
type Kind = "faulty" | "fixed" | "holding";

interface Test extends ExportedTap {
  kind: Kind;
  /** The invariants that the model of the server's release breaks. */
  broken: string[];
}

const tally = new Map<string, number>();

function report(outcome: string, name: string, remark: string = ""): void {
  tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
  console.log(`${outcome}: ${name}${remark && ` (${remark})`}`);
}

async function testOf(
  scenario: SourceFile,
  release: string,
  assets: Assets,
  patchFiles: SourceFile[],
): Promise<Test | null> {
  const judge = async (build: string): Promise<RunResult> => {
    const prepared = await prepare({ scenario, build, patchFiles }, assets);
    return hasRace(prepared.scenario)
      ? exploreProgram(prepared.build, prepared.program, { stopAtFirst: true }).result
      : runProgram(prepared.build, prepared.program);
  };
  const { expect } = await readScenario(scenario);
  // Some scenarios name what only a patch or another branch has.
  const own = await judge(release).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
  });
  if (!own) return null;
  const expected = expect.find(({ build }) => build.name === release)?.verdict === "violated";
  const broken = own.violations.map(({ invariant }) => invariant);
  // A check that was written for other builds finds no fault of this one.
  if (!expected && broken.length > 0 && broken.every((invariant) => invariant === "check"))
    return null;
  const older = expect.find(
    ({ verdict, build }) =>
      verdict === "violated" && new RegExp(`^${parseInt(release)}\\.\\d+$`).test(build.name),
  );
  const kind = broken.length > 0 ? "faulty" : older ? "fixed" : "holding";
  if (!options.kinds.includes(kind)) return null;
  const results = kind === "fixed" ? [await judge(older!.build.name), own] : [own];
  return {
    ...(await exportTap({ scenario, patchFiles, results, format: "tap" }, assets)),
    kind,
    broken,
  };
}

function judgeOutcome(
  name: string,
  { kind, broken }: Test,
  { failed, finished, passed }: TapOutcome,
): void {
  const isRight = failed.some((label) =>
    broken.some((invariant) => label.startsWith(`${invariant}: `)),
  );
  if (!finished) report("WRONG", name, `it died after ${passed} assertions`);
  else if (kind !== "faulty")
    report(failed.length > 0 ? "WRONG" : `passes, ${kind}`, name, failed[0]);
  else report(isRight ? "fails by its fault" : "WRONG", name, failed[0] ?? "it passes");
}

function chosenScenarios({
  scenarios,
}: Assets): { scenario: SourceFile; patchFiles: SourceFile[] }[] {
  const pattern = new RegExp(options.library);
  if (command.args.length === 0)
    return scenarios
      .filter(({ name }) => pattern.test(name))
      .map((scenario) => ({ scenario, patchFiles: [] }));
  return command.args.map((name) => {
    const text = readFileSync(name, "utf8");
    const patchFiles = [...new Set(text.match(/\.\/[\w.-]+\.slotpatch/g))].map((path) => ({
      name: path,
      text: readFileSync(join(dirname(name), path), "utf8"),
    }));
    return { scenario: { name, text }, patchFiles };
  });
}

async function main(folder: string): Promise<void> {
  const tree = new BuiltTree(folder);
  const release = tree.installation.build;
  const bare = loadAssets(join(__dirname, "../../.."));
  const assets = { ...bare, tree: await bare.treeAt!(folder) };
  const lacking: AddedPoint[] = [];
  mkdirSync(options.out, { recursive: true });
  for (const { scenario, patchFiles } of chosenScenarios(assets)) {
    const name = basename(scenario.name, ".yaml");
    const test = await testOf(scenario, release, assets, patchFiles).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      report("refused", name, error.diagnostics[0].message);
    });
    if (!test) continue;
    writeFileSync(join(options.out, `${name}.pl`), test.text);
    lacking.push(
      ...test.points.filter(({ point }) => !lacking.some((other) => other.point === point)),
    );
    if (test.patch?.includes("INJECTION_POINT"))
      report("NOT RUN", name, "the tree lacks its points");
    else if (options.run) {
      const outcome = await tree.run(test.text, options.patience);
      writeFileSync(join(options.out, `${name}.log`), outcome.log);
      judgeOutcome(name, test, outcome);
    }
  }
  console.log(
    `PostgreSQL ${tree.installation.version}: ${[...tally].map(([outcome, count]) => `${count} ${outcome}`).join("; ")}`,
  );
  if (tally.has("NOT RUN")) {
    const path = join(options.out, "points.patch");
    const catalog = catalogOf(resolveBuild(release, assets).files);
    writeFileSync(path, sourcePatch(readSourceTree("tree", assets, [])!, catalog, lacking, ""));
    console.log(`Apply ${path} to the tree, build and install it again, and repeat.`);
  }
  process.exitCode = tally.has("WRONG") ? 1 : tally.has("NOT RUN") ? 2 : 0;
}

const folder = process.env.SLOTLAB_PG_TREE;
if (!folder)
  console.log("Skipped the exported TAP tests: SLOTLAB_PG_TREE names no built PostgreSQL tree.");
else
  main(folder).catch((error: unknown) => {
    console.error(error instanceof ReplayError ? error.message : error);
    process.exitCode = 2;
  });
