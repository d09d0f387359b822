import { HEADER_WORDS, TOP } from "../machine/address-map";
import type { Machine } from "../machine/machine";
import { Hasher } from "./hasher";

/**
 * What the script does after its last race is decided by the words that it reads, and many end states
 * agree on those. So it runs once for each such class.
 */
export class TailCache<Outcome> {
  /** Every variable that some tail has read, in the order in which they first were. */
  readonly reads: number[] = [];
  private readonly isRead = new Set<number>();
  /** The lengths that `reads` has had, and the outcomes that were stored at each. */
  private readonly generations: { length: number; outcomes: Map<string, Outcome> }[] = [];
  private readonly hasher = new Hasher();

  constructor(private readonly m: Machine) {}

  /** Calls `visit` with each generation's key for the current state, until it returns something. */
  private eachKey(visit: (key: string, generation: number) => Outcome | void): Outcome | void {
    const { state, map, program } = this.m;
    const hasher = this.hasher.begin(0);
    for (let at = map.controlStart; at < map.processStart; at++) hasher.add(state[at]);
    for (let process = 0; process < program.processes.length; process++) {
      const base = map.processBase(process);
      for (let at = base - HEADER_WORDS; at < base; at++) hasher.add(state[at]);
      for (let at = base + map.stackOffset; at < state[base + TOP]; at++) hasher.add(state[at]);
    }
    let hashed = 0;
    for (const [generation, { length }] of this.generations.entries()) {
      for (; hashed < length; hashed++) hasher.add(state[this.reads[hashed]]);
      const outcome = visit(`${hasher.high} ${hasher.low}`, generation);
      if (outcome) return outcome;
    }
  }

  find(): Outcome | void {
    return this.eachKey((key, generation) => this.generations[generation].outcomes.get(key));
  }

  /** Call it in the state from which the tail ran, with what it read. */
  remember(outcome: Outcome, addresses: number[]): void {
    const { generations, reads, isRead, m } = this;
    for (const address of addresses) {
      if (isRead.has(address) || !m.map.isVariable(address)) continue;
      isRead.add(address);
      reads.push(address);
    }
    if (generations.at(-1)?.length !== reads.length)
      generations.push({ length: reads.length, outcomes: new Map() });
    this.eachKey((key, generation) => {
      if (generation === generations.length - 1) generations[generation].outcomes.set(key, outcome);
    });
  }
}
