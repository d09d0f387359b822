/** Where a word lives. Types carry the set of places where they occur, as a mask. */
export const Storage = {
  shared: 1,
  durable: 2,
  network: 4,
  ghost: 8,
  /** The engine's own words: queues, holds and fault budgets. */
  control: 16,
  appendOnly: 32,
  local: 64,
} as const;

/** An access to these begins a step. */
export const steppingStorage = Storage.shared | Storage.durable | Storage.network;
/** Processes can affect each other through these. */
export const trackedStorage = steppingStorage | Storage.ghost | Storage.control;

export interface NumberType {
  kind: "number";
  format: "plain" | "lsn" | "xid" | "pid" | "wide";
}

export interface EnumType {
  kind: "enum";
  name: string;
  members: Map<string, number>;
}

export interface Field {
  name: string;
  offset: number;
  type: Type;
  /** For an LWLock. */
  waitEvent: string | undefined;
}

export interface StructType {
  kind: "struct";
  name: string;
  fields: Map<string, Field>;
  size: number;
  /** Offset of the Name that stands for an instance. */
  labelOffset: number | null;
  storage: number;
}

export interface ArrayType {
  kind: "array";
  element: Type;
  length: number;
  size: number;
  storage: number;
}

export type Aggregate = StructType | ArrayType;

export interface ReferenceType {
  kind: "reference";
  target: Aggregate;
  nullable: boolean;
}

export type WordType =
  NumberType | EnumType | ReferenceType | { kind: "boolean" | "name" | "null" | "void" };

export type Type = WordType | Aggregate;

export const numberType: NumberType = { kind: "number", format: "plain" };
export const lsnType: NumberType = { kind: "number", format: "lsn" };
export const xidType: NumberType = { kind: "number", format: "xid" };
export const pidType: NumberType = { kind: "number", format: "pid" };
/** These two are for translated C, whose values the machine's CValues describes. */
export const wideType: NumberType = { kind: "number", format: "wide" };
export const cStringType: NumberType = { kind: "number", format: "plain" };
export const booleanType: WordType = { kind: "boolean" };
export const nameType: WordType = { kind: "name" };
export const nullType: WordType = { kind: "null" };
export const voidType: WordType = { kind: "void" };

export function isAggregate(type: Type): type is Aggregate {
  return type.kind === "struct" || type.kind === "array";
}

export function isNumeric(type: Type): boolean {
  return type.kind === "number" || type.kind === "enum";
}

export function sizeOf(type: Type): number {
  return isAggregate(type) ? type.size : 1;
}

/** Structs and arrays are passed around by address. */
export function asWord(type: Type): WordType {
  return isAggregate(type) ? { kind: "reference", target: type, nullable: false } : type;
}

export function isAssignable(from: WordType, to: WordType): boolean {
  if (to.kind === "reference") {
    return from.kind === "reference" ? from.target === to.target : from.kind === "null";
  }
  if (from.kind === "enum" && to.kind === "enum") return from === to;
  return isNumeric(to) ? isNumeric(from) : from.kind === to.kind;
}

export function typeName(type: Type): string {
  switch (type.kind) {
    case "struct":
    case "enum":
      return type.name;
    case "array":
      return `FixedArray<${typeName(type.element)}, ${type.length}>`;
    case "reference":
      return typeName(type.target);
    case "name":
      return "Name";
    default:
      return type.kind;
  }
}
