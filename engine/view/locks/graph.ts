import { groupBy } from "../../core/collections";
import {
  arrow,
  curvedArrow,
  HALO,
  label,
  PAINT,
  polyline,
  rect,
  restyled,
  textWidth,
  type Drawing,
  type Paint,
  type Point,
  type Shape,
} from "../draw/drawing";
import { statusesAfter, type TracedRun } from "../../analysis/trace/traced-run";
import {
  clipped,
  processName,
  shortName,
  stepName,
  waitEventName,
} from "../../analysis/trace/words";
import {
  BOX_HEIGHT,
  layoutLockGraphs,
  layoutNode,
  processLabel,
  resourceLabel,
  spareKey,
  type Box,
  type NodeGraph,
} from "./layout";
import { describeLocks, relationsAfter, waitCycle, type Relation, type Resource } from "./state";

/** Processes are pills, locks rectangles, slots tags and wait events hexagons. */
export function drawBox(
  { x, y, width }: Box,
  kind: Resource["kind"] | "process",
  text: string,
  paint: Paint | null,
): Shape[] {
  const [left, right, top, bottom] = [
    x - width / 2,
    x + width / 2,
    y - BOX_HEIGHT / 2,
    y + BOX_HEIGHT / 2,
  ];
  const style = {
    fill: paint ? PAINT.panel : PAINT.bg,
    stroke: paint ?? PAINT.border,
    "stroke-width": paint ? 1.4 : 1,
  };
  const nose = [
    { x: left + 6, y: bottom },
    { x: left, y },
    { x: left + 6, y: top },
  ];
  const tail =
    kind === "event"
      ? [
          { x: right - 6, y: top },
          { x: right, y },
          { x: right - 6, y: bottom },
        ]
      : [
          { x: right, y: top },
          { x: right, y: bottom },
        ];
  return [
    kind === "process" || kind === "lock"
      ? rect(left, top, width, BOX_HEIGHT, {
          ...style,
          rx: kind === "process" ? BOX_HEIGHT / 2 : 1,
        })
      : polyline([...nose, ...tail, nose[0]], style),
    label(x, y, text, {
      "text-anchor": "middle",
      fill: paint ?? PAINT.muted,
      "font-weight": paint ? 550 : 400,
    }),
  ];
}

function edgeLabel({ kind, mode }: Relation): string {
  if (kind === "released") return "released";
  if (kind === "supplies") return "ends the wait";
  if (kind === "waits") return mode ? `wants ${mode}` : "waits";
  return mode ? `holds ${mode}` : "owns";
}

const LABEL_HEIGHT = 14;

/** From a process to what it holds or awaits. */
interface Course {
  near: Point;
  far: Point;
}

function courseOf(process: Box, resource: Box, shift: number): Course {
  const side = Math.sign(resource.x - process.x);
  return {
    near: { x: process.x + (side * process.width) / 2, y: process.y },
    far: { x: resource.x - (side * resource.width) / 2, y: resource.y + shift },
  };
}

/** A point of the curve that `curvedArrow` draws. */
function along({ near, far }: Course, at: number): Point {
  return {
    x: near.x + (far.x - near.x) * (1.5 * at * (1 - at) + at ** 3),
    y: near.y + (far.y - near.y) * at * at * (3 - 2 * at),
  };
}

/** Beside its edge and between the columns: clear of the labels `taken`, and if possible of all edges. */
function placeLabel(course: Course, width: number, taken: Box[], courses: Course[]): Box {
  const [left, right] = [course.near.x, course.far.x].sort((a, b) => a - b);
  const strokes = courses
    .filter((other) => other !== course)
    .flatMap((other) => Array.from({ length: 21 }, (_, n) => along(other, n / 20)));
  const crossings = ({ x, y }: Box): number =>
    strokes.filter((on) => Math.abs(on.x - x) < width / 2 && Math.abs(on.y - y) < 6).length;
  const isFree = ({ x, y }: Box): boolean =>
    taken.every(
      (other) =>
        Math.abs(other.x - x) >= (other.width + width) / 2 || Math.abs(other.y - y) >= LABEL_HEIGHT,
    );
  for (let drop = 0; ; drop++) {
    const [best] = [0.5, 0.25, 0.75]
      .map((at) => along(course, at))
      .flatMap(({ x, y }) =>
        [-8, 8].map((side) => ({
          x: Math.max(left + width / 2, Math.min(right - width / 2, x)),
          y: y + side + drop * LABEL_HEIGHT,
          width,
        })),
      )
      .filter((box) => box.y >= LABEL_HEIGHT / 3 && isFree(box))
      .sort((a, b) => crossings(a) - crossings(b));
    if (best) return taken[taken.push(best) - 1];
  }
}

/** Holds point at the holder and waits away from the waiter, so a deadlock is a cycle of arrows. */
function drawEdge(
  relation: Relation,
  { near, far }: Course,
  { x, y }: Point,
  paint: Paint,
): Shape[] {
  const { kind, mode } = relation;
  const style = {
    "stroke-dasharray": kind === "holds" ? "none" : kind === "released" ? "1 3" : "5 3",
    "stroke-width": mode === "exclusive" && kind === "holds" ? 2.2 : 1.4,
  };
  const text = label(x, y, edgeLabel(relation), {
    ...HALO,
    fill: paint,
    "font-size": 10,
    "font-weight": 600,
    "text-anchor": "middle",
  });
  const shapes =
    kind === "waits" ? curvedArrow(near, far, paint, style) : curvedArrow(far, near, paint, style);
  return [
    ...shapes,
    relation.from < 0
      ? text
      : { ...text, target: relation.from, title: `Since ${stepName(relation.from)}` },
  ];
}

