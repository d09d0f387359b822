import { InputError } from "../core/diagnostics";
import { SEGMENT_BYTES, segmentOf } from "../core/lsn";
import type { NodeView, Observations, ProcessStatus } from "../core/result";
import type { Prepared } from "../scenario/prepare";
import type { Step } from "../scenario/scenario";
import type { Sightings } from "../analysis/compare/judged-run";
import { Cluster } from "./cluster/cluster";
import { setUp } from "./cluster/lifecycle";
import { lsnBytes, lsnText } from "./cluster/lsn";
import { observeNode, observeProcesses } from "./cluster/observe";
import { takeStep } from "./cluster/steps";
import type { Lab } from "./lab";
import { obstaclesIn } from "./obstacles";
import type { RealNode, RealResult } from "./report";

export interface RealOptions {
  /** The segment in which the model starts. The servers start there too, unless they are past it. */
  firstSegment?: number;
  onStep?: (index: number, step: Step) => void;
}

async function observe(cluster: Cluster): Promise<RealResult> {
  const nodes: [string, RealNode][] = [];
  const processes: ProcessStatus[] = [];
  for (const server of cluster.servers) {
    processes.push(...(await observeProcesses(cluster, server)));
    nodes.push([server.name, await observeNode(cluster, server)]);
  }
  return {
    build: cluster.lab.installation.version,
    results: [...cluster.results],
    log: [...cluster.log],
    nodes: Object.fromEntries(nodes),
    processes,
    holds: cluster.holds.reports.map((report) => ({ ...report })),
    failedChecks: [],
  };
}

/** A server's set-up may write more WAL than lies before the model's first segment. */
function renumbered(real: RealResult, segments: number): Observations {
  const moved = <T extends object>(row: T): T =>
    Object.fromEntries(
      Object.entries(row).map(([key, value]) => [
        key,
        key.endsWith("_lsn") && value ? lsnText(lsnBytes(value) + segments * SEGMENT_BYTES) : value,
      ]),
    ) as T;
  const nodes = Object.entries(real.nodes).map(([name, node]): [string, NodeView] => [
    name,
    {
      ...moved(node),
      oldest_segment: node.oldest_segment + segments,
      slots: node.slots?.map(moved) ?? [],
      slot_minimum_lsn: null,
    },
  ]);
  return { ...real, nodes: Object.fromEntries(nodes), costs: {} };
}

/** Runs a scripted scenario on new servers, and removes them. */
export async function runOnServers(
  lab: Lab,
  prepared: Prepared,
  { firstSegment, onStep }: RealOptions = {},
): Promise<{ real: RealResult; sightings: Sightings }> {
  const refused = obstaclesIn(lab, prepared);
  if (refused.length > 0) throw new InputError(refused);
  const cluster = new Cluster(lab, prepared);
  try {
    await setUp(cluster, firstSegment ?? 0);
    const start = segmentOf((await observeNode(cluster, cluster.servers[0])).wal_end_lsn);
    const sightings: Sightings = new Map();
    for (const [index, step] of prepared.scenario.steps.entries()) {
      onStep?.(index, step);
      if (step.kind !== "check") await takeStep(cluster, step, index);
      else
        sightings.set(index, renumbered(await observe(cluster), (firstSegment ?? start) - start));
    }
    await cluster.holds.noteBlocked();
    return { real: await observe(cluster), sightings };
  } catch (error) {
    lab.signal.throwIfAborted();
    throw error;
  } finally {
    await cluster.close();
  }
}
