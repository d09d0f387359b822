import { compileProgram } from "../../checker/compiler/compile";
import { anchorSchedules } from "../../checker/explore/moves";
import { coveredLines } from "../../checker/run/coverage";
import { record } from "../../checker/run/run";
import { describeSteppables } from "../../checker/run/stepping";
import { summarise } from "../../checker/run/summary";
import { writeCounterexample } from "../../analysis/counterexample/counterexample";
import { runParams, schedules, type Handler } from "../handler";
import { prepare } from "../../scenario/prepare";

export const step: Handler<"step"> = {
  params: runParams.extend({ schedules: schedules.min(1) }),
  async handle(params, { assets }) {
    const { scenario, build, program } = await prepare(params, assets);
    const known = params.schedules.map((moves) =>
      moves.filter(({ process }) => process in program.processes),
    );
    const recording = record(compileProgram(build, program, "trace"), program, {
      schedules: known,
      staysInLastRace: true,
    });
    const { machine, moveStarts } = recording;
    const result = summarise(build, recording, coveredLines(machine));
    const finished = moveStarts.length < known.length || machine.halted !== null;
    const undecided = !finished && result.verdict !== "violated";
    return {
      result: undecided
        ? { ...result, verdict: "incomplete", scope: ["The race is still under way."] }
        : result,
      processes: finished ? [] : describeSteppables(machine),
      finished,
      scenario: writeCounterexample(scenario, program, anchorSchedules(recording, known)),
    };
  },
};
