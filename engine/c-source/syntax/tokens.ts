export interface Token {
  text: string;
  line: number;
  /** Whether white space precedes it. */
  spaced: boolean;
  /** Written by an adapter. Only such a token can name the model. */
  trusted: boolean;
  /** The first token of a line that does not continue another. */
  first: boolean;
}

/** C that the lab cannot follow. A run that gets there ends as incomplete. */
export class Untranslatable {
  constructor(readonly reason: string) {}
}

export function cannot(reason: string): never {
  throw new Untranslatable(reason);
}

// Comments and quotes may be left open, so that no input makes the search start again and again.
const SPACE = /(?:[ \t\r\f\v\uFEFF]+|\\\r?\n|\/\*[^]*?(?:\*\/|$)|\/\/[^\n]*)*/y;
const TOKEN =
  /[A-Za-z_]\w*|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\.)*'?|\.?\d(?:[eEpP][+-]|[\w.])*|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[^]/y;

export function tokenize(source: string, trusted: boolean): Token[] {
  const tokens: Token[] = [];
  let [line, lineEnd, spaced, first] = [1, source.indexOf("\n"), false, true];
  for (let end = 0; ;) {
    SPACE.lastIndex = end;
    SPACE.test(source);
    const start = (TOKEN.lastIndex = SPACE.lastIndex);
    spaced ||= start > end;
    if (!TOKEN.test(source)) return tokens;
    end = TOKEN.lastIndex;
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = source.indexOf("\n", lineEnd + 1);
    const isBreak = start === lineEnd;
    if (!isBreak) tokens.push({ text: source.slice(start, end), line, spaced, trusted, first });
    spaced = first = isBreak;
  }
}

export function isIdentifier(text: string | undefined): text is string {
  const code = text?.charCodeAt(0) ?? 0;
  return code === 95 || ((code | 32) >= 97 && (code | 32) <= 122);
}

export function spelling(tokens: Token[]): string {
  return tokens.map(({ text, spaced }, i) => (spaced && i > 0 ? ` ${text}` : text)).join("");
}

/** The index of the bracket that closes the one at `open`, or the length if none does. */
export function closing(tokens: Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "(" || text === "{" || text === "[") depth++;
    else if ((text === ")" || text === "}" || text === "]") && --depth === 0) return at;
  }
  return tokens.length;
}

/** Splits at the commas that no bracket encloses. */
export function splitAtCommas(tokens: Token[]): Token[][] {
  const parts: Token[][] = [];
  let start = 0;
  for (let at = 0; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "(" || text === "{" || text === "[") at = closing(tokens, at);
    else if (text === ",") {
      parts.push(tokens.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, tokens.slice(start)];
}

const ESCAPES: Record<string, string> = {
  n: "\n",
  t: "\t",
  r: "\r",
  a: "\x07",
  b: "\b",
  f: "\f",
  v: "\v",
  "\n": "",
};

/** The characters of a string or character literal. */
export function unquote(literal: string): string {
  if (literal.length < 2 || literal.at(-1) !== literal[0]) cannot("a quote that is not closed");
  return literal.slice(1, -1).replace(/\\(x[\da-fA-F]+|[0-7]{1,3}|[^])/g, (_, escape: string) => {
    if (/^x./.test(escape)) return String.fromCharCode(parseInt(escape.slice(1), 16) & 255);
    if (/^[0-7]/.test(escape)) return String.fromCharCode(parseInt(escape, 8) & 255);
    return ESCAPES[escape] ?? escape;
  });
}
