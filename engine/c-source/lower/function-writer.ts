import { UNSET } from "../../checker/machine/c-values";
import { Untranslatable } from "../syntax/tokens";
import type { Program } from "./program";
import { quoted, type CType } from "./types";
import type { Place, Value } from "./value";

export type Binding = { place: Place } | { value: Value } | { type: CType };

/** What earlier passes over a function have found out about its variables, by their declarations. */
export interface Findings {
  /** Its address is needed, so it is stored in the state. */
  inMemory: Set<object>;
  /** It gets a value from something that is ignored, so nothing may depend on it. */
  ignored: Set<object>;
}

/** The variables that hold the parts of the ereport that is being made. */
export type Report = Record<"message" | "code" | "detail" | "hint", string>;

/** The model-language text of one function while it is being written. */
export class FunctionWriter {
  scopes = [new Map<string, Binding>()];
  out: string[] = [];
  readonly storage: string[] = [];
  readonly variables: string[] = [];
  /** The line of the statement that is being translated. */
  line: number;
  /** The file whose static names are in scope. */
  scopeFile: string;
  report: Report | null = null;
  /** Above 0 where `sizeof` counts words of the state, as for memset. */
  countsWords = 0;
  /** How often it has called something that may take a step, and met something ignored. */
  calls = 0;
  ignoredUses = 0;
  private labels = 0;
  /** The variables that were declared without a value, and those of them that may have none here. */
  private readonly declaredUnset = new Set<object>();
  private unset = new Set<object>();

  constructor(
    readonly program: Program,
    readonly name: string,
    readonly file: string,
    line: number,
    readonly findings: Findings = { inMemory: new Set(), ignored: new Set() },
  ) {
    this.line = line;
    this.scopeFile = file;
  }

  get where(): string {
    return `${this.file}:${this.line}`;
  }

  emit(statement: string): void {
    this.program.countStatement();
    this.out.push(statement);
  }

  variable(): string {
    this.variables.push(`v${this.variables.length}`);
    return this.variables.at(-1)!;
  }

  /** Storage of this process, for as long as the function runs. */
  reserve(type: string): string {
    const name = `s${this.storage.length}`;
    this.storage.push(`const ${name}=local<${type}>();`);
    return name;
  }

  /** The declarations that stand first in the function. */
  locals(): string {
    const variables = this.variables.length > 0 ? `let ${this.variables.join("=0,")}=0;` : "";
    return variables + this.storage.join("");
  }

  label(): number {
    return this.labels++;
  }

  /** Evaluates `code` here and now. */
  keep(code: string): string {
    if (/^\d+$/.test(code)) return code;
    const variable = this.variable();
    this.emit(`${variable}=${code};`);
    return variable;
  }

  /** The adapters are known to set their variables before they read them. */
  leaveUnset({ local, code }: Place): void {
    if (this.program.isAdapter(this.file)) return;
    this.declaredUnset.add(local!);
    this.unset.add(local!);
    this.emit(`${code}=${UNSET};`);
  }

  noteStore({ local }: Place): void {
    this.unset.delete(local!);
  }

  mayBeUnset({ local }: Place): boolean {
    return this.unset.has(local!);
  }

  /** For code that a run may skip, so that its stores do not count afterwards. */
  maybe<T>(write: () => T): T {
    const before = new Set(this.unset);
    const result = write();
    this.unset = before;
    return result;
  }

  /** At a label, which a jump may reach from anywhere. */
  forgetStores(): void {
    this.unset = new Set(this.declaredUnset);
  }

  lookUp(name: string): Binding | undefined {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  scoped<T>(write: () => T): T {
    const { length } = this.scopes;
    this.scopes.push(new Map());
    try {
      return write();
    } finally {
      this.scopes.length = length;
    }
  }

  /** For text that stands at the top of a file, and so sees none of this function's names. */
  apart<T>(file: string, bindings: Map<string, Binding>, write: () => T): T {
    const { scopes, scopeFile } = this;
    [this.scopes, this.scopeFile] = [[bindings], file];
    try {
      return write();
    } finally {
      [this.scopes, this.scopeFile] = [scopes, scopeFile];
    }
  }

  /** Collects the statements that `write` emits, in place of emitting them. */
  aside<T>(write: () => T): { code: string; result: T } {
    const outer = this.out;
    this.out = [];
    try {
      const result = write();
      return { code: this.out.join(""), result };
    } finally {
      this.out = outer;
    }
  }

  /** If `write` meets what cannot be translated, a run ends there and the result is undefined. */
  attempt<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      this.giveUp(error.reason);
      return undefined;
    }
  }

  giveUp(reason: string): void {
    // The text of a message decides nothing, and a search never makes it.
    if (this.report) return;
    this.program.lines.gaps.set(this.where, reason);
    this.stop(reason);
  }

  stop(reason: string): void {
    this.emit(`untranslated(${quoted(`${this.where}: the lab cannot translate ${reason}`)});`);
  }
}
