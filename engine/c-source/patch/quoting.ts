const LONGEST_SUBJECT = 300;

function decodeBytes(binary: string): string {
  return new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
}

/** Git writes a path with unusual letters as a C string. */
export function unquotePath(path: string): string {
  if (!/^".*"$/.test(path)) return path;
  return path
    .slice(1, -1)
    .replace(/(?:\\[0-7]{3})+|\\(["\\])/g, (octals, quoted?: string) =>
      quoted
        ? quoted
        : decodeBytes(octals.replace(/\\(...)/g, (_, n) => String.fromCharCode(parseInt(n, 8)))),
    );
}

/** As `git format-patch` encodes it, less the tags in brackets before it. */
export function decodeSubject(header: string): string {
  return header
    .slice(0, 10 * LONGEST_SUBJECT)
    .replace(/\?=\s+=\?utf-8\?q\?/gi, "")
    .replace(/=\?utf-8\?q\?([^?]*)\?=/gi, (_, word: string) =>
      decodeBytes(
        word
          .replaceAll("_", " ")
          .replace(/=([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
      ),
    )
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/^( ?\[[^\]]*\])+/, "")
    .trim()
    .slice(0, LONGEST_SUBJECT);
}
