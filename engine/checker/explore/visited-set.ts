const STATES = 0;
const FUTURE_WORDS = 1;

/** Memory that several threads may share. */
export interface VisitedMemory {
  table: Int32Array;
  /** Sets of actions, each after its length. Null in a search without reductions. */
  futures: Int32Array | null;
  counts: Int32Array;
}

/** Too few for any search. Growing at once spares V8 from dropping optimised code when it grows later. */
const initialEntries = 1 << 10;
/** What the smallest search needs, whatever the limit. */
const leastBytes = 1 << 21;
const fullTable = 0.85;
const recentFutures = 1 << 13;
/** A thread claims this many words of `futures` at a time. */
const chunk = 1 << 14;

function allocate(words: number, shared: boolean): Int32Array {
  return new Int32Array(shared ? new SharedArrayBuffer(4 * words) : new ArrayBuffer(4 * words));
}

/**
 * The states whose successors have all been searched, by their 64-bit fingerprints, and with reductions
 * the set of actions that can follow each.
 *
 * Threads add entries without a lock. Two may overwrite each other, which costs a repeated visit. The
 * high word is mixed with the future's address, so an entry that is torn between them matches nothing.
 */
export class VisitedSet {
  private table!: Int32Array;
  private futures!: Int32Array | null;
  private counts!: Int32Array;
  private stride = 2;
  private mask = 0;
  private uncounted = 0;
  /** Keeps the compiler from dropping a prefetch. */
  private fetched = 0;
  private free = 0;
  private chunkEnd = 0;
  /** Pairs of a hash, and where a future with that hash stands. Few, so that they stay in the cache. */
  private readonly recent = new Int32Array(2 * recentFutures);

  constructor(memory: VisitedMemory) {
    this.memory = memory;
  }

  static empty(withFutures: boolean, shared: boolean): VisitedSet {
    return new VisitedSet({
      table: allocate(initialEntries * (withFutures ? 3 : 2), shared),
      futures: withFutures ? allocate(chunk, shared) : null,
      counts: allocate(2, shared),
    });
  }

  /** For another search. No other thread may be at work. */
  cleared(): VisitedSet {
    this.table.fill(0);
    this.counts.fill(0);
    return new VisitedSet(this.memory);
  }

  get memory(): VisitedMemory {
    return { table: this.table, futures: this.futures, counts: this.counts };
  }

  set memory({ table, futures, counts }: VisitedMemory) {
    [this.table, this.futures, this.counts] = [table, futures, counts];
    this.stride = futures ? 3 : 2;
    this.mask = ((table.length / this.stride) | 0) - 1;
  }

  /** Those of all threads, as far as they have published them. */
  get states(): number {
    this.publishCount();
    return Atomics.load(this.counts, STATES);
  }

  publishCount(): void {
    Atomics.add(this.counts, STATES, this.uncounted);
    this.uncounted = 0;
  }

  /** Takes triples of a fingerprint and a number from 0 up, and inverts the numbers of the finished states. */
  markFinished(words: Int32Array, start: number, count: number): void {
    const { table, mask } = this;
    const end = start + 3 * count;
    let fetched = 0;
    for (let at = start; at < end; at += 3) fetched ^= table[2 * (words[at] & mask)];
    this.fetched = fetched;
    for (let at = start; at < end; at += 3)
      if (this.has(words[at], words[at + 1])) words[at + 2] = ~words[at + 2];
  }

  has(high: number, low: number): boolean {
    const { table, mask } = this;
    low ||= 1;
    for (let entry = high & mask; table[2 * entry] !== 0; entry = (entry + 1) & mask)
      if (table[2 * entry] === low && table[2 * entry + 1] === high) return true;
    return false;
  }

  add(high: number, low: number): void {
    const { table, mask } = this;
    low ||= 1;
    let entry = high & mask;
    for (; table[2 * entry] !== 0; entry = (entry + 1) & mask)
      if (table[2 * entry] === low && table[2 * entry + 1] === high) return;
    table[2 * entry] = low;
    table[2 * entry + 1] = high;
    this.uncounted++;
  }

  /** The state's entry, or else the empty one where it belongs. */
  private find(high: number, low: number): number {
    const { table, mask } = this;
    for (let entry = high & mask; ; entry = (entry + 1) & mask) {
      const at = 3 * entry;
      if (table[at] === 0 || (table[at] === low && (table[at + 1] ^ table[at + 2]) === high))
        return at;
    }
  }

