import type { Expression } from "../syntax/ast";
import { cannot } from "../syntax/tokens";
import { lowerCall } from "./calls";
import type { FunctionWriter } from "./function-writer";
import { initialize } from "./initializers";
import {
  calculate,
  commonType,
  constant,
  convertInteger,
  isComparison,
  literal,
  promote,
  truth,
  type Integer,
} from "./integers";
import {
  addressOf,
  codeOf,
  convert,
  discard,
  elementOf,
  follow,
  load,
  settle,
  store,
  stringLiteral,
} from "./places";
import { lowerOffsetOf, lowerSizeOf, WORD_BYTES } from "./sizes";
import {
  intType,
  isAggregate,
  isString,
  known,
  longType,
  pointerTo,
  storedAs,
  wordsOf,
  type CType,
} from "./types";
import {
  computed,
  ignored,
  ignoredPlace,
  isIgnored,
  nothing,
  type Place,
  type Value,
} from "./value";

type Node<Kind> = Extract<Expression, { kind: Kind }>;
type Binary = { operator: string; left: Expression; right: Expression };

/** An expression may emit statements, which run before its code does. */
export function lowerValue(f: FunctionWriter, node: Expression): Value {
  const result = lower(f, node, true);
  return "held" in result ? load(f, result) : result;
}

export function lowerPlace(f: FunctionWriter, node: Expression): Place {
  const result = lower(f, node, true);
  if ("held" in result) return result;
  if (isIgnored(result)) return ignoredPlace;
  return result.type.kind === "struct" ? result.target! : cannot("a store to what is no variable");
}

export function lowerEffect(f: FunctionWriter, node: Expression): void {
  const result = lower(f, node, false);
  if (!("held" in result)) discard(f, result);
}

export function lowerInteger(f: FunctionWriter, node: Expression): Integer {
  return asInteger(lowerValue(f, node));
}

function asInteger(value: Value): Integer {
  if (isIgnored(value)) cannot("a use of a value that it ignores");
  return value.type.kind === "integer"
    ? (value as Integer)
    : cannot("arithmetic on what is no integer");
}

export function testOf(f: FunctionWriter, value: Value): string {
  if (value.constant !== undefined) return String(value.constant !== 0n);
  if (value.target || value.literal !== undefined) return "true";
  return value.test ?? codeOf(f, value);
}

/** The place that an expression names, or else its value. */
export function lower(f: FunctionWriter, node: Expression, used: boolean): Place | Value {
  switch (node.kind) {
    case "number":
      return literal(node.text);
    case "string":
      return stringLiteral(node.value);
    case "name": {
      const binding = f.lookUp(node.name) ?? f.program.globals.resolve(f, node.name, node.trusted);
      if ("type" in binding) cannot(`the type ${node.name} used as a value`);
      return "place" in binding ? binding.place : binding.value;
    }
    case "model":
      return f.program.globals.ofModel(node.name) ?? cannot(`${node.name}, which this model lacks`);
    case "member":
      return member(f, node);
    case "index":
      return index(f, node);
    case "call":
      return lowerCall(f, node.callee, node.args);
    case "unary":
    case "postfix":
      return unary(f, node.operator, node.operand, node.kind === "postfix" && used);
    case "binary":
      if (node.operator === "&&" || node.operator === "||") return logical(f, node);
      if (node.operator !== ",")
        return operate(f, node.operator, lowerValue(f, node.left), lowerValue(f, node.right));
      lowerEffect(f, node.left);
      return lower(f, node.right, used);
    case "assignment":
      return assignment(f, node, used);
    case "conditional":
      return conditional(f, node, used);
    case "cast":
      return cast(f, f.program.types.resolve(f, node.type), node.operand);
    case "sizeof":
      return lowerSizeOf(
        f,
        node.type ? f.program.types.resolve(f, node.type) : typeOf(f, node.operand!),
      );
    case "offsetof":
      return lowerOffsetOf(f, f.program.types.resolve(f, node.type), node.field);
    case "braces":
      cannot("braces in this place");
  }
}

export function typeOf(f: FunctionWriter, node: Expression): CType {
  return f.aside(() => lower(f, node, true)).result.type;
}

function cast(f: FunctionWriter, type: CType, operand: Expression): Place | Value {
  if (type.kind === "void") {
    lowerEffect(f, operand);
    return nothing;
  }
  if (operand.kind !== "braces") return convert(f, lowerValue(f, operand), type);
  if (!isAggregate(known(type))) cannot("braces in this place");
  const place: Place = { type, code: f.reserve(storedAs(type)), held: "number" };
  initialize(f, place, operand);
  return place;
}

