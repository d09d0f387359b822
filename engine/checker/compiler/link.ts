import type { CompiledModel } from "./compile";

export type GeneratedFunction = (resumeCase: number, frame: number) => number;

/** What generated code can reach: the machine, and tables of numbers and strings. */
export interface Bindings {
  machine: object;
  state: Int32Array;
  /** Per address, whether an access to it begins a step. */
  stepping: Uint8Array;
  covered: Uint8Array;
}

type Factory = (...bindings: unknown[]) => GeneratedFunction[];

/** By their sites, since models that are cut from one compilation share those, and the code. */
const factories = new WeakMap<CompiledModel["sites"], Factory>();

export function link(
  model: CompiledModel,
  { machine, state, stepping, covered }: Bindings,
): GeneratedFunction[] {
  let factory = factories.get(model.sites);
  if (!factory) {
    // The text holds only the compiler's own identifiers and numbers.
    factory = new Function("m", "S", "X", "C", "K", "T", model.code) as Factory;
    factories.set(model.sites, factory);
  }
  return factory(machine, state, stepping, covered, model.commandWords, model.names);
}
