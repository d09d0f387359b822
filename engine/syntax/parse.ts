// The model language is a small part of TypeScript. Every command parses the whole model before it can
// start, and a parser of all TypeScript takes several times as long over that.
import type * as ast from "./ast";
import { StatementParser } from "./parse-statements";
import { refuse } from "./refusals";
import { Source, type Excerpt } from "./source";

class Parser extends StatementParser {
  program(): ast.Program {
    const { source, text } = this;
    try {
      this.scanFrom(0);
      const body = this.statements();
      if (this.kind !== "end") this.expected("a declaration");
      return { type: "Program", start: 0, end: text.length, source, body };
    } catch (error) {
      if (error instanceof RangeError) refuse(this.span(), "the code is nested too deeply");
      throw error;
    }
  }

  /** `type`, `declare` and `readonly` are ordinary names unless a word follows on their line. */
  private eatModifier(word: string): boolean {
    const leadsWord = (): boolean => this.eat(word) && this.kind === "word" && !this.startsLine();
    return this.is(word) && this.lookAhead(leadsWord) && this.eat(word);
  }

  protected declaration(
    start: number = this.start,
    declare: boolean = false,
  ): ast.Statement | null {
    const { source } = this;
    switch (this.token) {
      case "const":
      case "let":
      case "var":
        return this.variablesOrEnum(start, declare);
      case "function":
        return this.functionDeclaration(start);
      case "interface":
        return this.interfaceDeclaration(start);
      case "enum":
        return this.enumDeclaration(start);
      case "export":
        this.next();
        if (this.is("export")) this.expected("a declaration");
        return this.declaration(start) ?? this.expected("a declaration");
      case "declare":
        if (!this.eatModifier("declare")) return null;
        return this.declaration(start, true) ?? this.expected("a declaration");
      case "type": {
        if (!this.eatModifier("type")) return null;
        const id = this.identifier();
        this.skipTypeParameters();
        this.expect("=");
        const annotation = this.type();
        this.semicolon();
        return { type: "TypeAliasDeclaration", start, end: this.lastEnd, source, id, annotation };
      }
      default:
        return null;
    }
  }

  private variablesOrEnum(start: number, declare: boolean): ast.Statement {
    if (this.lookAhead(() => this.eat("const") && this.is("enum"))) {
      this.next();
      return this.enumDeclaration(start);
    }
    const node = this.variables(start, declare);
    this.semicolon();
    node.end = this.lastEnd;
    return node;
  }

  protected variables(start: number, declare: boolean): ast.VariableDeclaration {
    const { source, token: kind } = this;
    const declarations: ast.VariableDeclarator[] = [];
    do {
      this.next();
      declarations.push(this.declarator(kind === "const" && !declare));
    } while (this.is(","));
    const end = this.lastEnd;
    return { type: "VariableDeclaration", start, end, source, kind, declare, declarations };
  }

  private declarator(needsValue: boolean): ast.VariableDeclarator {
    const { start, source } = this;
    const id = this.is("{") ? this.pattern() : this.identifier();
    this.eat("!");
    const annotation = this.annotation();
    const init = this.eat("=") ? this.assignment() : null;
    if (!init && needsValue && !this.is("of") && !this.is("in")) this.expected('"="');
    return { type: "VariableDeclarator", start, end: this.lastEnd, source, id, annotation, init };
  }

  private pattern(): ast.ObjectPattern {
    const { start, source } = this;
    this.next();
    const members = this.list("}", () => this.identifier());
    return { type: "ObjectPattern", start, end: this.lastEnd, source, members };
  }

  private functionDeclaration(start: number): ast.Statement {
    const { source } = this;
    this.next();
    const id = this.identifier();
    this.skipTypeParameters();
    const params = this.parameters();
    const result = this.annotation();
    if (this.is("{")) {
      const body = this.functionBody();
      return {
        type: "FunctionDeclaration",
        start,
        end: this.lastEnd,
        source,
        id,
        params,
        result,
        body,
      };
    }
    this.semicolon();
    return { type: "FunctionSignature", start, end: this.lastEnd, source, id, params, result };
  }

  private interfaceDeclaration(start: number): ast.InterfaceDeclaration {
    const { source } = this;
    this.next();
    const id = this.identifier();
    this.skipTypeParameters();
    if (this.is("extends")) refuse(this.span(), "embed the other struct as a field instead");
    const fields: ast.Field[] = [];
    this.expect("{");
    while (!this.eat("}")) fields.push(this.field());
    return { type: "InterfaceDeclaration", start, end: this.lastEnd, source, id, fields };
  }

  private field(): ast.Field {
    const { start, source } = this;
    this.eatModifier("readonly");
    const id = this.word();
    this.eat("?");
    const annotation = this.annotation() ?? this.expected('":" and the type of the field');
    if (!this.eat(",")) this.semicolon();
    return { type: "Field", start, end: this.lastEnd, source, id, annotation };
  }

  private enumDeclaration(start: number): ast.EnumDeclaration {
    const { source } = this;
    this.next();
    const id = this.identifier();
    this.expect("{");
    const members = this.list("}", () => this.enumMember());
    return { type: "EnumDeclaration", start, end: this.lastEnd, source, id, members };
  }

  private enumMember(): ast.EnumMember {
    const { start, source } = this;
    const name = this.kind === "string" ? this.string() : this.word().name;
    const initializer = this.eat("=") ? this.assignment() : null;
    return { type: "EnumMember", start, end: this.lastEnd, source, name, initializer };
  }
}

/** Throws InputError. It checks syntax only: what may stand where is the compiler's business. */
export function parse(excerpt: Excerpt): ast.Program {
  return new Parser(new Source(excerpt)).program();
}
