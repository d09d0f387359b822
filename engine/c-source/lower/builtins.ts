// What the adapters' macros are made of. The tree's own text cannot name these.
import type { Expression } from "../syntax/ast";
import { cannot, Untranslatable } from "../syntax/tokens";
import { lowerEffect, lowerInteger, lowerPlace, lowerValue, testOf, typeOf } from "./expressions";
import type { FunctionWriter, Report } from "./function-writer";
import { constant, convertInteger, type Integer } from "./integers";
import {
  addressOf,
  codeOf,
  convert,
  follow,
  load,
  nameOf,
  sameType,
  settle,
  store,
  storeText,
  stringLiteral,
  textOf,
} from "./places";
import {
  boolType,
  intType,
  isAggregate,
  isString,
  longType,
  quoted,
  sizeType,
  stringType,
  wordsOf,
} from "./types";
import { computed, isIgnored, nothing, type Place, type Value } from "./value";

interface Builtin {
  least: number;
  lower: (f: FunctionWriter, args: Expression[]) => Value;
}

const LOG = 15n;
const ERROR = 21n;

function literalOf(node: Expression): string {
  return node.kind === "string" ? node.value : cannot("what should be a string literal");
}

/** An atomic's update counts too. A search never evaluates a report's parts, and would lose the store. */
function assigns(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  const { kind, operator, name } = node as { kind?: string; operator?: string; name?: string };
  if (kind === "assignment" || operator === "++" || operator === "--") return true;
  if (name?.startsWith("lab_update_")) return true;
  return Object.values(node).some(assigns);
}

/** `__report(level, parts...)`. The parts are evaluated only where a trace wants their text. */
function report(f: FunctionWriter, [levelNode, ...parts]: Expression[]): Value {
  const level = settle(f, convertInteger(lowerInteger(f, levelNode), intType));
  if (f.report || (level.constant !== undefined && level.constant < LOG)) return nothing;
  if (parts.some(assigns)) cannot("an assignment among the parts of a report");
  const fields: Report = {
    message: f.variable(),
    code: f.variable(),
    detail: f.variable(),
    hint: f.variable(),
  };
  const { code } = f.aside(() => {
    f.report = fields;
    try {
      for (const part of parts) f.attempt(() => lowerEffect(f, part));
    } finally {
      f.report = null;
    }
  });
  const text = (name: string): string => `\`\${cast<Name>(${name})}\``;
  const given = (["code", "detail", "hint"] as const).filter((key) =>
    code.includes(`${fields[key]}=`),
  );
  const optional = given.map((key) => `${key}:${fields[key]}===0?null:${text(fields[key])}`);
  const cleared = ["message" as const, ...given].map((key) => `${fields[key]}=0;`).join("");
  const raises = level.constant === undefined ? undefined : level.constant >= ERROR;
  const written = f.aside(() => {
    const final =
      raises === false ? level : settle(f, f.program.expand(f, "LAB_FINAL_LEVEL", [level]));
    f.emit(`forMessages(()=>{${cleared}${code}});`);
    f.emit(`ereport(${final.code},${text(fields.message)},{${optional.join(",")}});`);
    if (raises) f.emit("unreachable();");
    else if (!f.program.functions.handlingInterrupts) f.program.expand(f, "LAB_AFTER_REPORT", []);
  });
  f.emit(
    level.constant === undefined ? `if(${level.code}>=${LOG}){${written.code}}` : written.code,
  );
  return nothing;
}

/** `__part("detail", string)` */
function part(f: FunctionWriter, [key, node]: Expression[]): Value {
  const variable =
    f.report?.[literalOf(key) as keyof Report] ?? cannot("a part of a report outside ereport()");
  const value = lowerValue(f, node);
  f.emit(`${variable}=${value.type.kind === "integer" ? value.code : nameOf(f, value)};`);
  return constant(0);
}

/** `__format(errno, format, values...)` */
function format(f: FunctionWriter, [errno, formatNode, ...nodes]: Expression[]): Value {
  const pattern = lowerValue(f, formatNode);
  const words = nodes.map((node) => {
    try {
      const value = lowerValue(f, node);
      if (value.type.kind === "integer")
        return f.keep(convertInteger(value as Integer, longType).code);
      const string = settle(f, value);
      if (string.literal !== undefined || string.target) return f.keep(nameOf(f, string));
      return f.keep(`${codeOf(f, string)}===0?word(${quoted("(null)")}):${nameOf(f, string)}`);
    } catch (error) {
      if (f.report && error instanceof Untranslatable) return nameOf(f, stringLiteral("?"));
      throw error;
    }
  });
  if (words.length > 36) cannot("a format with so many values");
  const error = pattern.literal?.includes("%m") === false ? "0" : lowerValue(f, errno).code;
  const operands = [textOf(f, pattern), error, ...words].join(",");
  return computed(stringType, `(~cValue("format",${operands}))`, pattern);
}

