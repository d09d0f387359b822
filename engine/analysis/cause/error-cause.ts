// Mistakes in which an error has its part.
import type { Write } from "../../core/trace";
import { isBookkeeping, stepName, variableName } from "../trace/words";
import { best, changed, equation, inOrder, type Access, type History } from "./history";
import { quotedStores } from "./origin-cause";
import { overtaking, withRace } from "./overtaking";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** An error skips the step that would have undone a change of the same task. */
export function abandonedCause(history: History): Cause | null {
  const { harm, victim } = history;
  const start = history.taskStart[harm];
  const failure = history.failureInTask(victim, start);
  if (failure === null) return null;
  const left = history.writes.filter(
    (write) =>
      write.process === victim &&
      write.step >= start &&
      write.step < failure &&
      changed(write) &&
      !isBookkeeping(write.of.name) &&
      (history.quotes(write.of.value) || history.isJudged(write.of.address)) &&
      history.lastChange(write.of.address, harm + 1) === write,
  );
  const change = best(left, (write) => history.weight(write));
  if (!change || history.weight(change) < 5) return null;
  const who = history.who(harm);
  const variable = variableName(change.of);
  const race = overtaking(history, failure);
  return withRace(race, {
    kind: "abandoned",
    invariant: history.violation.invariant,
    variable: change.of.name,
    summary: `${who} set ${equation(change.of)} in ${history.where(change.step)} (${stepName(change.step)}), failed in ${history.where(failure)} (${stepName(failure)}), and its error handling never set it back (${stepName(harm)}).`,
    links: inOrder([
      history.writeLink("change", change),
      history.failureLink(failure, `, and skips the rest of ${history.where(change.step)}`),
      history.harmLink(),
    ]),
    window: windowOf(history, change.step, failure),
    conditions: [
      `${history.where(failure)} must fail (${stepName(failure)}) after ${history.where(change.step)} has set ${variable} (${stepName(change.step)}).`,
      `It must be ${who} that fails: its error handling leaves ${variable} as it is.`,
    ],
  });
}

/** The failure of the task that made a store, if that was not the harm's own and named the object. */
function failureAround(history: History, { process, step }: Access<Write>): number | null {
  const start = history.taskStart[step];
  if (process === history.victim && start === history.taskStart[history.harm]) return null;
  const failure = history.failureInTask(process, start);
  if (failure === null) return null;
  // Any process can be terminated between two pieces of finished work.
  const { reads, marks } = history.trace.steps[failure];
  const interrupted = reads.some(({ name, judging }) => !judging && isBookkeeping(name));
  return interrupted && marks.every(({ kind }) => kind !== "fault") ? null : failure;
}

/** A task that failed has left something behind, which does harm later. */
export function leftoverCause(history: History): Cause | null {
  const { harm } = history;
  for (const store of quotedStores(history)) {
    const failure = failureAround(history, store);
    if (failure === null) continue;
    const who = history.who(store.step);
    const race = overtaking(history, failure);
    return withRace(race, {
      kind: "abandoned",
      invariant: history.violation.invariant,
      variable: store.of.name,
      summary: `${who} failed in ${history.where(failure)} (${stepName(failure)}) and left behind ${equation(store.of)}, set in ${history.where(store.step)} (${stepName(store.step)}). That was still there when ${history.who(harm)} came to ${history.where(harm)} (${stepName(harm)}).`,
      links: inOrder([
        history.writeLink("change", store),
        history.failureLink(failure),
        history.harmLink(),
      ]),
      window: race?.window ?? null,
      conditions: race ? [] : [`${history.where(failure)} must fail (${stepName(failure)}).`],
    });
  }
  return null;
}

/** The harm follows from an error, whose message quotes a value that another process stored. */
export function obstructedCause(history: History): Cause | null {
  const { harm, victim, trace } = history;
  const failure = history.failureInTask(victim, history.taskStart[harm]);
  if (failure === null) return null;
  const error = trace.steps[failure].marks.find(({ kind }) => kind === "failed")?.text ?? "";
  const words = error.split(/[^\w/]+/).filter((word) => /\d{2}/.test(word));
  const read = history.readsInTask(failure).findLast(({ of }) => words.includes(of.value));
  const change = read && history.lastChange(read.of.address, read.step);
  if (!read || !change || change.process === victim) return null;
  const [who, variable] = [history.who(harm), variableName(read.of)];
  return {
    kind: "obstructed",
    invariant: history.violation.invariant,
    variable: read.of.name,
    summary: `${history.who(change.step)} set ${equation(change.of)} in ${history.where(change.step)} (${stepName(change.step)}), and ${who} met that in ${history.where(read.step)} and failed (${stepName(failure)}): ${error}.`,
    links: inOrder([
      history.writeLink("change", change),
      history.readLink("read", read),
      history.failureLink(failure),
      history.harmLink(),
    ]),
    window: null,
    conditions: [
      `${who} must reach ${history.where(read.step)} (${stepName(read.step)}) while ${variable} is as ${history.who(change.step)} set it (${stepName(change.step)}).`,
    ],
  };
}
