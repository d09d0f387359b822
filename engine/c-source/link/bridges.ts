// The model calls a function by its own signature. A bridge has that one, and calls the C's.
import { BRIDGE, type ModelFunction } from "../../checker/compiler/model";
import { callTranslated } from "../lower/calls";
import { lowerValue } from "../lower/expressions";
import type { FunctionWriter } from "../lower/function-writer";
import type { Callable } from "../lower/functions";
import type { Signature } from "../lower/model-view";
import { convert, discard, fromHeld, toHeld } from "../lower/places";
import type { Program } from "../lower/program";
import type { Value } from "../lower/value";
import type { Item } from "../syntax/source-file";
import { cannot, closing, spelling, splitAtCommas, type Token } from "../syntax/tokens";

/** What the tree's other callers, for which the model stands, pass for one parameter. */
function agreedArgument(f: FunctionWriter, item: Item, index: number): Value | undefined {
  const { program } = f;
  const passed = new Map<string, { tokens: Token[]; file: string }>();
  for (const caller of program.symbols.treeFunctions()) {
    if (program.symbols.mayRun(caller)) continue;
    caller.tokens.forEach(({ text }, at, tokens) => {
      if (text !== item.names[0] || tokens[at + 1]?.text !== "(") return;
      const argument = splitAtCommas(tokens.slice(at + 2, closing(tokens, at + 1)))[index] ?? [];
      passed.set(spelling(argument), { tokens: argument, file: caller.file });
    });
  }
  const [only, other] = passed.values();
  if (!only || other) return undefined;
  const value = lowerValue(f, program.parserOf(only.tokens, only.file).expression());
  return value.constant !== undefined || value.literal !== undefined ? value : undefined;
}

function argumentsFor(
  f: FunctionWriter,
  item: Item,
  target: Callable,
  own: Signature,
): (Value | null)[] {
  const { environment } = f.program;
  const wanted = target.type.parameters;
  const isWanted = (name: string): boolean => wanted.some((each) => each.name === name);
  return wanted.map(({ name, type }, i) => {
    if (type.kind === "ignored" || environment.ignoresField(item.names[0], name, true)) return null;
    const renamed = own.parameters.length === wanted.length && !isWanted(own.parameters[i].name);
    const given =
      own.parameters.find((each) => each.name === name) ??
      (renamed ? own.parameters[i] : undefined);
    if (given) return { type: given.type, code: fromHeld(given.name, given.held, given.type) };
    if (f.program.isAdapter(item.file)) return null;
    return (
      agreedArgument(f, item, i) ??
      cannot(
        `the parameter ${name} of ${item.names[0]}(), for which its callers have no one constant`,
      )
    );
  });
}

/** `prologue` runs first. */
export function bridge(
  program: Program,
  from: ModelFunction,
  item: Item,
  prologue: string,
): string {
  const own = program.model.signature(from.name)!;
  const f = program.writerFor(item);
  f.attempt(() => {
    const target = program.functions.translate(item);
    const result = callTranslated(f, target, argumentsFor(f, item, target, own));
    const { type, held } = own.result;
    if (type.kind === "void") discard(f, result);
    else if (result.type.kind === "void") cannot(`${item.names[0]}() without a result`);
    else f.emit(`return ${toHeld(f, convert(f, result, type), held)};`);
  });
  return bridgeWith(from, f.locals() + prologue + f.out.join(""));
}

export function bridgeWith({ name, node, fileText }: ModelFunction, body: string): string {
  return `/** @helper */\nfunction ${BRIDGE}${name}${fileText.slice(node.id.end, node.body.start)}{${body}}`;
}
