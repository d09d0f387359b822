import type { Block, Declaration, Expression, Lines, Statement } from "./ast";
import { ExpressionParser } from "./parse-expressions";
import { closing, isIdentifier, Untranslatable } from "./tokens";

type Unplaced<S> = S extends Lines ? Omit<S, keyof Lines> : never;

/**
 * Besides C, it reads the words that the adapters' macros expand to: `__try S __catch S`,
 * `__try S __finally S`, `__with (DECLARATION) S` and `__atomically S`.
 */
export class Parser extends ExpressionParser {
  /** One declaration at the top of a file, or a function with its body. */
  topLevel(): Declaration {
    const declaration = this.declaration();
    const type = declaration.declarators[0]?.type;
    if (type?.kind !== "function" || this.peek() !== "{") {
      this.expect(";");
      return declaration;
    }
    this.scopes.push(new Map(type.parameters.map(({ name }) => [name, false])));
    return { ...declaration, body: this.block() };
  }

  private block(): Block {
    const { line } = this;
    const body: Statement[] = [];
    this.expect("{");
    this.scopes.push(new Map());
    while (!this.done && this.peek() !== "}") body.push(this.recovering());
    this.scopes.pop();
    const endLine = this.line;
    this.expect("}");
    return { kind: "block", body, line, endLine };
  }

  /** What cannot be read costs only the runs that reach it. */
  private recovering(): Statement {
    const { at, depth, line } = this;
    const scopes = this.scopes.length;
    try {
      return this.statement();
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      [this.at, this.depth, this.scopes.length] = [at, depth, scopes];
      this.skipStatement();
      return { kind: "unreadable", reason: error.reason, line, endLine: this.lastLine(at) };
    }
  }

  private skipStatement(): void {
    for (let ended = false; !this.done && this.peek() !== "}"; this.at++) {
      const text = this.peek();
      if (ended && text !== "else") return;
      if (text === "(" || text === "{" || text === "[") this.at = closing(this.tokens, this.at);
      ended = text === ";" || text === "{";
    }
  }

  private lastLine(from: number): number {
    const last = Math.min(this.at, this.tokens.length) - 1;
    return Math.max(this.tokens[from].line, this.tokens[last].line);
  }

  private statement(): Statement {
    const { at, line } = this;
    if (this.done) this.unexpected();
    if (this.peek() === "{") return this.nested(() => this.block());
    const unplaced = this.nested(() => this.unplaced());
    return { ...unplaced, line, endLine: this.lastLine(at) } as Statement;
  }

  /** The body of an `if` or a loop, where a label and its statement go together. */
  private subordinate(): Statement {
    const body = [this.statement()];
    while (body.at(-1)!.kind === "label" || body.at(-1)!.kind === "case")
      body.push(this.statement());
    const [{ line }, { endLine }] = [body[0], body.at(-1)!];
    return body.length === 1 ? body[0] : { kind: "block", body, line, endLine };
  }

  private parenthesized(): Expression {
    this.expect("(");
    return this.before(")")!;
  }

  private before(end: string): Expression | null {
    const expression = this.peek() === end ? null : this.expression();
    this.expect(end);
    return expression;
  }

  private condition(): Expression {
    return this.parenthesized() ?? this.unexpected();
  }

  private unplaced(): Unplaced<Statement> {
    const word = this.peek();
    const trusted = this.tokens[this.at].trusted;
    if (this.accept(";")) return { kind: "empty" };
    if (this.accept("if")) {
      const [test, then] = [this.condition(), this.subordinate()];
      return { kind: "if", test, then, otherwise: this.accept("else") ? this.subordinate() : null };
    }
    if (word === "while" || word === "do" || word === "for") return this.loop();
    if (this.accept("switch"))
      return { kind: "switch", subject: this.condition(), body: this.subordinate() };
    if (this.accept("case") || this.accept("default"))
      return { kind: "case", value: this.before(":") };
    if (this.accept("return")) return { kind: "return", value: this.before(";") };
    if (word === "break" || word === "continue" || word === "goto") {
      this.at++;
      const name = word === "goto" ? this.identifier() : "";
      this.expect(";");
      return word === "goto" ? { kind: word, name } : { kind: word };
    }
    if (trusted && this.accept("__try")) {
      const body = this.statement();
      const always = this.accept("__finally");
      if (!always) this.expect("__catch");
      return { kind: "try", body, handler: this.statement(), always };
    }
    if (trusted && this.accept("__atomically")) return { kind: "atomic", body: this.statement() };
    if (trusted && this.accept("__with")) return this.scoped(() => this.withVariable());
    if (isIdentifier(word) && this.peek(1) === ":") {
      this.at += 2;
      return { kind: "label", name: word };
    }
    if (!this.startsType()) return { kind: "expression", expression: this.before(";")! };
    const declaration = this.declaration();
    this.expect(";");
    return { kind: "declaration", declaration };
  }

  private scoped<T>(parse: () => T): T {
    this.scopes.push(new Map());
    const result = parse();
    this.scopes.pop();
    return result;
  }

  private withVariable(): Unplaced<Block> {
    const { line } = this;
    this.expect("(");
    const declaration = this.declaration();
    this.expect(")");
    const declared: Statement = { kind: "declaration", declaration, line, endLine: line };
    return { kind: "block", body: [declared, this.subordinate()] };
  }

  private loop(): Unplaced<Statement> {
    const plain = { kind: "loop", start: null, update: null, testsAt: null } as const;
    if (this.accept("while")) return { ...plain, test: this.condition(), body: this.subordinate() };
    if (this.accept("do")) {
      const body = this.subordinate();
      const testsAt = this.line;
      this.expect("while");
      const test = this.condition();
      this.expect(";");
      return { ...plain, test, body, testsAt };
    }
    this.at++;
    this.expect("(");
    return this.scoped(() => {
      const [start, test, update] = [this.statement(), this.before(";"), this.before(")")];
      return { ...plain, start, test, update, body: this.subordinate() };
    });
  }
}
