import type * as ast from "@babel/types";
import { counted } from "../../core/words";
import { nothing, type FunctionBuilder, type Value } from "./builder";
import { lowerAs } from "./expressions";
import type { ModelFunction } from "./model";
import { primitives } from "./primitives";
import { refuse, refuseName } from "./syntax";
import { voidType } from "./types";
import type { CompiledFunction } from "./unit";
import { pointKey } from "./vocabulary";

export function lowerCall(f: FunctionBuilder, node: ast.CallExpression): Value {
  const { callee } = node;
  if (callee.type !== "Identifier") refuse(callee, "only a function's name can be called");
  const { functions } = f.unit.definitions.model;
  const target = functions.get(callee.name);
  if (target) return invoke(f, target, () => lowerArguments(f, target, node), node);
  const primitive = primitives.get(callee.name);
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
  if (target.kind === "observer") {
    if (f.unit.options.variant === "trace") f.observing(() => directCall(f, target, args(), node));
    return nothing;
  }
  if (target.kind === "invariant") {
    const { name, file } = f.declaration;
    if (f.unit.options.variant === "trace" && node.type === "CallExpression")
      f.perform(`m.reporter.judging(${f.text(name)},${f.text(file)},${node.loc!.start.line})`);
    return f.withinStep(() => directCall(f, target, args(), node), true);
  }
  const values = args();
  const nameId = f.unit.definitions.names.idOf(target.name);
  passPoint(f, pointKey(nameId, false), values);
  let result: Value;
  if (target.kind === "atomic") {
    f.pause("access");
    result = f.withinStep(() => directCall(f, target, values, node));
  } else {
    result = directCall(f, target, values, node);
  }
  passPoint(f, pointKey(nameId, true), values);
  return result;
}

function directCall(
  f: FunctionBuilder,
  target: ModelFunction,
  args: Value[],
  node: ast.Node,
): Value {
  return callCompiled(f, f.unit.compileFunction(target, node), args);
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
    f.call(
      `m.traps.reach(${key},TOP,${f.unit.options.narrowsBySlot ? subjects() : "null"})`,
      voidType,
      f.site("point"),
    );
  }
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
  const names = args.filter(({ type }) => type.kind === "name").map(({ code }) => code);
  return [...names, ...(labels.length > 0 ? labels : inHand)];
}
