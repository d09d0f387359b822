import type { Move } from "../../core/program";
import { Findings, type Finding } from "./findings";
import { firstToMove, follow, turnsOf } from "./follow";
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
const mostRepeats = 50;
const mostChangePoints = 5;
const shortestRest = 8;

/**
 * Probabilistic concurrency testing (PCT): the process of highest priority moves, and at a few random
 * moments the one that is moving drops to the lowest. So does one that polls.
 */
export class RandomWalker {
  walks = 0;
  private readonly random: (limit: number) => number;
  private length = 50;

  constructor(
    private readonly space: Space,
    seed: number,
  ) {
    this.random = seededRandom(seed);
  }

  /** Follows the schedules to a random point. */
  private approach(schedules: Move[][], findings: Findings): void {
    const { space } = this;
    const turns = turnsOf(space, schedules);
    follow(space, turns.slice(0, this.random(turns.length + 1)), () => {
      findings.addLatest(space);
      return space.depth <= longestWalk;
    });
    if (space.depth > 0 && !space.goesOn) space.back();
  }

  /**
   * One run to the end, or for `limit` transitions. It goes on after a breach. With `near`, it begins as
   * those schedules do.
   */
  walk(limit: number, near?: Move[][]): Finding[] {
    const { space, random } = this;
    const { m } = space;
    const order: number[] = [];
    for (let process = 0; process < space.script; process++)
      order.splice(random(process + 1), 0, process);
    const findings = new Findings();
    space.rewind();
    if (near) this.approach(near, findings);
    const [start, ahead] = [space.depth, Math.max(this.length - space.depth, shortestRest)];
    const changes = new Set(
      Array.from({ length: 1 + (this.walks++ % mostChangePoints) }, () => start + random(ahead)),
    );
    const faultFrom = start + random(ahead + (ahead >> 2));
    let repeats = 0;
    const mayFault = m.model.faultKinds.length > 0;
    do {
      const choice = random(4) === 0 ? random(720) : 0;
      let actor =
        mayFault && space.depth >= faultFrom ? firstToMove(space, order, true) : space.script;
      if (actor === space.script) actor = firstToMove(space, order);
      const chooses = actor !== space.script && m.model.sites[m.siteOf(actor)].kind === "choice";
      space.take(actor, chooses ? choice : 0);
      findings.addLatest(space);
      const polls = space.depth > this.length && space.kernel.calls.wasHereBefore();
      if (polls && ++repeats > mostRepeats) break;
      if ((changes.has(space.depth) || polls) && actor !== space.script)
        order.push(...order.splice(order.indexOf(actor), 1));
    } while (space.goesOn && space.depth < Math.min(limit, longestWalk));
    if (repeats === 0) this.length = Math.ceil((this.length + space.depth) / 2);
    return [...findings.values()];
  }
}
