import { parse } from "@babel/parser";
import type { Node, Program } from "@babel/types";
import { refuse, type SourceRange } from "../core/diagnostics";

/** A stretch of a file. */
export interface Excerpt {
  file: string;
  firstLine: number;
  text: string;
}

export function lineRange(file: string, line: number, text: string = ""): SourceRange {
  return { file, line, column: 1, endLine: line, endColumn: text.length + 1 };
}

export function rangeOf(file: string, { loc }: Pick<Node, "loc">): SourceRange {
  const { start, end } = loc!;
  return {
    file,
    line: start.line,
    column: start.column + 1,
    endLine: end.line,
    endColumn: end.column + 1,
  };
}

/** Without a BOM or trailing spaces, and with "\n" for whatever the parser takes as a line's end. */
export function normalize(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => line.trimEnd())
    .join("\n");
}

/** Patches are written by people who have just been writing C. */
const C_HABITS: [RegExp, string][] = [
  [/\w->\w/, "writes `a.b` for `a->b`"],
  [/[(,] *&\w/, "passes a lock or a struct without `&`"],
  [/^\s*goto\b/, "has no goto; use a loop with `continue` or `break`"],
  [
    /^\s*(?:for \()?(?!(?:let|const|return|else|case|function|interface|enum|type|export|declare)\b)\w+\s+\*?\w+ *[=;]/,
    "declares a variable as `let name: Type = value`",
  ],
];

/** Checks syntax only: what the model language allows is the compiler's business. */
export function parseExcerpt({ file, firstLine, text }: Excerpt): Program {
  try {
    return parse(text, {
      sourceType: "module",
      plugins: ["typescript"],
      startLine: firstLine,
      startIndex: 0,
      startColumn: 0,
    }).program;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number; column: number } };
    if (!loc) {
      const cause = error instanceof RangeError ? "the code is nested too deeply" : "syntax error";
      refuse(lineRange(file, firstLine), cause);
    }
    const { line, column } = loc;
    const written = text.split("\n")[line - firstLine] ?? "";
    const hint = C_HABITS.find(([habit]) => habit.test(written.slice(0, 200)))?.[1];
    refuse(
      { file, line, column: column + 1, endLine: line, endColumn: column + 2 },
      message.replace(/\.? \(\d+:\d+\)$/, "") + (hint ? `; the model language ${hint}` : ""),
    );
  }
}

function isNode(value: unknown): value is Node {
  return typeof (value as Node | null)?.type === "string";
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const key in node) {
    const value: unknown = node[key as keyof Node];
    if (typeof value !== "object" || key.endsWith("Comments")) continue;
    if (Array.isArray(value)) children.push(...value.filter(isNode));
    else if (isNode(value)) children.push(value);
  }
  return children;
}

/** The names that a statement declares. */
export function declaredNames(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case undefined:
      return [];
    case "Identifier":
      return [node.name];
    case "ExportNamedDeclaration":
      return declaredNames(node.declaration);
    case "VariableDeclaration":
      return node.declarations.flatMap(declaredNames);
    case "ObjectPattern":
      return node.properties.flatMap(declaredNames);
    case "ObjectProperty":
      return declaredNames(node.value);
    default:
      return node && "id" in node ? declaredNames(node.id) : [];
  }
}
