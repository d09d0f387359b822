import type { Declaration, Declarator } from "../syntax/ast";
import type { Item } from "../syntax/source-file";
import { cannot, Untranslatable } from "../syntax/tokens";
import { FunctionWriter, type Findings } from "./function-writer";
import { follow, load, store } from "./places";
import type { Program } from "./program";
import { BodyWriter, declareLocal } from "./statements";
import { isString, pointerTo, type CType, type FunctionType, type Held } from "./types";
import type { Value } from "./value";

/** A function that has been translated. It takes and gives numbers. */
export interface Callable {
  /** In the model. */
  name: string;
  file: string;
  type: FunctionType;
  held: Held[];
}

export interface TranslatedFunction extends Callable {
  item: Item;
  /** All on one line, without the closing brace. */
  text: string;
}

const MOST_PASSES = 12;

/** Translates each function once, when something first calls it. */
export class Functions {
  readonly translated = new Map<Item, TranslatedFunction>();
  /** While set, a report does not look for interrupts, since its function is handling one. */
  handlingInterrupts = false;
  /** While set, shared memory is known to be zero. */
  initializingMemory = false;
  private readonly begun = new Set<Item>();
  private readonly pointedAt: Item[] = [];
  private readonly dispatchers = new Map<string, FunctionType>();

  constructor(private readonly program: Program) {}

  translate(item: Item): Callable {
    const done = this.translated.get(item);
    if (done) return done;
    if (this.begun.has(item)) cannot(`a recursive call of ${item.names[0]}()`);
    const declaration = this.program.parse(item);
    const type = this.typeOf(item, declaration);
    const name = this.program.environment.nameOf(item);
    const held = type.parameters.map((parameter) => this.heldAs(parameter.type));
    // The caller says where a struct is to be returned.
    if (type.result.kind === "struct") held.push("number");
    const callable = { name, file: item.file, type, held };
    this.begun.add(item);
    try {
      const text = this.program.nested(() => this.write(item, declaration, callable));
      this.translated.set(item, { ...callable, item, text });
    } finally {
      this.begun.delete(item);
    }
    return callable;
  }

  /** A function of the adapters. */
  named(name: string): Callable {
    return this.translate(this.program.symbols.find(name, "", true) as Item);
  }

  private typeOf(item: Item, { declarators, body }: Declaration): FunctionType {
    const type = this.program.types.resolve(this.program.writerFor(item), declarators[0].type);
    if (type.kind === "function" && body) return type;
    cannot(type.kind === "unknown" ? type.what : `the function ${item.names[0]}`);
  }

  /** A hold's `slot` is sought among the arguments that are names and slots. */
  private heldAs(type: CType): Held {
    if (isString(type)) return "CString";
    const struct =
      type.kind === "pointer" && type.to.kind === "struct" ? type.to.struct : undefined;
    return struct && this.program.environment.sharedStructs.has(struct.interfaceName)
      ? struct.interfaceName
      : "number";
  }

  private write(
    item: Item,
    { declarators, body, qualifiers }: Declaration,
    { name, type, held }: Callable,
  ): string {
    const { lines } = this.program;
    const findings: Findings = { inMemory: new Set(), ignored: new Set() };
    const syntax = declarators[0].type as { parameters: Declarator[] };
    // What a pass finds out about a variable changes the code before that place, too.
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const found = findings.inMemory.size + findings.ignored.size;
      const f = new FunctionWriter(this.program, item.names[0], item.file, item.line, findings);
      lines.begin(item);
      f.emit(`at(${item.line});`);
      type.parameters.forEach((parameter, i) =>
        f.attempt(() => this.receive(f, syntax.parameters[i], parameter.type, `word(p${i})`)),
      );
      new BodyWriter(f, type.result, `p${held.length - 1}`).write(body!);
      if (findings.inMemory.size + findings.ignored.size > found) continue;

      const parameters = held.map(
        (each, i) => `p${i}: ${each}${/^(number|CString)$/.test(each) ? "" : " | null"}`,
      );
      const isStep = qualifiers.has("__step") && this.program.isAdapter(item.file);
      const tags = `${isStep ? "@atomic " : ""}${this.program.environment.tagsOf(item)}`;
      const result = type.result.kind === "void" ? "void" : "number";
      return `/** ${tags} */ function ${name}(${parameters.join(", ")}): ${result} {${f.locals()}${f.out.join("")}`;
    }
    cannot(`the variables of ${item.names[0]}()`);
  }

  private receive(f: FunctionWriter, declarator: Declarator, type: CType, code: string): void {
    const place = declareLocal(f, declarator, type);
    if (type.kind === "unknown") return;
    // A struct comes by its address, and is copied here.
    store(
      f,
      place,
      type.kind === "struct" ? load(f, follow(f, { type: pointerTo(type), code })) : { type, code },
    );
  }

  /** The names of the parameters that the tree gives a function. */
  treeParameters(name: string): string[] | undefined {
    const item = this.program.symbols.ofTree(name);
    const type =
      item && item.kind !== "macro" ? this.program.parse(item).declarators[0]?.type : undefined;
    return type?.kind === "function"
      ? type.parameters.map((parameter) => parameter.name)
      : undefined;
  }

  /** A pointer to a function is a small number. */
  pointerTo(item: Item): Value {
    if (!this.pointedAt.includes(item)) this.pointedAt.push(item);
    const type = pointerTo(this.typeOf(item, this.program.parse(item)));
    return { type, code: String(this.pointedAt.indexOf(item) + 1) };
  }

  dispatcher(f: FunctionWriter, type: FunctionType): string {
    const name = `CallPointer${type.parameters.length}${type.result.kind === "void" ? "" : "WithResult"}`;
    if (f.report) cannot("a call through a pointer");
    this.dispatchers.set(name, type);
    return name;
  }

  translatePointedAt(): void {
    for (const item of this.pointedAt) {
      try {
        this.translate(item);
      } catch (error) {
        if (!(error instanceof Untranslatable)) throw error;
      }
    }
  }

  /** Once all functions are translated. */
  dispatcherTexts(): string[] {
    const targets = this.pointedAt.map((item) => this.translated.get(item));
    return [...this.dispatchers].map(([name, { parameters, result }]) => {
      const gives = result.kind !== "void";
      const calls = targets.map((target, i) => {
        if (
          target?.held.length !== parameters.length ||
          (target.type.result.kind !== "void") !== gives
        )
          return "";
        const args = target.held.map((held, n) => `cast<${held}>(p${n})`);
        return `if(pointer===${i + 1})return ${target.name}(${args.join(",")});`;
      });
      const list = ["pointer", ...parameters.map((_, n) => `p${n}`)].map(
        (each) => `${each}: number`,
      );
      const otherwise = `untranslated("the lab cannot translate a function that is called through a pointer");`;
      return `/** @helper */\nfunction ${name}(${list.join(", ")}): ${gives ? "number" : "void"} {${calls.join("")}${otherwise}}`;
    });
  }
}
