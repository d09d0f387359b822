import type {
  Declaration,
  Declarator,
  Enumerator,
  Expression,
  Initializer,
  TypeSyntax,
} from "./ast";
import { cannot, closing, isIdentifier, unquote, type Token } from "./tokens";

const QUALIFIERS = new Set(
  "typedef static extern inline const volatile register restrict auto __shared __ghost __step".split(
    " ",
  ),
);
const TYPE_WORDS = "unsigned signed short long int char void _Bool float double".split(" ");
const ASSIGNMENTS = new Set("= += -= *= /= %= &= |= ^= <<= >>=".split(" "));
const PREFIXES = new Set("- + ! ~ * & ++ --".split(" "));
const PRECEDENCE = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((level, i) =>
    level.split(" ").map((operator): [string, number] => [operator, i + 1]),
  ),
);
const DEEPEST = 150;

/** What a name is where it stands. The lab reads few headers, so many names are unknown. */
export type Classifier = (name: string) => "type" | "value" | "unknown";

/** Reads expressions and declarations, which contain each other, from expanded tokens. */
export class ExpressionParser {
  protected at = 0;
  /** The names that enclosing blocks declare, and whether each is a type. */
  protected scopes = [new Map<string, boolean>()];
  protected depth = 0;

  constructor(
    protected readonly tokens: Token[],
    private readonly classifyGlobal: Classifier,
  ) {}

  get done(): boolean {
    return this.at >= this.tokens.length;
  }

  protected peek(ahead: number = 0): string {
    return this.tokens[this.at + ahead]?.text ?? "";
  }

  protected get line(): number {
    return (this.tokens[this.at] ?? this.tokens.at(-1))?.line ?? 0;
  }

