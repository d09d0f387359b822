import { ignoredType, voidType, type CType, type Held } from "./types";

/** Every value is a number in the model, so that C's casts and comparisons need no types there. */
export interface Value {
  type: CType;
  /** An expression of the model language. Empty for the address of `target`, until it is needed. */
  code: string;
  constant?: bigint;
  /** Of a string literal. */
  literal?: string;
  /** What a pointer is known to point at. */
  target?: Place;
  /** Shorter code with the same truth. */
  test?: string;
  /** Whether it calls something, so that it must run exactly once. */
  effects?: boolean;
}

/** Somewhere that a value is stored. */
export interface Place {
  type: CType;
  /** What to assign to, or for a struct or an array a reference to it. */
  code: string;
  held: Held;
  ofModel?: boolean;
  /** The declaration of the local variable that it is, or is part of. */
  local?: object;
  /** It is no word of the state, so it has no address. */
  inRegister?: boolean;
  /** Why its value cannot be trusted. */
  unreadable?: string;
  /** These replace plain loads and stores. */
  read?: () => Value;
  write?: (value: Value) => void;
}

export const nothing: Value = { type: voidType, code: "0" };
export const ignored: Value = { type: ignoredType, code: "0" };
export const ignoredPlace: Place = { type: ignoredType, code: "0", held: "number" };

export function computed<T extends CType>(
  type: T,
  code: string,
  ...operands: Value[]
): Value & { type: T } {
  return { type, code, effects: operands.some(({ effects }) => effects) };
}

export function isIgnored({ type }: { type: CType }): boolean {
  return type.kind === "ignored";
}
