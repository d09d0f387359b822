/** What a server is built from. Manuals, tests and build scripts are not. */
export function isCodeFile(path: string): boolean {
  return (
    /\.([chyl]|dat|sql|txt)$/.test(path) &&
    /^(src\/(?!test\/|tools\/|tutorial\/)|contrib\/)/.test(path) &&
    !/\/(sql|expected|t|specs)\//.test(path)
  );
}

const LITERAL_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** For each line, whether it has more than comments, braces, blanks and `#include`. */
export function codeLines(path: string, lines: string[]): boolean[] {
  if (!isCodeFile(path)) return lines.map(() => false);
  if (!/\.[chyl]$/.test(path)) return lines.map((line) => !/^\s*(#|--|$)/.test(line));
  return lines
    .join("\n")
    .replace(LITERAL_OR_COMMENT, (found) => (found[0] === "/" ? found.replace(/.+/g, "") : found))
    .split("\n")
    .map((line) => /[^\s{};]/.test(line) && !/^\s*#\s*include\b/.test(line));
}