  /** Where the state's future is, or 0 if it is not finished. */
  futureOf(high: number, low: number): number {
    const { table } = this;
    const at = this.find(high, low || 1);
    if (table[at] !== (low || 1)) return 0;
    const address = Atomics.load(table, at + 2);
    return (table[at + 1] ^ address) === high ? address : 0;
  }

  /** Adds that future to the set of `words` words at `into[start]`. Only a search that is void has wider ones. */
  addFuture(address: number, into: Int32Array, start: number, words: number): void {
    const futures = this.futures!;
    for (let i = 0, length = Math.min(words, futures[address - 1]); i < length; i++)
      into[start + i] |= futures[address + i];
  }

  /** The future is `words` words from `from[start]` on. */
  remember(high: number, low: number, from: Int32Array, start: number, words: number): void {
    const { table } = this;
    const at = this.find(high, low || 1);
    if (table[at] !== 0) return;
    const address = this.storeFuture(from, start, words);
    if (address === 0) return;
    table[at] = low || 1;
    table[at + 1] = high ^ address;
    Atomics.store(table, at + 2, address);
    this.uncounted++;
  }

  /** Returns its address, or 0 if other threads have used up the room. */
  private storeFuture(from: Int32Array, start: number, words: number): number {
    const futures = this.futures!;
    let hash = 0;
    for (let i = 0; i < words; i++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ from[start + i], 0x9e3779b1);
    const { recent } = this;
    const slot = 2 * ((hash ^ (hash >>> 15)) & (recentFutures - 1));
    const known = recent[slot + 1];
    let same = recent[slot] === hash && known !== 0 && futures[known - 1] === words;
    for (let i = 0; same && i < words; i++) same = futures[known + i] === from[start + i];
    if (same) return known;
    if (this.free + words >= this.chunkEnd) {
      this.free = Atomics.add(this.counts, FUTURE_WORDS, chunk + words);
      this.chunkEnd = this.free + chunk + words;
    }
    if (this.free + words >= futures.length) return 0;
    futures[this.free++] = words;
    for (let i = 0; i < words; i++) futures[this.free++] = from[start + i];
    recent[slot] = hash;
    return (recent[slot + 1] = this.free - words);
  }

  private tableHasRoom(states: number): boolean {
    return this.states + states < fullTable * (this.mask + 1);
  }

  private futuresNeeded(states: number, words: number): number {
    return Atomics.load(this.counts, FUTURE_WORDS) + 2 * states * (words + 4) + 2 * chunk;
  }

  /** For so many more states, with futures of at most `words` words. */
  hasRoom(states: number, words: number): boolean {
    const { futures } = this;
    return (
      this.tableHasRoom(states) && (!futures || this.futuresNeeded(states, words) < futures.length)
    );
  }

  /**
   * Returns false if the room would take more than `maxBytes`, and throws RangeError if the system
   * refuses it. `halt` has to stop all other threads.
   */
  makeRoom(states: number, words: number, maxBytes: number, halt: () => void): boolean {
    const shared = !(this.table.buffer instanceof ArrayBuffer);
    while (!this.hasRoom(states, words)) {
      const { table, futures } = this;
      const bytes = table.byteLength + (futures?.byteLength ?? 0);
      const full = this.tableHasRoom(states) ? futures! : table;
      // Growing halts every thread. The futures fill from the front, so their spare room costs nothing.
      const leap = !shared ? 4 : full !== table ? 64 : full.byteLength < 1 << 20 ? 16 : 4;
      const leaps = full.byteLength < 1 << 24 && bytes + leap * full.byteLength < maxBytes / 4;
      const factor = leaps ? leap : 2;
      if (
        bytes + full.byteLength * (factor - 1) > Math.max(maxBytes, leastBytes) ||
        full.length >= 2 ** 29
      )
        return false;
      const larger = allocate(full.length * factor, shared);
      // A page that is read before it is written faults twice.
      if (full === table) larger.fill(0);
      halt();
      if (full === table) this.rehash(larger);
      else (this.futures = larger).set(full);
    }
    return true;
  }

  private rehash(larger: Int32Array): void {
    const { table, stride } = this;
    const mask = ((larger.length / stride) | 0) - 1;
    for (let from = 0; from < table.length; from += stride) {
      if (table[from] === 0) continue;
      let entry = (stride === 2 ? table[from + 1] : table[from + 1] ^ table[from + 2]) & mask;
      while (larger[stride * entry] !== 0) entry = (entry + 1) & mask;
      for (let i = 0; i < stride; i++) larger[stride * entry + i] = table[from + i];
    }
    this.memory = { ...this.memory, table: larger };
  }
}
