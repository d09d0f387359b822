import { cannot } from "../syntax/tokens";

export interface IntegerType {
  kind: "integer";
  /** 1 for bool. */
  bits: 1 | 8 | 16 | 32 | 64;
  signed: boolean;
  /** The model's type for it, where that makes a trace print it better. */
  shownAs?: string;
}

export interface FunctionType {
  kind: "function";
  result: CType;
  parameters: { name: string; type: CType }[];
}

/** How the model stores a scalar: `number`, `boolean`, `Name`, or an enum's or a struct's name. */
export type Held = string;

export interface Field {
  type: CType;
  held: Held;
  /** Whether the model reads it too, which has no room for large numbers. */
  ofModel: boolean;
  declaredAt?: string;
  /** Why its value cannot be trusted. */
  unreadable?: string;
}

export interface Struct {
  /** What C calls it, and what the model's interface is called. */
  name: string;
  interfaceName: string;
  /** Throws Untranslatable. */
  field(name: string): Field;
  /** In C's order. Throws Untranslatable for a struct that the environment owns. */
  fieldNames(): string[];
}

export type CType =
  | IntegerType
  | FunctionType
  | { kind: "void" }
  | { kind: "pointer"; to: CType }
  /** `length` is code, since the model's arrays are fitted to each scenario. */
  | { kind: "array"; of: CType; length: string }
  /** An array of char, or a NameData, which is no array. Its whole content is one word. */
  | { kind: "text"; size: number; isArray: boolean }
  | { kind: "struct"; struct: Struct }
  /** Of something in the table of what is ignored. */
  | { kind: "ignored" }
  | { kind: "unknown"; what: string };

function integer(bits: IntegerType["bits"], signed: boolean): IntegerType {
  return { kind: "integer", bits, signed };
}

export const boolType = integer(1, false);
export const charType = integer(8, true);
export const intType = integer(32, true);
export const unsignedType = integer(32, false);
export const longType = integer(64, true);
export const sizeType = integer(64, false);
export const voidType: CType = { kind: "void" };
export const ignoredType: CType = { kind: "ignored" };
export const stringType = pointerTo(charType);

export function pointerTo(to: CType): CType {
  return { kind: "pointer", to };
}

/** The type that keywords such as `unsigned long` name, on a 64-bit Unix. */
export function keywordType(words: string): CType | undefined {
  if (words === "void") return voidType;
  if (words === "_Bool") return boolType;
  if (/\b(float|double)$/.test(words)) return { kind: "unknown", what: "floating point" };
  if (!/^((unsigned|signed|short|long|int|char)( |$))+$/.test(words)) return undefined;
  const bits = /char/.test(words) ? 8 : /short/.test(words) ? 16 : /long/.test(words) ? 64 : 32;
  return words === "char" ? charType : integer(bits, !words.includes("unsigned"));
}

export function isString(type: CType): boolean {
  return type.kind === "pointer" && type.to === charType;
}

export function isAggregate(type: CType): boolean {
  return type.kind === "struct" || type.kind === "array";
}

export function known(type: CType): CType {
  return type.kind === "unknown" ? cannot(type.what) : type;
}

/** The model's spelling of the type that stores it. */
export function storedAs(type: CType): string {
  switch (known(type).kind) {
    case "integer":
    case "pointer":
    case "text":
    case "struct":
    case "array":
      break;
    default:
      cannot("a variable of such a type");
  }
  if (type.kind === "array") return `FixedArray<${storedAs(type.of)}, ${type.length}>`;
  if (type.kind === "struct") return type.struct.interfaceName;
  if (type.kind === "integer") return type.bits === 1 ? "boolean" : (type.shownAs ?? "number");
  return type.kind === "text" ? "Name" : "number";
}

/** For an array, how its elements are held. */
export function heldAs(type: CType): Held {
  const stored = type.kind === "array" ? "number" : storedAs(type);
  return /^(XLogRecPtr|TransactionId|Pid)$/.test(stored) ? "number" : stored;
}

/** Code for its size in words of the state. */
export function wordsOf(type: CType): string {
  return isAggregate(known(type)) ? `sizeOf<${storedAs(type)}>()` : "1";
}

/** A string as a literal of the model. Nothing in it can pass for a comment, a tag or a call. */
export function quoted(text: string): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/[^\w %:.,;=<>!?+-]/g, escape)}"`;
}
