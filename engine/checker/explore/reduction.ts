import type { Action, Actions } from "./actions";
import type { Learner } from "./learner";
import type { VisitedSet } from "./visited-set";
import { Places } from "./places";
import { Seeds } from "./seeds";
import type { Space } from "./space";
import { atLeast } from "./words";

export const NOBODY = -1;
export const EVERYONE = -2;

/**
 * Dynamic partial-order reduction with stored states. A state's future is the set of actions that
 * can follow it. The search moves one process, and then another only if that one's share of the
 * future has a rival of an action already tried here. The processes tried form a persistent set:
 * whatever the rest can do alone commutes with their steps, and so has been met after them.
 */
export class Reduction {
  private readonly learner: Learner;
  private readonly actions: Actions;
  private readonly seeds: Seeds;
  private readonly places: Places;
  private readonly stride: number;
  /** Per state on the path, its future as far as it is known. */
  private futures: Int32Array<ArrayBuffer>;
  /** The ids of the actions tried in the states on the path, and where each state's begin. */
  private tried = new Int32Array(1024);
  private triedFrom = new Int32Array(256);
  private triedLength = 0;
  private lastTried = 0;

  constructor(
    private readonly space: Space,
    private readonly finished: VisitedSet,
  ) {
    this.learner = space.learner!;
    this.actions = this.learner.actions;
    this.stride = this.actions.capacity;
    this.futures = new Int32Array(this.triedFrom.length * this.stride);
    this.places = new Places(space);
    this.seeds = new Seeds(space, this.places);
  }

  /** Enters a state, and returns the process to try first. */
  enter(order: number): number {
    const { depth } = this.space;
    if (depth === this.triedFrom.length) this.deepen();
    if (depth === 0) {
      this.triedLength = 0;
      this.futures.fill(0);
    }
    this.places.enter(this.lastTried);
    this.triedFrom[depth] = this.triedLength;
    const seed = this.seeds.choose(order);
    return seed < 0 ? EVERYONE : seed;
  }

  private deepen(): void {
    this.triedFrom = atLeast(this.triedFrom, this.triedFrom.length + 1);
    this.futures = atLeast(this.futures, this.triedFrom.length * this.stride);
  }

  noteTried(depth: number, footprint: number): void {
    const id = (this.lastTried = this.learner.actionOf(footprint));
    if (this.triedLength === this.tried.length)
      this.tried = atLeast(this.tried, this.triedLength + 1);
    this.tried[this.triedLength++] = id;
    if (id < 32 * this.stride) this.futures[depth * this.stride + (id >> 5)] |= 1 << id;
  }

  /** Whether the state just reached is finished. If so, its future joins that of the one before. */
  recall(): boolean {
    const { space, actions } = this;
    const { m } = space;
    const words = this.finished.recall(
      m.high,
      m.low,
      this.futures,
      (space.depth - 1) * this.stride,
    );
    // Another thread may have met actions that this one has yet to hear of.
    if (
      words >= 0 &&
      this.learner.log !== null &&
      this.outruns(space.depth - 1, Math.max(words, actions.words))
    )
      this.learner.catchUp();
    return words >= 0;
  }

  private outruns(depth: number, words: number): boolean {
    const known = this.actions.all.length;
    if (words > (known + 31) >> 5) return true;
    return known % 32 !== 0 && this.futures[depth * this.stride + words - 1] >>> (known % 32) !== 0;
  }

  private threatens(process: number, { rivals }: Action): boolean {
    const { futures, actions } = this;
    const own = actions.ofProcess[process];
    const at = this.space.depth * this.stride;
    for (let i = 0, { words } = actions; i < words; i++)
      if ((futures[at + i] & rivals[i] & own[i]) !== 0) return true;
    return false;
  }

  /** A process that has to be tried here too, after `members[start]` to `members[end - 1]`. */
  nextMember(members: Int32Array, start: number, end: number): number {
    const { space, futures, actions } = this;
    const at = space.depth * this.stride;
    const from = this.triedFrom[space.depth];
    for (let t = from; t < this.triedLength; t++) {
      const { rivals, resets, blocked, process } = actions.all[this.tried[t]];
      if (resets.length > 0) return EVERYONE;
      for (let i = 0, { words } = actions; i < words; i++) {
        let threats =
          futures[at + i] & (blocked ? rivals[i] | this.revivers(process, from, i) : rivals[i]);
        for (let member = start; threats !== 0 && member < end; member++)
          threats &= ~actions.ofProcess[members[member]][i];
        if (threats !== 0) return actions.all[32 * i + 31 - Math.clz32(threats)].process;
      }
    }
    return NOBODY;
  }

  /**
   * A word of the set of resets after which a blocked process starts afresh, and could do anything. A
   * reset that also ends the process that has moved first is no threat: it can as well follow that move.
   */
  private revivers(process: number, firstTried: number, word: number): number {
    const { killers, all } = this.actions;
    const first = all[this.tried[firstTried]];
    return killers[process][word] & (first.blocked ? ~0 : ~killers[first.process][word]);
  }

  /** Gives a state the future of the current one. */
  finish(high: number, low: number): void {
    const { futures, space, stride, actions } = this;
    this.finished.remember(high, low, futures, space.depth * stride, actions.words);
  }

  private noteThreats(from: number): void {
    const { all } = this.actions;
    const { movers } = this.learner;
    for (let t = from; t < this.triedLength; t++) {
      const action = all[this.tried[t]];
      for (const other of movers)
        if (other !== action.process)
          this.seeds.note(action.process, other, this.threatens(other, action));
    }
  }

  /** Call it in the state itself, once all that it needs has been tried. */
  leave(): void {
    const { space, futures, stride, actions } = this;
    const { depth } = space;
    const { words } = actions;
    const at = depth * stride;
    const from = this.triedFrom[depth];
    if (this.seeds.review(this.triedLength - from)) this.noteThreats(from);
    this.triedLength = from;
    this.places.leave();
    for (let i = at; depth > 0 && i < at + words; i++) {
      futures[i - stride] |= futures[i];
      futures[i] = 0;
    }
  }
}
