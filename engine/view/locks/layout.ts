import { Graph, layout } from "@dagrejs/dagre";
import { groupBy, memoize } from "../../core/collections";
import type { Trace } from "../../core/trace";
import { textWidth } from "../draw/drawing";
import { nodeNames } from "../../analysis/trace/traced-run";
import { shortName } from "../../analysis/trace/words";
import { relationsOf, type Relation, type Resource } from "./state";

export interface Box {
  /** Of its centre. */
  x: number;
  y: number;
  width: number;
}

export const BOX_HEIGHT = 20;
/** Room for the longest label of an edge, clear of where edges cross. */
const COLUMN_GAP = 170;
/** More locks or slots than this on one node share spare boxes. */
const MAX_BOXES = { lock: 8, slot: 5, event: 5 };

export interface NodeGraph {
  node: string;
  width: number;
  height: number;
  processes: Map<number, Box>;
  resources: Map<string, Box & { resource: Resource }>;
  /** By `spareKey`: where a process's rarely used lock or slot appears while it has it. */
  spares: Map<string, Box>;
}

export function spareKey({ resource, process }: Relation): string {
  return `spare ${resource.kind} ${process}`;
}

export function resourceLabel({ kind, name }: Resource): string {
  return kind === "slot" ? `slot ${name}` : shortName(name);
}

/** What is waited for comes first, then what is held for long. */
function prominent(relations: Relation[]): Set<string> {
  const weight = (uses: Relation[]): number =>
    uses.reduce((sum, { kind, from, to }) => sum + (kind === "waits" ? 1e6 : to - from), 0);
  const keys = [...groupBy(relations, ({ resource }) => resource.kind)].flatMap(([kind, all]) =>
    [...groupBy(all, ({ resource }) => resource.key)]
      .sort(([, a], [, b]) => weight(b) - weight(a))
      .slice(0, MAX_BOXES[kind])
      .map(([key]) => key),
  );
  return new Set(keys);
}

export function layoutNode(
  trace: Trace,
  node: string,
  relations: Relation[],
  pitch: number = BOX_HEIGHT + 5,
): NodeGraph {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 5, edgesep: 0, ranksep: 56, marginx: 2, marginy: 8 });
  const boxed = prominent(relations);
  const boxKey = (relation: Relation): string =>
    boxed.has(relation.resource.key) ? relation.resource.key : spareKey(relation);
  const widths = { process: 0, slot: 0, lock: 0 };
  const column = ({ kind }: Resource): "slot" | "lock" => (kind === "slot" ? "slot" : "lock");
  const fit = (key: keyof typeof widths, text: string): void => {
    widths[key] = Math.max(widths[key], Math.ceil(1.1 * textWidth(text)) + 14);
  };
  const edges = new Map(
    relations.map((relation) => [`${relation.process} ${relation.resource.key}`, relation]),
  );
  for (const { process, resource } of edges.values()) {
    fit("process", processLabel(trace, process, node));
    fit(column(resource), resourceLabel(resource));
  }
  for (const relation of edges.values()) {
    const [process, box] = [`process ${relation.process}`, boxKey(relation)];
    graph.setNode(process, { width: widths.process, height: BOX_HEIGHT });
    graph.setNode(box, { width: widths[column(relation.resource)], height: BOX_HEIGHT });
    if (relation.resource.kind === "slot") graph.setEdge(box, process, {});
    else graph.setEdge(process, box, {});
  }
  layout(graph);
  // Dagre's order has the fewest crossings. Its spacing is loose, so each column is closed up.
  const columns = groupBy(graph.nodes(), (key) =>
    /^process/.test(key) ? "process" : /^(spare )?slot/.test(key) ? "slot" : "lock",
  );
  const rows = Math.max(...[...columns.values()].map((keys) => keys.length));
  const height = rows * pitch;
  const boxes = new Map<string, Box>();
  let left = 1;
  for (const name of ["slot", "process", "lock"] as const) {
    const keys = columns.get(name)?.sort((a, b) => graph.node(a).y - graph.node(b).y) ?? [];
    const width = widths[name];
    keys.forEach((key, index) =>
      boxes.set(key, { x: left + width / 2, y: ((index + 0.5) * height) / keys.length, width }),
    );
    if (keys.length > 0) left += width + (name === "slot" ? 64 : COLUMN_GAP);
  }
  const placed: NodeGraph = {
    node,
    width: Math.max(...[...boxes.values()].map(({ x, width }) => x + width / 2)) + 2,
    height,
    processes: new Map(),
    resources: new Map(),
    spares: new Map(),
  };
  for (const relation of edges.values()) {
    const { process, resource } = relation;
    placed.processes.set(process, boxes.get(`process ${process}`)!);
    const box = boxes.get(boxKey(relation))!;
    if (boxed.has(resource.key)) placed.resources.set(resource.key, { ...box, resource });
    else placed.spares.set(spareKey(relation), box);
  }
  return placed;
}

export function processLabel(trace: Trace, process: number, node: string): string {
  const own = trace.processes[process];
  return own.node === node ? own.name : `${own.name} on ${own.node}`;
}

/** A place for everything that is ever held or awaited, so nothing moves while scrubbing. */
export const layoutLockGraphs = memoize((trace: Trace): NodeGraph[] => {
  const byNode = groupBy(relationsOf(trace), ({ resource }) => resource.node);
  return nodeNames(trace).flatMap((node) => {
    const relations = byNode.get(node);
    return relations ? layoutNode(trace, node, relations) : [];
  });
});
