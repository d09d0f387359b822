import type { Excerpt } from "../syntax/source";

/** A line of edited text, with the place that it came from. */
export interface TracedLine {
  text: string;
  line: number;
  /** How many columns it moved to the left. */
  shift: number;
}

export function traceLines({ text, firstLine }: Excerpt): TracedLine[] {
  return text.split("\n").map((line, index) => ({ text: line, line: firstLine + index, shift: 0 }));
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Cuts stretches out of a text, and leaves no empty lines or stray indentation where they were. */
export class LineEditor {
  private readonly cuts: { start: number; end: number; replacement: string }[] = [];
  private readonly lines: TracedLine[];

  constructor(private readonly excerpt: Excerpt) {
    this.lines = traceLines(excerpt);
  }

  cut(start: number, end: number, replacement: string = ""): void {
    this.cuts.push({ start, end, replacement });
  }

  /** Moves the lines `first` to `last` left by as much as `inner` is indented beyond `outer`. */
  dedent(first: number, last: number, inner: number, outer: number): void {
    const columns = Math.max(0, indentOf(this.at(inner).text) - indentOf(this.at(outer).text));
    for (let line = first; line <= last; line++) this.at(line).shift += columns;
  }

  finish(): TracedLine[] {
    const kept: TracedLine[] = [];
    let afterCut = false;
    for (const { wasCut, ...line } of this.spliced()) {
      const shift = Math.min(line.shift, indentOf(line.text));
      const text = line.text.slice(shift).trimEnd();
      const previous = kept.at(-1)?.text;
      if (text === "" && (wasCut || (afterCut && (!previous || previous.endsWith("{"))))) {
        afterCut = true;
        continue;
      }
      if (afterCut && previous === "" && text.trimStart().startsWith("}")) kept.pop();
      kept.push({ text, line: line.line, shift });
      afterCut = false;
    }
    return kept;
  }

  private at(line: number): TracedLine {
    return this.lines[line - this.excerpt.firstLine];
  }

  private spliced(): (TracedLine & { wasCut: boolean })[] {
    const { text, firstLine } = this.excerpt;
    let [offset, line] = [0, firstLine];
    let current = { ...this.at(line), text: "", wasCut: false };
    const result = [current];
    const keepUpTo = (end: number): void =>
      text
        .slice(offset, end)
        .split("\n")
        .forEach((piece, index) => {
          if (index > 0) result.push((current = { ...this.at(++line), text: "", wasCut: false }));
          if (current.text.trim() === "") current.line = line;
          current.text += piece;
        });
    for (const { start, end, replacement } of this.cuts.sort((a, b) => a.start - b.start)) {
      keepUpTo(start);
      current.text += replacement;
      current.wasCut = true;
      line += text.slice(Math.max(offset, start), end).split("\n").length - 1;
      offset = Math.max(offset, end);
    }
    keepUpTo(text.length);
    return result;
  }
}
