import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { InputError } from "../core/diagnostics";
import { assets, engine } from "../service/testing";
import { fuzzSettings } from "../core/testing";

const { options, timeout } = fuzzSettings(60);

const { text: original } = assets.patches.find(
  ({ name }) => name === "min-lsn-under-lock.slotpatch",
);
const lines = original.split("\n");
const scenario = {
  name: "s.yaml",
  text: "title: x\nsteps:\n  - sql: SELECT pg_create_physical_replication_slot('s', true)\n",
};

/** Each names CANARY, which must never appear in code that the engine generates. */
const STATEMENTS = [
  "CANARY();",
  "globalThis.CANARY();",
  'eval("CANARY()");',
  'import("CANARY");',
  'const f = Min.constructor("CANARY()");',
  "XLogCtl.__proto__.CANARY = 1;",
  'XLogCtl["constructor"]["CANARY"] = 1;',
  "const { constructor: CANARY } = XLogCtl;",
  "let CANARY = 1; CANARY++;",
  "let __proto__ = 1, constructor = 2, CANARY = __proto__ + constructor;",
  'traceNote("\\"); CANARY(); //");',
  "traceNote(`${CANARY()}`);",
  "traceNote(`\\${CANARY()} \\` */ \\u2028 CANARY()`);",
  'countCost("__proto__"); countCost("CANARY");',
  'violation("CANARY\'", "\\\\");',
  "replication_slots[-1].in_use = true; // CANARY",
  "CANARY: for (;;) break CANARY;",
  "atomic(() => { CANARY`x`; });",
  "} function CANARY(): void {",
  "} const CANARY = new Function(); function g(): void {",
];
const SCRAPS = [
  "",
  "{",
  "}",
  "(",
  "`",
  '"',
  "/*",
  "*/",
  "\\",
  "\0",
  "\u2028",
  "\n",
  "1e999",
  "null",
  "=== ",
  "--- new",
  "@change ",
  'change("',
  "*a",
  "__proto__",
  "CANARY",
];

const place = fc.nat(lines.length - 1);
const inNewText = fc.integer({
  min: lines.lastIndexOf("--- new") + 2,
  max: lines.lastIndexOf("}"),
});
const mutation = fc.oneof(
  fc.tuple(inNewText, fc.constantFrom(...STATEMENTS)).map(
    ([at, text]) =>
      (list) =>
        list.toSpliced(at, 0, text),
  ),
  place.map((at) => (list) => list.toSpliced(at, 1)),
  fc.tuple(place, place).map(
    ([from, to]) =>
      (list) =>
        list.toSpliced(to, 0, lines[from]),
  ),
  fc.tuple(place, fc.nat(40), fc.nat(8), fc.constantFrom(...SCRAPS)).map(
    ([at, column, length, scrap]) =>
      (list) =>
        list.map((line, n) =>
          n === at ? line.slice(0, column) + scrap + line.slice(column + length) : line,
        ),
  ),
);

afterEach(() => vi.unstubAllGlobals());

test(
  "a mutated patch runs or is refused with a position, and reaches nothing outside the model",
  { timeout },
  async () => {
    const canary = vi.fn();
    const generated = { texts: 0, leaks: 0 };
    const watch = (args) => {
      generated.texts++;
      if (args.join().includes("CANARY")) generated.leaks++;
      return args;
    };
    vi.stubGlobal("CANARY", canary);
    vi.stubGlobal(
      "Function",
      new Proxy(Function, {
        construct: (target, args) => new target(...watch(args)),
        apply: (target, _, args) => target(...watch(args)),
      }),
    );

    const outcomes = { ran: 0, refused: 0 };
    const attempt = async (mutations) => {
      const text = mutations.reduce((list, mutate) => mutate(list), lines).join("\n");
      try {
        await engine.request("run", {
          scenario,
          build: "master+p",
          patchFiles: [{ name: "p", text }],
        });
        outcomes.ran++;
      } catch (error) {
        if (!(error instanceof InputError)) throw new Error(text, { cause: error });
        expect(error.message).toMatch(/^[\w./-]+:\d+:\d+: \S/);
        outcomes.refused++;
      }
    };
    for (const statement of STATEMENTS)
      await attempt([(list) => list.toSpliced(lines.lastIndexOf("}"), 0, statement)]);
    await fc.assert(fc.asyncProperty(fc.array(mutation, { minLength: 1, maxLength: 3 }), attempt), {
      ...options,
      endOnFailure: true,
    });

    expect(Math.min(outcomes.ran, outcomes.refused, generated.texts)).toBeGreaterThan(5);
    expect(generated.leaks).toBe(0);
    expect(canary).not.toHaveBeenCalled();
    expect("CANARY" in {}).toBe(false);
  },
);
