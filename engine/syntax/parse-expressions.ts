import { InputError } from "../core/diagnostics";
import type * as ast from "./ast";
import { TypeParser } from "./parse-types";
import { refuse, refuseConstruct } from "./refusals";

/** From the loosest to the tightest. */
const LEVELS = [
  "|| ??",
  "&&",
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= as",
  "<< >> >>>",
  "+ -",
  "* / %",
  "**",
];
const PRECEDENCE = new Map(
  LEVELS.flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1])),
);
const LOGICAL = new Set(["&&", "||", "??"]);
const ASSIGNMENTS = new Set("= += -= *= /= %= &= |= ^= <<= >>= >>>= **= &&= ||= ??=".split(" "));
const PREFIXES = new Set(["!", "-", "+", "~", "typeof", "void", "delete"]);
const LACKING = new Map([
  ["[", "array expression"],
  ["new", "new expression"],
  ["function", "function expression"],
  ["class", "class declaration"],
  ["import", "import declaration"],
  ["throw", "throw statement"],
]);
const IN_TYPES = new Set([",", "|", "-", "(", ")", "[", "]"]);
/** A longer run of names and brackets is not taken for type arguments. */
const mostTypeTokens = 64;

export abstract class ExpressionParser extends TypeParser {
  protected abstract functionBody(): ast.BlockStatement;

  protected expression(): ast.Expression {
    const { start, source } = this;
    const first = this.assignment();
    if (!this.is(",")) return first;
    const expressions = [first];
    while (this.eat(",")) expressions.push(this.assignment());
    return { type: "SequenceExpression", start, end: this.lastEnd, source, expressions };
  }

  protected assignment(): ast.Expression {
    const { start, source } = this;
    const left = this.binary(1);
    const operator = this.token;
    if (this.kind !== "operator") return left;
    if (operator === "=>") refuse(left, "write () => ... here");
    if (this.eat("?")) {
      const consequent = this.assignment();
      this.expect(":");
      const alternate = this.assignment();
      const end = this.lastEnd;
      return {
        type: "ConditionalExpression",
        start,
        end,
        source,
        test: left,
        consequent,
        alternate,
      };
    }
    if (!ASSIGNMENTS.has(operator)) return left;
    this.next();
    const right = this.assignment();
    return {
      type: "AssignmentExpression",
      start,
      end: this.lastEnd,
      source,
      operator,
      left,
      right,
    };
  }

  private binary(loosest: number): ast.Expression {
    const { start, source } = this;
    let left = this.unary();
    while (this.kind !== "punctuation") {
      const operator = this.token;
      const precedence = PRECEDENCE.get(operator) ?? 0;
      if (precedence < loosest) break;
      this.next();
      if (operator === "as") {
        const annotation = this.castType();
        left = {
          type: "AsExpression",
          start,
          end: this.lastEnd,
          source,
          expression: left,
          annotation,
        };
        continue;
      }
      const right = this.binary(precedence + 1);
      const type = LOGICAL.has(operator) ? "LogicalExpression" : "BinaryExpression";
      left = { type, start, end: this.lastEnd, source, operator, left, right };
      if (left.type === "LogicalExpression") refuseMixing(left);
    }
    return left;
  }

  /** TypeScript reads `x as number | 1` as a cast to a union, where a reader sees a bit being set. */
  private castType(): ast.Type {
    const type = this.type();
    const [first, ...rest] = type.type === "UnionType" ? type.types : [type];
    if (
      this.is("&") ||
      (first.type !== "LiteralType" && rest.some((each) => each.type === "LiteralType"))
    )
      refuse(type, "put the cast in parentheses");
    return type;
  }

  private unary(): ast.Expression {
    const { start, source, token: operator } = this;
    const isUpdate = operator === "++" || operator === "--";
    if (!isUpdate && !PREFIXES.has(operator)) return this.postfix();
    this.next();
    const argument = this.unary();
    const end = this.lastEnd;
    return isUpdate
      ? { type: "UpdateExpression", start, end, source, operator, prefix: true, argument }
      : { type: "UnaryExpression", start, end, source, operator, argument };
  }

