import type { Unit } from "../core/catalog";

const BYTES = { B: 1, kB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30, TB: 2 ** 40 };
const MICROSECONDS = { us: 1, ms: 1e3, s: 1e6, min: 6e7, h: 3.6e9, d: 8.64e10 };

export function unitsLike(unit: Unit): Record<string, number> {
  return unit.endsWith("B") ? BYTES : MICROSECONDS;
}

/**
 * A number with an optional unit, converted to `unit` and rounded as the server rounds it.
 * Units may have any letter case here; `spelling` is the text as the server would take it.
 */
export function parseQuantity(
  text: string,
  unit: Unit | undefined,
): { value: number; spelling: string } | undefined {
  const parts = /^([+-]?(?:0|[1-9]\d*)(?:\.\d+)?)( *)([a-z]*)$/i.exec(text.trim());
  if (!parts) return undefined;
  const [, digits, gap, suffix] = parts;
  if (!suffix) return { value: roundToEven(Number(digits)), spelling: digits };
  if (!unit) return undefined;
  const units = unitsLike(unit);
  const given = Object.keys(units).find((name) => name.toLowerCase() === suffix.toLowerCase());
  if (!given) return undefined;
  const value = roundToEven((Number(digits) * units[given]) / (units[unit] ?? 8 * BYTES.kB));
  return { value, spelling: digits + gap + given };
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return (Math.abs(value % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) + 0;
}

/** PostgreSQL's spellings of a boolean, with their unambiguous prefixes. */
export function parseBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  if (/^(?:t|tr|tru|true|y|ye|yes|on|1)$/.test(word)) return true;
  return /^(?:f|fa|fal|fals|false|n|no|of|off|0)$/.test(word) ? false : undefined;
}
