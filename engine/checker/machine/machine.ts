import type { CompiledModel } from "../compiler/compile";
import { link, type Bindings, type Code, type GeneratedFunction } from "../compiler/link";
import type { Site, SiteKind } from "../compiler/graph";
import { steppingStorage } from "../compiler/types";
import {
  BLOCKED,
  EXITED,
  logLevels,
  PAUSED,
  RAISED,
  READY,
  RESTARTED,
} from "../compiler/vocabulary";
import type { Program } from "../../core/program";
import { AddressMap, HEADER_WORDS, QUEUE_POSITION, TOP } from "./address-map";
import { afterReset } from "./eras";
import { Faults } from "./faults";
import { Locks } from "./locks";
import { RESET } from "./memory";
import { planQueues, Queues } from "./queues";
import { silentReporter, type Reporter } from "./reporter";
import { ALWAYS_STOP, Halt, Runtime } from "./runtime";
import { statusOf } from "./status";
import { TRAP_WORDS, Traps } from "./traps";

const mostKnownResets = 100_000;
const loopTurnsPerStep = 10_000_000;
export const waitKinds: SiteKind[] = ["lock", "wait", "outside", "idle", "fault"];
const exitCodeOfPanic = 134;

// What a step has to know of a site's kind.
const OTHER_SITE = 0;
const POINT_SITE = 1;
const WAIT_SITE = 2;
const FAULT_SITE = 3;

function codeOf(kind: SiteKind): number {
  if (kind === "fault") return FAULT_SITE;
  if (kind === "point") return POINT_SITE;
  return waitKinds.includes(kind) ? WAIT_SITE : OTHER_SITE;
}

// The first control words.
const SCRIPT_POSITION = 0;
const ERAS = 1;
const FIXED_CONTROL_WORDS = 2;

/** A compiled model with its processes. It moves one process by one step at a time. */
export class Machine extends Runtime {
  readonly locks = new Locks(this);
  readonly queues: Queues;
  readonly traps: Traps;
  readonly faults: Faults;
  /** Per coverage counter, whether its line has run. */
  readonly covered: Uint8Array;
  /** Per process and site, where steps end. Null for every site; a search merges steps by setting it. */
  stopsOf: Uint8Array[] | null = null;
  /** Why the last step could not be completed. The state is then good only for undoing. */
  halted: string | null = null;
  /** Whether that is the last violation that was reported. */
  haltedByBreach = false;
  /** Whether a step has looked at where another process stands, which no trail shows. */
  sawAnotherWait = false;
  /** Whether the scenario's pauses are to be taken as over. See `Script.afterRelease`. */
  releasing = false;
  exitCode = 0;
  /** A search hashes the log lines that a `check` asks about into this word. The history's others follow. */
  readonly logWord: number;
  /** A search sets it for one step: each process's tag stands for its words. */
  tagsAreCurrent = false;
  private readonly wordsToReset = new Map<
    number,
    { process: number; low: number; offsets: number[] }
  >();
  private readonly code: Code;
  private readonly bindings: Bindings;
  private readonly functions: GeneratedFunction[];
  private readonly frameSizes: Int32Array;
  private readonly resumeCases: Int32Array;
  private readonly resumers: GeneratedFunction[];
  private readonly everySite: Uint8Array;
  private readonly kinds: Uint8Array;
  private readonly bases: Int32Array;
  private readonly nodes: Int32Array;
  /** Each process's words when it stands at the first site of its entry function. */
  private readonly births: Int32Array[] = [];

