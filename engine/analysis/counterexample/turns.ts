import type { Trace, TraceStep } from "../../core/trace";
import { allSteps, type Scenario } from "../../scenario/scenario";
import { samePlace, type Action } from "./actions";
import {
  blocksOthers,
  boundariesOf,
  conflicts,
  mayBeInlined,
  type Boundary,
  type CanHold,
} from "./boundaries";

/** A stretch of the race in which one process runs, and nothing else happens. */
export interface Turn {
  process: number;
  first: number;
  last: number;
  /** Whether a statement begins with it. */
  begins: boolean;
  /** The trace step since which the process could have run. */
  readySince: number;
  /** All of its process's, in this race. */
  boundaries: Boundary[];
  /** Where a hold could end the turn, best first. Empty if it ends by itself. */
  stops: number[];
}

const MOST_STOPS = 6;
const CONFLICT = 1000;

function stateAfter(trace: Trace, time: number, process: number): string {
  return trace.processStates[trace.steps[time]?.processes ?? 0][process].state;
}

function hasMark({ marks }: TraceStep, ...kinds: string[]): boolean {
  return marks.some(({ kind }) => kinds.includes(kind));
}

function canBeNamed(scenario: Scenario, trace: Trace, process: number): boolean {
  const { name, node, role } = trace.processes[process];
  if (role === "session")
    return scenario.sessions.some((each) => each.node === node && each.name === name);
  return role === "background" && name !== "postmaster" && !name.includes(" ");
}

/**
 * The race switched away in the middle of a function. Stopping at a boundary instead moves a few
 * steps of the process to the other side of what ran meanwhile, which is harmless if they share no data.
 */
function rankStops(trace: Trace, turn: Turn, times: number[]): number[] {
  const own = times.filter((time) => trace.steps[time].process === turn.process);
  const isBreak = (time: number): boolean =>
    hasMark(trace.steps[time], "result") || stateAfter(trace, time, turn.process) === "idle";
  const start = own.findLast((time) => time < turn.first && isBreak(time)) ?? -1;
  const end = own.find((time) => time > turn.last && isBreak(time)) ?? Infinity;
  const resumed = own.find((time) => time > turn.last) ?? Infinity;
  const between = (from: number, to: number, mine: boolean): TraceStep[] =>
    times
      .filter(
        (time) =>
          from < time && time <= to && (trace.steps[time].process === turn.process) === mine,
      )
      .map((time) => trace.steps[time]);

  const costOf = ({ step, role, after }: Boundary): number => {
    const moved = between(Math.min(step, turn.last), Math.max(step, turn.last), true);
    const passed = between(Math.min(step, turn.last), Math.max(step, resumed), false);
    const harm = conflicts(moved, passed) + Number(blocksOthers(trace, trace.steps[step], passed));
    return (
      harm * CONFLICT +
      (mayBeInlined(role) ? CONFLICT / 2 : 0) +
      Math.min(moved.length, 100) +
      (after ? 0.5 : 0)
    );
  };
  const near = turn.boundaries
    .map((boundary, index) => ({ boundary, index }))
    .filter(({ boundary }) => boundary.holdable && start < boundary.step && boundary.step <= end);
  const middle = near.filter(({ boundary }) => boundary.step <= turn.last).length;
  return near
    .slice(Math.max(0, middle - 2 * MOST_STOPS), middle + 2 * MOST_STOPS)
    .map(({ boundary, index }) => ({ index, cost: costOf(boundary) }))
    .sort((a, b) => a.cost - b.cost || b.index - a.index)
    .slice(0, MOST_STOPS)
    .map(({ index }) => index);
}

/** The turns of the processes that a `hold` step can name. `times` are the race's trace steps. */
export function turnsOf(
  scenario: Scenario,
  trace: Trace,
  times: number[],
  actions: Action[],
  canHold: CanHold,
): Turn[] {
  const turns: Turn[] = [];
  const boundaries = new Map<number, Boundary[]>();
  for (const time of times) {
    const { process } = trace.steps[time];
    if (!canBeNamed(scenario, trace, process)) continue;
    const previous = turns.at(-1);
    if (
      previous?.process === process &&
      previous.last === time - 1 &&
      !actions.some((action) => action.time === time)
    ) {
      previous.last = time;
      continue;
    }
    if (!boundaries.has(process))
      boundaries.set(process, boundariesOf(trace, process, times, canHold));
    let readySince = time - 1;
    while (readySince >= times[0] && stateAfter(trace, readySince - 1, process) === "runnable")
      readySince--;
    const begins = hasMark(trace.steps[time], "command");
    turns.push({
      process,
      first: time,
      last: time,
      begins,
      readySince,
      boundaries: boundaries.get(process)!,
      stops: [],
    });
  }
  const statements = allSteps(scenario.steps).flatMap((step) =>
    step.kind === "sql" ? step.statements : [],
  );
  for (const turn of turns) {
    const finished = trace.steps
      .slice(turn.first, turn.last + 1)
      .some((step) => hasMark(step, "result"));
    const preempted = stateAfter(trace, turn.last, turn.process) === "runnable";
    // A lane's other steps, such as write_wal, are done for it from outside in a script.
    const { range } = trace.steps[turn.last];
    const outsideSql =
      trace.processes[turn.process].role === "session" &&
      !statements.some((statement) => samePlace(range, statement.range));
    if (preempted && !finished && !outsideSql) turn.stops = rankStops(trace, turn, times);
  }
  return turns;
}