/** `__assert(condition, text)` */
function assert(f: FunctionWriter, [condition, text]: Expression[]): Value {
  const { calls } = f;
  const { code, result } = f.aside(() => lowerValue(f, condition));
  if (isIgnored(result) || f.report) return nothing;
  if (code === "" && testOf(f, result) === "true") return nothing;
  const message = quoted(`Assert(${literalOf(text)}) failed in ${f.name} (${f.where})`);
  const check = `${code}if(!${testOf(f, result)})violation("assertion",${message});`;
  // A call may wait for a lock, which cannot happen within a step.
  f.emit(f.calls > calls ? check : `judging(()=>{${check}});`);
  return nothing;
}

function inWords(f: FunctionWriter, node: Expression): Value {
  f.countsWords++;
  try {
    return lowerValue(f, node);
  } finally {
    f.countsWords--;
  }
}

/** The one variable that a pointer and a size cover exactly, if there is one. */
function covered(f: FunctionWriter, pointer: Value, size: Value): Place | undefined {
  const { target, type } = pointer;
  if (target?.type.kind === "text" || (target && wordsOf(target.type) === size.code)) return target;
  const fits = type.kind === "pointer" && isAggregate(type.to) && wordsOf(type.to) === size.code;
  return fits ? follow(f, pointer) : undefined;
}

/** A count of bytes means words only if it is made of sizes. */
function requireSizes(size: Expression): void {
  if (!/"(sizeof|offsetof)"/.test(JSON.stringify(size)))
    cannot("a size that is not made of sizeof");
}

function memset(f: FunctionWriter, [pointerNode, byteNode, sizeNode]: Expression[]): Value {
  const pointer = settle(f, lowerValue(f, pointerNode));
  const byte = lowerInteger(f, byteNode).constant;
  if (isIgnored(pointer) || (byte === 0n && f.program.functions.initializingMemory)) return nothing;
  const size = inWords(f, sizeNode);
  const place = covered(f, pointer, size);
  const element = pointer.type.kind === "pointer" ? pointer.type.to : pointer.type;
  if (place && byte === 0n) {
    if (isAggregate(place.type)) f.emit(`clear(${place.code});`);
    else if (place.type.kind === "text") storeText(f, pointer, "0");
    else store(f, place, constant(0));
    return pointer;
  }
  requireSizes(sizeNode);
  const fillsWords = byte === 0n || (byte === 1n && sameType(element, boolType));
  if (!fillsWords) cannot("a memset() to that value");
  f.program.expand(f, "LAB_FILL_WORDS", [pointer, constant(byte), size]);
  return pointer;
}

function memcpy(f: FunctionWriter, [targetNode, sourceNode, sizeNode]: Expression[]): Value {
  const [target, source] = [targetNode, sourceNode].map((node) => settle(f, lowerValue(f, node)));
  if (isIgnored(target)) return nothing;
  const size = inWords(f, sizeNode);
  const [to, from] = [covered(f, target, size), covered(f, source, size)];
  const whole =
    to?.type.kind !== "text" || size.code === "1" || Number(size.constant) >= to.type.size;
  if (to?.type.kind === "text" && whole)
    storeText(f, target, textOf(f, convert(f, source, stringType)));
  else if (
    to &&
    from &&
    to.type.kind !== "array" &&
    to.type.kind !== "text" &&
    sameType(to.type, from.type)
  )
    store(f, to, load(f, from));
  else {
    requireSizes(sizeNode);
    f.program.expand(f, "LAB_COPY_WORDS", [target, source, size]);
  }
  return target;
}

function memcmp(f: FunctionWriter, [aNode, bNode, sizeNode]: Expression[]): Value {
  const operands = [aNode, bNode].map((node) => settle(f, lowerValue(f, node)));
  const isText = ({ type }: Value): boolean =>
    isString(type) || (type.kind === "pointer" && type.to.kind === "text");
  if (operands.every(isText))
    return f.program.expand(f, "LAB_COMPARE_TEXTS", [
      ...operands,
      settle(f, lowerValue(f, sizeNode)),
    ]);
  requireSizes(sizeNode);
  return f.program.expand(f, "LAB_COMPARE_WORDS", [...operands, inWords(f, sizeNode)]);
}

