import { memoize } from "../../core/collections";
import type { LockUse, ProcessStatus } from "../../core/result";
import type { Trace } from "../../core/trace";
import { listed } from "../../core/words";
import { nextOwnSteps, statusesAfter } from "./traced-run";
import { lockName, processName, waitEventName } from "./words";

/** True after step `from`, and no longer after step `to`. `to` is the step count if it never ends. */
export interface Span {
  process: number;
  from: number;
  to: number;
}

export interface LockSpan extends Span, LockUse {
  /** 0 for the outermost lock that the process holds. */
  depth: number;
}

export interface WaitSpan extends Span {
  /** `held` by the scenario, or `preempted` by the schedule, although it could go on. */
  kind: "blocked" | "held" | "preempted";
  waitEvent: string | null;
  awaits: LockUse | null;
  blockedBy: number[];
  /** Such as `waits for ReplicationSlotControlLock (shared), held by advancer`. */
  text: string;
}

/** Calls `visit` for each process at each step that changes the table of statuses. */
function forEachStatus(
  trace: Trace,
  visit: (status: ProcessStatus, process: number, step: number) => void,
): void {
  let previous = -1;
  trace.steps.forEach(({ processes }, step) => {
    if (processes === previous) return;
    previous = processes;
    statusesAfter(trace, step).forEach((status, process) => visit(status, process, step));
  });
}

/** Read from the statuses and not from lock events, so that errors and crashes end a hold too. */
export const lockSpans = memoize((trace: Trace): LockSpan[] => {
  const spans: LockSpan[] = [];
  const open: LockSpan[][] = trace.processes.map(() => []);
  const same = (a: LockUse, b: LockUse): boolean => a.lock === b.lock && a.mode === b.mode;
  forEachStatus(trace, ({ holds }, process, step) => {
    if (holds.length === 0 && open[process].length === 0) return;
    open[process] = open[process].filter((span) => {
      const kept = holds.some((hold) => same(hold, span));
      if (!kept) span.to = step;
      return kept;
    });
    for (const hold of holds) {
      if (open[process].some((span) => same(hold, span))) continue;
      const depth = Math.max(-1, ...open[process].map((span) => span.depth)) + 1;
      const span = { ...hold, process, from: step, to: trace.steps.length, depth };
      open[process].push(span);
      spans.push(span);
    }
  });
  return spans;
});

export function describeWait(trace: Trace, status: ProcessStatus): string {
  const blockers = listed(status.blockedBy.map((process) => processName(trace, process)));
  if (status.awaits)
    return `waits for ${lockName(status.awaits)}${blockers && `, held by ${blockers}`}`;
  const event = waitEventName(status.waitEvent);
  const place = status.waitEvent?.startsWith("InjectionPoint:") ? "at the injection point" : "on";
  return `waits${event && ` ${place} ${event}`}${blockers && ` for ${blockers}`}`;
}

export const waitSpans = memoize((trace: Trace): WaitSpan[] => {
  const spans: WaitSpan[] = [];
  const open: (WaitSpan | null)[] = trace.processes.map(() => null);
  forEachStatus(trace, (status, process, step) => {
    const { state, waitEvent, awaits, blockedBy } = status;
    const span = open[process];
    if (span?.kind === state && span.waitEvent === waitEvent) return;
    if (span) span.to = step;
    open[process] = null;
    if (state !== "blocked" && state !== "held") return;
    const text = state === "held" ? "is held" : describeWait(trace, status);
    const to = trace.steps.length;
    open[process] = { process, from: step, to, kind: state, waitEvent, awaits, blockedBy, text };
    spans.push(open[process]);
  });
  const next = nextOwnSteps(trace);
  trace.steps.forEach(({ preempted, process }, step) => {
    if (!preempted || statusesAfter(trace, step)[process]?.state === "held") return;
    spans.push({
      process,
      from: step,
      to: next[step] < 0 ? trace.steps.length : next[step],
      kind: "preempted",
      waitEvent: null,
      awaits: null,
      blockedBy: [],
      text: "is preempted",
    });
  });
  return spans.sort((a, b) => a.from - b.from);
});
