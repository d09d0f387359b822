import type { Expression } from "../syntax/ast";
import { cannot, Untranslatable } from "../syntax/tokens";
import { BUILTINS } from "./builtins";
import { lower, lowerValue } from "./expressions";
import type { FunctionWriter } from "./function-writer";
import type { Callable } from "./functions";
import { codeOf, convert, discard, fromHeld, load, nameOf, toHeld } from "./places";
import { isString, known, storedAs, voidType, type CType } from "./types";
import { computed, ignored, isIgnored, nothing, type Place, type Value } from "./value";

export function lowerCall(
  f: FunctionWriter,
  callee: Expression,
  args: Expression[],
): Place | Value {
  if (callee.kind === "model") return callModel(f, callee.name, args);
  if (callee.kind === "name" && !f.lookUp(callee.name)) {
    const { name, trusted } = callee;
    const builtin = trusted ? BUILTINS.get(name) : undefined;
    if (builtin) {
      if (args.length < builtin.least) cannot("a call with too few arguments");
      return builtin.lower(f, args);
    }
    const symbol = f.program.symbols.find(name, f.scopeFile, trusted);
    if (symbol === "ignored") return callIgnored(f, args);
    if (symbol?.kind === "function") {
      const target = f.program.functions.translate(symbol);
      return callTranslated(f, target, matchArguments(f, name, target, args));
    }
    if (symbol?.kind !== "variable")
      cannot(
        name.endsWith("_with_other_arguments")
          ? `${name.slice(0, -21)}() with these arguments`
          : `a call of ${name}()`,
      );
  }
  const pointer = lowerValue(
    f,
    callee.kind === "unary" && callee.operator === "*" ? callee.operand : callee,
  );
  if (isIgnored(pointer)) return callIgnored(f, args);
  const type = pointer.type.kind === "pointer" ? pointer.type.to : pointer.type;
  if (type.kind !== "function" || type.parameters.length !== args.length) cannot("this call");
  if (type.result.kind === "struct") cannot("a call through a pointer that returns a struct");
  const words = type.parameters.map((parameter, i) =>
    codeOf(f, convert(f, lowerValue(f, args[i]), parameter.type)),
  );
  const dispatcher = f.program.functions.dispatcher(f, type);
  return resultOf(f, type.result, `${dispatcher}(${[codeOf(f, pointer), ...words].join(",")})`);
}

function resultOf(f: FunctionWriter, type: CType, code: string): Value {
  f.calls++;
  if (type.kind !== "void") return { type, code, effects: true };
  f.emit(`${code};`);
  return nothing;
}

/** An adapter names only the parameters that it uses, and the tree's declaration says which they are. */
function matchArguments(
  f: FunctionWriter,
  name: string,
  target: Callable,
  args: Expression[],
): (Value | null)[] {
  const { parameters } = target.type;
  const declared =
    f.program.isAdapter(target.file) && !f.program.isAdapter(f.file)
      ? f.program.functions.treeParameters(name)
      : undefined;
  const byName = declared && parameters.some((parameter) => declared.includes(parameter.name));
  if (!byName && args.length !== parameters.length) cannot(`${name}() with these arguments`);
  return parameters.map((parameter, i) => {
    const node: Expression | undefined = args[byName ? declared.indexOf(parameter.name) : i];
    return node ? lowerValue(f, node) : null;
  });
}

export function callTranslated(
  f: FunctionWriter,
  target: Callable,
  values: (Value | null)[],
): Value {
  const words = target.type.parameters.map(({ type }, i) => {
    const value = values[i];
    if (!value) return `cast<${target.held[i]}>(0)`;
    if (type.kind !== "ignored") return toHeld(f, convert(f, value, type), target.held[i]);
    discard(f, value);
    return "0";
  });
  const type = known(target.type.result);
  if (type.kind !== "struct") return resultOf(f, type, `${target.name}(${words.join(",")})`);
  const place: Place = { type, code: f.reserve(storedAs(type)), held: "number" };
  resultOf(f, voidType, `${target.name}(${[...words, `word(${place.code})`].join(",")})`);
  return load(f, place);
}

/** Its arguments may still do something, and it may write to a variable whose address it gets. */
function callIgnored(f: FunctionWriter, args: Expression[]): Value {
  for (const node of args) {
    const { calls } = f;
    try {
      const { code, result } = f.aside(() => lower(f, node, true));
      if (code !== "") f.emit(code);
      if ("held" in result) continue;
      const { local, type } = result.target ?? {};
      if (local && type?.kind !== "struct" && node.kind === "unary") f.findings.ignored.add(local);
      discard(f, result);
    } catch (error) {
      if (!(error instanceof Untranslatable) || f.calls > calls || mayAct(node)) throw error;
    }
  }
  f.ignoredUses++;
  return ignored;
}

function mayAct(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  const { kind, operator } = node as { kind?: string; operator?: string };
  if (kind === "call" || kind === "assignment" || operator === "++" || operator === "--")
    return true;
  return Object.values(node).some(mayAct);
}

function callModel(f: FunctionWriter, name: string, args: Expression[]): Value {
  const target = f.program.model.signature(name) ?? cannot(`${name}(), which this model lacks`);
  if (args.length < target.required || args.length > target.parameters.length)
    cannot(`${name}() with these arguments`);
  const words = args.map((node, i) => {
    const { type, held, form } = target.parameters[i];
    const { code, result } = f.aside(() => lowerValue(f, node));
    if (form === "callback" && code !== "") cannot("statements in the condition of a wait");
    if (code !== "") f.emit(code);
    if (form === "message")
      return result.literal === undefined
        ? `\`\${cast<Name>(${nameOf(f, result)})}\``
        : toHeld(f, result, "Name");
    // Wait events and error codes are integers in C, and names in the model.
    let value =
      isString(type) && result.type.kind === "integer" ? result : convert(f, result, type);
    if (type.kind === "integer" && type.bits === 64 && value.constant === undefined)
      value = computed(type, `cValue("plain",${codeOf(f, value)})`);
    const word =
      held === "number" && value.constant !== undefined ? value.code : toHeld(f, value, held);
    return form === "callback" ? `()=>${word}` : word;
  });
  f.program.model.used.add(name);
  const { type, held } = target.result;
  const call = `${name}(${words.join(",")})`;
  const value = resultOf(f, type, type.kind === "void" ? call : fromHeld(call, held, type));
  if (target.isPrimitive) f.calls--;
  return value;
}
