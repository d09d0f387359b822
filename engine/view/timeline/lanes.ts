import type { TraceProcess } from "../../core/trace";
import { describeStep, Detail } from "../../analysis/trace/describe";
import type { Paint } from "../draw/drawing";
import { nodesAfter, type TracedRun } from "../../analysis/trace/traced-run";

/** A process, as it appears in every build of a comparison. */
export interface Lane extends TraceProcess {
  key: string;
  paint: Paint;
  /** Its index in each run's trace; -1 where that build lacks it. */
  process: number[];
  /** How many steps it takes, in all the runs together. */
  steps: number;
}

const ROLE_OF_TYPE: Record<string, string> = {
  checkpointer: "checkpointer",
  startup: "startup",
  walsender: "walsender",
  walreceiver: "walreceiver",
  "slotsync worker": "slotsync",
};

const SESSION_ROLES = ["session", "walsender", "slotsync", "startup", "walreceiver"];

function laneKey({ node, name }: { node: string; name: string }): string {
  return `${node}/${name}`;
}

/** Every process of the runs, grouped by node, with sessions first. */
export function lanesOf(runs: TracedRun[]): Lane[] {
  const lanes = new Map<string, Lane>();
  const prominence = new Map<Lane, number>();
  runs.forEach((run, column) => {
    const own = run.trace.processes.map((process, index) => {
      const key = laneKey(process);
      const paint: Paint = `var(--role-${ROLE_OF_TYPE[process.backendType] ?? "other"})`;
      const lane = lanes.get(key) ?? {
        ...process,
        key,
        paint,
        process: runs.map(() => -1),
        steps: 0,
      };
      lanes.set(key, lane);
      lane.process[column] = index;
      return lane;
    });
    run.trace.steps.forEach(({ process }, step) => {
      own[process].steps++;
      if (describeStep(run, step).detail > Detail.key) return;
      prominence.set(own[process], (prominence.get(own[process]) ?? 0) + 1);
    });
  });
  const all = [...lanes.values()];
  // A server process has one colour everywhere. Sessions must be told apart too, so after the
  // first they borrow the colours of the server processes that these runs do not show.
  const taken = new Set([...prominence.keys()].map((lane) => ROLE_OF_TYPE[lane.backendType]));
  const free = SESSION_ROLES.filter((role) => !taken.has(role));
  all
    .filter((lane) => lane.role === "session")
    .sort((a, b) => Number(prominence.has(b)) - Number(prominence.has(a)))
    .forEach((lane, index) => (lane.paint = `var(--role-${free[index % free.length]})`));
  const nodes = [
    ...new Set([...Object.keys(nodesAfter(runs[0].trace, -1)), ...all.map(({ node }) => node)]),
  ];
  const rank = (lane: Lane): number =>
    nodes.indexOf(lane.node) * 3 + ["session", "background", "external"].indexOf(lane.role);
  return all.sort((a, b) => rank(a) - rank(b));
}

/** The colour of each process of one run. */
export function paintsOf(lanes: Lane[], column: number): Paint[] {
  const paints: Paint[] = [];
  for (const lane of lanes)
    if (lane.process[column] >= 0) paints[lane.process[column]] = lane.paint;
  return paints;
}
