import { isLandmark } from "../counterexample/boundaries";
import { counted, listed } from "../../core/words";
import { lockSpans } from "../trace/spans";
import { lockName, roleName, stepName } from "../trace/words";
import type { History } from "./history";
import type { CauseWindow } from "./types";

const MOST_CALLS = 8;

/** The outermost well-known functions that a process runs from start to end inside a window. */
function callsWithin({ trace }: History, opens: number, closes: number): string[] {
  const { process } = trace.steps[opens];
  const calls: string[] = [];
  const entered: { name: string; callsBefore: number }[] = [];
  for (const step of trace.steps.slice(opens, closes).filter((s) => s.process === process)) {
    for (const point of step.points) {
      if (!point.startsWith("after ")) entered.push({ name: point, callsBefore: calls.length });
      const at = entered.findLastIndex(({ name }) => point === `after ${name}`);
      if (at < 0) continue;
      const [{ name, callsBefore }] = entered.splice(at);
      if (isLandmark(trace.functions?.[name])) calls.splice(callsBefore, Infinity, `${name}()`);
    }
  }
  return [...new Set(calls)];
}

/** Says how wide a window is, and what became of the locks that were held when it opened. */
export function windowOf(history: History, opens: number, closes: number): CauseWindow {
  const { trace } = history;
  const { process } = trace.steps[opens];
  const who = roleName(trace, process, history.home);
  const own = trace.steps.slice(opens + 1, closes + 1).filter((s) => s.process === process).length;
  const held = lockSpans(trace).filter(
    (span) => span.process === process && span.from <= opens && span.to > opens,
  );
  const dropped = held.filter((span) => span.to < closes);
  const kept = held.filter((span) => span.to >= closes);
  const end =
    history.where(closes) === history.where(opens)
      ? "in the same function"
      : `in ${history.where(closes)}`;
  const calls = callsWithin(history, opens, closes);
  const spanned =
    calls.length > 0 && calls.length <= MOST_CALLS ? `, and runs ${listed(calls)}` : "";
  const sentences = [
    `The window opens in ${history.where(opens)} (${stepName(opens)}) and closes ${end} (${stepName(closes)}). Meanwhile ${who} makes ${counted(own, "access", "accesses")} to shared memory or disk${spanned}.`,
    ...dropped.map(
      (span) =>
        `It holds ${lockName(span)} at first, but releases it in ${history.where(Math.min(span.to, history.harm))} (${stepName(span.to)}).`,
    ),
  ];
  if (kept.length > 0)
    sentences.push(`It holds ${listed(kept.map(lockName))} throughout, which is not enough.`);
  if (held.length === 0) sentences.push("It holds no lock when the window opens.");
  return { process, opens, closes, text: sentences.join(" ") };
}
