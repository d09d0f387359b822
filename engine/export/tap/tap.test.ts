import { applyPatch, parsePatch } from "diff";
import fc from "fast-check";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { engine, evidenceOf, RACE, SCRIPT } from "../../service/testing";
import { comment, perlString } from "./perl";

const hasPerl = spawnSync("perl", ["-MTest::More", "-e1"]).status === 0;
const folder = mkdtempSync(join(tmpdir(), "slotlab-tap-"));
afterAll(() => rmSync(folder, { recursive: true }));

const tap = async (text, more = {}) =>
  engine.request("export", { ...(await evidenceOf(text)), format: "tap", ...more });

/** Compiles against stand-ins for PostgreSQL's modules. BEGIN blocks would run. */
function compile(text) {
  mkdirSync(join(folder, "PostgreSQL/Test"), { recursive: true });
  writeFileSync(join(folder, "PostgreSQL/Test/Cluster.pm"), "1;");
  writeFileSync(
    join(folder, "PostgreSQL/Test/Utils.pm"),
    "package PostgreSQL::Test::Utils; use Exporter 'import'; our @EXPORT = '$windows_os'; our $windows_os; 1;",
  );
  const { stdout, stderr } = spawnSync("perl", ["-c", "-I", folder], { input: text });
  return `${stdout}${stderr}`.trim();
}

const TEST_LIST = {
  name: "src/test/recovery/meson.build",
  text: "    'tests': [\n      't/001_a.pl',\n    ],\n",
};
const XLOG_C = {
  name: "src/backend/access/transam/xlog.c",
  text: `#include "postgres.h"

#include "access/xlog.h"
#ifdef DEBUG
#include "storage/debug.h"
#endif

static int
helper(int n)
{
	int			twice = 2 * n;

	if (n < 0)
		return helper(-n);
	return twice;
}

#include "lib/sort_template.h"

int
KeepLogSeg(int n)
{
	int			twice = 2 * n;

	if (n < 0)
		return helper(-n);
	return twice;
}
`,
};
const treeOf = (...files) => ({
  files: [
    { name: "src/backend/replication/slot.c", text: "" },
    {
      name: "src/include/utils/injection_point.h",
      text: "#define INJECTION_POINT(name, arg) ((void) name)",
    },
    ...files,
  ],
});
const HELD = `title: t
steps:
  - { hold: checkpointer, at: [KeepLogSeg, after KeepLogSeg] }
  - { session: c, sql: CHECKPOINT }
  - release: checkpointer
  - check: { log: checkpoint complete }
`;

test("a test names the points that stock source lacks, and never sleeps", async () => {
  const { text, notices } = await tap(SCRIPT);
  expect(text).toContain("advancer-before-xlog-set-replication-slot-minimum-lsn");
  expect(text).toContain('invalidation-justified: slot "s" is not invalidated');
  expect(text).not.toMatch(/sleep/);
  expect(notices.join()).toMatch(/Stock PostgreSQL lacks advancer-.*--pg-source/);
});

test("a race is exported as its counterexample", async () => {
  expect((await tap(RACE)).text).toContain("creator-after-get-redo-rec-ptr");
});

test("checks are those of the builds that hold, where all of them agree", async () => {
  const { text } = await tap(`${SCRIPT.replace(/^expect.*/m, "")}
  - check:
      per_build:
        master: { slots: { s: { wal_status: lost } } }
        otherwise: { slots: { s: { wal_status: reserved } } }
`);
  expect(text).toContain('wal_status of slot "s" on primary is reserved');
  expect(text).not.toContain("is lost");
});

test("nothing is awaited that only the fault brings about", async () => {
  const script = (builds) => `title: t
compare: ${builds}
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - write_wal: 4
  - CHECKPOINT
  - { node: standby, hold: checkpointer, at: RemoveOldXlogFiles }
  - { node: standby, session: c, sql: CHECKPOINT }
  - { node: standby, sql: SELECT pg_sync_replication_slots() }
  - { node: standby, release: checkpointer }
`;
  expect((await tap(script('["18.0"]'))).text).toContain("confirmed_flush_lsn");
  expect((await tap(script('["18.0", "18.6"]'))).text).not.toContain("confirmed_flush_lsn");
});