  protected accept(text: string): boolean {
    if (this.peek() !== text) return false;
    this.at++;
    return true;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) this.unexpected();
  }

  protected unexpected(): never {
    cannot(`syntax that the lab does not read, at "${this.peek().slice(0, 40)}"`);
  }

  protected identifier(): string {
    if (!isIdentifier(this.peek())) this.unexpected();
    return this.tokens[this.at++].text;
  }

  /** Also for each link of a chain such as `a + b + c`, which nests as deeply as it is long. */
  protected descend(): void {
    if (++this.depth > DEEPEST) cannot("code that is nested too deeply");
  }

  protected nested<T>(parse: () => T): T {
    const { depth } = this;
    this.descend();
    const result = parse();
    this.depth = depth;
    return result;
  }

  private classify(name: string): ReturnType<Classifier> {
    const isType = this.scopes.findLast((scope) => scope.has(name))?.get(name);
    return isType === undefined ? this.classifyGlobal(name) : isType ? "type" : "value";
  }

  /** An unknown name counts as a type where only a type could stand. Either way a run stops there. */
  protected startsType(ahead: number = 0): boolean {
    const word = this.peek(ahead);
    if (QUALIFIERS.has(word) || TYPE_WORDS.includes(word)) return true;
    if (word === "struct" || word === "union" || word === "enum") return true;
    if (!isIdentifier(word) || word === "sizeof") return false;
    const kind = this.classify(word);
    if (kind !== "unknown") return kind === "type";
    let next = ahead + 1;
    while (this.peek(next) === "*") next++;
    const starred = next > ahead + 1;
    if (ahead === 0) return isIdentifier(this.peek(next));
    return this.peek(next) === ")" && (starred || /^[\w"'(]/.test(this.peek(next + 1)));
  }

  expression(): Expression {
    return this.nested(() => {
      let left = this.assignment();
      while (this.accept(",")) {
        this.descend();
        left = { kind: "binary", operator: ",", left, right: this.assignment() };
      }
      return left;
    });
  }

  protected assignment(): Expression {
    return this.nested(() => {
      const left = this.binary(1);
      if (this.accept("?")) {
        const whenTrue = this.expression();
        this.expect(":");
        return { kind: "conditional", test: left, whenTrue, whenFalse: this.assignment() };
      }
      if (!ASSIGNMENTS.has(this.peek())) return left;
      const operator = this.tokens[this.at++].text.slice(0, -1);
      return { kind: "assignment", operator, left, right: this.assignment() };
    });
  }

  private binary(least: number): Expression {
    let left = this.unary();
    for (let level; (level = PRECEDENCE.get(this.peek()) ?? 0) >= least;) {
      this.descend();
      const operator = this.tokens[this.at++].text;
      left = { kind: "binary", operator, left, right: this.binary(level + 1) };
    }
    return left;
  }

  private unary(): Expression {
    if (PREFIXES.has(this.peek())) {
      const operator = this.tokens[this.at++].text;
      return { kind: "unary", operator, operand: this.nested(() => this.unary()) };
    }
    const sizeof = this.accept("sizeof");
    if (this.peek() === "(" && this.startsType(1)) {
      this.at++;
      const type = this.typeName();
      this.expect(")");
      if (sizeof) return { kind: "sizeof", type, operand: null };
      const operand = this.nested(() => (this.peek() === "{" ? this.initializer() : this.unary()));
      return { kind: "cast", type, operand };
    }
    if (sizeof) return { kind: "sizeof", type: null, operand: this.nested(() => this.unary()) };
    return this.nested(() => this.postfix(this.primary()));
  }

  private postfix(start: Expression): Expression {
    for (let node = start; ; this.descend()) {
      const operator = this.peek();
      if (this.accept("(")) {
        const args: Expression[] = [];
        while (!this.accept(")")) {
          if (args.length > 0) this.expect(",");
          args.push(this.assignment());
        }
        node = { kind: "call", callee: node, args };
      } else if (this.accept("[")) {
        node = { kind: "index", array: node, index: this.expression() };
        this.expect("]");
      } else if (this.accept(".") || this.accept("->")) {
        const field = this.identifier();
        const { trusted } = this.tokens[this.at - 1];
        node = { kind: "member", object: node, field, arrow: operator === "->", trusted };
      } else if (this.accept("++") || this.accept("--")) {
        node = { kind: "postfix", operator, operand: node };
      } else return node;
    }
  }

  private primary(): Expression {
    const text = this.peek();
    if (this.accept("(")) {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    if (text[0] === '"') {
      let value = "";
      while (this.peek()[0] === '"') value += unquote(this.tokens[this.at++].text);
      return { kind: "string", value };
    }
    if (text[0] === "'") {
      const value = unquote(this.tokens[this.at++].text);
      if (value.length !== 1 || value > "\x7f") cannot("a character constant outside ASCII");
      return { kind: "number", text: String(value.charCodeAt(0)) };
    }
    if (/^\.?\d/.test(text)) return { kind: "number", text: this.tokens[this.at++].text };
    const name = this.identifier();
    const { trusted } = this.tokens[this.at - 1];
    if (trusted && name === "model" && this.accept("."))
      return { kind: "model", name: this.identifier() };
    if (name !== "offsetof") return { kind: "name", name, trusted };
    this.expect("(");
    const type = this.typeName();
    this.expect(",");
    const field = this.identifier();
    this.expect(")");
    return { kind: "offsetof", type, field };
  }

  private initializer(): Expression {
    if (!this.accept("{")) return this.assignment();
    const items: Initializer[] = [];
    while (!this.accept("}")) {
      let designator: Initializer["designator"] = null;
      if (this.accept(".")) designator = this.identifier();
      else if (this.accept("[")) {
        designator = this.expression();
        this.expect("]");
      }
      if (designator !== null) this.expect("=");
      items.push({ designator, value: this.nested(() => this.initializer()) });
      if (this.peek() !== "}") this.expect(",");
    }
    return { kind: "braces", items };
  }

  private typeName(): TypeSyntax {
    return this.declarator(this.specifiers(new Set())).type;
  }

  /** Up to the semicolon or a function's body, neither of which it takes. */
  protected declaration(): Declaration {
    const qualifiers = new Set<string>();
    const base = this.specifiers(qualifiers);
    const declarators: Declarator[] = [];
    if (this.peek() !== ";") {
      do {
        const declarator = this.declarator(base);
        this.scopes.at(-1)!.set(declarator.name, qualifiers.has("typedef"));
        if (this.accept("=")) declarator.initializer = this.initializer();
        if (this.accept(":")) {
          this.assignment();
          declarator.type = { kind: "unsupported", what: "a bit field" };
        }
        declarators.push(declarator);
      } while (this.accept(","));
    }
    return { qualifiers, base, declarators, body: null };
  }

  private specifiers(qualifiers: Set<string>): TypeSyntax {
    const words: string[] = [];
    let type: TypeSyntax | null = null;
    for (;;) {
      const word = this.peek();
      if (QUALIFIERS.has(word)) qualifiers.add(this.identifier());
      else if (TYPE_WORDS.includes(word)) words.push(this.identifier());
      else if (type || words.length > 0) break;
      else if (this.accept("struct")) type = this.nested(() => this.struct());
      else if (this.accept("enum")) type = this.enumeration();
      else if (this.accept("union")) {
        this.nested(() => this.struct());
        type = { kind: "unsupported", what: "a union" };
      } else {
        const name = this.identifier();
        type = { kind: "named", name, trusted: this.tokens[this.at - 1].trusted };
      }
    }
    const name = TYPE_WORDS.filter((word) => words.includes(word)).join(" ");
    return type ?? { kind: "named", name, trusted: false };
  }

  private struct(): TypeSyntax {
    const tag = this.peek() === "{" ? null : this.identifier();
    if (!this.accept("{")) return { kind: "struct", tag, fields: null };
    const fields: Declarator[] = [];
    this.scopes.push(new Map());
    while (!this.accept("}")) {
      const { declarators } = this.declaration();
      // A field's name hides no type, as `CheckPoint checkPoint` and `LWLock LWLock` would show.
      this.scopes.at(-1)!.clear();
      fields.push(...declarators);
      this.expect(";");
    }
    this.scopes.pop();
    return { kind: "struct", tag, fields };
  }

  private enumeration(): TypeSyntax {
    const tag = this.peek() === "{" ? null : this.identifier();
    if (!this.accept("{")) return { kind: "enum", tag, members: null };
    const members: Enumerator[] = [];
    while (!this.accept("}")) {
      const { line } = this;
      const name = this.identifier();
      this.scopes.at(-1)!.set(name, false);
      members.push({ name, line, value: this.accept("=") ? this.assignment() : null });
      if (this.peek() !== "}") this.expect(",");
    }
    return { kind: "enum", tag, members };
  }

  private declarator(base: TypeSyntax): Declarator {
    return this.nested(() => {
      let type = base;
      while (this.accept("*")) {
        this.descend();
        type = { kind: "pointer", to: type };
        while (QUALIFIERS.has(this.peek())) this.at++;
      }
      if (this.peek() === "(" && this.peek(1) === "*") {
        // In `(*name)(...)`, what follows the parentheses applies first.
        const inner = this.at + 1;
        this.at = closing(this.tokens, this.at) + 1;
        const outer = this.suffixes(type);
        const end = this.at;
        this.at = inner;
        const declarator = this.declarator(outer);
        this.at = end;
        return declarator;
      }
      const { line } = this;
      const name = isIdentifier(this.peek()) ? this.identifier() : "";
      return { name, line, type: this.suffixes(type), initializer: null };
    });
  }

  private suffixes(type: TypeSyntax): TypeSyntax {
    if (this.accept("[")) {
      const length = this.peek() === "]" ? null : this.expression();
      this.expect("]");
      return { kind: "array", of: this.nested(() => this.suffixes(type)), length };
    }
    if (!this.accept("(")) return type;
    const parameters: Declarator[] = [];
    let variadic = false;
    if (this.peek() === "void" && this.peek(1) === ")") this.at++;
    while (!this.accept(")")) {
      if (parameters.length > 0) this.expect(",");
      if (this.accept("...")) variadic = true;
      else parameters.push(this.declarator(this.specifiers(new Set())));
    }
    return { kind: "function", result: type, parameters, variadic };
  }
}
