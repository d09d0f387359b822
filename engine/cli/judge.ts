import type { Progress, RunResult } from "../core/result";
import type { ExploreParams, ScenarioInput, ScenarioSummary } from "../service/protocol";
import { readScenario, summarize } from "../scenario/read-scenario";
import type { Cli } from "./context";
import { showStatus } from "./terminal";

export async function summaryOf(input: ScenarioInput): Promise<ScenarioSummary> {
  return summarize(await readScenario(input.scenario));
}

function showProgress({ build, phase, states, seconds }: Progress): void {
  showStatus(
    `${build}: ${phase}, ${states.toLocaleString("en-US")} states, ${seconds.toFixed(0)} s`,
  );
}

export async function explore(
  cli: Cli,
  input: ScenarioInput,
  build: string | undefined,
  options: Omit<ExploreParams, "scenario">,
): Promise<RunResult> {
  const { maxStates, maxStatesIfViolated, maxSeconds, maxMegabytes, seed, all, stopAtFirst } =
    options;
  const limits = { maxStates, maxStatesIfViolated, maxSeconds, maxMegabytes };
  const params = { ...input, build, ...limits, seed, all, stopAtFirst };
  return cli.engine.request("explore", params, showProgress).finally(() => showStatus(""));
}

/** Explores a scenario that has a race, and runs one that has none. */
export async function judge(
  cli: Cli,
  input: ScenarioInput,
  build: string | undefined,
  limits: Omit<ExploreParams, "scenario">,
): Promise<RunResult> {
  const { races } = await summaryOf(input);
  return races
    ? explore(cli, input, build, limits)
    : cli.engine.request("run", { ...input, build });
}

/** The trace and the coverage dwarf the rest, so scripts get them only if they ask. */
export function forJson(
  result: RunResult,
  wanted: { trace?: boolean; coverage?: boolean } = {},
): object {
  const { trace, coverage, ...rest } = result;
  return { ...rest, ...(wanted.coverage && { coverage }), ...(wanted.trace && { trace }) };
}
