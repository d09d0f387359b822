import type { SourceFile } from "../core/assets";
import type { Build } from "../core/build";
import { startOfFile } from "../core/diagnostics";
import type { Call, Program } from "../core/program";

// A model that is not PostgreSQL's, for benchmarks and tests of the compiler and the explorer.

export function standaloneBuild(file: SourceFile): Build {
  return {
    name: file.name,
    base: file.name,
    changes: [],
    provenance: [],
    modelHash: "",
    files: [file],
    patchedLines: [],
    origin: (range) => range,
  };
}

/** One node whose processes race from their entry functions. */
export function standaloneRace(entries: Call[], rest: Partial<Program> = {}): Program {
  return {
    nodes: ["node"],
    capacities: {},
    processes: entries.map((entry, i) => ({
      name: `p${i}`,
      node: 0,
      backendType: "process",
      role: "background",
      entry,
    })),
    commands: [],
    setup: [],
    operations: [
      { kind: "race", step: 0, range: startOfFile("race"), lanes: [], faults: [], schedule: [] },
    ],
    ...rest,
  };
}