  constructor(
    model: CompiledModel,
    readonly program: Program,
  ) {
    const plan = planQueues(program);
    const processes = program.processes.length;
    const trapStart = FIXED_CONTROL_WORDS + 2 * plan.commands.length;
    const faultStart = trapStart + processes * TRAP_WORDS;
    const historyStart = faultStart + 2 * model.faultKinds.length;
    const controlWords = historyStart + 1 + 2 * processes;
    super(model, new AddressMap(model, program.nodes.length, processes, controlWords));
    const { map, state } = this;
    this.logWord = map.controlStart + historyStart;
    const { sites } = model;
    this.queues = new Queues(this, plan, map.controlStart + FIXED_CONTROL_WORDS);
    this.traps = new Traps(this, map.controlStart + trapStart);
    this.faults = new Faults(this, map.controlStart + faultStart);
    this.covered = new Uint8Array(model.lines.length);
    this.everySite = new Uint8Array(sites.length).fill(ALWAYS_STOP);
    const stepping = map.storage.map((storage) => storage & steppingStorage);
    const { commandWords, names } = model;
    this.bindings = { machine: this, state, stepping, covered: this.covered, commandWords, names };
    this.code = link(model);
    this.functions = this.code.functions;
    this.frameSizes = Int32Array.from(sites, (site) => site.frameSize);
    this.resumeCases = Int32Array.from(sites, (site) => site.resumeCase);
    this.resumers = sites.map((site) => this.functions[site.functionId]);
    this.kinds = Uint8Array.from(sites, ({ kind }) => codeOf(kind));
    this.bases = Int32Array.from(program.processes, (_, process) => map.processBase(process));
    this.nodes = Int32Array.from(program.processes, ({ node }) => node);
  }

  /** Runs each process up to its first shared access. Call it once, with the reporter in place. */
  boot(): void {
    this.enter(0);
    this.execute(this.bottom(), this.functions[this.model.initialize]);
    this.program.processes.forEach((_, process) => {
      this.enter(process);
      this.execute(this.bottom(), this.functions[this.model.entries[process]]);
      const start = this.processBase - HEADER_WORDS;
      this.births.push(this.state.slice(start, start + this.map.processWords));
    });
  }

  get scriptPosition(): number {
    return this.state[this.map.controlStart + SCRIPT_POSITION];
  }

  set scriptPosition(position: number) {
    this.store(this.map.controlStart + SCRIPT_POSITION, position);
  }

  get eras(): number {
    return this.input(this.map.controlStart + ERAS);
  }

  set eras(eras: number) {
    this.store(this.map.controlStart + ERAS, eras);
  }

  /** Likewise for the results of a process's statements. */
  resultWord(process: number): number {
    return this.logWord + 1 + 2 * process;
  }

  /** Likewise for its last error, which may yet be logged. */
  raisedWord(process: number): number {
    return this.resultWord(process) + 1;
  }

  /** The tables in which runs leave marks for the report. */
  get sightings(): Uint8Array[] {
    const { covered, queues, faults, traps } = this;
    return [covered, queues.started, queues.succeeded, faults.spent, traps.sprung];
  }

  /** Runs `look`, then takes back all that it did. Only the given reporter hears of it. */
  tentatively<T>(look: () => T, hearer: Partial<Reporter> = {}): T {
    this.fingerprint();
    const { high, low, reporter, halted, haltedByBreach, sawAnotherWait } = this;
    const [mark, sightings] = [this.mark(), this.sightings.map((table) => table.slice())];
    this.reporter = { ...silentReporter, ...hearer };
    const seen = look();
    this.restore(mark, high, low);
    this.sightings.forEach((table, i) => table.set(sightings[i]));
    Object.assign(this, { reporter, halted, haltedByBreach, sawAnotherWait });
    return seen;
  }

  private enter(process: number): void {
    this.code.bind(this.bindings);
    this.process = process;
    this.node = this.nodes[process];
    this.processBase = this.bases[process];
    this.nodeBase = this.map.nodeBase(this.node);
    this.stops = this.stopsOf === null ? this.everySite : this.stopsOf[process];
    this.signal = this.trailLength = this.locks.awaited = 0;
    this.fuel = loopTurnsPerStep;
    this.choices = 1;
    this.resuming = this.merging = this.spentFault = this.violated = false;
  }

  private bottom(): number {
    return this.processBase + this.map.stackOffset;
  }

  /** The id of the site where the process stands, or -1 once it has finished. */
  siteOf(process: number): number {
    const top = this.state[this.bases[process] + TOP];
    return top === 0 ? -1 : this.state[top - 1];
  }

  /** The sites of its frames, outermost first. */
  siteIdsOf(process: number, top: number = this.state[this.bases[process] + TOP]): number[] {
    const ids: number[] = [];
    const bottom = this.bases[process] + this.map.stackOffset;
    for (let at = top; at > bottom; at -= this.frameSizes[this.state[at - 1]])
      ids.push(this.state[at - 1]);
    return ids.reverse();
  }

  sitesOf(process: number, top?: number): Site[] {
    return this.siteIdsOf(process, top).map((id) => this.model.sites[id]);
  }