function member(
  f: FunctionWriter,
  { object, field, arrow, trusted }: Node<"member">,
): Place | Value {
  const whole = arrow ? follow(f, lowerValue(f, object)) : lowerPlace(f, object);
  const type = known(whole.type);
  if (type.kind === "ignored") return ignoredPlace;
  if (type.kind === "text" && field === "data")
    return { ...whole, type: { ...type, isArray: true } };
  if (type.kind !== "struct") cannot(`the field ${field} of what is no struct`);
  const adapted = trusted ? undefined : f.program.adaptedField(f, whole, type.struct, field);
  return adapted ?? fieldOf(f, whole, field);
}

export function fieldOf(f: FunctionWriter, whole: Place, name: string): Place {
  if (whole.type.kind !== "struct") cannot(`the field ${name} of what is no struct`);
  const {
    type,
    held,
    ofModel,
    declaredAt,
    unreadable = whole.unreadable,
  } = whole.type.struct.field(name);
  if (declaredAt) f.program.lines.noteUse(declaredAt, f.where);
  if (type.kind === "ignored") return ignoredPlace;
  return { type, held, ofModel, unreadable, code: `${whole.code}.${name}` };
}

function index(f: FunctionWriter, node: Node<"index">): Place {
  const array = lower(f, node.array, true);
  let offset = lowerValue(f, node.index);
  if (isIgnored(array)) return ignoredPlace;
  if (offset.effects) offset = settle(f, offset);
  const pointer = "held" in array ? load(f, array) : array;
  if (pointer.target?.type.kind === "array" && array.type.kind === "array")
    return elementOf(pointer.target, asInteger(offset));
  return follow(f, operate(f, "+", pointer, offset));
}

function unary(
  f: FunctionWriter,
  operator: string,
  operand: Expression,
  givesOld: boolean,
): Place | Value {
  if (operator === "*") return follow(f, lowerValue(f, operand));
  if (operator === "&") {
    if (operand.kind === "index" && typeOf(f, operand.array).kind !== "array")
      return operate(f, "+", lowerValue(f, operand.array), lowerValue(f, operand.index));
    const inner = lower(f, operand, true);
    if ("held" in inner) return addressOf(inner);
    const isFunction = inner.type.kind === "pointer" && inner.type.to.kind === "function";
    return isFunction || isIgnored(inner) ? inner : cannot("the address of what is no variable");
  }
  if (operator === "++" || operator === "--") {
    const place = lowerPlace(f, operand);
    const old = settle(f, load(f, place));
    const changed = operate(f, operator[0], old, constant(1));
    const value = settle(f, convert(f, changed, place.type));
    store(f, place, value);
    return givesOld ? old : value;
  }
  const value = lowerValue(f, operand);
  if (isIgnored(value)) return value;
  if (operator === "!")
    return value.constant === undefined
      ? truth(`(!${testOf(f, value)})`, value)
      : constant(Number(value.constant === 0n));
  const number = promote(asInteger(value));
  if (operator === "-") return calculate("-", constant(0, number.type), number);
  return operator === "~" ? calculate("^", number, constant(-1, number.type)) : number;
}

export function operate(f: FunctionWriter, operator: string, left: Value, right: Value): Value {
  if (isIgnored(left) || isIgnored(right)) {
    discard(f, left);
    discard(f, right);
    return ignored;
  }
  if (left.type.kind === "pointer") return operateOnPointer(f, operator, left, right);
  if (right.type.kind === "pointer" && /^(\+|==|!=)$/.test(operator))
    return operateOnPointer(f, operator, right, left);
  return calculate(operator, asInteger(left), asInteger(right));
}

function operateOnPointer(
  f: FunctionWriter,
  operator: string,
  pointer: Value,
  other: Value,
): Value {
  if (pointer.type.kind !== "pointer") cannot("this operator on a pointer");
  if (operator === "==" || operator === "!=") {
    const certain = pointer.target || pointer.literal !== undefined;
    if (other.constant === 0n && (certain || pointer.constant === 0n))
      return constant(Number((operator === "!=") === Boolean(certain)));
    return truth(`(${codeOf(f, pointer)}${operator}=${codeOf(f, other)})`, pointer, other);
  }
  const { to } = pointer.type;
  const address = codeOf(f, pointer);
  if (other.type.kind === "pointer" && (operator === "-" || isComparison(operator))) {
    const words = `(${address} - ${codeOf(f, other)})`;
    let distance = operator === "-" ? `(${words}/${wordsOf(to)})` : words;
    if (isString(pointer.type)) distance = `cValue("distance",${address},${codeOf(f, other)})`;
    if (operator === "-") return computed(longType, distance, pointer, other);
    return truth(`(${distance} ${operator} 0)`, pointer, other);
  }
  if (operator !== "+" && operator !== "-") cannot("this operator on a pointer");
  const count = `(0 ${operator} ${convertInteger(asInteger(other), intType).code})`;
  let moved = `(${address}+${count}*${wordsOf(to)})`;
  if (isString(pointer.type)) moved = `cValue("advance",${address},${count})`;
  else if (to.kind === "void") moved = `(${address}+${count}/${f.countsWords ? 1 : WORD_BYTES})`;
  return computed(pointer.type, moved, pointer, other);
}

