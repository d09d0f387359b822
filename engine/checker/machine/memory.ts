import type { AddressMap } from "./address-map";
import { fingerprintKeys, highTerm, lowTerm } from "./fingerprint";
import { Inputs } from "./inputs";
import { WordUses } from "./word-uses";

/** What an entry of the trail says. The rest of the entry is an address, a site or a node. */
export const READ = 0;
export const WRITE = 1;
export const SITE = 2;
export const ACQUIRE_EXCLUSIVE = 3;
export const ACQUIRE_SHARED = 4;
export const RELEASE = 5;
/** A look at a lock that does not wait for it. */
export const TRY = 6;
export const RESET = 7;
/** A store of the value that was there already. */
export const REWRITE = 8;
/** Follows a site that reads another word each time, and says which. */
export const SUBJECT = 9;
export const TRAIL_BITS = 4;
export const TRAIL_KIND = 15;

export const UNREAD = 1;
const UNREAD_AND_STORED = 2;

const trailCapacity = 1 << 18;
/** One step runs at a time, so machines can share it. */
const trail = new Int32Array(trailCapacity);

/**
 * The flat state. Stores go through an undo log, which also keeps the state's 64-bit fingerprint
 * current, so the cost of a step does not depend on how wide the state is.
 *
 * A step may read `state` directly only for its own process's words. For any other it must use `read`,
 * `look` or `peek`, or give up `inputs`: a search repeats steps on the strength of that list.
 */
export class Memory {
  readonly state: Int32Array;
  /** The shared accesses and sites of the current step, in order. */
  readonly trail = trail;
  trailLength = 0;
  /** Per word, 0 once something has depended on it. The fingerprint and the trail leave out the others. */
  unread: Uint8Array;
  /** Counts the words that were first read after a store to them had been left out. */
  lateReads = 0;
  high = 0;
  low = 0;
  readonly inputs: Inputs;
  uses: WordUses;
  /** Triples of address, old value and new value. */
  private log = new Int32Array(3 << 12);
  private readonly keys: Int32Array;
  private readonly listed: Uint8Array;
  private allRead: Uint8Array | undefined;
  private logLength = 0;
  private hashedLength = 0;

  constructor(readonly map: AddressMap) {
    const { words } = map;
    this.state = new Int32Array(words);
    this.keys = fingerprintKeys(words);
    this.unread = new Uint8Array(words);
    this.listed = new Uint8Array(words);
    this.inputs = new Inputs(map);
    this.uses = new WordUses(words);
  }

  note(kind: number, subject: number): void {
    this.trail[this.trailLength++] = (subject << TRAIL_BITS) | kind;
  }

  trailOverflowed(): boolean {
    return this.trailLength > trailCapacity;
  }

  read(address: number): number {
    this.trail[this.trailLength++] = address << TRAIL_BITS;
    return this.look(address);
  }

  /** A read that no other process can race with. */
  look(address: number): number {
    if (this.unread[address] !== 0) this.markRead(address);
    return this.peek(address);
  }

  /** A read that neither the trail nor `unread` hears of. */
  peek(address: number): number {
    if (this.uses.recording) this.uses.read(address);
    return this.input(address);
  }

  /** A read on which only the cache of steps depends, as that of a word about to be overwritten. */
  protected input(address: number): number {
    const value = this.state[address];
    if (this.inputs.watching) this.inputs.note(address, value);
    return value;
  }

  // Threads of one search share `unread`, hence the atomic operations.
  private markRead(address: number): void {
    const isLate = Atomics.exchange(this.unread, address, 0) === UNREAD_AND_STORED;
    if (isLate) this.lateReads++;
    // Other schedules tend to read it in other elements, and each late read costs a search.
    for (const word of this.map.counterpartsOf(address)) {
      if (isLate) Atomics.store(this.unread, word, 0);
      else Atomics.compareExchange(this.unread, word, UNREAD, 0);
    }
  }

  /**
   * Runs steps that nothing races with, as those of the script. Only the words whose earlier values they
   * use count as read, and `uses` lists those. Call it with a current fingerprint, which it leaves as it was.
   */
  runAlone(work: () => void): void {
    const { unread, high, low, hashedLength, uses } = this;
    this.unread = this.allRead ??= new Uint8Array(unread.length);
    uses.begin();
    work();
    uses.recording = false;
    Object.assign(this, { unread, high, low, hashedLength });
    for (const address of uses.reads) if (unread[address] !== 0) this.markRead(address);
  }

  /** Whether a store to the word may be left out. If so, remembers that one was. */
  protected ignoresStore(address: number): boolean {
    const mark = this.unread[address];
    if (mark !== UNREAD) return mark !== 0;
    return Atomics.compareExchange(this.unread, address, UNREAD, UNREAD_AND_STORED) !== 0;
  }

