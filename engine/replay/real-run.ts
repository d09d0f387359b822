import { InputError, type Diagnostic } from "../core/diagnostics";
import type { NodeView, ProcessStatus } from "../core/result";
import { judge, type Assertions } from "../scenario/check/judge";
import type { CheckStep, Scenario, Step } from "../scenario/scenario";
import { Cluster } from "./cluster/cluster";
import { setUp } from "./cluster/lifecycle";
import { observeNode, observeProcesses } from "./cluster/observe";
import { perform, type Action } from "./cluster/steps";
import { callsInjectionFunction } from "./debugger/points";
import type { Lab } from "./lab";
import type { RealNode, FailedCheck, RealResult } from "./report";

export interface RealOptions {
  /** The model build whose `per_build` checks apply. */
  build?: string;
  onStep?: (index: number, step: Step) => void;
}

const LONGEST_WAIT_SECONDS = 300;

function obstacles(lab: Lab, step: Step): Diagnostic[] {
  const { range } = step;
  if (step.kind === "race" || step.kind === "schedule") {
    return [{ range, message: `real servers cannot follow a ${step.kind}; they take holds` }];
  }
  if (step.kind === "pass_time" && step.seconds > LONGEST_WAIT_SECONDS) {
    const message = `real servers would have to wait this out; use timeouts that need at most ${LONGEST_WAIT_SECONDS}s`;
    return [{ range, message }];
  }
  if (step.kind !== "sql" || lab.installation.injectionPoints) return [];
  return step.statements.filter(callsInjectionFunction).map(({ range }) => ({
    range,
    message: `${lab.installation.bin} has no injection_points module; a hold step needs none`,
  }));
}

async function observe(cluster: Cluster): Promise<Omit<RealResult, "failedChecks">> {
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
  };
}

/** A server shows no costs and no lock owners, and its positions are not the model's. */
function observable({ processes = {}, slots = {}, costs, wal, ...rest }: Assertions): Assertions {
  const isPosition = ([column, value]: [string, unknown]): boolean =>
    /lsn|xmin|pid|size|since/.test(column) && value !== null && !/^not null$/i.test(String(value));
  return {
    ...rest,
    processes: mapValues(processes, ({ state, wait_event }) => ({ state, wait_event })),
    slots: mapValues(slots, (slot) =>
      typeof slot === "string"
        ? slot
        : Object.fromEntries(Object.entries(slot).filter((entry) => !isPosition(entry))),
    ),
  };
}

function mapValues<T>(record: Record<string, T>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

async function runCheck(cluster: Cluster, step: CheckStep, build: string): Promise<string[]> {
  const seen = await observe(cluster);
  const nodes = Object.entries(seen.nodes).map(([name, node]): [string, NodeView] => [
    name,
    { ...node, slots: node.slots ?? [], slot_minimum_lsn: null },
  ]);
  const observations = { ...seen, nodes: Object.fromEntries(nodes), costs: {} };
  return step
    .partsFor(build)
    .flatMap(({ expected, subjects }) => judge(observable(expected), subjects, observations));
}

/** Runs a scripted scenario on new servers, and removes them. */
export async function runOnServers(
  lab: Lab,
  scenario: Scenario,
  { build = lab.installation.build, onStep }: RealOptions = {},
): Promise<RealResult> {
  const refused = scenario.steps.flatMap((step) => obstacles(lab, step));
  if (refused.length > 0) throw new InputError(refused);
  const cluster = new Cluster(lab, scenario);
  try {
    await setUp(cluster);
    const failedChecks: FailedCheck[] = [];
    for (const [index, step] of scenario.steps.entries()) {
      onStep?.(index, step);
      if (step.kind !== "check") await perform(cluster, step as Action, index);
      else {
        const messages = await runCheck(cluster, step, build);
        failedChecks.push(...messages.map((message) => ({ scenarioStep: index, message })));
      }
    }
    await cluster.holds.noteBlocked();
    return { ...(await observe(cluster)), failedChecks };
  } catch (error) {
    lab.signal.throwIfAborted();
    throw error;
  } finally {
    await cluster.close();
  }
}
