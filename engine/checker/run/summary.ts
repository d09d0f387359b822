import type { Build } from "../../core/build";
import { infoOf } from "../../builds/resolve";
import { processName } from "../machine/status";
import { changedLinesOf, patchGaps } from "./changed-lines";
import { functionCoverage, unexercisedLines } from "./coverage";
import type { RunResult } from "../../core/result";
import type { Recording } from "./run";
import { fruitlessRaces, unstartedSteps } from "./unjudged";

/** Other runs may have reached the holds of `reachedSteps`. */
export function missedHolds(
  { machine, recorder }: Recording,
  reachedSteps: number[] = [],
): string[] {
  return recorder.holds.all
    .filter(
      ({ outcome, optional, scenarioStep }) =>
        outcome === "never reached" && !optional && !reachedSteps.includes(scenarioStep),
    )
    .map(
      ({ process, point, kind, range }) =>
        `The ${kind} on line ${range.line} did nothing: ${processName(machine, process)} never reached ${point}.`,
    );
}

export function describeUnjudged(unjudged: Map<string, string>): string[] {
  return [...unjudged].map(([invariant, why]) => `${invariant} was not judged: ${why}.`);
}

/** Why a run that broke nothing still proves nothing. */
export function gapsOf(recording: Recording): string[] {
  const { machine } = recording;
  if (machine.halted !== null)
    return [`The run stopped early: ${machine.halted}.`, ...missedHolds(recording)];
  const spendsFault = recording.recorder.trace.steps.some(({ marks }) =>
    marks.some(({ kind }) => kind === "fault"),
  );
  return [
    ...missedHolds(recording),
    // What an injected fault makes of a statement is the very thing that the schedule tries.
    ...(spendsFault ? [] : fruitlessRaces(machine, "in this schedule")),
    ...unstartedSteps(machine, machine.queues.unfinished()),
  ];
}

/** What else a reader should know before trusting the verdict. */
export function remarksOf({ machine, recorder }: Recording): string[] {
  const { commands } = machine.program;
  const blocked = recorder.holds.all.filter(({ outcome }) => outcome === "blocked");
  const unfinished =
    machine.halted === null
      ? machine.queues
          .unfinished()
          .filter((command) => commands[command].text !== null && machine.queues.started[command])
      : [];
  return [
    ...(machine.program.notes ?? []),
    ...blocked.map(
      ({ process, point, stack }) =>
        `Before it reached ${point}, ${processName(machine, process)} was blocked in ${stack.at(-1)}.`,
    ),
    ...unfinished
      .slice(0, 5)
      .map(
        (command) =>
          `Not finished at the end: ${processName(machine, commands[command].process)}: ${commands[command].text}`,
      ),
  ];
}

export function summarise(build: Build, recording: Recording, covered: Set<string>): RunResult {
  const { recorder, machine } = recording;
  const { violations, warnings, trace } = recorder;
  const changedLines = changedLinesOf(build, covered);
  const gaps = [
    ...gapsOf(recording),
    ...describeUnjudged(recorder.unjudged),
    ...patchGaps(changedLines),
  ];
  const coverage = functionCoverage(build, covered);
  const remarks = remarksOf(recording);
  const races = machine.program.operations.some(({ kind }) => kind === "race");
  const oneSchedule = `This speaks for one schedule only${races ? "; explore tries them all" : ""}.`;
  return {
    build: build.name,
    buildInfo: infoOf(build),
    mode: "run",
    verdict: violations.length > 0 ? "violated" : gaps.length > 0 ? "incomplete" : "holds",
    scope: [...(violations.length > 0 ? [] : [oneSchedule]), ...gaps, ...remarks],
    remarks,
    ...(gaps.length > 0 && { gaps }),
    violations,
    warnings,
    ...recorder.observations(),
    holds: recorder.holds.all,
    unexercised: unexercisedLines(build, coverage),
    ...(changedLines && { changedLines }),
    coverage,
    stats: { states: trace.steps.length + 1, seconds: 0 },
    trace,
    counterexample: null,
  };
}
