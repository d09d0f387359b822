import type * as ast from "../../syntax/ast";
import { lineOf } from "../../syntax/source";
import { counted } from "../../core/words";
import { nothing, type FunctionBuilder, type Value } from "./builder";
import { lowerAs } from "./expressions";
import { aroundCall, whereFaultsStrike } from "./fire";
import { calledByModel, type ModelFunction } from "./model";
import { primitives } from "./primitives";
import { pointedName, translationPrimitives } from "./primitives/c-translation";
import { refuse, refuseName } from "../../syntax/refusals";
import { cStringType, numberType, voidType } from "./types";
import type { CompiledFunction } from "./unit";
import { logLevels, pointKey } from "./vocabulary";

export function lowerCall(f: FunctionBuilder, node: ast.CallExpression): Value {
  const { callee } = node;
  if (callee.type !== "Identifier") refuse(callee, "only a function's name can be called");
  const { model } = f.unit.definitions;
  const { functions } = model;
  const { isTranslated } = f.declaration;
  const target = isTranslated
    ? functions.get(callee.name)
    : calledByModel(model, callee.name, f.checking);
  if (target) return invoke(f, target, () => lowerArguments(f, target, node), node);
  const primitive =
    primitives.get(callee.name) ??
    (isTranslated ? translationPrimitives.get(callee.name) : undefined);
  if (!primitive)
    refuseName(callee, "function", callee.name, [...functions.keys(), ...primitives.keys()]);
  const [least, most] = primitive.arity;
  if (node.arguments.length < least || node.arguments.length > most)
    refuseArity(node, callee.name, most);
  return primitive.lower(f, node.arguments, node);
}

function refuseArity(node: ast.Node, name: string, count: number): never {
  refuse(node, `${name} takes ${counted(count, "argument")}`);
}

function lowerArguments(
  f: FunctionBuilder,
  target: ModelFunction,
  node: ast.CallExpression,
): Value[] {
  const { parameters } = f.unit.signature(target);
  if (node.arguments.length > parameters.length) refuseArity(node, target.name, parameters.length);
  return parameters.map(({ type, fallback }, i) => {
    if (i < node.arguments.length) return lowerAs(f, node.arguments[i], type);
    return fallback === null
      ? refuseArity(node, target.name, parameters.length)
      : { code: `(${fallback})`, type };
  });
}

export function invoke(
  f: FunctionBuilder,
  target: ModelFunction,
  args: () => Value[],
  node: ast.Node,
): Value {
  if (f.observingDepth > 0) return directCall(f, target, args(), node);
  if (target.kind === "observer" || target.kind === "invariant")
    return callCheck(f, target, args, node, lineOf(node));
  const values = args();
  const nameId = f.unit.definitions.names.idOf(target.name);
  const isShown = !target.isQuiet || f.unit.options.namedPoints.has(target.name);
  if (isShown) passPoint(f, pointKey(nameId, false), values);
  const call = (): Value =>
    aroundCall(f, target, values, () => directCall(f, target, values, node));
  if (target.kind === "atomic") f.pause("access");
  const result = target.kind === "atomic" ? f.withinStep(call) : call();
  if (isShown) passPoint(f, pointKey(nameId, true), values);
  return result;
}

/** `line` is that of the code which is judged. */
export function callCheck(
  f: FunctionBuilder,
  check: ModelFunction,
  args: () => Value[],
  node: ast.Node,
  line: number,
): Value {
  const tracing = f.unit.options.variant === "trace";
  if (check.kind === "observer") {
    if (tracing) f.observing(() => directCall(f, check, args(), node));
    return nothing;
  }
  const { name, file } = f.declaration;
  if (tracing && file !== "")
    f.perform(`m.reporter.judging(${f.text(name)},${f.text(file)},${line})`);
  return f.withinStep(() => directCall(f, check, args(), node), true);
}

function directCall(
  f: FunctionBuilder,
  target: ModelFunction,
  args: Value[],
  node: ast.Node,
): Value {
  return callCompiled(f, f.unit.compileFunction(target, node, f.checking), args);
}

export function callCompiled(f: FunctionBuilder, callee: CompiledFunction, args: Value[]): Value {
  const site = callee.suspends && f.atomicDepth === 0 ? f.site("call") : null;
  const passed = args.map(({ code }, i) => (callee.usesParameter[i] ? code : "0"));
  const code = `f${callee.id}(${["0", site ? "TOP" : "0", ...passed].join(",")})`;
  if (callee.signals) return f.call(code, callee.result, site, callee.depth);
  return callee.result.kind === "void" ? f.perform(code) : f.compute(code, callee.result);
}

function passPoint(f: FunctionBuilder, key: number, args: Value[]): void {
  if (f.atomicDepth > 0) return;
  const subjects = (): string => `[${subjectsOf(f, args).join(",")}]`;
  if (f.unit.options.variant === "trace") f.perform(`m.pass(${key})`);
  if (f.unit.trapPoints.has(key)) {
    reachTrap(f, `m.traps.reach(${key},TOP,${f.unit.options.narrowsBySlot ? subjects() : "null"})`);
  }
}

/** `code` may hold the process, or raise the error of a `fail` step. */
export function reachTrap(f: FunctionBuilder, code: string): void {
  const level = { code: `(${logLevels.ERROR})`, type: numberType };
  whereFaultsStrike(f, level, () => f.call(code, voidType, f.site("point")));
}

/** The names that a hold's `slot` may match: the call's own, or else those that the process has in hand. */
function subjectsOf(f: FunctionBuilder, args: Value[]): string[] {
  function labelOf({ code, type }: Value): string[] {
    if (
      type.kind !== "reference" ||
      type.target.kind !== "struct" ||
      type.target.labelOffset === null
    )
      return [];
    return [`(${code}===0?0:m.read(${code}+${type.target.labelOffset}))`];
  }
  const labels = args.flatMap(labelOf);
  const inHand = [...f.unit.layout.globals.values()].flatMap((variable) =>
    variable.type.kind === "reference"
      ? labelOf({ code: `m.look(${f.addressOf(variable)})`, type: variable.type })
      : [],
  );
  const names = args.flatMap(({ code, type }) =>
    type.kind === "name" ? code : type === cStringType ? pointedName(code, "read") : [],
  );
  return [...names, ...(labels.length > 0 ? labels : inHand)];
}
