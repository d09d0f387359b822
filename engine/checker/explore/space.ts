import type { CompiledModel } from "../compiler/compile";
import { builtInInvariants } from "../compiler/vocabulary";
import { Machine } from "../machine/machine";
import { SITE, TRAIL_BITS, TRAIL_KIND, UNREAD } from "../machine/memory";
import { silentReporter } from "../machine/reporter";
import { processName } from "../machine/status";
import { isHeldAtWork, waitsForAnother } from "../run/deadlock";
import type { Move, Program } from "../../core/program";
import { Script } from "../run/script";
import { historyReporter } from "./history";
import { Learner } from "./learner";
import { Mover } from "./mover";
import type { Outcome } from "./step-cache";
import { atLeast } from "./words";

export interface Breach {
  invariant: string;
  /** The process and function in which it was judged. */
  where: string;
}

/** A breach, and the schedule of each race that leads to it. */
export interface Finding extends Breach {
  schedules: Move[][];
  /** Where processes stood while others moved; null for a spin, which no single step shows. */
  pauses: Set<number> | null;
}

/** Findings by invariant and place. */
export class Findings extends Map<string, Finding> {
  add(findings: Finding[]): void {
    for (const finding of findings) {
      const key = `${finding.invariant} ${finding.where}`;
      if (!this.has(key)) this.set(key, finding);
    }
  }
}

/** Runs the schedules with a trace and says whether a `check` step fails. */
export type CheckJudge = (schedules: Move[][]) => Breach | null;

// Per transition on the path: how to undo it, and how to repeat it.
const MARK = 0;
const HIGH = 1;
const LOW = 2;
const ACTOR = 3;
const CHOICE = 4;
const STEPS = 5;
const FROM_SITE = 6;
const OPTIONAL = 7;
const WORDS_PER_LEVEL = 8;

/**
 * The states of a program from its first race on, as a path that can be extended and taken back.
 * An actor is a process, or `script`: when nothing has to move, the script goes on to its next race
 * or its end in one transition.
 */
export class Space {
  readonly m: Machine;
  readonly script: number;
  /** Null when every site ends a step. */
  readonly learner: Learner | null;
  /** That of the last transition or attempt. */
  readonly outcome: Outcome;
  /** Whether the script has a race, and gets there unharmed. */
  readonly startsRacing: boolean;
  /** Whether a `check` step follows the first race. */
  readonly hasChecks: boolean;
  /** The processes that a hold keeps out of the first race. */
  readonly heldAtStart: number[];
  /** Why some runs could not be followed to their end. */
  readonly gaps = new Set<string>();
  /** Per site: one more than a process that some run left waiting there for another, or 0. */
  readonly leftWaiting: Uint8Array;
  /** Those of the last transition. */
  breaches: Breach[] = [];
  /** Whether the last transition left a state that has successors. */
  goesOn = true;
  depth = 0;
  transitions = 0;
  readonly mover: Mover;
  private readonly runner: Script;
  private levels = new Int32Array(WORDS_PER_LEVEL * 256);
  private passedCheck = false;

  constructor(
    model: CompiledModel,
    program: Program,
    private readonly judgeChecks: CheckJudge | null,
    reductions: boolean,
  ) {
    const m = (this.m = new Machine(model, program));
    this.leftWaiting = new Uint8Array(model.sites.length);
    this.script = program.processes.length;
    m.reporter = {
      ...silentReporter,
      ...(model.variant === "history" && historyReporter(m)),
      violation: (invariant): void => this.breach(invariant),
    };
    this.runner = new Script(m, {
      move: (process, choice) => m.step(process, choice),
      operation: (_, { kind }) => (this.passedCheck ||= kind === "check"),
    });
    this.runner.setUp();
    this.startsRacing = this.runner.advance() !== null && this.breaches.length === 0;
    m.forget();
    m.sawAnotherWait = false;
    this.heldAtStart = program.processes.flatMap((_, process) =>
      isHeldAtWork(m, process) ? process : [],
    );
    this.learner = reductions ? new Learner(m) : null;
    this.mover = new Mover(m, this.learner);
    this.outcome = this.mover.outcome;
    this.hasChecks = program.operations
      .slice(m.scriptPosition)
      .some(({ kind }) => kind === "check");
    // A check looks at the state through observers, which the search does not run.
    if (reductions && !this.hasChecks)
      for (const [start, end] of m.map.variableRanges()) m.unread.fill(UNREAD, start, end);
  }

