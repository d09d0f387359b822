import type { Machine } from "../machine/machine";
import { framesOf, statusOf } from "../machine/status";
import type { HoldOperation, HoldPoint, Operation } from "../../core/program";
import type { HoldOutcome } from "../../core/result";

/** So that a long trace has each text once. */
const returns = new Map<string, string>();

/** The function boundaries that the machine has passed since `passed` was emptied. */
export function passedPoints(m: Machine): string[] {
  return m.passed.map((key) => {
    const name = m.nameOf(key >> 1);
    if (key % 2 === 0) return name;
    if (!returns.has(name)) returns.set(name, pointName({ name, after: true }));
    return returns.get(name)!;
  });
}

export function pointName({ name, after }: HoldPoint): string {
  return after ? `after ${name}` : name;
}

/** What became of each `hold` and `fail` step. */
export class HoldOutcomes {
  private readonly byOperation = new Map<number, HoldOutcome>();
  /** Those of a schedule's moves. */
  private readonly others: HoldOutcome[] = [];

  constructor(private readonly m: Machine) {}

  get all(): HoldOutcome[] {
    return [...this.byOperation.values(), ...this.others];
  }

  add(outcome: HoldOutcome): void {
    this.others.push(outcome);
  }

  armed(
    index: number,
    { step, range, kind, process, points, optional }: Operation & HoldOperation,
  ): HoldOutcome {
    const last = points.at(-1);
    const outcome: HoldOutcome = {
      scenarioStep: step,
      range,
      process,
      kind,
      point: last ? pointName(last) : "",
      outcome: last ? "never reached" : "reached",
      optional,
      stack: last ? [] : this.stack(process),
      step: null,
    };
    this.byOperation.set(index, outcome);
    return outcome;
  }

  sprung(index: number, top: number, step: number | null): HoldOutcome {
    const outcome = this.byOperation.get(index)!;
    return Object.assign(outcome, {
      outcome: "reached",
      stack: this.stack(outcome.process, top),
      step,
    });
  }

  /** Call it whenever nothing can move, since a later step may disarm the hold. */
  noteWhoIsBlocked(): void {
    for (const [index, outcome] of this.byOperation) {
      if (this.m.traps.armed(outcome.process, outcome.kind) !== index) continue;
      const { state } = statusOf(this.m, outcome.process);
      const blocked = state === "blocked" || state === "held";
      outcome.outcome = blocked ? "blocked" : "never reached";
      outcome.stack = blocked ? this.stack(outcome.process) : [];
    }
  }

  stack(process: number, top?: number): string[] {
    return framesOf(this.m.sitesOf(process, top)).map((frame) => frame.function);
  }
}
