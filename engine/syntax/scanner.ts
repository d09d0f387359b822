import { shorten } from "../core/diagnostics";
import { refuse, refuseToken } from "./refusals";
import type { Comment, Source, Span } from "./source";

const WORD = /[\w$]+/y;
const FOREIGN_WORD = /[\p{ID_Continue}$]+/uy;
const NUMBER = /0[xob]\w*|\d[\d_]*\.?[\w]*(?:(?<=e)[+-]\d+)?/iy;
const WELL_FORMED_NUMBER = /^(?!0[\d_]|.*(?:__|_$))/;
const STRING = /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'/y;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[^]|\$(?!\{))*/y;
const OPERATOR =
  /\.\.\.|=>|\+\+|--|\?\.(?!\d)|[=!]==?|(?:>>>?|<<|\*\*|&&|\|\||\?\?|[-+*/%&|^<>])=?|[^]/y;
const ESCAPE =
  /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{(10[\da-fA-F]{4}|[\da-fA-F]{1,5})\}|0(?!\d)|[^\dxu]|())/g;
const ESCAPED: Record<string, string> = {
  ...{ "\\n": "\n", "\\t": "\t", "\\r": "\r", "\\b": "\b", "\\f": "\f", "\\v": "\v" },
  ...{ "\\0": "\0", "\\\n": "" },
};

const SLASH = 47;
const STAR = 42;

/** By the code of its first character, what a token is. Punctuation needs no pattern. */
type Kind = "space" | "word" | "number" | "string" | "punctuation" | "operator" | "end";
const KIND_PATTERNS: [RegExp, Kind][] = [
  [/\s/, "space"],
  [/\d/, "number"],
  [/[\p{ID_Start}$_]/u, "word"],
  [/["']/, "string"],
  [/[(){}[\],;:`~]/, "punctuation"],
];
const kinds: Kind[] = [];

function kindOf(code: number): Kind {
  const character = String.fromCharCode(code);
  return (kinds[code] = KIND_PATTERNS.find(([is]) => is.test(character))?.[1] ?? "operator");
}

/** Reads one token at a time. Every start of the lab runs it cold, so patterns do the looping. */
export class Scanner {
  protected readonly text: string;
  /** The current token as it is written, or "" at the end. */
  protected token = "";
  protected kind: Kind = "end";
  protected start = 0;
  protected end = 0;
  /** The end of the token before it. */
  protected lastEnd = 0;

  constructor(protected readonly source: Source) {
    this.text = source.excerpt.text;
  }

  protected next(): void {
    this.scanFrom(this.end);
  }

  protected scanFrom(offset: number): void {
    const { text } = this;
    let at = (this.lastEnd = offset);
    let comments: Comment[] | null = null;
    let kind: Kind = "end";
    while (at < text.length) {
      const code = text.charCodeAt(at);
      kind = kinds[code] ?? kindOf(code);
      if (kind === "space") at++;
      else if (code === SLASH && this.opensComment(at)) at = this.comment(at, (comments ??= []));
      else break;
      kind = "end";
    }
    if (comments !== null) this.source.comments.set(at, comments);
    this.kind = kind;
    this.start = at;
    this.end = kind === "punctuation" ? at + 1 : this.endOf(kind, at);
    this.token = text.slice(at, this.end);
  }

  private endOf(kind: Kind, at: number): number {
    if (kind === "operator") return this.match(OPERATOR, at);
    if (kind === "number") return this.match(NUMBER, at);
    if (kind === "string")
      return this.match(STRING, at) || refuse(this.span(at, at + 1), "this string has no end");
    if (kind === "end") return at;
    const end = this.match(WORD, at);
    return end === 0 || this.text.charCodeAt(end) > 127 ? this.match(FOREIGN_WORD, at) : end;
  }

  /** The end of the match, or 0. */
  protected match(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    pattern.test(this.text);
    return pattern.lastIndex;
  }

  private opensComment(at: number): boolean {
    const second = this.text.charCodeAt(at + 1);
    return second === SLASH || second === STAR;
  }

  /** Returns its end. */
  private comment(start: number, comments: Comment[]): number {
    const { text, source } = this;
    const isBlock = text.charCodeAt(start + 1) === STAR;
    let close = text.indexOf(isBlock ? "*/" : "\n", start + 2);
    if (close < 0 && isBlock) refuse(this.span(start, start + 2), "this comment has no end");
    if (close < 0) close = text.length;
    const end = isBlock ? close + 2 : close;
    comments.push({ start, end, source, isBlock, value: text.slice(start + 2, close) });
    return end;
  }

  protected span(start: number = this.start, end: number = this.end): Span {
    return { start, end, source: this.source };
  }

  /** A comparison that does not narrow the field's type, since every call may change it. */
  protected is(token: string): boolean {
    return this.token === token;
  }

  protected eat(token: string): boolean {
    if (this.token !== token) return false;
    this.scanFrom(this.end);
    return true;
  }

  protected expect(token: string): void {
    if (this.token !== token) this.expected(`"${token}"`);
    this.scanFrom(this.end);
  }

  protected expected(what: string): never {
    const found = this.kind === "end" ? "the end of the text" : `"${shorten(this.token)}"`;
    refuseToken(this.span(), `expected ${what}, found ${found}`);
  }

  /** Moves on as `look` likes, and then back. */
  protected lookAhead<T>(look: () => T): T {
    const { lastEnd } = this;
    const seen = look();
    this.scanFrom(lastEnd);
    return seen;
  }

  protected startsLine(): boolean {
    return this.text.slice(this.lastEnd, this.start).includes("\n");
  }

  /** Items with commas between them, up to and with `close`. */
  protected list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.eat(close)) {
      items.push(item());
      if (!this.is(close) && !this.eat(",")) this.expected(`"," or "${close}"`);
    }
    return items;
  }

  protected number(): number {
    const value = Number(this.token.replaceAll("_", ""));
    // C would read a leading zero as octal.
    if (Number.isNaN(value) || !WELL_FORMED_NUMBER.test(this.token))
      refuse(this.span(), "write a number as 10, 0xA or 0o12, with no suffix");
    this.next();
    return value;
  }

  protected string(): string {
    const value = this.unescaped(this.start + 1, this.end - 1);
    this.next();
    return value;
  }

  /** The text after the current token, up to a template's end or its next `${`. */
  protected templateText(): { text: string; isLast: boolean } {
    const from = this.end;
    const to = this.match(TEMPLATE_TEXT, from);
    if (!/[`$]/.test(this.text.charAt(to))) refuse(this.span(), "this template has no end");
    const isLast = this.text[to] === "`";
    this.scanFrom(to + (isLast ? 1 : 2));
    return { text: this.unescaped(from, to), isLast };
  }

  private unescaped(from: number, to: number): string {
    const written = this.text.slice(from, to);
    if (!written.includes("\\")) return written;
    return written.replace(ESCAPE, (escape, ...groups: (string | undefined)[]) => {
      const [byte, unit, point, bad] = groups;
      if (bad !== undefined) refuse(this.span(from, to), "this text has a malformed escape");
      const digits = byte ?? unit ?? point;
      return digits ? String.fromCodePoint(parseInt(digits, 16)) : (ESCAPED[escape] ?? escape[1]);
    });
  }
}
