import { BRIDGE, FOR_CHECKS, type Model } from "../../checker/compiler/model";
import { translationPrimitives } from "../../checker/compiler/primitives/c-translation";
import type { SourceFile } from "../../core/assets";
import { refuse, startOfFile } from "../../core/diagnostics";
import type { Declaration, Expression } from "../syntax/ast";
import { expandMacros, type Macro } from "../syntax/macros";
import { Parser } from "../syntax/parser";
import type { Item } from "../syntax/source-file";
import { cannot, Untranslatable, type Token } from "../syntax/tokens";
import { lower } from "./expressions";
import { FunctionWriter, type Binding } from "./function-writer";
import { Functions } from "./functions";
import { Globals } from "./globals";
import { LineMap } from "./line-map";
import { ModelView } from "./model-view";
import { addressOf, discard, load, settle } from "./places";
import { TypeResolver } from "./resolve-types";
import { Structs } from "./structs";
import type { Symbols } from "./symbols";
import type { CType, Struct } from "./types";
import type { Place, Value } from "./value";

/** What the translation of C has to be told about PostgreSQL and its model. */
export interface Environment {
  /** The structs that both the model and translated code use. */
  sharedStructs: ReadonlySet<string>;
  /** Whether a store through a pointer must call StoreThroughPointer, which finds the field. */
  watchesPointers: boolean;
  /** With `wholly`, no pattern counts. */
  ignoresField(struct: string, field: string, wholly: boolean): boolean;
  /** A name that the tree's build would generate, such as an LWLock's, or a setting of another file. */
  lookUp(f: FunctionWriter, name: string): Place | Value | undefined;
  /** The place of a variable, if it is a setting's. */
  setting(variable: string, type: CType): Place | undefined;
  attachesMemory(item: Item): boolean;
  /** What a function is called in the model, and the tags of its doc comment there. */
  nameOf(item: Item): string;
  tagsOf(item: Item): string;
}

/** Far above what PostgreSQL needs, and low enough to refuse a hostile tree quickly. */
const MOST_STATEMENTS = 150_000;
const DEEPEST = 60;
/** JavaScript's own words, and those of the translation. */
const RESERVED = new RegExp(
  `^(${BRIDGE}|${FOR_CHECKS}|CallPointer|Copy)|^([vps]\\d+|Word|CString|CInt64|EmitRowOfFunction|StoreThroughPointer|` +
    "arguments|await|catch|class|debugger|delete|eval|export|extends|false|finally|function|implements|import|in|" +
    "instanceof|interface|let|new|null|package|private|protected|public|super|this|throw|true|try|typeof|var|with|yield)$",
);

/** One tree's C on its way into the model language. Only what is used gets translated. */
export class Program {
  /** Types and variables, as they are found to be needed. */
  readonly declarations = [
    "interface Word { value: number; }",
    "const C_HEAP_WORDS = 96 + 40 * MAX_SLOTS;",
  ];
  /** The model's fields whose address C takes. */
  readonly pointedAt = new Set<string>();
  readonly model: ModelView;
  readonly lines: LineMap;
  readonly environment: Environment;
  readonly types = new TypeResolver(this);
  readonly structs = new Structs(this);
  readonly globals = new Globals(this);
  readonly functions = new Functions(this);
  private readonly parsed = new Map<Item, Declaration | Untranslatable>();
  private readonly macroBodies = new Map<Macro, Expression>();
  private readonly names = new Set<string>();
  private statements = 0;
  private depth = 0;

  constructor(
    readonly symbols: Symbols,
    model: Model,
    prelude: SourceFile,
    environmentOf: (program: Program) => Environment,
  ) {
    this.environment = environmentOf(this);
    this.model = new ModelView(model, prelude, (name) => this.structs.ofModel(name));
    this.lines = new LineMap(symbols);
  }

  isAdapter(file: string): boolean {
    return this.symbols.layers.adapters.some(({ name }) => name === file);
  }

  countStatement(): void {
    if (++this.statements > MOST_STATEMENTS)
      refuse(startOfFile("tree"), `the C to translate has more than ${MOST_STATEMENTS} statements`);
  }

  /** For work that declarations can ask of each other without end. */
  nested<T>(work: () => T): T {
    if (this.depth > DEEPEST) cannot("declarations that depend on each other too deeply");
    this.countStatement();
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }

  private isTaken(name: string): boolean {
    return (
      this.names.has(name) ||
      this.model.declares(name) ||
      translationPrimitives.has(name) ||
      RESERVED.test(name)
    );
  }

