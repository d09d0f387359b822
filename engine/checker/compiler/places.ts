import type * as ast from "../../syntax/ast";
import type { FunctionBuilder, Value } from "./builder";
import { afterLoad, aroundStore } from "./fire";
import type { Variable } from "./layout";
import { refuse } from "../../syntax/refusals";
import {
  asWord,
  isAggregate,
  isAssignable,
  steppingStorage,
  trackedStorage,
  typeName,
} from "./types";
import type { Aggregate, Type, WordType } from "./types";

/** Words in the state. */
export interface Place {
  address: string;
  type: Type;
  /** Where it may live: exactly there if `certain`. */
  storage: number;
  certain: boolean;
  /** The struct that it is a field of, with its offset there, or the array that it is an element of. */
  part?: { of: Aggregate; field: number | null };
}

export function placeOf(f: FunctionBuilder, variable: Variable): Place {
  return {
    address: f.addressOf(variable),
    type: variable.type,
    storage: variable.storage,
    certain: true,
  };
}

export function follow(
  f: FunctionBuilder,
  value: Value,
  node: ast.Node,
): Place & { type: Aggregate } {
  if (value.type.kind !== "reference")
    refuse(node, `a ${typeName(value.type)} is not a struct or an array`);
  const { target } = value.type;
  return {
    address: notNull(f, value).code,
    type: target,
    storage: value.storage ?? target.storage,
    certain: value.storage !== undefined,
  };
}

/** A field by its offset, or with null an element. */
export function partOf(
  { type: of, storage, certain }: Place & { type: Aggregate },
  field: number | null,
  address: string,
  type: Type,
): Place {
  return { address, type, storage, certain, part: { of, field } };
}

export function notNull(f: FunctionBuilder, value: Value): Value {
  if (value.type.kind !== "reference" || !value.type.nullable) return value;
  f.perform(`if(${value.code}===0)m.followNull(${f.where()})`);
  const { code, type, storage } = value;
  return { code, type: { kind: "reference", target: type.target, nullable: false }, storage };
}

export function convert(f: FunctionBuilder, value: Value, to: WordType, node: ast.Node): Value {
  const nullToRequired = value.type.kind === "null" && to.kind === "reference" && !to.nullable;
  if (!isAssignable(value.type, to) || nullToRequired) {
    refuse(node, `expected ${typeName(to)}, found ${typeName(value.type)}`);
  }
  const { code, storage } = to.kind === "reference" && !to.nullable ? notNull(f, value) : value;
  return { code, type: to, storage };
}

/** Ends the current step if one of the places turns out to be shared. */
export function pauseBefore(f: FunctionBuilder, ...places: Place[]): void {
  pauseFor(f, places, null);
}

function pauseFor(f: FunctionBuilder, places: Place[], subject: string | null): void {
  const stepping = places.filter(({ storage }) => storage & steppingStorage);
  if (stepping.length === 0) return;
  const tests = stepping.map(({ address }) => `X[${address}]!==0`);
  const condition = stepping.some(({ certain }) => certain) ? null : `(${tests.join("||")})`;
  f.pause("access", condition, null, subject);
}

function isTracked(place: Place): boolean {
  return (place.storage & trackedStorage) !== 0;
}

/** A struct or an array loads as its address. */
export function load(f: FunctionBuilder, place: Place): Value {
  const { address, type } = place;
  if (isAggregate(type)) {
    return {
      code: address,
      type: asWord(type),
      storage: place.certain ? place.storage : undefined,
    };
  }
  pauseFor(f, [place], address);
  const value = read(f, place, false);
  afterLoad(f, place);
  return value;
}

/** Reads a word within the current step. A trace does not show an `unseen` read. */
export function read(f: FunctionBuilder, place: Place, unseen: boolean): Value {
  const { address, type } = place;
  const tracing = f.unit.options.variant === "trace";
  const how = !isTracked(place) ? "look" : tracing && !unseen ? "tracedRead" : "read";
  const code = how === "look" && tracing ? `S[${address}]` : `m.${how}(${address})`;
  return f.compute(code, asWord(type), how !== "tracedRead");
}

export function store(f: FunctionBuilder, place: Place, value: Value, node: ast.Node): void {
  if (isAggregate(place.type))
    refuse(node, "use copy(target, source) to assign a struct or an array");
  const stored = convert(f, value, place.type, node);
  pauseBefore(f, place);
  const write = f.unit.options.variant === "trace" ? "m.tracedWrite" : "m.write";
  aroundStore(
    f,
    place,
    () => stored,
    () => f.perform(`${isTracked(place) ? write : "m.store"}(${place.address},${stored.code})`),
  );
}
