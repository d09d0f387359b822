// Generated programs must do the same when compiled as when JavaScript itself evaluates them.
import { transformSync } from "esbuild";
import fc from "fast-check";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Machine } from "../machine/machine";
import { toy, valuesOf } from "../run/testing";

const DECLARATIONS = `
interface Cell { a: number; b: number }
interface World { x: number; y: number; path: number; cells: FixedArray<Cell, 3> }
const w = shared<World>();
let own = 0;
function Mark(n: number): number { w.path = (w.path * 31 + n) % 100003; return n; }
`;

const small = fc.integer({ min: 0, max: 9 }).map(String);
const join = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((texts) => texts.join(""));

/** The body of a function of p and q, which may call the first `callees` functions. */
function body(callees) {
  const callee = fc.constantFrom(
    "Min",
    "Max",
    ...Array.from({ length: callees }, (_, i) => `F${i}`),
  );
  const upTo =
    (maxDepth, depthIdentifier) =>
    (...options) =>
      fc.oneof({ maxDepth, depthIdentifier }, ...options);
  const [nested, nestedStatement] = [upTo(3, "expression"), upTo(2, "statement")];
  const { block, value } = fc.letrec((tie) => {
    const [value, test, place] = [tie("value"), tie("test"), tie("place")];
    const statements = (kind) =>
      fc.array(tie(kind), { minLength: 1, maxLength: 3 }).map((all) => `{ ${all.join("\n")} }`);
    const compound = (inner, extra) =>
      nestedStatement(
        tie("simple"),
        ...extra,
        join("if (", test, ") ", inner),
        join("if (", test, ") ", inner, " else ", inner),
        join("for (let i = 0; i < 3; i++) { Mark(i); ", statements("inLoop"), " }"),
        join(
          "for (const c of w.cells) { c.a = (c.b + p) % 97; ",
          statements("inLoop"),
          " c.b++; }",
        ),
        join("{ let n = 0; do { n++; ", statements("inLoop"), " } while (n < 2); }"),
        join(
          "switch ((",
          value,
          ") & 3) { case 0: ",
          inner,
          " case 1: ",
          inner,
          " break; default: ",
          inner,
          " }",
        ),
        join("try ", inner, " catch ", inner),
        join("try ", inner, " finally ", inner),
        join("try ", inner, " catch { Mark(7); PG_RE_THROW(); } finally { Mark(8); }"),
        join("{ const p = ", small, "; Mark(p); }"),
      );
    return {
      place: nested(
        fc.constantFrom("w.x", "w.y", "own", "r.a", "r.b"),
        join("w.cells[(", value, ") & 1].b"),
      ),
      value: nested(
        fc.oneof(small, fc.constantFrom("p", "q")),
        place,
        join("((", value, fc.constantFrom(" + ", " - ", " * "), value, ") % 97)"),
        join("(", value, fc.constantFrom(" & ", " | ", " ^ "), value, ")"),
        join("(", test, " ? ", value, " : ", value, ")"),
        join("(", value, fc.constantFrom(" && ", " || "), value, ")"),
        join(callee, "(", value, ", ", value, ")"),
        join("Mark(", small, ")"),
      ),
      test: nested(
        join(value, fc.constantFrom(" < ", " >= ", " === ", " !== "), value),
        join("!(", test, ")"),
        join("(", test, fc.constantFrom(" && ", " || "), test, ")"),
      ),
      simple: fc.oneof(
        join(
          fc.oneof(place, fc.constantFrom("p", "q")),
          fc.constantFrom(" = ", " += ", " ^= "),
          value,
          ";",
        ),
        join("r = w.cells[(", value, ") & 1];"),
        join("atomic(() => { w.y = ", value, "; });"),
        join("if (", test, ") return ", value, ";"),
        join("if (", test, ') ereport(ERROR, "no");'),
      ),
      block: statements("statement"),
      statement: compound(tie("block"), []),
      inLoop: compound(statements("inLoop"), [
        join("if (", test, fc.constantFrom(") break;", ") continue;")),
      ]),
    };
  });
  return join("{ let r = w.cells[2]; ", block, " return ", value, "; }");
}

const programs = fc.tuple(body(0), body(1), body(2)).map(
  (bodies) => `${DECLARATIONS}
${bodies.map((text, i) => `function F${i}(p: number, q: number): number ${text}`).join("\n")}
function P0(): void {
  for (let i = 0; i < 3; i++) {
    try { Mark(F2(i, 5)); } catch { Mark(9); }
  }
  w.x += own;
}`,
);

function evaluate(text) {
  const world = { x: 0, y: 0, path: 0, cells: [0, 1, 2].map(() => ({ a: 0, b: 0 })) };
  const fail = () => {
    throw new Error("ERROR");
  };
  runInNewContext(`${transformSync(text, { loader: "ts" }).code}; P0()`, {
    shared: () => world,
    atomic: (block) => block(),
    ereport: fail,
    PG_RE_THROW: fail,
    ERROR: 21,
    Min: Math.min,
    Max: Math.max,
  });
  const cells = world.cells.flatMap(({ a, b }, i) => [
    [`w.cells[${i}].a`, a],
    [`w.cells[${i}].b`, b],
  ]);
  const words = [...["x", "y", "path"].map((name) => [`w.${name}`, world[name]]), ...cells];
  return Object.fromEntries(words.map(([name, value]) => [name, value + 0]));
}

test("a compiled program, suspended at every access, ends as plain evaluation does", () => {
  fc.assert(
    fc.property(programs, (text) => {
      const wanted = evaluate(text);
      fc.pre(
        Object.values(wanted).every(
          (value) => Math.abs(value) < 2 ** 15 || value === wanted["w.path"],
        ),
      );
      const { compile, program } = toy(text);
      const stepCounts = ["search", "trace"].map((variant) => {
        const m = new Machine(compile(variant), program);
        m.boot();
        let steps = 0;
        for (let mark = m.mark(); m.step(0, 0); mark = m.mark(), steps++) {
          // A step that is taken back and repeated must not notice.
          m.undoTo(mark);
          m.step(0, 0);
        }
        expect([m.halted, valuesOf(m)]).toEqual([null, wanted]);
        return steps;
      });
      expect(new Set(stepCounts).size).toBe(1);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ["7 / 2", 3],
  ["-7 / 2", -3],
  ["-7 % 4", -3],
  ["2147483647 + w.y", -2147483648],
  ["65536 * 65536 * w.y", 0],
  ["w.y << 4 >> 2", 4],
])("%s is %d, as in C", (expression, wanted) => {
  const { compile, program } = toy(
    `${DECLARATIONS}\nfunction P0(): void { w.y = 1; w.x = ${expression}; }`,
  );
  const m = new Machine(compile("search"), program);
  m.boot();
  while (m.step(0, 0));
  expect(valuesOf(m)["w.x"]).toBe(wanted);
});

test("jumps and resumptions reach across a function of thousands of blocks", () => {
  const tests = Array.from(
    { length: 1500 },
    (_, i) => `if (w.y === ${i % 7}) w.x += ${i % 5}; else if (w.x % 997 === ${i}) continue;`,
  );
  const text = `${DECLARATIONS}\nfunction P0(): void { for (; w.y < 3; w.y++) { ${tests.join("\n")} } }`;
  const { compile, program } = toy(text);
  const m = new Machine(compile("search"), program);
  m.boot();
  while (m.step(0, 0));
  expect(valuesOf(m)).toEqual(evaluate(text));
});
