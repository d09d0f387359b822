import { describe, expect, it } from "vitest";
import { judge } from "../../conformance/verdicts/testing";
import { engine } from "../../service/testing";

const NAME = "./reaper.slotpatch";
const BUILD = `master+${NAME}`;
const added = (declarations) => ({
  name: NAME,
  text: `slotlab patch, format 1\ntitle: A reaper\nbase: master\n\n${Object.entries(declarations)
    .map(([name, text]) => `=== add ${name} in slot/view.ts\n${text}\n\n`)
    .join("")}=== end\n`,
});
const PATCH = added({
  reap_limit: `/**
 * How many slots are too many.
 * @guc reap_limit integer sighup max=9
 */
let reap_limit = 0;`,
  pg_count_slots: `/**
 * Counts the slots.
 * @sql pg_count_slots(only_logical boolean = false) -> integer
 */
function pg_count_slots(only_logical: boolean): number {
  let count = 0;
  for (const s of replication_slots) if (s.in_use && (SlotIsLogical(s) || !only_logical)) count++;
  return count;
}`,
  ReaperMain: `/** @process reaper kind=B_BG_WORKER naps=B_BG_WORKER */
function ReaperMain(): void {
  BackgroundWorkerStart();
  for (;;) {
    BackgroundWorkerNap("Extension:Reaper");
    if (reap_limit > 0 && pg_count_slots(false) > reap_limit) ereport(LOG, "too many slots");
  }
}`,
});
const CREATE = (name) => `SELECT pg_create_physical_replication_slot('${name}')`;
const scenario = (...steps) =>
  JSON.stringify({ steps: [CREATE("a"), CREATE("b"), ...steps] }, null, 1);

describe("what a patch declares", () => {
  it("is a function with its argument", async () => {
    const text = scenario("SELECT pg_count_slots(), pg_count_slots(only_logical => true)");
    expect((await judge(text, BUILD, [PATCH])).results.at(-1).rows).toEqual([["2", "0"]]);
  });

  it("is a process that can be held, and a setting whose reload it races with", async () => {
    const quiet = { check: { no_log: "too many slots" } };
    const race = { race: { admin: [{ set: { reap_limit: 1 } }] } };
    const verdicts = [scenario(race, quiet), scenario({ hold: "reaper" }, race, quiet)].map(
      async (text) => (await judge(text, BUILD, [PATCH])).verdict,
    );
    expect(await Promise.all(verdicts)).toEqual(["violated", "holds"]);
  });

  it("fails as on a server in a build beside it, and is bad input in none", async () => {
    const text = scenario("SHOW reap_limit");
    expect((await judge(text, "master", [PATCH])).results.at(-1).error.message).toBe(
      'unrecognized configuration parameter "reap_limit"',
    );
    await expect(judge(text, "master")).rejects.toThrow(/reap_limit/);
  });

  it.each([
    ["  - SELECT pg_count", "pg_count_slots"],
    ["  - set: { reap_", "reap_limit"],
    ["  - hold: rea", "reaper"],
  ])("is completed after %j", async (line, label) => {
    const scenario = { name: "s.yaml", text: `compare: [${BUILD}]\nsteps:\n${line}` };
    const place = { line: 3, column: line.length + 1 };
    const found = await engine.request("complete", { scenario, patchFiles: [PATCH], ...place });
    expect(found.map((each) => each.label)).toContain(label);
  });

  it("is refused at the tag that is wrong", async () => {
    const patch = added({ n: "/** @guc n integer sometimes */\nlet n = 0;" });
    await expect(judge(scenario(), BUILD, [patch])).rejects.toMatchObject({
      diagnostics: [{ range: { file: NAME, line: 6 } }],
    });
  });
});