  /** The tables in which runs leave marks for the report. */
  get sightings(): Uint8Array[] {
    const { covered, queues, faults, traps } = this.m;
    return [covered, queues.succeeded, faults.spent, traps.sprung, this.leftWaiting];
  }

  private breach(invariant: string): void {
    const { m } = this;
    const entry = m.trail
      .subarray(0, m.trailLength)
      .findLast((word) => (word & TRAIL_KIND) === SITE);
    const inStep = m.observing || m.depth > 0 || invariant !== builtInInvariants.noDeadlock;
    const where =
      inStep && entry !== undefined
        ? `${processName(m, m.process)}, in ${m.model.sites[entry >> TRAIL_BITS].function}`
        : "when nothing can move";
    this.breaches = [...this.breaches, { invariant, where }];
  }

  canMove(process: number): boolean {
    return this.mover.canMove(process);
  }

  /** Returns false, and stays where it is, if the actor cannot move. */
  take(actor: number, choice: number): boolean {
    const moved = this.approach(actor, choice);
    if (moved) this.arrive();
    return moved;
  }

  /** Call it after `approach`, before anything looks at the machine's words. */
  arrive(): void {
    this.mover.complete();
  }

  /** The first half of `take`: enough to tell by the fingerprint whether to go `back` at once. */
  approach(actor: number, choice: number): boolean {
    const { m, outcome } = this;
    const at = this.depth * WORDS_PER_LEVEL;
    if (at === this.levels.length) this.levels = atLeast(this.levels, at + WORDS_PER_LEVEL);
    const { levels } = this;
    levels[at + MARK] = m.mark();
    levels[at + HIGH] = m.high;
    levels[at + LOW] = m.low;
    if (this.breaches.length > 0) this.breaches = [];
    const isScript = actor === this.script;
    if (isScript) this.mover.beginNothing();
    else if (!this.mover.begin(actor, choice)) return false;
    levels[at + ACTOR] = actor;
    levels[at + CHOICE] = choice;
    levels[at + STEPS] = outcome.steps;
    levels[at + FROM_SITE] = outcome.fromSite;
    levels[at + OPTIONAL] = outcome.optional ? 1 : 0;
    this.depth++;
    this.transitions++;
    this.goesOn = true;
    if (isScript) this.runScript(levels[at + MARK]);
    if (m.halted !== null) this.halt();
    return true;
  }

  private runScript(mark: number): void {
    const { m } = this;
    const { stopsOf, sawAnotherWait } = m;
    m.stopsOf = null;
    this.passedCheck = false;
    this.goesOn = this.runner.advance() !== null;
    Object.assign(m, { stopsOf, sawAnotherWait });
    for (let process = 0; !this.goesOn && m.halted === null && process < this.script; process++)
      if (waitsForAnother(m, process)) this.leftWaiting[m.siteOf(process)] = process + 1;
    m.fingerprint();
    m.retag(mark);
    const failed = (this.passedCheck as boolean) && this.judgeChecks?.(this.schedules());
    if (failed) this.breaches = [...this.breaches, failed];
  }

  private halt(): void {
    if (this.breaches.length === 0) this.gaps.add(this.m.halted!);
    this.m.halted = null;
    this.goesOn = false;
  }

