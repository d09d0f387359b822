import { logLevels, PAUSED, pointKey } from "../compiler/vocabulary";
import type { HoldOperation } from "../../core/program";
import type { Machine } from "./machine";

// Per process: whether it is held, then for its hold and its failure the operation (plus one), the
// number of points passed, and the hits of the last point; last, whether it has been made to fail.
const HELD = 0;
const HOLD = 1;
const FAIL = 4;
const FAILED = 7;
export const TRAP_WORDS = 8;

const FROZEN = 1;
/** Waiting in the model's own code, where interrupts are handled. */
const AT_INJECTION_POINT = 2;

interface Arrival {
  key: number;
  subjects: number[] | null;
  isInjectionPoint: boolean;
}

/** The scenario's `hold` and `fail` steps. */
export class Traps {
  /** Set while the process unwinds, so that its callers can be seen in the state. */
  arrival: Arrival | null = null;
  /** Per operation, whether its point has ever been reached. */
  readonly sprung: Uint8Array;
  readonly hasHolds: boolean;
  private readonly keys: number[][];
  private readonly targetsOfFail: number[];

  constructor(
    private readonly m: Machine,
    private readonly start: number,
  ) {
    this.targetsOfFail = m.program.operations.flatMap((operation) =>
      operation.kind === "fail" ? operation.process : [],
    );
    this.hasHolds = m.program.operations.some(({ kind }) => kind === "hold");
    this.sprung = new Uint8Array(m.program.operations.length);
    this.keys = m.program.operations.map((operation) =>
      "points" in operation
        ? operation.points.map(({ name, after }) => pointKey(m.idOf(name), after))
        : [],
    );
  }

  private word(process: number, offset: number): number {
    return this.start + process * TRAP_WORDS + offset;
  }

  arm(index: number, { kind, process, points }: HoldOperation): void {
    const { m } = this;
    const trap = this.word(process, kind === "hold" ? HOLD : FAIL);
    m.zero(trap, 3);
    if (points.length > 0) m.store(trap, index + 1);
    if (kind === "hold") m.store(this.word(process, HELD), points.length > 0 ? 0 : FROZEN);
  }

  release(process: number): void {
    this.m.zero(this.word(process, HELD), FAIL);
  }

  /** The operation that is armed and has not sprung, or -1. */
  armed(process: number, kind: HoldOperation["kind"]): number {
    return this.m.peek(this.word(process, kind === "hold" ? HOLD : FAIL)) - 1;
  }

  endAll(process: number): void {
    for (let at = this.word(process, 0); at < this.word(process, FAILED); at++) this.m.write(at, 0);
  }

  isHeld(process: number): boolean {
    return this.m.peek(this.word(process, HELD)) !== 0;
  }

  isFrozen(process: number): boolean {
    const word = this.word(process, HELD);
    return this.hasHolds && this.m.peek(word) === FROZEN && this.m.read(word) === FROZEN;
  }

  heldAtPoint(): number {
    return Number(this.m.read(this.word(this.m.process, HELD)) === AT_INJECTION_POINT);
  }

  failStepFired(): number {
    const { m } = this;
    const fired = (process: number): boolean =>
      m.program.processes[process].node === m.node && m.read(this.word(process, FAILED)) !== 0;
    return Number(this.targetsOfFail.some(fired));
  }

  forgetFailures(node: number): void {
    for (const process of this.targetsOfFail)
      if (this.m.program.processes[process].node === node)
        this.m.write(this.word(process, FAILED), 0);
  }

  /** An error ends the wait at an injection point. */
  leaveInjectionPoint(): void {
    const word = this.word(this.m.process, HELD);
    if (this.m.peek(word) === AT_INJECTION_POINT) this.m.write(word, 0);
  }

  reach(
    key: number,
    top: number,
    subjects: number[] | null,
    isInjectionPoint: boolean = false,
  ): void {
    const { m } = this;
    if (m.depth !== 0 || !(this.expects(HOLD, key) || this.expects(FAIL, key))) return;
    this.arrival = { key, subjects, isInjectionPoint };
    m.top = top;
    m.signal = PAUSED;
  }

  reachInjectionPoint(key: number, top: number, slot: number): void {
    this.reach(key, top, [slot], true);
  }

  private expects(offset: number, key: number): boolean {
    const trap = this.word(this.m.process, offset);
    const operation = this.m.read(trap) - 1;
    return operation >= 0 && this.keys[operation][this.m.peek(trap + 1)] === key;
  }

  /** Acts on the arrival. Returns whether the process now stands still. */
  decide(top: number): boolean {
    const { m } = this;
    const arrival = this.arrival!;
    this.arrival = null;
    m.signal = 0;
    if (this.springs(FAIL, arrival, top)) {
      m.write(this.word(m.process, FAILED), 1);
      const message = `error triggered for injection point ${m.nameOf(arrival.key >> 1)}`;
      m.reporter.report(logLevels.ERROR, message, null, null, null);
      m.raise(logLevels.ERROR, 0);
      return false;
    }
    if (!this.springs(HOLD, arrival, top)) return false;
    m.write(this.word(m.process, HELD), arrival.isInjectionPoint ? AT_INJECTION_POINT : FROZEN);
    return !arrival.isInjectionPoint;
  }

  private springs(offset: number, { key, subjects }: Arrival, top: number): boolean {
    const { m } = this;
    if (!this.expects(offset, key)) return false;
    const trap = this.word(m.process, offset);
    const index = m.peek(trap) - 1;
    const { points, hit, caller, slot } = m.program.operations[index] as HoldOperation;
    if (m.peek(trap + 1) < points.length - 1) {
      m.write(trap + 1, m.peek(trap + 1) + 1);
      return false;
    }
    if (caller !== null && !m.sitesOf(m.process, top).some((site) => site.function === caller))
      return false;
    if (slot !== null && !subjects?.some((name) => m.nameOf(name) === slot)) return false;
    m.write(trap + 2, m.peek(trap + 2) + 1);
    if (m.peek(trap + 2) < hit) return false;
    for (let i = 0; i < 3; i++) m.write(trap + i, 0);
    this.sprung[index] = 1;
    m.reporter.trapSprung(index, top);
    return true;
  }
}
