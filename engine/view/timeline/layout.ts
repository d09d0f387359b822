import type { StepEvent } from "../../analysis/trace/describe";
import { CHAR_WIDTH, wrapped } from "../draw/drawing";
import type { Lane } from "./lanes";
import {
  foldRows,
  shownLanes,
  type Cell,
  type Comparison,
  type Folding,
  type TimelineRow,
} from "./rows";

export const LINE_HEIGHT = 16;
export const ROW_PADDING = 3;
export const FOLD_HEIGHT = 12;
/** Room for step numbers and the cause's markers. */
export const GUTTER = 58;
/** From a lane's line to its text, past the lock bars. */
const RAIL = 24;
const ICON_WIDTH = 18;
const NARROW_PITCH = 14;
/** For when the text would otherwise get less than its least. */
const LEAST_PITCH = 10;
const LEAST_TEXT = 145;
const NODE_GAP = 10;
const MAX_EVENTS = 3;
/** The least width of a lane that has its text inside it. */
const ROOMY_LANE = 250;
export const FUNCTION_WIDTH = 320;

export interface PlacedLane extends Lane {
  x: number;
}

export interface TimelineLayout {
  comparison: Comparison;
  rows: TimelineRow[];
  /** The top of each row, and then the bottom of the last. */
  tops: number[];
  /** For each aligned row, the index of the row that shows or folds it. */
  rowAt: Int32Array;
  lanes: PlacedLane[];
  /** For each run, the lane of each process that has one. */
  laneOf: (PlacedLane | undefined)[][];
  /** Of one run's column. */
  width: number;
  /**
   * `columns`: each step's text stands in its lane. Where that would not fit, the lanes are narrow
   * rails beside one column of text: `table` with the function and events abreast, `list` stacked.
   */
  style: "columns" | "table" | "list";
  pitch: number;
  /** Where the lanes end. */
  railsEnd: number;
  textWidth: number;
}

export interface CellLine {
  event: StepEvent;
  /** How many lines of text it may take. */
  lines: number;
}

export interface CellText {
  left: number;
  /** Whether the process and its function come first. If not, a rail's text starts with the process. */
  heading: boolean;
  name: string;
  lines: CellLine[];
  more: number;
  height: number;
}

const WRAPPING: Partial<Record<StepEvent["kind"], number>> = {
  violation: Infinity,
  error: 3,
  failed: 3,
  command: 2,
  cause: Infinity,
  read: 4,
  wait: 5,
  message: 4,
  held: 3,
  preempted: 2,
  write: 5,
  disk: 5,
  log: 2,
  reset: 5,
  warning: 2,
};

type Geometry = Pick<TimelineLayout, "style" | "textWidth" | "railsEnd" | "laneOf">;

export function cellText(geometry: Geometry, column: number, cell: Cell): CellText {
  const { style, textWidth, railsEnd, laneOf } = geometry;
  const room = style === "table" ? textWidth - FUNCTION_WIDTH : textWidth;
  const name = style === "list" && !cell.function ? `${laneOf[column][cell.process]?.name} ` : "";
  const lines = cell.events.slice(0, MAX_EVENTS).map((event, index) => {
    const text = (index === 0 ? name : "") + event.text;
    const columns = (room - ICON_WIDTH) / CHAR_WIDTH.ui;
    const needed = text.length <= columns ? 1 : wrapped(text, columns).length;
    return { event, lines: Math.min(needed, WRAPPING[event.kind] ?? 1) };
  });
  const count = lines.reduce((sum, line) => sum + line.lines, 0);
  const heading = style === "table" || cell.function !== "";
  const total = style === "table" || !heading ? Math.max(1, count) : count + 1;
  return {
    left: style === "columns" ? (laneOf[column][cell.process]?.x ?? GUTTER) + RAIL : railsEnd,
    heading,
    name,
    lines,
    more: cell.events.length - lines.length,
    height: total * LINE_HEIGHT + 2 * ROW_PADDING,
  };
}

function placeLanes(
  lanes: Lane[],
  width: number,
): Omit<Geometry, "laneOf"> & Pick<TimelineLayout, "lanes" | "pitch"> {
  const count = Math.max(1, lanes.length);
  const nodes = [...new Set(lanes.map((lane) => lane.node))];
  const room = width - GUTTER - 12 - NODE_GAP * Math.max(0, nodes.length - 1);
  const roomy = room / count >= ROOMY_LANE;
  const tight = Math.max(LEAST_PITCH, Math.min(NARROW_PITCH, (room - LEAST_TEXT) / count));
  const pitch = Math.floor(
    roomy ? room / count : Math.max(tight, Math.min(30, (room - 210) / count)),
  );
  const placed = lanes.map((lane, index) => ({
    ...lane,
    x: GUTTER + 10.5 + index * pitch + NODE_GAP * nodes.indexOf(lane.node),
  }));
  const railsEnd = roomy
    ? width
    : Math.ceil((placed.at(-1)?.x ?? GUTTER) + Math.min(Math.max(pitch, NARROW_PITCH), RAIL));
  const textWidth = roomy ? pitch - RAIL - 10 : Math.max(60, width - railsEnd - 6);
  const style = roomy ? "columns" : textWidth >= FUNCTION_WIDTH + 380 ? "table" : "list";
  return { lanes: placed, pitch, railsEnd, textWidth, style };
}

/** Below this, a column would have no room to say anything beside its lanes. */
function leastWidth(lanes: Lane[]): number {
  const nodes = new Set(lanes.map(({ node }) => node)).size;
  return GUTTER + 12 + lanes.length * LEAST_PITCH + NODE_GAP * Math.max(0, nodes - 1) + LEAST_TEXT;
}

/** `room` is what one run's column is offered. It takes more if its lanes need that. */
export function layoutTimeline(
  comparison: Comparison,
  folding: Folding,
  room: number,
  rows: TimelineRow[] = foldRows(comparison, folding),
): TimelineLayout {
  const lanes = shownLanes(comparison, rows, folding.pinned);
  const width = Math.max(room, leastWidth(lanes));
  const placed = placeLanes(lanes, width);
  const laneOf = comparison.runs.map((run, column) =>
    run.trace.processes.map((_, process) =>
      placed.lanes.find((lane) => lane.process[column] === process),
    ),
  );
  const geometry = { ...placed, laneOf };
  const tops = [0];
  const rowAt = new Int32Array(comparison.alignment.rows.length);
  rows.forEach((row, index) => {
    const heights =
      row.kind === "fold"
        ? [FOLD_HEIGHT]
        : row.cells.map((cell, column) => (cell ? cellText(geometry, column, cell).height : 0));
    tops.push(tops[index] + Math.max(...heights));
    rowAt.fill(index, row.first, row.last + 1);
  });
  return { ...geometry, comparison, rows, tops, rowAt, width };
}

export function rowOfStep(layout: TimelineLayout, column: number, step: number): number {
  return layout.rowAt[layout.comparison.alignment.rowOf[column][step]];
}

/** The height of a step's dot. Past the last step, the bottom of the timeline. */
export function yOfStep(layout: TimelineLayout, column: number, step: number): number {
  const row = rowOfStep(layout, column, step);
  if (row === undefined) return layout.tops[layout.rows.length];
  const folded = layout.rows[row].kind === "fold";
  return layout.tops[row] + (folded ? FOLD_HEIGHT / 2 : ROW_PADDING + LINE_HEIGHT / 2);
}
