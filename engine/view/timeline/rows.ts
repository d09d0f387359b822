import type { Frame } from "../../core/trace";
import { counted } from "../../core/words";
import { alignTraces, type Alignment } from "../../analysis/compare/align";
import { findDifferences, type Differences } from "../../analysis/compare/divergence";
import {
  Detail,
  describeStep,
  happensInFunction,
  type StepEvent,
} from "../../analysis/trace/describe";
import { eventsAt } from "./events";
import { stepAfterWait, type TracedRun } from "../../analysis/trace/traced-run";
import { frameOf, functionName, processName } from "../../analysis/trace/words";
import { lanesOf, type Lane } from "./lanes";

/** One to three runs, with all that does not depend on how they are shown. */
export interface Comparison {
  runs: TracedRun[];
  alignment: Alignment;
  differences: Differences[];
  lanes: Lane[];
}

export function compareRuns(runs: TracedRun[]): Comparison {
  const alignment = alignTraces(runs.map((run) => run.trace));
  return { runs, alignment, differences: findDifferences(runs, alignment), lanes: lanesOf(runs) };
}

export interface Folding {
  detail: Detail;
  /** Ranges of aligned rows that the user has unfolded, both ends included. */
  unfolded?: [number, number][];
  /** Keys of lanes that are always shown, and with all their changes. */
  pinned?: string[];
}

export interface Cell {
  step: number;
  process: number;
  /** Empty if none of the events happens in the function of the step's access. */
  function: string;
  events: StepEvent[];
}

export interface Fold {
  count: number;
  /** Who moved, and in which functions. */
  text: string;
}

/** It stands for the aligned rows `first` to `last`, and has an entry for each run. */
export type TimelineRow = { first: number; last: number } & (
  | { kind: "step"; cells: (Cell | null)[]; unfolded: boolean }
  | { kind: "fold"; folds: (Fold | null)[] }
);

function cellOf(run: TracedRun, step: number, detail: Detail): Cell {
  const described = describeStep(run, step);
  const asked = eventsAt(run, step, detail);
  const events = asked.length > 0 ? asked : eventsAt(run, step, described.detail);
  const { process, brokeAt } = run.trace.steps[step];
  const place = brokeAt && !brokeAt.helper ? brokeAt.function : described.function;
  return {
    step,
    process,
    function: events.length === 0 || events.some(happensInFunction) ? place : "",
    events,
  };
}

/** The line that a step's row speaks of: that of the wait, if the row tells of nothing before it. */
export function frameOfRow(run: TracedRun, step: number, detail: Detail): Frame | null {
  const cell = cellOf(run, step, detail);
  const onlyWaits = cell.function === "" && cell.events.every(({ kind }) => kind === "wait");
  return frameOf((onlyWaits && stepAfterWait(run.trace, step)) || run.trace.steps[step]);
}

function foldOf(run: TracedRun, steps: number[]): Fold | null {
  if (steps.length === 0) return null;
  const all = steps.map((step) => run.trace.steps[step]);
  const processes = [...new Set(all.map((step) => step.process))];
  const functions = [...new Set(all.map(functionName))];
  const what =
    processes.length > 1
      ? processes.map((process) => processName(run.trace, process))
      : functions.slice(0, 6);
  return { count: steps.length, text: `${counted(steps.length, "step")}: ${what.join(", ")}` };
}

/** The steps worth a row at this detail, and a fold for each quiet stretch between them. */
export function foldRows(comparison: Comparison, folding: Folding): TimelineRow[] {
  const { runs, alignment, differences, lanes } = comparison;
  const { detail, unfolded = [], pinned = [] } = folding;
  const pinnedLanes = lanes.filter((lane) => pinned.includes(lane.key));
  const detailOf = (column: number, step: number): Detail => {
    const { process } = runs[column].trace.steps[step];
    const followed = pinnedLanes.some((lane) => lane.process[column] === process);
    return followed && detail < Detail.changes ? Detail.changes : detail;
  };
  const divergent = new Set(differences.map(({ behaviour }) => behaviour?.row));
  const rows: TimelineRow[] = [];
  let quietFrom = 0;
  const foldUpTo = (end: number): void => {
    if (quietFrom === end) return;
    const quiet = alignment.rows.slice(quietFrom, end);
    const folds = runs.map((run, column) =>
      foldOf(
        run,
        quiet.flatMap((steps) => steps[column] ?? []),
      ),
    );
    rows.push({ kind: "fold", first: quietFrom, last: end - 1, folds });
  };
  alignment.rows.forEach((steps, row) => {
    const eventful =
      detail === Detail.all ||
      divergent.has(row) ||
      steps.some(
        (step, column) =>
          step !== null && eventsAt(runs[column], step, detailOf(column, step)).length > 0,
      );
    if (!eventful && !unfolded.some(([first, last]) => row >= first && row <= last)) return;
    foldUpTo(row);
    quietFrom = row + 1;
    const cells = steps.map((step, column) =>
      step === null
        ? null
        : cellOf(runs[column], step, eventful ? detailOf(column, step) : Detail.all),
    );
    rows.push({ kind: "step", first: row, last: row, cells, unfolded: !eventful });
  });
  foldUpTo(alignment.rows.length);
  return rows;
}

/** The lanes that have something to show in these rows. */
export function shownLanes(
  { lanes, runs }: Comparison,
  rows: TimelineRow[],
  pinned: string[] = [],
): Lane[] {
  const active = runs.map(() => new Set<number>());
  for (const row of rows)
    if (row.kind === "step")
      row.cells.forEach((cell, column) => cell && active[column].add(cell.process));
  return lanes.filter(
    (lane) =>
      pinned.includes(lane.key) ||
      lane.process.some((process, column) => active[column].has(process)),
  );
}