function drawNode(run: TracedRun, step: number, graph: NodeGraph, paints: Paint[]): Drawing {
  const { trace } = run;
  const cycle = waitCycle(trace, step);
  const relations = relationsAfter(run, step).filter(
    ({ resource }) => resource.node === graph.node,
  );
  const inFocus = relations.filter(({ process }) => cycle.length === 0 || cycle.includes(process));
  const shapes: Shape[] = [];
  const edges: Shape[] = [];
  const labels: Box[] = [];
  for (const [process, box] of graph.processes) {
    const involved =
      inFocus.some((relation) => relation.process === process) ||
      (cycle.length === 0 && trace.steps[step]?.process === process);
    shapes.push(
      ...drawBox(
        box,
        "process",
        processLabel(trace, process, graph.node),
        involved ? paints[process] : null,
      ),
    );
  }
  for (const [key, box] of graph.resources) {
    const uses = inFocus.filter(({ resource }) => resource.key === key);
    const paint =
      uses.length === 0
        ? null
        : uses.every(({ kind }) => kind === "released")
          ? PAINT.warning
          : PAINT.fg;
    shapes.push(...drawBox(box, box.resource.kind, resourceLabel(box.resource), paint));
  }
  const courses = relations.map((relation, index) => {
    const { resource, process } = relation;
    const own = graph.resources.get(resource.key);
    const box = own ?? graph.spares.get(spareKey(relation))!;
    if (!own) shapes.push(...drawBox(box, resource.kind, resourceLabel(resource), PAINT.fg));
    const earlier = relations
      .slice(0, index)
      .filter((other) => other.resource.key === resource.key);
    return courseOf(graph.processes.get(process)!, box, [0, 6, -6][earlier.length % 3]);
  });
  relations.forEach((relation, index) => {
    const paint = relation.kind === "released" ? PAINT.warning : paints[relation.process];
    const place = placeLabel(courses[index], textWidth(edgeLabel(relation)), labels, courses);
    const edge = drawEdge(relation, courses[index], place, paint);
    edges.push(...(inFocus.includes(relation) ? edge : restyled(edge, { opacity: 0.25 })));
  });
  return {
    width: graph.width,
    height: Math.max(graph.height + 2, ...labels.map(({ y }) => y + LABEL_HEIGHT / 2)),
    label: describeLocks(run, step).join(" "),
    // Labels come last, so that no edge strikes one through.
    shapes: [...shapes, ...edges.filter(({ text }) => !text), ...edges.filter(({ text }) => text)],
  };
}

export interface LockGraphOptions {
  /** The process whose node comes first. By default, the one that takes the step. */
  selected?: number;
  /** Also shows all that is held or awaited at other steps, so that nothing moves while scrubbing. */
  all?: boolean;
}

/** Who holds and who waits after a step: one drawing for each node on which anyone does. */
export function drawLockGraphs(
  run: TracedRun,
  step: number,
  paints: Paint[],
  { selected = run.trace.steps[step]?.process, all = false }: LockGraphOptions = {},
): (Drawing & { node: string })[] {
  const scene = run.trace.processes[selected]?.node;
  const graphs = all
    ? layoutLockGraphs(run.trace)
    : [...groupBy(relationsAfter(run, step), ({ resource }) => resource.node)].map(
        ([node, relations]) => layoutNode(run.trace, node, relations, BOX_HEIGHT + 22),
      );
  return graphs
    .toSorted((a, b) => Number(b.node === scene) - Number(a.node === scene))
    .map((graph) => ({ ...drawNode(run, step, graph, paints), node: graph.node }));
}

/** The deadlock after a step as a ring, or null if there is none. */
export function drawDeadlock(run: TracedRun, step: number, paints: Paint[]): Drawing | null {
  const cycle = waitCycle(run.trace, step);
  if (cycle.length === 0) return null;
  const statuses = statusesAfter(run.trace, step);
  const [width, height] = [440, 70 + 40 * cycle.length];
  const at = (turn: number): Point => ({
    x: width / 2 + (width / 2 - 100) * Math.sin((turn * Math.PI) / cycle.length),
    y: height / 2 - (height / 2 - 14) * Math.cos((turn * Math.PI) / cycle.length),
  });
  const arcs: Shape[] = [];
  const boxes = cycle.flatMap((process, index) => {
    const { awaits, waitEvent } = statuses[process];
    for (const turn of [2 * index, 2 * index + 1]) {
      const [from, to] = [at(turn), at(turn + 1)];
      const clear = (point: Point, box: Point, half: number): boolean =>
        Math.abs(point.y - box.y) > 12 || Math.abs(point.x - box.x) > half;
      const [fromHalf, toHalf] = turn % 2 ? [100, 56] : [56, 100];
      const points = Array.from({ length: 41 }, (_, part) => at(turn + part / 40)).filter(
        (point) => clear(point, from, fromHalf) && clear(point, to, toHalf),
      );
      if (points.length > 1)
        arcs.push(
          ...arrow(points, PAINT.violated, { "stroke-dasharray": turn % 2 ? "none" : "5 3" }),
        );
    }
    const wanted = awaits ? shortName(awaits.lock) : waitEventName(waitEvent) || "progress";
    return [
      ...drawBox(
        { ...at(2 * index), width: 108 },
        "process",
        clipped(processName(run.trace, process), 16),
        paints[process],
      ),
      ...drawBox(
        { ...at(2 * index + 1), width: 196 },
        awaits ? "lock" : "event",
        clipped(wanted, 30),
        PAINT.fg,
      ),
    ];
  });
  return { width, height, label: describeLocks(run, step)[0], shapes: [...arcs, ...boxes] };
}
