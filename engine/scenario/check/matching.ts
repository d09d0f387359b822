import type { Value } from "../../core/result";
import { parseLsn } from "../../core/lsn";
import { parseBoolean } from "../quantity";

const ORDERS: Record<string, (a: bigint, b: bigint) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
const BOOLEAN_WORD = /^(?:t|f|true|false|on|off|yes|no)$/i;

/** Whether all of `text` fits `pattern`, in which `*` is any text. */
export function fitsPattern(text: string, pattern: string): boolean {
  const [first, ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

export function containsPattern(text: string, pattern: string): boolean {
  return fitsPattern(text, `*${pattern}*`);
}

/** `expected` is null, a boolean, a comparison such as `>= 3`, `not X`, or a pattern. */
export function matchesValue(actual: Value, expected: Value): boolean {
  if (expected === null) return actual === null;
  const wanted = String(expected);
  if (/^not /i.test(wanted)) {
    const negated = wanted.replace(/^(?:not )+/i, "");
    return !matchesValue(actual, /^null$/i.test(negated) ? null : negated);
  }
  if (actual === null) return false;
  const found = String(actual);
  if (BOOLEAN_WORD.test(wanted) && BOOLEAN_WORD.test(found))
    return parseBoolean(wanted) === parseBoolean(found);
  const [, operator, operand] = /^(?:([<>]=?) *)?(.*)$/s.exec(wanted)!;
  const [a, b] = [asNumber(found), asNumber(operand)];
  if (a === undefined || b === undefined) return fitsPattern(found, wanted);
  return operator ? ORDERS[operator](a, b) : a === b;
}

function asNumber(text: string): bigint | undefined {
  return parseLsn(text) ?? (/^-?\d{1,20}$/.test(text) ? BigInt(text) : undefined);
}

export function show(value: Value | Value[] | Value[][]): string {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  return value === null ? "null" : value === "" ? '""' : String(value);
}

export function mismatch(what: string, actual: Value, expected: Value): string[] {
  return matchesValue(actual, expected)
    ? []
    : [`${what} is ${show(actual)}, expected ${show(expected)}`];
}