  /** The spin that a scripted run would get into from here, if any. */
  spinAhead(): Finding | null {
    const { m, breaches } = this;
    const [mark, high, low, stopsOf] = [m.mark(), m.high, m.low, m.stopsOf];
    m.stopsOf = null;
    this.breaches = [];
    this.runner.settle(0);
    const spins = this.breaches.some(({ invariant }) => invariant === builtInInvariants.noDeadlock);
    const where = m.halted;
    m.restore(mark, high, low);
    [m.stopsOf, m.halted, this.breaches] = [stopsOf, null, breaches];
    return spins && where !== null
      ? { ...this.finding({ invariant: builtInInvariants.noDeadlock, where }), pauses: null }
      : null;
  }

  /** Takes the last transition back. */
  back(): void {
    const { levels } = this;
    const at = --this.depth * WORDS_PER_LEVEL;
    this.m.restore(levels[at + MARK], levels[at + HIGH], levels[at + LOW]);
  }

  rewind(): void {
    if (this.depth > 0) this.m.restore(this.levels[MARK], this.levels[HIGH], this.levels[LOW]);
    this.depth = 0;
  }

  actorAt(depth: number): number {
    return this.levels[depth * WORDS_PER_LEVEL + ACTOR];
  }

  choiceAt(depth: number): number {
    return this.levels[depth * WORDS_PER_LEVEL + CHOICE];
  }

  /** Whether the transition at this depth spent a fault that no schedule has to spend. */
  wasOptional(depth: number): boolean {
    return this.levels[depth * WORDS_PER_LEVEL + OPTIONAL] !== 0;
  }

  /** Whether the path was in the current state at an earlier depth. */
  wasHereAt(depth: number): boolean {
    const { levels, m } = this;
    const at = depth * WORDS_PER_LEVEL;
    return levels[at + HIGH] === m.high && levels[at + LOW] === m.low;
  }

  wasHereBefore(): boolean {
    for (let depth = this.depth - 1; depth >= 0; depth--) if (this.wasHereAt(depth)) return true;
    return false;
  }

  /** The path in unmerged steps, which every variant of the machine can follow. */
  schedules(): Move[][] {
    const schedules: Move[][] = [[]];
    for (let depth = 0; depth < this.depth; depth++) {
      const [process, choice, steps] = this.levels.subarray(depth * WORDS_PER_LEVEL + ACTOR);
      const moves = schedules.at(-1)!;
      const last = moves.at(-1);
      if (process === this.script) schedules.push([]);
      else if (last?.process === process && choice === 0 && !this.wasOptional(depth))
        last.steps! += steps;
      else moves.push({ process, to: null, hit: 1, steps, choice });
    }
    return schedules;
  }

  /** The actor and the choice of each transition, in turn. */
  get path(): number[] {
    return Array.from({ length: this.depth }, (_, at) => [
      this.actorAt(at),
      this.choiceAt(at),
    ]).flat();
  }

  private finding(breach: Breach): Finding {
    const pauses = new Set<number>();
    for (let depth = 1; depth < this.depth; depth++)
      if (this.actorAt(depth) !== this.actorAt(depth - 1))
        pauses.add(
          this.pauseOf(this.actorAt(depth), this.levels[depth * WORDS_PER_LEVEL + FROM_SITE]),
        );
    for (let process = 0; process < this.script; process++) pauses.add(this.pauseOf(process));
    return { ...breach, schedules: this.schedules(), pauses };
  }

  /** The process that did the harm runs on: a switch there would be a preemption that nobody counted. */
  findings(): Finding[] {
    return this.breaches.map((breach) => {
      const finding = this.finding(breach);
      const last = finding.schedules.at(-1)!.at(-1);
      if (last) last.steps = null;
      return finding;
    });
  }

  /** One number for the process and the site where it stands. */
  pauseOf(process: number, site: number = this.m.siteOf(process)): number {
    return site * (this.script + 1) + process;
  }
}
