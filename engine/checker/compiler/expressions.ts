import type * as ast from "../../syntax/ast";
import { arithmetic, resultType } from "./arithmetic";
import { newBlock, type FunctionBuilder, type Value } from "./builder";
import { lowerCall } from "./calls";
import type { Constant } from "./definitions";
import type { Block } from "./graph";
import { convert, follow, partOf, load, notNull, placeOf, store, type Place } from "./places";
import { refuse, refuseName, refuseSyntax } from "../../syntax/refusals";
import * as types from "./types";
import { booleanType, numberType, type WordType } from "./types";

const comparisons = new Map([
  ["===", "==="],
  ["==", "==="],
  ["!==", "!=="],
  ["!=", "!=="],
  ["<", "<"],
  ["<=", "<="],
  [">", ">"],
  [">=", ">="],
]);

const processFacts = new Map([
  ["MyProcNumber", "m.process"],
  ["MyNode", "m.node"],
]);

function constantValue({ value, type }: Constant): Value {
  return { code: `(${value})`, type };
}

export function lowerExpression(f: FunctionBuilder, node: ast.Node): Value {
  switch (node.type) {
    case "NumericLiteral":
    case "BooleanLiteral":
    case "StringLiteral":
    case "NullLiteral":
      return constantValue(f.unit.definitions.requireConstant(node));
    case "Identifier":
      return identifier(f, node);
    case "IndexExpression":
      return load(f, lowerElement(f, node));
    case "MemberExpression": {
      const member = lowerMember(f, node);
      return "address" in member ? load(f, member) : member;
    }
    case "CallExpression":
      return lowerCall(f, node);
    case "UnaryExpression":
      return unary(f, node);
    case "BinaryExpression":
      return binary(f, node);
    case "LogicalExpression":
      return logical(f, node);
    case "ConditionalExpression":
      return conditional(f, node);
    case "NonNullExpression":
      return notNull(f, lowerExpression(f, node.expression));
    case "AsExpression": {
      const value = lowerExpression(f, node.expression);
      const type = types.asWord(f.unit.definitions.type(node.annotation));
      const numeric = types.isNumeric(value.type) && types.isNumeric(type);
      return numeric ? { code: value.code, type } : convert(f, value, type, node);
    }
    case "AssignmentExpression":
    case "UpdateExpression":
      return assignment(f, node, true);
    default:
      refuseSyntax(node);
  }
}

export function lowerAs(f: FunctionBuilder, node: ast.Node, type: WordType): Value {
  return convert(f, lowerExpression(f, node), type, node);
}

export function lowerEffect(f: FunctionBuilder, node: ast.Node): void {
  if (node.type === "SequenceExpression") for (const part of node.expressions) lowerEffect(f, part);
  else if (node.type === "AssignmentExpression" || node.type === "UpdateExpression")
    assignment(f, node, false);
  else lowerExpression(f, node);
}

export function lowerCondition(
  f: FunctionBuilder,
  node: ast.Node,
  whenTrue: Block,
  whenFalse: Block,
): void {
  if (node.type === "UnaryExpression" && node.operator === "!") {
    return lowerCondition(f, node.argument, whenFalse, whenTrue);
  }
  if (node.type === "LogicalExpression" && node.operator !== "??") {
    const right = newBlock();
    if (node.operator === "&&") lowerCondition(f, node.left, right, whenFalse);
    else lowerCondition(f, node.left, whenTrue, right);
    f.begin(right);
    return lowerCondition(f, node.right, whenTrue, whenFalse);
  }
  if (node.type === "BooleanLiteral") return f.jump(node.value ? whenTrue : whenFalse);
  const { code, type } = lowerExpression(f, node);
  if (type.kind === "void") refuse(node, "this has no value to test");
  f.branch(code.endsWith("?1:0)") ? `${code.slice(0, -5)})` : `${code}!==0`, whenTrue, whenFalse);
}

