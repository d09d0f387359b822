import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../core/diagnostics";
import { fuzzSettings } from "../../core/testing";
import { PatchedTree } from "./apply-patch";
import { C_PATCH_LIMITS, readCPatch, touchedPaths } from "./read-patch";
import { isTreePath } from "./tree-path";

const PATH = "src/backend/demo.c";
const BEFORE =
  "/* demo */\nint\nsum(int a)\n{\n\tint b = 1;\n\n\tb += a;\n\treturn b;\n}\n\nint last;\n";
const AFTER = BEFORE.replace("b += a", "b -= a");
const HUNK =
  "@@ -4,6 +4,6 @@ sum(int a)\n {\n \tint b = 1;\n \n-\tb += a;\n+\tb -= a;\n \treturn b;\n }\n";
const DIFF = `diff --git a/${PATH} b/${PATH}\nindex 1111111..2222222 100644\n--- a/${PATH}\n+++ b/${PATH}\n${HUNK}`;
const mail = (subject, diff) =>
  `From ${"a".repeat(40)} Mon Sep 17 00:00:00 2001\nSubject: ${subject}\n\nWhy:\n- because\n---\n ${PATH} | 2 +-\n\n${diff}-- \n2.43.0\n\n`;
const diffOf = (before, after, path = PATH) =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, "", "", { context: 3 });

const read = (text) => readCPatch({ name: "p.patch", text });
function apply(texts, files = { [PATH]: BEFORE }) {
  const tree = new PatchedTree(new Map(Object.entries(files)), "tree");
  [texts].flat().forEach((text, n) => tree.apply(`p${n + 1}`, read(text)));
  return tree;
}

