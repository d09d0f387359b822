import { withOrigin } from "../../core/build";
import { InputError, startOfFile } from "../../core/diagnostics";
import type { Program } from "../../core/program";
import { invoke } from "./calls";
import { CommandTable, lowerFixedCall, withProgram } from "./commands";
import type { CallShapes, ProgramWords } from "./commands";
import { Definitions } from "./definitions";
import type { Unjudged } from "./events";
import { fireMoment } from "./fire";
import type { Site } from "./graph";
import type { Layout } from "./layout";
import { parseModel, type ModelSource } from "./model";
import { refuse } from "../../syntax/refusals";
import { isNumeric, numberType, voidType, type WordType } from "./types";
import { Unit, type CompiledFunction, type Variant } from "./unit";
import { RESTARTED } from "./vocabulary";

/** Plain data, so that it can be sent to another thread. */
export interface CompiledModel extends ProgramWords {
  variant: Variant;
  /** The text of each Name, and the compiler's own strings. */
  names: string[];
  lsnLowDigits: number;
  layout: Pick<Layout, "globals" | "sizes">;
  sites: Site[];
  /** `file:line` of each coverage counter. */
  lines: string[];
  printedTypes: WordType[];
  faultKinds: string[];
  shapes: CallShapes;
  /** Indexes into the functions that `link` returns. */
  initialize: number;
  exit: number;
  observers: { node: number; slots: number; received?: number } | null;
  /** The function that judges a node at rest. */
  rest: number;
  unjudged: Unjudged[];
  stackWords: number;
  /** Declares the generated functions, and lists them as `functions`. */
  code: string;
}

export function compileProgram(
  build: ModelSource,
  program: Program,
  variant: Variant,
): CompiledModel {
  return guarded(build, () => {
    const capacities = new Map(Object.entries(program.capacities));
    const definitions = new Definitions(parseModel(build), (name) => capacities.get(name));
    const commands = new CommandTable(program.commands);
    const traps = program.operations.flatMap((operation) =>
      "points" in operation ? [operation] : [],
    );
    const faults = program.operations.flatMap((operation) =>
      operation.kind === "race" ? operation.faults : [],
    );
    const faultKinds = [
      ...new Set(faults.filter(({ count }) => count > 0).map(({ kind }) => kind)),
    ];
    const unit = new Unit(definitions, {
      variant,
      faultKinds,
      trapPoints: traps.flatMap(({ points }) => points),
      namedPoints: pointsNamedIn(program),
      narrowsBySlot: traps.some(({ slot }) => slot !== null),
      lowerCommands: (f) => commands.lower(f),
    });
    const entries = program.processes.flatMap(
      ({ entry }) => commands.compileEntry(unit, entry) ?? [],
    );
    const initialize = unit.compileOwn("initialize", (f) => {
      f.withinStep(() => program.initialize && lowerFixedCall(f, program.initialize));
    });
    const exit = compileExit(unit);
    const observer = (name: string): number =>
      unit.compileOwn("observe", (f) =>
        f.observing(() => lowerFixedCall(f, { function: name, args: [] })),
      ).id;
    const rest = unit.compileOwn("rest", (f) => fireMoment(f, "rest"));
    const { observers } = program;
    const model = {
      variant,
      names: definitions.names.items,
      lsnLowDigits: definitions.namedConstant("LSN_LOW_DIGITS")?.value ?? 0,
      layout: { globals: unit.layout.globals, sizes: unit.layout.sizes },
      sites: unit.sites,
      lines: unit.lines,
      printedTypes: unit.printedTypes.items,
      faultKinds,
      shapes: commands.shapes,
      initialize: initialize.id,
      exit: exit.id,
      observers:
        observers && variant !== "search"
          ? {
              node: observer(observers.node),
              slots: observer(observers.slots),
              ...(observers.received && { received: observer(observers.received) }),
            }
          : null,
      rest: rest.id,
      unjudged: unit.events.unjudged,
      stackWords: Math.max(exit.depth, ...entries.map(({ depth }) => depth)),
      code: moduleCode(unit),
    };
    return withProgram(model, program);
  });
}

function pointsNamedIn({ operations }: Program): Set<string> {
  const points = operations.flatMap((operation) => {
    if (operation.kind === "race") return operation.schedule.flatMap(({ to }) => to ?? []);
    return "points" in operation ? operation.points : [];
  });
  return new Set(points.map(({ name }) => name));
}

/** Compiles every function of a build, whether a scenario would call it or not. */
export function checkModel(build: ModelSource): void {
  guarded(build, () => {
    const model = parseModel(build);
    const unit = new Unit(new Definitions(model, () => 2), {
      variant: "trace",
      faultKinds: [],
      trapPoints: [],
      namedPoints: new Set(),
      narrowsBySlot: false,
      lowerCommands: () => undefined,
    });
    for (const name of model.values.keys()) unit.definitions.namedConstant(name);
    for (const target of model.functions.values()) unit.compileFunction(target, target.node);
    compileExit(unit);
  });
}

function guarded<T>(build: ModelSource, compile: () => T): T {
  try {
    return withOrigin(build, compile);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new InputError([
      { range: startOfFile("model"), message: "the model is nested too deeply" },
    ]);
  }
}

function compileExit(unit: Unit): CompiledFunction {
  const [target, second] = [...unit.definitions.model.functions.values()].filter(
    ({ isExit }) => isExit,
  );
  if (second) refuse(second.node.id, `${target.name} is the @exit function already`);
  return unit.compileOwn("exit", (f) => {
    fireMoment(f, "exit", f.compute("m.exitCode", numberType));
    if (target) {
      const { parameters } = unit.signature(target);
      if (parameters.length > 1 || !parameters.every(({ type }) => isNumeric(type))) {
        refuse(target.node.id, "the @exit function takes only the exit code");
      }
      invoke(
        f,
        target,
        () => parameters.map(({ type }) => f.compute("m.exitCode", type)),
        target.node,
      );
    }
    f.pause("access");
    f.call(`m.signal=${RESTARTED}`, voidType);
  });
}

function moduleCode({ functions }: Unit): string {
  const code = functions.map(({ code }) => code).join("\n");
  return `const imul=Math.imul;${code}\nconst functions=[${functions.map(({ id }) => `f${id}`).join(",")}];`;
}
