import { drawStory } from "./story";
import { causeTitle, explainCause } from "../analysis/cause/cause";
import { Detail, type EventKind } from "../analysis/trace/describe";
import {
  CHAR_WIDTH,
  label,
  line,
  MONO,
  moved,
  PAINT,
  rect,
  wrapped,
  type Attributes,
  type Drawing,
  type Paint,
  type Shape,
} from "./draw/drawing";
import { stacked, toSvg } from "./draw/svg";
import { drawDeadlock, drawLockGraphs } from "./locks/graph";
import { describeLocks } from "./locks/state";
import { drawRulers } from "./ruler";
import { drawHeader, headerHeight } from "./timeline/header";
import { lanesOf, paintsOf } from "./timeline/lanes";
import {
  cellText,
  FOLD_HEIGHT,
  FUNCTION_WIDTH,
  GUTTER,
  layoutTimeline,
  LINE_HEIGHT,
  ROW_PADDING,
  type TimelineLayout,
} from "./timeline/layout";
import { drawRails } from "./timeline/rails";
import { compareRuns, type Cell } from "./timeline/rows";
import { openingStep, type TracedRun } from "../analysis/trace/traced-run";
import { clipped, stepName } from "../analysis/trace/words";

const EVENT_PAINT: Partial<Record<EventKind, Paint>> = {
  violation: PAINT.violated,
  warning: PAINT.warning,
  error: PAINT.warning,
  log: PAINT.muted,
  read: PAINT.muted,
  lock: PAINT.muted,
};

const STORY_LEGEND =
  "One schedule in a model of PostgreSQL, with only the steps that matter. A bar on a process's line is the window in which it is exposed. Dashed arrows are waits.";
const LOCK_LEGEND =
  "From a model of PostgreSQL. A solid arrow points at a holder, and a dashed one at what is awaited.";

function paragraphs(texts: string[], width: number, style: Attributes = {}): Drawing {
  const lines = texts.flatMap((text) => wrapped(text, width / CHAR_WIDTH.ui));
  const shapes = lines.map((text, index) => label(0, (index + 0.5) * LINE_HEIGHT, text, style));
  return { width, height: lines.length * LINE_HEIGHT, label: "", shapes };
}

function footnotes(notes: string[], width: number): Drawing[] {
  return notes.length > 0 ? [paragraphs(notes, width)] : [];
}

function heading(text: string, width: number): Drawing {
  return paragraphs([text], width, { "font-weight": 700 });
}

function drawCell(layout: TimelineLayout, column: number, cell: Cell, top: number): Shape[] {
  const { left, heading, name: prefix, lines } = cellText(layout, column, cell);
  const lane = layout.laneOf[column][cell.process];
  const abreast = layout.style === "table";
  let y = top + ROW_PADDING + LINE_HEIGHT / 2;
  const shapes = [
    label(GUTTER - 6, y, String(cell.step + 1), { fill: PAINT.muted, "text-anchor": "end" }),
  ];
  if (heading) {
    const name = layout.style === "columns" ? "" : (lane?.name ?? "");
    const indent = name ? name.length * CHAR_WIDTH.mono + 8 : 0;
    const room = ((abreast ? FUNCTION_WIDTH : layout.textWidth) - indent) / CHAR_WIDTH.mono;
    if (name)
      shapes.push(label(left, y, name, { fill: lane?.paint ?? PAINT.fg, "font-weight": 600 }));
    shapes.push(
      label(left + indent, y, clipped(cell.function, Math.floor(room)), {
        ...MONO,
        fill: PAINT.muted,
      }),
    );
    if (!abreast) y += LINE_HEIGHT;
  }
  const offset = abreast ? FUNCTION_WIDTH : 0;
  const columns = Math.floor((layout.textWidth - offset) / CHAR_WIDTH.ui);
  for (const { event, lines: count } of lines) {
    const strong = event.kind === "cause" || event.kind === "violation" || event.kind === "command";
    const style = { fill: EVENT_PAINT[event.kind] ?? PAINT.fg, "font-weight": strong ? 600 : 400 };
    const text = (event === lines[0].event ? prefix.replace(/ $/, ": ") : "") + event.text;
    const parts = count === 1 ? [clipped(text, columns)] : wrapped(text, columns, count);
    parts.forEach((part, index) =>
      shapes.push({
        ...label(left + offset, y + index * LINE_HEIGHT, part, style),
        title: event.text,
      }),
    );
    y += count * LINE_HEIGHT;
  }
  return shapes;
}

function drawColumn(layout: TimelineLayout, column: number): Shape[] {
  const { rows, tops, width, comparison } = layout;
  const window = explainCause(comparison.runs[column])?.window;
  const inWindow = (row: number): boolean =>
    !!window &&
    row >= comparison.alignment.rowOf[column][window.opens] &&
    row <= comparison.alignment.rowOf[column][window.closes];
  const bands: Shape[] = [];
  const texts = rows.flatMap((row, index) => {
    const cell = row.kind === "step" ? row.cells[column] : null;
    const violated = cell?.events.some(({ kind }) => kind === "violation");
    const fill = violated ? PAINT.violatedSoft : inWindow(row.first) ? PAINT.warningSoft : PAINT.bg;
    bands.push({
      ...rect(0, tops[index], width, tops[index + 1] - tops[index], { fill }),
      target: cell?.step,
    });
    if (row.kind === "step") return cell ? drawCell(layout, column, cell, tops[index]) : [];
    const fold = row.folds[column];
    if (!fold) return [];
    const style = { fill: PAINT.muted, "font-size": 10, "text-anchor": "end" };
    const count = label(GUTTER - 6, tops[index] + FOLD_HEIGHT / 2, `+${fold.count}`, style);
    return { ...count, title: fold.text };
  });
  const divergences = comparison.differences.flatMap(({ behaviour }) => {
    if (!behaviour) return [];
    const y = tops[layout.rowAt[behaviour.row]];
    return {
      ...line(0, y, width, y, { stroke: PAINT.accent, "stroke-dasharray": "6 3" }),
      title: behaviour.text,
    };
  });
  return [...bands, ...drawRails(layout, column, 0, rows.length - 1), ...texts, ...divergences];
}

