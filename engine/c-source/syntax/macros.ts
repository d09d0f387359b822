import { cannot, closing, isIdentifier, spelling, splitAtCommas, type Token } from "./tokens";

export interface Macro {
  kind: "macro";
  name: string;
  file: string;
  line: number;
  endLine: number;
  /** Null for a macro without parentheses. The last may be `__VA_ARGS__`. */
  parameters: string[] | null;
  body: Token[];
}

/** `tokens` follow the word `define`. */
export function readMacro(file: string, tokens: Token[]): Macro {
  const [name, next] = tokens;
  const close = next?.text === "(" && !next.spaced ? closing(tokens, 1) : 0;
  const parameters = tokens
    .slice(2, close)
    .filter(({ text }) => text !== ",")
    .map(({ text }) => (text === "..." ? "__VA_ARGS__" : text));
  return {
    kind: "macro",
    name: name.text,
    file,
    line: name.line,
    endLine: tokens.at(-1)!.line,
    parameters: close > 0 ? parameters : null,
    body: tokens.slice(close + 1),
  };
}

/** Tokens that one declaration may expand to, or pass through on the way. */
const MOST_TOKENS = 400_000;
const DEEPEST = 100;

/** A macro's own tokens take the line of its use, so that whatever they do is placed there. */
export function expandMacros(
  source: Token[],
  find: (name: string) => Macro | undefined,
  noteUse: (macro: Macro, line: number) => void = () => undefined,
): Token[] {
  let budget = MOST_TOKENS;
  const active: Macro[] = [];
  /** Names met within their own expansion, which C never expands again. */
  const spent = new Set<Token>();

  function expand(tokens: Token[], depth: number): Token[] {
    if ((budget -= tokens.length + 1) < 0 || depth > DEEPEST) cannot("macros that grow too large");
    const out: Token[] = [];
    for (let at = 0; at < tokens.length; at++) {
      let token: Token | undefined = tokens[at];
      // An expansion may end in the name of a macro whose arguments follow it.
      while (token) {
        const ofModel = out.at(-2)?.text === "model" && out.at(-1)!.text === "." && token.trusted;
        const macro: Macro | undefined =
          isIdentifier(token.text) && !ofModel && !spent.has(token) ? find(token.text) : undefined;
        if (macro && active.includes(macro)) spent.add(token);
        if (!macro || spent.has(token) || (macro.parameters && tokens[at + 1]?.text !== "(")) {
          out.push(token);
          break;
        }
        const close = macro.parameters ? closing(tokens, at + 1) : at;
        if ((budget -= close - at) < 0) cannot("macros that grow too large");
        noteUse(macro, token.line);
        const body = substitute(macro, token, tokens.slice(at + 2, close), depth);
        active.push(macro);
        const expanded = expand(body, depth + 1);
        active.pop();
        at = close;
        token = tokens[at + 1]?.text === "(" ? expanded.pop() : undefined;
        for (const each of expanded) out.push(each);
      }
    }
    return out;
  }

  function argumentsOf({ name, parameters }: Macro, tokens: Token[]): Token[][] {
    if (!parameters || (parameters.length === 0 && tokens.length === 0)) return [];
    const parts = splitAtCommas(tokens);
    const fixed = parameters.length - 1;
    if (parameters[fixed] === "__VA_ARGS__" && parts.length >= fixed) {
      const used = parts.slice(0, fixed).reduce((sum, part) => sum + part.length + 1, 0);
      return [...parts.slice(0, fixed), tokens.slice(used)];
    }
    if (parts.length === parameters.length) return parts;
    cannot(`${name}() with other arguments than the lab knows`);
  }

  function substitute(macro: Macro, use: Token, given: Token[], depth: number): Token[] {
    const { body, parameters } = macro;
    let args: Token[][];
    try {
      args = argumentsOf(macro, given);
    } catch {
      // Only the statement that has the call is lost, not its whole function.
      return [{ ...use, text: `${macro.name}_with_other_arguments` }];
    }
    const argument = (token?: Token): Token[] | undefined =>
      token && args[parameters?.indexOf(token.text) ?? -1];
    const expanded = new Map<Token[], Token[]>();
    const out: Token[] = [];
    let glued = false;
    let previous = 0;
    for (let at = 0; at < body.length; at++) {
      const token = body[at];
      if (token.text === "##") {
        glued = true;
        continue;
      }
      let piece = argument(token);
      if (token.text === "#" && argument(body[at + 1])) {
        piece = [{ ...use, text: JSON.stringify(spelling(argument(body[++at])!)) }];
      } else if (!piece) piece = [{ ...token, line: use.line }];
      else if (!glued && body[at + 1]?.text !== "##") {
        if (!expanded.has(piece)) expanded.set(piece, expand(piece, depth + 1));
        piece = expanded.get(piece)!;
      }
      const last = out.at(-1);
      if (glued && last?.text === "," && token.text === "__VA_ARGS__") {
        if (piece.length === 0) out.pop();
      } else if (glued && last && previous > 0 && piece.length > 0) {
        const text = out.pop()!.text + piece[0].text;
        if ((budget -= text.length) < 0) cannot("macros that grow too large");
        piece = [{ ...last, text, trusted: last.trusted && piece[0].trusted }, ...piece.slice(1)];
      }
      if ((budget -= piece.length) < 0) cannot("macros that grow too large");
      for (const each of piece) out.push(each);
      previous = glued ? previous + piece.length : piece.length;
      glued = false;
    }
    return out;
  }

  return expand(source, 0);
}
