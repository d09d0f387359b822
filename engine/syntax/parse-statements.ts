import type * as ast from "./ast";
import { ExpressionParser } from "./parse-expressions";
import { refuse, refuseConstruct } from "./refusals";

export abstract class StatementParser extends ExpressionParser {
  /** The jumps that have somewhere to go. */
  private jumps = { break: false, continue: false };

  /** Null if none starts here. */
  protected abstract declaration(): ast.Statement | null;
  protected abstract variables(start: number, declare: boolean): ast.VariableDeclaration;

  /** Up to the end of a block, of a case or of the text. */
  protected statements(): ast.Statement[] {
    const body: ast.Statement[] = [];
    while (!this.is("}") && !this.is("case") && !this.is("default") && this.kind !== "end")
      body.push(this.declaration() ?? this.statement());
    return body;
  }

  /** As in TypeScript, the end of a line or of a block does for a semicolon. */
  protected semicolon(): void {
    if (!this.eat(";") && !this.endsStatement()) this.expected('";"');
  }

  private endsStatement(): boolean {
    return this.is(";") || this.is("}") || this.kind === "end" || this.startsLine();
  }

  protected functionBody(): ast.BlockStatement {
    return this.within({ break: false, continue: false }, () => this.block());
  }

  private within<T>(jumps: StatementParser["jumps"], parse: () => T): T {
    const outer = this.jumps;
    this.jumps = jumps;
    const result = parse();
    this.jumps = outer;
    return result;
  }

  private block(): ast.BlockStatement {
    const { start, source } = this;
    this.expect("{");
    const body = this.statements();
    this.expect("}");
    return { type: "BlockStatement", start, end: this.lastEnd, source, body };
  }

  private statement(): ast.Statement {
    const { start, source, token } = this;
    switch (token) {
      case "{":
        return this.block();
      case "if": {
        const test = this.condition("if");
        const consequent = this.statement();
        const alternate = this.eat("else") ? this.statement() : null;
        return {
          type: "IfStatement",
          start,
          end: this.lastEnd,
          source,
          test,
          consequent,
          alternate,
        };
      }
      case "return": {
        this.next();
        const argument = this.endsStatement() ? null : this.expression();
        this.semicolon();
        return { type: "ReturnStatement", start, end: this.lastEnd, source, argument };
      }
      case "for":
        return this.forLoop();
      case "while":
        return this.loop(start, null, this.condition("while"), null);
      case "do": {
        this.next();
        const body = this.loopBody();
        const test = this.condition("while");
        this.eat(";");
        return { type: "DoWhileStatement", start, end: this.lastEnd, source, body, test };
      }
      case "break":
      case "continue": {
        if (!this.jumps[token]) refuse(this.span(), `this ${token} is outside a loop`);
        this.next();
        this.semicolon();
        const type = token === "break" ? "BreakStatement" : "ContinueStatement";
        return { type, start, end: this.lastEnd, source };
      }
      case "switch":
        return this.switchStatement();
      case "try":
        return this.tryStatement();
      case ";":
        this.next();
        return { type: "EmptyStatement", start, end: this.lastEnd, source };
      case "let":
      case "const":
        return refuse(this.span(), "a declaration needs braces around it here");
    }
    const expression = this.expression();
    if (this.is(":")) refuseConstruct(expression, "label");
    this.semicolon();
    return { type: "ExpressionStatement", start, end: this.lastEnd, source, expression };
  }

  private condition(keyword: string): ast.Expression {
    this.expect(keyword);
    this.expect("(");
    const test = this.expression();
    this.expect(")");
    return test;
  }

  private loopBody(): ast.Statement {
    return this.within({ break: true, continue: true }, () => this.statement());
  }

  private loop(
    start: number,
    init: ast.ForStatement["init"],
    test: ast.Expression | null,
    update: ast.Expression | null,
  ): ast.ForStatement {
    const body = this.loopBody();
    const { source, lastEnd: end } = this;
    return { type: "ForStatement", start, end, source, init, test, update, body };
  }

  private forLoop(): ast.Statement {
    const { start } = this;
    this.next();
    this.expect("(");
    const declares = this.is("let") || this.is("const") || this.is("var");
    const init = declares
      ? this.variables(this.start, false)
      : this.is(";")
        ? null
        : this.expression();
    if (this.is("in")) refuseConstruct(this.span(start), "for in statement");
    if (init && this.eat("of")) return this.arrayLoop(start, init);
    this.expect(";");
    const test = this.is(";") ? null : this.expression();
    this.expect(";");
    const update = this.is(")") ? null : this.expression();
    this.expect(")");
    return this.loop(start, init, test, update);
  }

  private arrayLoop(start: number, head: ast.Node): ast.ForOfStatement {
    const [first, second] =
      head.type === "VariableDeclaration" && head.kind === "const" ? head.declarations : [];
    if (first?.id.type !== "Identifier" || first.init || second)
      refuse(head, "write for (const element of array)");
    const array = this.assignment();
    this.expect(")");
    const body = this.loopBody();
    const { source, lastEnd: end } = this;
    return { type: "ForOfStatement", start, end, source, element: first.id, array, body };
  }

  private switchStatement(): ast.SwitchStatement {
    const { start, source } = this;
    const discriminant = this.condition("switch");
    const cases: ast.SwitchCase[] = [];
    this.expect("{");
    while (!this.eat("}")) {
      if (this.is("default") && cases.some(({ test }) => !test))
        refuse(this.span(), "this switch has a default already");
      cases.push(this.within({ ...this.jumps, break: true }, () => this.switchCase()));
    }
    return { type: "SwitchStatement", start, end: this.lastEnd, source, discriminant, cases };
  }

  private switchCase(): ast.SwitchCase {
    const { start, source } = this;
    const test = this.eat("case") ? this.expression() : null;
    if (!test && !this.eat("default")) this.expected('"case", "default" or "}"');
    this.expect(":");
    const consequent = this.statements();
    return { type: "SwitchCase", start, end: this.lastEnd, source, test, consequent };
  }

  private tryStatement(): ast.TryStatement {
    const { start, source } = this;
    this.next();
    const block = this.block();
    const catches = this.eat("catch");
    if (catches && this.is("(")) refuse(this.span(), "write catch without a binding");
    const handler = catches ? this.block() : null;
    const finalizer = this.eat("finally") ? this.block() : null;
    if (!handler && !finalizer) this.expected('"catch" or "finally"');
    return { type: "TryStatement", start, end: this.lastEnd, source, block, handler, finalizer };
  }
}
