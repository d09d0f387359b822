import { capitalized } from "../../core/words";
import { labelOf, shownValue, stepName, variableName } from "../trace/words";
import { best, equation, inOrder, type History } from "./history";
import { findStaleReads } from "./stale-reads";
import type { Cause } from "./types";
import { windowOf } from "./window";

type Race = Pick<Cause, "summary" | "links" | "window" | "conditions">;

/** Tells the race as part of a cause, which chooses its own window. */
export function withRace(race: Race | null, cause: Cause): Cause {
  if (!race) return cause;
  return {
    ...cause,
    summary: `${cause.summary} ${race.summary}`,
    links: inOrder([...race.links, ...cause.links]),
    conditions: [...race.conditions, ...cause.conditions],
  };
}

/**
 * The race behind a step, if there is one: earlier in the same task its process read a field of some
 * object, which another process then changed.
 */
export function overtaking(history: History, step: number): Race | null {
  const { process } = history.trace.steps[step];
  const overtaken = findStaleReads(history).filter(
    ({ read, change }) =>
      read.process === process &&
      read.step >= history.taskStart[step] &&
      change.step < step &&
      labelOf(read.of.name) !== null,
  );
  const stale = best(overtaken, ({ read }) => history.relevance(read.of));
  if (!stale) return null;
  const { read, change, blind } = stale;
  const closes = Math.min(step, blind.at(-1)!);
  const [reader, changer] = [history.who(read.step), history.who(change.step)];
  return {
    summary: capitalized(
      `${reader} had read ${equation(read.of)} in ${history.where(read.step)} (${stepName(read.step)}) before ${changer} set it to ${shownValue(change.of.value)} (${stepName(change.step)}).`,
    ),
    links: [history.readLink("read", read), history.writeLink("change", change)],
    window: windowOf(history, read.step, closes),
    conditions: [
      `${changer} must change ${variableName(change.of)} (${stepName(change.step)}) after ${reader} has read it (${stepName(read.step)}), and before it is through ${history.where(closes)} (${stepName(closes)}).`,
    ],
  };
}
