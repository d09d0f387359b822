// C's integers, with -fwrapv as PostgreSQL is built. Up to 32 bits a value is its word, and an
// unsigned one its bit pattern. The machine's CValues says what stands for a 64-bit one.
import { cannot } from "../syntax/tokens";
import { intType, longType, sizeType, unsignedType, type IntegerType } from "./types";
import { computed, type Value } from "./value";

export type Integer = Value & { type: IntegerType };

function wrap(value: bigint, { bits, signed }: IntegerType): bigint {
  if (bits === 1) return value === 0n ? 0n : 1n;
  return signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
}

function wordCode(value: bigint): string {
  const word = Number(BigInt.asIntN(32, value));
  return word === -(2 ** 31) ? "(1<<31)" : word < 0 ? `(${word})` : String(word);
}

export function constant(value: bigint | number, type: IntegerType = intType): Integer {
  const exact = wrap(BigInt(value), type);
  const asWord = BigInt.asIntN(64, exact);
  const plain = type.bits < 64 || (asWord >= -(2n ** 30n) && asWord < 2n ** 31n);
  const code = plain
    ? wordCode(exact)
    : `cValue("wide",${wordCode(exact >> 32n)},${wordCode(exact)})`;
  return { type, code, constant: exact };
}

export function literal(text: string): Integer {
  const [, digits, suffix] =
    /^(0[xX][\da-fA-F]{1,16}|0[0-7]{0,22}|[1-9]\d{0,19})([uUlL]*)$/.exec(text) ?? [];
  if (!digits) cannot(`the number ${text.slice(0, 40)}`);
  const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  const [unsigned, long] = [/u/i.test(suffix), /l/i.test(suffix)];
  const fitting = [intType, unsignedType, longType, sizeType].find(
    (type) =>
      (type.bits === 64 || !long) &&
      (type.signed ? !unsigned : unsigned || digits[0] === "0") &&
      wrap(value, type) === value,
  );
  return constant(value, fitting ?? sizeType);
}

export function convertInteger(value: Integer, to: IntegerType): Integer {
  const from = value.type;
  if (value.constant !== undefined) return constant(value.constant, to);
  let { code } = value;
  if (to.bits === 1) {
    if (from.bits !== 1) code = `(${value.test ?? code}?1:0)`;
  } else if (to.bits === 64) {
    if (from.bits === 32 && !value.test)
      code = from.signed ? `cValue("widen",${code})` : `cValue("wide",0,${code})`;
  } else {
    if (from.bits === 64) code = `cValue("low",${code})`;
    const keeps =
      from.bits < to.bits
        ? to.signed || !from.signed
        : from.bits === to.bits && from.signed === to.signed;
    const spare = 32 - to.bits;
    if (spare > 0 && !keeps)
      code = to.signed ? `(${code}<<${spare}>>${spare})` : `(${code}&${2 ** to.bits - 1})`;
  }
  return {
    type: to,
    code,
    effects: value.effects,
    test: code === value.code ? value.test : undefined,
  };
}

export function promote(value: Integer): Integer {
  return value.type.bits < 32 ? convertInteger(value, intType) : value;
}

/** The usual arithmetic conversions. */
export function commonType(a: IntegerType, b: IntegerType): IntegerType {
  const [x, y] = [a, b].map((type) => (type.bits < 32 ? intType : type));
  if (x.bits !== y.bits) return x.bits > y.bits ? x : y;
  return x.signed ? y : x;
}

const FOLDS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
const WIDE: Record<string, string> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "%": "remainder",
  "&": "and",
  "|": "or",
  "^": "xor",
};

export function isComparison(operator: string): boolean {
  return /^([=!<>]=|[<>])$/.test(operator);
}

export function truth(test: string, ...operands: Value[]): Integer {
  return { ...computed(intType, `(${test}?1:0)`, ...operands), test };
}

export function calculate(operator: string, left: Integer, right: Integer): Integer {
  if (operator === "<<" || operator === ">>") return shift(operator, promote(left), right);
  const type = commonType(left.type, right.type);
  const [a, b] = [convertInteger(left, type), convertInteger(right, type)];
  const divides = operator === "/" || operator === "%";
  if (a.constant !== undefined && b.constant !== undefined && !(divides && b.constant === 0n)) {
    const folded = BigInt(FOLDS[operator](a.constant, b.constant));
    return constant(folded, isComparison(operator) ? intType : type);
  }
  if (isComparison(operator)) return truth(comparison(operator, a, b), a, b);
  if (type.bits === 64) {
    const signed = divides ? `,${Number(type.signed)}` : "";
    return computed(type, `cValue("${WIDE[operator]}",${a.code},${b.code}${signed})`, a, b);
  }
  // A word cannot divide unsigned numbers, or tell a zero divisor.
  if (divides && !(type.signed && (b.constant ?? 0n) > 0n)) {
    const wide = calculate(operator, convertInteger(a, longType), convertInteger(b, longType));
    return convertInteger(wide, type);
  }
  return computed(type, `(${a.code} ${operator} ${b.code})`, a, b);
}

function comparison(operator: string, a: Integer, b: Integer): string {
  const { bits, signed } = a.type;
  if (operator === "==" || operator === "!=") return `(${a.code}${operator}=${b.code})`;
  if (bits === 64) return `(cValue("compare",${a.code},${b.code},${Number(signed)}) ${operator} 0)`;
  // Spaces and parentheses keep `a < b > (c)` from reading as a call with a type argument.
  const ordered = ({ code }: Integer): string => (signed ? code : `(${code}^(1<<31))`);
  return `(${ordered(a)} ${operator} ${ordered(b)})`;
}

function shift(operator: string, value: Integer, by: Integer): Integer {
  const { type } = value;
  const inRange = by.constant !== undefined && by.constant >= 0n && by.constant < type.bits;
  if (inRange && value.constant !== undefined)
    return constant(FOLDS[operator](value.constant, by.constant!) as bigint, type);
  const count = inRange
    ? by.code
    : `cValue("shiftCount",${convertInteger(by, longType).code},${type.bits})`;
  if (type.bits === 32 && (operator === "<<" || type.signed))
    return computed(type, `(${value.code} ${operator} ${count})`, value, by);
  const { code } = convertInteger(value, longType);
  const shifted =
    operator === "<<"
      ? `cValue("shiftLeft",${code},${count})`
      : `cValue("shiftRight",${code},${count},${Number(type.signed)})`;
  return convertInteger(computed(longType, shifted, value, by), type);
}
