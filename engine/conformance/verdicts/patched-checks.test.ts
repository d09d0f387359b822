import { describe, expect, it } from "vitest";
import { resolveBuild } from "../../builds/resolve";
import { assets } from "../../service/testing";
import { brokenIn, judge, PATCH, patchOf } from "./testing";

const patched = (patch) => resolveBuild(`master+${PATCH}`, assets, { patchFiles: [patch] });
const altered = (patch) => patched(patch).provenance[1].altersChecks ?? [];
const edited = (...edits) => patchOf("master", edits);
const END = /\n}$/;

describe("a patch alters the checks", () => {
  it.each([
    ["an invariant", "JudgeWalRemoval", "segno >= first", "segno > first"],
    ["an invariant's helper", "SlotIsOwedWal", "!history.reserved", "true"],
    ["a function that an invariant calls", "XLByteToSeg", "return", "return 1 +"],
    ["what a check step looks at", "DescribeNode", "{\n", "{\n  if (MyNode > 9) return;\n"],
    ["an excuse", "ReplicationSlotSave", END, "\n  ExcuseFailure();\n}"],
    ["the history", "ReplicationSlotSave", END, "\n  slotEra.begun = false;\n}"],
    ["a wait that must end", "ShutDownSlotSync", "waitUntil(", "waitForOutside("],
  ])("if it touches %s", (_what, ...edit) => expect(altered(edited(edit))).toEqual([edit[0]]));

  it("if it detaches an invariant from its event", () => {
    const patch = edited(["JudgeOldestSegment", "{\n", "{\n  // Detached.\n"]);
    const detached = patch.text.replace(/(--- new[^]*)@before store \S+/, "$1");
    expect([patch.text, detached].map((text) => altered({ ...patch, text }))).toEqual([
      [],
      ["JudgeOldestSegment"],
    ]);
  });

  it.each([
    ["a lock", "ReplicationSlotsComputeRequiredLSN", "LW_SHARED", "LW_EXCLUSIVE"],
    ["a new field", "ReplicationSlot", END, "\n  saves: number;\n}"],
    ["a message", "ReplicationSlotSave", END, '\n  ereport(LOG, "no failures or delivery");\n}'],
    [
      "an invariant of its own",
      "ReplicationSlotSave",
      END,
      '\n  Mine();\n}\n\n/** @invariant */\nfunction Mine(): void {\n  violation("mine", "No.");\n}',
    ],
  ])("but not by %s", (_what, ...edit) => expect(altered(edited(edit))).toEqual([]));
});

describe("a patch of the first release", () => {
  const added = (body) => ({
    name: PATCH,
    text: `slotlab patch, format 1\ntitle: Old\nbase: master\n\n=== add Old in slot/save.ts\nfunction Old(slot: ReplicationSlot): void {\n${body}\n}\n\n=== end\n`,
  });
  const bodyOf = (patch) =>
    /function Old.*\n([^]*?)\n?^}/m.exec(
      patched(patch)
        .files.map(({ text }) => text)
        .join(""),
    )[1];

  it.each([
    ["  JudgeReservation(slot);\n  slot.dirty = true;", "  slot.dirty = true;"],
    ["  if (slot.dirty)\n    JudgeInvalidation(\n      pass,\n      slot,\n    );", ""],
    ["  if (slot.dirty) {\n    JudgeRowsRetained();\n    NoteFailover(0);\n  }", ""],
    ["  if (Save(slot)) JudgeSlotUse(slot);", "  if (Save(slot)) {}"],
    [
      "  if (slot.dirty) JudgeSlotUse(slot);\n  else Save(slot);",
      "  if (slot.dirty) {}\n  else Save(slot);",
    ],
    ["  // JudgeReservation(slot);", "  // JudgeReservation(slot);"],
  ])("loses the calls in %j", (body, wanted) => expect(bodyOf(added(body))).toBe(wanted));

  it("keeps an excuse of its own, and is marked for it", () => {
    const patch = added("  ExcuseFailure();");
    expect([bodyOf(patch), altered(patch)]).toEqual(["  ExcuseFailure();", ["Old"]]);
  });

  it("is refused at the line that its author wrote", async () => {
    const patch = added("  JudgeReservation(slot);\n  Nothing();");
    await expect(
      judge("title: T\nsteps: [CHECKPOINT]", `master+${PATCH}`, [patch]),
    ).rejects.toMatchObject({
      diagnostics: [{ range: { file: PATCH, line: 8, column: 3 } }],
    });
  });
});

describe("what cannot be judged", () => {
  const script = `title: T
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - CHECKPOINT`;

  it("is a cause that the invariants do not know", async () => {
    const patch = edited(
      [
        "ReplicationSlotInvalidationCause",
        END,
        "\n  RS_INVAL_AGE = 16,\n}\nconst { RS_INVAL_AGE } = ReplicationSlotInvalidationCause;",
      ],
      ["DetermineSlotInvalidationCause", "return RS_INVAL_NONE", "return RS_INVAL_AGE"],
    );
    const result = await judge(script, `master+${PATCH}`, [patch]);
    expect([result.verdict, brokenIn(result)]).toEqual(["incomplete", []]);
    expect(result.scope.join()).toContain("invalidation-justified was not judged");
  });

  it("is an invariant whose function the build lacks", async () => {
    const mine = (event) =>
      `\n}\n\n/**\n * @invariant\n * @after ${event}\n */\nfunction Mine(): void {\n  violation("mine", "No.");\n}`;
    const [present, absent] = await Promise.all(
      ["ReplicationSlotReserveWal", "ReserveWalOfOld"].map((event) =>
        judge(script, `master+${PATCH}`, [edited(["ReplicationSlotSave", END, mine(event)])]),
      ),
    );
    expect([brokenIn(present), absent.verdict]).toEqual([["mine"], "incomplete"]);
    expect(absent.scope.join()).toContain("mine was not judged: this build has no ReserveWalOfOld");
  });
});
