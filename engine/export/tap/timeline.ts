import { samePlace } from "../../analysis/counterexample/actions";
import type { SourceRange } from "../../core/diagnostics";
import type {
  NodeView,
  ProcessStatus,
  RunResult,
  SlotView,
  StatementResult,
} from "../../core/result";
import type { Scenario, Statement } from "../../scenario/scenario";

/** How things stand in one run of the model once a step or a statement has settled. */
export interface Moment {
  run: RunResult;
  /** The number of trace steps so far. */
  end: number;
  nodes: Record<string, NodeView>;
  processes: ProcessStatus[];
}

/** A place between two things that the test does, where it can wait and look. */
export interface Stage {
  /** The scenario step that it ends or stands in; -1 at the start. */
  step: number;
  statement: Statement | null;
  /** One for each run. The first is of the run that the test is about. */
  moments: Moment[];
}

export function momentAt(run: RunResult, end: number): Moment {
  const { steps, nodeStates, processStates } = run.trace;
  const last = steps[end - 1];
  return {
    run,
    end,
    nodes: nodeStates[last?.nodes ?? 0],
    processes: processStates[last?.processes ?? 0],
  };
}

/** At the end of a scenario step, or where the statement `next` of that step begins. */
function momentAfter(run: RunResult, scenarioStep: number, next?: SourceRange): Moment {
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

export function stagesOf({ steps }: Scenario, runs: RunResult[]): Stage[] {
  const stage = (step: number, statement: Statement | null, next?: Statement): Stage => ({
    step,
    statement,
    moments: runs.map((run) => momentAfter(run, step, next?.range)),
  });
  return [
    stage(-1, null),
    ...steps.flatMap((step, index) =>
      step.kind === "sql"
        ? step.statements.map((statement, n, all) => stage(index, statement, all[n + 1]))
        : stage(index, null),
    ),
  ];
}

export function statusOf(moment: Moment, node: string, who: string): ProcessStatus | undefined {
  return moment.processes.find((status) => status.node === node && status.name === who);
}

export function slotOf(moment: Moment, node: string, name: string): SlotView | undefined {
  return moment.nodes[node].slots.find((slot) => slot.slot_name === name);
}

export function processIndex({ trace }: RunResult, node: string, who: string): number {
  return trace.processes.findIndex((process) => process.node === node && process.name === who);
}

/** Undefined while the statement has not finished. */
export function resultOf({ run, end }: Moment, statement: Statement): StatementResult | undefined {
  return run.results.find(
    ({ range, step }) => samePlace(range, statement.range) && (step ?? 0) < end,
  );
}

/** The trace steps of one process between two moments of a run. */
export function stepsOf(
  from: Moment,
  { run, end }: Moment,
  node: string,
  who: string,
): RunResult["trace"]["steps"] {
  const index = processIndex(run, node, who);
  return run.trace.steps.slice(from.end, end).filter(({ process }) => process === index);
}

export function isDecoding({ functions }: Statement): boolean {
  return functions.some(({ name }) => name.endsWith("_changes"));
}
