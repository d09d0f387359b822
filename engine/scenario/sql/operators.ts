import type { A_Expr, BoolExpr, BooleanTest, NullTest } from "libpg-query";
import { refuse, shorten, type SourceRange } from "../../core/diagnostics";
import { formatLsn, modelNumber } from "../../core/lsn";
import { listItems, words } from "./compilation";
import { compileExpression } from "./compile-expression";
import {
  type Expression,
  INTEGERS,
  type Scope,
  coerce,
  computed,
  constant,
  lazy,
  strict,
  unify,
} from "./expression";
import { regexMatcher } from "./regex";
import { type Datum, compareData, isLike, toDatum, toNumber } from "./values";

const COMPARISONS = new Map<string, (order: number) => boolean>([
  ["=", (order) => order === 0],
  ["<>", (order) => order !== 0],
  ["<", (order) => order < 0],
  ["<=", (order) => order <= 0],
  [">", (order) => order > 0],
  [">=", (order) => order >= 0],
]);

const ARITHMETIC = new Map<string, (a: bigint, b: bigint) => bigint>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
]);

export function compileOperator(node: A_Expr, scope: Scope): Expression {
  const { compilation } = scope;
  const range = compilation.source.rangeAt(node.location);
  const operator = words(node.name).join(".");
  const uncovered = (): never => {
    const written = compilation.source.tokens[compilation.source.tokenIndex(node.location)].text;
    return compilation.uncovered(`the operator ${shorten(written)} here`, range);
  };
  if (!node.lexpr && node.rexpr && operator === "-") {
    return calculate(
      "-",
      constant("integer", "0", range),
      compileExpression(node.rexpr, scope),
      range,
    );
  }
  if (!node.lexpr || !node.rexpr) return uncovered();
  const listed = listItems(node.rexpr);
  // A list makes the server skip or repeat operands.
  const inner = listed.length > 0 ? { ...scope, once: false } : scope;
  const left = compileExpression(node.lexpr, inner);
  const rights = (listed.length > 0 ? listed : [node.rexpr]).map((each) =>
    compileExpression(each, inner),
  );
  const [right] = rights;
  switch (node.kind) {
    case "AEXPR_OP":
      if (COMPARISONS.has(operator)) return compare(operator, left, right, range);
      if (/^!?~\*?$/.test(operator)) return matchRegex(operator, left, right, range, scope);
      if (operator === "||") return concatenate(left, right, range);
      if ((operator === "/" || operator === "%") && left.type === "integer")
        return divide(operator, left, right, range) ?? uncovered();
      return ARITHMETIC.has(operator) ? calculate(operator, left, right, range) : uncovered();
    case "AEXPR_IN": {
      const matches = rights.map((each) => compare("=", left, each, range));
      return negatedIf(operator === "<>", connect("t", matches, range));
    }
    case "AEXPR_BETWEEN":
    case "AEXPR_NOT_BETWEEN": {
      const bounds = [compare(">=", left, right, range), compare("<=", left, rights[1], range)];
      return negatedIf(node.kind === "AEXPR_NOT_BETWEEN", connect("f", bounds, range));
    }
    case "AEXPR_DISTINCT":
    case "AEXPR_NOT_DISTINCT": {
      const operands = unify([left, right], "each side");
      const same = computed("boolean", range, operands, (a, b) =>
        toDatum(a === null || b === null ? a === b : compareData(a, b, operands[0].type) === 0),
      );
      return negatedIf(node.kind === "AEXPR_DISTINCT", same);
    }
    case "AEXPR_LIKE":
    case "AEXPR_ILIKE": {
      const fold = (text: string): string =>
        node.kind === "AEXPR_ILIKE" ? text.toLowerCase() : text;
      const operands = [left, right].map((each) => coerce(each, "text", "each side of LIKE"));
      const like = strict("boolean", range, operands, (text, pattern) =>
        toDatum(isLike(fold(text), fold(pattern))),
      );
      return negatedIf(operator.startsWith("!"), like);
    }
    default:
      return uncovered();
  }
}

function matchRegex(
  operator: string,
  left: Expression,
  right: Expression,
  range: SourceRange,
  { compilation }: Scope,
): Expression {
  const [text, pattern] = [left, right].map((each) =>
    coerce(each, "text", `each side of ${operator}`),
  );
  const written = pattern.constant?.value;
  const matches =
    (typeof written === "string" && regexMatcher(written, operator.endsWith("*"))) ||
    compilation.uncovered(
      "this pattern",
      pattern.range,
      "give a constant without groups or bounds",
    );
  return strict("boolean", range, [text], (value) =>
    toDatum(matches(value) !== operator.startsWith("!")),
  );
}

