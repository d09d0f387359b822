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
import { Kernel, type KernelCalls, type SearchHost } from "./kernel";
import { Learner } from "./learner";
import { Mover, PROBE, scriptOutcome } from "./mover";
import { Path } from "./path";
import { StepCache } from "./step-cache";
import { StatementCache } from "./statement-cache";
import { TailCache } from "./tail-cache";

export type { Breach, Finding };

/** Runs the schedules with a trace, and gives what the `check` at this operation sees. */
export type ObservationsOf = (schedules: Move[][], operation: number) => Observations | undefined;

/** A search that the kernel runs. */
export interface Driver extends Partial<SearchHost> {
  /** Called at the end of each transition that has run the model, and so may have met a breach or an incident. */
  review(): void;
}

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
  readonly kernel: Kernel;
  readonly path: Path;
  /** Whether the script has a race, and gets there. */
  readonly reachesRace: boolean;
  /** Those on its way there. */
  readonly earlyBreaches: Breach[];
  /** The processes that a hold keeps out of the first race. */
  readonly heldAtStart: number[];
  readonly incidents: Incidents;
  /** Called in each state from which the script goes on. What it reads keeps such states apart. */
  onEndState: (() => void) | null = null;
  /** Those of the last transition. */
  breaches: Breach[] = [];
  /** Whether the last transition left a state that has successors. */
  goesOn = true;
  transitions = 0;
  private readonly mover: Mover;
  private readonly cache: StepCache;
  private driver: Driver | null = null;
  private readonly runner: Script;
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
    this.kernel = new Kernel({
      learnStep: (actor, choice) => this.learnStep(actor, choice),
      probe: (process) => this.probe(process),
      actionOf: (footprint) => this.learner!.actionOf(footprint),
    });
    this.path = new Path(m, this.kernel.calls);
    this.tails = new TailCache(m);
    this.checks = new Checks(
      m,
      observationsOf && ((operation) => observationsOf(this.path.schedules(), operation)),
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
    this.learner = reductions ? new Learner(m, this.kernel.calls) : null;
    this.mover = new Mover(m, this.learner);
    this.cache = new StepCache(m, this.kernel, this.path);
    if (reductions)
      for (const [start, end] of m.map.variableRanges()) m.unread.fill(UNREAD, start, end);
  }

  get depth(): number {
    return this.path.depth;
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
    return Boolean(this.kernel.calls.canMove(process));
  }

  /** Returns false, and stays where it is, if the actor cannot move. */
  take(actor: number, choice: number): boolean {
    if (this.breaches.length > 0) this.breaches = [];
    this.goesOn = true;
    if (!this.kernel.calls.take(actor, choice)) return false;
    this.transitions++;
    this.path.sync();
    return true;
  }

  /** Takes the last transition back. */
  back(): void {
    this.kernel.calls.back();
    this.path.sync();
  }

  /** Goes back to the first state. Call it after any change to where steps end. */
  rewind(): void {
    this.kernel.calls.rewind();
    this.path.sync();
    if (this.cache.isStale || this.cache.isFull) this.cache.clear();
  }

  /** Lets a search work in the kernel for a while. */
  drive<T>(driver: Driver, work: (calls: KernelCalls) => T): T {
    const { kernel } = this;
    if (this.cache.isFull) this.retrace();
    kernel.searchHost = (this.driver = driver) as SearchHost;
    const result = work(kernel.calls);
    this.driver = null;
    this.path.sync();
    this.transitions += kernel.calls.takeTransitions();
    return result;
  }

  /** Empties the cache of all steps but those of the path. */
  private retrace(): void {
    const { moves } = this.path;
    this.rewind();
    for (let i = 0; i < moves.length; i += 2) this.kernel.calls.take(moves[i], moves[i + 1]);
    this.cache.keep();
  }

  private probe(process: number): boolean {
    this.path.sync();
    const outcome = this.mover.run(process, PROBE);
    this.cache.addAttempt(process, PROBE, outcome);
    return outcome.choices !== 0;
  }

  /** Runs a transition in the model, and takes it back. Returns the kernel's step. */
  private learnStep(actor: number, choice: number): number {
    const { m, path, cache } = this;
    path.sync();
    if (this.breaches.length > 0) this.breaches = [];
    if (this.raised.length > 0) this.raised = [];
    this.goesOn = true;
    const outcome = actor === this.script ? scriptOutcome : this.mover.run(actor, choice);
    if (outcome.choices === 0) return cache.addAttempt(actor, choice, outcome);
    path.extend(actor, choice, outcome);
    if (actor === this.script) this.runScript();
    for (const error of this.raised) this.incidents.noteError(error, () => path.schedules());
    if (m.halted !== null) this.halt();
    this.driver?.review();
    return cache.addStep(actor, choice, outcome, this.goesOn);
  }

  private runScript(): void {
    const { m, tails } = this;
    const { stopsOf, sawAnotherWait, high, low } = m;
    const mark = m.mark();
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
    this.path.sync();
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

  private finding(breach: Breach): Finding {
    const pauses = new Set<number>();
    for (const [process, site] of this.path.switches()) pauses.add(this.pauseOf(process, site));
    for (let process = 0; process < this.script; process++) pauses.add(this.pauseOf(process));
    return { ...breach, schedules: this.path.schedules(), pauses };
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
  private pauseOf(process: number, site: number = this.m.siteOf(process)): number {
    return site * (this.script + 1) + process;
  }

  placeOfPause(pause: number): [process: number, site: number] {
    const site = Math.floor(pause / (this.script + 1));
    return [pause - site * (this.script + 1), site];
  }
}
