import { InputError, startOfFile, unknownName, type SourceRange } from "../../core/diagnostics";
import type { Argument, Call, Command, Program } from "../../core/program";
import { newBlock, type FunctionBuilder, type Value } from "./builder";
import { invoke } from "./calls";
import { render, wantsMessages } from "./messages";
import { calledByModel, type ModelFunction } from "./model";
import type { WordType } from "./types";
import type { CompiledFunction, Signature, Unit } from "./unit";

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

/** What it takes to turn a call's arguments into words. */
interface Encoding {
  parametersOf(call: Call): Signature["parameters"];
  idOf(name: string): number;
}

function encode(
  { idOf }: Encoding,
  argument: Exclude<Argument, Call>,
  type: WordType,
  range: SourceRange | null,
): number {
  if (typeof argument !== "string") return Number(argument) | 0;
  if (type.kind === "name") return idOf(argument);
  const member = type.kind === "enum" ? type.members.get(argument) : undefined;
  return member ?? refuseCall(`the model cannot take "${argument}" here`, range);
}

/** Visits the call's plain arguments in the order in which `lowerCall` asks for them. */
function encodeAll(encoding: Encoding, call: Call, range: SourceRange | null): number[] {
  return encoding.parametersOf(call).flatMap(({ type, fallback }, i) => {
    const argument = call.args[i];
    if (isCall(argument)) return encodeAll(encoding, argument, range);
    const word = argument === undefined ? (fallback ?? 0) : encode(encoding, argument, type, range);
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
  const { unit } = f;
  const encoding: Encoding = {
    parametersOf: (each) => unit.signature(functionFor(unit, each, null)).parameters,
    idOf: (name) => unit.definitions.names.idOf(name),
  };
  const words = encodeAll(encoding, call, null);
  lowerCall(f, call, () => `(${words.shift()})`, null);
}

/** Equal for calls that differ only in plain arguments. They share their code. */
export function shapeKey(call: Call): string {
  const inner = call.args.map((argument, i) => (isCall(argument) ? i + shapeKey(argument) : ""));
  return `${call.function}(${inner.join("")})`;
}

/** The calls that a model has code for. Their arguments are data, so it can serve many programs. */
export interface CallShapes {
  /** By `shapeKey`, the number that stands for it in `commandWords`, from 1. */
  commands: Map<string, number>;
  /** By `shapeKey`, the generated function that starts such a process. */
  entries: Map<string, number>;
  parameters: Map<string, Signature["parameters"]>;
}

export class CommandTable {
  readonly shapes: CallShapes = { commands: new Map(), entries: new Map(), parameters: new Map() };

  constructor(private readonly commands: Command[]) {}

  /** The body of `runCommand()`, which makes each call in its command's words, up to a 0. */
  lower(f: FunctionBuilder): void {
    const [head, busy, done] = [newBlock(), newBlock(), newBlock()];
    const offset = f.variable();
    f.assign(offset, "m.queues.commandOffset()");
    f.branch(`${offset}===0`, f.returning, head);
    f.begin(head);
    f.branch(`K[${offset}]===0`, done, busy);
    f.begin(busy);
    const { commands: numbers } = this.shapes;
    for (const { calls, range } of this.commands) {
      for (const call of calls) {
        if (numbers.has(shapeKey(call))) continue;
        numbers.set(shapeKey(call), numbers.size + 1);
        const [matched, otherwise] = [newBlock(), newBlock()];
        let used = 0;
        f.branch(`K[${offset}]===${numbers.size}`, matched, otherwise);
        f.begin(matched);
        const value = this.lowerShape(f, call, () => `K[${offset}+${++used}]`, range);
        const printable = value.type.kind !== "void" && value.type.kind !== "reference";
        if (wantsMessages(f))
          f.perform(`m.reporter.callDone(${printable ? render(f, value, "cell") : "null"})`);
        f.assign(offset, `${offset}+${used + 1}`);
        f.jump(head);
        f.begin(otherwise);
      }
    }
    f.fallInto(done);
    f.perform("m.queues.noteSuccess()");
  }

  /** The function that starts such a process. Null if it has been compiled already. */
  compileEntry(unit: Unit, entry: Call): CompiledFunction | null {
    const { entries } = this.shapes;
    if (entries.has(shapeKey(entry))) return null;
    let used = 0;
    const word = (): string => `K[m.model.entryOffsets[m.process]+${used++}]`;
    const compiled = unit.compileOwn("entry", (f) => this.lowerShape(f, entry, word, null));
    entries.set(shapeKey(entry), compiled.id);
    return compiled;
  }

  private lowerShape(
    f: FunctionBuilder,
    call: Call,
    nextWord: () => string,
    range: SourceRange | null,
  ): Value {
    const note = (each: Call): void => {
      const { parameters } = f.unit.signature(functionFor(f.unit, each, range));
      this.shapes.parameters.set(each.function, parameters);
      each.args.slice(0, parameters.length).filter(isCall).forEach(note);
    };
    note(call);
    return lowerCall(f, call, nextWord, range);
  }
}

/** The part of a model that is particular to one program. */
export interface ProgramWords {
  /** Indexes into the functions that `link` returns. */
  entries: number[];
  /** Where in `commandWords` each process's arguments, and each command's calls, begin. */
  entryOffsets: number[];
  commandOffsets: number[];
  commandWords: Int32Array;
}

/** Fits a model to a program, all of whose calls it has code for. */
export function withProgram<Model extends { names: string[]; shapes: CallShapes }>(
  model: Model,
  { processes, commands }: Program,
): Model & ProgramWords {
  const { names, shapes } = model;
  const ids = new Map(names.map((name, id) => [name, id]));
  const encoding: Encoding = {
    parametersOf: (call) => shapes.parameters.get(call.function)!,
    idOf: (name) => ids.get(name) ?? ids.set(name, names.push(name) - 1).get(name)!,
  };
  // Offset 0 is kept for a process that has no command.
  const words = [0];
  const append = (more: number[]): number => {
    for (const word of more) words.push(word);
    return words.length - more.length;
  };
  const encodeCommand = ({ calls, range }: Command): number[] => [
    ...calls.flatMap((call) => [
      shapes.commands.get(shapeKey(call))!,
      ...encodeAll(encoding, call, range),
    ]),
    0,
  ];
  const entryOffsets = processes.map(({ entry }) => append(encodeAll(encoding, entry, null)));
  const commandOffsets = commands.map((command) => append(encodeCommand(command)));
  return {
    ...model,
    entries: processes.map(({ entry }) => shapes.entries.get(shapeKey(entry))!),
    entryOffsets,
    commandOffsets,
    commandWords: Int32Array.from(words),
  };
}
