import type { SourceRange } from "../core/diagnostics";

/** A stretch of a file. */
export interface Excerpt {
  file: string;
  firstLine: number;
  text: string;
}

/** Offsets into the text of its source. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
  source: Source;
}

export interface Comment extends Span {
  isBlock: boolean;
  /** Without its delimiters. */
  value: string;
}

/** A text that has been parsed. Nodes hold only offsets, and it turns those into lines on demand. */
export class Source {
  /** By the offset of the token that follows them, or the text's length. */
  readonly comments = new Map<number, Comment[]>();
  private lineStarts: number[] | undefined;

  constructor(readonly excerpt: Excerpt) {}

  positionOf(offset: number): { line: number; column: number } {
    const starts = (this.lineStarts ??= lineStartsOf(this.excerpt.text));
    let low = 0;
    for (let high = starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: this.excerpt.firstLine + low, column: offset - starts[low] + 1 };
  }
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = 0; (at = text.indexOf("\n", at) + 1) > 0;) starts.push(at);
  return starts;
}

export function lineOf({ source, start }: Span): number {
  return source.positionOf(start).line;
}

export function endLineOf({ source, end }: Span): number {
  return source.positionOf(end).line;
}

export function rangeOf({ source, start, end }: Span): SourceRange {
  const { line: endLine, column: endColumn } = source.positionOf(end);
  return { file: source.excerpt.file, ...source.positionOf(start), endLine, endColumn };
}

export function textOf({ source, start, end }: Span): string {
  return source.excerpt.text.slice(start, end);
}

/** Those between it and the token before it. */
export function commentsBefore({ source, start }: Pick<Span, "source" | "start">): Comment[] {
  return source.comments.get(start) ?? [];
}

export function docCommentOf(span: Span): string {
  const comment = commentsBefore(span).at(-1);
  return comment?.isBlock ? comment.value : "";
}

/** The word after `@tag` in the doc comment: "" if there is none, undefined without the tag. */
export function tagOf(span: Span, tag: string): string | undefined {
  return tagIn(docCommentOf(span), tag);
}

export function tagIn(comment: string, tag: string): string | undefined {
  if (!comment.includes(`@${tag}`)) return undefined;
  const found = new RegExp(`(?:^|[\\s*])@${tag}\\b[ \\t]*([\\w./:-]*)`).exec(comment);
  return found?.[1].replace(/\.$/, "");
}
