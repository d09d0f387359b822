import type { Block, Lines, Statement } from "../syntax/ast";
import type { Item } from "../syntax/source-file";
import type { Symbols } from "./symbols";

function firstLineOf(node: Statement): number {
  return node.kind === "block" && node.body.length > 0 ? firstLineOf(node.body[0]) : node.line;
}

/** Says for each line of C which statements' coverage tells whether it ran. */
export class LineMap {
  /** By `file:line`: what a run that gets there gives up on. */
  readonly gaps = new Map<string, string>();
  /** By file and line: where its statement starts, or null if that is only ignored. */
  private readonly statements = new Map<string, (number | null)[]>();
  /** The places that use a declaration, by its `file:line` or its name. */
  private readonly uses = new Map<string, Set<string>>();

  constructor(private readonly symbols: Symbols) {}

  private fill(file: string, from: number, to: number, statement: number | null): void {
    const lines = this.statements.get(file) ?? [];
    this.statements.set(file, lines);
    for (let line = from; line <= to; line++) lines[line] = statement;
  }

  begin(item: Item): void {
    for (let line = item.line; line <= item.endLine; line++)
      this.gaps.delete(`${item.file}:${line}`);
    this.claim(item.file, item);
  }

  /** Inner statements come later, and take their own lines. */
  claim(file: string, { line, endLine }: Lines): void {
    this.fill(file, line, endLine, line);
  }

  disclaim(file: string, { line, endLine }: Lines): void {
    this.fill(file, line, endLine, null);
  }

  /** A line between statements goes with the next, or with the last at the end of a block. */
  claimBetween(file: string, { body, line, endLine }: Block): void {
    let from = line + 1;
    for (const node of body) {
      this.fill(file, from, node.line - 1, firstLineOf(node));
      from = node.endLine + 1;
    }
    if (body.length > 0) this.fill(file, from, endLine, firstLineOf(body.at(-1)!));
  }

  noteUse(declaration: string, where: string): void {
    this.uses.set(declaration, (this.uses.get(declaration) ?? new Set<string>()).add(where));
  }

  /** The statements that use a declaration, also by way of other declarations. */
  usersOf(declaration: string): string[] {
    const places = new Set(this.uses.get(declaration));
    const found = new Set<string>();
    for (const place of places) {
      const at = place.lastIndexOf(":");
      const statement = this.statements.get(place.slice(0, at))?.[Number(place.slice(at + 1))];
      if (statement) found.add(`${place.slice(0, at)}:${statement}`);
      else for (const further of this.uses.get(place) ?? []) places.add(further);
    }
    return [...found];
  }

  witnesses(name: string, line: number): string[] | null {
    const file = this.symbols.file(name);
    if (!file) return this.nonEmpty(this.usersOf(`${name}:${line}`));
    if (file.skippedLines.has(line)) return null;
    const statement = this.statements.get(name)?.[line];
    if (statement !== undefined)
      return statement === null || this.gaps.has(`${name}:${statement}`)
        ? null
        : [`${name}:${statement}`];

    const within = (lines: Lines): boolean => lines.line <= line && line <= lines.endLine;
    const declaration =
      [...file.definitions.values()].find((each) => each.kind === "macro" && within(each)) ??
      file.items.find(within) ??
      file.items.find((item) => item.line > line);
    if (!declaration) return null;
    if (declaration.kind === "function") return this.symbols.mayRun(declaration) ? [] : null;
    if (declaration.kind === "announcement") {
      const defined = this.symbols.ofTree(declaration.names[0]);
      const elsewhere = defined && defined.kind !== "announcement";
      return elsewhere
        ? this.witnesses(defined.file, defined.line)
        : this.nonEmpty(this.usersOf(declaration.names[0]));
    }
    const own = this.usersOf(`${name}:${line}`);
    return this.nonEmpty(own.length > 0 ? own : this.usersOf(`${name}:${declaration.line}`));
  }

  private nonEmpty(witnesses: string[]): string[] | null {
    return witnesses.length > 0 ? witnesses : null;
  }
}
