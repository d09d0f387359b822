import { builtInInvariants } from "../compiler/vocabulary";
import type { Machine } from "../machine/machine";
import { processName } from "../machine/status";
import { findDeadlock } from "./deadlock";
import type { Operation, RaceOperation } from "../../core/program";

/** How a script moves processes, and who hears of its operations. */
export interface Stepper {
  move(process: number, choice: number): boolean;
  /** Called before the operation takes effect. A `check` has no other effect. */
  operation(index: number, operation: Operation): void;
  /** Has the effect of `run`, which moves the processes after an operation until nothing can move. */
  settle?(run: () => void): void;
}

const stepsBeforeLoopWatch = 2000;
const stepsPerOperation = 1_000_000;

/** Runs a program's operations. All its progress is in the machine's state, so it can be undone. */
export class Script {
  private readonly sessions: number[];

  constructor(
    private readonly m: Machine,
    private readonly stepper: Stepper,
  ) {
    this.sessions = m.program.processes.flatMap(({ role }, at) => (role === "session" ? at : []));
  }

  /** Builds the cluster. Nobody hears of these steps. */
  setUp(): void {
    const { m } = this;
    const quiet = new Script(m, {
      move: (process, choice) => m.step(process, choice),
      operation: () => undefined,
    });
    m.boot();
    for (const command of m.program.setup) {
      m.queues.submit(command);
      quiet.settle();
      m.forget();
    }
  }

  /**
   * Call it when nothing can move. Goes on to the next race and opens its lanes; returns null at the
   * end of the script or when the machine has halted.
   */
  advance(): RaceOperation | null {
    const { m } = this;
    const { operations } = m.program;
    m.faults.allow([]);
    while (m.halted === null) {
      const deadlock = findDeadlock(m, () => this.afterRelease().moved);
      if (deadlock) m.violate(builtInInvariants.noDeadlock, deadlock);
      m.program.nodes.forEach((_, node) => m.observe(node, m.model.rest));
      const index = m.scriptPosition;
      m.scriptPosition = Math.min(index, operations.length) + 1;
      if (index >= operations.length) break;
      const operation = operations[index];
      this.stepper.operation(index, operation);
      if (operation.kind === "race") {
        m.eras = 0;
        m.queues.openLanes(index);
        m.faults.allow(operation.faults);
        return operation;
      }
      if (operation.kind === "submit") m.queues.submit(operation.command);
      else if (operation.kind === "release") m.traps.release(operation.process);
      else if (operation.kind !== "check") m.traps.arm(index, operation);
      const run = (): void =>
        this.settle(stepsBeforeLoopWatch, (process) => this.isBetweenStatements(process));
      if (this.stepper.settle) this.stepper.settle(run);
      else run();
    }
    return null;
  }

  private tryMove(process: number): boolean {
    return !this.m.awaitsFault(process) && this.stepper.move(process, 0);
  }

  private isBetweenStatements(process: number): boolean {
    const { program, queues } = this.m;
    return program.processes[process].role === "session" && queues.running(process) < 0;
  }

  private idleSessions(): number[] {
    return this.sessions.filter((process) => !this.m.queues.hasWork(process));
  }

  /** What would happen if the scenario let go of every process that it holds or has paused. */
  private afterRelease(): { moved: Set<number>; looping: Set<number> } {
    const { m } = this;
    const moved = new Set<number>();
    const released = new Script(m, {
      move: (process, choice) => m.step(process, choice) && Boolean(moved.add(process)),
      operation: () => undefined,
    });
    return m.tentatively(() => {
      m.program.processes.forEach((_, process) => m.traps.release(process));
      m.releasing = true;
      const looping = released.runToRest(0);
      m.releasing = false;
      return { moved, looping };
    });
  }

  /** Runs each process until it blocks, first things first, until nothing can move. */
  settle(watchFrom: number = stepsBeforeLoopWatch, goesLast?: (process: number) => boolean): void {
    const { m } = this;
    const looping = this.runToRest(watchFrom, goesLast);
    if (looping.size === 0 || m.halted !== null) return;
    // One that polls for a held process is no more stuck than one that waits for it.
    const after = this.afterRelease().looping;
    const spinning = [...looping].filter((process) => after.has(process));
    if (spinning.length === 0) return;
    m.halted = describeSpin(m, spinning);
    m.haltedByBreach = true;
    m.violate(builtInInvariants.noDeadlock, m.halted);
  }

  /** Returns the processes that are left in a loop. */
  private runToRest(
    watchFrom: number,
    goesLast: (process: number) => boolean = (): boolean => false,
  ): Set<number> {
    const { m } = this;
    const seen = new Set<string>();
    /** Those that came back to a state already seen: they poll, and need someone else to move. */
    const looping = new Set<number>();
    const moves = (process: number, last: boolean): boolean =>
      !looping.has(process) && goesLast(process) === last && this.tryMove(process);
    const firstToMove = (last: boolean): number => {
      for (let process = 0; process < m.program.processes.length; process++)
        if (moves(process, last)) return process;
      return -1;
    };
    let current = -1;
    for (let steps = 0; m.halted === null; steps++) {
      if (current < 0 || !moves(current, false)) {
        current = firstToMove(false);
        // An idle session may owe others an answer to a signal, which comes before anyone's next statement.
        if (current < 0) current = this.idleSessions().find((each) => moves(each, true)) ?? -1;
        if (current < 0) current = firstToMove(true);
        if (current < 0) break;
      }
      if (steps < watchFrom) continue;
      if (steps > stepsPerOperation)
        m.halted = `one step of the scenario did not settle within ${stepsPerOperation} steps of the model`;
      m.fingerprint();
      const fingerprint = `${m.high} ${m.low}`;
      if (seen.has(fingerprint)) looping.add(current);
      else looping.clear();
      seen.add(fingerprint);
    }
    return looping;
  }
}

function describeSpin(m: Machine, processes: number[]): string {
  const spinners = processes.map(
    (process) =>
      `${processName(m, process)} (in ${m.sitesOf(process).at(-1)?.function ?? "its entry"})`,
  );
  return `${spinners.join(" and ")} can spin for ever: the same state comes round again and nobody else has to move`;
}