interface TimelineOptions {
  /** For one run's column. */
  room?: number;
  /** A picture that stands alone tells its cause, and keeps to the outline. */
  captioned?: boolean;
  notes?: string[];
}

/** One to three runs, side by side. A step's row has `data-step`, counted from 0. */
export function timelineSvg(
  runs: TracedRun[],
  {
    room = runs.length === 1 ? 1000 : 620,
    captioned = true,
    notes: given = [],
  }: TimelineOptions = {},
): string {
  const comparison = compareRuns(runs);
  const detail = captioned && runs.some(explainCause) ? Detail.outline : Detail.key;
  const layout = layoutTimeline(comparison, { detail }, room);
  const { width } = layout;
  const header = 20 + headerHeight(layout);
  const shapes = runs.flatMap((run, column) =>
    moved(
      [
        label(0, 8, run.build, { "font-weight": 700, "font-size": 13 }),
        ...moved(
          drawHeader(layout).map((shape) => ({ ...shape, target: undefined })),
          0,
          20,
        ),
        ...moved(drawColumn(layout, column), 0, header),
      ],
      column * (width + 12),
      0,
    ),
  );
  const whole = runs.length * (width + 12) - 12;
  const notes = [
    ...given,
    ...runs.flatMap((run) => {
      const cause = explainCause(run);
      return cause ? `${causeTitle(cause)} on ${run.build}: ${cause.summary}` : [];
    }),
    ...comparison.differences.flatMap(({ behaviour }) =>
      behaviour ? `First divergence (dashed line): ${behaviour.text}` : [],
    ),
  ];
  const legend =
    "From a model of PostgreSQL. Bars beside a lane are locks: filled if exclusive, hollow if shared. A hatched lane waits; a dotted one is held or preempted. Squares write to disk.";
  const body = {
    width: whole,
    height: header + layout.tops[layout.rows.length],
    label: "",
    shapes,
  };
  const title = `Timeline of ${runs.map((run) => run.build).join(" and ")}`;
  return toSvg(
    stacked(title, [
      ...(captioned ? [paragraphs(notes, whole)] : []),
      body,
      paragraphs([legend], whole, { fill: PAINT.muted }),
    ]),
  );
}

/** The cause of the first violation, beside what the other runs do instead. Null if none fails. */
export function storySvg(
  runs: TracedRun[],
  { captioned = true, notes = [] }: TimelineOptions = {},
): string | null {
  const story = drawStory(runs);
  if (!story) return null;
  const { width, targets } = story;
  const lead = targets[0].column;
  const shapes = story.shapes.map(({ target, ...shape }) =>
    target !== undefined && targets[target].column === lead
      ? { ...shape, target: targets[target].step }
      : shape,
  );
  const cause = explainCause(runs[lead]);
  const caption = cause && `${causeTitle(cause)} on ${runs[lead].build}: ${cause.summary}`;
  return toSvg(
    stacked(story.label, [
      { ...story, shapes },
      ...(captioned && caption ? [paragraphs([caption], width)] : []),
      ...footnotes(notes, width),
      paragraphs([STORY_LEGEND], width, { fill: PAINT.muted }),
    ]),
  );
}

/** `step` counts from 0, and defaults to the first violation, else the last step. */
export function rulerSvg(
  run: TracedRun,
  step: number = openingStep(run),
  notes: string[] = [],
): string {
  const title = `WAL on ${run.build} after ${stepName(step)}`;
  const rulers = drawRulers(run.trace, step, 720);
  const legend = paragraphs(
    [
      "From a model of PostgreSQL. A dot is a slot's restart_lsn in memory, and a square the one on disk.",
    ],
    720,
    { fill: PAINT.muted },
  );
  return toSvg(
    stacked([`${title}.`, ...rulers.map((ruler) => ruler.label)].join(" "), [
      heading(title, 720),
      ...rulers,
      ...footnotes(notes, 720),
      legend,
    ]),
  );
}

/** `step` counts from 0, and defaults to the first violation, else the last step. */
export function lockGraphSvg(
  run: TracedRun,
  step: number = openingStep(run),
  notes: string[] = [],
): string {
  const title = `Locks on ${run.build} after ${stepName(step)}`;
  const paints = paintsOf(lanesOf([run]), 0);
  const graphs = drawLockGraphs(run, step, paints);
  const ring = drawDeadlock(run, step, paints);
  const parts = graphs.flatMap((graph) =>
    graphs.length > 1 ? [heading(graph.node, 560), graph] : [graph],
  );
  return toSvg(
    stacked(title, [
      heading(title, 560),
      ...(ring ? [ring] : []),
      ...parts,
      paragraphs(describeLocks(run, step), 560),
      ...footnotes(notes, 560),
      paragraphs([LOCK_LEGEND], 560, { fill: PAINT.muted }),
    ]),
  );
}
