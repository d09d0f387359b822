import { type Node, type ScanToken, hasSqlDetails, parseSync, scanSync } from "libpg-query";
import { refuse, shorten, type SourceRange } from "../../core/diagnostics";
import { LIMITS, type Limit, pastLimit } from "../limits";

/** The range in the scenario of a stretch of some SQL text. */
export type Locate = (from: number, to: number) => SourceRange;

/** Offsets count UTF-16 units of the text that was scanned. */
export interface Token {
  text: string;
  start: number;
  end: number;
  literal: boolean;
}

export interface VariableUse {
  name: string;
  quoted: boolean;
  start: number;
  end: number;
}

const STATEMENT_WORD =
  /^(?:select|checkpoint|begin|commit|rollback|abort|insert|vacuum|alter|create|drop)$/i;

/** The text of one statement, with the means to point into it. */
export class StatementSource {
  /** If it ends in psql's \gset, the prefix of the variables; usually "". */
  gset: string | null = null;
  private tokenAt: number[] | undefined;

  constructor(
    readonly text: string,
    readonly tokens: Token[],
    readonly locate: Locate,
  ) {}

  get range(): SourceRange {
    return this.locate(0, this.text.length);
  }

  /** The index of the token at a parse tree's `location`, which counts bytes. */
  tokenIndex(location: number | undefined): number {
    if (!this.tokenAt) {
      const starts = new Map(this.tokens.map(({ start }, index) => [start, index]));
      let current = 0;
      this.tokenAt = offsetsByByte(this.text).map(
        (offset) => (current = starts.get(offset) ?? current),
      );
    }
    return this.tokenAt[location ?? 0] ?? 0;
  }