  write(address: number, value: number): void {
    if (!this.ignoresStore(address)) {
      const kind = this.state[address] === value ? REWRITE : WRITE;
      this.trail[this.trailLength++] = (address << TRAIL_BITS) | kind;
    }
    this.store(address, value);
  }

  /** A write that no other process can see. */
  store(address: number, value: number): void {
    const old = this.input(address);
    if (this.uses.recording) this.noteOverwritten(address, 1);
    if (old !== value) this.change(address, old, value);
  }

  /** It leaves an entry in the log even if no value changes, so that a later mark does not take it back. */
  protected noteOverwritten(address: number, words: number): void {
    if (this.uses.write(address, words, this.logLength))
      this.change(address, this.state[address], this.state[address]);
  }

  private change(address: number, old: number, value: number): void {
    const at = this.logLength;
    if (at === this.log.length) this.growLog();
    const { log } = this;
    log[at] = address;
    log[at + 1] = old;
    log[at + 2] = value;
    this.logLength = at + 3;
    this.state[address] = value;
  }

  zero(address: number, words: number): void {
    const { state } = this;
    if (this.uses.recording) this.noteOverwritten(address, words);
    // A process's own words are no inputs.
    const isWatched = this.inputs.watching && !this.inputs.isOwn(address);
    for (let at = address; at < address + words; at++)
      if (isWatched || state[at] !== 0) this.store(at, 0);
  }

  private growLog(): void {
    const larger = new Int32Array(this.log.length * 2);
    larger.set(this.log);
    this.log = larger;
  }

  /** Brings `high` and `low` up to date. */
  fingerprint(): void {
    const { log, logLength, unread, keys } = this;
    let { high, low } = this;
    for (let at = this.hashedLength; at < logLength; at += 3) {
      const address = log[at];
      if (unread[address] !== 0 && this.ignoresStore(address)) continue;
      high = (high + highTerm(log, at, keys)) | 0;
      low = (low + lowTerm(log, at, keys)) | 0;
    }
    this.high = high;
    this.low = low;
    this.hashedLength = logLength;
  }

  /**
   * Brings each process's tag up to date with the stores since `mark`, after `fingerprint`. A tag is a
   * fingerprint of all the process's own words, read or not, and is no part of the state's.
   */
  retag(mark: number): void {
    const { keys, state } = this;
    const { processStart, processWords, tagStart } = this.map;
    this.inputs.watching = false;
    for (let at = mark, end = this.logLength; at < end; at += 3) {
      const address = this.log[at];
      if (address < processStart) continue;
      const tag = tagStart + 2 * Math.floor((address - processStart) / processWords);
      this.store(tag, (state[tag] + highTerm(this.log, at, keys)) | 0);
      this.store(tag + 1, (state[tag + 1] + lowTerm(this.log, at, keys)) | 0);
    }
    this.hashedLength = this.logLength;
  }

  /** Writes the address and the changed bits of each word that differs from what it was at `mark`. Returns their end. */
  listFlips(mark: number, into: Int32Array, start: number): number {
    const { log, state, listed } = this;
    let end = start;
    for (let at = mark; at < this.logLength; at += 3) {
      const address = log[at];
      if (listed[address] === 0 && state[address] !== log[at + 1]) {
        into[end++] = address;
        into[end++] = state[address] ^ log[at + 1];
      }
      listed[address] = 1;
    }
    for (let at = mark; at < this.logLength; at += 3) listed[log[at]] = 0;
    return end;
  }

  /** Makes the changes that `listFlips` gave, or takes them back. Neither log nor fingerprint hears of it. */
  flip(flips: Int32Array, start: number, end: number): void {
    const { state } = this;
    for (let i = start; i < end; i += 2) state[flips[i]] ^= flips[i + 1];
  }

  /** Whether a word that `watched` marks has been stored to since the last `forget`. */
  storedToAny(watched: Uint8Array): boolean {
    for (let at = 0; at < this.logLength; at += 3) if (watched[this.log[at]] !== 0) return true;
    return false;
  }

  mark(): number {
    return this.logLength;
  }

  /** Only back to a mark that was taken after the last `fingerprint`; otherwise use `restore`. */
  undoTo(mark: number): void {
    const { log, state } = this;
    for (let at = this.logLength - 3; at >= mark; at -= 3) state[log[at]] = log[at + 1];
    this.logLength = mark;
    if (this.uses.recording) this.uses.undoTo(mark);
  }

  restore(mark: number, high: number, low: number): void {
    this.undoTo(mark);
    this.hashedLength = mark;
    this.high = high;
    this.low = low;
  }

  /** Gives up the way back. */
  forget(): void {
    this.fingerprint();
    this.logLength = this.hashedLength = 0;
  }
}
