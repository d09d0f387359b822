import { builtInInvariants, logLevels } from "../compiler/vocabulary";
import type { Machine } from "../machine/machine";
import { silentReporter, type Reporter } from "../machine/reporter";
import { lockUse, framesOf, statusOfAll } from "../machine/status";
import { Accesses } from "./accesses";
import { HoldOutcomes, passedPoints } from "./holds";
import { NodeViews } from "./node-views";
import { errorKey, Output, raisedError } from "./output";
import type { Operation } from "../../core/program";
import type { LockUse, Observations, ProcessStatus, Violation, Warning } from "../../core/result";
import type { Stepper } from "./script";
import type { Frame, Mark, Trace, TraceStep } from "../../core/trace";

const maxTraceSteps = 400_000;

type StepEvents = Pick<TraceStep, "locks" | "messages" | "marks" | "brokeAt">;

function isSameStatus(a: ProcessStatus, b: ProcessStatus): boolean {
  if (a.state !== b.state || a.waitEvent !== b.waitEvent) return false;
  const isSameUse = (x: LockUse | null, y: LockUse | null): boolean =>
    x?.lock === y?.lock && x?.mode === y?.mode && x?.node === y?.node;
  return (
    isSameUse(a.awaits, b.awaits) &&
    a.holds.length === b.holds.length &&
    a.holds.every((use, i) => isSameUse(use, b.holds[i])) &&
    a.blockedBy.join() === b.blockedBy.join()
  );
}

/** Moves the trace variant of a machine and writes down everything that happens. */
export class Recorder implements Stepper {
  readonly trace: Trace;
  readonly violations: Violation[] = [];
  readonly warnings: Warning[] = [];
  /** Why, by invariant. */
  readonly unjudged = new Map<string, string>();
  /** The first message of each error, by `errorKey`. */
  readonly errors = new Map<string, string>();
  readonly holds: HoldOutcomes;
  readonly costs: Record<string, number> = { "lock acquisitions": 0, waits: 0 };
  private readonly output: Output;
  private readonly accesses: Accesses;
  private readonly nodeViews: NodeViews;
  private readonly reporter: Reporter;
  /** Steps at one place share their stack. */
  private readonly stacks = new Map<string, Frame[]>();
  /** Marks for a process's next step. */
  private readonly upcoming = new Map<number, Mark[]>();
  /** Null between steps. */
  private events: StepEvents | null = null;
  /** Where the current step last called an invariant. */
  private judgedAt: Frame | undefined;
  private scenarioStep = 0;
  private started = false;
  private lastMessage = "";

  /** Without `detailed`, steps have no accesses and states: enough to judge a run, and much quicker. */
  constructor(
    private readonly m: Machine,
    private readonly detailed: boolean,
  ) {
    const { processes, nodes } = m.program;
    this.trace = {
      processes: processes.map(({ name, node, backendType, role }) => ({
        name,
        node: nodes[node],
        backendType,
        role,
      })),
      steps: [],
      nodeStates: [],
      processStates: [],
      pids: {},
      functions: m.program.functions,
    };
    for (const { invariant, why } of m.model.unjudged) this.unjudged.set(invariant, why);
    this.output = new Output(m, () => this.currentStep());
    this.accesses = new Accesses(m);
    this.nodeViews = new NodeViews(m);
    this.holds = new HoldOutcomes(m);
    this.reporter = this.createReporter();
    const { violation, pid } = this.reporter;
    m.reporter = { ...silentReporter, violation, pid };
  }

  /** Call it after the set-up. */
  start(): void {
    this.m.reporter = this.reporter;
    this.started = true;
    this.snapshot();
  }

  observations(): Observations {
    const { log, results } = this.output;
    return {
      log,
      results,
      nodes: this.nodeViews.current(),
      processes: statusOfAll(this.m),
      costs: { ...this.costs },
    };
  }

  private currentStep(): number | null {
    const index = this.trace.steps.length - (this.events ? 0 : 1);
    return this.started && index >= 0 ? index : null;
  }

  move(process: number, choice: number): boolean {
    const { m, trace } = this;
    if (!m.canMove(process)) return false;
    const stack = this.detailed ? this.stackOf(process) : [];
    const command = m.queues.running(process);
    const events: StepEvents = { locks: [], messages: [], marks: this.upcoming.get(process) ?? [] };
    this.upcoming.delete(process);
    this.accesses.clear();
    this.judgedAt = undefined;
    m.passed = [];
    this.events = events;
    m.step(process, choice);
    this.events = null;
    const points = passedPoints(m);
    const working = command >= 0 ? command : m.queues.running(process);
    const accesses = this.accesses.describe();
    this.notePreemption(process);
    if (m.halted === null && this.detailed) this.snapshot();
    trace.steps.push({
      process,
      stack,
      points,
      scenarioStep: this.scenarioStep,
      range: working >= 0 ? m.program.commands[working].range : null,
      ...accesses,
      ...events,
      preempted: false,
      nodes: trace.nodeStates.length - 1,
      processes: trace.processStates.length - 1,
    });
    this.nodeViews.noteStores();
    m.forget();
    if (trace.steps.length >= maxTraceSteps)
      m.halted ??= `the run is longer than ${maxTraceSteps} steps`;
    return true;
  }

