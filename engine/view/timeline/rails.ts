import { explainCause } from "../../analysis/cause/cause";
import type { CauseLink } from "../../analysis/cause/types";
import {
  arrow,
  circle,
  hatch,
  label,
  line,
  PAINT,
  polyline,
  rect,
  type Paint,
  type Shape,
} from "../draw/drawing";
import { writerOf } from "../provenance";
import { lockSpans, waitSpans, type Span } from "../../analysis/trace/spans";
import type { TracedRun } from "../../analysis/trace/traced-run";
import { lockName, processName } from "../../analysis/trace/words";
import { rowOfStep, yOfStep, type TimelineLayout } from "./layout";

/** One run's column, between two rows. Only what crosses that stretch is drawn. */
class Stretch {
  readonly run: TracedRun;
  readonly top: number;
  readonly bottom: number;

  constructor(
    readonly layout: TimelineLayout,
    readonly column: number,
    readonly first: number,
    readonly last: number,
  ) {
    this.run = layout.comparison.runs[column];
    this.top = layout.tops[first];
    this.bottom = layout.tops[last + 1];
  }

  y(step: number): number {
    return yOfStep(this.layout, this.column, step);
  }

  lane(process: number): { x: number; paint: Paint } | undefined {
    return this.layout.laneOf[this.column][process];
  }

  /** The spans that can be seen, each cut to the stretch. One that a fold swallows cannot. */
  visible<Kind extends Span>(
    spans: Kind[],
  ): { span: Kind; x: number; paint: Paint; from: number; to: number }[] {
    const found = [];
    for (const span of spans) {
      const from = Math.max(this.y(span.from), this.top - 8);
      if (from > this.bottom) break;
      const to = Math.min(this.y(span.to), this.bottom + 8);
      const lane = this.lane(span.process);
      if (lane && to > from) found.push({ span, x: lane.x, paint: lane.paint, from, to });
    }
    return found;
  }

  extent({ from, to }: Span): string {
    return `from step ${from + 1} ${to < this.run.trace.steps.length ? `to ${to + 1}` : "on"}`;
  }
}

function laneLines({ layout, top, bottom }: Stretch): Shape[] {
  return layout.lanes.flatMap(({ x, node, paint }, index) => {
    const own = line(x, top, x, bottom, { stroke: paint, opacity: 0.3 });
    if (index === 0 || layout.lanes[index - 1].node === node) return own;
    return [line(x - 13, top, x - 13, bottom, { stroke: PAINT.strong }), own];
  });
}

function lockBars(stretch: Stretch): Shape[] {
  const { trace } = stretch.run;
  const [step, deepest] = stretch.layout.pitch >= 24 ? [5, 2] : [4, 1];
  return stretch.visible(lockSpans(trace)).map(({ span, x, paint, from, to }) => ({
    ...rect(x + step + 1 + Math.min(span.depth, deepest) * step, from, step - 2, to - from, {
      stroke: paint,
      fill: span.mode === "exclusive" ? paint : PAINT.bg,
    }),
    title: `${processName(trace, span.process)} holds ${lockName(span)} ${stretch.extent(span)}`,
    target: span.from,
  }));
}

function waitBars(stretch: Stretch): Shape[] {
  const { trace } = stretch.run;
  return stretch.visible(waitSpans(trace)).flatMap(({ span, x, paint, from, to }) => [
    {
      ...rect(x - 4, from, 8, to - from, {
        fill: PAINT.bg,
        "fill-opacity": span.kind === "blocked" ? 1 : 0,
      }),
      title: `${processName(trace, span.process)} ${span.text}, ${stretch.extent(span)}`,
      target: span.from,
    },
    span.kind === "blocked"
      ? hatch(x - 4, from, 8, to - from, paint)
      : line(x, from, x, to, {
          stroke: paint,
          "stroke-width": 3,
          "stroke-dasharray": "2 3",
          "stroke-dashoffset": from % 5,
        }),
  ]);
}

function windowBracket(stretch: Stretch): Shape[] {
  const window = explainCause(stretch.run)?.window;
  if (!window) return [];
  const { tops } = stretch.layout;
  const from = tops[rowOfStep(stretch.layout, stretch.column, window.opens)] + 1;
  const to = tops[rowOfStep(stretch.layout, stretch.column, window.closes) + 1] - 1;
  const corners = [
    { x: 7, y: from },
    { x: 1, y: from },
    { x: 1, y: to },
    { x: 7, y: to },
  ];
  return [
    { ...polyline(corners, { stroke: PAINT.warning, "stroke-width": 2 }), title: window.text },
  ];
}

function linkPaint({ role }: CauseLink): Paint {
  return role === "harm" ? PAINT.violated : PAINT.warning;
}