/** The truth of any condition, as 0 or 1. */
export function lowerTruth(f: FunctionBuilder, node: ast.Node): Value {
  const [whenTrue, whenFalse, after] = [newBlock(), newBlock(), newBlock()];
  const result = f.variable();
  lowerCondition(f, node, whenTrue, whenFalse);
  for (const block of [whenTrue, whenFalse]) {
    f.begin(block);
    f.assign(result, block === whenTrue ? "1" : "0");
    f.jump(after);
  }
  f.begin(after);
  return { code: result, type: booleanType };
}

function identifier(f: FunctionBuilder, node: ast.Identifier): Value {
  const { definitions, layout } = f.unit;
  const local = f.lookUp(node.name);
  if (local) return local;
  const variable = layout.globals.get(node.name);
  if (variable) return load(f, placeOf(f, variable));
  const constant = definitions.namedConstant(node.name);
  if (constant) return constantValue(constant);
  const fact = processFacts.get(node.name);
  if (fact) return { code: fact, type: numberType };
  const locals = f.scopes.flatMap((scope) => [...scope.keys()]);
  refuseName(node, "name", node.name, [
    ...locals,
    ...definitions.constantNames(),
    ...processFacts.keys(),
  ]);
}

function lowerElement(f: FunctionBuilder, node: ast.IndexExpression): Place {
  const whole = follow(f, lowerExpression(f, node.object), node.object);
  const { type } = whole;
  if (type.kind !== "array") refuse(node, `${type.name} is not an array`);
  const index = lowerAs(f, node.index, numberType).code;
  const checked = `m.index(${index},${type.length},${f.where()})`;
  const element = f.compute(
    `${whole.address}+${checked}*${types.sizeOf(type.element)}`,
    types.asWord(type),
  );
  return partOf(whole, null, element.code, type.element);
}

function lowerMember(
  f: FunctionBuilder,
  { object, property }: ast.MemberExpression,
): Place | Value {
  const member = object.type === "Identifier" && f.unit.definitions.member(object, property);
  if (member) return constantValue(member);
  const whole = follow(f, lowerExpression(f, object), object);
  const { type } = whole;
  if (type.kind === "array") {
    if (property.name !== "length") refuse(property, "an array has only indexes and length");
    return { code: `(${type.length})`, type: numberType };
  }
  const field =
    type.fields.get(property.name) ??
    refuseName(property, "field", property.name, type.fields.keys());
  const address = field.offset ? `(${whole.address}+${field.offset})` : whole.address;
  return partOf(whole, field.offset, address, field.type);
}

function unary(f: FunctionBuilder, node: ast.UnaryExpression): Value {
  if (node.operator === "!") return lowerTruth(f, node);
  if (node.operator !== "-" && node.operator !== "~") {
    refuse(node, `the operator ${node.operator} is not in the model language`);
  }
  const { code } = lowerAs(f, node.argument, numberType);
  return { code: node.operator === "-" ? `(0-${code}|0)` : `(~${code})`, type: numberType };
}

function binary(f: FunctionBuilder, node: ast.BinaryExpression): Value {
  const [left, right] = [lowerExpression(f, node.left), lowerExpression(f, node.right)];
  const comparison = comparisons.get(node.operator);
  if (!comparison) return calculate(node.operator, left, right, node);
  const comparable = comparison.endsWith("==")
    ? types.isAssignable(left.type, right.type) || types.isAssignable(right.type, left.type)
    : types.isNumeric(left.type) && types.isNumeric(right.type);
  if (!comparable) {
    refuse(
      node,
      `${node.operator} cannot compare ${types.typeName(left.type)} with ${types.typeName(right.type)}`,
    );
  }
  return { code: `(${left.code}${comparison}${right.code}?1:0)`, type: booleanType };
}

function calculate(symbol: string, left: Value, right: Value, node: ast.Node): Value {
  const operator =
    arithmetic.get(symbol) ?? refuse(node, `the operator ${symbol} is not in the model language`);
  if (!types.isNumeric(left.type) || !types.isNumeric(right.type))
    refuse(node, `${symbol} needs numbers`);
  return {
    code: operator.code(left.code, right.code),
    type: resultType(symbol, left.type, right.type),
  };
}

