import type { Move } from "../../core/program";
import { Findings, type Finding } from "./findings";
import { follow, turnsOf } from "./follow";
import type { Space } from "./space";

/** Mulberry32: small, and the same on every host. Returns a number from 0 to below `limit`. */
export function seededRandom(seed: number): (limit: number) => number {
  return (limit) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let word = Math.imul(seed ^ (seed >>> 15), seed | 1);
    word ^= word + Math.imul(word ^ (word >>> 7), word | 61);
    return Math.floor((((word ^ (word >>> 14)) >>> 0) / 2 ** 32) * limit);
  };
}

const longestWalk = 5000;
const mostChangePoints = 5;

/** Takes the kernel's random runs. */
export class RandomWalker {
  walks = 0;
  private readonly random: (limit: number) => number;
  private length = 50;
  /** The moves of the schedules that it was last to stay near, for as long as steps end where they did. */
  private guide: { near: Move[][]; stopsOf: unknown; moves: number[] } | null = null;

  constructor(
    private readonly space: Space,
    seed: number,
  ) {
    this.random = seededRandom(seed);
  }

  /** An actor and a choice for each transition. */
  private movesOf(near: Move[][], findings: Findings): number[] {
    const { space, guide } = this;
    const { stopsOf } = space.m;
    if (guide?.near === near && guide.stopsOf === stopsOf) return guide.moves;
    follow(space, turnsOf(space, near), () => {
      findings.addLatest(space);
      return space.depth <= longestWalk;
    });
    if (space.depth > 0 && !space.goesOn) space.back();
    return (this.guide = { near, stopsOf, moves: space.path.moves }).moves;
  }

  /**
   * One run to the end, or for `limit` transitions. It goes on after a breach. With `near`, it begins as
   * those schedules do.
   */
  walk(limit: number, near?: Move[][]): Finding[] {
    const { space, random } = this;
    const findings = new Findings();
    const moves = near ? this.movesOf(near, findings) : [];
    const lead = random(moves.length / 2 + 1);
    const changes = 1 + (this.walks++ % mostChangePoints);
    space.rewind();
    const polled = space.drive({ review: () => findings.addLatest(space) }, (calls) => {
      for (let i = 0; i < lead; i++) if (!calls.take(moves[2 * i], moves[2 * i + 1])) break;
      return calls.walk(random(2 ** 32), changes, this.length, Math.min(limit, longestWalk));
    });
    if (!polled) this.length = Math.ceil((this.length + space.depth) / 2);
    return [...findings.values()];
  }
}