  /** A hash of its calls and its command. */
  placeOf(process: number): number {
    const { state, frameSizes } = this;
    const base = this.bases[process];
    let hash = process + (state[base + QUEUE_POSITION] << 8);
    for (
      let top = state[base + TOP];
      top > base + this.map.stackOffset;
      top -= frameSizes[state[top - 1]]
    )
      hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + state[top - 1];
    return hash | 0;
  }

  /** Whether its next step would spend a fault, which no schedule has to do. */
  awaitsFault(process: number): boolean {
    const site = this.siteOf(process);
    return site >= 0 && this.kinds[site] === FAULT_SITE;
  }

  /** If not, it can move unless it is held. */
  mayWait(process: number): boolean {
    const site = this.siteOf(process);
    return site < 0 || this.kinds[site] >= WAIT_SITE;
  }

  /** Returns false, and changes nothing, if the process cannot move. */
  step(process: number, choice: number): boolean {
    this.enter(process);
    const top = this.state[this.processBase + TOP];
    if (top === 0 || this.traps.isFrozen(process)) return false;
    const mark = this.mark();
    this.choice = choice;
    this.resuming = true;
    if (this.execute(top, null)) return true;
    this.undoTo(mark);
    return false;
  }

  canMove(process: number): boolean {
    const site = this.siteOf(process);
    if (site < 0 || this.kinds[site] < WAIT_SITE) {
      this.enter(process);
      return site >= 0 && !this.traps.isFrozen(process);
    }
    const mark = this.mark();
    const { halted, haltedByBreach } = this;
    this.probing = true;
    // A condition that halts counts as ready, so that taking the step reports it.
    const ready = this.step(process, 0) || this.signal === READY;
    this.probing = false;
    this.halted = halted;
    this.haltedByBreach = haltedByBreach;
    this.undoTo(mark);
    return ready;
  }

  /** The Name of a part of another process's wait event: 0 for its type, 1 for the event. */
  waitEventOf(other: number, part: number): number {
    if (other === this.process || !(other in this.bases) || this.probing) return 0;
    this.inputs.giveUp();
    const { process, trailLength, fuel, choice, choices, merging, depth, hidden, spinlocks } = this;
    const { reporter, spentFault, violated } = this;
    const [trail, marks] = [this.trail.slice(0, trailLength), this.observingMarks.splice(0)];
    this.leaveSections();
    this.reporter = silentReporter;
    const { waitEvent } = statusOf(this, other);
    this.enter(process);
    Object.assign(this, { trailLength, fuel, choice, choices, merging, depth, hidden, spinlocks });
    Object.assign(this, { reporter, spentFault, violated });
    this.trail.set(trail);
    this.observingMarks.push(...marks);
    this.sawAnotherWait = true;
    return this.idOf(waitEvent?.split(":")[part] ?? "");
  }

  /** Runs a function that only looks, as if on the given node. */
  observe(node: number, functionId: number): void {
    this.enter(this.nodes.indexOf(node));
    const mark = this.mark();
    this.beginObserving();
    try {
      this.functions[functionId](0, 0);
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    }
    this.leaveSections();
    this.undoTo(mark);
  }

  private execute(top: number, fresh: GeneratedFunction | null): boolean {
    try {
      return this.dispatch(top, fresh);
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.halted = error.message;
      this.haltedByBreach = error.isBreach;
      this.leaveSections();
      return true;
    }
  }

  /** Resumes the innermost frame, and each caller when its callee has ended, until one pauses. */
  private dispatch(top: number, fresh: GeneratedFunction | null): boolean {
    const { state } = this;
    const bottom = this.bottom();
    let highest = top;
    for (;;) {
      if (fresh === null) {
        const site = state[top - 1];
        top -= this.frameSizes[site];
        // Only the site of an access or a wait asks again whether to pause.
        if (this.kinds[site] === POINT_SITE) this.resuming = false;
        this.result = this.resumers[site](this.resumeCases[site], top);
      } else {
        this.result = fresh(0, top);
        fresh = null;
      }
      this.resuming = false;
      const { signal } = this;
      if (signal === PAUSED) {
        top = this.top;
        if (top > highest) highest = top;
        if (this.traps.arrival === null || this.traps.decide(top)) break;
      } else if (signal === BLOCKED || signal === READY) {
        return false;
      } else if (signal === RESTARTED) {
        this.queues.end();
        this.locks.releaseAll();
        this.rebirth(this.process);
        return true;
      } else if (signal === EXITED || (signal === RAISED && top === bottom)) {
        this.beginExit(signal);
        top = bottom;
        fresh = this.functions[this.model.exit];
      } else if (top === bottom) {
        break;
      }
    }
    this.zero(top, highest - top);
    this.store(this.processBase + TOP, top === bottom ? 0 : top);
    if (this.depth !== 0) this.leaveSections();
    return true;
  }