  /** Once all is translated. Each function stands at its own lines, and the rest in the file `glue`. */
  files(glue: string): SourceFile[] {
    const rest = [...this.functions.dispatcherTexts(), ...this.structs.declarations()];
    const files = new Map<string, string[]>();
    for (const { item, text } of this.functions.translated.values()) {
      const lines = files.get(item.file) ?? [];
      files.set(item.file, lines);
      lines[item.line - 1] = (lines[item.line - 1] ?? "") + text;
      if (item.endLine === item.line) lines[item.line - 1] += "}";
      else lines[item.endLine - 1] = `}${lines[item.endLine - 1] ?? ""}`;
    }
    return [
      ...[...files].map(([name, lines]) => ({ name, text: `${lines.join("\n")}\n` })),
      { name: glue, text: `${[...this.declarations, ...rest].join("\n")}\n` },
    ];
  }

  /** A name that neither the model nor anything translated has. `bare` if that is one. */
  freshName(name: string, bare: boolean = false): string {
    let fresh = bare ? name : `c_${name}`;
    for (let n = 0; this.isTaken(fresh); n++) fresh = `c${n || ""}_${name}`;
    this.names.add(fresh);
    return fresh;
  }

  /** For the expressions in a declaration, which emit nothing that is kept. */
  writerFor({ file, line }: { file: string; line: number }): FunctionWriter {
    return new FunctionWriter(this, "", file, line);
  }

  parserOf(tokens: Token[], file: string, users?: (line: number) => string): Parser {
    const { symbols, model, lines } = this;
    const macro = (name: string): Macro | undefined => {
      const symbol = symbols.find(name, file, false);
      return symbol !== "ignored" && symbol?.kind === "macro" ? symbol : undefined;
    };
    const noteUse = (used: Macro, line: number): void =>
      users && lines.noteUse(`${used.file}:${used.line}`, users(line));
    return new Parser(expandMacros(tokens, macro, noteUse), (name) => {
      const symbol = symbols.find(name, file, false) ?? symbols.find(name, file, true);
      if (symbol === "ignored") return "unknown";
      if (symbol)
        return symbol.kind === "type" && !symbol.enumerators.includes(name) ? "type" : "value";
      if (name === "NameData" || model.model.types.has(name) || /^(LWLock|slock_t)$/.test(name))
        return "type";
      return model.model.values.has(name) || name === "model" ? "value" : "unknown";
    });
  }

  parse(item: Item): Declaration {
    let result = this.parsed.get(item);
    if (!result) {
      const user = (line: number): string =>
        `${item.file}:${item.kind === "function" ? line : item.line}`;
      try {
        result = this.parserOf(item.tokens, item.file, user).topLevel();
      } catch (error) {
        if (!(error instanceof Untranslatable)) throw error;
        result = new Untranslatable(
          `${item.names[0] ?? "a declaration"} (${item.file}:${item.line}), for ${error.reason}`,
        );
      }
      this.parsed.set(item, result);
    }
    if (result instanceof Untranslatable) throw result;
    return result;
  }

  private adapterMacro(name: string): Macro | undefined {
    for (const { definitions } of this.symbols.layers.adapters) {
      const symbol = definitions.get(name);
      if (symbol?.kind === "macro") return symbol;
    }
    return undefined;
  }

  private apply(f: FunctionWriter, macro: Macro, args: Value[]): Place | Value {
    if (!this.macroBodies.has(macro))
      this.macroBodies.set(macro, this.parserOf(macro.body, macro.file).expression());
    const bindings = macro.parameters!.map((name, i): [string, Binding] => [
      name,
      { value: args[i] },
    ]);
    return f.apart(f.scopeFile, new Map(bindings), () =>
      lower(f, this.macroBodies.get(macro)!, true),
    );
  }

  /** The value of an adapter's macro for arguments that are translated already. */
  expand(f: FunctionWriter, name: string, args: Value[]): Value {
    const result = this.apply(f, this.adapterMacro(name) ?? cannot(name), args);
    return "held" in result ? load(f, result) : result;
  }

  isAdaptedAway(struct: Struct, field: string): boolean {
    return this.adapterMacro(`GET_${struct.name}_${field}`) !== undefined;
  }

  /** A field that the model keeps in another form has the macros GET_STRUCT_FIELD and SET_STRUCT_FIELD. */
  adaptedField(
    f: FunctionWriter,
    whole: Place,
    struct: Struct,
    field: string,
  ): Place | Value | undefined {
    const [get, set] = ["GET", "SET"].map((verb) =>
      this.adapterMacro(`${verb}_${struct.name}_${field}`),
    );
    if (!get) return undefined;
    const pointer = addressOf(whole);
    if (!set) return this.apply(f, get, [pointer]);
    const read = (): Value => this.expand(f, get.name, [pointer]);
    const write = (value: Value): void =>
      discard(f, this.expand(f, set.name, [pointer, settle(f, value)]));
    const { type, target } = f.aside(read).result;
    return { type, code: type.kind === "struct" ? target!.code : "", held: "number", read, write };
  }
}
