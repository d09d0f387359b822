import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../core/diagnostics";
import { childrenOf } from "./ast";
import { parse } from "./parse";
import { docCommentOf, rangeOf, textOf } from "./source";

const parsed = (text) => parse({ file: "p", firstLine: 10, text });
const inFunction = (line) => parsed(`function F(): void {\n${line}\n}`).body[0].body.body;
const expression = (text) => inFunction(`(${text});`)[0].expression;

/** With parentheses around each node that has parts. */
function grouped(node) {
  const parts = childrenOf(node);
  let text = textOf(node);
  for (const part of parts.toReversed())
    text =
      text.slice(0, part.start - node.start) + grouped(part) + text.slice(part.end - node.start);
  return parts.length > 0 && node.type !== "TypeReference" ? `(${text})` : text;
}

test.each([
  ["a - b - c * d", "((a - b) - (c * d))"],
  ["a & b === c || d && e", "((a & (b === c)) || (d && e))"],
  ["a = b += c ? d : e ? f : g", "(a = (b += (c ? d : (e ? f : g))))"],
  ["-a.b[c]!.d++", "(-(((((a.b)[c])!).d)++))"],
  ["a + b as number < c", "(((a + b) as number) < c)"],
  ["a<b>>c", "(a<(b>>c))"],
  ["f(a < b, c > d)", "(f((a < b), (c > d)))"],
  ["f(a < -b, c > (d))", "(f((a < (-b)), (c > (d))))"],
  ["local<S /* a = 1; */>/* c */()", "(local<S /* a = 1; */>/* c */())"],
  ["i < n || j > (k)", "((i < n) || (j > (k)))"],
  ["local<FixedArray<T, typeof N>>()", "(local<FixedArray<T, (typeof N)>>())"],
  ["`${a}${`}${b + c}`}$`", "(`${a}${(`}${(b + c)}`)}$`)"],
])("%s groups as in TypeScript", (text, wanted) => {
  expect(grouped(expression(text))).toBe(wanted);
});

test.each([
  ["0x1F", 31],
  ["0xe", 14],
  ["0b11", 3],
  ["0o17", 15],
  ["1_000", 1000],
  ["1e3", 1000],
  [String.raw`'a\'\n\x41\u00e9\u{1F600}\q'`, "a'\nAé😀q"],
  ['"// no comment"', "// no comment"],
])("%s has TypeScript's value", (text, value) => expect(expression(text).value).toBe(value));

test("the end of a line ends a statement only where it cannot go on", () => {
  const statements = inFunction(
    "a = b\n+ c\n++d\nd++\n(e)\nif (e) return\nf()\ndo {} while (g) größe()",
  );
  expect(statements.map(textOf)).toEqual([
    ...["a = b\n+ c", "++d", "d++", "(e)", "if (e) return", "f()", "do {} while (g)", "größe()"],
  ]);
});

test("a trial of type arguments does not parse expressions, however they nest", () => {
  expect(expression(`${"a<-(".repeat(60)}a${")".repeat(60)} + b > (c)`).operator).toBe(">");
});

test("declarations keep their comments and positions, whatever modifiers they have", () => {
  const { body } = parsed(
    [
      "/** a */ export function f<T extends object>(x: T, y = 1,): void {}",
      "/** b */ const\tenum E { A = 1, 'B', }",
      "/** c */ interface S { readonly /* r */ a?: S | null, readonly: number\n type: E }",
      "/** d */ type T =\n | 1\n | -2",
      "/** e */ let type: FixedArray<S, 2>= null, declare!: number",
    ].join("\n"),
  );
  expect(body.map((node) => docCommentOf(node).at(2)).join("")).toBe("abcde");
  expect(body[2].fields.map(({ id }) => id.name)).toEqual(["a", "readonly", "type"]);
  expect(rangeOf(body[3])).toEqual({ file: "p", line: 14, column: 10, endLine: 16, endColumn: 6 });
});

test.each([
  ["XLogRecPtr lsn = 0;", /^p:11:12: .*as `let name: Type = value`$/],
  ["for (int i = 0; i < n; i++) {}", /as `let name: Type = value`$/],
  ["slot->data.xmin = 0;", /`a.b` for `a->b`$/],
  ["SpinLockAcquire(&slot.mutex);", /without `&`$/],
  ["goto retry;", /has no goto/],
  ["retry: f();", /label is not in the model language/],
  ["let x = ;", /^p:11:9: expected an expression, found ";"$/],
  ["f(a b);", /expected "," or "\)", found "b"/],
  ["x = 010;", /write a number as/],
  ["x = 10L;", /write a number as/],
  ["x = “a”;", /^p:11:5: expected an expression, found "“"/],
  ['x = "a;', /^p:11:5: this string has no end/],
  ["x = `a;", /^p:11:5: this template has no end/],
  [String.raw`x = "\1";`, /malformed escape/],
  ["const x: number;", /expected "="/],
  ["break;", /outside a loop/],
  ["switch (a) { case 1: continue; }", /outside a loop/],
  ["while (a) atomic(() => { break; });", /outside a loop/],
  ["switch (a) { default: default: }", /has a default already/],
  ["if (a) let b = 1;", /needs braces/],
  ["x = a ?? b || c;", /needs parentheses/],
  ["for (const a in b) {}", /use for...of/],
  ["for (let a of b) {}", /write for \(const element of array\)/],
  ["try {} catch (e) {}", /without a binding/],
  ["x = a as number | 1;", /cast in parentheses/],
  ["x = a as number & 1;", /cast in parentheses/],
  ["a?.b;", /compare with null first/],
  ["x = [1];", /FixedArray/],
  ["f((a) => 1);", /write \(\) => /],
  ["{", /^p:12:2: expected "}", found the end of the text/],
])("%s is refused with its cause", (line, message) => {
  expect(() => inFunction(line)).toThrow(message);
});

test("a doubled export is refused at the second", () => {
  expect(() => parsed("export export const A = 1;")).toThrow(/^p:10:8: expected a declaration/);
});

test("any text gives a tree, or an error with a place in the text", () => {
  const pieces =
    "function f ( ) { } < > >> : ; , = => ? . ` ${ \" ' \\ /* */ // \n if for case default let const of as type enum interface export declare a 1 0x | ! é \ud83d";
  const soup = fc.array(fc.constantFrom(" ", ...pieces.split(" ")), { maxLength: 30 });
  fc.assert(
    fc.property(fc.constantFrom("", "function f() { ", "let a: "), soup, (head, words) => {
      const text = head + words.join("");
      try {
        expect(parsed(text).end).toBe(text.length);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.diagnostics[0].range.line - 10).toBeLessThan(text.split("\n").length);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});