/** `__text("operation", operands...)` is one of the machine's CValues. A string goes in as its Name. */
function operation(
  type: typeof intType | typeof stringType,
  wrap: (code: string) => string,
): Builtin["lower"] {
  return (f, [name, ...nodes]) => {
    const values = nodes.map((node) => lowerValue(f, node));
    const words = values.map((value) =>
      value.type.kind === "pointer" ? textOf(f, value) : codeOf(f, value),
    );
    return computed(type, wrap(`cValue(${quoted(literalOf(name))},${words.join(",")})`), ...values);
  };
}

function builtin(least: number, lower: Builtin["lower"]): Builtin {
  return { least, lower };
}

export const BUILTINS = new Map<string, Builtin>(
  Object.entries({
    __report: builtin(1, report),
    __part: builtin(2, part),
    __format: builtin(2, format),
    __assert: builtin(2, assert),
    __memset: builtin(3, memset),
    __memcpy: builtin(3, memcpy),
    __memcmp: builtin(3, memcmp),
    __number: builtin(
      1,
      operation(intType, (code) => code),
    ),
    __text: builtin(
      1,
      operation(stringType, (code) => `(~${code})`),
    ),
    __match: builtin(3, (f, args) =>
      operation(stringType, (code) => code)(f, [{ kind: "string", value: "match" }, ...args]),
    ),
    /** Writes a string where a char * points, and gives that pointer. */
    __put: builtin(2, (f, [pointerNode, text]) => {
      const pointer = settle(f, lowerValue(f, pointerNode));
      if (!isIgnored(pointer)) storeText(f, pointer, textOf(f, lowerValue(f, text)));
      return pointer;
    }),
    /** `__put_cut(pointer, string, size)` writes what fits, and gives the whole string's length. */
    __put_cut: builtin(3, (f, [pointerNode, text, sizeNode]) => {
      const pointer = settle(f, lowerValue(f, pointerNode));
      const whole = f.keep(textOf(f, lowerValue(f, text)));
      storeText(f, pointer, `cValue("cut",${whole},${lowerInteger(f, sizeNode).code}-1)`);
      return computed(sizeType, `cValue("length",${whole})`);
    }),
    __words: builtin(1, (f, [size]) => convert(f, inWords(f, size), sizeType)),
    __length: builtin(1, (f, [array]) => {
      const type = typeOf(f, array);
      if (type.kind === "text") return constant(type.size, sizeType);
      if (type.kind !== "array") cannot("the length of what is no array");
      return /^\d+$/.test(type.length)
        ? constant(BigInt(type.length), sizeType)
        : { type: sizeType, code: type.length.replace("typeof ", "") };
    }),
    /** A call that may be left out if nothing uses its result. */
    __pure: builtin(1, (f, [node]) => {
      const { calls } = f;
      const value = lowerValue(f, node);
      f.calls = calls;
      return { ...value, effects: false };
    }),
    __once: builtin(1, (f, [node]) => settle(f, lowerValue(f, node))),
    /** `__row(descriptor, values, nulls)` adds a row to the statement's result. */
    __row: builtin(3, (f, args) => {
      const words = args.map((node) => f.keep(codeOf(f, lowerValue(f, node))));
      f.emit(`forMessages(()=>{EmitRowOfFunction(${words.join(",")});});`);
      return nothing;
    }),
    /** Ends a run, in a statement that is translated for other values. */
    __stop: builtin(1, (f, [what]) => {
      f.stop(literalOf(what));
      return constant(0);
    }),
    /** `__unless_ignored(operand, effect)` */
    __unless_ignored: builtin(2, (f, [operand, effect]) => {
      if (typeOf(f, operand).kind === "ignored") f.ignoredUses++;
      else lowerEffect(f, effect);
      return nothing;
    }),
    /** `__on_node(node, variable)` points at another node's copy. */
    __on_node: builtin(2, (f, [node, variable]) => {
      const place = lowerPlace(f, variable);
      return addressOf({ ...place, code: `onNode(${lowerInteger(f, node).code},${place.code})` });
    }),
    __function: builtin(0, (f) => stringLiteral(f.name)),
    __line: builtin(0, (f) => constant(f.line)),
  }),
);
