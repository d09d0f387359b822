import { InputError, unknownName } from "../core/diagnostics";
import type { Node } from "./ast";
import { rangeOf, type Span } from "./source";

export function refuse(span: Span, message: string): never {
  throw new InputError([{ range: rangeOf(span), message }]);
}

export function refuseName(span: Span, what: string, name: string, known: Iterable<string>): never {
  throw new InputError([unknownName(what, name, known, rangeOf(span))]);
}

const AT_THE_TOP = "declare a function at the top level instead";
const HINTS = new Map([
  ["array expression", "declare a FixedArray instead"],
  ["array type", "declare a FixedArray instead"],
  ["arrow function expression", AT_THE_TOP],
  ["class declaration", "use an interface and functions"],
  ["for in statement", "use for...of over an array"],
  ["function declaration", "declare it at the top level"],
  ["function expression", AT_THE_TOP],
  ["import declaration", "all files share one scope, so nothing needs importing"],
  ["new expression", "use local<T>() for a private struct"],
  ["object expression", "use local<T>() and assign its fields"],
  ["optional member expression", "compare with null first"],
  ["template literal", "templates stand only in messages"],
  ["throw statement", "use ereport(ERROR, ...) or PG_RE_THROW()"],
]);

/** For TypeScript that the model language lacks. */
export function refuseConstruct(span: Span, construct: string): never {
  const hint = HINTS.get(construct) ?? "docs/model-language.md lists what is";
  refuse(span, `this ${construct} is not in the model language; ${hint}`);
}

/** For a node that may not stand where it does. */
export function refuseSyntax(node: Node): never {
  refuseConstruct(node, node.type.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase());
}

/** Patches are written by people who have just been writing C. */
const C_HABITS: [RegExp, string][] = [
  [/\w->\w/, "writes `a.b` for `a->b`"],
  [/[(,] *&\w/, "passes a lock or a struct without `&`"],
  [/^\s*goto\b/, "has no goto; use a loop with `continue` or `break`"],
  [
    /^\s*(?:for \()?(?!(?:let|const|return|else|case|function|interface|enum|type|export|declare)\b)\w+\s+\*?\w+ *[=;]/,
    "declares a variable as `let name: Type = value`",
  ],
];

export function refuseToken(span: Span, message: string): never {
  const { text } = span.source.excerpt;
  const lineStart = span.start + 1 - rangeOf(span).column;
  const [written] = text.slice(lineStart, lineStart + 200).split("\n");
  const hint = C_HABITS.find(([habit]) => habit.test(written))?.[1];
  refuse(span, message + (hint ? `; the model language ${hint}` : ""));
}
