const SAMPLE_BYTES = 512;

/**
 * A file's text, without its byte order mark. Takes UTF-8, UTF-16 in either order with or without
 * the mark, and, for bytes that are not UTF-8, the Windows code page that old editors save in.
 */
export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Order(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    return new TextDecoder(marked ? "utf-8" : "windows-1252").decode(bytes);
  }
}

function utf16Order(bytes: Uint8Array): "utf-16le" | "utf-16be" | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // Mostly ASCII text in UTF-16 has a zero in every other byte.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = [0, 0];
  sample.forEach((byte, index) => (zeros[index % 2] += byte === 0 ? 1 : 0));
  const [even, odd] = zeros.map((count) => count > sample.length / 4);
  if (even === odd) return null;
  return odd ? "utf-16le" : "utf-16be";
}
