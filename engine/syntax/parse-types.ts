import type * as ast from "./ast";
import { refuse } from "./refusals";
import { Scanner } from "./scanner";

const RESERVED = new Set(
  `await break case catch class const continue debugger default delete do else enum export extends
  false finally for function if implements import in instanceof interface let new null package private
  protected public return static super switch this throw true try typeof var void while with
  yield`.split(/\s+/),
);
const STARTS_PARAMETERS = /\(\s*(?:\)|\.\.\.|[\w$]+\s*[?:,])/y;

export abstract class TypeParser extends Scanner {
  protected abstract assignment(): ast.Expression;

  /** Any word, as for a field. */
  protected word(): ast.Identifier {
    const { start, end, source, token: name } = this;
    if (this.kind !== "word") this.expected("a name");
    this.scanFrom(end);
    return { type: "Identifier", start, end, source, name };
  }

  protected identifier(what: string = "a name"): ast.Identifier {
    if (this.kind !== "word" || RESERVED.has(this.token)) this.expected(what);
    return this.word();
  }

  protected annotation(): ast.Type | null {
    return this.eat(":") ? this.type() : null;
  }

  protected type(): ast.Type {
    const { start, source } = this;
    if (this.is("(") && this.match(STARTS_PARAMETERS, start) > 0) {
      this.parameters();
      this.expect("=>");
      const result = this.type();
      return { type: "FunctionType", start, end: this.lastEnd, source, result };
    }
    this.eat("|");
    const first = this.arrayType();
    if (!this.is("|")) return first;
    const types = [first];
    while (this.eat("|")) types.push(this.arrayType());
    return { type: "UnionType", start, end: this.lastEnd, source, types };
  }

  private arrayType(): ast.Type {
    const { start, source } = this;
    let element = this.primaryType();
    while (this.is("[") && !this.startsLine()) {
      this.next();
      if (!this.eat("]")) refuse(this.span(), "write FixedArray<T, 4> for an array");
      element = { type: "ArrayType", start, end: this.lastEnd, source, element };
    }
    return element;
  }

  private primaryType(): ast.Type {
    const { start, source, kind } = this;
    if (this.eat("(")) {
      const inner = this.type();
      this.expect(")");
      return inner;
    }
    if (this.eat("typeof")) {
      const id = this.identifier();
      return { type: "TypeQuery", start, end: this.lastEnd, source, id };
    }
    const literal = this.is("-") ? this.negativeNumber() : this.literal();
    if (literal) return { type: "LiteralType", start, end: this.lastEnd, source, literal };
    if (kind !== "word") this.expected("a type");
    const id = this.word();
    // No built-in type takes arguments, so `x as number < y` compares.
    const typeArguments = this.is("<") && id.name !== "number" ? this.typeArguments() : null;
    return { type: "TypeReference", start, end: this.lastEnd, source, id, typeArguments };
  }

  /** Null if none stands here. */
  protected literal(): ast.Expression | null {
    const { start, end, source, token, kind } = this;
    if (kind === "number")
      return { type: "NumericLiteral", start, end, source, value: this.number() };
    if (kind === "string")
      return { type: "StringLiteral", start, end, source, value: this.string() };
    if (!this.eat("true") && !this.eat("false")) return null;
    return { type: "BooleanLiteral", start, end, source, value: token === "true" };
  }

  private negativeNumber(): ast.Expression {
    const { start, source } = this;
    this.next();
    const argument = this.kind === "number" ? this.literal()! : this.expected("a number");
    return { type: "UnaryExpression", start, end: this.lastEnd, source, operator: "-", argument };
  }

  protected typeArguments(): ast.Type[] {
    return this.angled(() => this.type());
  }

  /** They matter only to TypeScript's own checks. */
  protected skipTypeParameters(): void {
    if (!this.is("<")) return;
    this.angled(() => {
      this.identifier();
      if (this.eat("extends")) this.type();
      if (this.eat("=")) this.type();
    });
  }

  private angled<T>(item: () => T): T[] {
    this.expect("<");
    const items = [item()];
    while (this.eat(",") && !this.is(">")) items.push(item());
    // The scanner reads `>>` and `>=` whole.
    if (!this.token.startsWith(">")) this.expected('">"');
    this.scanFrom(this.start + 1);
    return items;
  }

  protected parameters(): ast.Parameter[] {
    this.expect("(");
    return this.list(")", () => {
      const { start, source } = this;
      const isRest = this.eat("...");
      const id = this.identifier();
      const optional = this.eat("?") || isRest;
      const annotation = this.annotation();
      const fallback = this.eat("=") ? this.assignment() : null;
      const end = this.lastEnd;
      return { type: "Parameter", start, end, source, id, optional, annotation, fallback };
    });
  }
}
