import { Graph, layout } from "@dagrejs/dagre";
import { groupBy } from "../../core/collections";
import type { LockOrder, LockOrderEdge, LockUse } from "../../core/result";
import { listed } from "../../core/words";
import {
  arrowhead,
  CHAR_WIDTH,
  HALO,
  label,
  PAINT,
  path,
  type Drawing,
  type Point,
  type Shape,
} from "../draw/drawing";
import { drawBox } from "./graph";
import { BOX_HEIGHT } from "./layout";

/** Names a lock with its node only if the order has locks of several. */
export function lockNamer({ edges }: LockOrder): (use: LockUse) => string {
  const nodes = new Set(edges.flatMap(({ held, wanted }) => [held.node, wanted.node]));
  return ({ lock, node }) => (nodes.size > 1 ? `${node}: ${lock}` : lock);
}

function modes({ held, wanted, waits }: LockOrderEdge): string {
  const letter = ({ mode }: LockUse): string => (mode === "shared" ? "S" : "X");
  return `${letter(held)}→${letter(wanted)}${waits ? "" : "?"}`;
}

/** For each lock, what its holders go on to ask for: the argument that a patch cannot deadlock. */
export function describeLockOrder(order: LockOrder): string[] {
  const name = lockNamer(order);
  const locks = new Set(order.edges.flatMap(({ held, wanted }) => [name(held), name(wanted)]));
  return [...locks].map((lock) => {
    const wanted = order.edges
      .filter(({ held }) => name(held) === lock)
      .map((edge) => name(edge.wanted));
    return wanted.length === 0
      ? `No holder of ${lock} asks for another lock.`
      : `Holders of ${lock} ask only for ${listed([...new Set(wanted)])}.`;
  });
}

function smooth(points: Point[]): string {
  const [first, ...rest] = points;
  const curves = rest.map((point, index) => {
    const next = rest[index + 1];
    if (!next) return `L${point.x} ${point.y}`;
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  return `M${first.x} ${first.y}${curves.join("")}`;
}

/** An arrow from each lock to those asked for under it. An arrow's target is an index into `edges`. */
export function drawLockOrder(order: LockOrder, selected: number | null = null): Drawing {
  const name = lockNamer(order);
  const graph = new Graph();
  graph.setGraph({ rankdir: "TB", nodesep: 18, ranksep: 34, marginx: 4, marginy: 4 });
  const indexed = order.edges.map((edge, index) => ({ ...edge, index }));
  const bundles = [
    ...groupBy(indexed, ({ held, wanted }) => `${name(held)}\n${name(wanted)}`).values(),
  ];
  const text = (bundle: LockOrderEdge[]): string => [...new Set(bundle.map(modes))].join(" ");
  for (const bundle of bundles) {
    const ends = [name(bundle[0].held), name(bundle[0].wanted)];
    for (const lock of ends)
      graph.setNode(lock, { width: lock.length * CHAR_WIDTH.ui + 16, height: BOX_HEIGHT });
    graph.setEdge(ends[0], ends[1], { width: text(bundle).length * 7, height: 12, labelpos: "c" });
  }
  layout(graph);
  const cyclic = new Set(order.cycles.flat());
  const arrows = bundles.flatMap((bundle): Shape[] => {
    const { points, x, y } = graph.edge(name(bundle[0].held), name(bundle[0].wanted));
    const chosen = bundle.some(({ index }) => index === selected);
    const inCycle = bundle.find(({ index }) => cyclic.has(index));
    const paint = inCycle ? PAINT.violated : chosen ? PAINT.accent : PAINT.muted;
    const target = (inCycle ?? bundle[0]).index;
    const dashes = bundle.some(({ waits }) => waits) ? "none" : "4 3";
    return [
      path(smooth(points), {
        stroke: paint,
        "stroke-width": chosen ? 2.4 : 1.3,
        "stroke-dasharray": dashes,
      }),
      arrowhead(points.at(-2), points.at(-1), paint),
      {
        ...label(x, y, text(bundle), {
          ...HALO,
          "stroke-width": 6,
          fill: paint,
          "font-weight": 600,
          "text-anchor": "middle",
        }),
        target,
      },
    ];
  });
  const boxes = graph.nodes().flatMap((lock) => drawBox(graph.node(lock), "lock", lock, PAINT.fg));
  const { width, height } = bundles.length > 0 ? graph.graph() : { width: 0, height: 0 };
  return {
    width,
    height,
    label: describeLockOrder(order).join(" "),
    shapes: [...arrows, ...boxes],
  };
}
