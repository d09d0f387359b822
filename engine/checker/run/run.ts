import type { Build } from "../../core/build";
import { compileProgram, type CompiledModel } from "../compiler/compile";
import { Machine } from "../machine/machine";
import { coveredLines } from "./coverage";
import type { Move, Program } from "../../core/program";
import { Recorder } from "./recorder";
import type { RunResult } from "../../core/result";
import { followSchedule } from "./schedule";
import { Script } from "./script";
import { summarise } from "./summary";

export interface RunOptions {
  /** One per race, in place of the scenario's own. */
  schedules?: Move[][];
  /** See Recorder. */
  detailed?: boolean;
  /** Stops after the last move of `schedules`, for someone who chooses the next. */
  staysInLastRace?: boolean;
}

export interface Recording {
  machine: Machine;
  recorder: Recorder;
  /** Per race, where each move of its schedule began in the trace, then where the last one ended. */
  moveStarts: number[][];
}

export function record(
  model: CompiledModel,
  program: Program,
  { schedules, detailed = true, staysInLastRace }: RunOptions = {},
): Recording {
  const machine = new Machine(model, program);
  const recorder = new Recorder(machine, detailed);
  const script = new Script(machine, recorder);
  const moveStarts: number[][] = [];
  script.setUp();
  recorder.start();
  for (let race = script.advance(); race; race = script.advance()) {
    const moves = schedules ? (schedules[moveStarts.length] ?? []) : race.schedule;
    moveStarts.push(
      followSchedule(machine, recorder, moves, program.operations[machine.scriptPosition - 1]),
    );
    if (staysInLastRace && moveStarts.length === schedules?.length) break;
    script.settle();
  }
  recorder.holds.noteWhoIsBlocked();
  return { machine, recorder, moveStarts };
}

/** One schedule, with its trace. */
export function runProgram(build: Build, program: Program, options: RunOptions = {}): RunResult {
  const started = performance.now();
  const recording = record(compileProgram(build, program, "trace"), program, options);
  const result = summarise(build, recording, coveredLines(recording.machine));
  return { ...result, stats: { ...result.stats, seconds: (performance.now() - started) / 1000 } };
}
