import type { CompiledModel } from "../compiler/compile";
import { BLOCKED, builtInInvariants, LW_SHARED, PAUSED, READY } from "../compiler/vocabulary";
import type { AddressMap } from "./address-map";
import { CValues } from "./c-values";
import { Formatter } from "./format";
import { Memory, SITE, SUBJECT, TRAIL_BITS } from "./memory";
import { silentReporter, type Reporter } from "./reporter";

/** What a site does when a process comes to it in mid-step. */
export const PASS = 0;
/** Ends the step, unless all that the step has done is to take a lock. */
export const STOP = 1;
export const ALWAYS_STOP = 2;
/** Ends the step, and the step that begins here takes in the next STOP. */
export const STOP_AND_MERGE = 3;

/** The run cannot go on: for the violation that was just reported, or else it is incomplete. */
export class Halt extends Error {
  constructor(
    message: string,
    readonly isBreach: boolean = false,
  ) {
    super(message);
  }
}

/** A loop that polls must come to a stop although nothing is known to conflict with it. */
const longestMergedTrail = 2048;

const PID_STRIDE = 1000;
const FIRST_PID = 21 * PID_STRIDE;

/** The registers and operations that generated code uses within one step. */
export class Runtime extends Memory {
  readonly c: CValues;
  readonly format: Formatter;
  reporter: Reporter = silentReporter;
  process = 0;
  node = 0;
  processBase = 0;
  nodeBase = 0;
  signal = 0;
  /** The value that a resumed callee returned. */
  result = 0;
  /** The end of the innermost frame, after a pause. */
  top = 0;
  fuel = 0;
  /** Above 0 inside a spinlock, an atomic section, an invariant or an observer. */
  depth = 0;
  /** Above 0 inside an invariant. */
  hidden = 0;
  /** The alternative to take in this step, and how many it turned out to have. */
  choice = 0;
  choices = 1;
  /** Whether a wait that fails should say what it is for. */
  describing = false;
  waitEvent = 0;
  waitBlocker = 0;
  /** The hold points that this step has passed; only the trace variant records them. */
  passed: number[] = [];
  /** Whether the step may take in the next STOP: it has taken a lock, and released none. */
  merging = false;
  mergesLocks = false;
  /** The subjects for which a site has to stop, if it is one that does. */
  contendedSubjects: ReadonlySet<number> = new Set();
  spentFault = false;
  /** Whether this step has broken an invariant. */
  protected violated = false;
  protected spinlocks = 0;
  protected probing = false;
  protected resuming = false;
  protected stops: Uint8Array = new Uint8Array(0);
  protected readonly observingMarks: number[] = [];
  protected readonly postponed: (() => void)[] = [];

  constructor(
    readonly model: CompiledModel,
    map: AddressMap,
  ) {
    super(map);
    this.c = new CValues(model.names, (reason) => this.giveUp(reason));
    this.format = new Formatter(model, this.c);
  }

  nameOf(id: number): string {
    return this.model.names[id] ?? this.c.textOf(id);
  }

  idOf(name: string): number {
    const id = this.model.names.indexOf(name);
    return id >= 0 ? id : this.model.names.push(name) - 1;
  }

  pause(site: number): boolean {
    if (this.depth !== 0) return false;
    const stop = this.stops[site];
    if (this.resuming) {
      this.resuming = false;
      this.merging = stop === STOP_AND_MERGE;
    } else if (stop !== PASS || this.trailLength > longestMergedTrail) {
      if (stop !== STOP || !this.merging) {
        this.signal = PAUSED;
        return true;
      }
      this.merging = false;
    }
    this.trail[this.trailLength++] = (site << TRAIL_BITS) | SITE;
    return false;
  }

  /** A loop over an array stops only at the elements that another process uses. */
  pauseAtLoad(site: number, address: number): boolean {
    if (this.depth !== 0) return false;
    const passes =
      !this.resuming &&
      this.stops[site] === STOP &&
      this.trailLength <= longestMergedTrail &&
      !this.contendedSubjects.has(address);
    if (passes) this.note(SITE, site);
    else if (this.pause(site)) return true;
    this.note(SUBJECT, address);
    return false;
  }

  /** A step that has only taken locks so far goes on through the next one, if that is free. */
  pauseAtLock(site: number, lock: number, mode: number): boolean {
    const merges = this.merging && this.stops[site] === STOP_AND_MERGE && this.mergesLocks;
    if (!merges || this.depth !== 0 || !this.lockIsFree(lock, mode)) return this.pause(site);
    this.note(SITE, site);
    return false;
  }

  /** A lock's word counts its sharers, or is -1. */
  lockIsFree(lock: number, mode: number): boolean {
    return mode === LW_SHARED ? this.peek(lock) >= 0 : this.peek(lock) === 0;
  }

