// What a finished search did not exercise. A green verdict must not hide that.
import { processName } from "../machine/status";
import type { Move } from "../../core/program";
import { counted } from "../../core/words";
import { errorKey } from "../run/output";
import type { Recording } from "../run/run";
import type { Space } from "./space";

const mostStatements = 5;
const mostErrors = 8;

function failingStatements({ m }: Space, { recorder }: Recording): string[] {
  const { results } = recorder.observations();
  return m.program.commands.flatMap(({ text, range, process }, command) => {
    if (text === null || m.queues.succeeded[command] || !m.queues.started[command]) return [];
    const error = results.find((result) => result.range === range && result.sql === text)?.error;
    return `Succeeds in no schedule: ${processName(m, process)}: ${text}${error ? ` (${error.message})` : ""}.`;
  });
}

/** A search has no messages, so each error's is taken from a trace of a schedule that raises it. */
function occasionalErrors(
  { m, incidents }: Space,
  shown: Recording,
  trace: (schedules: Move[][]) => Recording,
): string[] {
  const messages = new Map(shown.recorder.errors);
  const errors = [...incidents.errors.values()];
  const isOnlyOutcome = ({ command }: { command: number }): boolean =>
    command >= 0 &&
    !m.queues.succeeded[command] &&
    errors.filter((other) => other.command === command).length === 1;
  const listed = errors
    .filter((error) => !(isOnlyOutcome(error) && messages.has(errorKey(error))))
    .sort(
      (a, b) => a.process - b.process || a.command - b.command || a.where.localeCompare(b.where),
    );
  const sentences = listed.slice(0, mostErrors).map((error) => {
    const key = errorKey(error);
    if (!messages.has(key))
      for (const known of trace(error.schedules).recorder.errors) messages.set(...known);
    const text = m.program.commands[error.command]?.text;
    return `Some schedules raise an error in ${processName(m, error.process)}${text ? ` (${text})` : ""}: ${messages.get(key) ?? error.where}.`;
  });
  const more = listed.length - mostErrors;
  return [
    ...new Set(sentences),
    ...(more > 0 ? [`There ${more > 1 ? "are" : "is"} ${counted(more, "other such error")}.`] : []),
  ];
}

/** Remarks for a search that finished and broke nothing. */
export function describeExercise(
  space: Space,
  shown: Recording,
  trace: (schedules: Move[][]) => Recording,
): string[] {
  const { m, heldAtStart, incidents } = space;
  const waits = [...incidents.waits.values()].map(({ process, site }) => {
    const { function: name, kind } = m.model.sites[site];
    const awaited = kind === "outside" ? "a later step" : "a session or a held process";
    return `Some schedules end with ${processName(m, process)} still waiting in ${name}, for ${awaited}.`;
  });
  return [
    ...heldAtStart.map((process) => `When the race begins, ${processName(m, process)} is held.`),
    ...failingStatements(space, shown).slice(0, mostStatements),
    ...occasionalErrors(space, shown, trace),
    ...m.model.faultKinds.flatMap((kind, index) =>
      m.faults.spent[index] ? [] : `No schedule has a place for a ${kind} fault.`,
    ),
    ...new Set(waits.sort()),
  ];
}
