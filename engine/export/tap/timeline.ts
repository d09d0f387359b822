import type { SourceRange } from "../../core/diagnostics";
import type { LogLine, NodeView, ProcessStatus, RunResult } from "../../core/result";
import { samePlace } from "../../analysis/counterexample/actions";

/** How things stand in the model once a step or a statement has settled. */
export interface Moment {
  /** The number of trace steps so far. */
  end: number;
  nodes: Record<string, NodeView>;
  processes: ProcessStatus[];
}

export function momentAt({ trace }: RunResult, end: number): Moment {
  const last = trace.steps[end - 1];
  return {
    end,
    nodes: trace.nodeStates[last?.nodes ?? 0],
    processes: trace.processStates[last?.processes ?? 0],
  };
}

/** At the end of a scenario step, or where the statement `next` of that step begins. */
export function momentAfter(run: RunResult, scenarioStep: number, next?: SourceRange): Moment {
  const end = run.trace.steps.findIndex(
    (step) =>
      step.scenarioStep > scenarioStep ||
      (next !== undefined &&
        step.scenarioStep === scenarioStep &&
        step.marks.some(
          ({ kind, range }) => kind === "command" && samePlace(range ?? step.range, next),
        )),
  );
  return momentAt(run, end < 0 ? run.trace.steps.length : end);
}

export function happened(step: number | null, from: Moment, to: Moment): boolean {
  return step !== null && from.end <= step && step < to.end;
}

export function loggedBetween(run: RunResult, from: Moment, to: Moment): LogLine[] {
  return run.log.filter(({ step }) => happened(step, from, to));
}

export function statusOf(moment: Moment, node: string, who: string): ProcessStatus | undefined {
  return moment.processes.find((status) => status.node === node && status.name === who);
}

/** Whether a signal that could end or cancel it is sent to the process while it is held. */
export function isSignalledWhileHeld(run: RunResult, node: string, who: string): boolean {
  const { processes, steps, processStates } = run.trace;
  const index = processes.findIndex((process) => process.node === node && process.name === who);
  return steps.some(
    (step) =>
      processes[step.process].role !== "external" &&
      processStates[step.processes][index]?.state === "held" &&
      step.messages.some(({ to, kind }) => to === index && kind === "signal"),
  );
}

/** Whether it waits in a way that pg_stat_activity does not tell from running. */
export function isPolling(status: ProcessStatus | undefined): boolean {
  const visible = /^(LWLock|Lock|InjectionPoint|IPC:(Checkpoint|ReplicationSlot))/;
  return status?.state === "blocked" && !visible.test(status.waitEvent ?? "");
}