function commonType(a: WordType, b: WordType, node: ast.Node): WordType {
  if (a.kind === "null" && b.kind === "reference") return { ...b, nullable: true };
  if (a.kind === "reference" && types.isAssignable(b, a)) {
    return { ...a, nullable: a.nullable || b.kind !== "reference" || b.nullable };
  }
  if (!types.isAssignable(a, b)) {
    refuse(node, `one side is ${types.typeName(a)} and the other ${types.typeName(b)}`);
  }
  return a === numberType ? b : a;
}

function logical(f: FunctionBuilder, node: ast.LogicalExpression): Value {
  const left = lowerExpression(f, node.left);
  if (node.operator === "??" && left.type.kind !== "reference")
    refuse(node, "?? needs a reference");
  const result = f.variable();
  let type = left.type;
  f.assign(result, left.code);
  f.when(node.operator === "&&" ? `${result}!==0` : `${result}===0`, () => {
    const right = lowerExpression(f, node.right);
    type = commonType(left.type, right.type, node);
    f.assign(result, right.code);
  });
  return { code: result, type };
}

/** Lowers `a ? b : c` with the given way of lowering each arm. */
export function lowerArms<T extends { code: string }>(
  f: FunctionBuilder,
  node: ast.ConditionalExpression,
  lowerArm: (arm: ast.Node) => T,
): { variable: string; arms: T[] } {
  const [whenTrue, whenFalse, after] = [newBlock(), newBlock(), newBlock()];
  const variable = f.variable();
  lowerCondition(f, node.test, whenTrue, whenFalse);
  const arms = [whenTrue, whenFalse].map((block) => {
    f.begin(block);
    const arm = lowerArm(block === whenTrue ? node.consequent : node.alternate);
    f.assign(variable, arm.code);
    f.jump(after);
    return arm;
  });
  f.begin(after);
  return { variable, arms };
}

function conditional(f: FunctionBuilder, node: ast.ConditionalExpression): Value {
  const { variable, arms } = lowerArms(f, node, (arm) => lowerExpression(f, arm));
  return { code: variable, type: commonType(arms[0].type, arms[1].type, node) };
}

function assignment(
  f: FunctionBuilder,
  node: ast.AssignmentExpression | ast.UpdateExpression,
  nested: boolean,
): Value {
  const isUpdate = node.type === "UpdateExpression";
  const targetNode = isUpdate ? node.argument : node.left;
  const target = assignable(f, targetNode);
  // An operand that was lowered earlier may still name the variable.
  if (nested && !("address" in target))
    refuse(node, "change a local variable in a statement of its own");
  const symbol = isUpdate ? node.operator[0] : node.operator.slice(0, -1);
  const before = symbol === "" ? undefined : "address" in target ? load(f, target) : target;
  const operand = isUpdate ? { code: "1", type: numberType } : lowerExpression(f, node.right);
  const after = before ? calculate(symbol, before, operand, node) : operand;
  if ("address" in target) store(f, target, after, node);
  else f.assign(target.code, convert(f, after, target.type, node).code);
  return isUpdate && !node.prefix ? before! : after;
}

export function lowerPlace(f: FunctionBuilder, node: ast.Node): Place {
  const target = assignable(f, node);
  return "address" in target ? target : refuse(node, "this has no address");
}

function assignable(f: FunctionBuilder, node: ast.Node): Place | Value {
  if (node.type === "IndexExpression") return lowerElement(f, node);
  if (node.type === "MemberExpression") {
    const member = lowerMember(f, node);
    if ("address" in member) return member;
  } else if (node.type === "Identifier") {
    const local = f.lookUp(node.name);
    const variable = f.unit.layout.globals.get(node.name);
    if (local?.mutable) return local;
    if (!local && variable) return placeOf(f, variable);
    identifier(f, node);
  }
  refuse(node, "this cannot be assigned to");
}
