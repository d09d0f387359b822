import fc from "fast-check";
import type { LockUse, NodeView, ProcessStatus, RunResult } from "../core/result";
import type { Trace, TraceStep } from "../core/trace";

interface StepOptions extends Partial<Pick<TraceStep, "marks" | "messages" | "scenarioStep">> {
  reads?: string[];
  judges?: string[];
  writes?: Record<string, string>;
  takes?: string;
  shared?: boolean;
  releases?: string;
  /** Leaves the process waiting for this lock. */
  wants?: string;
  node?: Partial<NodeView>;
  violation?: string;
}

/** Writes traces by hand, for shapes that the model does not produce. Processes are `node/name`. */
export class TraceBuilder {
  private readonly trace: Trace;
  private readonly memory = new Map<string, { address: number; value: string }>();
  private readonly violations: RunResult["violations"] = [];

  constructor(private readonly names: string[]) {
    const processes = names.map((full) => {
      const [name, node = "primary"] = full.split("/").reverse();
      return { name, node, backendType: "client backend", role: "session" as const };
    });
    const view: NodeView = {
      state: "primary",
      wal_end_lsn: "0/1200100",
      replay_lsn: null,
      redo_lsn: "0/1000028",
      slot_minimum_lsn: null,
      oldest_segment: 16,
      slots: [],
    };
    const idle = {
      state: "runnable" as const,
      waitEvent: null,
      awaits: null,
      blockedBy: [],
      holds: [],
    };
    this.trace = {
      processes,
      steps: [],
      nodeStates: [Object.fromEntries(processes.map(({ node }) => [node, view]))],
      processStates: [processes.map(({ name, node }) => ({ name, node, ...idle }))],
      pids: Object.fromEntries(processes.map((_, index) => [100 + index, index])),
    };
  }

  private access(name: string) {
    if (!this.memory.has(name)) this.memory.set(name, { address: this.memory.size, value: "0" });
    return { name, storage: "shared" as const, ...this.memory.get(name)! };
  }

  /** `path` is the call stack, as in `Outer>Inner`. */
  step(who: string, path: string, options: StepOptions = {}) {
    const { trace } = this;
    const process = this.names.indexOf(who);
    const { node } = trace.processes[process];
    const use = (lock: string): LockUse => ({
      lock,
      node,
      mode: options.shared ? "shared" : "exclusive",
    });
    const reads = [
      ...(options.reads ?? []).map((name) => this.access(name)),
      ...(options.judges ?? []).map((name) => ({ ...this.access(name), judging: true })),
    ];
    const writes = Object.entries(options.writes ?? {}).map(([name, value]) => {
      const before = this.access(name);
      this.memory.get(name)!.value = value;
      return { ...before, before: before.value, value };
    });
    const statuses: ProcessStatus[] = structuredClone(trace.processStates.at(-1)!);
    const own = statuses[process];
    own.holds = own.holds.filter(({ lock }) => lock !== options.releases);
    if (options.takes) own.holds.push(use(options.takes));
    own.awaits = options.wants ? use(options.wants) : null;
    for (const status of statuses) {
      status.blockedBy = statuses.flatMap(({ holds }, other) =>
        holds.some(({ lock }) => lock === status.awaits?.lock) ? other : [],
      );
      const blocked = status.blockedBy.length > 0;
      status.state = blocked ? "blocked" : "runnable";
      status.waitEvent = blocked ? `LWLock:${status.awaits!.lock}` : null;
    }
    trace.processStates.push(statuses);
    const nodes = trace.nodeStates.at(-1)!;
    if (options.node)
      trace.nodeStates.push({ ...nodes, [node]: { ...nodes[node], ...options.node } });
    if (options.violation)
      this.violations.push({
        invariant: "example",
        message: options.violation,
        step: trace.steps.length,
      });
    trace.steps.push({
      process,
      stack: path
        .split(">")
        .map((name, index) => ({ function: name, file: "a.ts", line: index + 1 })),
      points: [],
      scenarioStep: options.scenarioStep ?? 0,
      range: null,
      reads,
      writes,
      locks: [
        ...(options.takes ? [{ ...use(options.takes), action: "acquire" as const }] : []),
        ...(options.releases ? [{ ...use(options.releases), action: "release" as const }] : []),
      ],
      messages: options.messages ?? [],
      marks: options.marks ?? [],
      preempted: false,
      nodes: trace.nodeStates.length - 1,
      processes: trace.processStates.length - 1,
    });
    return this;
  }

  result(build = "master"): RunResult {
    const { trace, violations } = this;
    return {
      build,
      buildInfo: { name: build, base: "master", changes: [], provenance: [], modelHash: "" },
      mode: "run",
      verdict: violations.length > 0 ? "violated" : "holds",
      scope: ["One schedule."],
      violations,
      warnings: [],
      holds: [],
      unexercised: [],
      stats: { states: trace.steps.length, seconds: 0 },
      trace,
      counterexample: null,
      results: [],
      log: [],
      nodes: trace.nodeStates.at(-1)!,
      processes: trace.processStates.at(-1)!,
      costs: {},
    };
  }
}

export function deadlock() {
  return new TraceBuilder(["a", "b", "c"])
    .step("c", "H", { takes: "Bystander" })
    .step("a", "F", { takes: "First" })
    .step("b", "G", { takes: "Second", wants: "First" })
    .step("a", "F", { wants: "Second", violation: "Nothing can move." })
    .result();
}

const VARIABLES = ["minimum", 'slots["s"].restart_lsn', 'slots["s"].owner'];
const VALUES = ["0/1000028", "0/1100028", "0/1200028", "100", "101"];
const WHO = ["a", "b", "standby/c"];

/** Any accesses and locks by three processes, ending in a violation. */
export const anyRun = fc
  .array(
    fc.record({
      who: fc.constantFrom(...WHO),
      path: fc.constantFrom("F", "F>G", "H"),
      reads: fc.subarray(VARIABLES, { maxLength: 2 }),
      writes: fc.dictionary(fc.constantFrom(...VARIABLES), fc.constantFrom(...VALUES), {
        maxKeys: 1,
      }),
      lock: fc.constantFrom(
        {},
        {},
        {},
        { takes: "L", shared: true },
        { releases: "L" },
        { wants: "L" },
      ),
      marks: fc
        .constantFrom(
          null,
          null,
          null,
          null,
          "command" as const,
          "failed" as const,
          "reset" as const,
        )
        .map((kind) => (kind ? [{ kind, text: "text" }] : [])),
    }),
    { maxLength: 30, size: "max" },
  )
  .map((steps) => {
    const builder = new TraceBuilder(WHO);
    for (const { who, path, lock, ...options } of steps)
      builder.step(who, path, { ...options, ...lock });
    const violation = 'Slot "s" needs 0/1100028.';
    return builder
      .step("a", "F", { reads: [VARIABLES[0]], judges: VARIABLES.slice(1), violation })
      .result();
  });
