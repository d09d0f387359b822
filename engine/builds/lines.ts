import type { SourceRange } from "../core/diagnostics";

export function lineRange(file: string, line: number, text: string = ""): SourceRange {
  return { file, line, column: 1, endLine: line, endColumn: text.length + 1 };
}

/** Without a BOM or trailing spaces, and with "\n" for whatever an editor takes as a line's end. */
export function normalize(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => line.trimEnd())
    .join("\n");
}
