import { InputError, startOfFile, unknownName, type SourceRange } from "../../core/diagnostics";
import type { Argument, Call, Command } from "../../core/program";
import { newBlock, type FunctionBuilder, type Value } from "./builder";
import { invoke } from "./calls";
import { render, wantsMessages } from "./messages";
import { calledByModel, type ModelFunction } from "./model";
import type { WordType } from "./types";
import type { Unit } from "./unit";

function isCall(argument: Argument | undefined): argument is Call {
  return typeof argument === "object" && argument !== null;
}

function refuseCall(message: string, range: SourceRange | null): never {
  throw new InputError([{ range: range ?? startOfFile("model"), message }]);
}

function functionFor(unit: Unit, call: Call, range: SourceRange | null): ModelFunction {
  const { functions } = unit.definitions.model;
  const target = calledByModel(unit.definitions.model, call.function, false);
  if (target) return target;
  const { message } = unknownName(
    "model function",
    call.function,
    functions.keys(),
    startOfFile(""),
  );
  refuseCall(`this build lacks a function that the scenario needs: ${message}`, range);
}

function encode(
  unit: Unit,
  argument: Exclude<Argument, Call>,
  type: WordType,
  range: SourceRange | null,
): number {
  if (typeof argument !== "string") return Number(argument) | 0;
  if (type.kind === "name") return unit.definitions.names.idOf(argument);
  const member = type.kind === "enum" ? type.members.get(argument) : undefined;
  return member ?? refuseCall(`the model cannot take "${argument}" here`, range);
}

/** Visits the call's plain arguments in the order in which `lowerCall` asks for them. */
function encodeAll(unit: Unit, call: Call, range: SourceRange | null): number[] {
  return unit
    .signature(functionFor(unit, call, range))
    .parameters.flatMap(({ type, fallback }, i) => {
      const argument = call.args[i];
      if (isCall(argument)) return encodeAll(unit, argument, range);
      const word = argument === undefined ? (fallback ?? 0) : encode(unit, argument, type, range);
      // A number must never become an address.
      if (type.kind === "reference" && (word !== 0 || !type.nullable))
        refuseCall(`${call.function} cannot be called from a scenario`, range);
      return [word];
    });
}

function lowerCall(
  f: FunctionBuilder,
  call: Call,
  nextWord: () => string,
  range: SourceRange | null,
): Value {
  const target = functionFor(f.unit, call, range);
  const values = f.unit.signature(target).parameters.map(({ type }, i): Value => {
    const argument = call.args[i];
    if (isCall(argument) && type.kind === "reference")
      refuseCall(`${call.function} cannot be called from a scenario`, range);
    return {
      code: isCall(argument) ? lowerCall(f, argument, nextWord, range).code : nextWord(),
      type,
    };
  });
  return invoke(f, target, () => values, target.node);
}

export function lowerFixedCall(f: FunctionBuilder, call: Call): void {
  const words = encodeAll(f.unit, call, null);
  lowerCall(f, call, () => `(${words.shift()})`, null);
}

function shapeOf(call: Call): unknown {
  return [call.function, call.args.map((argument) => (isCall(argument) ? shapeOf(argument) : 0))];
}

/** Commands that call the same functions share their code, and read their arguments from `words`. */
export class CommandTable {
  /** Per command: the number of its shape, then its arguments. */
  readonly words: number[] = [];
  readonly offsets: number[] = [];

  constructor(private readonly commands: Command[]) {}

  lower(f: FunctionBuilder): void {
    const shapes = new Map<string, number>();
    const offset = f.variable();
    f.assign(offset, "m.queues.commandOffset()");
    for (const { calls, range } of this.commands) {
      const key = JSON.stringify(calls.map(shapeOf));
      if (!shapes.has(key)) {
        shapes.set(key, shapes.size + 1);
        this.lowerShape(f, `K[${offset}]===${shapes.size}`, calls, offset, range);
      }
      // Offset 0 is kept for a process that has no command.
      if (this.words.length === 0) this.words.push(0);
      this.offsets.push(this.words.length);
      this.words.push(shapes.get(key)!);
      for (const call of calls) this.words.push(...encodeAll(f.unit, call, range));
    }
  }

  private lowerShape(
    f: FunctionBuilder,
    test: string,
    calls: Call[],
    offset: string,
    range: SourceRange | null,
  ): void {
    const [matched, otherwise] = [newBlock(), newBlock()];
    let used = 0;
    f.branch(test, matched, otherwise);
    f.begin(matched);
    for (const call of calls) {
      const value = lowerCall(f, call, () => `K[${offset}+${++used}]`, range);
      const printable = value.type.kind !== "void" && value.type.kind !== "reference";
      if (wantsMessages(f))
        f.perform(`m.reporter.callDone(${printable ? render(f, value, "cell") : "null"})`);
    }
    f.perform("m.queues.noteSuccess()");
    f.jump(f.returning);
    f.begin(otherwise);
  }
}
