import type { CompiledModel } from "./compile";

export type GeneratedFunction = (resumeCase: number, frame: number) => number;

/** What generated code can reach: the machine, and tables of numbers and strings. */
export interface Bindings {
  machine: object;
  state: Int32Array;
  /** Per address, whether an access to it begins a step. */
  stepping: Uint8Array;
  covered: Uint8Array;
  commandWords: Int32Array;
  names: string[];
}

/**
 * The machines of one compilation share its functions, since V8 drops their optimised code with them.
 * Each step says first whose it is.
 */
export interface Code {
  functions: GeneratedFunction[];
  bind(bindings: Bindings): void;
}

/** By their sites, since models that are cut from one compilation share those. */
const linked = new WeakMap<CompiledModel["sites"], Code>();

export function link({ sites, code }: CompiledModel): Code {
  if (!linked.has(sites)) {
    const bind =
      "if(m!==b.machine)({machine:m,state:S,stepping:X,covered:C,commandWords:K,names:T}=b)";
    // The text holds only the compiler's own identifiers and numbers.
    const make = new Function(
      `"use strict";var m,S,X,C,K,T;${code};return{functions,bind(b){${bind}}}`,
    );
    linked.set(sites, (make as () => Code)());
  }
  return linked.get(sites)!;
}
