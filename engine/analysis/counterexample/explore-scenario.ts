import { exploreProgram, type ExploreOptions } from "../../checker/explore/explore";
import type { Move } from "../../core/program";
import type { RunResult } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import { scriptWithHolds } from "./script";
import { writeCounterexample } from "./counterexample";
import type { Prepared } from "../../scenario/prepare";

/** A failing run as a scripted scenario: with holds where they are enough, else with its moves. */
async function scriptOfFailure(
  { scenario, build, program }: Prepared,
  run: RunResult,
  moves: Move[][],
): Promise<string> {
  return (
    (moves.length > 0 ? await scriptWithHolds(scenario, build, run) : null) ??
    writeCounterexample(scenario, program, moves)
  );
}

/** Searches, and writes each failure that it finds as a scripted scenario. */
export async function exploreScenario(
  prepared: Prepared,
  options: ExploreOptions,
): Promise<RunResult> {
  const { scenario, build, program } = prepared;
  const exploration = exploreProgram(build, program, options);
  const { result, schedules, failureSchedules, invariantSchedules } = exploration;
  if (result.verdict !== "violated") return result;

  const counterexample = await scriptOfFailure(prepared, result, schedules);
  for (const [index, failure] of (result.failures ?? []).entries()) {
    const moves = failureSchedules[index];
    failure.counterexample =
      index === 0
        ? counterexample
        : await scriptOfFailure(prepared, runProgram(build, program, { schedules: moves }), moves);
  }
  const written = new Map(
    failureSchedules.map((moves, i) => [moves, result.failures?.[i].counterexample]),
  );
  for (const verdict of result.invariants ?? []) {
    if (verdict.status !== "broken") continue;
    const moves = invariantSchedules[verdict.invariant];
    // Finding holds takes many runs, so the further ones keep their exact schedules.
    verdict.counterexample = result.violations.some(
      ({ invariant }) => invariant === verdict.invariant,
    )
      ? counterexample
      : (written.get(moves) ?? writeCounterexample(scenario, program, moves));
  }
  return { ...result, counterexample };
}
