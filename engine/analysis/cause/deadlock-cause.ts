import type { LockUse } from "../../core/result";
import { lockSpans, waitSpans, type LockSpan } from "../trace/spans";
import { statusesAfter } from "../trace/traced-run";
import { lockName, roleName, stepName } from "../trace/words";
import { inOrder, type History } from "./history";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** A member of a ring: it holds what the one before it wants. */
interface Member {
  held: LockSpan;
  wanted: LockUse;
  waitsFrom: number;
}

function findRing({ trace, harm }: History): Member[] {
  const statuses = statusesAfter(trace, harm);
  const holderFor = (process: number): LockSpan | undefined => {
    const { awaits, blockedBy } = statuses[process];
    return lockSpans(trace).find(
      (span) =>
        span.from <= harm &&
        span.to > harm &&
        span.lock === awaits?.lock &&
        blockedBy.includes(span.process) &&
        statuses[span.process].awaits,
    );
  };
  for (const start of statuses.keys()) {
    const ring: LockSpan[] = [];
    for (let held = holderFor(start); held && !ring.includes(held); held = holderFor(held.process))
      ring.push(held);
    if (ring.at(-1)?.process !== start) continue;
    return ring
      .sort((a, b) => a.from - b.from)
      .map((held) => ({
        held,
        wanted: statuses[held.process].awaits!,
        waitsFrom:
          waitSpans(trace).findLast(({ process, from }) => process === held.process && from <= harm)
            ?.from ?? harm,
      }));
  }
  return [];
}

export function deadlockCause(history: History): Cause | null {
  const ring = findRing(history);
  if (ring.length === 0) return null;
  const { trace, home } = history;
  const told = ring.map(({ held, wanted, waitsFrom }) => {
    const who = roleName(trace, held.process, home);
    const failure = history.lastMarked(["failed"], held.from - 1, waitsFrom + 1);
    const failed =
      failure !== null && trace.steps[failure].process === held.process ? failure : null;
    const fails =
      failed === null ? "" : `, failed in ${history.where(failed)} (${stepName(failed)})`;
    return {
      clause: `${who} took ${lockName(held)} in ${history.where(held.from)} (${stepName(held.from)})${fails}, and still held it when it asked for ${lockName(wanted)} (${stepName(waitsFrom)})`,
      links: [
        history.eventLink(
          "change",
          held.from,
          `${who} takes ${lockName(held)} in ${history.where(held.from)}.`,
        ),
        failed === null
          ? undefined
          : history.eventLink(
              "failure",
              failed,
              `${who} fails in ${history.where(failed)}, with that lock held.`,
            ),
        waitsFrom < history.harm
          ? history.eventLink("use", waitsFrom, `${who} asks for ${lockName(wanted)}.`)
          : undefined,
      ],
    };
  });
  const [{ held, waitsFrom }] = ring;
  return {
    kind: "deadlock",
    invariant: history.violation.invariant,
    variable: held.lock,
    summary: `${told.map(({ clause }) => clause).join("; ")}.`,
    links: inOrder([...told.flatMap(({ links }) => links), history.harmLink()]),
    window: ring.length > 1 ? windowOf(history, held.from, waitsFrom) : null,
    conditions:
      ring.length > 1 ? ["Each must take its first lock before any of them takes its second."] : [],
  };
}
