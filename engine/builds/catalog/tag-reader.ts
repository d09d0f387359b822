import type { Constant } from "../../core/catalog";
import { refuse, shorten } from "../../core/diagnostics";
import { listed } from "../../core/words";
import { type Scanned, tagRange } from "./scan";

const TOKEN = /'[^']*'|->|-?\w[\w.]*|\S/g;

/** The words of one tag, from left to right. */
export class TagReader {
  private readonly tokens: string[];
  private position = 0;

  constructor(
    readonly declaration: Scanned,
    private readonly word: string,
    text: string,
  ) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  peek(ahead: number = 0): string {
    return this.tokens[this.position + ahead] ?? "";
  }

  refuse(message: string): never {
    refuse(tagRange(this.declaration, this.word), `@${this.word}: ${message}`);
  }

  private expected(what: string): never {
    this.refuse(`expected ${what}, not ${this.done ? "the end" : `"${shorten(this.peek())}"`}`);
  }

  /** Takes the token if it is next. */
  skip(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }

  oneOf<T extends string>(tokens: readonly T[]): T {
    return tokens.find((token) => this.skip(token)) ?? this.expected(listed([...tokens], "or"));
  }

  private match(pattern: RegExp, what: string): string {
    return pattern.test(this.peek()) ? this.tokens[this.position++] : this.expected(what);
  }

  name(): string {
    return this.match(/^[A-Za-z_]\w*$/, "a name");
  }

  integer(): number {
    return Number(this.match(/^-?\d{1,10}$/, "a whole number"));
  }

  /** A word, or anything in single quotes. */
  text(): string {
    return this.match(/^(?:'.*'$|-?\w)/, "a value").replaceAll("'", "");
  }

  constant(): Constant {
    if (this.peek().startsWith("'")) return this.text();
    if (/^-?\d/.test(this.peek())) return this.integer();
    const word = this.oneOf(["true", "false", "null"]);
    return word === "null" ? null : word === "true";
  }

  /** Items with commas between. */
  several<T>(item: () => T): T[] {
    const items = [item()];
    while (this.skip(",")) items.push(item());
    return items;
  }

  /** The same in brackets, where there may be none. */
  list<T>(item: () => T): T[] {
    this.oneOf(["("]);
    const items = this.peek() === ")" ? [] : this.several(item);
    this.oneOf([")"]);
    return items;
  }

  /** Reads the rest: each word is a key of `readers`, and may have `=` before its value. */
  options(readers: Record<string, () => unknown>): void {
    while (!this.done) {
      const read = readers[this.oneOf(Object.keys(readers))];
      this.skip("=");
      read();
    }
  }

  /** Refuses a tag on the wrong kind of declaration. */
  standsOn(...keywords: string[]): void {
    if (!keywords.includes(this.declaration.keyword))
      this.refuse(`it belongs on a ${keywords[0]}, directly above it`);
  }
}
