import type { Threads } from "../../core/assets";
import type { CompiledModel } from "../compiler/compile";
import type { Program } from "../../core/program";
import type { VisitedSet, VisitedMemory } from "./visited-set";
import type { Knowledge } from "./learner";
import type { Findings } from "./findings";
import { SharedLog } from "./shared-log";
import type { Space } from "./space";

export type { Threads };

/** What the searches that follow are of. */
export interface Subject {
  model: CompiledModel;
  program: Program;
  reductions: boolean;
}

export interface SearchSetup {
  order: number;
  /** Null in a search without reductions. */
  learning: { knowledge: Knowledge; log: Int32Array; unread: Uint8Array } | null;
  /** Shared copies of `Machine.sightings`. */
  sightings: Uint8Array[];
  /** A `SharedLog` of paths that the first thread has to follow, each after its number of breaches. */
  reports: Int32Array;
  control: Int32Array;
}

/** Without a setup, the search of the last one goes on in new memory. */
export interface Assignment {
  setup: SearchSetup | null;
  memory: VisitedMemory;
  /** The thread works for as long as `control[SHIFT]` has this value. */
  shift: number;
}

/** Null ends the searches of a subject, and lets the thread free its memory. */
export type Message = Subject | Assignment | null;

// The words of `control`.
export const SHIFT = 0;
export const AT_WORK = 1;
/** A thread has learnt something that the footprints do not show, and that invalidates the search. */
export const INVALIDATED = 2;
export const THOUSANDS_OF_TRANSITIONS = 3;
export const MET_CYCLE = 4;
/** Of the states that the threads have finished. */
export const THOUSANDS_UNSTORED = 5;
const controlWords = 6;
/** A thread that runs out of heap never says that it has stopped. */
const patienceMilliseconds = 10_000;

export const attemptsPerSlice = 1 << 12;

function sharedCopy(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

export function mergeSightings(from: Uint8Array[], into: Uint8Array[]): void {
  from.forEach((table, i) => table.forEach((seen, at) => seen && (into[i][at] = seen)));
}

/** Without its functions, which only the first thread calls. */
function portable(program: Program): Program {
  return JSON.parse(JSON.stringify(program)) as Program;
}

/** The other threads of one search, as its first thread sees them. */
export class Team {
  /** Whether a thread has died or gone wrong. The search must then be repeated without the team. */
  failed = false;
  private readonly control = new Int32Array(new SharedArrayBuffer(4 * controlWords));
  private readonly sightings: Uint8Array[];
  private readonly reports = new SharedLog();

  constructor(
    private readonly threads: Threads,
    private readonly space: Space,
    private readonly finished: VisitedSet,
  ) {
    const { m, learner } = space;
    const { control } = this;
    const sightings = (this.sightings = m.sightings.map(sharedCopy));
    m.unread = sharedCopy(m.unread);
    if (learner) learner.log = new SharedLog();
    const learning = learner && {
      knowledge: learner.knowledge,
      log: learner.log!.data,
      unread: m.unread,
    };
    const setup = { learning, sightings, control };
    this.assign((order) => ({ ...setup, order, reports: this.reports.data }));
  }

  /** Starts one thread while a core is idle, in case the search turns out to be large. */
  static prepare(threads: Threads): void {
    threads.post(0, null);
  }

  /** Starts the threads and shows them the race, which takes them a while. Call it before any team. */
  static rouse(threads: Threads, { m, learner }: Space): void {
    const subject: Subject = {
      model: m.model,
      program: portable(m.program),
      reductions: learner !== null,
    };
    for (let thread = 0; thread < threads.count; thread++) threads.post(thread, subject);
  }

  static release(threads: Threads): void {
    for (let thread = 0; thread < threads.count; thread++) threads.post(thread, null);
  }

  private assign(setupFor: (order: number) => SearchSetup | null): void {
    const [{ memory }, shift] = [this.finished, Atomics.load(this.control, SHIFT)];
    for (let thread = 0; thread < this.threads.count; thread++)
      this.threads.post(thread, { setup: setupFor(thread + 1), memory, shift });
  }

  get invalidated(): boolean {
    return this.failed || Atomics.load(this.control, INVALIDATED) !== 0;
  }

  get unstored(): number {
    return 1000 * Atomics.load(this.control, THOUSANDS_UNSTORED);
  }

  get metUnfairCycle(): boolean {
    return this.control[MET_CYCLE] !== 0;
  }

  /** Sees for itself what the other threads have met. Returns whether that has moved the space. */
  followReports(findings: Findings): boolean {
    const { reports, space } = this;
    const any = reports.hasNext;
    while (reports.hasNext && !this.failed) {
      const [breaches, ...path] = reports.next();
      space.rewind();
      for (let i = 0; i < path.length; i += 2) this.failed ||= !space.take(path[i], path[i + 1]);
      this.failed ||= space.breaches.length < breaches;
      findings.addLatest(space);
    }
    return any;
  }

  /** Returns once no thread touches the shared memory, or the team has failed. */
  pause(): void {
    const { control } = this;
    Atomics.add(control, SHIFT, 1);
    for (let busy; !this.failed && (busy = Atomics.load(control, AT_WORK)) > 0;)
      this.failed = Atomics.wait(control, AT_WORK, busy, patienceMilliseconds) === "timed-out";
  }

  resume(): void {
    this.assign(() => null);
  }

  /** Takes in all that the threads have seen. */
  dismiss(): void {
    const { m, learner } = this.space;
    this.pause();
    m.unread = m.unread.slice();
    // Another thread's late read makes this one's known steps stale too.
    if (this.invalidated) m.lateReads++;
    learner?.catchUp();
    if (learner) learner.log = null;
    mergeSightings(this.sightings, m.sightings);
    this.space.transitions += 1000 * this.control[THOUSANDS_OF_TRANSITIONS];
  }
}
