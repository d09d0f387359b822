import {
  type CST,
  Composer,
  type Document,
  Lexer,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
  isAlias,
  isMap,
  isScalar,
} from "yaml";
import { InputError, refuse, reject, shorten, unknownName } from "../../core/diagnostics";
import { LIMITS, pastLimit } from "../limits";
import { Field } from "./field";
import type { SourceText } from "./source-text";
import { withSqlCommentsEnded } from "./sql-comments";
import { explainSyntaxErrors } from "./syntax-errors";

/** A list item such as `- startup LOG: done` or `- SELECT f('a: b')` is text to its author. */
const KEY_THAT_IS_TEXT = /['(]|\b(?:LOG|ERROR|FATAL|PANIC|WARNING|NOTICE|DETAIL|HINT)$/;

export function readYaml(source: SourceText): Field {
  const document = parseYaml(source);
  if (document.errors.length > 0)
    throw new InputError(explainSyntaxErrors(source, document.errors));
  return new FieldBuilder(source).build(document.contents, 0, 0);
}

/** Tolerates bad syntax, but refuses what would take long to read. */
export function parseYaml(source: SourceText): Document.Parsed {
  if (source.text.length > LIMITS.characters) refuse(source.range(0, 0), pastLimit("characters"));
  const tokens = tokenize(source);
  // The library's search for repeated keys is quadratic; FieldBuilder does its own.
  const composer = new Composer({ uniqueKeys: false, schema: "core", resolveKnownTags: false });
  const documents = [...composer.compose(tokens, true, source.text.length)];
  const [first, second] = documents.filter(
    ({ contents, errors }) =>
      errors.length > 0 || (contents?.range[1] ?? 0) > (contents?.range[0] ?? 0),
  );
  if (second && first.errors.length === 0) {
    const { start, end } = source.lineAround(second.range[0]);
    refuse(
      source.range(start, end),
      "a file holds one scenario, and a second YAML document starts here",
    );
  }
  return first ?? documents[0];
}

/** Stops as soon as a limit is passed, or there is enough to report an error. */
function tokenize(source: SourceText): CST.Token[] {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let lexemes = 0;
  let documents = 0;
  for (const lexeme of new Lexer().lex(source.text)) {
    const here = parser.offset;
    const finished = [...parser.next(lexeme)];
    tokens.push(...finished);
    if (++lexemes > LIMITS.tokens) refuse(source.range(here, here), pastLimit("tokens"));
    // Below the collections is the document, and above them may be a scalar.
    if (parser.stack.length > LIMITS.nesting + 2)
      refuse(source.range(here, here), pastLimit("nesting"));
    documents += finished.filter(({ type }) => type === "document").length;
    if (documents > 2 || finished.some(({ type }) => type === "error")) break;
  }
  return [...tokens, ...parser.end()];
}

class FieldBuilder {
  private readonly anchors = new Map<string, ParsedNode>();
  private aliases = 0;
  private values = 0;
  private characters = 0;
  /** The alias that is being expanded, which is the one to blame for size and depth. */
  private expanding: ParsedNode | null = null;

  constructor(private readonly source: SourceText) {}

  build(node: ParsedNode | null, depth: number, emptyAt: number): Field {
    if (!node) return new Field(this.source, null, emptyAt, emptyAt);
    if (++this.values > LIMITS.values) this.refuse(this.expanding ?? node, pastLimit("values"));
    if (depth > LIMITS.nesting) this.refuse(this.expanding ?? node, pastLimit("nesting"));
    if (isAlias(node)) return this.expand(node, node.source, depth);
    if (node.tag && !node.tag.startsWith("tag:yaml.org")) {
      this.refuse(node, `"${shorten(node.tag)}" reads as a YAML tag; put the value in quotes`);
    }
    if (node.anchor && !this.expanding) this.anchors.set(node.anchor, node);
    if (isScalar(node)) return this.scalar(node);
    const field = isMap(node) ? this.mapping(node, depth) : this.list(node, depth);
    field.flow = node.flow ?? false;
    return field;
  }

  private expand(alias: ParsedNode, name: string, depth: number): Field {
    const outer = this.expanding;
    if (!outer && ++this.aliases > LIMITS.aliases) this.refuse(alias, pastLimit("aliases"));
    const target = this.anchors.get(name);
    if (!target) {
      const range = this.source.range(alias.range[0] + 1, alias.range[1]);
      const unknown = unknownName("YAML anchor", shorten(name), this.anchors.keys(), range);
      reject({ ...unknown, message: `${unknown.message}; text that starts with * needs quotes` });
    }
    this.expanding = outer ?? alias;
    const field = this.build(target, depth, 0);
    this.expanding = outer;
    return field;
  }

  /** A number stays text unless it prints back as written, so 17.10 and 00000 keep their zeros. */
  private scalar(node: Scalar.Parsed): Field {
    this.characters += node.source.length;
    if (this.characters > LIMITS.characters)
      this.refuse(this.expanding ?? node, pastLimit("characters"));
    const altered = typeof node.value === "number" && String(node.value) !== node.source;
    const value = altered ? node.source : node.value;
    const holding = (content: unknown): Field =>
      new Field(this.source, content, node.range[0], node.range[1], node.type);
    return holding(typeof value === "string" ? withSqlCommentsEnded(holding(value)) : value);
  }

  private list(node: YAMLSeq.Parsed, depth: number): Field {
    const items = node.items.map(
      (item) => this.textWithColon(item) ?? this.build(item, depth + 1, node.range[0]),
    );
    const values = items.map((item) => item.value);
    const field = new Field(this.source, values, node.range[0], this.endOf(node, items));
    items.forEach((item, index) => field.children.set(String(index), item));
    return field;
  }

  private textWithColon(node: ParsedNode): Field | undefined {
    if (!isMap(node) || node.flow || node.items.length !== 1) return undefined;
    const [{ key, value }] = node.items;
    if (!isScalar(key) || key.type !== "PLAIN" || !isScalar(value)) return undefined;
    if (!KEY_THAT_IS_TEXT.test(key.source)) return undefined;
    const [start, end] = [key.range[0], value.range[1]];
    return new Field(
      this.source,
      this.source.text
        .slice(start, end)
        .split("\n")
        .map((line) => line.trim())
        .join(" "),
      start,
      end,
    );
  }

  private mapping(node: YAMLMap.Parsed, depth: number): Field {
    const own = new Map<string, Field>();
    const merged: Field[] = [];
    for (const pair of node.items) {
      const key = this.build(pair.key, depth + 1, node.range[0]);
      if (typeof key.value === "object") refuse(key.range, "a key must be a name");
      if (key.text === "__proto__") refuse(key.range, `"__proto__" cannot be a name`);
      if (own.has(key.text)) {
        refuse(
          key.range,
          `"${shorten(key.text)}" is given twice; if a new step starts here, it needs its "- "`,
        );
      }
      const child = this.build(pair.value, depth + 1, key.end);
      child.key = key;
      if (key.text === "<<" && child.items.every((item) => item.isMapping)) merged.push(child);
      else own.set(key.text, child);
    }
    const end = this.endOf(node, [...own.values()]);
    for (const defaults of merged.flatMap((field) => field.items)) {
      for (const [name, child] of defaults.children) if (!own.has(name)) own.set(name, child);
    }
    const value = Object.fromEntries([...own].map(([name, child]) => [name, child.value]));
    const field = new Field(this.source, value, node.range[0], end);
    for (const [name, child] of own) field.children.set(name, child);
    return field;
  }

  /** A block collection's own range runs on over blank lines and the next step's comment. */
  private endOf(node: YAMLMap.Parsed | YAMLSeq.Parsed, children: Field[]): number {
    const last = children.at(-1)?.end ?? 0;
    let end = node.flow || last < node.range[0] ? node.range[1] : last;
    while (end > node.range[0] && /\s/.test(this.source.text[end - 1])) end--;
    return end;
  }

  private refuse(node: ParsedNode, message: string): never {
    refuse(this.source.range(node.range[0], node.range[1]), message);
  }
}
