import { lsnType, numberType, type WordType } from "./types";

interface Operator {
  apply: (a: number, b: number) => number;
  code: (a: string, b: string) => string;
}

function infix(symbol: string, apply: Operator["apply"]): [string, Operator] {
  return [symbol, { apply: (a, b) => apply(a, b) | 0, code: (a, b) => `(${a} ${symbol} ${b}|0)` }];
}

/** 32-bit arithmetic, once for constants and once for generated code. */
export const arithmetic = new Map<string, Operator>([
  infix("+", (a, b) => a + b),
  infix("-", (a, b) => a - b),
  infix("/", (a, b) => a / b),
  infix("%", (a, b) => a % b),
  infix("&", (a, b) => a & b),
  infix("|", (a, b) => a | b),
  infix("^", (a, b) => a ^ b),
  infix("<<", (a, b) => a << b),
  infix(">>", (a, b) => a >> b),
  ["*", { apply: Math.imul, code: (a, b) => `imul(${a},${b})` }],
]);

/** The type decides how a result prints. */
export function resultType(operator: string, left: WordType, right: WordType): WordType {
  if (operator !== "+" && operator !== "-") return numberType;
  if (left === lsnType && right === lsnType) return numberType;
  if (left.kind === "number" && left.format !== "plain") return left;
  return operator === "+" && right.kind === "number" ? right : numberType;
}
