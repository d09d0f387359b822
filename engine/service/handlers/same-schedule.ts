import type { Assets } from "../../core/assets";
import type { RunResult } from "../../core/result";
import { resultsInput, type Handler } from "../handler";
import type { ParamsOf } from "../protocol";
import { runCounterexample } from "../../analysis/counterexample/run-counterexample";

export async function runSameSchedule(
  params: ParamsOf<"sameSchedule">,
  assets: Assets,
): Promise<RunResult[]> {
  const failing = params.results.find(({ counterexample }) => counterexample !== null);
  if (!failing) return params.results;
  const runs = await Promise.all(
    params.results.map((result) =>
      runCounterexample(failing.counterexample, result, params, assets),
    ),
  );
  // The failing build takes the script too, so that the runs differ only where the builds do.
  const column = params.results.indexOf(failing);
  return runs[column].verdict === "violated" ? runs : runs.with(column, failing);
}

export const sameSchedule: Handler<"sameSchedule"> = {
  params: resultsInput,
  handle: (params, { assets }) => runSameSchedule(params, assets),
};
