import type * as ast from "../../syntax/ast";
import { lineOf, textOf } from "../../syntax/source";
import type { Build, PatchedLine } from "../../core/build";
import { parseModel, type ModelFunction } from "../compiler/model";
import type { Machine } from "../machine/machine";
import type { FunctionCoverage } from "../../core/result";

/** As `file:line`. */
export function coveredLines({ covered, model }: Machine): Set<string> {
  return new Set(model.lines.filter((_, id) => covered[id] !== 0));
}

function nestedStatements(node: ast.Statement): (ast.Statement | null | undefined)[] {
  switch (node.type) {
    case "BlockStatement":
      return node.body;
    case "IfStatement":
      return [node.consequent, node.alternate];
    case "DoWhileStatement":
    case "ForStatement":
    case "ForOfStatement":
      return [node.body];
    case "SwitchStatement":
      return node.cases.flatMap(({ consequent }) => consequent);
    case "TryStatement":
      return [node.block, node.handler, node.finalizer];
    case "ExpressionStatement": {
      const [block] = node.expression.type === "CallExpression" ? node.expression.arguments : [];
      return block?.type === "ArrowFunctionExpression" && block.body.type === "BlockStatement"
        ? [block.body]
        : [];
    }
    default:
      return [];
  }
}

function statementLines(body: ast.Statement): number[] {
  const lines: number[] = [];
  for (const pending: ReturnType<typeof nestedStatements> = [body]; pending.length > 0;) {
    const node = pending.pop();
    if (!node) continue;
    if (node.type !== "BlockStatement") lines.push(lineOf(node));
    for (const inner of nestedStatements(node).toReversed()) pending.push(inner);
  }
  return lines;
}

/** Translated code marks each statement of the C with `at(line)`. */
function markedLines(node: ast.Node): number[] {
  const marks = textOf(node).matchAll(/\bat\((\d+)\)/g);
  return [...marks].map(([, line]) => Number(line));
}

const linesOfFunctions = new WeakMap<ast.Node, number[]>();

function coverageOf(target: ModelFunction, covered: Set<string>): FunctionCoverage {
  const { name, file, line, node, isTranslated } = target;
  let lines = linesOfFunctions.get(node);
  if (!lines) {
    lines = [...new Set(isTranslated ? markedLines(node) : statementLines(node.body))];
    linesOfFunctions.set(node, lines);
  }
  return {
    function: name,
    file,
    line,
    statements: lines.length,
    neverRan: lines.filter((at) => !covered.has(`${file}:${at}`)),
  };
}

/** Observers and invariants stand for no C code, so they are left out. */
export function functionCoverage(build: Build, covered: Set<string>): FunctionCoverage[] {
  return [...parseModel(build).functions.values()]
    .filter(({ kind }) => kind === "plain" || kind === "atomic")
    .map((target) => coverageOf(target, covered));
}

export function unexercisedLines(build: Build, coverage: FunctionCoverage[]): PatchedLine[] {
  const neverRan = new Set(
    coverage.flatMap(({ file, neverRan }) => neverRan.map((line) => `${file}:${line}`)),
  );
  return build.patchedLines.filter(({ file, line }) => neverRan.has(`${file}:${line}`));
}
