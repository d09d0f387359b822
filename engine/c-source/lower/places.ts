import type { Declarator } from "../syntax/ast";
import { cannot } from "../syntax/tokens";
import type { FunctionWriter } from "./function-writer";
import { constant, convertInteger, type Integer } from "./integers";
import * as types from "./types";
import {
  charType,
  isAggregate,
  isString,
  known,
  pointerTo,
  stringType,
  type CType,
  type Held,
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

/** Longer than any string that a word can hold. */
const UNLIMITED = 1 << 20;

export function fromHeld(code: string, held: Held, type: CType): string {
  if (held === "Name" && isString(type)) return `(~word(${code}))`;
  return held === "number" ? code : `word(${code})`;
}

export function toHeld(f: FunctionWriter, value: Value, held: Held): string {
  if (held === "Name" && isString(value.type))
    return value.literal === undefined
      ? `cast<Name>(cValue("cut",${nameOf(f, value)},${UNLIMITED}))`
      : types.quoted(value.literal);
  if (value.target && isAggregate(value.target.type) && types.storedAs(value.target.type) === held)
    return value.target.code;
  return held === "number" ? codeOf(f, value) : `cast<${held}>(${codeOf(f, value)})`;
}

export function codeOf(f: FunctionWriter, value: Value): string {
  if (isIgnored(value)) cannot("a use of a value that it ignores");
  if (value.type.kind === "void") cannot("a use of a void value");
  const place = value.target;
  if (!place) return value.code;
  if (place.unreadable && !isAggregate(place.type)) cannot(place.unreadable);
  if (isAggregate(place.type)) return `word(${place.code})`;
  if (place.read || (place.held === "Name" && isString(place.type)) || place.code === "")
    cannot("the address of a variable that it stores in another form");
  if (place.inRegister) f.findings.inMemory.add(place.local!);
  else if (place.ofModel && place.type.kind === "integer")
    f.program.pointedAt.add(place.code.slice(place.code.lastIndexOf(".") + 1));
  return `addressOf(${place.code})`;
}

/** The same value, fit to be used twice or late. */
export function settle(f: FunctionWriter, value: Value): Value {
  const settled = value.constant !== undefined || value.literal !== undefined || value.target;
  if (settled || isIgnored(value) || value.type.kind === "void") return value;
  if (value.type.kind === "struct") return value;
  return { type: value.type, code: f.keep(value.code) };
}

export function discard(f: FunctionWriter, value: Value): void {
  if (value.effects) f.emit(`${value.code};`);
}

export function stringLiteral(text: string): Value {
  return { type: stringType, code: `(~word(${types.quoted(text)}))`, literal: text };
}

/** The Name that a string has now. NULL gives "". */
export function nameOf(f: FunctionWriter, value: Value): string {
  if (value.literal !== undefined) return `word(${types.quoted(value.literal)})`;
  if (value.target?.type.kind === "text")
    return fromHeld(value.target.code, value.target.held, value.target.type);
  if (value.type.kind !== "pointer" && value.constant !== 0n) cannot("a number used as a string");
  return `nameAt(${codeOf(f, value)})`;
}

/** Following NULL breaks `assertion`, as it would crash a server. */
export function textOf(f: FunctionWriter, value: Value): string {
  const certain = value.literal !== undefined || value.target;
  return nameOf(f, certain ? value : { ...value, code: `nonNull(${codeOf(f, value)})` });
}

export function addressOf(place: Place): Value {
  if (isIgnored(place)) return ignored;
  return { type: pointerTo(known(place.type)), code: "", target: place };
}

export function load(f: FunctionWriter, place: Place): Value {
  const { type } = place;
  if (isIgnored(place)) {
    f.ignoredUses++;
    return ignored;
  }
  if (place.unreadable) cannot(place.unreadable);
  if (place.read) return place.read();
  if (type.kind === "array") return { type: pointerTo(type.of), code: "", target: place };
  if (type.kind === "text" && type.isArray) return { type: stringType, code: "", target: place };
  if (type.kind === "struct") return { type, code: "", target: place };
  if (f.mayBeUnset(place) && !f.report) {
    const reason = `${f.where}: the C reads ${(place.local as Declarator).name}, which has no value yet`;
    return { type, code: `cValue("isSet",${place.code},word(${types.quoted(reason)}))` };
  }
  return { type: known(type), code: fromHeld(place.code, place.held, type) };
}

export function store(f: FunctionWriter, place: Place, value: Value): void {
  if (isIgnored(value) && place.local) f.findings.ignored.add(place.local);
  if (isIgnored(place) || (isIgnored(value) && place.local)) {
    f.ignoredUses++;
    return discard(f, value);
  }
  const { type } = place;
  const converted = convert(f, value, type);
  f.noteStore(place);
  if (place.write) return place.write(converted);
  if (type.kind === "struct")
    return f.emit(f.program.structs.copy(type.struct, place.code, converted.target!.code));
  if (type.kind === "array" || place.read) cannot("this assignment");
  const large =
    place.ofModel && type.kind === "integer" && type.bits === 64 && value.constant !== 0n;
  const checked = large ? computed(type, `cValue("plain",${converted.code})`) : converted;
  f.emit(`${place.code}=${toHeld(f, checked, place.held)};`);
}

/** Writes a Name where a char * points. */
export function storeText(f: FunctionWriter, pointer: Value, name: string): void {
  if (isIgnored(pointer)) return;
  const { target } = pointer;
  if (target?.type.kind === "text")
    return f.emit(`${target.code}=${target.held === "Name" ? `cast<Name>(${name})` : name};`);
  changeBuffer(f, f.keep(codeOf(f, pointer)), "withText", f.keep(name));
}

function changeBuffer(
  f: FunctionWriter,
  pointer: string,
  operation: string,
  content: string,
): void {
  const buffer = `cast<Word>(cValue("buffer",${pointer})).value`;
  f.emit(`${buffer}=cValue("${operation}",${buffer},${pointer},${content});`);
}

export function follow(f: FunctionWriter, pointer: Value): Place {
  if (isIgnored(pointer)) return ignoredPlace;
  if (pointer.type.kind !== "pointer") cannot("a use of a number as a pointer");
  const type = known(pointer.type.to);
  const { target } = pointer;
  if (type.kind === "ignored") return ignoredPlace;
  if (target && sameType(target.type, type)) return target;
  if (target?.type.kind === "array" && sameType(target.type.of, type))
    return elementOf(target, constant(0));
  if (type.kind === "void" || type.kind === "function") cannot("what a void * points at");
  const address = pointer.effects
    ? f.keep(pointer.code)
    : target && type === charType
      ? ""
      : codeOf(f, pointer);
  if (isAggregate(type))
    return { type, code: `cast<${types.storedAs(type)}>(${address})`, held: "number" };
  if (type !== charType) {
    const code = `cast<Word>(${address}).value`;
    // A pointer may lead to a field that invariants watch, which only a store by name tells them.
    const write = (value: Value): void =>
      f.emit(`StoreThroughPointer(${address},${codeOf(f, value)});`);
    const watched = type.kind === "integer" && f.program.environment.watchesPointers;
    return { type, code, held: "number", write: watched ? write : undefined };
  }
  const string = address === "" ? pointer : { type: stringType, code: address };
  return {
    type,
    code: "",
    held: "number",
    read: () => ({ type, code: `cValue("firstChar",${textOf(f, string)})` }),
    write: (value) => changeBuffer(f, f.keep(codeOf(f, string)), "withChar", f.keep(value.code)),
  };
}

export function elementOf(array: Place, index: Integer): Place {
  if (array.type.kind !== "array") cannot("an index into what is no array");
  const { of } = array.type;
  const held = array.ofModel ? array.held : types.heldAs(of);
  const { code } = convertInteger(index, types.intType);
  const { ofModel, local, unreadable } = array;
  return { type: of, code: `${array.code}[${code}]`, held, ofModel, local, unreadable };
}

export function sameType(a: CType, b: CType): boolean {
  if (a.kind === "integer" && b.kind === "integer")
    return a.bits === b.bits && a.signed === b.signed;
  if (a.kind === "struct" && b.kind === "struct") return a.struct === b.struct;
  if (a.kind === "array" && b.kind === "array")
    return a.length === b.length && sameType(a.of, b.of);
  return a.kind === b.kind;
}

export function convert(f: FunctionWriter, value: Value, to: CType): Value {
  const from = known(value.type);
  if (to.kind === "void") {
    discard(f, value);
    return nothing;
  }
  if (isIgnored(value) || to.kind === "ignored")
    return { ...ignored, code: value.code, effects: value.effects };
  if (from.kind === "integer" && to.kind === "integer") return convertInteger(value as Integer, to);
  if (from.kind === "pointer" && to.kind === "pointer")
    return convertPointer(f, value, from.to, to.to);
  // A pointer survives in a Datum, which is as wide.
  if (from.kind === "pointer" && to.kind === "integer" && (to.bits === 1 || to.bits === 64)) {
    const word = computed(types.longType, codeOf(f, value), value);
    return convertInteger(word, to);
  }
  if (
    from.kind === "integer" &&
    to.kind === "pointer" &&
    (from.bits === 64 || value.constant !== undefined)
  )
    return { ...value, type: to };
  if (sameType(from, known(to)) && (to.kind === "struct" || to.kind === "text")) return value;
  cannot("a conversion between these types");
}

function convertPointer(f: FunctionWriter, value: Value, from: CType, to: CType): Value {
  const isText = (type: CType): boolean => type === charType || type.kind === "text";
  const loose = [from, to].some(
    ({ kind }) => kind === "void" || kind === "unknown" || kind === "ignored",
  );
  if (loose || (isText(from) && isText(to)) || sameType(from, to))
    return { ...value, type: pointerTo(to) };
  // A struct has no bytes here. The char * of one serves to read and write files, by words.
  if (to === charType) return { ...value, type: pointerTo(types.voidType) };
  if (value.constant === 0n) return { ...value, type: pointerTo(to) };
  codeOf(f, value);
  cannot("a cast between pointers to different types");
}
