import { memoize } from "../../core/collections";
import type { NodeView, ProcessStatus, RunResult } from "../../core/result";
import type { Trace, TraceStep } from "../../core/trace";

/** The part of a result that tells one schedule's story. */
export type TracedRun = Pick<
  RunResult,
  "build" | "trace" | "log" | "results" | "violations" | "warnings" | "costs" | "lockOrder"
> &
  Partial<Pick<RunResult, "verdict" | "gaps">>;

/** Step -1 is the state before the first step. */
export function nodesAfter(trace: Trace, step: number): Record<string, NodeView> {
  return trace.nodeStates[trace.steps[step]?.nodes ?? 0] ?? {};
}

export function statusesAfter(trace: Trace, step: number): ProcessStatus[] {
  return trace.processStates[trace.steps[step]?.processes ?? 0] ?? [];
}

export function nodeNames(trace: Trace): string[] {
  return [...new Set(trace.processes.map((process) => process.node))];
}

/** Where a view opens: on the first violation, else at the end. -1 if there are no steps. */
export function openingStep(run: TracedRun): number {
  return run.violations.find(({ step }) => step !== null)?.step ?? run.trace.steps.length - 1;
}

/** For each step, the next one of the same process, or -1. */
export const nextOwnSteps = memoize((trace: Trace): Int32Array => {
  const next = new Int32Array(trace.steps.length);
  const seen = new Int32Array(trace.processes.length).fill(-1);
  for (let index = trace.steps.length - 1; index >= 0; index--) {
    const { process } = trace.steps[index];
    next[index] = seen[process];
    seen[process] = index;
  }
  return next;
});

/** A step that ends in a wait has run on to the call that waits, where its process's next step stands. */
export function stepAfterWait(trace: Trace, step: number): TraceStep | undefined {
  const next = nextOwnSteps(trace)[step];
  const isCutShort = trace.steps
    .slice(step, Math.max(step, next))
    .some(({ marks }) => marks.some(({ kind }) => kind === "reset"));
  return isCutShort ? undefined : trace.steps[next];
}
