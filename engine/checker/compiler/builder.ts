import type * as ast from "../../syntax/ast";
import { lineOf } from "../../syntax/source";
import type { Block, Exit, Site, SiteKind } from "./graph";
import type { Variable } from "./layout";
import { variablesIn } from "./liveness";
import { sizeOf, voidType, type WordType } from "./types";
import type { Unit } from "./unit";
import { RAISED } from "./vocabulary";

/** `code` has no effects and reads no memory, so it may be used late or twice. */
export interface Value {
  code: string;
  type: WordType;
  /** For a reference whose storage is known for certain. */
  storage?: number;
}

export interface Local extends Value {
  mutable: boolean;
}

/** Something that `break`, `continue`, `return` or an error passes on its way out. */
export interface Enclosure {
  breakTo?: Block;
  continueTo?: Block;
  returnTo?: Block;
  handler?: Block;
  cleanUp?: () => void;
}

/** The lab's own functions, such as a process's entry, have no file. */
export interface Origin {
  name: string;
  file: string;
  line: number;
  isTranslated?: boolean;
}

const callsMachine = /\w\(/;
const BASES = { cluster: "", node: "m.nodeBase+", process: "m.processBase+" };

export const nothing: Value = { code: "0", type: voidType };

export function newBlock(): Block {
  return { statements: [], exit: null, live: [], index: -1 };
}

/** The graph of one function while it is being lowered. */
export class FunctionBuilder {
  readonly entry = newBlock();
  /** Every `return` and every uncaught error goes through one of these. */
  readonly returning = newBlock();
  readonly raising = newBlock();
  /** Its `local<T>()` storage. */
  readonly owned: Variable[] = [];
  scopes = [new Map<string, Local>()];
  enclosures: Enclosure[] = [];
  variableCount = 0;
  parameterCount = 0;
  result: Value = nothing;
  /** Above 0 where the code is known to be inside one step, and so needs no sites. */
  atomicDepth = 0;
  observingDepth = 0;
  /** This is a check, or is compiled for one to call, so it fires no events. */
  checking = false;
  line: number;
  private current = this.entry;
  /** The last result of `where`. */
  private named = { line: -1, id: 0 };

  constructor(
    readonly unit: Unit,
    readonly declaration: Origin,
  ) {
    this.line = declaration.line;
  }

  variable(): string {
    return `v${this.variableCount++}`;
  }

  assign(variable: string, code: string, pure: boolean = !callsMachine.test(code)): void {
    this.current.statements.push({
      defines: variablesIn(variable)[0],
      code,
      uses: variablesIn(code),
      pure,
    });
  }

  perform(code: string): Value {
    this.current.statements.push({ defines: null, code, uses: variablesIn(code), pure: false });
    return nothing;
  }

  /** Evaluates `code` here and now. */
  compute(code: string, type: WordType, pure?: boolean): Value {
    const variable = this.variable();
    this.assign(variable, code, pure);
    return { code: variable, type };
  }

  lookUp(name: string): Local | undefined {
    let local: Local | undefined;
    for (let i = this.scopes.length - 1; i >= 0 && !local; i--) local = this.scopes[i].get(name);
    return local;
  }

  scoped(lower: () => void): void {
    this.scopes.push(new Map());
    lower();
    this.scopes.pop();
  }

  /** Code that follows an exit is unreachable until `begin`. */
  end(exit: Exit): void {
    this.current.exit = exit;
    this.current = newBlock();
  }

  begin(block: Block): void {
    this.current = block;
  }

  /** After a call that never returns, so that nothing is kept alive for the code that follows. */
  unreachable(): Value {
    this.end({ kind: "return", value: "0" });
    return nothing;
  }

  jump(to: Block): void {
    this.end({ kind: "jump", to });
  }

  fallInto(block: Block): void {
    this.jump(block);
    this.begin(block);
  }

  branch(condition: string, whenTrue: Block, whenFalse: Block): void {
    this.end({ kind: "branch", condition, whenTrue, whenFalse });
  }

  when(condition: string, lower: () => void): void {
    const [inside, after] = [newBlock(), newBlock()];
    this.branch(condition, inside, after);
    this.begin(inside);
    lower();
    this.fallInto(after);
  }

  site(kind: SiteKind): Site {
    return this.unit.addSite(kind, this.declaration, this.line);
  }

  /** A step may end here. */
  pause(
    kind: SiteKind,
    condition: string | null = null,
    lock: string | null = null,
    subject: string | null = null,
  ): void {
    if (this.atomicDepth > 0) return;
    const next = newBlock();
    this.end({ kind: "pause", site: this.site(kind), condition, lock, subject, next });
    this.begin(next);
  }

  /** Runs code that may set `m.signal`. */
  call(code: string, type: WordType, site: Site | null = null, calleeDepth: number = 0): Value {
    const next = newBlock();
    const defines = type.kind === "void" ? null : this.variableCount++;
    this.end({ kind: "call", site, defines, code, calleeDepth, next, handler: this.handler() });
    this.begin(next);
    return defines === null ? nothing : { code: `v${defines}`, type };
  }

  handler(): Block {
    return this.enclosures.findLast((enclosure) => enclosure.handler)?.handler ?? this.raising;
  }

  /** Lowers `body` so that `cleanUp` runs on every way out of it. */
  protect(body: () => void, cleanUp: () => void): void {
    const [handler, after] = [newBlock(), newBlock()];
    const scopes = [...this.scopes];
    const inOuterScope = (): void => {
      const inner = this.scopes;
      this.scopes = [...scopes];
      cleanUp();
      this.scopes = inner;
    };
    this.enclosures.push({ handler, cleanUp: inOuterScope });
    body();
    this.enclosures.pop();
    cleanUp();
    this.jump(after);
    this.begin(handler);
    cleanUp();
    this.jump(this.handler());
    this.begin(after);
  }

  /** Jumps out of all but the first `keep` enclosures. */
  leave(keep: number, to: Block): void {
    const enclosures = this.enclosures;
    for (let i = enclosures.length - 1; i >= keep; i--) {
      this.enclosures = enclosures.slice(0, i);
      enclosures[i].cleanUp?.();
    }
    this.enclosures = enclosures;
    this.jump(to);
  }

  /** Lowers code that stays within the current step. `hidden` keeps its accesses out of the trace. */
  withinStep<T>(lower: () => T, hidden: boolean = false): T {
    const hide = hidden && this.unit.options.variant === "trace";
    return this.bracketed(
      hide ? "m.depth++;m.hidden++" : "m.depth++",
      hide ? "m.depth--;m.hidden--" : "m.depth--",
      lower,
    );
  }

  /** Lowers code that only looks: whatever it changes is undone. */
  observing<T>(lower: () => T): T {
    this.observingDepth++;
    const result = this.bracketed("m.beginObserving()", "m.endObserving()", lower);
    this.observingDepth--;
    return result;
  }

  private bracketed<T>(open: string, close: string, lower: () => T): T {
    let result!: T;
    this.perform(open);
    this.protect(
      () => {
        this.atomicDepth++;
        result = lower();
        this.atomicDepth--;
      },
      () => this.perform(close),
    );
    return result;
  }

  addressOf({ area, offset }: Variable): string {
    return `(${BASES[area]}${offset})`;
  }

  markCovered(node: ast.Node): void {
    this.unit.countStatement(node);
    // Translated code says itself where each statement of the C begins.
    if (!this.declaration.isTranslated) this.coverLine(lineOf(node));
  }

  coverLine(line: number): Value {
    this.line = line;
    return this.perform(`C[${this.unit.counterOf(this.declaration.file, line)}]=1`);
  }

  /** Code for a string of the compiler's own, which reaches generated code only as an index. */
  text(text: string): string {
    return `T[${this.unit.definitions.names.idOf(text)}]`;
  }

  /** Names this place, for errors at run time. */
  where(): number {
    const { name, file } = this.declaration;
    if (this.named.line !== this.line)
      this.named = {
        line: this.line,
        id: this.unit.definitions.names.idOf(`${name} (${file}:${this.line})`),
      };
    return this.named.id;
  }

  finish(): void {
    this.jump(this.returning);
    for (const block of [this.returning, this.raising]) {
      this.begin(block);
      for (const variable of this.owned) this.clearOwned(variable);
      if (block === this.raising) this.perform(`m.signal=${RAISED}`);
      this.end({ kind: "return", value: block === this.raising ? "0" : this.result.code });
    }
  }

  clearOwned(variable: Variable): void {
    this.perform(`m.zero(${this.addressOf(variable)},${sizeOf(variable.type)})`);
  }
}