  /** A deadlock shows only between steps, where the last process to move may have joined it. */
  private noteLastWait(): void {
    const last = this.trace.steps.at(-1);
    if (!last || !this.detailed) return;
    const { state } = this.trace.processStates[last.processes][last.process];
    if (state === "blocked") last.brokeAt ??= this.stackOf(last.process).at(-1);
  }

  private notePreemption(next: number): void {
    const last = this.trace.steps.at(-1);
    if (!last || last.process === next || !this.detailed) return;
    const { state } = this.trace.processStates[last.processes][last.process];
    last.preempted = state === "runnable" || state === "held";
  }

  private snapshot(): void {
    const { nodeStates, processStates } = this.trace;
    const nodes = this.nodeViews.current();
    if (nodes !== nodeStates.at(-1)) nodeStates.push(nodes);
    const before = processStates.at(-1) ?? [];
    const now = statusOfAll(this.m).map((status, process) => {
      if (status.state === "blocked" && before[process]?.state !== "blocked") this.costs.waits++;
      return before[process] && isSameStatus(status, before[process]) ? before[process] : status;
    });
    if (now.some((status, process) => status !== before[process])) processStates.push(now);
  }

  private frameAt(name: string, file: string, line: number): Frame {
    const helper = this.trace.functions?.[name] === "helper";
    return { function: name, file, line, ...(helper && { helper }) };
  }

  private stackOf(process: number): Frame[] {
    const key = this.m.siteIdsOf(process).join();
    let stack = this.stacks.get(key);
    if (!stack) {
      stack = framesOf(this.m.sitesOf(process)).map(({ function: name, file, line }) =>
        this.frameAt(name, file, line),
      );
      this.stacks.set(key, stack);
    }
    return stack;
  }

  operation(index: number, operation: Operation): void {
    this.holds.noteWhoIsBlocked();
    this.scenarioStep = operation.step;
    if (operation.kind === "check") {
      for (const message of operation.judge(this.observations()))
        this.reporter.violation(builtInInvariants.check, message);
      return;
    }
    if (operation.kind === "submit" || operation.kind === "race") return;
    if (operation.kind !== "fail" && this.m.traps.isHeld(operation.process)) {
      this.upcoming.set(operation.process, [
        { kind: "released", text: "released", range: operation.range },
      ]);
    }
    if (operation.kind !== "release") this.holds.armed(index, operation);
  }

  private count(name: string): void {
    this.costs[name] = (Object.hasOwn(this.costs, name) ? this.costs[name] : 0) + 1;
  }

  private createReporter(): Reporter {
    const { m, output, accesses, detailed } = this;
    const mark = (kind: Mark["kind"], text: string, range?: Mark["range"] | null): void => {
      this.events?.marks.push({ kind, text, ...(range && { range }) });
    };
    return {
      unjudged: (invariant, why) => this.unjudged.set(invariant, why),
      judging: (name, file, line) => {
        if (m.hidden === 0) this.judgedAt = this.frameAt(name, file, line);
      },
      violation: (invariant, message) => {
        if (
          this.violations.some(
            (known) => known.invariant === invariant && known.message === message,
          )
        )
          return;
        this.violations.push({ invariant, message, step: this.currentStep() });
        if (this.events && m.hidden > 0 && this.judgedAt) this.events.brokeAt ??= this.judgedAt;
        if (!this.events && invariant === builtInInvariants.noDeadlock) this.noteLastWait();
      },
      warning: (name, message) => {
        if (this.warnings.some((known) => known.name === name && known.message === message)) return;
        this.warnings.push({ name, message, step: this.currentStep() });
      },
      report: (level, message, code, detail, hint) => {
        if (level >= logLevels.ERROR) mark("failed", message);
        this.lastMessage = message;
        output.report(level, message, code, detail, hint);
      },
      raised: (where) => {
        const key = errorKey(raisedError(m, where));
        if (!this.errors.has(key)) this.errors.set(key, this.lastMessage);
      },
      emitError: (asFatal, toLog) => output.emitError(asFatal, toLog),
      lastError: (process) => output.lastError(process),
      row: (cells) => output.row(Object.fromEntries(cells)),
      callDone: (value) => output.callDone(value),
      commandBegan: (command) => {
        const { text, range } = m.program.commands[command];
        output.begin();
        if (text !== null) mark("command", text, range);
      },
      commandEnded: (command, answered) => {
        const result = output.end(command, answered);
        if (!result) return;
        const { error, rows, range } = result;
        const shown =
          rows.length === 1 ? rows[0].map((cell) => cell ?? "").join(" | ") : `${rows.length} rows`;
        mark(
          "result",
          error ? `ERROR: ${error.message}` : (result.columns.length > 0 && shown) || "done",
          range,
        );
      },
      trapSprung: (operation, top) => {
        const { kind, point, range } = this.holds.sprung(operation, top, this.currentStep());
        if (kind === "hold") mark("held", point, range);
      },
      read: (address) => detailed && this.events && accesses.read(address),
      write: (address, before) => detailed && accesses.write(address, before),
      lock: (address, mode, action) => {
        if (m.observing) return;
        if (action === "acquire") this.count("lock acquisitions");
        if (detailed) this.events?.locks.push({ ...lockUse(m, address, mode), action });
      },
      pid: (pid, process) => (this.trace.pids[pid] = process),
      mark,
      message: (to, kind, text) =>
        to in m.program.processes && this.events?.messages.push({ to, kind, text }),
      note: (text) => mark("note", text),
      cost: (name) => this.count(name),
    };
  }
}
