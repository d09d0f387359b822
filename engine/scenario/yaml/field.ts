import type { Scalar } from "yaml";
import type { SourceRange } from "../../core/diagnostics";
import { parseBoolean } from "../quantity";
import type { Named } from "../scenario";
import type { SourceText } from "./source-text";

const ESCAPE_LENGTHS: Record<string, number> = { x: 4, u: 6, U: 10 };
const BLANK = /\s/;

/** A YAML value that knows where it, and each part of it, was written. */
export class Field {
  /** Entries of a mapping, or items of a list under their indexes. */
  readonly children = new Map<string, Field>();
  key: Field | null = null;
  /** Whether it is a collection in brackets or braces. */
  flow = false;
  private offsets: { starts: number[]; ends: number[] } | undefined;

  constructor(
    readonly source: SourceText,
    readonly value: unknown,
    readonly start: number,
    readonly end: number,
    private readonly style: Scalar.Type = "PLAIN",
  ) {}

  get text(): string {
    return this.value === null ? "" : String(this.value);
  }

  get flag(): boolean | undefined {
    return parseBoolean(this.text);
  }

  get isMapping(): boolean {
    return typeof this.value === "object" && this.value !== null && !Array.isArray(this.value);
  }

  /** For text, the range inside its quotes. */
  get range(): SourceRange {
    if (typeof this.value === "string" && this.value.trim()) return this.slice(0, this.text.length);
    return this.source.range(this.start, this.end);
  }

  get keyRange(): SourceRange {
    return (this.key ?? this).range;
  }

  get named(): Named {
    return { name: this.text, range: this.range };
  }

  /** The child at `key`; or this field, which is the best place to point at for a missing one. */
  at(key: PropertyKey): Field {
    return this.children.get(String(key)) ?? this;
  }

  /** The items of a list; any other value counts as a list of itself. */
  get items(): Field[] {
    return Array.isArray(this.value) ? [...this.children.values()] : [this];
  }

  /** The range of part of a scalar's text, whatever its quoting and folding. */
  slice(from: number, to: number): SourceRange {
    const { starts, ends } = (this.offsets ??= this.align());
    const start = starts[from] ?? ends.at(-1) ?? this.start;
    return this.source.range(start, to > from ? (ends[to - 1] ?? ends.at(-1) ?? start) : start);
  }

  /** Blanks fold and indent freely, so only the other characters are matched up with the file. */
  private align(): { starts: number[]; ends: number[] } {
    const { text } = this.source;
    const value = this.text;
    const starts: number[] = [];
    const ends: number[] = [];
    const escapes = this.style === "QUOTE_DOUBLE";
    let at = this.start;
    if (this.style.startsWith("QUOTE")) at++;
    if (this.style.startsWith("BLOCK")) at = this.source.lineAround(at).end;
    while (starts.length < value.length) {
      if (BLANK.test(value[starts.length])) {
        starts.push(at);
        ends.push(text[at] === " " ? at + 1 : at);
        continue;
      }
      while (at < this.end) {
        if (BLANK.test(text[at])) at++;
        else if (escapes && text[at] === "\\" && /[\snrtvf_LP]/.test(text[at + 1])) at += 2;
        else break;
      }
      starts.push(at);
      if (escapes && text[at] === "\\") at += ESCAPE_LENGTHS[text[at + 1]] ?? 2;
      else at += this.style === "QUOTE_SINGLE" && text[at] === "'" ? 2 : 1;
      at = Math.min(at, this.end);
      ends.push(at);
    }
    return { starts, ends };
  }
}
