/** `words` itself, or a longer copy if it has fewer than `length`. */
export function atLeast(words: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= words.length) return words;
  const longer = new Int32Array(2 * length);
  longer.set(words);
  return longer;
}
