/** `npm run test:real`: holds the model to real releases, on the library and on random scenarios. */
import { Command } from "commander";
import { basename, join } from "node:path";
import type { SourceFile } from "../../core/assets";
import { loadAssets } from "../../cli/assets";
import { InputError } from "../../core/diagnostics";
import { CannotReplay, ReplayError } from "../../replay/errors";
import { findDebugger } from "../../replay/host/installation";
import { Lab } from "../../replay/lab";
import { replayIn } from "../../replay/replay";
import { printDocument, type ScenarioDocument } from "./draft";
import { familyOf, generateScenario, ROUND } from "./generate";
import { saveRecording } from "./recording";
import { obtainServers, RELEASES } from "./releases";
import { shrink } from "./shrink";
import { mismatches, prepareText, realFacts } from "./trial";
import type { Comparison } from "../../replay/report";

const options = new Command("npm run test:real --")
  .option("--releases <list>", "to install, unless SLOTLAB_PG_BIN is set", RELEASES.join())
  .option("--library <pattern>", "replay the library's scenarios whose path matches", ".")
  .option("--no-library", "replay none of them")
  .option("--count <n>", "random scenarios; the servers take turns", Number, 300)
  .option("--seed <n>", "the first seed", Number, 0)
  .option("--family <pattern>", "only those of the seeds whose family matches", ".")
  .option("--no-shrink", "report a disagreement as it was generated")
  .option("--record <dir>", "save each disagreement, shrunk, with what the server did")
  .option("--cache <dir>", "keep the servers' answers there for the next run")
  .option("--or-skip", "succeed, and say so, if there is no gdb or no server to be had")
  .parse()
  .opts<{
    releases: string;
    library: string | false;
    count: number;
    seed: number;
    family: string;
    shrink: boolean;
    record?: string;
    cache?: string;
    orSkip?: boolean;
  }>();

const assets = loadAssets(join(__dirname, "../../.."));
const tally = { agree: 0, differ: 0, skipped: 0 };

function report(name: string, lab: Lab, found: Comparison[]): void {
  tally[found.length > 0 ? "differ" : "agree"]++;
  console.log(`${found.length > 0 ? "DIFFERS" : "agrees "} ${lab.installation.version} ${name}`);
  for (const { subject, real, model } of found) {
    console.log(`    ${subject}\n      server: ${real ?? "-"}\n      model:  ${model ?? "-"}`);
  }
}

function skip(name: string, lab: Lab, reason: string): void {
  tally.skipped++;
  console.log(`skipped ${lab.installation.version} ${name}: ${reason}`);
}

function reportFailure(name: string, lab: Lab, error: unknown): void {
  report(name, lab, [{ subject: String(error), real: null, model: null }]);
}

async function replayFromLibrary(lab: Lab, scenario: SourceFile): Promise<void> {
  const name = basename(scenario.name, ".yaml");
  try {
    const result = await replayIn(lab, assets, { scenario, maxSeconds: 30 });
    report(name, lab, result.differences);
  } catch (error) {
    if (error instanceof InputError) skip(name, lab, error.diagnostics[0].message);
    else if (error instanceof CannotReplay) skip(name, lab, error.message);
    else reportFailure(name, lab, error);
  }
}

async function compare(lab: Lab, document: ScenarioDocument): Promise<Comparison[]> {
  const prepared = await prepareText(assets, printDocument(document), lab.installation.build);
  return mismatches(await realFacts(lab, prepared, options.cache), prepared);
}

async function isValid(lab: Lab, document: ScenarioDocument): Promise<boolean> {
  return prepareText(assets, printDocument(document), lab.installation.build).then(
    () => true,
    () => false,
  );
}

async function tryRandom(lab: Lab, seed: number): Promise<void> {
  let document = generateScenario(seed, (name) => lab.binary.entriesOf(name).length > 0);
  let found = await compare(lab, document);
  if (found.length > 0 && options.shrink) {
    const differs = async (candidate: ScenarioDocument): Promise<boolean> =>
      (await isValid(lab, candidate)) && (await compare(lab, candidate)).length > 0;
    document = await shrink(document, differs);
    found = await compare(lab, document);
  }
  report(`seed ${seed} (${familyOf(seed)})`, lab, found);
  if (found.length === 0) return;
  const text = printDocument(document);
  console.log(text.replace(/^(?=.)/gm, "    | "));
  if (options.record === undefined) return;
  const facts = await realFacts(
    lab,
    await prepareText(assets, text, lab.installation.build),
    options.cache,
  );
  saveRecording(options.record, `seed-${seed}`, lab.installation.build, text, facts);
}

function findServers(): string[] | null {
  try {
    if (findDebugger() === null) throw new ReplayError("there is no gdb");
    return obtainServers(options.releases.split(","));
  } catch (error) {
    if (!(options.orSkip && error instanceof ReplayError)) throw error;
    console.log(`Skipped the comparison with real servers: ${error.message}.`);
    return null;
  }
}

async function main(): Promise<void> {
  const folders = findServers();
  if (folders === null) return;
  const labs: Lab[] = [];
  try {
    for (const folder of folders) labs.push(new Lab(folder));
    if (options.library !== false) {
      const pattern = new RegExp(options.library);
      const chosen = assets.scenarios.filter(({ name }) => pattern.test(name));
      for (const lab of labs) for (const scenario of chosen) await replayFromLibrary(lab, scenario);
    }
    for (let seed = options.seed; seed < options.seed + options.count; seed++) {
      if (!new RegExp(options.family).test(familyOf(seed))) continue;
      const lab = labs[Math.floor(seed / ROUND) % labs.length];
      await tryRandom(lab, seed).catch((error) => reportFailure(`seed ${seed}`, lab, error));
    }
  } finally {
    await Promise.all(labs.map((lab) => lab.close()));
  }
  console.log(`${tally.agree} agree, ${tally.differ} differ, ${tally.skipped} skipped`);
  process.exitCode = tally.differ > 0 ? 1 : 0;
}

main().catch((error: unknown) => {
  console.error(error instanceof ReplayError ? error.message : error);
  process.exitCode = 2;
});
