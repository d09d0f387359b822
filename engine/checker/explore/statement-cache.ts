import type { Machine } from "../machine/machine";
import { WordUses } from "../machine/word-uses";
import type { Breach } from "./findings";
import { TailCache } from "./tail-cache";

/** What running one of the script's operations to rest did. */
interface Effect {
  reads: number[];
  /** Pairs of address and length: the words that it overwrote unseen. */
  cleared: number[];
  /** Pairs of address and value, to be stored once those are cleared. */
  stores: Int32Array;
  breaches: Breach[];
}

const mostWords = 1 << 22;

/**
 * End states that the steps after a race tell apart mostly differ for only one or two of those steps.
 * The others are run once, and their effects repeated.
 */
export class StatementCache {
  /** By the script's position. */
  private readonly known = new Map<number, TailCache<Effect>>();
  private readonly uses: WordUses;
  private words = 0;

  constructor(private readonly m: Machine) {
    this.uses = new WordUses(m.map.words);
  }

  /** Has the effect of `settle`, which returns its breaches. Call it within `m.runAlone`. */
  run(settle: () => Breach[]): Breach[] {
    const { m, known } = this;
    if (this.words > mostWords) {
      known.clear();
      this.words = 0;
    }
    if (!known.has(m.scriptPosition)) known.set(m.scriptPosition, new TailCache(m));
    const cache = known.get(m.scriptPosition)!;
    let effect = cache.find();
    if (!effect) {
      effect = this.watch(settle);
      this.words += effect.reads.length + effect.cleared.length + effect.stores.length;
      if (m.halted === null) cache.remember(effect, effect.reads);
    }
    const { reads, cleared, stores } = effect;
    for (const address of reads) m.peek(address);
    for (let i = 0; i < cleared.length; i += 2) m.zero(cleared[i], cleared[i + 1]);
    for (let i = 0; i < stores.length; i += 2) m.store(stores[i], stores[i + 1]);
    return effect.breaches;
  }

  /** Runs it, and takes it back. */
  private watch(settle: () => Breach[]): Effect {
    const { m, uses } = this;
    const { state, uses: outer } = m;
    const mark = m.mark();
    m.uses = uses;
    uses.begin();
    const breaches = settle();
    const reads = uses.reads.slice();
    const cleared = uses.overwritten();
    const stores: number[] = [];
    for (const address of reads) stores.push(address, state[address]);
    for (let i = 0; i < cleared.length; i += 2)
      for (let at = cleared[i]; at < cleared[i] + cleared[i + 1]; at++)
        if (state[at] !== 0) stores.push(at, state[at]);
    // Within `runAlone`, fingerprints are only compared with each other.
    m.restore(mark, m.high, m.low);
    m.uses = outer;
    return { reads, cleared, stores: Int32Array.from(stores), breaches };
  }
}
