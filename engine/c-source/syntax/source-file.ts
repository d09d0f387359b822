import { readMacro, type Macro } from "./macros";
import { closing, isIdentifier, splitAtCommas, tokenize, type Token } from "./tokens";

/** A declaration at the top of a file. It is parsed only when something needs it. */
export interface Item {
  kind: "function" | "variable" | "type" | "announcement";
  file: string;
  /** The first is what a function or a typedef is called. */
  names: string[];
  enumerators: string[];
  isStatic: boolean;
  tokens: Token[];
  line: number;
  endLine: number;
}

export interface CFile {
  name: string;
  text: string;
  items: Item[];
  /** Macros, functions, variables, typedefs, enum members, and tags as `struct X` or `enum X`. */
  definitions: Map<string, Item | Macro>;
  /** Prototypes and `extern` declarations. */
  announced: Map<string, Item>;
  /** The lines that `#if` leaves out. */
  skippedLines: Set<number>;
}

/** Decides an `#if`, given the tokens after that word. */
export type Conditions = (tokens: Token[], file: CFile) => boolean;

export function scanFile(name: string, text: string, holds: Conditions, trusted: boolean): CFile {
  const file: CFile = {
    name,
    text,
    items: [],
    definitions: new Map(),
    announced: new Map(),
    skippedLines: new Set(),
  };
  const tokens = followDirectives(file, tokenize(text, trusted), holds);
  for (let start = 0; start < tokens.length;) {
    const end = endOfItem(tokens, start);
    addItem(file, tokens.slice(start, end));
    start = end;
  }
  return file;
}

function followDirectives(file: CFile, tokens: Token[], holds: Conditions): Token[] {
  const kept: Token[] = [];
  /** Per open `#if`: whether this branch counts, and whether a later one still can. */
  const open: { active: boolean; settled: boolean }[] = [];
  let active = true;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token.text !== "#" || !token.first) {
      if (active) kept.push(token);
      else file.skippedLines.add(token.line);
      continue;
    }
    const start = at + 1;
    while (at + 1 < tokens.length && !tokens[at + 1].first) at++;
    const [word, ...rest] = tokens.slice(start, at + 1);
    const directive = word?.text;
    const test = (): boolean => {
      if (!directive.endsWith("def")) return holds(rest, file);
      return holds([{ ...word, text: "defined" }, ...rest], file) === (directive === "ifdef");
    };
    const innermost = open.at(-1);
    if (directive === "if" || directive === "ifdef" || directive === "ifndef") {
      const taken: boolean = active && test();
      open.push({ active: taken, settled: taken || !active });
    } else if (innermost && (directive === "elif" || directive === "else")) {
      innermost.active = !innermost.settled && (directive === "else" || test());
      innermost.settled ||= innermost.active;
    } else if (directive === "endif") open.pop();
    else if (directive === "define" && rest.length > 0) {
      if (active) define(file, readMacro(file.name, rest));
      else for (const { line } of rest) file.skippedLines.add(line);
    }
    active = open.at(-1)?.active ?? true;
  }
  return kept;
}

/** A macro has one meaning in a whole file here, so one with two is not used. */
function define(file: CFile, macro: Macro): void {
  const known = file.definitions.get(macro.name);
  const spelled = ({ body }: Macro): string => body.map(({ text }) => text).join(" ");
  if (known?.kind === "macro" && spelled(known) !== spelled(macro) && macro.body.length > 0)
    macro.body = [{ ...macro.body[0], text: `${macro.name}_defined_twice` }];
  file.definitions.set(macro.name, macro);
}

function endOfItem(tokens: Token[], start: number): number {
  let initialized = false;
  for (let at = start; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === ";") return at + 1;
    if (text === "=") initialized = true;
    if (text !== "{" && text !== "(") continue;
    const isBody = text === "{" && !initialized && at > start && tokens[at - 1].text === ")";
    at = closing(tokens, at);
    if (isBody) return at + 1;
  }
  return tokens.length;
}

const ATTRIBUTE = /^(pg_attribute_|__attribute__|PG_USED_FOR_ASSERTS_ONLY|pg_node_attr)/;

/** The name that a declarator gives, and whether it is a function's. */
function declared(tokens: Token[]): { name: string; isFunction: boolean } {
  let name = "";
  for (let at = 0; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "=" || text === "[") break;
    if (text === "{") at = closing(tokens, at);
    else if (ATTRIBUTE.test(text)) at = tokens[at + 1]?.text === "(" ? closing(tokens, at + 1) : at;
    else if (text === "(" && tokens[at + 1]?.text === "*")
      return { name: tokens[at + 2]?.text ?? "", isFunction: false };
    else if (text === "(") return { name, isFunction: true };
    else if (isIdentifier(text)) name = text;
  }
  return { name, isFunction: false };
}

function addItem(file: CFile, tokens: Token[]): void {
  const leads = (word: string): boolean => tokens.slice(0, 3).some(({ text }) => text === word);
  const hasBody = tokens.at(-1)!.text === "}";
  const open = hasBody ? -1 : tokens.findIndex(({ text }) => text === "{" || text === "=");
  const defines = tokens[open]?.text === "{";
  const isBareType =
    defines &&
    tokens.at(-2)!.text === "}" &&
    !tokens.some((t) => t.text === "=" && tokens[0].text !== "enum");
  const declarators = isBareType ? [] : (hasBody ? [tokens] : splitAtCommas(tokens)).map(declared);
  const isTagOnly = tokens.length === 3 && tokens[0].text === "struct";
  let kind: Item["kind"] = "variable";
  if (hasBody) kind = "function";
  else if (isBareType || leads("typedef")) kind = "type";
  else if (leads("extern") || declarators[0].isFunction || isTagOnly) kind = "announcement";

  const head = defines ? tokens.slice(0, open).map(({ text }) => text) : [];
  const members = head.includes("enum") ? tokens.slice(open + 1, closing(tokens, open)) : [];
  const item: Item = {
    kind,
    file: file.name,
    names: declarators.map(({ name }) => name),
    enumerators: splitAtCommas(members).flatMap(([first]) => first?.text ?? []),
    isStatic: leads("static"),
    tokens,
    line: tokens[0].line,
    endLine: tokens.at(-1)!.line,
  };
  file.items.push(item);
  const tag = /^(struct|enum)$/.test(head.at(-2) ?? "") ? [head.slice(-2).join(" ")] : [];
  const table = kind === "announcement" ? file.announced : file.definitions;
  for (const name of [...item.names, ...item.enumerators, ...tag])
    if (file.definitions.get(name)?.kind !== "macro") table.set(name, item);
}
