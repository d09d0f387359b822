import type { HeldLock } from "../machine/locks";

/** Makes a 64-bit fingerprint of a list of words, for a `FingerprintMap`. */
export class Hasher {
  high = 0;
  low = 0;

  begin(word: number): this {
    this.high = 0x243f6a88;
    this.low = 0x13198a2e;
    return this.add(word);
  }

  add(word: number): this {
    const high = Math.imul(this.high ^ word, 0x9e3779b1);
    const low = Math.imul((this.low - ~word) | 0, 0x85ebca6b);
    this.high = high ^ (high >>> 15);
    this.low = low ^ (low >>> 13);
    return this;
  }

  addLocks(locks: HeldLock[]): this {
    for (const { address, mode } of locks) this.add(address * 2 + mode);
    return this.add(locks.length);
  }
}
