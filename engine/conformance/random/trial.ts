import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Assets } from "../../core/assets";
import type { RunResult } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import { parseScenario } from "../../scenario";
import { prepare } from "../../scenario/prepare";
import { factsOf, type Facts } from "../../replay/facts";
import type { Lab } from "../../replay/lab";
import { runOnServers } from "../../replay/real-run";
import { compareFacts } from "../../replay/side-by-side";
import type { Comparison, RealResult } from "../../replay/report";

export async function runModel(assets: Assets, text: string, build: string): Promise<RunResult> {
  const prepared = await prepare({ scenario: { name: "scenario.yaml", text }, build }, assets);
  return runProgram(prepared.build, prepared.program);
}

/** Minor differences count too: generated scenarios write too little WAL to excuse them. */
export function mismatches(real: Facts, model: RunResult): Comparison[] {
  const { differences, minorDifferences } = compareFacts(real, factsOf(model));
  const faulted = model.violations.filter(({ invariant }) =>
    ["assertion", "lock-discipline"].includes(invariant),
  );
  return [
    ...differences,
    ...minorDifferences,
    ...faulted.map(({ invariant, message }) => ({
      subject: invariant,
      real: null,
      model: message,
    })),
  ];
}

/** What the servers do with a scenario. `cache` is a folder that saves asking twice. */
export async function realFacts(lab: Lab, text: string, cache?: string): Promise<Facts> {
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 20);
  const file = cache && join(cache, `${lab.installation.version}-${hash}.json`);
  if (file && existsSync(file))
    return factsOf(JSON.parse(readFileSync(file, "utf8")) as RealResult);
  const real = await runOnServers(lab, await parseScenario(text, "scenario.yaml"));
  if (cache && file) {
    mkdirSync(cache, { recursive: true });
    writeFileSync(file, JSON.stringify(real));
  }
  return factsOf(real);
}
