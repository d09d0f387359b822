import type { Build } from "../../core/build";
import type { Call, HoldPoint, Operation, ProcessSpec, Program } from "../../core/program";
import { shapeKey, withProgram } from "./commands";
import { compileProgram, type CompiledModel } from "./compile";
import type { Variant } from "./unit";

/** What the programs with one number of nodes need of a compilation. */
class Pool {
  readonly capacities: Record<string, number> = {};
  private readonly processes = new Map<string, ProcessSpec>();
  private readonly calls = new Map<string, Call>();
  /** Operations that call for code: one for each point to stop at, and each kind of fault. */
  private readonly operations = new Map<string, Operation>();
  private readonly compiled = new Map<Variant, CompiledModel>();

  expect({ processes, commands, operations }: Program): void {
    for (const process of processes) this.add(this.processes, shapeKey(process.entry), process);
    for (const { calls } of commands)
      for (const call of calls) this.add(this.calls, shapeKey(call), call);
    for (const operation of operations) {
      if (operation.kind === "race") {
        for (const { kind } of operation.faults) this.add(this.operations, kind, operation);
      } else if ("points" in operation) {
        for (const { name, after } of operation.points)
          this.add(this.operations, [name, after, operation.slot !== null].join(), operation);
      }
    }
  }

  reserve(capacities: Record<string, number>): void {
    for (const [name, size] of Object.entries(capacities)) {
      if (size <= (this.capacities[name] ?? 0)) continue;
      this.capacities[name] = size;
      this.compiled.clear();
    }
  }

  private add<T>(members: Map<string, T>, key: string, member: T): void {
    if (members.has(key)) return;
    members.set(key, member);
    this.compiled.clear();
  }

  modelFor(build: Build, program: Program, variant: Variant): CompiledModel {
    this.expect(program);
    this.reserve(program.capacities);
    let model = this.compiled.get(variant);
    if (!model) {
      const whole: Program = {
        ...program,
        capacities: this.capacities,
        processes: [...this.processes.values()],
        commands: [{ process: 0, calls: [...this.calls.values()], text: null, range: null }],
        operations: [...this.operations.values()],
      };
      this.compiled.set(variant, (model = compileProgram(build, whole, variant)));
    }
    return withProgram(model, program);
  }
}

/**
 * Most scenarios take less time to run than their code takes to compile and warm up, so many can
 * share it. Arrays are then longer than one needs, and a schedule, which counts steps, fits only
 * models that were taken with no new program in between.
 */
export class SharedModels {
  private readonly pools = new Map<number, Pool>();

  /** `room` has the least size of each array, for a program with so many nodes. */
  constructor(
    readonly build: Build,
    private readonly room: (nodes: number) => Record<string, number> = () => ({}),
  ) {}

  /** Saves a compilation, if it comes before the first. */
  expect(program: Program): void {
    this.poolOf(program).expect(program);
  }

  /** The same for holds that programs like this one may come to have. */
  expectHolds(program: Program, points: HoldPoint[]): void {
    const [{ step, range }] = program.operations;
    const hold = { step, range, process: 0, hit: 1, caller: null, slot: null, optional: true };
    this.expect({ ...program, operations: [{ kind: "hold", ...hold, points }] });
    this.poolOf(program).reserve(program.capacities);
  }

  modelFor(program: Program, variant: Variant): CompiledModel {
    return this.poolOf(program).modelFor(this.build, program, variant);
  }

  private poolOf({ nodes: { length } }: Program): Pool {
    let pool = this.pools.get(length);
    if (!pool) {
      this.pools.set(length, (pool = new Pool()));
      pool.reserve(this.room(length));
    }
    return pool;
  }
}