  private postfix(): ast.Expression {
    const { start, source } = this;
    let node = this.primary();
    for (;;) {
      const operator = this.token;
      switch (operator) {
        case ".": {
          this.next();
          const property = this.word();
          node = {
            type: "MemberExpression",
            start,
            end: this.lastEnd,
            source,
            object: node,
            property,
          };
          break;
        }
        case "(":
          node = this.call(start, node, null);
          break;
        case "[": {
          this.next();
          const index = this.expression();
          this.expect("]");
          node = { type: "IndexExpression", start, end: this.lastEnd, source, object: node, index };
          break;
        }
        case "<": {
          const typeArguments = node.type === "Identifier" ? this.typeArgumentsOfCall() : null;
          if (!typeArguments) return node;
          node = this.call(start, node, typeArguments);
          break;
        }
        case "!":
          if (this.startsLine()) return node;
          this.next();
          node = { type: "NonNullExpression", start, end: this.lastEnd, source, expression: node };
          break;
        case "++":
        case "--": {
          if (this.startsLine()) return node;
          const { end } = this;
          this.next();
          return {
            type: "UpdateExpression",
            start,
            end,
            source,
            operator,
            prefix: false,
            argument: node,
          };
        }
        case "?.":
          return refuseConstruct(this.span(start), "optional member expression");
        default:
          return node;
      }
    }
  }

  /** As in TypeScript, `a < b > (c)` is a call. Stays where it is if this is a comparison. */
  private typeArgumentsOfCall(): ast.Type[] | null {
    const { lastEnd } = this;
    if (!this.lookAhead(() => this.passesAngles() && this.is("("))) return null;
    try {
      const types = this.typeArguments();
      if (this.is("(")) return types;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    this.scanFrom(lastEnd);
    return null;
  }

  /** Rules out most comparisons, without the cost of an error. */
  private passesAngles(): boolean {
    for (let [open, tokens] = [0, 0]; tokens < mostTypeTokens; tokens++) {
      const { token, kind } = this;
      if (token === "<") open++;
      else if (/^>+$/.test(token)) open -= token.length;
      else if (!IN_TYPES.has(token) && !/^(word|number|string)$/.test(kind)) return false;
      this.next();
      if (open <= 0) return open === 0;
    }
    return false;
  }

  private call(
    start: number,
    callee: ast.Expression,
    typeArguments: ast.Type[] | null,
  ): ast.Expression {
    this.next();
    const args = this.list(")", () => this.assignment());
    const { source, lastEnd: end } = this;
    return { type: "CallExpression", start, end, source, callee, typeArguments, arguments: args };
  }

  private primary(): ast.Expression {
    const { start, end, source, token } = this;
    const literal = this.literal();
    if (literal) return literal;
    switch (token) {
      case "(":
        return this.parenthesized();
      case "`":
        return this.template();
      case "{": {
        this.next();
        const properties = this.list("}", () => this.property());
        return { type: "ObjectExpression", start, end: this.lastEnd, source, properties };
      }
      case "null":
        this.next();
        return { type: "NullLiteral", start, end, source };
    }
    if (LACKING.has(token)) refuseConstruct(this.span(), LACKING.get(token)!);
    return this.identifier("an expression");
  }

  private parenthesized(): ast.Expression {
    const { start, source } = this;
    this.next();
    if (this.eat(")")) {
      this.annotation();
      this.expect("=>");
      const body = this.is("{") ? this.functionBody() : this.assignment();
      return { type: "ArrowFunctionExpression", start, end: this.lastEnd, source, body };
    }
    const inner = this.expression();
    this.expect(")");
    return inner;
  }

  private template(): ast.TemplateLiteral {
    const { start, source } = this;
    const texts: string[] = [];
    const expressions: ast.Expression[] = [];
    for (;;) {
      const { text, isLast } = this.templateText();
      texts.push(text);
      if (isLast)
        return { type: "TemplateLiteral", start, end: this.lastEnd, source, texts, expressions };
      expressions.push(this.expression());
      if (!this.is("}")) this.expected('"}"');
    }
  }

  private property(): ast.ObjectProperty {
    const { start, source } = this;
    const key = this.kind === "string" ? null : this.word();
    const name = key?.name ?? this.string();
    const value = this.eat(":") ? this.assignment() : (key ?? this.expected('":"'));
    return { type: "ObjectProperty", start, end: this.lastEnd, source, name, value };
  }
}

/** An operand in parentheses ends before them, or starts after them. */
function refuseMixing(node: ast.LogicalExpression): void {
  const { left, right, operator, start, end } = node;
  const mixes = (operand: ast.Expression): boolean =>
    operand.type === "LogicalExpression" && (operand.operator === "??") !== (operator === "??");
  if ((left.start === start && mixes(left)) || (right.end === end && mixes(right)))
    refuse(node, "?? needs parentheses beside && or ||");
}