/** Down the first lane's left side and across, so that it stays clear of the lanes' text. */
function causeArrows(stretch: Stretch): Shape[] {
  const links = explainCause(stretch.run)?.links ?? [];
  return links.flatMap((link, index) => {
    const y = stretch.y(link.step);
    const marker =
      links[index + 1]?.step === link.step
        ? []
        : [
            { ...circle(13, y, 7, { fill: linkPaint(link) }), title: link.text, target: link.step },
            label(13, y - 0.5, String(index + 1), {
              fill: PAINT.bg,
              "font-size": 10,
              "font-weight": 700,
              "text-anchor": "middle",
            }),
          ];
    const previous = links[index - 1];
    const [from, to] = [previous && stretch.lane(previous.process), stretch.lane(link.process)];
    if (!from || !to || from === to) return marker;
    const start = stretch.y(previous.step);
    const above = stretch.layout.tops[rowOfStep(stretch.layout, stretch.column, link.step)] - 6;
    const points = [
      { x: from.x - 3, y: start + 3 },
      { x: from.x - 7, y: start + 7 },
      { x: from.x - 7, y: Math.max(above, start + 7) },
      ...(stretch.layout.style === "columns"
        ? [{ x: to.x - 12 * Math.sign(to.x - from.x), y: above }]
        : []),
      { x: to.x - 3 * Math.sign(to.x - from.x), y: y - 4 },
    ];
    return [...arrow(points, PAINT.warning), ...marker];
  });
}

function messageArrows(stretch: Stretch, step: number, all: boolean): Shape[] {
  const { trace } = stretch.run;
  const { process, messages } = trace.steps[step];
  const y = stretch.y(step);
  return messages.flatMap(({ to, kind, text }) => {
    const [sender, receiver] = [stretch.lane(process), stretch.lane(to)];
    const crosses = trace.processes[to].node !== trace.processes[process].node;
    if (!sender || !receiver || sender === receiver || !(all || crosses || kind === "signal"))
      return [];
    const side = Math.sign(receiver.x - sender.x);
    const level = stretch.layout.style === "columns" ? y - 10 : y;
    const points = [
      { x: sender.x, y },
      { x: sender.x + 5 * side, y: level },
      { x: receiver.x - 2 * side, y: level },
    ];
    const style = { "stroke-dasharray": kind === "signal" || kind === "wal" ? "none" : "3 2" };
    return arrow(points, sender.paint, style).map((shape) => ({
      ...shape,
      title: `${kind}: ${text}`,
    }));
  });
}

function crashLine(stretch: Stretch, process: number, y: number): Shape[] {
  const { node } = stretch.run.trace.processes[process];
  const { lanes, pitch, style } = stretch.layout;
  const xs = lanes.filter((lane) => lane.node === node).map((lane) => lane.x);
  const [left, right] = [Math.min(...xs) - 10, Math.max(...xs) + pitch - 10];
  const level = style === "columns" ? y - 11 : y;
  const points = Array.from({ length: Math.floor((right - left) / 4) + 1 }, (_, index) => ({
    x: left + index * 4,
    y: level + (index % 2 ? 2 : -2),
  }));
  return [polyline(points, { stroke: PAINT.fg, "stroke-width": 1.5 })];
}

function stepMarks(stretch: Stretch): Shape[] {
  return stretch.layout.rows.slice(stretch.first, stretch.last + 1).flatMap((row) => {
    const cell = row.kind === "step" ? row.cells[stretch.column] : null;
    const lane = cell && stretch.lane(cell.process);
    if (!cell || !lane) return [];
    const y = stretch.y(cell.step);
    const has = (kind: string): boolean => cell.events.some((event) => event.kind === kind);
    const style = { fill: has("violation") ? PAINT.violated : lane.paint, stroke: PAINT.bg };
    const { writes } = stretch.run.trace.steps[cell.step];
    const saves = writes.some((write) => write.storage === "durable");
    return [
      ...(has("reset") ? crashLine(stretch, cell.process, y) : []),
      ...messageArrows(stretch, cell.step, false),
      saves
        ? rect(lane.x - 4.5, y - 4.5, 9, 9, style)
        : circle(lane.x, y, has("violation") ? 5.5 : 4, style),
    ];
  });
}

/** Lanes, lock holds, waits, messages and the cause, for rows `first` to `last` of one run. */
export function drawRails(
  layout: TimelineLayout,
  column: number,
  first: number,
  last: number,
): Shape[] {
  const stretch = new Stretch(layout, column, first, last);
  return [laneLines, waitBars, lockBars, windowBracket, stepMarks, causeArrows].flatMap((draw) =>
    draw(stretch),
  );
}

/** A ring on the selected step, its messages, and an arrow from each store of another process that it reads. */
export function drawSelection(layout: TimelineLayout, column: number, step: number): Shape[] {
  const row = rowOfStep(layout, column, step);
  const stretch = new Stretch(layout, column, row, row);
  const { steps } = stretch.run.trace;
  const lane = stretch.lane(steps[step].process);
  if (!lane) return [];
  const y = stretch.y(step);
  const sources = [
    ...new Set(
      steps[step].reads
        .filter((read) => !read.judging)
        .map((read) => writerOf(stretch.run.trace, read.address, step)),
    ),
  ];
  const arrows = sources.flatMap((source) => {
    const from = source < 0 ? undefined : stretch.lane(steps[source].process);
    if (!from || from === lane || y - stretch.y(source) < 12) return [];
    const side = Math.sign(lane.x - from.x);
    const points = [
      { x: from.x, y: stretch.y(source) },
      { x: from.x, y: y - 12 },
      { x: lane.x - 16 * side, y: y - 12 },
      { x: lane.x - 6 * side, y: y - 4 },
    ];
    return arrow(points, PAINT.accent, { "stroke-width": 1 });
  });
  return [
    ...arrows,
    ...messageArrows(stretch, step, true),
    circle(lane.x, y, 7, { fill: "none", stroke: PAINT.accent, "stroke-width": 1.5 }),
  ];
}
