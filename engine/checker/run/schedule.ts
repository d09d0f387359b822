import type { Machine } from "../machine/machine";
import { statusOf } from "../machine/status";
import { pointName } from "./holds";
import type { Move, Operation } from "../../core/program";
import type { Recorder } from "./recorder";

/** A move "until it blocks" by a process that polls has to end somewhere. */
const maxStepsPerMove = 20_000;

/** Follows a schedule as far as this build allows. Returns the first trace step of each move, then the end. */
export function followSchedule(
  m: Machine,
  recorder: Recorder,
  moves: Move[],
  race: Operation,
): number[] {
  const { steps } = recorder.trace;
  const starts = moves.map((move) => {
    const start = steps.length;
    if (m.halted === null && !makeMove(m, recorder, move)) {
      recorder.holds.add({
        scenarioStep: race.step,
        range: race.range,
        process: move.process,
        kind: "hold",
        point: move.to ? pointName(move.to) : `step ${move.steps} of its move`,
        outcome: statusOf(m, move.process).state === "blocked" ? "blocked" : "never reached",
        optional: false,
        stack: recorder.holds.stack(move.process),
        step: null,
      });
    }
    return start;
  });
  return [...starts, steps.length];
}

/** Returns whether the process got as far as the move says. */
function makeMove(
  m: Machine,
  recorder: Recorder,
  { process, to, hit, steps, choice }: Move,
): boolean {
  const trace = recorder.trace.steps;
  const start = trace.length;
  function step(): boolean {
    const first = trace.length === start;
    if (
      m.halted !== null ||
      trace.length - start > maxStepsPerMove ||
      (!first && m.awaitsFault(process))
    )
      return false;
    return recorder.move(process, first ? choice : 0);
  }
  if (to === null && steps === null) {
    while (step());
    return true;
  }
  for (let hits = 0; to !== null && hits < hit;) {
    if (!step()) return m.halted !== null;
    hits += trace.at(-1)!.points.filter((point) => point === pointName(to)).length;
  }
  for (let taken = 0; taken < (steps ?? 0); taken++) if (!step()) return m.halted !== null;
  return true;
}
