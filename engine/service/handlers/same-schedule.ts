import { leadOf } from "../../analysis/compare/verdicts";
import type { Assets } from "../../core/assets";
import type { RunResult } from "../../core/result";
import { resultsInput, type Handler } from "../handler";
import type { ParamsOf } from "../protocol";
import { runCounterexample } from "../../analysis/counterexample/run-counterexample";

export async function runSameSchedule(
  params: ParamsOf<"sameSchedule">,
  assets: Assets,
): Promise<RunResult[]> {
  const { results } = params;
  const { index, counterexample } = leadOf(results);
  if (counterexample === null) return results;
  const runs = await Promise.all(
    results.map((result) => runCounterexample(counterexample, result, params, assets)),
  );
  // The failing build takes the script too, so that the runs differ only where the builds do.
  return runs[index].verdict === "violated" ? runs : runs.with(index, results[index]);
}

export const sameSchedule: Handler<"sameSchedule"> = {
  params: resultsInput,
  handle: (params, { assets }) => runSameSchedule(params, assets),
};
