/** V8 drops the optimised code of every user when a map first grows, so that had better be early. */
const initialEntries = 1 << 6;

/**
 * Maps 64-bit fingerprints to numbers from 0 up, and grows by itself. A low half of 0 is stored as 1,
 * which leaves 0 to mean an empty entry.
 */
export class FingerprintMap {
  size = 0;
  private words = new Int32Array(3 * initialEntries);
  private mask = initialEntries - 1;

  private find(high: number, low: number): number {
    const { words, mask } = this;
    let entry = high & mask;
    while (words[3 * entry] !== 0 && (words[3 * entry] !== low || words[3 * entry + 1] !== high))
      entry = (entry + 1) & mask;
    return 3 * entry;
  }

  /** -1 if it is not there. */
  get(high: number, low: number): number {
    const at = this.find(high, low || 1);
    return this.words[at] === 0 ? -1 : this.words[at + 2];
  }

  set(high: number, low: number, value: number): void {
    this.put(this.find(high, low || 1), high, low, value);
  }

  /** Sets it only if it is not there, or is less. Returns whether it did. */
  raise(high: number, low: number, value: number): boolean {
    const at = this.find(high, low || 1);
    if (this.words[at] !== 0 && this.words[at + 2] >= value) return false;
    this.put(at, high, low, value);
    return true;
  }

  private put(at: number, high: number, low: number, value: number): void {
    const { words } = this;
    if (words[at] === 0) this.size++;
    words[at] = low || 1;
    words[at + 1] = high;
    words[at + 2] = value;
    if (this.size * 3 <= this.mask * 2) return;
    this.words = new Int32Array(words.length * 2);
    this.mask = this.mask * 2 + 1;
    this.size = 0;
    for (let from = 0; from < words.length; from += 3) {
      if (words[from] !== 0) this.set(words[from + 1], words[from], words[from + 2]);
    }
  }
}