  /** The range of the token at `location`, or of the one that is `skip` tokens later. */
  rangeAt(location: number | undefined, skip: number = 0): SourceRange {
    const token = this.tokens[this.tokenIndex(location) + skip];
    if (!token) return this.range;
    const quotes = /^'[^']+'$/.test(token.text) ? 1 : 0;
    return this.locate(token.start + quotes, token.end - quotes);
  }

  /** For names whose place the parse tree does not keep. */
  rangeOf(word: string): SourceRange {
    const token = this.tokens.findLast(
      ({ text }) => text.toLowerCase().replaceAll('"', "") === word.toLowerCase(),
    );
    return token ? this.locate(token.start, token.end) : this.range;
  }

  /** Where it has psql's `:name` and `:'name'`. */
  get variables(): VariableUse[] {
    return this.tokens.flatMap(({ text, start, end }, index) => {
      const next = this.tokens[index + 1];
      const [, quote, name] = (next?.start === end && /^('?)(\w+)\1$/.exec(next.text)) || [];
      return text === ":" && name ? [{ name, quoted: quote !== "", start, end: next.end }] : [];
    });
  }

  variableAt(
    location: number | undefined,
  ): (VariableUse & Record<"range" | "nameRange", SourceRange>) | undefined {
    const { start } = this.tokens[this.tokenIndex(location)];
    const use = this.variables.find((each) => each.start === start);
    if (!use) return undefined;
    return { ...use, range: this.locate(start, use.end), nameRange: this.rangeAt(location, 1) };
  }

  /** The text with each variable replaced. */
  withVariables(replacement: (use: VariableUse) => string): string {
    return this.variables.reduceRight(
      (text, use) => text.slice(0, use.start) + replacement(use) + text.slice(use.end),
      this.text,
    );
  }

  parse(): Node {
    this.checkSize();
    // A parameter of the same length stands in for each variable, so positions hold.
    const text = this.withVariables(({ start, end }) => "$1".padEnd(end - start));
    try {
      return parseSync(text).stmts![0].stmt!;
    } catch (error) {
      const { message, offset } = describeError(error, this.text);
      const token = this.tokens.find((each) => each.start === offset);
      if (!token) refuse(this.locate(offset, offset + 1), message);
      this.refuseRunOn(token);
      refuse(this.locate(token.start, token.end), message);
    }
  }

  /** Refuses a token that looks like the start of another statement. */
  refuseRunOn(token: Token): void {
    const before = this.tokens[this.tokens.indexOf(token) - 1];
    if (!before || !STATEMENT_WORD.test(token.text) || /^(?:as|[.,(])$/i.test(before.text)) return;
    refuse(
      this.locate(before.end - 1, before.end),
      `a semicolon is missing before ${token.text}`,
      `${before.text.at(-1)};`,
    );
  }

  /** The parser's output is recursive, and a deep tree would overflow its stack. */
  private checkSize(): void {
    let depth = 0;
    let words = 0;
    let values = 0;
    for (const { text, start, end, literal } of this.tokens) {
      if (text === "(" || text === "[") depth++;
      else if (text === ")" || text === "]") depth--;
      else if (literal) values++;
      else if (text !== ",") words++;
      const sizes = {
        nesting: depth,
        statementWords: words,
        statementValues: values,
        stringLength: text.length,
      };
      for (const [limit, size] of Object.entries(sizes) as [Limit, number][]) {
        if (size > LIMITS[limit]) refuse(this.locate(start, end), pastLimit(limit));
      }
    }
  }
}

/** `gsets` has the prefix of each \gset, by the offset of the semicolon that stands for it. */
export function splitStatements(
  sql: string,
  locate: Locate,
  gsets: ReadonlyMap<number, string> = new Map(),
): StatementSource[] {
  const sources: StatementSource[] = [];
  let tokens: Token[] = [];
  for (const token of [...scan(sql, locate), null]) {
    if (token && token.text !== ";") {
      tokens.push(token);
      continue;
    }
    const gset = gsets.get(token?.start ?? -1) ?? null;
    if (tokens.length > 0) sources.push(Object.assign(statementOf(sql, tokens, locate), { gset }));
    else if (token && gset !== null)
      refuse(locate(token.start, token.end), "\\gset takes the place of a statement's semicolon");
    tokens = [];
  }
  return sources;
}

/** The part of `sql` that these tokens of it span. */
export function statementOf(sql: string, tokens: Token[], locate: Locate): StatementSource {
  const base = tokens[0]?.start ?? sql.length;
  return new StatementSource(
    sql.slice(base, tokens.at(-1)?.end),
    tokens.map((token) => ({ ...token, start: token.start - base, end: token.end - base })),
    (from, to) => locate(base + from, base + to),
  );
}

function scan(sql: string, locate: Locate): Token[] {
  // The server would stop reading at a zero byte, and so run other text than was checked.
  const odd = sql.search(/[^\P{Cc}\t\n\r]|\p{Cs}/u);
  if (odd >= 0) refuse(locate(odd, odd + 1), "SQL cannot hold this control character");
  if (!sql.trim()) return [];
  let scanned: ScanToken[];
  try {
    scanned = scanSync(sql).tokens;
  } catch (scanError) {
    // Only the parser says where the text went wrong.
    let cause = scanError;
    try {
      parseSync(sql);
    } catch (parseError) {
      cause = parseError;
    }
    const { message, offset } = describeError(cause, sql);
    refuse(locate(offset, offset + 1), message);
  }
  const offsets = offsetsByByte(sql);
  return scanned
    .filter((token) => !token.tokenName.endsWith("COMMENT"))
    .map((token) => {
      const [start, end] = [offsets[token.start], offsets[token.end]];
      return {
        text: sql.slice(start, end),
        start,
        end,
        literal: token.tokenName.endsWith("CONST"),
      };
    });
}

function describeError(error: unknown, sql: string): { message: string; offset: number } {
  if (!hasSqlDetails(error)) return { message: "this SQL cannot be read", offset: 0 };
  const codePoints = [...sql].slice(0, error.sqlDetails?.cursorPosition ?? 0);
  return { message: `SQL: ${shorten(error.message)}`, offset: codePoints.join("").length };
}

function offsetsByByte(text: string): number[] {
  const offsets: number[] = [];
  let offset = 0;
  for (const character of text) {
    const code = character.codePointAt(0)!;
    const bytes = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (let byte = 0; byte < bytes; byte++) offsets.push(offset);
    offset += character.length;
  }
  offsets.push(offset);
  return offsets;
}
