// C patches of our own, made by editing whatever tree of 18 the suite is given.
import { createPatch } from "diff";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { exploreProgram } from "../../checker/explore/explore";
import { runProgram } from "../../checker/run/run";
import { prepare } from "../../scenario/prepare";
import { createEngine } from "../../service/server";
import { treeAssets } from "./testing";

const read = (path) => readFileSync(join(process.env.SLOTLAB_PG_SOURCE, path), "utf8");
const is18 =
  treeAssets &&
  !process.env.SLOTLAB_PG_REVISION &&
  /\[PostgreSQL\], \[18\.([6-9]|\d\d)/.test(read("configure.ac"));
if (treeAssets && !is18)
  console.log("Skipped the C patches: they are written for a folder of 18.6 or a later 18.");

const SLOT_C = "src/backend/replication/slot.c";
const FUNCTIONS_C = "src/backend/replication/slotfuncs.c";
const SLOT_H = "src/include/replication/slot.h";
const PROCEDURES = "src/include/catalog/pg_proc.dat";

/** Each edit is a file, a pattern, and its replacement. */
function patchOf(...edits) {
  const files = [...new Set(edits.map(([path]) => path))].map((path) => {
    const edited = edits
      .filter(([file]) => file === path)
      .reduce((text, [, from, to]) => {
        expect(text).toMatch(from);
        return text.replace(from, to);
      }, read(path));
    return createPatch(`a/${path}`, read(path), edited);
  });
  return { name: "./own.patch", text: files.join("") };
}

const atEndOf = (name, code, file = SLOT_C) => [
  file,
  new RegExp(`(^${name}\\([^]*?)^}`, "m"),
  `$1\t${code}\n}`,
];
const atStartOf = (name, code, file = SLOT_C) => [
  file,
  new RegExp(`^${name}\\([^{]*{`, "m"),
  `$&\n\t${code}`,
];

async function judge(scenario, patch) {
  const text =
    treeAssets.scenarios.find(({ name }) => name.endsWith(`/${scenario}.yaml`))?.text ??
    JSON.stringify(scenario, null, 1);
  const params = {
    scenario: { name: "case.yaml", text },
    build: patch ? `tree+${patch.name}` : "tree",
  };
  const { build, program } = await prepare({ ...params, patchFiles: patch && [patch] }, treeAssets);
  return program.operations.some(({ kind }) => kind === "race")
    ? exploreProgram(build, program, { stopAtFirst: true }).result
    : runProgram(build, program);
}

const CREATE = "SELECT pg_create_physical_replication_slot('p', true)";
const ADVANCE = "SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())";

describe.skipIf(!is18)("a tree", () => {
  it("loses a new slot to the stale minimum, at lines of slot.c", async () => {
    const { violations, trace } = await judge("stale-minimum-race");
    expect(violations[0].invariant).toBe("invalidation-justified");
    const { file, line } = trace.steps[violations[0].step].stack.at(-1);
    expect([file, read(file).split("\n")[line - 1]]).toEqual([SLOT_C, expect.stringMatching(/\w/)]);
  });

  it("keeps it with a patch that puts a lock of its own around the computation", async () => {
    const compute = "ReplicationSlotsComputeRequiredLSN";
    const { verdict, changedLines } = await judge(
      "stale-minimum-race",
      patchOf(
        ["src/include/storage/lwlocklist.h", /$/, "PG_LWLOCK(99, SlotMinimum)\n"],
        atStartOf(compute, "LWLockAcquire(SlotMinimumLock, LW_EXCLUSIVE);"),
        atEndOf(compute, "LWLockRelease(SlotMinimumLock);"),
      ),
    );
    expect([verdict, ...changedLines.map(({ status }) => status)]).toEqual([
      "holds",
      "ran",
      "ran",
      "ran",
    ]);
  });

  it.each([
    [
      "never runs",
      atEndOf("ReplicationSlotsDropDBSlots", "(void) MyProcPid;"),
      /none of its changed lines ran/,
    ],
    [
      "lies elsewhere",
      atEndOf("ProcArrayAdd", "MyProcPid++;", "src/backend/storage/ipc/procarray.c"),
      /outside the code/,
    ],
    [
      "calls the unknown",
      atEndOf("ReplicationSlotReserveWal", "Unknown();"),
      /slot\.c:\d+: .*Unknown/,
    ],
    [
      "drops what no run could miss",
      [SLOT_C, /\tFIN_CRC32C\(cp.checksum\);\n/, ""],
      /outside the code/,
    ],
    [
      "takes away a field that invariants watch",
      [SLOT_H, /\tbool\s+in_use;/, "\tbool used;\n#define in_use used"],
      /without its field in_use/,
    ],
    [
      "reads what only uncalled code sets",
      [
        SLOT_C,
        /^void\nReplicationSlotReserveWal\(void\)\n{/m,
        "static int n;\nvoid\nCount(void)\n{\n\tn++;\n}\n$&\n\tAssert(n > 0);",
      ],
      /a read of n, which Count\(\) sets/,
    ],
  ])("is not green for a patch that %s", async (_what, edit, reason) => {
    const { verdict, scope } = await judge({ steps: [CREATE] }, patchOf(edit));
    expect([verdict, scope.join()]).toEqual(["incomplete", expect.stringMatching(reason)]);
  });

  it("has the unused entries of the slot array", async () => {
    const patch = patchOf([FUNCTIONS_C, /(if \(!slot->in_use\)\s+)continue/, "$1return 0"]);
    const steps = [CREATE, "SELECT slot_name FROM pg_replication_slots"];
    expect((await judge({ steps }, patch)).violations[0].invariant).toBe("lock-discipline");
  });

  it("fails each file operation of a save in turn", async () => {
    const steps = [
      CREATE,
      { write_wal: 1 },
      ADVANCE,
      { race: { c: ["CHECKPOINT"] }, faults: { save: 1 } },
    ];
    const failsAt = async (words) =>
      (await judge({ steps: [...steps, { check: { no_log: `could not ${words}` } }] })).verdict;
    for (const words of ["create file", "write to file", "fsync file", "close file", "rename file"])
      expect([words, await failsAt(words)]).toEqual([words, "violated"]);
  });

  it("takes a subtransaction's calls of the slot code from xact.c", async () => {
    const patch = patchOf(
      [
        SLOT_C,
        /$/,
        "\nvoid\nLetGo(void)\n{\n\tif (MyReplicationSlot)\n\t\tReplicationSlotRelease();\n}\n",
      ],
      ["src/backend/access/transam/xact.c", /AtSubAbort_Notify\(\);/, "$&\n\t\tLetGo();"],
    );
    const [before, after] = [
      await judge("caught-error-keeps-slot"),
      await judge("caught-error-keeps-slot", patch),
    ];
    const leaks = ({ violations }) =>
      violations.some(({ invariant }) => invariant === "no-leaked-owner");
    expect([leaks(before), leaks(after)]).toEqual([true, false]);
    expect(after.changedLines.filter(({ status }) => status !== "ran")).toEqual([]);
  });

  it("is reviewed by the lines that ran, and left open by those outside", async () => {
    const patch = patchOf(
      [
        SLOT_C,
        /(^ReplicationSlotDropPtr\([^]*)^.*LWLockRelease\(ReplicationSlotAllocationLock\);\n(?=[^]*^ReplicationSlotSave)/m,
        "$1",
      ],
      atEndOf("ProcArrayAdd", "MyProcPid++;", "src/backend/storage/ipc/procarray.c"),
    );
    const review = await createEngine(treeAssets).request("review", {
      ...{ base: "tree", patched: `tree+${patch.name}`, patchFiles: [patch] },
      ...{ operations: ["drop_physical"], maxSeconds: 250 },
    });
    expect(review.introduced.map(({ invariant }) => invariant)).toContain("lock-discipline");
    expect(review.coverage).toEqual({ changed: 2, ran: 1, unseen: 1 });
  });

  describe("with a patch that counts a slot's uses", () => {
    const patch = () =>
      patchOf(
        [SLOT_H, /^} ReplicationSlot;/m, "\tint uses;\n$&"],
        [SLOT_H, /^} ReplicationSlotInvalidationCause;/m, "\tRS_INVAL_OVERUSED = (1 << 4),\n$&"],
        [SLOT_H, /(RS_INVAL_MAX_CAUSES) 4/, "$1 5"],
        [SLOT_C, /^.*{RS_INVAL_IDLE_TIMEOUT, .*\n/m, '$&\t{RS_INVAL_OVERUSED, "overused"},\n'],
        [SLOT_C, /^int\s+idle_replication_slot_timeout_secs/m, "int max_slot_uses = 0;\n$&"],
        atEndOf("ReplicationSlotAcquire", 'INJECTION_POINT("slot-used", NULL); s->uses++;'),
        atStartOf(
          "DetermineSlotInvalidationCause",
          "if (max_slot_uses && s->uses > max_slot_uses) return RS_INVAL_OVERUSED;",
        ),
        [
          "src/backend/utils/misc/guc_tables.c",
          /\t{\n\t\t{"idle_replication_slot_timeout"/,
          '{{"max_slot_uses", PGC_SIGHUP, REPLICATION_SENDING, gettext_noop("A limit."), NULL},\n&max_slot_uses, 0, 0, 9, NULL, NULL, NULL},\n$&',
        ],
        [FUNCTIONS_C, /(define PG_GET_REPLICATION_SLOTS_COLS) 20/, "$1 21"],
        [
          FUNCTIONS_C,
          /Assert\(i == PG_GET_REPLICATION_SLOTS_COLS/,
          "values[i++] = Int32GetDatum(slot_contents.uses);\n$&",
        ],
        [
          PROCEDURES,
          /('pg_get_replication_slots', [^]*?,bool)(}',\n.*,o)(}',\n.*synced)/,
          "$1,int4$2,o$3,uses",
        ],
        ["src/backend/catalog/system_views.sql", /L\.synced/, "$&,\n L.uses"],
        [
          FUNCTIONS_C,
          /(^pg_create_physical_replication_slot\([^]*?)(\tReplicationSlotRelease)/m,
          "$1\tMyReplicationSlot->uses = PG_GETARG_INT32(3);\n$2",
        ],
        [
          PROCEDURES,
          /('pg_create_physical_replication_slot', [^]*?'name bool bool)([^]*?bool,bool)([^]*?i,i,i)([^]*?temporary)/,
          "$1 int4$2,int4$3,i$4,uses",
        ],
        [
          "src/backend/catalog/system_functions.sql",
          /pg_create_physical_replication_slot\([^]*?temporary.*/,
          "$& IN uses int DEFAULT 0,",
        ],
      );
    const create = "SELECT pg_create_physical_replication_slot('p', true, uses => 2)";
    const show = "SELECT uses, invalidation_reason FROM pg_replication_slots";

    it("offers its argument, column and injection point", async () => {
      const steps = [
        create,
        { hold: "a", at: "slot-used" },
        { session: "a", sql: ADVANCE },
        show,
        { release: "a" },
        show,
      ];
      const { verdict, results } = await judge({ steps }, patch());
      const shown = results.filter(({ sql }) => sql === show).map(({ rows }) => rows[0][0]);
      expect([verdict, ...shown]).toEqual(["holds", "2", "3"]);
    });

    it("offers its setting, and leaves its cause unjudged", async () => {
      const steps = [create, "CHECKPOINT", show, { set: { max_slot_uses: 1 } }, "CHECKPOINT", show];
      const { verdict, results, scope } = await judge({ steps }, patch());
      const shown = results.filter(({ sql }) => sql === show).map(({ rows }) => rows[0][1]);
      expect([verdict, ...shown]).toEqual(["incomplete", null, "overused"]);
      expect(scope.join()).toContain("invalidation-justified was not judged");
    });

    it("refuses a check of the column, which only a query can read", () =>
      expect(
        judge({ steps: [create, { check: { slots: { p: { uses: 2 } } } }] }, patch()),
      ).rejects.toThrow(/only a query/));
  });
});
