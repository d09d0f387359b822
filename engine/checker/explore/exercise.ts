// What a finished search did not exercise. A green verdict must not hide that.
import { processName } from "../machine/status";
import type { Recording } from "../run/run";
import { gapsOf } from "../run/summary";
import type { Space } from "./space";

const mostStatements = 5;

/** Why a search that broke nothing still proves nothing. */
export function searchGaps({ m, gaps }: Space, shown: Recording): string[] {
  const { operations } = m.program;
  const reachedSteps = operations
    .filter((_, index) => m.traps.sprung[index])
    .map(({ step }) => step);
  const costChecks = operations
    .slice(operations.findIndex(({ kind }) => kind === "race"))
    .filter((operation) => operation.kind === "check" && operation.readsCosts);
  return [
    ...gapsOf(shown, reachedSteps),
    ...[...gaps].map((gap) => `Some runs stopped early: ${gap}.`),
    ...costChecks.map(
      ({ range }) =>
        `The check of costs on line ${range.line} was tried on some schedules only: a search does not tell them apart by cost.`,
    ),
  ];
}

function failingStatements({ m }: Space, { recorder }: Recording): string[] {
  const { results } = recorder.observations();
  return m.program.commands.flatMap(({ text, range, process }, command) => {
    if (text === null || m.queues.succeeded[command]) return [];
    const error = results.find((result) => result.range === range && result.sql === text)?.error;
    return `Succeeds in no schedule: ${processName(m, process)}: ${text}${error ? ` (${error.message})` : ""}.`;
  });
}

/** Remarks for a verdict of `holds`. */
export function describeExercise(space: Space, shown: Recording): string[] {
  const { m, heldAtStart, leftWaiting } = space;
  const waits = m.model.sites.flatMap(({ id, function: name }) =>
    leftWaiting[id] === 0
      ? []
      : `Some schedules end with ${processName(m, leftWaiting[id] - 1)} still waiting in ${name}, for a session or a held process.`,
  );
  return [
    ...heldAtStart.map((process) => `When the race begins, ${processName(m, process)} is held.`),
    ...failingStatements(space, shown).slice(0, mostStatements),
    ...m.model.faultKinds.flatMap((kind, index) =>
      m.faults.spent[index] ? [] : `No schedule has a place for a ${kind} fault.`,
    ),
    ...new Set(waits),
  ];
}
