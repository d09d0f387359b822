import type { Build } from "../../core/build";
import { compileProgram, type CompiledModel } from "../../checker/compiler/compile";
import type { Variant } from "../../checker/compiler/unit";
import type { Command, ProcessSpec, Program } from "../../core/program";

const entryKey = ({ entry }: ProcessSpec): string => JSON.stringify(entry);
const commandKey = ({ calls }: Command): string => JSON.stringify(calls);

/** The processes, commands and array sizes of many programs, compiled as one. */
class Pool {
  private readonly processes = new Map<string, ProcessSpec>();
  private readonly commands = new Map<string, Command>();
  private readonly capacities: Record<string, number> = {};
  private readonly compiled = new Map<string, CompiledModel>();

  admit(program: Program): void {
    const before = this.extent;
    for (const process of program.processes) this.processes.set(entryKey(process), process);
    for (const command of program.commands) this.commands.set(commandKey(command), command);
    for (const [name, size] of Object.entries(program.capacities))
      this.capacities[name] = Math.max(size, this.capacities[name] ?? 0);
    if (this.extent > before) this.compiled.clear();
  }

  private get extent(): number {
    const members = this.processes.size + this.commands.size;
    return Object.values(this.capacities).reduce((sum, size) => sum + size, members);
  }

  modelFor(build: Build, program: Program, variant: Variant): CompiledModel {
    this.admit(program);
    const faults = program.operations.flatMap((operation) =>
      operation.kind === "race" ? operation.faults.map(({ kind }) => kind) : [],
    );
    const key = [variant, ...faults].join();
    if (!this.compiled.has(key)) {
      const whole: Program = {
        ...program,
        capacities: this.capacities,
        processes: [...this.processes.values()],
        commands: [...this.commands.values()],
      };
      this.compiled.set(key, compileProgram(build, whole, variant));
    }
    const model = this.compiled.get(key)!;
    const [entries, commands] = [[...this.processes.keys()], [...this.commands.keys()]];
    return {
      ...model,
      entries: program.processes.map((each) => model.entries[entries.indexOf(entryKey(each))]),
      commandOffsets: program.commands.map(
        (each) => model.commandOffsets[commands.indexOf(commandKey(each))],
      ),
    };
  }
}

/**
 * Most races take less time to search than their code takes to compile and warm up, so they share
 * it. Arrays are then longer than one race needs, so a schedule fits only models that were taken
 * with no new program in between. The programs must have no `hold` or `fail` step.
 */
export class SharedModels {
  private readonly pools = new Map<number, Pool>();

  constructor(private readonly build: Build) {}

  /** Saves a compilation, if it comes before the first. */
  expect(program: Program): void {
    this.poolOf(program).admit(program);
  }

  modelFor(program: Program, variant: Variant): CompiledModel {
    return this.poolOf(program).modelFor(this.build, program, variant);
  }

  private poolOf({ nodes }: Program): Pool {
    if (!this.pools.has(nodes.length)) this.pools.set(nodes.length, new Pool());
    return this.pools.get(nodes.length)!;
  }
}
