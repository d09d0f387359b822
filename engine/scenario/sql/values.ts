import type { Value } from "../../core/result";
import { parseLsn } from "../../core/lsn";
import { parseBoolean } from "../quantity";
import type { SqlType } from "../../core/catalog";

/** A SQL value is kept as the text that PostgreSQL prints for it. */
export type Datum = string | null;

const ORDERED_AS_NUMBERS: SqlType[] = ["integer", "numeric", "xid", "pg_lsn"];
const SIZE_UNITS = ["kB", "MB", "GB", "TB", "PB"];

export function toDatum(value: Value | undefined): Datum {
  if (typeof value === "boolean") return value ? "t" : "f";
  return value === null || value === undefined ? null : String(value);
}

export function toNumber(datum: string): bigint {
  return parseLsn(datum) ?? (/^-?\d+$/.test(datum) ? BigInt(datum) : 0n);
}

/** What a quoted literal means as `type`; undefined if the server would refuse it. */
export function readLiteral(text: string, type: SqlType): string | undefined {
  switch (type) {
    case "boolean":
      return toDatum(parseBoolean(text)) ?? undefined;
    case "pg_lsn":
      return parseLsn(text) === undefined
        ? undefined
        : text.toUpperCase().replace(/(^|\/)0+(?=\w)/g, "$1");
    case "integer":
    case "numeric":
    case "xid":
      return /^\s*[+-]?\d{1,18}\s*$/.test(text) ? String(BigInt(text)) : undefined;
    default:
      return text;
  }
}

/** Text compares as in the C locale. */
export function compareData(a: string, b: string, type: SqlType): number {
  const [left, right] = ORDERED_AS_NUMBERS.includes(type) ? [toNumber(a), toNumber(b)] : [a, b];
  return left < right ? -1 : left > right ? 1 : 0;
}

export function formatRecord(fields: Datum[]): string {
  const printed = fields.map((field) => {
    if (field === null) return "";
    return field === "" || /["\\(), \t-\r]/.test(field)
      ? `"${field.replace(/["\\]/g, "$&$&")}"`
      : field;
  });
  return `(${printed.join(",")})`;
}

export function prettySize(bytes: bigint): string {
  const sign = bytes < 0n ? "-" : "";
  let size = bytes < 0n ? -bytes : bytes;
  if (size < 10n * 1024n) return `${bytes} bytes`;
  // Counting in half units lets the last step round to the nearest whole one.
  size /= 512n;
  let unit = 0;
  for (; size >= 20n * 1024n - 1n && unit < SIZE_UNITS.length - 1; unit++) size /= 1024n;
  return `${sign}${(size + 1n) / 2n} ${SIZE_UNITS[unit]}`;
}

/** Only the latest % is ever retried, so no pattern can take exponential time. */
export function isLike(text: string, pattern: string): boolean {
  const characters = [...text];
  const parts: string[] = pattern.match(/\\?[^]/gu) ?? [];
  let [at, part] = [0, 0];
  let retry: { at: number; part: number } | undefined;
  while (at < characters.length) {
    if (parts[part] === "%") retry = { at, part: ++part };
    else if (["_", characters[at], `\\${characters[at]}`].includes(parts[part]))
      [at, part] = [at + 1, part + 1];
    else if (retry) [at, part] = [++retry.at, retry.part];
    else return false;
  }
  return parts.slice(part).every((rest) => rest === "%");
}