function concatenate(left: Expression, right: Expression, range: SourceRange): Expression {
  const sides = [left, right];
  const isText = ({ type }: Expression): boolean => type === "text" || type === "unknown";
  if (!sides.some(isText) || sides.some(({ type }) => type === "boolean" || type === "record"))
    refuse(range, `there is no operator ${left.type} || ${right.type}`);
  return strict("text", range, sides, (a, b) => a + b);
}

/** Only by a constant other than 0, so that it cannot fail. */
function divide(
  operator: string,
  left: Expression,
  right: Expression,
  range: SourceRange,
): Expression | undefined {
  const by = right.type === "integer" ? toNumber(right.constant?.value ?? "0") : 0n;
  if (by === 0n) return undefined;
  return strict("integer", range, [left], (a) =>
    String(operator === "/" ? toNumber(a) / by : toNumber(a) % by),
  );
}

export function compileConnective(node: BoolExpr, scope: Scope): Expression {
  const range = scope.compilation.source.rangeAt(node.location);
  const word = node.boolop!.replace("_EXPR", "");
  const inner = word === "NOT" ? scope : { ...scope, once: false };
  const operands = node.args!.map((each) =>
    coerce(compileExpression(each, inner), "boolean", `an operand of ${word}`),
  );
  return word === "NOT"
    ? negatedIf(true, operands[0])
    : connect(word === "OR" ? "t" : "f", operands, range);
}

export function compileNullTest(node: NullTest, scope: Scope): Expression {
  const operand = compileExpression(node.arg!, scope);
  const range = scope.compilation.source.rangeAt(node.location);
  if (operand.type === "record") scope.compilation.uncovered("IS NULL on a record", range);
  return computed("boolean", range, [operand], (value) =>
    toDatum((value === null) === (node.nulltesttype === "IS_NULL")),
  );
}

export function compileBooleanTest(node: BooleanTest, scope: Scope): Expression {
  const test = node.booltesttype!;
  const operand = coerce(compileExpression(node.arg!, scope), "boolean", "the tested value");
  const wanted = test.endsWith("TRUE") ? "t" : test.endsWith("FALSE") ? "f" : null;
  const range = scope.compilation.source.rangeAt(node.location);
  return computed("boolean", range, [operand], (value) =>
    toDatum((value === wanted) !== test.includes("NOT")),
  );
}

function negatedIf(negate: boolean, operand: Expression): Expression {
  return negate
    ? strict("boolean", operand.range, [operand], (value) => toDatum(value === "f"))
    : operand;
}

/** OR is decided by one "t", AND by one "f". */
function connect(decisive: "t" | "f", operands: Expression[], range: SourceRange): Expression {
  return lazy("boolean", range, operands, (values): Datum => {
    let unknown = false;
    for (const evaluate of values) {
      const value = evaluate();
      if (value === decisive) return decisive;
      unknown ||= value === null;
    }
    return unknown ? null : toDatum(decisive === "f");
  });
}

export function compare(
  operator: string,
  left: Expression,
  right: Expression,
  range: SourceRange,
): Expression {
  const operands = unify([left, right], `each side of ${operator}`);
  const { type } = operands[0];
  if (type === "xid" && operator !== "=" && operator !== "<>") {
    refuse(range, `xid has no operator ${operator}; cast it with ::text::bigint`);
  }
  const holds = COMPARISONS.get(operator)!;
  return strict("boolean", range, operands, (a, b) => toDatum(holds(compareData(a, b, type))));
}

export function calculate(
  operator: string,
  left: Expression,
  right: Expression,
  range: SourceRange,
): Expression {
  const apply = (a: string, b: string): bigint =>
    ARITHMETIC.get(operator)!(toNumber(a), toNumber(b));
  if (operator === "+" && right.type === "pg_lsn" && left.type !== "pg_lsn")
    return calculate("+", right, left, range);
  if (left.type === "pg_lsn" && operator !== "*" && INTEGERS.includes(right.type)) {
    const moved = strict("pg_lsn", range, [left, right], (lsn, bytes) => {
      const position = apply(lsn, bytes);
      return position < 0n || position >= 2n ** 64n ? null : formatLsn(position, lsn);
    });
    const bytes = right.constant?.value;
    if (moved.constant?.value === null && left.constant?.value && bytes)
      refuse(range, "this pg_lsn is out of range");
    if (moved.constant || left.argument === undefined || !bytes) return moved;
    return {
      ...moved,
      argument: { function: "pg_lsn_pli", args: [left.argument, modelNumber(apply("0", bytes))] },
    };
  }
  const operands = unify([left, right], `each side of ${operator}`);
  const { type } = operands[0];
  if (type === "text") refuse(range, `the model does not cover ${operator} on text or times`);
  if (!INTEGERS.includes(type) && !(type === "pg_lsn" && operator === "-")) {
    refuse(range, `there is no operator ${left.type} ${operator} ${right.type}`);
  }
  const result = operands.every((operand) => operand.type === "integer") ? "integer" : "numeric";
  return strict(result, range, operands, (a, b) => String(apply(a, b)));
}
