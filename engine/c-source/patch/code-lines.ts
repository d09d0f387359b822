/** What a server is built from. Manuals, tests and build scripts are not. */
export function isCodeFile(path: string): boolean {
  return (
    /\.([chyl]|dat|sql|txt)$/.test(path) &&
    /^(src\/(?!test\/|tools\/|tutorial\/)|contrib\/)/.test(path) &&
    !/\/(sql|expected|t|specs)\//.test(path)
  );
}

const LITERAL_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** For each line, whether it has more than comments, blanks and `#include`. */
export function codeLines(path: string, lines: string[]): boolean[] {
  if (!isCodeFile(path)) return lines.map(() => false);
  if (!/\.[chyl]$/.test(path)) return lines.map((line) => !/^\s*(#|--|$)/.test(line));
  return lines
    .join("\n")
    .replace(LITERAL_OR_COMMENT, (found) => (found[0] === "/" ? found.replace(/.+/g, "") : found))
    .split("\n")
    .map((line) => /\S/.test(line) && !/^\s*#\s*include\b/.test(line));
}

/**
 * Braces follow the statements that change with them. Where a function has no other change, they are
 * the change. `lineOf` gives a place in `lines`.
 */
export function withoutIdleBraces<T extends { text: string }>(
  changes: T[],
  lines: string[],
  lineOf: (change: T) => number,
): T[] {
  let ended = 0;
  const functionAt = [0, ...lines.map((line) => (line.startsWith("}") ? ended++ : ended)), ended];
  const isBraces = ({ text }: T): boolean => /^[\s{};]*(\/[*/].*)?$/.test(text);
  const busy = new Set(changes.flatMap((it) => (isBraces(it) ? [] : functionAt[lineOf(it)])));
  // A diff may take a new function's last brace for that of the function before it.
  const isBusy = (at: number): boolean => [-1, 0, 1].some((by) => busy.has(functionAt[at + by]));
  return changes.filter((it) => !isBraces(it) || !isBusy(lineOf(it)));
}
