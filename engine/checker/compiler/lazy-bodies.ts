// A scenario reaches only part of a tree's functions, and parsing the rest would slow every start.
import { parse } from "@babel/parser";
import type * as ast from "@babel/types";
import type { SourceFile } from "../../core/assets";
import { parseFile } from "./syntax";

/** Translated code has no brace in a string or a comment. */
function withoutBodies(text: string): string {
  let [depth, from, kept] = [0, 0, ""];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{" && depth++ === 0) {
      kept += text.slice(from, index + 1);
      from = index + 1;
    } else if (brace === "}" && --depth === 0) {
      kept += text.slice(from, index).replace(/.+/g, (line) => " ".repeat(line.length));
      from = index;
    }
  }
  return kept + text.slice(from);
}

function parseBody({ name, text }: SourceFile, { start, end, loc }: ast.Node): ast.Statement {
  return parse(text.slice(start!, end!), {
    sourceType: "module",
    sourceFilename: name,
    plugins: ["typescript"],
    allowReturnOutsideFunction: true,
    startIndex: start!,
    startLine: loc!.start.line,
    startColumn: loc!.start.column,
  }).program.body[0];
}

/** For a file of translated functions. Each body is parsed when it is first read. */
export function parseLazily(file: SourceFile): ast.Program {
  const program = parseFile({ name: file.name, text: withoutBodies(file.text) });
  for (const node of program.body as ast.FunctionDeclaration[]) {
    const empty = node.body;
    let body: ast.Statement | undefined;
    Object.defineProperty(node, "body", { get: () => (body ??= parseBody(file, empty)) });
  }
  return program;
}
