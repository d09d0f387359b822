import { compareVerdicts } from "../analysis/compare/verdicts";
import type { RunResult } from "../core/result";
import type { ScenarioInput, SearchLimits } from "../service/protocol";
import type { Cli } from "./context";
import { forJson, judge, summaryOf } from "./judge";
import { showComparison } from "./show-comparison";
import { sayJson } from "./terminal";

export interface CompareOptions extends SearchLimits {
  json?: boolean;
}

/** Checks every build before the first search, which may be long. */
export async function judgeBuilds(
  cli: Cli,
  input: ScenarioInput,
  named: string[],
  limits: SearchLimits,
): Promise<RunResult[]> {
  const { prepare } = await import("../scenario/prepare");
  const builds = named.length > 0 ? named : (await summaryOf(input)).compare;
  for (const build of builds) await prepare({ ...input, build }, cli.assets);
  const results: RunResult[] = [];
  for (const build of builds) results.push(await judge(cli, input, build, limits));
  return results;
}

export async function compareBuilds(
  cli: Cli,
  file: string,
  builds: string[],
  options: CompareOptions,
): Promise<void> {
  const input = await cli.readScenario(file, builds);
  const results = await judgeBuilds(cli, input, builds, options);
  const runs = await cli.engine.request("sameSchedule", { ...input, results });
  if (!options.json) return showComparison((await summaryOf(input)).title, results, runs);
  sayJson({
    changes: compareVerdicts(results).map(({ base, other, open, ...change }) => ({
      build: results[other].build,
      against: results[base].build,
      ...change,
      open: open.map(({ invariants, reason }) => ({ invariants, reason })),
    })),
    builds: results.map((result) => forJson(result)),
    sameSchedule: runs.map((run) => forJson(run)),
  });
}
