// A fingerprint has two halves. Each sums the scrambled words, times their keys, so a store adds one term to it.

/** One round of hashing. With an odd factor, no two words give the same result. */
export function scramble(word: number, factor: number): number {
  word = Math.imul(word, factor);
  return word ^ (word >>> 15);
}

let keys = new Int32Array(0);

/** Two odd pseudo-random factors for each of at least so many words, the same on every thread. */
export function fingerprintKeys(words: number): Int32Array {
  if (keys.length >= 2 * words) return keys;
  keys = new Int32Array(2 * words);
  for (let i = 0; i < keys.length; i++)
    keys[i] = scramble(scramble(scramble(i + 1, 0x9e3779b1), 0x21f0aaad), 0x735a2d97) | 1;
  return keys;
}

/** What the store at `log[at]` adds to the high half. */
export function highTerm(log: Int32Array, at: number, keys: Int32Array): number {
  const difference = scramble(log[at + 2], 0x7feb352d) - scramble(log[at + 1], 0x7feb352d);
  return Math.imul(difference, keys[2 * log[at]]);
}

export function lowTerm(log: Int32Array, at: number, keys: Int32Array): number {
  const difference = scramble(log[at + 2], 0x2c1b3c6d) - scramble(log[at + 1], 0x2c1b3c6d);
  return Math.imul(difference, keys[2 * log[at] + 1]);
}
