import { compileProgram } from "../../checker/compiler/compile";
import { anchorSchedules } from "../../checker/explore/moves";
import { coveredLines } from "../../checker/run/coverage";
import { record } from "../../checker/run/run";
import { summarise } from "../../checker/run/summary";
import { writeCounterexample } from "../../analysis/counterexample/counterexample";
import { runParams, schedules, type Handler } from "../handler";
import { prepare } from "../../scenario/prepare";

export const traceFound: Handler<"traceFound"> = {
  params: runParams.extend({ schedules }),
  async handle(params, { assets }) {
    const { scenario, build, program } = await prepare(params, assets);
    const recording = record(compileProgram(build, program, "trace"), program, {
      schedules: params.schedules,
    });
    const result = summarise(build, recording, coveredLines(recording.machine));
    if (result.verdict !== "violated") return result;
    const moves = anchorSchedules(recording, params.schedules);
    return {
      ...result,
      scope: ["A search met this schedule before it was stopped. A simpler one may exist."],
      counterexample: writeCounterexample(scenario, program, moves),
    };
  },
};
