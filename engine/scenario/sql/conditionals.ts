// Expressions that evaluate an operand only if it is needed.
import type { CaseExpr, CaseWhen, CoalesceExpr } from "libpg-query";
import { compileExpression } from "./compile-expression";
import { type Expression, NO_NAME, type Scope, coerce, constant, lazy, unify } from "./expression";
import { compare } from "./operators";

export function compileCoalesce(node: CoalesceExpr, scope: Scope): Expression {
  const range = scope.compilation.source.rangeAt(node.location);
  const choices = node.args!.map((each) => compileExpression(each, { ...scope, once: false }));
  const operands = unify(choices, "each argument of COALESCE");
  const first = lazy(operands[0].type, range, operands, (values) =>
    values.reduce<string | null>((found, value) => found ?? value(), null),
  );
  return { ...first, name: "coalesce" };
}

export function compileCase(node: CaseExpr, outer: Scope): Expression {
  const scope = { ...outer, once: false };
  const range = scope.compilation.source.rangeAt(node.location);
  const arms = node.args!.map((each) => (each as { CaseWhen: CaseWhen }).CaseWhen);
  const subject = node.arg && compileExpression(node.arg, scope);
  const tests = arms.map(({ expr }) => {
    const test = compileExpression(expr!, scope);
    return subject ? compare("=", subject, test, test.range) : coerce(test, "boolean", "WHEN");
  });
  const otherwise = node.defresult
    ? compileExpression(node.defresult, scope)
    : constant("unknown", null, range);
  const results = unify(
    [...arms.map(({ result }) => compileExpression(result!, scope)), otherwise],
    "each result of CASE",
  );
  const chosen = lazy(results[0].type, range, [...tests, ...results], (values) => {
    const arm = tests.findIndex((_, index) => values[index]() === "t");
    return values.at(arm < 0 ? -1 : tests.length + arm)!();
  });
  const isWeak = otherwise.name === NO_NAME || otherwise.constant;
  return { ...chosen, name: isWeak ? "case" : otherwise.name };
}