function assignment(f: FunctionWriter, { operator, left, right }: Binary, used: boolean): Value {
  const place = lowerPlace(f, left);
  let value = lowerValue(f, right);
  if (operator !== "") value = operate(f, operator, load(f, place), value);
  if (used) value = settle(f, isIgnored(place) ? value : convert(f, value, place.type));
  store(f, place, value);
  return used ? value : nothing;
}

/** An operand that may not run, so that what it cannot translate ends only the runs that reach it. */
function lowerArm(
  f: FunctionWriter,
  node: Expression,
  used: boolean,
): { code: string; result?: Value } {
  const write = (): Value => {
    if (used) return lowerValue(f, node);
    lowerEffect(f, node);
    return nothing;
  };
  return f.aside(() => f.maybe(() => f.attempt(write)));
}

function logical(f: FunctionWriter, { operator, left, right }: Binary): Value {
  const first = lowerValue(f, left);
  const deciding = operator === "||";
  if (first.constant !== undefined && (first.constant !== 0n) === deciding)
    return constant(Number(deciding));
  const { code, result: second = constant(0) } = lowerArm(f, right, true);
  if (isIgnored(first) || isIgnored(second)) {
    if (code !== "" || second.effects) cannot("a condition that rests on what it ignores");
    discard(f, first);
    return ignored;
  }
  if (code === "" && first.constant !== undefined && second.constant !== undefined)
    return constant(Number(second.constant !== 0n));
  const [a, b] = [testOf(f, first), testOf(f, second)];
  if (code === "") return truth(`(${a}${operator}${b})`, first, second);
  const result = f.keep(`(${a}?1:0)`);
  f.emit(`if(${deciding ? "!" : ""}${result}){${code}${result}=${b}?1:0;}`);
  return { type: intType, code: result };
}

function conditional(f: FunctionWriter, node: Node<"conditional">, used: boolean): Value {
  const test = lowerValue(f, node.test);
  const arms = [lowerArm(f, node.whenTrue, used), lowerArm(f, node.whenFalse, used)];
  const results = arms.flatMap(({ result }) => result ?? []);
  const acts = arms.some(({ code, result }) => code !== "" || result?.effects);
  if ([test, ...results].some(isIgnored)) {
    if (acts) cannot("a condition that rests on what it ignores");
    discard(f, test);
    return ignored;
  }
  const type = armType(results.map((result) => result.type));
  const [yes, no] = arms.map(({ code, result }) => {
    const converted = f.aside(() => result && convert(f, result, type));
    return { code: code + converted.code, value: converted.result };
  });
  const chosen = test.constant === undefined ? undefined : test.constant ? yes : no;
  if (chosen?.code === "" && chosen.value) return chosen.value;
  const condition = testOf(f, test);
  const word = (value?: Value): string => (value ? codeOf(f, value) : "0");
  if (type.kind === "void") {
    if (acts || test.effects) f.emit(`if(${condition}){${yes.code}}else{${no.code}}`);
    return nothing;
  }
  if (type.kind === "struct") {
    const address = f.variable();
    f.emit(
      `if(${condition}){${yes.code}${address}=${word(yes.value)};}else{${no.code}${address}=${word(no.value)};}`,
    );
    return load(f, follow(f, { type: pointerTo(type), code: address }));
  }
  if (yes.code === "" && no.code === "")
    return computed(type, `(${condition}?${word(yes.value)}:${word(no.value)})`, test, ...results);
  const result = f.variable();
  f.emit(
    `if(${condition}){${yes.code}${result}=${word(yes.value)};}else{${no.code}${result}=${word(no.value)};}`,
  );
  return { type, code: result };
}

function armType([a = intType, b = a]: CType[]): CType {
  if (a.kind === "integer" && b.kind === "integer") return commonType(a, b);
  if (a.kind === "void" || b.kind === "void") return a.kind === "void" ? a : b;
  const isVague = a.kind === "integer" || (a.kind === "pointer" && a.to.kind === "void");
  return isVague && b.kind === "pointer" ? b : a;
}
