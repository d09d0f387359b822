import { LineCounter } from "yaml";
import type { SourceRange } from "../../core/diagnostics";

/** A file's text, and the lines and columns of offsets in it. */
export class SourceText {
  /** Odd spaces and lone CRs are replaced one for one, so offsets are still the user's. */
  readonly text: string;
  private readonly lines = new LineCounter();

  constructor(
    text: string,
    readonly file: string,
  ) {
    this.text = text
      .replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ")
      .replace(/\r(?!\n)/g, "\n");
    this.lines.addNewLine(0);
    for (const { index } of this.text.matchAll(/\n/g)) this.lines.addNewLine(index + 1);
  }

  range(start: number, end: number): SourceRange {
    const [line, column] = this.position(start);
    const [endLine, endColumn] = this.position(Math.max(start, end));
    return { file: this.file, line, column, endLine, endColumn };
  }

  offsetOf(line: number, column: number): number {
    const { start, end } = this.lineAround(
      this.lines.lineStarts[Math.max(line, 1) - 1] ?? this.text.length,
    );
    return Math.min(start + Math.max(column, 1) - 1, end);
  }

  /** The offsets of the line that holds `offset`, without its line break. */
  lineAround(offset: number): { start: number; end: number } {
    const [line] = this.position(offset);
    const start = this.lines.lineStarts[line - 1];
    let end = this.lines.lineStarts[line] ?? this.text.length;
    while (end > start && "\r\n".includes(this.text[end - 1])) end--;
    return { start, end };
  }

  private position(offset: number): [line: number, column: number] {
    const { line, col } = this.lines.linePos(Math.max(0, Math.min(offset, this.text.length)));
    return [line, col];
  }
}
