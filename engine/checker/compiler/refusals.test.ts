import { expect, test } from "vitest";
import { InputError } from "../../core/diagnostics";
import { toy } from "../run/testing";
import { checkModel } from "./compile";

const HEAD =
  "interface S { count: number; name: Name }\nconst s = shared<S>();\nfunction P0(): void {\n";

function refusal(statement) {
  try {
    checkModel(toy(`${HEAD}${statement}\n}`).build);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [{ range, message }] = error.diagnostics;
    return `${range.file}:${range.line}:${range.column}: ${message}`;
  }
}

test.each([
  ["s.cuont = 1;", /^toy.ts:4:3: .*"count"/],
  ["LWLockAquire(s);", /^toy.ts:4:1: .*"LWLockAcquire"/],
  ["s.count = s.name;", /^toy.ts:4:1: expected number, found Name/],
  ["P0();", /^toy.ts:4:1: .*recursive/],
  ["s.count = 1.5;", /^toy.ts:4:11: /],
  ["s.count = ;", /^toy.ts:4:11: /],
  ["var a = 1;", /^toy.ts:4:1: use let or const/],
  ["const f = () => 1;", /^toy.ts:4:11: /],
  ["let a = 1, a = 2;", /^toy.ts:4:12: "a" is declared twice/],
  ["} function G(a: number): void { let a = 1;", /^toy.ts:4:37: "a" is declared twice/],
  ["throw 1;", /^toy.ts:4:1: /],
  ['eval("1");', /^toy.ts:4:1: .*"eval"/],
  ["globalThis.x = 1;", /^toy.ts:4:1: .*"globalThis"/],
  ['s["constructor"];', /^toy.ts:4:1: S is not an array/],
  ["s.constructor;", /^toy.ts:4:3: .*"constructor"/],
  ["new Date();", /^toy.ts:4:1: /],
])("%s is refused with its position", (statement, wanted) => {
  expect(refusal(statement)).toMatch(wanted);
});

test("none of a model's text reaches the generated code", () => {
  const { compile } = toy(
    `${HEAD}const secretLocal = 1; s.name = "secret\\"); ("; ereport(LOG, \`secret \${secretLocal}\`);\n}`,
  );
  expect(compile("trace").code).not.toMatch(/secret|count|P0/);
});
