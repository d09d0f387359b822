import type { Macro } from "../syntax/macros";
import type { CFile, Item } from "../syntax/source-file";
import { closing, isIdentifier, type Token } from "../syntax/tokens";

export type Symbol = Item | Macro | "ignored";

/** Which layer each name belongs to. */
export interface Layers {
  adapters: CFile[];
  /** The translated files and their headers. */
  core: CFile[];
  /** Whatever else was read, which counts only where the environment has no such name. */
  others: CFile[];
  /** `wholly` is false where a name only matches a pattern, and so yields to a definition. */
  ignores(name: string, wholly: boolean): boolean;
  translates(item: Item): boolean;
  inEnvironment(name: string): boolean;
}

const WRITES = new Set("= += -= *= /= %= &= |= ^= <<= >>= ++ --".split(" "));
const EXPOSES = new Set(["&", "++", "--"]);

function selects(token: Token | undefined): boolean {
  return token?.text === "." || token?.text === "->";
}

function isWrittenAt(tokens: Token[], at: number): boolean {
  let [before, after] = [at - 1, at + 1];
  while (selects(tokens[before])) before -= 2;
  for (;;) {
    const next = tokens[after]?.text;
    if (next === "[") after = closing(tokens, after) + 1;
    else if (next === ".") after += 2;
    else return next !== "->" && (WRITES.has(next) || EXPOSES.has(tokens[before]?.text));
  }
}

function indexWriters(functions: Item[]): Map<string, Set<Item>> {
  const writers = new Map<string, Set<Item>>();
  for (const item of functions) {
    item.tokens.forEach(({ text }, at, tokens) => {
      if (!isIdentifier(text) || !isWrittenAt(tokens, at)) return;
      const key = selects(tokens[at - 1]) ? `.${text}` : text;
      writers.set(key, (writers.get(key) ?? new Set<Item>()).add(item));
    });
  }
  return writers;
}

/** What a function that sets up shared memory does to leave a field zero, as it is here from the start. */
const ZEROING =
  /\b(SpinLockInit|ConditionVariableInit|LWLockInitialize|pg_atomic_init_flag)\(|(=|pg_atomic_init_\w+\(.*,)(0|false|NULL|Invalid(XLogRecPtr|TransactionId|Oid))\)?$/;

function statementAround(tokens: Token[], at: number): string {
  const isEnd = ({ text }: Token): boolean => text === ";" || text === "{" || text === "}";
  let [start, end] = [at, at];
  while (start > 0 && !isEnd(tokens[start - 1])) start--;
  while (end < tokens.length && !isEnd(tokens[end])) end++;
  return tokens
    .slice(start, end)
    .map(({ text }) => text)
    .join("");
}

/** One table of names for all files. The lab follows no `#include`. */
export class Symbols {
  private readonly files: Map<string, CFile>;
  /** By trust, file and name. */
  private readonly found = [0, 1].map(() => new Map<string, Map<string, Symbol | undefined>>());
  private reachable: Set<Item> | undefined;
  /** By the name of a variable, or of a field after a dot. */
  private writers: Map<string, Set<Item>> | undefined;
  /** The writers on whose word a read was trusted. */
  readonly reliedOn = new Set<Item>();
  /** Functions of the translated layer that nothing here has turned out to call. */
  readonly uncalled = new Set<Item>();

  constructor(readonly layers: Layers) {
    const { adapters, core, others } = layers;
    this.files = new Map([...adapters, ...core, ...others].map((file) => [file.name, file]));
  }

  file(name: string): CFile | undefined {
    return this.files.get(name);
  }

  /** What an adapter declares `static` is its own, and hides nothing of the tree. */
  find(name: string, from: string, trusted: boolean): Symbol | undefined {
    const byFile = this.found[Number(trusted)];
    const found = byFile.get(from) ?? byFile.set(from, new Map()).get(from)!;
    if (!found.has(name)) found.set(name, this.search(name, from, trusted));
    return found.get(name);
  }

  private search(name: string, from: string, trusted: boolean): Symbol | undefined {
    const { adapters, core, others } = this.layers;
    for (const file of adapters) {
      const symbol = file.definitions.get(name);
      if (symbol && (trusted || symbol.kind === "macro" || !symbol.isStatic)) return symbol;
    }
    if (this.layers.ignores(name, true)) return "ignored";
    const inCore = this.files.get(from)?.definitions.get(name) ?? visibleIn(core, name, trusted);
    if (inCore) return inCore;
    if (this.layers.ignores(name, false)) return "ignored";
    return this.layers.inEnvironment(name) ? undefined : visibleIn(others, name, false);
  }

  /** As the tree has it, even where an adapter stands in for it. */
  ofTree(name: string): Item | Macro | undefined {
    const files = [...this.layers.core, ...this.layers.others];
    for (const table of ["definitions", "announced"] as const)
      for (const file of files) if (file[table].has(name)) return file[table].get(name);
    return undefined;
  }

  treeFunctions(): Item[] {
    const { core, others } = this.layers;
    return [...core, ...others].flatMap(({ items }) =>
      items.filter(({ kind }) => kind === "function"),
    );
  }

  /** The translated layer, and the functions of the tree that it names. */
  mayRun(item: Item): boolean {
    if (!this.reachable) {
      this.reachable = new Set(this.treeFunctions().filter((each) => this.layers.translates(each)));
      for (const { tokens, file } of this.reachable) {
        for (let at = 1; at < tokens.length; at++) {
          const callee = tokens[at].text === "(" && this.find(tokens[at - 1].text, file, false);
          if (
            callee &&
            callee !== "ignored" &&
            callee.kind === "function" &&
            !callee.tokens[0].trusted
          )
            this.reachable.add(callee);
        }
      }
    }
    return this.reachable.has(item);
  }

  /** The functions that store to a variable, or a field, of that name. */
  writersOf(name: string, isField: boolean): Item[] {
    this.writers ??= indexWriters(this.treeFunctions());
    return [...(this.writers.get(isField ? `.${name}` : name) ?? [])];
  }

  /** Why a read would be a guess, if code that never runs here keeps it up to date. */
  distrust(name: string, isField: boolean, onlyIn?: string): string | undefined {
    const onlyZeroes = ({ names, tokens }: Item): boolean =>
      names[0].endsWith("ShmemInit") &&
      tokens.every(({ text }, at) => text !== name || ZEROING.test(statementAround(tokens, at)));
    const writers = this.writersOf(name, isField).filter(
      (item) => (onlyIn ?? item.file) === item.file && !onlyZeroes(item),
    );
    const absent = writers.find((item) => !this.mayRun(item) || this.uncalled.has(item));
    if (!absent) for (const item of writers) this.reliedOn.add(item);
    return absent && `a read of ${name}, which ${absent.names[0]}() sets, and the lab never calls`;
  }
}

function visibleIn(files: CFile[], name: string, staticToo: boolean): Item | Macro | undefined {
  for (const file of files) {
    const symbol = file.definitions.get(name);
    const isExported =
      symbol && symbol.kind !== "macro" && symbol.kind !== "type" && !symbol.isStatic;
    if (symbol && (isExported || staticToo || file.name.endsWith(".h"))) return symbol;
  }
  return undefined;
}
