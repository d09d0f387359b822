import fc from "fast-check";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { InputError } from "../core/diagnostics";
import { DECLARATIONS, functionBodies } from "./testing/programs";
import { runC } from "./testing/run-c";

const probe = (body, before = "") =>
  `${before}\nDatum\nprobe(PG_FUNCTION_ARGS)\n{\n${body}\nPG_RETURN_VOID();\n}\n`;
const logOf = ({ log }) => log.map(({ message }) => message);

const hasCompiler = spawnSync("cc", ["--version"]).status === 0;
if (!hasCompiler) console.log("Skipped the comparison with a C compiler: there is no cc.");

describe.skipIf(!hasCompiler)("beside the system's C compiler", () => {
  const folder = mkdtempSync(join(tmpdir(), "slotlab-c-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const widths = [8, 16, 32, 64].map(
    (n) => `typedef int${n}_t int${n}; typedef uint${n}_t uint${n};`,
  );
  const PRELUDE = `${["stdbool", "stdint", "stdio", "string"].map((name) => `#include <${name}.h>\n`).join("")}
${widths.join("\n")}
#define elog(level, ...) (printf(__VA_ARGS__), puts(""))
#define Datum int
#define probe(args) main(void)
#define PG_RETURN_VOID() return 0
`;

  it.each([1, 2, 3, 4])("generated programs give the same numbers (seed %i)", async (seed) => {
    const bodies = fc.sample(functionBodies, { seed, numRuns: 40 });
    const text = probe(
      bodies.map((_, i) => `f${i}(); elog(LOG, "${i}: %u", mixed);`).join("\n"),
      DECLARATIONS + bodies.map((body, i) => `static void f${i}(void)\n${body}\n`).join(""),
    );
    const binary = join(folder, "program");
    execFileSync("cc", ["-w", "-fwrapv", "-o", binary, "-x", "c", "-"], { input: PRELUDE + text });
    const result = await runC(text);
    expect(result.gaps).toBeUndefined();
    expect(logOf(result)).toEqual(execFileSync(binary, { encoding: "utf8" }).trim().split("\n"));
  });
});

describe("PostgreSQL's additions to C", () => {
  it.each([
    [
      "formats",
      `elog(LOG, "%X/%08X %-3s|%5d %lu %c%%", LSN_FORMAT_ARGS((uint64) 0x1000000AB), "a", -4, (uint64) -1, 'z');`,
      ["1/000000AB a  |   -4 18446744073709551615 z%"],
    ],
    [
      "PG_TRY, nested",
      `PG_TRY(); { PG_TRY(2); { elog(ERROR, "x"); } PG_FINALLY(2); { elog(LOG, "inner"); } PG_END_TRY(2); elog(LOG, "no"); }
       PG_CATCH(); { elog(LOG, "outer"); } PG_END_TRY();`,
      ["inner", "outer"],
    ],
    [
      "a list that changes in its loop",
      `List *n_list = NIL; for (int i = 1; i < 5; i++) n_list = lappend_int(n_list, i);
       foreach_int(n, n_list) if (n % 2) n_list = foreach_delete_current(n_list, n);
       foreach_int(n, n_list) elog(LOG, "%d", n);`,
      ["2", "4"],
    ],
    [
      "names and paths",
      `NameData name; char path[MAXPGPATH]; namestrcpy(&name, "s"); sprintf(path, "%s/%s", "top", NameStr(name));
       elog(LOG, "%s %d %d", path, (int) strlen(path), strcmp(path + 4, "s"));`,
      ["top/s 5 0"],
    ],
    [
      "more of lists",
      `List *a = list_make2(5, 3), *b = list_concat(list_copy(a), a); ListCell *c, *d;
       b = list_append_unique_int(list_truncate(b, 3), 3);
       forboth(c, a, d, b) elog(LOG, "%d", lfirst_int(c) + lfirst_int(d));
       foreach(c, b); elog(LOG, "%d %d %d", list_length(b), llast_int(b), c == NULL);`,
      ["10", "6", "3 5 1"],
    ],
    [
      "sets, atomics and overflow",
      `Bitmapset *set = bms_add_member(bms_make_singleton(9), 2); pg_atomic_uint32 a; uint64 u; int n = -1;
       while ((n = bms_next_member(set, n)) >= 0) elog(LOG, "%d", n);
       pg_atomic_init_u32(&a, 6); n = pg_atomic_fetch_or_u32(&a, 1); n += pg_atomic_sub_fetch_u32(&a, 2);
       bool over = pg_add_u64_overflow(PG_UINT64_MAX, 1, &u); elog(LOG, "%d %d %d", n, over, pg_cmp_u64(-1, 1));`,
      ["2", "9", "11 1 1"],
    ],
    [
      "bytes of strings",
      `NameData a, b; char text[8] = "ab"; int *n = palloc(sizeof(int)); *n = 7; n = repalloc(n, 2 * sizeof(int));
       namestrcpy(&a, "s"); namestrcpy(&b, "s"); int length = strlcat(text, "cdefghij", sizeof(text));
       elog(LOG, "%d %s %d %s %d", memcmp(&a, &b, NAMEDATALEN), text, length, strstr(text, "ef"), *n);`,
      ["0 abcdefg 10 efg 7"],
    ],
  ])("%s", async (_what, body, log) => expect(logOf(await runC(probe(body)))).toEqual(log));

  it("returns and chooses structs", async () => {
    const before =
      "typedef struct { int a, b; } P;\nstatic P make(int a) { return (P) {a, a + 1}; }";
    const body = `int n = 1; P p = n ? make(2) : make(5); elog(LOG, "%d %d", p.b, make(7).b);`;
    expect(logOf(await runC(probe(body, before)))).toEqual(["3 8"]);
  });

  it("does not guess what a variable holds before it is set", async () => {
    const [unset, set] = await Promise.all(
      [0, 1].map((on) => runC(probe(`int on = ${on}, n;\nif (on) n = 1;\nif (n) on++;`))),
    );
    expect([unset.verdict, set.verdict]).toEqual(["incomplete", "holds"]);
    expect(unset.gaps.join()).toContain("slot.c:7: the C reads n, which has no value yet");
  });

  it("judges an Assert, and a null pointer", async () => {
    for (const body of ["Assert(1 > 2);", "int *none = NULL; *none = 1;"])
      expect((await runC(probe(body))).violations).toMatchObject([{ invariant: "assertion" }]);
  });
});

describe("what the lab cannot translate", () => {
  it.each([
    ["an unknown function", "Unknown();"],
    ["an unknown variable", "if (unknown) return 0;"],
    ["floating point", 'double half = 0.5; if (half) elog(LOG, "x");'],
    ["a decision on what is ignored", 'if (pgstat_anything()) elog(LOG, "x");'],
    ["assembly", '__asm__("nop");'],
    ["recursion", "probe(fcinfo);"],
    ["a store within a report", 'elog(LOG, "%d", on++);'],
  ])("%s ends a run that reaches it, and no other", async (_what, statement) => {
    const [reached, passed] = await Promise.all(
      [1, 0].map((on) => runC(probe(`int on = ${on};\nif (on) {\n${statement}\n}`))),
    );
    expect([reached.verdict, passed.verdict]).toEqual(["incomplete", "holds"]);
    expect(reached.gaps.join()).toMatch(/slot\.c:7: the lab cannot translate/);
  });
});

describe("any text gives a result or a message", () => {
  const survives = (text) =>
    runC(text).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });

  it("C with pieces cut, doubled and put in", async () => {
    const piece = fc.constantFrom(
      ..."{ } ( ) [ ] ; , * & # ## \\\n \" ' /* ... struct typedef goto case : sizeof 1e9 \0 `${x}` #if #else #define".split(
        " ",
      ),
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.option(piece)), {
      minLength: 1,
      maxLength: 6,
    });
    const damaged = fc.tuple(functionBodies, edits).map(([body, changes]) =>
      changes.reduce(
        (text, [place, length, put]) => {
          const at = place % text.length;
          return `${text.slice(0, at)}${put === null ? text.slice(at, at + 9 * length) : `\n${put} `}${text.slice(at + length)}`;
        },
        probe("f();", `${DECLARATIONS}static void f(void)\n${body}\n`),
      ),
    );
    const verdicts = new Set();
    for (const text of fc.sample(damaged, {
      seed: 1,
      numRuns: Number(process.env.FUZZ_RUNS ?? 40),
    }))
      verdicts.add((await survives(text))?.verdict);
    expect(verdicts).toContain("incomplete");
  });

  const doubling = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} + M${i}\n`).join(
    "",
  );
  it.each([
    ["macros that double", probe("int n = M40;", `#define M0 1\n${doubling}`)],
    ["deep parentheses", probe(`int n = ${"(".repeat(50_000)}1${")".repeat(50_000)};`)],
    ["a long sum", probe(`int n = 1; n = n${" + n".repeat(50_000)};`)],
    ["deep blocks", probe(`${"{".repeat(50_000)}${"}".repeat(50_000)}`)],
    ["a struct in itself", probe("struct S s; s.s.s = s;", "struct S { struct S s; };")],
    ["a vast array", probe("int n[2000000000]; n[1] = 1;")],
    ["a loop without end", probe("for (;;);")],
  ])("%s", async (_what, text) => expect((await survives(text))?.verdict).not.toBe("holds"));
});
