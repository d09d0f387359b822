import type { VisitedSet } from "./visited-set";
import { OpenCycles } from "./open-cycles";
import { EVERYONE, NOBODY, Reduction } from "./reduction";
import { SuccessorFilter } from "./successor-filter";
import type { Findings } from "./findings";
import type { Space } from "./space";
import { atLeast } from "./words";

// Per state on the path: how far the trial of its actors has got.
const NEXT = 0;
const END = 1;
const CHOICE = 2;
const CHOICES = 3;
const FLAGS = 4;
const VISIT = 5;
/** The earliest visit that it is known to lead back to; above its own if it is on no cycle. */
const LOWLINK = 6;
/** The depth of the previous state on the path in the same bucket of `onPath`, or -1. */
const COLLIDER = 7;
const FRAME_WORDS = 8;

/** Something moved that had to, so the script cannot go on from here. */
const MOVED = 1;
/** Every process is among the actors. */
const FULL = 2;
/** Its cycles can be left without spending a fault. */
const LEAVES = 4;

const BUCKET_MASK = 0xfff;

/**
 * Depth-first search of every state. A state enters `finished` only once all its successors have, so
 * several threads can share that set, each from the root and in its own order.
 */
export class Search {
  done = false;
  /** Whether it met a cycle that only an unfair scheduler would stay in. */
  metUnfairCycle = false;
  /** Called after each transition that may have something to report. */
  onEvent: (() => void) | null = null;
  private readonly cycles = new OpenCycles();
  private visits = 0;
  private readonly reduction: Reduction | null;
  private readonly filter: SuccessorFilter | null;
  private frames = new Int32Array(FRAME_WORDS * 256);
  /** Per state on the path, room for every process and the script. */
  private actors = new Int32Array(4096);
  /** By a few bits of a fingerprint, the depth of the last state on the path that has them, or -1. */
  private readonly onPath = new Int32Array(BUCKET_MASK + 1);

  /** `order` tells apart the threads of one search. Any but the first leaves spins to the first. */
  constructor(
    private readonly space: Space,
    private readonly finished: VisitedSet,
    private readonly order: number,
    private readonly findings: Findings,
  ) {
    this.reduction = space.learner && new Reduction(space, finished);
    this.filter = space.learner ? null : new SuccessorFilter(space, finished);
    this.restart();
  }

  /** After someone else has used the space. Only the work on the current path is lost. */
  restart(): void {
    this.space.rewind();
    this.onPath.fill(-1);
    this.cycles.close(0);
    this.open();
  }

  /** The states that it has entered and not finished. */
  get unfinished(): number {
    return this.space.depth + this.cycles.size;
  }

  /** Goes on for at most so many more attempts at a transition. */
  run(attempts: number): void {
    const { space, reduction, finished } = this;
    const { m, outcome } = space;
    while (attempts-- > 0 && !this.done) {
      const { frames } = this;
      const { depth } = space;
      const at = depth * FRAME_WORDS;
      if (frames[at + NEXT] === frames[at + END]) {
        this.exhausted(at);
        continue;
      }
      const actor = this.actors[frames[at + NEXT]];
      const moved = space.approach(actor, frames[at + CHOICE]);
      if (moved && outcome.choices > frames[at + CHOICES]) frames[at + CHOICES] = outcome.choices;
      if (++frames[at + CHOICE] >= frames[at + CHOICES]) {
        frames[at + NEXT]++;
        frames[at + CHOICE] = frames[at + CHOICES] = 0;
      }
      if (reduction !== null && actor !== space.script)
        reduction.noteTried(depth, outcome.footprint);
      if (!moved) {
        if (reduction !== null && outcome.awaited !== 0) this.addHolder(depth, outcome.awaited);
        continue;
      }
      const mandatory = !outcome.optional;
      if (mandatory) frames[at + FLAGS] |= MOVED;
      if (space.eventful) {
        this.findings.addLatest(space);
        this.done = this.findings.suffice;
        this.onEvent?.();
        if (this.done) return;
      }
      if (!space.goesOn) {
        // What the others could have done after a dead end has not been seen.
        if (actor !== space.script && reduction !== null) this.addEveryone(depth);
      } else if (!(reduction === null ? finished.has(m.high, m.low) : reduction.recall())) {
        space.arrive();
        const earlier = this.earlierVisit();
        if (earlier < 0) this.open();
        else {
          frames[at + LOWLINK] = Math.min(frames[at + LOWLINK], earlier);
          for (let process = 0; process < space.script; process++)
            space.learner?.notePolling(process);
          space.back();
        }
        continue;
      }
      if (mandatory) frames[at + FLAGS] |= LEAVES;
      space.back();
    }
  }

  /** The visit of an unfinished state that is the current one, or -1. */
  private earlierVisit(): number {
    const { space } = this;
    const { m } = space;
    let depth = this.onPath[m.low & BUCKET_MASK];
    while (depth >= 0 && !space.wasHereAt(depth))
      depth = this.frames[depth * FRAME_WORDS + COLLIDER];
    return depth < 0
      ? this.cycles.visitOf(m.high, m.low)
      : this.frames[depth * FRAME_WORDS + VISIT];
  }