  passWait(over: number, where: number): boolean {
    if (this.depth !== 0) {
      this.mustNotHoldSpinlock("may wait", where);
      if (over === 0)
        throw new Halt(`${this.nameOf(where)} waits inside a section that is one step`);
    } else if (over === 0 && this.violated) {
      // Giving up would leave no step to show the violation in.
      throw new Halt(`${this.nameOf(where)} breaks an invariant while it waits`, true);
    } else if (over === 0 || this.probing) {
      this.signal = over === 0 ? BLOCKED : READY;
      return false;
    }
    return true;
  }

  describeWait(event: number, blocker: number): void {
    this.waitEvent = event;
    this.waitBlocker = blocker;
  }

  protected mustNotHoldSpinlock(action: string, where: number): void {
    if (this.spinlocks === 0) return;
    this.violate(
      builtInInvariants.lockDiscipline,
      `${this.nameOf(where)} ${action} while a spinlock is held`,
    );
  }

  enterSpinlock(): void {
    this.spinlocks++;
    this.depth++;
  }

  leaveSpinlock(where: number): void {
    if (this.spinlocks === 0) {
      return this.violate(
        builtInInvariants.assertion,
        `${this.nameOf(where)} releases a spinlock that it does not hold`,
      );
    }
    this.spinlocks--;
    this.depth--;
  }

  beginObserving(): void {
    this.depth++;
    this.observingMarks.push(this.mark());
  }

  endObserving(): void {
    this.depth--;
    this.undoTo(this.observingMarks.pop()!);
    while (this.postponed.length > 0 && !this.observing) this.postponed.shift()!();
  }

  /** For a change that must outlast the observer in which it is asked for. */
  afterObserving(change: () => void): void {
    if (this.observing) this.postponed.push(change);
    else change();
  }

  get observing(): boolean {
    return this.observingMarks.length > 0;
  }

  tracedRead(address: number): number {
    this.reporter.read(address);
    return this.read(address);
  }

  tracedWrite(address: number, value: number): void {
    const before = this.state[address];
    this.write(address, value);
    this.reporter.write(address, before);
  }

  copy(target: number, source: number, words: number): void {
    for (let i = 0; i < words; i++) {
      // A word is as unread as its copies are.
      if (this.ignoresStore(target + i)) this.store(target + i, this.input(source + i));
      else this.tracedWrite(target + i, this.tracedRead(source + i));
    }
  }

  clear(target: number, words: number): void {
    for (let i = 0; i < words; i++) this.tracedWrite(target + i, 0);
  }

  pass(key: number): void {
    if (this.depth === 0) this.passed.push(key);
  }

  choose(count: number): number {
    if (count <= 1) return 0;
    if (this.depth !== 0)
      throw new Halt("choose() or fault() is called inside a section that is one step");
    const taken = this.choice % count;
    this.choice = (this.choice / count) | 0;
    this.choices *= count;
    return taken;
  }

  pidOf(process: number, generation: number): number {
    const pid = FIRST_PID + generation * PID_STRIDE + process;
    this.reporter.pid(pid, process);
    return pid;
  }

  procNumberOf(pid: number): number {
    return pid % PID_STRIDE;
  }

  onNode(node: number, address: number, where: number): number {
    const { map } = this;
    const target = map.nodeBase(node);
    if (map.nodeOf(address) < 0 || map.nodeOf(target) !== node || node < 0) {
      throw new Halt(
        `${this.nameOf(where)} calls onNode with a node or a variable that no node has`,
      );
    }
    return target + address - map.nodeBase(map.nodeOf(address));
  }

  index(index: number, length: number, where: number): number {
    if (index < 0 || index >= length)
      this.outOfCapacity(`${this.nameOf(where)} uses element ${index} of an array of ${length}`);
    return index;
  }

  violate(invariant: string, message: string): void {
    this.violated = true;
    this.inputs.giveUp();
    this.reporter.violation(invariant, message);
  }

  private fail(invariant: string, message: string): never {
    this.violate(invariant, message);
    throw new Halt(message, true);
  }

  followNull(where: number): never {
    this.fail(builtInInvariants.assertion, `${this.nameOf(where)} follows a null reference`);
  }

  missingResult(where: number): never {
    this.fail(builtInInvariants.assertion, `${this.nameOf(where)} ends without a result`);
  }

  spin(where: number): never {
    this.fail(
      builtInInvariants.noDeadlock,
      `a loop in ${this.nameOf(where)} spins without letting any other process move`,
    );
  }

  giveUp(reason: string): never {
    throw new Halt(reason);
  }

  outOfCapacity(message: string): never {
    throw new Halt(`the model ran out of capacity: ${message}`);
  }
}
