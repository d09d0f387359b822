import { beforeAll, describe, expect, it } from "vitest";
import { PATCH, patchOf } from "../../conformance/verdicts/testing";
import { engine } from "../../service/testing";

// Few operations, so that each review ends by running out of races, long before its time.
const review = (patched, operations, more = {}, onProgress = undefined) =>
  engine.request(
    "review",
    { base: "master", patched, operations, maxSeconds: 250, ...more },
    onProgress,
  );
const reviewEdit = (edit, operations) =>
  review(`master+${PATCH}`, operations, { patchFiles: [patchOf("master", [edit])] });
const invariants = (findings) => findings.map(({ invariant }) => invariant);

describe("a patch that mends the stale minimum", () => {
  const reports = [];
  let result;
  beforeAll(async () => {
    const operations = ["create_physical", "advance_logical"];
    result = await review("master+min-lsn-under-lock", operations, {}, (each) =>
      reports.push(each),
    );
  });

  it("fixes it, introduces nothing, and has all its lines run", () => {
    expect(invariants(result.fixed)).toContain("invalidation-justified");
    expect(result).toMatchObject({ verdict: "clean", introduced: [], open: [] });
    expect(result.coverage).toEqual({ changed: 4, ran: 4, unseen: 0 });
    expect(reports.some(({ fixed }) => fixed.length > 0)).toBe(true);
  });

  it("gives scenarios that fail on the base, and only there", async () => {
    for (const { invariant, scenario: text } of result.fixed) {
      const [base, patched] = await Promise.all(
        [result.base, result.patched].map(({ name: build }) =>
          engine.request("run", { scenario: { name: "found.yaml", text }, build }),
        ),
      );
      expect(invariants(base.violations)).toContain(invariant);
      expect(invariants(patched.violations)).not.toContain(invariant);
    }
  });

  it("is a mail that opens with the result, shows the diff, and has no word of the model's own", async () => {
    const { text } = await engine.request("exportReview", { review: result, format: "mail" });
    expect(text.split("\n").slice(0, 8).join(" ")).toMatch(/fixes .*invalidation-justified/);
    expect(text).toMatch(/\+ +LWLockAcquire\(ReplicationSlotControlLock, LW_EXCLUSIVE/);
    expect(text).not.toMatch(/WalFiles|queued\[|waits on null|undefined/);
  });

  it("is a page in which a patch's subject stays text", async () => {
    const review = { ...result, patches: [{ name: "a.patch", subject: "<script>x</script>" }] };
    const { text } = await engine.request("exportReview", { review, format: "html" });
    expect(text).toMatch(/&(lt|#60);script/);
    expect(text).not.toContain("<script>x");
  });
});

describe("a review says", () => {
  it("that a patch introduces a leaked lock", async () => {
    const edit = ["ReplicationSlotDropPtr", "LWLockRelease(ReplicationSlotAllocationLock);", ""];
    const { verdict, introduced } = await reviewEdit(edit, ["drop_physical"]);
    expect([verdict, invariants(introduced)]).toEqual([
      "introduced",
      expect.arrayContaining(["lock-discipline"]),
    ]);
  });

  it("which outcome differs without harm, and what that costs", async () => {
    const edit = [
      "ReplicationSlotDropPtr",
      /\n}$/,
      '\n  fsync_fname();\n  ereport(LOG, "it is gone");\n}',
    ];
    const { verdict, behaviour, costs } = await reviewEdit(edit, ["drop_physical"]);
    expect(verdict).toBe("clean");
    expect(behaviour).toMatchObject([
      { kind: "log", after: expect.stringContaining("it is gone") },
    ]);
    expect(costs).toContainEqual(expect.objectContaining({ name: "fsyncs", falls: 0 }));
  });

  it("that lines which never ran leave it open", async () => {
    const edit = [
      "ReplicationSlotDropPtr",
      /\n}$/,
      '\n  if (MyNode > 8)\n    ereport(LOG, "never");\n}',
    ];
    const { verdict, open, coverage } = await reviewEdit(edit, ["drop_physical"]);
    expect([verdict, open[0].kind, coverage]).toEqual([
      "open",
      "never-ran",
      { changed: 2, ran: 1, unseen: 0 },
    ]);
  });
});
