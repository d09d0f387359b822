import type * as ast from "../../syntax/ast";
import type { FunctionBuilder, Value } from "./builder";
import { lowerArms, lowerAs, lowerExpression } from "./expressions";
import { refuse } from "../../syntax/refusals";
import { booleanType, numberType, type WordType, voidType } from "./types";

// Messages are JavaScript strings in variables that never outlive their step, so they stay out of
// the state. Their literal parts are looked up in a table.

/** `cell` keeps numbers and booleans as they are, and turns unset values into null. */
export type Rendering = "text" | "cell";

/** The functions that stand only in templates. */
const TEXT_FUNCTIONS = new Map<string, { takes: WordType[]; code: (args: string[]) => string }>([
  ["hex", { takes: [numberType, numberType], code: (args) => `m.format.hex(${args.join(",")})` }],
  ["lastErrorOf", { takes: [numberType], code: ([process]) => `m.reporter.lastError(${process})` }],
  ["takeOutput", { takes: [booleanType], code: ([bytea]) => `m.format.take(m.process,${bytea})` }],
]);

export function wantsMessages(f: FunctionBuilder): boolean {
  return f.unit.options.variant === "trace" || f.unit.options.variant === "history";
}

export function render(f: FunctionBuilder, value: Value, as: Rendering): string {
  return `m.format.${as}(${f.unit.printedTypes.idOf(value.type)},${value.code})`;
}

/** Call it inside `f.observing`. */
export function lowerMessage(f: FunctionBuilder, node: ast.Node, as: Rendering = "text"): string {
  if (node.type === "NullLiteral") return "null";
  if (node.type === "TemplateLiteral") {
    const parts = node.texts.flatMap((text, i) => [
      f.text(text),
      ...(i < node.expressions.length ? [lowerMessage(f, node.expressions[i])] : []),
    ]);
    return `(${parts.join("+")})`;
  }
  if (node.type === "ConditionalExpression") {
    return lowerArms(f, node, (arm) => ({ code: lowerMessage(f, arm, as) })).variable;
  }
  if (node.type === "BinaryExpression" && isText(node)) {
    return `(${lowerMessage(f, node.left)}+${lowerMessage(f, node.right)})`;
  }
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    const { name } = node.callee;
    const known = TEXT_FUNCTIONS.get(name);
    if (known) {
      if (node.arguments.length !== known.takes.length)
        refuse(node, `${name} takes ${known.takes.length} arguments`);
      return known.code(node.arguments.map((each, i) => lowerAs(f, each, known.takes[i]).code));
    }
  }
  const value = lowerExpression(f, node);
  if (value.type.kind === "void" || value.type.kind === "reference")
    refuse(node, "this cannot be printed");
  return f.compute(render(f, value, as), voidType).code;
}

function isText(node: ast.Node): boolean {
  if (node.type === "StringLiteral" || node.type === "TemplateLiteral") return true;
  return (
    node.type === "BinaryExpression" &&
    node.operator === "+" &&
    (isText(node.left) || isText(node.right))
  );
}

/** The properties of an object literal, by name. */
export function propertiesOf(node: ast.Node): Map<string, ast.Node> {
  if (node.type !== "ObjectExpression") refuse(node, "write the fields in braces here");
  return new Map(node.properties.map(({ name, value }) => [name, value]));
}
