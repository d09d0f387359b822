// Of a few functions of the environment, the statements that handle slots come from the tree.
import type { Excerpt } from "../layers";
import type { CFile, Item } from "../syntax/source-file";
import { closing, tokenize, type Token } from "../syntax/tokens";

const HEADS = new Set(["if", "while", "for", "switch"]);

function endOfStatement(tokens: Token[], start: number): number {
  let at = start;
  while (at < tokens.length && tokens[at].text !== ";" && tokens[at].text !== "{")
    at = tokens[at].text === "(" ? closing(tokens, at) + 1 : at + 1;
  const end = (tokens[at]?.text === "{" ? closing(tokens, at) : at) + 1;
  return tokens[end]?.text === "else" ? endOfStatement(tokens, end) : end;
}

function statementsIn(block: Token[]): Token[][] {
  const statements: Token[][] = [];
  for (let at = 0; at < block.length; at += statements.at(-1)!.length)
    statements.push(block.slice(at, endOfStatement(block, at)));
  return statements;
}

function bodyOf(tokens: Token[]): Token[] {
  return tokens.slice(tokens.findIndex(({ text }) => text === "{") + 1, -1);
}

/** Whole statements, but for those under the condition that always holds. */
function select(block: Token[], excerpt: Excerpt, isWanted: (name: string) => boolean): Token[][] {
  return statementsIn(block).flatMap((statement) => {
    const calls = statement.some(
      ({ text }, at) => statement[at + 1]?.text === "(" && isWanted(text),
    );
    if (!calls) return [];
    const head = HEADS.has(statement[0].text) ? statement.slice(2, closing(statement, 1)) : [];
    const holds = head.map(({ text }) => text).join("") === excerpt.assumed;
    return holds ? select(bodyOf(statement), excerpt, isWanted) : [statement];
  });
}

/** Adds the excerpt to its file, as a function at the lines of the whole one. */
export function addExcerpt(
  file: CFile,
  excerpt: Excerpt,
  isSlotCode: (name: string) => boolean,
): void {
  const whole = file.definitions.get(excerpt.of);
  if (whole?.kind !== "function") return;
  const { firstCalling } = excerpt;
  const found = select(bodyOf(whole.tokens), excerpt, (name) =>
    firstCalling ? name === firstCalling : isSlotCode(name),
  );
  const kept = (firstCalling ? found.slice(0, 1) : found).flat();
  const at = (line: number, text: string): Token[] =>
    tokenize(text, false).map((token) => ({ ...token, line, first: false }));
  const { line, endLine } = whole;
  const item: Item = {
    ...whole,
    names: [excerpt.name],
    isStatic: false,
    tokens: [
      ...at(line, `void ${excerpt.name}(${excerpt.parameters}) {`),
      ...kept,
      ...at(endLine, "}"),
    ],
  };
  file.items.push(item);
  file.definitions.set(excerpt.name, item);
  const keptLines = new Set(kept.map((token) => token.line));
  for (let each = line; each <= endLine; each++)
    if (!keptLines.has(each)) file.skippedLines.add(each);
}
