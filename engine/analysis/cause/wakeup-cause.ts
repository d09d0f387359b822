import { waitSpans } from "../trace/spans";
import { isBookkeeping, shownValue, stepName, variableName, waitEventName } from "../trace/words";
import { best, equation, inOrder, type History } from "./history";
import { findStaleReads } from "./stale-reads";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** A process sleeps until another gives something up, which that one did just before. */
export function missedWakeupCause(history: History): Cause | null {
  const { trace, harm } = history;
  const sleeps = waitSpans(trace).filter(
    ({ from, to, awaits, waitEvent }) =>
      from <= harm &&
      to > harm &&
      !awaits &&
      waitEvent &&
      history.mentions(waitEventName(waitEvent)),
  );
  const staleReads = sleeps.length > 0 ? findStaleReads(history) : [];
  for (const sleep of sleeps) {
    const missed = staleReads.filter(
      ({ read, change, blind }) =>
        blind.includes(sleep.from) && trace.pids[Number(read.of.value)] === change.process,
    );
    const stale = best(missed, ({ read }) => Number(!isBookkeeping(read.of.name)));
    if (!stale) continue;
    const { read, change } = stale;
    const [sleeper, owner] = [history.who(read.step), history.who(change.step)];
    const event = waitEventName(sleep.waitEvent);
    return {
      kind: "missed-wakeup",
      invariant: history.violation.invariant,
      variable: read.of.name,
      summary: `${sleeper} read ${equation(read.of)} (${stepName(read.step)}), ${owner} then set it to ${shownValue(change.of.value)} (${stepName(change.step)}), and only after that did ${sleeper} start to wait on ${event} (${stepName(sleep.from)}).`,
      links: inOrder([
        history.readLink("read", read),
        history.writeLink("change", change, ", while nobody waits for it yet"),
        sleep.from < harm
          ? history.eventLink("use", sleep.from, `${sleeper} starts to wait on ${event}.`)
          : undefined,
        history.harmLink(),
      ]),
      window: windowOf(history, read.step, sleep.from),
      conditions: [
        `${owner} must change ${variableName(change.of)} (${stepName(change.step)}) after ${sleeper} has read it (${stepName(read.step)}), and before it waits (${stepName(sleep.from)}).`,
      ],
    };
  }
  return null;
}
