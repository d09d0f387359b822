import { compileProgram } from "../compiler/compile";
import type { Variant } from "../compiler/unit";
import type { Machine } from "../machine/machine";
import { locate } from "../machine/status";
import { exploreProgram, type ExploreOptions } from "../explore/explore";
import type { Program } from "../../core/program";
import { standaloneBuild, standaloneRace } from "../../builds/standalone";

/** A model whose functions P0, P1, ... race, after Initialize if it has one. */
export function toy(text: string, faults: Record<string, number> = {}) {
  const names = [...text.matchAll(/^function (P\d+)\(/gm)].map(([, name]) => name);
  const program: Program = standaloneRace(names.map((name) => ({ function: name, args: [] })));
  if (text.includes("function Initialize"))
    program.initialize = { function: "Initialize", args: [] };
  Object.assign(program.operations[0], {
    faults: Object.entries(faults).map(([kind, count]) => ({ kind, count, nodes: [0] })),
  });
  const build = standaloneBuild({ name: "toy.ts", text });
  return {
    build,
    program,
    compile: (variant: Variant) => compileProgram(build, program, variant),
    explore: (options?: ExploreOptions) => exploreProgram(build, program, options).result,
  };
}

/** The node's variables by name. */
export function valuesOf(m: Machine): Record<string, number> {
  const base = m.map.nodeBase(0);
  const words = Array.from({ length: m.map.nodeWords }, (_, i) => base + i);
  return Object.fromEntries(words.map((at) => [locate(m, at)!.name, m.state[at]]));
}
