import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Assets } from "../../core/assets";
import { runProgram } from "../../checker/run/run";
import { prepare, type Prepared } from "../../scenario/prepare";
import { differences, factsOf, SLOT_COLUMNS, type Facts } from "../../replay/facts";
import type { Lab } from "../../replay/lab";
import { runOnServers } from "../../replay/real-run";
import type { Comparison, RealResult } from "../../replay/report";

export function prepareText(assets: Assets, text: string, build: string): Promise<Prepared> {
  return prepare({ scenario: { name: "scenario.yaml", text }, build }, assets);
}

/** Minor differences count too: generated scenarios write too little WAL to excuse them. */
export function mismatches(
  real: Facts,
  { build, program }: Prepared,
  columns: string[] = SLOT_COLUMNS,
): Comparison[] {
  const model = runProgram(build, program);
  const { outcome, details } = factsOf(model, columns);
  const faulted = model.violations.filter(({ invariant }) =>
    ["assertion", "lock-discipline"].includes(invariant),
  );
  return [
    ...differences(real.outcome, outcome),
    ...differences(real.details, details),
    ...faulted.map(({ invariant, message }) => ({
      subject: invariant,
      real: null,
      model: message,
    })),
  ];
}

/** What the servers do with a scenario. `cache` is a folder that saves asking twice. */
export async function realFacts(lab: Lab, prepared: Prepared, cache?: string): Promise<Facts> {
  const hash = createHash("sha256").update(prepared.scenario.text).digest("hex").slice(0, 20);
  const file = cache && join(cache, `${lab.installation.version}-${hash}.json`);
  if (file && existsSync(file))
    return factsOf(JSON.parse(readFileSync(file, "utf8")) as RealResult, SLOT_COLUMNS);
  const { real } = await runOnServers(lab, prepared);
  if (cache && file) {
    mkdirSync(cache, { recursive: true });
    writeFileSync(file, JSON.stringify(real));
  }
  return factsOf(real, SLOT_COLUMNS);
}
