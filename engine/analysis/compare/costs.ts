import { walPosition, SEGMENT_BYTES } from "../../core/lsn";
import { nodesAfter, type TracedRun } from "../trace/traced-run";

export const WAL_RETAINED = "WAL segments retained";

export interface Cost {
  name: string;
  /** One for each run. */
  values: number[];
}

/** Over all nodes, when the run ends. */
function segmentsKept({ trace }: TracedRun): number {
  return Object.values(nodesAfter(trace, trace.steps.length - 1)).reduce((sum, node) => {
    const end = walPosition(node.wal_end_lsn);
    return end === null ? sum : sum + Math.floor(end / SEGMENT_BYTES) - node.oldest_segment + 1;
  }, 0);
}

/** What each run counted, and the WAL that it leaves in pg_wal. */
export function costsOf(runs: TracedRun[]): Cost[] {
  const names = new Set(runs.flatMap(({ costs }) => Object.keys(costs)));
  return [
    ...[...names].map((name) => ({ name, values: runs.map(({ costs }) => costs[name] ?? 0) })),
    { name: WAL_RETAINED, values: runs.map(segmentsKept) },
  ];
}
