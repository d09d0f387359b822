import { describe, expect, it } from "vitest";
import { decodeText } from "../core/decode-text";
import { applyFix, errorsOf, meaning, parse } from "./testing";

const CLEAN = `title: Créneau perdu
compare: ["17.10", "18.0"]
nodes:
  primary:
    max_slot_wal_keep_size: 1MB
    hot_standby_feedback: on
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('s', true)
      - CHECKPOINT
  - write_wal: 2
  - hold: checkpointer
    at: KeepLogSeg
`;
const LIST = /sql:\n +- (.*)\n +- (.*)/;
const clean = meaning(await parse(CLEAN));

describe("bytes", () => {
  const utf16be = (text) => Buffer.from(text, "utf16le").swap16();
  it.each([
    ["UTF-8", Buffer.from(CLEAN)],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${CLEAN}`)],
    ["UTF-16LE", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["UTF-16BE", utf16be(`\ufeff${CLEAN}`)],
  ])("%s", (_, bytes) => {
    expect(decodeText(bytes)).toBe(CLEAN);
  });

  it.each([
    ["Windows-1252", Buffer.from(CLEAN, "latin1"), 10],
    ["UTF-16 with no mark", Buffer.from(CLEAN, "utf16le"), 2],
  ])("%s is refused with its cause", async (_, bytes, column) => {
    expect(await errorsOf(decodeText(bytes))).toMatchObject([
      { range: { line: 1, column }, message: expect.stringContaining("save it as UTF-8") },
    ]);
  });

  it("that are not UTF-8 do no harm in a comment line", async () => {
    const bytes = Buffer.concat([Buffer.from("# Andrés\n", "latin1"), Buffer.from(CLEAN)]);
    expect(meaning(await parse(decodeText(bytes)))).toEqual(clean);
  });
});

describe("the same scenario", () => {
  it.each([
    ["a byte order mark", `\ufeff${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR alone", CLEAN.replaceAll("\n", "\r")],
    ["trailing blanks", CLEAN.replaceAll("\n", " \t \n")],
    ["blank lines, and none at the end", CLEAN.replaceAll("\n", "\n\n").trim()],
    ["all of it indented", CLEAN.replace(/^/gm, "    ")],
    ["document markers", `%YAML 1.1\n---\n${CLEAN}...\n`],
    ["non-breaking spaces", CLEAN.replaceAll(" ", "\u00a0")],
    ["comments", CLEAN.replaceAll("\n", " # it’s “so”\n")],
    ["unquoted releases", CLEAN.replaceAll('"', "")],
    ["a quoted number", CLEAN.replace(": 2", ': "2"')],
    [
      "other letter cases",
      CLEAN.replace(/SELECT pg_create|max_slot|true|\bon\b/g, (word) => word.toUpperCase()).replace(
        "CHECKPOINT",
        "checkpoint",
      ),
    ],
    ["semicolons and SQL comments", CLEAN.replace("CHECKPOINT", "/* now */ CHECKPOINT; -- done")],
    ["one string", CLEAN.replace(LIST, "sql: $1; $2;")],
    ["a block of SQL", CLEAN.replace(LIST, "sql: |\n      $1;\n      $2")],
    ["a comment in folded SQL", CLEAN.replace(LIST, "sql: >\n      $1; -- it's new\n      $2")],
    ["a comment in plain SQL", CLEAN.replace(LIST, "sql:\n      -- a\n      $1; -- b\n      $2")],
    [
      "an anchor and a merge",
      CLEAN.replace(
        "max_slot_wal_keep_size: 1MB\n    hot_standby_feedback: on",
        "max_slot_wal_keep_size: 1MB\n    <<: &common { hot_standby_feedback: on }",
      ),
    ],
    ...["true", "True", "yes", "1", "'on'"].map((word) => [
      word,
      CLEAN.replace(": on", `: ${word}`),
    ]),
    ...["1", "1024kB", "'1 MB'", "1mb", "1048576 B", "1.0MB"].map((size) => [
      size,
      CLEAN.replace("1MB", size),
    ]),
  ])("with %s", async (_, text) => {
    expect(meaning(await parse(text))).toEqual(clean);
  });
});

describe("damage is named, and its quick fix restores the scenario", () => {
  it.each([
    ["tab", CLEAN.replace(/^ {2}/gm, "\t")],
    ["tab", CLEAN.replace(/^ {4}/gm, "\t")],
    ["curly quotes", CLEAN.replace("'s'", "‘s’")],
    ["curly quotes", CLEAN.replace(/"(.*?)"/g, "“$1”")],
    ["quoted from a mail", CLEAN.replace(/^(?=.)/gm, "> ")],
    ["quoted from a mail", CLEAN.replace(/^(?=.)/gm, ">> ")],
    ["quoted from a mail", CLEAN.replace("- CHECKPOINT", "- > CHECKPOINT")],
    ["quoted from a mail", CLEAN.replace(LIST, "sql: |\n      $1;\n      > $2")],
    ["quoted from a mail", CLEAN.replace("  - write_wal", ">   - write_wal")],
    ["from a diff", `--- /dev/null\n+++ b/s.yaml\n${CLEAN.replace(/^(?=.)/gm, "+")}`],
    ["postgresql.conf", CLEAN.replace("size: ", "size = ")],
    ["a comment starts with #", CLEAN.replace("steps:\n", "steps:\n  -- first\n")],
    ["code fence", `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
    ["psql's prompt", CLEAN.replace("SELECT", "postgres=# SELECT")],
    ["psql's prompt", CLEAN.replace("CHECKPOINT", "db=*> CHECKPOINT")],
    ["command of psql", CLEAN.replace("true)", "true) \\gx")],
    ["typographic dash", CLEAN.replace("- write_wal", "– write_wal")],
    ["invisible character", CLEAN.replace("write_wal", "write\u200b_wal")],
  ])("%s in %j", async (cause, text) => {
    const errors = await errorsOf(text);
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
    expect(meaning(await parse(applyFix(text, errors[0].fix)))).toEqual(clean);
  });

  it.each([
    ["a mail", "> steps:\n>   - CHECKPOINT\n"],
    ["a diff", "+steps:\n+  - CHECKPOINT\n"],
    [
      "a whole diff",
      "--- a/s.yaml\n+++ b/s.yaml\n@@ -1,2 +1,2 @@\n-stops:\n+steps:\n   - CHECKPOINT\n",
    ],
  ])("mends lines pasted from %s, and keeps those around them", async (_, pasted) => {
    const around = (lines) => `title: Mine\n# A note.\n${lines}  - write_wal: 1\n`;
    const [{ fix }] = await errorsOf(around(pasted));
    expect(applyFix(around(pasted), fix)).toBe(around("steps:\n  - CHECKPOINT\n"));
  });

  it("does not let curly quotes make no_log pass", async () => {
    const text = `${CLEAN}  - check:\n      no_log: “invalidating”\n`;
    const [{ message, fix }] = await errorsOf(text);
    expect(message).toContain("curly quotes");
    expect(applyFix(text, fix)).toContain('no_log: "invalidating"');
  });

  it("leaves curly quotes in a title alone, even beside an error", async () => {
    const errors = await errorsOf(CLEAN.replace("perdu", "“perdu”").replace("hold:", "hodl:"));
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining("hodl")]);
  });
});