  private beginExit(signal: number): void {
    if (signal === RAISED) {
      this.reporter.emitError(true, true);
      this.exitCode = 1;
    }
    if (--this.fuel < 0) throw new Halt("the @exit function fails again and again");
    this.reporter.mark("exit", `exits with code ${this.exitCode}`);
    this.traps.leaveInjectionPoint();
    this.leaveSections();
    this.signal = 0;
  }

  private leaveSections(): void {
    this.depth = this.hidden = this.spinlocks = this.observingMarks.length = 0;
    this.postponed.length = 0;
    this.traps.arrival = null;
  }

  private rebirth(process: number): void {
    const start = this.bases[process] - HEADER_WORDS;
    const birth = this.births[process] as Int32Array | undefined;
    if (!birth) throw new Halt("a process exits before its first step");
    const { state, uses } = this;
    if (uses.recording) this.noteOverwritten(start, birth.length);
    for (let i = 0; i < birth.length; i++)
      if (state[start + i] !== birth[i]) this.store(start + i, birth[i]);
  }

  /** A crash in every state meets each process in the same few places, and few of its words differ. */
  private rebirthByTag(process: number): void {
    const { state, map } = this;
    const start = this.bases[process] - HEADER_WORDS;
    const birth = this.births[process];
    const high = (state[map.tagStart + 2 * process] + Math.imul(process, 0x9e3779b1)) | 0;
    const low = state[map.tagStart + 2 * process + 1];
    let known = this.wordsToReset.get(high);
    if (known?.low !== low || known.process !== process) {
      // The header may have changed within this step, so it is always among them.
      const offsets = [...birth.keys()].filter(
        (i) => i < HEADER_WORDS || state[start + i] !== birth[i],
      );
      if (this.wordsToReset.size >= mostKnownResets) this.wordsToReset.clear();
      this.wordsToReset.set(high, (known = { process, low, offsets }));
    }
    for (const i of known.offsets)
      if (state[start + i] !== birth[i]) this.store(start + i, birth[i]);
  }

  raise(level: number, where: number): void {
    if (level < logLevels.ERROR) return;
    this.reporter.raised(where);
    this.mustNotHoldSpinlock("raises an error", where);
    this.depth -= this.spinlocks;
    this.spinlocks = 0;
    this.traps.leaveInjectionPoint();
    if (level === logLevels.ERROR) this.signal = RAISED;
    else this.exit(level === logLevels.FATAL ? 1 : exitCodeOfPanic);
  }

  exit(code: number): void {
    this.exitCode = code;
    this.signal = EXITED;
  }

  endSessions(): void {
    this.queues.endSessions(this.node);
    this.nodes.forEach((node, process) => node === this.node && this.traps.endAll(process));
  }

  /** Whether a reset of the node by `resetter` puts the process back at its entry. */
  diesInReset(process: number, node: number, resetter: number): boolean {
    return (
      this.nodes[process] === node &&
      process !== resetter &&
      this.program.processes[process].role !== "external"
    );
  }

  resetNode(): void {
    const { node } = this;
    this.inputs.giveUp();
    this.note(RESET, node);
    this.eras = afterReset(this.eras, node);
    this.traps.forgetFailures(node);
    for (const [start, words] of this.map.sharedRanges(node)) this.zero(start, words);
    for (let process = 0; process < this.bases.length; process++) {
      if (!this.diesInReset(process, node, this.process)) {
        this.locks.vanish(process, node);
        continue;
      }
      this.queues.finish(process);
      if (this.tagsAreCurrent) this.rebirthByTag(process);
      else this.rebirth(process);
    }
    this.tagsAreCurrent = false;
    this.reporter.mark("reset", "shared memory and all processes are gone");
  }
}
