import type * as ast from "../../syntax/ast";
import { FunctionBuilder, nothing, type Origin } from "./builder";
import type { Definitions } from "./definitions";
import { emitFunction, type EmittedFunction } from "./emit";
import { Events } from "./events";
import type { Site, SiteKind } from "./graph";
import { Interner } from "./interner";
import { Layout } from "./layout";
import type { ModelFunction } from "./model";
import { bind, lowerStatement } from "./statements";
import { refuse } from "../../syntax/refusals";
import { asWord, isAssignable, typeName, type WordType } from "./types";
import { pointKey } from "./vocabulary";

/**
 * All variants take the same steps. `search` records which words each step touches, `history` adds
 * log lines and rows to that, and `trace` reports everything.
 */
export type Variant = "search" | "history" | "trace";

export interface UnitOptions {
  variant: Variant;
  faultKinds: string[];
  /** The points that the scenario's `hold` and `fail` steps name. */
  trapPoints: { name: string; after: boolean }[];
  /** Those of the traps, and of a schedule's moves. */
  namedPoints: ReadonlySet<string>;
  narrowsBySlot: boolean;
  /** Lowers the body of `runCommand()`. */
  lowerCommands: (f: FunctionBuilder) => void;
}

export interface CompiledFunction extends EmittedFunction {
  id: number;
  result: WordType;
}

export interface Signature {
  parameters: { name: string; type: WordType; fallback: number | null }[];
  result: WordType;
}

/** A `finally` is lowered once per way out, so a small hostile patch could otherwise grow without bound. */
const maxStatements = 200_000;

/** One compilation. Functions are lowered when they are first called. */
export class Unit {
  readonly layout: Layout;
  readonly events: Events;
  readonly sites: Site[] = [];
  readonly functions: CompiledFunction[] = [];
  /** `file:line` of each coverage counter. */
  readonly lines: string[] = [];
  readonly printedTypes = new Interner<WordType>();
  readonly trapPoints: Set<number>;
  /** Null while a function is being lowered. */
  private readonly compiled = new Map<string, CompiledFunction | null>();
  private readonly signatures = new Map<ModelFunction, Signature>();
  /** By file and line. */
  private readonly counters = new Map<string, Map<number, number>>();
  private statements = 0;

  constructor(
    readonly definitions: Definitions,
    readonly options: UnitOptions,
  ) {
    this.layout = new Layout(definitions);
    this.events = new Events(definitions.model, this.layout);
    this.trapPoints = new Set(
      options.trapPoints.map(({ name, after }) => pointKey(definitions.names.idOf(name), after)),
    );
  }

  addSite(kind: SiteKind, { name, file }: Origin, line: number): Site {
    const id = this.sites.length;
    const site = {
      id,
      kind,
      function: name,
      file,
      line,
      frameSize: 0,
      functionId: 0,
      resumeCase: 0,
    };
    this.sites.push(site);
    return site;
  }

  counterOf(file: string, line: number): number {
    const ofFile = this.counters.get(file) ?? this.counters.set(file, new Map()).get(file)!;
    if (!ofFile.has(line)) ofFile.set(line, this.lines.push(`${file}:${line}`) - 1);
    return ofFile.get(line)!;
  }

  countStatement(node: ast.Node): void {
    if (++this.statements > maxStatements)
      refuse(node, `the model has more than ${maxStatements} statements`);
  }

  signature(target: ModelFunction): Signature {
    let signature = this.signatures.get(target);
    if (!signature) {
      const { params, id } = target.node;
      const result = asWord(this.definitions.annotated(target.node.result, id));
      this.signatures.set(
        target,
        (signature = { parameters: params.map((node) => this.parameter(node)), result }),
      );
    }
    return signature;
  }

  private parameter(node: ast.Parameter): Signature["parameters"][number] {
    const { id, annotation } = node;
    if (node.optional)
      refuse(node, "a parameter takes one argument, and is optional by a default value");
    const fallback = node.fallback && this.definitions.requireConstant(node.fallback);
    const type =
      fallback && !annotation ? fallback.type : asWord(this.definitions.annotated(annotation, id));
    const nullToRequired = type.kind === "reference" && !type.nullable;
    if (fallback && (nullToRequired || !isAssignable(fallback.type, type)))
      refuse(node, `expected ${typeName(type)}`);
    return { name: id.name, type, fallback: fallback?.value ?? null };
  }

  /** A function that both the server and a check call is compiled once for each. */
  compileFunction(
    target: ModelFunction,
    caller: ast.Node,
    forCheck: boolean = false,
  ): CompiledFunction {
    const checking = forCheck || target.kind === "invariant" || target.kind === "observer";
    return this.once(`${target.name} ${checking}`, target, caller, (f) => {
      f.checking = checking;
      const { parameters, result } = this.signature(target);
      parameters.forEach(({ type }, i) =>
        bind(f, target.node.params[i].id, { code: f.variable(), type }, true),
      );
      f.parameterCount = parameters.length;
      f.result = result.kind === "void" ? nothing : { code: f.variable(), type: result };
      f.atomicDepth = Number(checking || target.kind === "atomic");
      f.observingDepth = Number(target.kind === "observer");
      lowerStatement(f, target.node.body);
      if (result.kind !== "void") {
        f.perform(`m.missingResult(${f.where()})`);
        f.unreachable();
      }
    });
  }

  commandRunner(caller: ast.Node): CompiledFunction {
    return this.once("runCommand", ownOrigin("runCommand"), caller, this.options.lowerCommands);
  }

  /** A function of the lab's own, which traces leave out. */
  compileOwn(name: string, lower: (f: FunctionBuilder) => void): CompiledFunction {
    return this.build(ownOrigin(name), lower);
  }

  private once(
    key: string,
    origin: Origin,
    caller: ast.Node,
    lower: (f: FunctionBuilder) => void,
  ): CompiledFunction {
    let compiled = this.compiled.get(key);
    if (compiled === null)
      refuse(
        caller,
        `this call makes ${origin.name} recursive, which the model language does not allow`,
      );
    if (!compiled) {
      this.compiled.set(key, null);
      this.compiled.set(key, (compiled = this.build(origin, lower)));
    }
    return compiled;
  }

  private build(origin: Origin, lower: (f: FunctionBuilder) => void): CompiledFunction {
    const f = new FunctionBuilder(this, origin);
    lower(f);
    f.finish();
    const id = this.functions.length;
    const compiled = Object.assign(emitFunction(id, f), { id, result: f.result.type });
    this.functions.push(compiled);
    return compiled;
  }
}

function ownOrigin(name: string): Origin {
  return { name, file: "", line: 0 };
}
