import type { Expression } from "./ast";
import { expandMacros, type Macro } from "./macros";
import { Parser } from "./parser";
import { cannot, Untranslatable, type Token } from "./tokens";

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  "||": (a, b) => a !== 0 || b !== 0,
  "&&": (a, b) => a !== 0 && b !== 0,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
};

function evaluate(node: Expression): number {
  switch (node.kind) {
    case "number":
      return Number(node.text.replace(/[uUlL]+$/, "").replace(/^0(?=\d)/, "0o"));
    case "name":
      return 0;
    case "unary":
      if (node.operator === "!") return Number(evaluate(node.operand) === 0);
      if (node.operator === "-") return -evaluate(node.operand);
      return node.operator === "~" ? ~evaluate(node.operand) : evaluate(node.operand);
    case "binary":
      return Number(OPERATORS[node.operator]?.(evaluate(node.left), evaluate(node.right)));
    case "conditional":
      return evaluate(evaluate(node.test) ? node.whenTrue : node.whenFalse);
    default:
      cannot("this condition");
  }
}

/** `questions` are operators that take a name, as `defined` does. */
export function conditionHolds(
  tokens: Token[],
  find: (name: string) => Macro | undefined,
  questions: Map<string, (name: string) => boolean>,
): boolean {
  const answered: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const question = questions.get(token.text);
    const enclosed = tokens[at + 1]?.text === "(";
    if (question) {
      const name = tokens[at + (enclosed ? 2 : 1)]?.text ?? "";
      at += enclosed ? 3 : 1;
      answered.push({ ...token, text: question(name) ? "1" : "0" });
    } else answered.push(token);
  }
  try {
    return Boolean(evaluate(new Parser(expandMacros(answered, find), () => "value").expression()));
  } catch (error) {
    // It asks the compiler something, such as __has_attribute(), of which the lab has nothing.
    if (error instanceof Untranslatable) return false;
    throw error;
  }
}
