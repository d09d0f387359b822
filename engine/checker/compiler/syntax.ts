import { parse } from "@babel/parser";
import type { Node, Program } from "@babel/types";
import type { SourceFile } from "../../core/assets";
import { InputError, startOfFile, unknownName, type SourceRange } from "../../core/diagnostics";

interface ParserError {
  message: string;
  loc?: { line: number; column: number };
}

export function parseFile({ name, text }: SourceFile): Program {
  try {
    return parse(text, { sourceType: "module", sourceFilename: name, plugins: ["typescript"] })
      .program;
  } catch (error) {
    const { message, loc } = error as ParserError;
    if (!loc) throw new InputError([{ range: startOfFile(name), message: "nested too deeply" }]);
    const [line, column] = [loc.line, loc.column + 1];
    const range = { file: name, line, column, endLine: line, endColumn: column + 1 };
    throw new InputError([{ range, message: message.replace(/\.? \(\d+:\d+\)$/, "") }]);
  }
}

function rangeOf(node: Node): SourceRange {
  const { filename, start, end } = node.loc!;
  return {
    file: filename,
    line: start.line,
    column: start.column + 1,
    endLine: end.line,
    endColumn: end.column + 1,
  };
}

export function refuse(node: Node, message: string): never {
  throw new InputError([{ range: rangeOf(node), message }]);
}

export function refuseName(node: Node, what: string, name: string, known: Iterable<string>): never {
  throw new InputError([unknownName(what, name, known, rangeOf(node))]);
}

const hints: Partial<Record<Node["type"], string>> = {
  ArrayExpression: "declare a FixedArray instead",
  ArrowFunctionExpression: "declare a function at the top level instead",
  ClassDeclaration: "use an interface and functions",
  ForInStatement: "use for...of over an array",
  FunctionDeclaration: "declare it at the top level",
  FunctionExpression: "declare a function at the top level instead",
  ImportDeclaration: "all files share one scope, so nothing needs importing",
  NewExpression: "use local<T>() for a private struct",
  ObjectExpression: "use local<T>() and assign its fields",
  OptionalMemberExpression: "compare with null first",
  TemplateLiteral: "templates stand only in messages",
  ThrowStatement: "use ereport(ERROR, ...) or PG_RE_THROW()",
};

export function refuseSyntax(node: Node): never {
  const words = node.type.replace(/^TS/, "").replace(/([a-z])([A-Z])/g, "$1 $2");
  const hint = hints[node.type] ?? "docs/model-language.md lists what is";
  refuse(node, `this ${words.toLowerCase()} is not in the model language; ${hint}`);
}

/** The word after `@tag` in the node's doc comment: "" if there is none, undefined without the tag. */
export function tagOf(node: Node, tag: string): string | undefined {
  return tagIn(docCommentOf(node), tag);
}

export function docCommentOf(node: Node): string {
  const comment = node.leadingComments?.at(-1);
  return comment?.type === "CommentBlock" ? comment.value : "";
}

export function tagIn(comment: string, tag: string): string | undefined {
  const found = new RegExp(`(?:^|[\\s*])@${tag}\\b[ \\t]*([\\w./:-]*)`).exec(comment);
  return found?.[1].replace(/\.$/, "");
}
