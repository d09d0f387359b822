// What reviewers ask of a patch beyond its verdict, answered from the explorer's by-products.
import { describe, expect, test } from "vitest";
import { exploreProgram } from "../checker/explore/explore";
import { prepare } from "../scenario/prepare";
import { assets, RACE } from "./testing";

async function searchAll(text, on) {
  const { build, program } = await prepare({ ...on, scenario: { name: "t.yaml", text } }, assets);
  return { build, ...exploreProgram(build, program, { all: true, verdictOnly: true }) };
}

describe("the retry in ReplicationSlotReserveWal", () => {
  const loop = assets.patches.find(({ name }) => name === "reserve-retry-loop.slotpatch").text;

  async function withLoop(text) {
    const on = { build: "master+loop", patchFiles: [{ name: "loop", text }] };
    const { build, result } = await searchAll(RACE, on);
    const linesOf = (file) => build.files.find(({ name }) => name === file).text.split("\n");
    const dead = result.unexercised.map(({ file, line }) => linesOf(file)[line - 1].trim());
    return { verdict: result.verdict, retries: !dead.includes("continue;") };
  }

  test("cannot happen under the allocation lock", async () => {
    expect(await withLoop(loop)).toEqual({ verdict: "holds", retries: false });
  });

  test("does happen without it", async () => {
    const patched = loop.indexOf("--- new");
    const unlocked = loop.slice(patched).replace(/^ *LWLock.*AllocationLock.*\n/gm, "");
    expect(await withLoop(loop.slice(0, patched) + unlocked)).toEqual({
      verdict: "violated",
      retries: true,
    });
  });
});

test("no holder of a slot's I/O lock takes the control lock", async () => {
  const text = `
nodes: { primary: { max_slot_wal_keep_size: 1MB } }
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - write_wal: 3
  - race:
      c: [CHECKPOINT]
      a: ["SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())"]
    faults: { save: 1 }
`;
  const { result } = await searchAll(text, {
    build: "master+persist-invalidation+invalidator-waits",
  });
  const { failures, lockOrder } = result;
  const pairs = lockOrder.edges.map(({ held, wanted }) => `${held.lock} -> ${wanted.lock}`);
  const [control, io] = ["ReplicationSlotControlLock", "replication_slots[].io_in_progress_lock"];
  // The invalidator can miss the session's release, as on master. No lock has a part in that.
  expect(failures.map(({ message }) => message)).toEqual([
    expect.stringContaining("nobody is left to wake it"),
  ]);
  expect(pairs).toContain(`${control} -> ${io}`);
  expect(pairs).not.toContain(`${io} -> ${control}`);
  expect(lockOrder.cycles).toEqual([]);
});