test.each([
  ["git diff", DIFF],
  ["git format-patch", mail("[PATCH v2] Subtract", DIFF)],
  ["git show", `commit ${"a".repeat(40)}\nAuthor: A\n\n    Subtract\n\n${DIFF}`],
  ["git diff --no-prefix", DIFF.replace(/ [ab]\//g, " ")],
  ["diff -u", `--- ${PATH}.orig\t2025-01-01 10:00\n+++ ${PATH}\t2025-01-02 10:00\n${HUNK}`],
  ["diff -ru", `diff -ru old/${PATH} new/${PATH}\n--- old/${PATH}\n+++ new/${PATH}\n${HUNK}`],
  ["CRLF and a byte order mark", `\uFEFF${mail("Subtract", DIFF).replaceAll("\n", "\r\n")}`],
  ["blanks stripped by a mail program", DIFF.replace(/ +$/gm, "")],
  ["blanks at the ends of lines", DIFF.replaceAll("\n", "  \n")],
  ["no last line feed", DIFF.trimEnd()],
  ["other line numbers", DIFF.replace("-4,6 +4,6", "-400,6 +400,6")],
])("%s applies", (_, text) => expect(apply(text).files().get(PATH)).toBe(AFTER));

test("a series applies in order, and has each mail's subject", () => {
  const last = AFTER.replace("b -= a", "b *= a");
  const series = [
    mail("[PATCH v2 0/2] Cover", ""),
    mail("[PATCH v2 1/2] Subtract, in a subject\n that is folded", DIFF),
    mail("[PATCH v2 2/2] =?UTF-8?q?Multiply=20=C3=A0?=", diffOf(AFTER, last)),
  ].join("");
  expect(read(series).subjects).toEqual([
    "Cover",
    "Subtract, in a subject that is folded",
    "Multiply à",
  ]);
  expect(apply(series).files().get(PATH)).toBe(last);
});

test("files are added, renamed and deleted", () => {
  const text = `diff --git a/src/new.c b/src/new.c\nnew file mode 100644\n--- /dev/null\n+++ b/src/new.c\n@@ -0,0 +1 @@\n+int x;
diff --git a/src/a.c b/src/b.c\nsimilarity index 100%\nrename from src/a.c\nrename to src/b.c
diff --git a/src/old.c b/src/old.c\ndeleted file mode 100644\n--- a/src/old.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-int y;\n`;
  const files = apply(text, { "src/a.c": "int a;\n", "src/old.c": "int y;\n" }).files();
  expect(Object.fromEntries(files)).toEqual({ "src/new.c": "int x;\n", "src/b.c": "int a;\n" });
});

test.each([
  [
    DIFF.replace("int b = 1", "int b = 2"),
    /p.patch:5:1: hunk 1 of .*demo.c does not apply to tree: the file has no line/,
  ],
  [DIFF.replaceAll("\t", "    "), /hunk 1 .* tabs and spaces/],
  [DIFF + DIFF, /p.patch:17:1: hunk 1 .* it is there already/],
  [DIFF.replaceAll("demo", "other"), /tree has no file src\/backend\/other.c/],
  [DIFF.slice(0, -15), /the hunk of line 5 has fewer lines/],
  [`${DIFF}+\textra();\n`, /has more lines than its header says/],
  [`${DIFF}stray\n${HUNK}`, /p.patch:14:1: this hunk belongs to no file/],
  [DIFF.replace(/^/gm, "> "), /this is not a patch/],
  ["*** a/x.c\n--- b/x.c\n***************\n", /context diff/],
  ["Content-Transfer-Encoding: base64\n\nZGlmZg==\n", /this mail is encoded/],
  ["\u001f\u2039\b", /compressed/],
  [" ".repeat(C_PATCH_LIMITS.characters + 1), /at most 4 MB/],
])("a patch that is refused says where and why (%#)", (text, message) =>
  expect(() => apply(text)).toThrow(message),
);

test.each([
  "../x.c",
  "src/../../x.c",
  "/etc/x",
  ".git/config",
  "src/.GIT/x",
  "C:\\x",
  "src/\u001b",
])("%j is not a path in the tree", (path) => {
  const name = path.startsWith("/") ? path : `a/${path}`;
  expect(() => read(`--- ${name}\n+++ ${name}\n${HUNK}`)).toThrow(/not a path in the tree/);
});

describe("changed lines", () => {
  const changed = (...args) =>
    apply(...args)
      .changedLines()
      .map(({ patch, kind, line }) => `${patch} ${kind} ${line}`);

  test("have their numbers in the patched file, and the patch that wrote them", () =>
    expect(changed([DIFF, diffOf(AFTER, `int first;\n${AFTER}`)])).toEqual([
      "p2 added 1",
      "p1 removed 8",
      "p1 added 8",
    ]));

  test("include braces only where a function has no other change", () => {
    const around = (code) => diffOf(BEFORE, BEFORE.replace("\tb += a;\n", `\t{\n${code}\t}\n`));
    expect(changed(around("\tb += a;\n"))).toEqual(["p1 added 7", "p1 added 9"]);
    expect(changed(around("\tb -= a;\n"))).toEqual(["p1 removed 7", "p1 added 8"]);
  });

  test("leave out comments, manuals and tests", () => {
    expect(changed(diffOf(BEFORE, BEFORE.replace("\n\n", "\n/*\n * x = 1;\n */\n")))).toEqual([]);
    for (const path of ["doc/src/sgml/a.sgml", "src/test/recovery/t/001_a.pl"])
      expect(changed(diffOf(BEFORE, AFTER, path), { [path]: BEFORE })).toEqual([]);
  });

  test("include code that the patch comments out without touching it", () =>
    expect(changed(diffOf(BEFORE, BEFORE.replace("\tb += a;\n", "/*\n\tb += a;\n*/\n")))).toEqual([
      "p1 removed 8",
    ]));
});

const { options, timeout } = fuzzSettings(500);

test("fuzz: the diff of any two texts turns one into the other", { timeout }, () => {
  const text = fc
    .array(fc.constantFrom("a;", "b;", "", "-- c", "++ d", "@@ e", "/*", "*/"), {
      maxLength: 30,
      size: "max",
    })
    .map((lines) => lines.map((line) => `${line}\n`).join(""));
  fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      expect(
        apply(diffOf(before, after), { [PATH]: before })
          .files()
          .get(PATH),
      ).toBe(after);
    }),
    options,
  );
});

test("fuzz: a damaged patch applies, or is refused at one of its lines", { timeout }, () => {
  const whole = mail("[PATCH 1/2] One", DIFF) + mail("[PATCH 2/2] Two", diffOf(AFTER, BEFORE));
  const scraps = [
    "\n",
    "@@ -0,0 +999999999 @@\n",
    "/dev/null",
    "../",
    '"',
    "\\",
    "diff --git ",
    "rename from ",
    "copy to src/x.c\n",
    "new file mode 1\n",
    "--- ",
    "+++ ",
    "\r",
  ];
  const edit = fc.tuple(
    fc.nat(whole.length),
    fc.nat(40),
    fc.oneof(fc.constantFrom("", ...scraps), fc.string({ unit: "binary" })),
  );
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const text = edits.reduce(
        (old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut),
        whole,
      );
      try {
        expect(touchedPaths(read(text)).every(isTreePath)).toBe(true);
        apply(text).changedLines();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        expect(error.diagnostics[0].range.line).toBeLessThanOrEqual(text.split("\n").length);
      }
    }),
    options,
  );
});
