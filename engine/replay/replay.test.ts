import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { assets } from "../service/testing";
import { Lab } from "./lab";
import { replayIn } from "./replay";
import { onServers, pgBin, whySkipped } from "./testing";
import { buildsBeneath } from "../builds/beneath";

const SAVES_LATER = `slotlab patch, format 1
title: Save the slots late in a checkpoint
evidence: not checked against PostgreSQL
base: master

=== change CheckPointGuts
--- base
function CheckPointGuts(flags: number): void {
  CheckPointReplicationSlots((flags & CHECKPOINT_IS_SHUTDOWN) !== 0);
  CheckPointSnapBuild();
  CheckPointReplicationOrigin();
  CheckPointCLOG();
  CheckPointBuffers();
  ProcessSyncRequests();
}
--- new
function CheckPointGuts(flags: number): void {
  CheckPointReplicationOrigin();
  CheckPointCLOG();
  CheckPointBuffers();
  ProcessSyncRequests();
  CheckPointReplicationSlots((flags & CHECKPOINT_IS_SHUTDOWN) !== 0);
  CheckPointSnapBuild();
}

=== end
`;

const ADVANCE_IN_CHECKPOINT = `
  - SELECT pg_create_physical_replication_slot('s', true)
  - write_wal: 4
  - { hold: checkpointer, at: CheckPointBuffers }
  - { session: c, sql: CHECKPOINT }
  - SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())
  - release: checkpointer`;

test("a build can be mistaken for each one with fewer patches", () => {
  expect(buildsBeneath("18.6")).toEqual([]);
  expect(buildsBeneath("master~x+a+b")).toEqual(["master~x+a", "master~x", "master"]);
  expect(buildsBeneath("tree@HEAD~2+./1.patch+./2.patch")).toEqual([
    "tree@HEAD~2+./1.patch",
    "tree@HEAD~2",
  ]);
});

describe.skipIf(whySkipped)(onServers("replay on a stock server"), () => {
  let lab;
  beforeAll(() => void (lab = new Lab(pgBin)));
  afterAll(() => lab.close());

  const replay = (steps, patch = "") =>
    replayIn(lab, assets, {
      scenario: { name: "t.yaml", text: `steps:${steps}` },
      build: lab.installation.build + patch,
      patchFiles: [{ name: "./later.slotpatch", text: SAVES_LATER }],
    });

  test("a position in a query, and the list of WAL files, mean the same as in the model", async () => {
    const result = await replay(`
  - SELECT pg_create_physical_replication_slot('s', true)
  - write_wal: 2
  - CHECKPOINT
  - SELECT restart_lsn >= '0/800000' AS a, restart_lsn < '0/900000' AS b FROM pg_replication_slots
  - SELECT pg_replication_slot_advance('s', '0/A00000')
  - sql: [CHECKPOINT, CHECKPOINT]
  - SELECT slot_name, name FROM pg_replication_slots, pg_ls_waldir()
  - SELECT slot_name, (SELECT count(*) FROM pg_ls_waldir()) AS files FROM pg_replication_slots`);
    expect(result).toMatchObject({ outcome: "agrees", differences: [] });
    expect(result.real.results[2].rows).toEqual([["t", "t"]]);
  });

  test("it does not pass for a patched one, though only the WAL kept tells them apart", async () => {
    const result = await replay(ADVANCE_IN_CHECKPOINT, "+./later.slotpatch");
    expect(result).toMatchObject({ outcome: "differs", patches: [{ behavesAs: "unpatched" }] });
    expect(result.differences[0].subject).toContain("segments behind");
  });

  test("a run in which the patch makes no difference is inconclusive", async () => {
    const result = await replay(" [CHECKPOINT]", "+./later.slotpatch");
    expect(result).toMatchObject({ outcome: "inconclusive", agrees: false, differences: [] });
    expect(result.notes.join()).toContain("does not tell");
  });

  test("each claim of a check is compared, also where the model fails it", async () => {
    const result = await replay(`${ADVANCE_IN_CHECKPOINT}
  - check: { wal: { oldest_segment: ">= 12" }, slots: { s: { restart_lsn: ">= 0/C00000" } } }`);
    expect(result.compared.filter(({ subject }) => subject.startsWith("check"))).toMatchObject([
      { real: "met", model: "met" },
      { real: "not met", model: "not met" },
    ]);
    expect(result.real.failedChecks).toEqual([
      { scenarioStep: 6, message: "oldest_segment of primary is 8, expected >= 12" },
    ]);
  });

  test("a check that fails only in what no server shows cannot be replayed", async () => {
    await expect(replay(" [CHECKPOINT, { check: { costs: { waits: 99 } } }]")).rejects.toThrow(
      /could not be done.*does not show/,
    );
  });

  test("a hold that the binary cannot offer is no difference", async () => {
    const lacking = vi.spyOn(lab.binary, "entriesOf").mockReturnValue([]);
    await expect(replay(ADVANCE_IN_CHECKPOINT)).rejects.toThrow(
      /could not be done.*CheckPointBuffers (is inlined|has no symbol)/,
    );
    lacking.mockRestore();
  });
});
