import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { makePatch } from "./make-patch";
import { parsePatch } from "./patch-file";
import { resolveBuild } from "./resolve";
import { patchOf, sourceOf, toyAssets } from "./testing";

const patch = patchOf("master", [["LW_SHARED", "LW_EXCLUSIVE"]]);
const applied = (text) => sourceOf("master+p", toyAssets({ p: text }));

test("format 1 stays readable", () => {
  const stored = `slotlab patch, format 1
title: Stricter
about: |
  Two lines,
  by hand.
evidence: reconstructed from a mail
base: 17.10

=== change Publish
--- base
function Publish(lsn: number): void {
  Assert(lsn >= 0);
}
--- new
function Publish(lsn: number): void {
  Assert(lsn >= FLOOR);
}

=== add FLOOR in slot.ts after slot
const FLOOR = 1;

=== remove Cause.NONE
const { NONE, REMOVED } = Cause;

=== end
`;
  expect(parsePatch({ name: "p", text: stored }).header).toMatchObject({
    base: "17.10",
    about: "Two lines,\nby hand.",
  });
  const source = applied(stored);
  expect(source).toContain("shared<Slot>();\n\nconst FLOOR = 1;\n");
  expect(source).toContain("lsn >= FLOOR");
  expect(source).not.toContain("= Cause");
});

test.each([
  ["CRLF and a BOM", `\uFEFF${patch.replaceAll("\n", "\r\n")}`],
  ["trailing spaces", patch.replaceAll("\n", "  \n")],
  ["non-breaking spaces", patch.replaceAll("  ", "\u00A0 ")],
  ["the rest of a mail", `Hi,\n\nplease try this:\n\n${patch}\n-- \nRegards\n`],
])("it survives %s", (_, text) => expect(applied(text)).toBe(applied(patch)));

test.each([
  ["a C diff", "diff --git a/slot.c b/slot.c\n", "1:1: this is a diff"],
  ["mail quoting", patch.replace(/^/gm, "> "), "quoted as in a mail"],
  ["a later format", patch.replace("format 1", "format 2"), "only patches of format 1"],
  ["a cut", patch.slice(0, -20), "was it cut off?"],
  [
    "an unknown key",
    patch.replace("title", "titel"),
    '2:1: unknown key "titel"; the nearest is "title"',
  ],
  ["no base", patch.replace("base: master\n", ""), 'lacks "base"'],
  [
    "an unknown declaration",
    patch.replace("change Compute", "change Comput"),
    'master has no Comput to change; the nearest is "Compute"',
  ],
  [
    "a path out of the model",
    patch.replace("=== end", "=== add X in ../x.ts\nconst X = 1;\n=== end"),
    "cannot name a model file",
  ],
  [
    "a new prelude",
    patch.replace("=== end", "=== add X in prelude.d.ts\nconst X = 1;\n=== end"),
    "cannot name a model file",
  ],
  [
    "a statement at the top level",
    patch.replace("=== end", "process.exit();\n=== end"),
    "only declarations",
  ],
  ["an open comment", patch.replace("=== end", "/*\n=== end"), "this comment has no end"],
  ["two patches in a file", patch + patch, 'this stands after "=== end"'],
  ["too many characters", patch + " ".repeat(1_000_000), "at most 1000000 characters"],
  [
    "too many lines",
    patch.replace("=== end", `${"//\n".repeat(1500)}=== end`),
    "at most 1500 lines",
  ],
  ["deep nesting", patch.replace("LW_EXCLUSIVE", "(".repeat(50_000)), "nested too deeply"],
])("it refuses %s", (_, text, message) => expect(() => applied(text)).toThrow(message));

describe("makePatch", () => {
  const base = resolveBuild("master", toyAssets());
  const [slot, xlog] = base.files;

  test("writes only what changed", () => {
    const edited = {
      ...slot,
      text: slot.text.replace("LW_SHARED", "LW_EXCLUSIVE").replaceAll("\n", " \r\n"),
    };
    expect(makePatch(base, [edited, xlog]).declarations).toEqual(["Compute"]);
  });

  test("refuses a name that another file has", () => {
    const twice = { name: "new.ts", text: "const A = 1;\n\nfunction Publish(): void {}\n" };
    expect(() => makePatch(base, [twice])).toThrow("new.ts:3:1: Publish is declared twice");
  });

  test("any description comes back as it was given", () => {
    const text = fc
      .array(
        fc.constantFrom("a", " ", "\n", ": ", "#", "=== end", "--- base", "'", '"', "17.10", "é"),
      )
      .map((parts) => `x${parts.join("")}x`);
    fc.assert(
      fc.property(text, text, (title, about) => {
        const { header } = parsePatch({
          name: "p",
          text: makePatch(base, [], { title, about }).text,
        });
        const words = (value) => value.replace(/ +$/gm, "");
        expect([words(header.title), words(header.about)]).toEqual([words(title), words(about)]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("applying it gives the edited source", () => {
    const edits = [
      ["LW_SHARED", "LW_EXCLUSIVE"],
      ["  oldest += 0;\n", ""],
      ["  last_saved: number;", "$&\n  /** New. */\n  extra: boolean;"],
      [
        "  REMOVED,\n}\nconst { NONE, REMOVED }",
        "  REMOVED,\n  IDLE,\n}\nconst { NONE, REMOVED, IDLE }",
      ],
      [
        "/** Publishes",
        "function Helper(): void {}\n\nfunction Other(): void {} // Trailing.\n\n$&",
      ],
      [/\n\/\*\* @invariant[^]*/, ""],
      ["@source slot.c", "@source slotfuncs.c"],
      [/^function Publish/, "const FIRST = 1;\n\n$&"],
    ];
    fc.assert(
      fc.property(fc.subarray(edits), (chosen) => {
        const files = [
          ...base.files.map(({ name, text }) => ({
            name,
            text: chosen.reduce((edited, [from, to]) => edited.replace(from, to), text),
          })),
          { name: "new/file.ts", text: "/** @source new.c */\n\nconst A = 1;\n\nconst B = 2;\n" },
        ];
        expect(
          resolveBuild("master+p", toyAssets({ p: makePatch(base, files).text })).files,
        ).toEqual(files);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
