import type { DoStmt } from "libpg-query";
import { refuse } from "../../core/diagnostics";
import type { Compilation } from "./compilation";
import { forbidDeferring } from "./primary-calls";
import { compileSelect } from "./select";
import {
  type Locate,
  StatementSource,
  type Token,
  splitStatements,
  statementOf,
} from "./statement-source";

const FORM = "it covers BEGIN PERFORM f(...); EXCEPTION WHEN OTHERS THEN NULL; END";
const HANDLER = /^(?:null|raise (?:notice|info|debug) '(?: , (?:sqlerrm|sqlstate))*)$/;

/** PL/pgSQL is matched against one small form, word by word, so that nothing else can get through. */
export function compileDoBlock(node: DoStmt, compilation: Compilation): void {
  const whole = compilation.source;
  const parts = splitStatements(...bodyOf(node, compilation));
  const uncovered = (part?: StatementSource): never =>
    compilation.uncovered("this in a DO block", part?.range, FORM);

  let depth = 0;
  while (/^begin$/i.test(parts[0]?.tokens[0]?.text ?? "")) {
    if (++depth > 2) uncovered(parts[0]);
    parts[0] = dropTokens(parts[0], 1);
  }
  const ends = parts.splice(Math.max(0, parts.length - depth));
  if (depth === 0 || ends.length < depth || parts.length === 0) return uncovered(parts[0]);
  for (const end of ends) if (wordsOf(end.tokens) !== "end") uncovered(end);

  const handlerAt = parts.findIndex((part) => /^exception$/i.test(part.tokens[0]?.text ?? ""));
  const handlers = handlerAt < 0 ? [] : parts.splice(handlerAt);
  if (handlers.length > 0) {
    const [, when, condition, then] = handlers[0].tokens;
    if (!then || wordsOf([when, then]) !== "when then") uncovered(handlers[0]);
    if (wordsOf([condition]) !== "others") {
      refuse(
        handlers[0].locate(condition.start, condition.end),
        "the model covers only the condition OTHERS",
        "OTHERS",
      );
    }
    handlers[0] = dropTokens(handlers[0], 4);
    for (const handler of handlers) if (!isHarmless(handler.tokens)) uncovered(handler);
    compilation.call("BeginInternalSubTransaction");
  }
  for (const part of parts) {
    if (wordsOf(part.tokens.slice(0, 1)) !== "perform") uncovered(part);
    // "SELECT " is as long as "PERFORM", so positions hold.
    compilation.source = new StatementSource(
      `SELECT ${part.text.slice("PERFORM".length)}`,
      part.tokens,
      part.locate,
    );
    const query = compilation.source.parse();
    if (!("SelectStmt" in query)) return uncovered(part);
    compileSelect(query.SelectStmt, { compilation, relation: null, once: true });
  }
  compilation.source = whole;
  forbidDeferring(compilation);
  if (handlers.length > 0) compilation.call("ReleaseCurrentSubTransaction");
}

function bodyOf(node: DoStmt, compilation: Compilation): [string, Locate] {
  const { source } = compilation;
  const bodies: [string, Locate][] = [];
  for (const option of node.args ?? []) {
    const { defname, arg, location } = "DefElem" in option ? option.DefElem : {};
    const text = arg && "String" in arg ? (arg.String.sval ?? "") : "";
    if (defname === "language" && text === "plpgsql") continue;
    if (defname !== "as") compilation.uncovered("languages other than plpgsql");
    const token = source.tokens[source.tokenIndex(location)];
    const start = token.start + (token.text.length - text.length) / 2;
    const dollars = token.text.startsWith("$");
    bodies.push([
      text,
      (from, to) =>
        dollars ? source.locate(start + from, start + to) : source.locate(token.start, token.end),
    ]);
  }
  if (bodies.length !== 1) refuse(source.range, "DO takes one block of code");
  return bodies[0];
}

function wordsOf(tokens: Token[]): string {
  return tokens.map(({ text }) => (text.startsWith("'") ? "'" : text.toLowerCase())).join(" ");
}

function isHarmless(tokens: Token[]): boolean {
  const placeholders = (tokens[2]?.text ?? "").replaceAll("%%", "").split("%").length - 1;
  return (
    HANDLER.test(wordsOf(tokens)) &&
    placeholders === tokens.filter(({ text }) => text === ",").length
  );
}

function dropTokens(source: StatementSource, count: number): StatementSource {
  return statementOf(source.text, source.tokens.slice(count), source.locate);
}
