import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../core/diagnostics";
import { bridgePatch } from "./bridge";
import { ModelIndex } from "./model-index";

const MODEL = `interface Gate {
  open: boolean;
}
function OpenGate(): void {
  LWLockAcquire(GateLock, LW_SHARED);
}
function DrainGate(): void {
  WakeWaiters(pending_count);
}
`;
const model = new ModelIndex(
  [{ name: "gate.ts", text: MODEL }],
  [
    { name: "OpenGate", file: "gate.ts", line: 4, endLine: 6, source: "gate.c" },
    { name: "DrainGate", file: "gate.ts", line: 7, endLine: 9, source: "gate.c" },
  ],
  "declare const LW_EXCLUSIVE: number;",
);

function diff(heading, lines, path = "src/backend/gate.c") {
  const side = (other) => lines.filter((line) => line[0] !== other).length;
  const header = `@@ -40,${side("+")} +40,${side("-")} @@ ${heading}`;
  return [`--- a/${path}`, `+++ b/${path}`, header, ...lines, ""].join("\n");
}

const bridge = (text) => bridgePatch({ name: "v1.patch", text }, model);
const outline = (text) =>
  bridge(text).hunks.map(({ name, relation, target }) => [name, relation, target?.name]);

const EDIT = [
  " \tint i;",
  "-\tLWLockAcquire(GateLock, LW_SHARED);",
  "+\tLWLockAcquire(GateLock, LW_EXCLUSIVE);",
];

describe("finding the function", () => {
  test("from the hunk's heading", () => {
    expect(outline(diff("OpenGate(void)", EDIT))).toEqual([["OpenGate", "modelled", "OpenGate"]]);
  });

  test("a hunk that starts below the heading's function belongs to the next", () => {
    const lines = ["  */", " void", " DrainGate(void)", " {", "+\tpending_count = 0;"];
    expect(outline(diff("OpenGate(void)", lines))).toEqual([
      ["DrainGate", "modelled", "DrainGate"],
    ]);
  });

  test("a hunk across two functions is split, with the line of each part", () => {
    const lines = ["+\tx = 1;", " }", " ", " static void", " Other(int a)", " {", "-\ty = 2;"];
    const { hunks } = bridge(diff("OpenGate(void)", lines));
    expect(hunks.map(({ name, relation, line }) => [name, relation, line])).toEqual([
      ["OpenGate", "modelled", 40],
      ["Other", "unseen", 43],
    ]);
  });

  test("a changed signature or name is not a new function", () => {
    for (const renamed of ["+OpenGate(bool wait)", "+OpenGateNow(void)"])
      expect(outline(diff("", [" void", "-OpenGate(void)", renamed, " {"]))).toEqual([
        ["OpenGate", "modelled", "OpenGate"],
      ]);
  });

  test("under a goto label it guesses, and says so, or gives up", () => {
    const [guessed] = bridge(diff("retry:", ["-\tWakeWaiters(pending_count);"])).hunks;
    expect(guessed.target?.name).toBe("DrainGate");
    expect(guessed.explanation).toContain("probably");
    expect(outline(diff("retry:", ["-\tn++;"]))).toEqual([[null, "unseen", undefined]]);
  });

  test("a field goes to its struct", () => {
    const text = diff(
      "typedef struct Gate",
      [" \tbool\topen;", "+\tint\towner;", " } Gate;"],
      "src/include/gate.h",
    );
    expect(outline(text)).toEqual([["Gate", "modelled", "Gate"]]);
  });
});

