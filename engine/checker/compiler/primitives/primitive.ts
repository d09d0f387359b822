import type * as ast from "../../../syntax/ast";
import type { FunctionBuilder, Value } from "../builder";
import { refuse } from "../../../syntax/refusals";

export interface Primitive {
  /** The least and the most arguments. */
  arity: [number, number];
  lower: (f: FunctionBuilder, args: ast.Node[], call: ast.CallExpression) => Value;
}

export function primitive(arity: number | [number, number], lower: Primitive["lower"]): Primitive {
  return { arity: typeof arity === "number" ? [arity, arity] : arity, lower };
}

export function arrowBody(node: ast.Node): ast.BlockStatement | ast.Expression {
  return node.type === "ArrowFunctionExpression" ? node.body : refuse(node, "write () => ... here");
}

export function literalName(node: ast.Node): string {
  return node.type === "StringLiteral" ? node.value : refuse(node, "write a string literal here");
}