  private open(): void {
    const { space, reduction, filter, order } = this;
    const { depth, script } = space;
    const at = depth * FRAME_WORDS;
    const start = depth * (script + 1);
    if (at + FRAME_WORDS > this.frames.length) this.frames = atLeast(this.frames, at + FRAME_WORDS);
    if (start + script >= this.actors.length)
      this.actors = atLeast(this.actors, start + script + 1);
    const { frames, actors } = this;
    const seed = reduction === null ? EVERYONE : reduction.enter(order);
    frames[at + NEXT] = start;
    frames[at + VISIT] = this.visits++;
    frames[at + LOWLINK] = this.visits;
    frames[at + CHOICE] = frames[at + CHOICES] = 0;
    frames[at + FLAGS] = seed === EVERYONE ? FULL : 0;
    frames[at + END] = start + (seed === EVERYONE ? script : 1);
    if (seed !== EVERYONE) actors[start] = seed;
    else if (order === 0) for (let i = 0; i < script; i++) actors[start + i] = i;
    else {
      // The second thread goes backwards, and further ones from a place that depends on the state.
      const last = order === 1 ? 0 : (Math.imul(space.m.high, 2 * order + 1) >>> 8) % script;
      for (let i = 0; i < script; i++) actors[start + i] = (last + script - 1 - i) % script;
    }
    if (filter !== null) {
      frames[at + END] = filter.apply(actors, start, start + script);
      if (filter.metFinished) frames[at + FLAGS] |= MOVED | LEAVES;
    }
    frames[at + COLLIDER] = this.onPath[space.m.low & BUCKET_MASK];
    this.onPath[space.m.low & BUCKET_MASK] = depth;
  }

  private isActor(depth: number, process: number): boolean {
    const end = this.frames[depth * FRAME_WORDS + END];
    for (let i = depth * (this.space.script + 1); i < end; i++)
      if (this.actors[i] === process) return true;
    return false;
  }

  private add(depth: number, actor: number): void {
    this.actors[this.frames[depth * FRAME_WORDS + END]++] = actor;
  }

  private addEveryone(depth: number): void {
    this.frames[depth * FRAME_WORDS + FLAGS] |= FULL;
    for (let process = 0; process < this.space.script; process++)
      if (!this.isActor(depth, process)) this.add(depth, process);
  }

  /** One holder among the actors keeps the lock taken while only the others move. */
  private addHolder(depth: number, lock: number): void {
    let holder = -1;
    for (let process = 0; process < this.space.script; process++) {
      if (!this.space.m.locks.holds(process, lock)) continue;
      if (this.isActor(depth, process)) return;
      holder = process;
    }
    if (holder >= 0) this.add(depth, holder);
  }

  private exhausted(at: number): void {
    const { space, frames, reduction } = this;
    const { depth } = space;
    const flags = frames[at + FLAGS];
    const onCycle = frames[at + LOWLINK] <= frames[at + VISIT];
    if ((flags & FULL) === 0) {
      // On a cycle the future is not known yet, and the others could be left waiting for ever.
      const next =
        onCycle || (flags & MOVED) === 0
          ? EVERYONE
          : reduction!.nextMember(this.actors, depth * (space.script + 1), frames[at + END]);
      if (next === EVERYONE) return this.addEveryone(depth);
      if (next !== NOBODY) return this.add(depth, next);
    }
    if ((flags & MOVED) === 0) {
      this.add(depth, space.script);
    } else if (frames[at + LOWLINK] === frames[at + VISIT] && (flags & LEAVES) === 0) {
      this.judgeClosedCycle(at);
    } else {
      this.leave(at);
    }
  }

  /** Unless the processes spin, they wait for one that is held, and the script goes on. */
  private judgeClosedCycle(at: number): void {
    const { space } = this;
    this.frames[at + FLAGS] |= LEAVES;
    const spin = this.order === 0 ? space.spinAhead() : null;
    if (spin) this.findings.add([spin]);
    else if (this.order === 0) this.add(space.depth, space.script);
    this.done = this.order !== 0 || this.findings.suffice;
  }

  private leave(at: number): void {
    const { space, frames, reduction } = this;
    const { m, depth } = space;
    const visit = frames[at + VISIT];
    const lowlink = frames[at + LOWLINK];
    const parent = at - FRAME_WORDS;
    if (lowlink < visit) {
      this.cycles.add({ high: m.high, low: m.low, visit });
      frames[parent + LOWLINK] = Math.min(frames[parent + LOWLINK], lowlink);
      frames[parent + FLAGS] |= frames[at + FLAGS] & LEAVES;
    } else {
      this.finish(m.high, m.low);
      if (lowlink === visit) {
        this.metUnfairCycle = true;
        for (const { high, low } of this.cycles.close(visit)) this.finish(high, low);
      }
      if (depth > 0 && !space.wasOptional(depth - 1)) frames[parent + FLAGS] |= LEAVES;
    }
    reduction?.leave();
    this.onPath[m.low & BUCKET_MASK] = frames[at + COLLIDER];
    if (depth === 0) this.done = true;
    else space.back();
  }

  /** The state shares the future of the current one. */
  private finish(high: number, low: number): void {
    if (this.reduction === null) this.finished.add(high, low);
    else this.reduction.finish(high, low);
  }
}