describe("what the model cannot see", () => {
  test("a new function is offered the model file of its C file", () => {
    const lines = [
      " }",
      " ",
      "+/* Shut it. */",
      "+static void",
      "+ShutGate(void)",
      "+{",
      "+\tx = 0;",
      "+}",
    ];
    expect(bridge(diff("OpenGate(void)", lines)).hunks).toMatchObject([
      { name: "ShutGate", relation: "added", target: { file: "gate.ts", name: null } },
    ]);
  });

  test("calls that the model lacks are named", () => {
    const [hunk] = bridge(
      diff("OpenGate(void)", ["+\tif (x) pgstat_count_gate(DrainGate());"]),
    ).hunks;
    expect(hunk.explanation).toContain("nothing for pgstat_count_gate().");
  });

  test.each([
    ["another C file", diff("Plan(void)", EDIT, "src/backend/planner.c"), "unseen"],
    ["a global", diff("", ["+static int gate_count = 0;"]), "unseen"],
    ["a catalog", diff("", ["+{ oid => '1' },"], "src/include/catalog/pg_proc.dat"), "unseen"],
    ["a store through a pointer", diff("Other(void)", ["+\t*count = 0;"]), "unseen"],
    ["a test", diff("", ["+ok(1);"], "src/test/recovery/t/050_gate.pl"), "inert"],
    ["a comment", diff("OpenGate(void)", ["+\t/*", "+\t * Why.", "+\t */"]), "inert"],
    [
      "a prototype",
      diff("", ['+#include "gate.h"', "+extern void ShutGate(int a,", "+\t\tint b);"]),
      "inert",
    ],
  ])("%s", (_what, text, relation) => {
    expect(bridge(text).hunks.map((hunk) => hunk.relation)).toEqual([relation]);
  });
});

describe("reading the file", () => {
  test("a mail from git format-patch, with CRLF", () => {
    const head =
      "From 1a Mon Sep 17\nSubject: [PATCH v2 1/2] Lock the\n gate\n\n---\n gate.c | 2 +-\n\n";
    const report = bridge(
      `${head}${diff("OpenGate(void)", EDIT)}-- \n2.43.0\n`.replaceAll("\n", "\r\n"),
    );
    expect(report.title).toBe("Lock the gate");
    expect(report.hunks).toMatchObject([{ name: "OpenGate", path: "src/backend/gate.c" }]);
  });

  test("a wrapped or empty diff is bad input", () => {
    expect(() => bridge(diff("", EDIT).replace("GateLock, ", "GateLock,\n"))).toThrow(
      /v1\.patch:3:1: .*damaged/,
    );
    expect(() => bridge("Hi,\n")).toThrow(/no hunk/);
  });

  test("no changed line is ever dropped", () => {
    const text = fc.constantFrom(
      "{",
      "}",
      "\tx();",
      "OpenGate(void)",
      "New(int a)",
      "void",
      "/* c */",
      "retry:",
      "} Gate;",
    );
    const line = fc.tuple(fc.constantFrom("+", "-", " "), text).map((parts) => parts.join(""));
    const property = fc.property(fc.array(line, { minLength: 1 }), (lines) => {
      const shown = bridge(diff("OpenGate(void)", lines)).hunks.flatMap((hunk) => hunk.lines);
      expect(shown.filter(({ sign }) => sign !== " ").map(({ sign, text }) => sign + text)).toEqual(
        lines.filter((each) => each[0] !== " "),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("a cut file gives a report or bad input", () => {
    const whole = diff("OpenGate(void)", EDIT);
    for (let length = 0; length < whole.length; length++) {
      try {
        expect(bridge(whole.slice(0, length)).hunks).not.toEqual([]);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }
  });
});

test("a hunk is placed on its line, also where the model has moved that into a callee", () => {
  const text = `function OpenGate(): void {
  CheckGate();
  LWLockAcquire(GateLock, LW_SHARED);
  FinishOpening();
}
function FinishOpening(): void {
  WakeWaiters(pending_count);
}`;
  const split = new ModelIndex(
    [{ name: "gate.ts", text }],
    [
      { name: "OpenGate", file: "gate.ts", line: 1, endLine: 5, source: "gate.c" },
      { name: "FinishOpening", file: "gate.ts", line: 6, endLine: 8, source: "gate.c" },
    ],
    "",
  );
  const targetOf = (lines) =>
    bridgePatch({ name: "v1.patch", text: diff("OpenGate(void)", lines) }, split).hunks[0].target;
  expect(targetOf(EDIT)).toMatchObject({ name: "OpenGate", offset: 2 });
  expect(targetOf([" \tWakeWaiters(pending_count);", "+\tpending_count = 0;"])).toMatchObject({
    name: "FinishOpening",
    offset: 1,
  });
});
