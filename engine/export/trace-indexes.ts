import type { ProcessStatus, RunResult } from "../core/result";

/** Says which part of a result refers to something that the result lacks, if any does. */
export function findBrokenIndex(result: RunResult): string | undefined {
  const { processes, steps, nodeStates, processStates, pids } = result.trace;
  const nodes = Object.keys(result.nodes);
  const isProcess = (index: number): boolean => index < processes.length;
  const isNode = ({ node }: { node: string }): boolean => nodes.includes(node);
  const isStatus = (status: ProcessStatus): boolean =>
    [status, ...status.holds, status.awaits ?? status].every(isNode) &&
    status.blockedBy.every(isProcess);
  const { violations, warnings, log, results, holds } = result;

  const { edges = [], cycles = [] } = result.lockOrder ?? {};

  const checks: Record<string, boolean> = {
    "a step refers to a process or a state": steps.every(
      (step) =>
        isProcess(step.process) &&
        step.messages.every(({ to }) => isProcess(to)) &&
        step.nodes < nodeStates.length &&
        step.processes < processStates.length,
    ),
    "a finding refers to a step": [...violations, ...warnings, ...log, ...results, ...holds].every(
      ({ step }) => step === null || step < steps.length,
    ),
    "a hold or a PID refers to a process": [
      ...holds.map((hold) => hold.process),
      ...Object.values(pids),
    ].every(isProcess),
    "the lock order refers to a process or an edge":
      edges.every(({ witness }) => isProcess(witness.process)) &&
      cycles.flat().every((edge) => edge < edges.length),
    "a process or a message refers to a node": [...processes, ...log, ...results].every(isNode),
    "the state of the nodes leaves one out or names one": nodeStates.every(
      (state) =>
        Object.keys(state).length === nodes.length &&
        nodes.every((node) => Object.hasOwn(state, node)),
    ),
    "the state of the processes leaves one out or names one": processStates.every(
      (statuses) => statuses.length === processes.length && statuses.every(isStatus),
    ),
  };
  const failed = Object.keys(checks).find((name) => !checks[name]);
  return failed && `${failed} that does not exist`;
}