test("the patch puts points at a function's entry and at each return, once", async () => {
  const { patch } = await tap(HELD, { tree: treeOf(TEST_LIST, XLOG_C), fileName: "002_b.pl" });
  const [code, list] = parsePatch(patch);
  const patched = applyPatch(XLOG_C.text, code);
  expect(patched).toContain(
    'xlog.h"\n#include "miscadmin.h"\n#include "utils/injection_point.h"\n#ifdef',
  );
  expect(patched.match(/"checkpointer-before-keep-log-seg", NULL/g)).toHaveLength(1);
  expect(patched.match(/"checkpointer-after-keep-log-seg", NULL/g)).toHaveLength(2);
  expect(patched).toMatch(/int returned = helper\(-n\);[^}]*INJECTION_POINT[^}]*return returned;/);

  const testList = { ...TEST_LIST, text: applyPatch(TEST_LIST.text, list) };
  expect(testList.text).toContain("'t/001_a.pl',\n      't/002_b.pl',\n");
  const tree = treeOf(testList, { ...XLOG_C, text: patched });
  const again = await tap(HELD, { tree, fileName: "002_b.pl" });
  expect(again.patch).toBeUndefined();
  expect(again.notices.join()).toContain("has them already");
});

test("a hold at a function that the tree lacks is refused where it stands", async () => {
  const text = HELD.replace("[KeepLogSeg,", "[CheckPointBuffers,");
  await expect(tap(text, { tree: treeOf(TEST_LIST, XLOG_C) })).rejects.toMatchObject({
    diagnostics: [{ range: { line: 3 }, message: expect.stringContaining("CheckPointBuffers") }],
  });
});

describe.skipIf(!hasPerl)("with perl", () => {
  const hostile = fc.string({
    unit: fc.constantFrom(..."'\"\\{}$@`\n\r#/ aé;", "@{[ die ]}", "=pod", "__END__"),
  });

  test("any text comes back from its Perl string, and stays inside its comment", () => {
    const texts = fc.sample(hostile, { seed: 1, numRuns: 300 });
    const program = texts.map((text) => `${comment(text)}\nprint(${perlString(text)}, "\\0");`);
    const { stdout } = spawnSync("perl", [], { input: program.join("\n"), encoding: "utf8" });
    expect(stdout.split("\0").slice(0, -1)).toEqual(texts);
  });

  test("a scenario full of Perl compiles, and runs none of it", async () => {
    const code = '}; BEGIN { print "ran" } @{[ BEGIN { print "ran" } ]} ${\\ die} /';
    const { text } = await tap(
      JSON.stringify({
        title: code,
        about: `${code}\n=pod\n__END__`,
        nodes: { primary: {}, standby: { follows: "primary" } },
        steps: [
          "SELECT pg_create_logical_replication_slot('l', 'test_decoding')",
          { connect: "app", slot: "l" },
          { hold: "walreceiver", node: "standby" },
          { hold: "checkpointer", at: "KeepLogSeg", optional: true },
          { sql: `SELECT pg_logical_emit_message(false, 'p', '${code}')` },
          { ack: "app" },
          { check: { no_log: code } },
          { crash: "primary" },
        ],
      }),
    );
    expect(compile(text)).toBe("- syntax OK");
  });
});

test("a test of seven steps is under 100 lines, and has only the helpers that it calls", async () => {
  const { text } = await tap(`title: t
compare: ["18.0", "18.6"]
steps:
  - { hold: creator, at: [ReplicationSlotReserveWal, after GetRedoRecPtr] }
  - { session: creator, sql: "SELECT pg_create_physical_replication_slot('s', true)" }
  - write_wal: 3
  - { hold: checkpointer, at: InvalidateObsoleteReplicationSlots }
  - { session: c, sql: CHECKPOINT }
  - release: creator
  - release: checkpointer
`);
  expect(text.trimEnd().split("\n").length).toBeLessThan(100);
  for (const [, name] of text.matchAll(/^sub (\w+)/gm)) expect(text).toContain(`${name}(`);
});

test("a failing check is asserted, or the export is refused", async () => {
  const steps = "steps:\n  - SELECT pg_create_physical_replication_slot('p', true)\n  - check: ";
  const { text } = await tap(`${steps}{ slots: { p: { wal_status: lost } } }`);
  expect(text).toContain("check: wal_status");
  await expect(tap(`${steps}{ slots: { p: { restart_lsn: 0/1 } } }`)).rejects.toThrow(
    /could not see/,
  );
});
