import type { Places } from "./places";
import type { Space } from "./space";
import { atLeast } from "./words";

// A guess is one more than its seed, and whether no other process is expected to follow.
const SEED_BITS = 0x7fff;
const ALONE = 0x8000;
/** On the path, marks a guess that was taken over from an earlier state. */
const REUSED = 0x10000;

const THREAT_BITS = 18;
const GUESS_BITS = 16;
/** A seed that others have to follow is weighed again after so many uses, in case a better one has turned up. */
const usesPerWeighing = 8;
/** A threat is expected until it has failed to come so many times. */
const memoryOfThreats = 4;

/**
 * Guesses which process to move first so that few others have to follow, from which places have
 * threatened which before. A poor guess costs states and nothing else.
 */
export class Seeds {
  /** Per state on the path, its guess. */
  private levels = new Int32Array(256);
  private readonly threats = new Uint8Array(1 << THREAT_BITS);
  /** By a control state's high bits: its low 16, then its guess. */
  private readonly guesses = new Int32Array(1 << GUESS_BITS);
  private readonly members: Int32Array;
  private reuses = 0;

  constructor(
    private readonly space: Space,
    private readonly places: Places,
  ) {
    this.members = new Int32Array(space.script);
  }

  /** For the state just entered. Returns -1 if no process seems to have to move. */
  choose(order: number): number {
    const { space } = this;
    const { m, depth } = space;
    const { controlState } = this.places;
    if (depth === this.levels.length) this.levels = atLeast(this.levels, depth + 1);
    const guess = this.guesses[controlState >>> (32 - GUESS_BITS)];
    const seed = (guess & SEED_BITS) - 1;
    if (
      seed < 0 ||
      guess >>> 16 !== (controlState & 0xffff) ||
      ((guess & ALONE) === 0 && ++this.reuses % usesPerWeighing === 0) ||
      (m.mayWait(seed) && (m.awaitsFault(seed) || !space.canMove(seed)))
    )
      return this.weigh(order);
    this.levels[depth] = (guess & (SEED_BITS | ALONE)) | REUSED;
    return seed;
  }

  /** Call it on leaving a state. Returns whether it should be told of the threats there. */
  review(attempts: number): boolean {
    const guess = this.levels[this.space.depth];
    const wrong = (guess & ALONE) !== 0 && attempts > 1;
    if ((guess & REUSED) !== 0 && !wrong) return false;
    const { controlState } = this.places;
    this.guesses[controlState >>> (32 - GUESS_BITS)] = wrong ? 0 : (controlState << 16) | guess;
    return true;
  }

  /** In the current state, whether `other` turned out to threaten the next step of `process`. */
  note(process: number, other: number, threatens: boolean): void {
    const slot = this.slot(process, other);
    this.threats[slot] = threatens ? memoryOfThreats : Math.max(0, this.threats[slot] - 1);
  }

  private weigh(order: number): number {
    const { space, levels } = this;
    const { movers } = space.learner!;
    const count = movers.length;
    let best = -1;
    let least = count + 1;
    for (let i = 0; i < count && least > 1; i++) {
      const process = movers[order === 0 ? i : (order * (count - 1) + count - i) % count];
      if (space.m.awaitsFault(process) || !space.canMove(process)) continue;
      const cost = this.cost(process, least);
      if (cost >= least) continue;
      best = process;
      least = cost;
    }
    levels[space.depth] = (best + 1) | (least === 1 ? ALONE : 0);
    return best;
  }

  /** How many processes would have to be tried with this one, counted up to `limit`. */
  private cost(seed: number, limit: number): number {
    const { members, threats } = this;
    const { movers } = this.space.learner!;
    let size = 1;
    members[0] = seed;
    for (let next = 0; next < size; next++) {
      for (let index = 0; index < movers.length; index++) {
        const other = movers[index];
        if (threats[this.slot(members[next], other)] === 0) continue;
        let known = false;
        for (let i = 0; i < size; i++) known ||= members[i] === other;
        if (known) continue;
        members[size++] = other;
        if (size >= limit) return limit;
      }
    }
    return size;
  }

  private slot(process: number, other: number): number {
    const { of } = this.places;
    const pair = (Math.imul(of[process], 0x9e3779b1) + of[other]) | 0;
    return Math.imul(pair, 0x85ebca6b) >>> (32 - THREAT_BITS);
  }
}
