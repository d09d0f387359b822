import type { Move, Program } from "../../core/program";
import type { Observations } from "../../core/result";
import type { CompiledModel } from "../compiler/compile";
import { builtInInvariants } from "../compiler/vocabulary";
import { Machine } from "../machine/machine";
import { SITE, TRAIL_BITS, TRAIL_KIND, UNREAD } from "../machine/memory";
import { silentReporter } from "../machine/reporter";
import { processName } from "../machine/status";
import { isHeldAtWork } from "../run/deadlock";
import { raisedError, type RaisedError } from "../run/output";
import { Script } from "../run/script";
import { Checks } from "./checks";
import type { Breach, Finding } from "./findings";
import { Incidents } from "./incidents";
import { Learner } from "./learner";
import { Mover } from "./mover";
import type { Outcome } from "./step-cache";
import { StatementCache } from "./statement-cache";
import { TailCache } from "./tail-cache";
import { atLeast } from "./words";

export type { Breach, Finding };

/** Runs the schedules with a trace, and gives what the `check` at this operation sees. */
export type ObservationsOf = (schedules: Move[][], operation: number) => Observations | undefined;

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
  /** Whether the script has a race, and gets there. */
  readonly reachesRace: boolean;
  /** Those on its way there. */
  readonly earlyBreaches: Breach[];
  /** The processes that a hold keeps out of the first race. */
  readonly heldAtStart: number[];
  readonly incidents: Incidents;
  /** Called in each state from which the script goes on. What it reads keeps such states apart. */
  onEndState: (() => void) | null = null;
  /** Whether the last transition ran the model, and so may have met a breach or an incident. */
  eventful = false;
  /** Those of the last transition. */
  breaches: Breach[] = [];
  /** Whether the last transition left a state that has successors. */
  goesOn = true;
  depth = 0;
  transitions = 0;
  readonly mover: Mover;
  private readonly runner: Script;
  private levels = new Int32Array(WORDS_PER_LEVEL * 256);
  private readonly checks: Checks;
  private readonly tails: TailCache<Breach[]>;
  /** The errors of the last transition. */
  private raised: RaisedError[] = [];

  constructor(
    model: CompiledModel,
    program: Program,
    observationsOf: ObservationsOf | null,
    reductions: boolean,
  ) {
    const m = (this.m = new Machine(model, program));
    const incidents = (this.incidents = new Incidents(m));
    this.script = program.processes.length;
    this.tails = new TailCache(m);
    this.checks = new Checks(
      m,
      observationsOf && ((operation) => observationsOf(this.schedules(), operation)),
    );
    m.reporter = {
      ...silentReporter,
      ...(model.variant === "history" && this.checks.reporter),
      violation: (invariant): void => this.breach(invariant),
      unjudged: (invariant, why): void => void incidents.unjudged.set(invariant, why),
      raised: (where): void => void this.raised.push(raisedError(m, where)),
    };
    const statements = new StatementCache(m);
    this.runner = new Script(m, {
      move: (process, choice) => m.step(process, choice),
      settle: (run): void => {
        if (!m.uses.recording) return run();
        const earlier = this.breaches;
        const more = statements.run(() => {
          this.breaches = [];
          run();
          return this.breaches;
        });
        this.breaches = [...earlier, ...more];
      },
      operation: (index, operation): void => {
        if (operation.kind === "check" && this.depth > 0 && this.checks.fails(index, operation))
          this.breaches = [
            ...this.breaches,
            { invariant: builtInInvariants.check, where: "a check step" },
          ];
      },
    });
    this.runner.setUp();
    this.reachesRace = this.runner.advance() !== null;
    this.earlyBreaches = this.breaches;
    m.forget();
    m.sawAnotherWait = false;
    this.heldAtStart = program.processes.flatMap((_, process) =>
      isHeldAtWork(m, process) ? process : [],
    );
    this.learner = reductions ? new Learner(m) : null;
    this.mover = new Mover(m, this.learner);
    this.outcome = this.mover.outcome;
    if (reductions)
      for (const [start, end] of m.map.variableRanges()) m.unread.fill(UNREAD, start, end);
  }

  /** Whether the script has a race, and gets there unharmed. */
  get startsRacing(): boolean {
    return this.reachesRace && this.earlyBreaches.length === 0;
  }

  /** Why some runs could not be followed to their end. */
  get gaps(): Set<string> {
    return this.incidents.gaps;
  }

  /** Why some runs could not judge an invariant, by its name. */
  get unjudged(): Map<string, string> {
    return this.incidents.unjudged;
  }

  /** Rises with each thing, other than a breach, that the first thread has to see for itself. */
  get discoveries(): number {
    return this.incidents.repeatable + this.checks.outcomes.size;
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
    if (this.raised.length > 0) this.raised = [];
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
    this.eventful = isScript || this.mover.ranModel;
    if (!this.eventful) return true;
    if (isScript) this.runScript(levels[at + MARK]);
    for (const error of this.raised) this.incidents.noteError(error, () => this.schedules());
    if (m.halted !== null) this.halt();
    return true;
  }

  private runScript(mark: number): void {
    const { m, tails } = this;
    const { stopsOf, sawAnotherWait, high, low } = m;
    const known = tails.find();
    if (known) {
      [this.breaches, this.goesOn] = [known, false];
      return;
    }
    m.stopsOf = null;
    m.runAlone(() => {
      this.onEndState?.();
      this.goesOn = this.runner.advance() !== null;
    });
    Object.assign(m, { stopsOf, sawAnotherWait });
    if (this.goesOn) {
      m.fingerprint();
      return m.retag(mark);
    }
    if (m.halted === null) this.incidents.noteWaits();
    m.restore(mark, high, low);
    tails.remember(this.breaches, m.uses.reads);
  }

  private halt(): void {
    const { m, incidents } = this;
    const fatal = m.haltedByBreach && this.breaches.at(-1);
    if (fatal) incidents.fatalBreaches.add(fatal.invariant);
    else incidents.gaps.add(m.halted!);
    m.halted = null;
    m.haltedByBreach = false;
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
    [m.stopsOf, m.halted, m.haltedByBreach, this.breaches] = [stopsOf, null, false, breaches];
    if (!spins || where === null) return null;
    this.incidents.fatalBreaches.add(builtInInvariants.noDeadlock);
    return { ...this.finding({ invariant: builtInInvariants.noDeadlock, where }), pauses: null };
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
