import { describe, expect, it } from "vitest";
import { parse } from "../testing";

const SCRIPT = `compare: [master, master+fix]
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - { session: bad, sql: "SELECT pg_drop_replication_slot('gone')" }
  - { session: stuck, sql: CHECKPOINT }
  - SELECT * FROM pg_logical_slot_get_changes('s', NULL, NULL)
`;

const lineage = (name, ...required) => ({
  name,
  base: /^[\w.]+/.exec(name)[0],
  provenance: required.map((patch) => ({ kind: "patch", name: patch })),
});

function observations(steps) {
  const result = ({ node, session, statements: [{ text, range }] }, rest) => ({
    node,
    session,
    sql: text,
    range,
    rows: [],
    error: null,
    ...rest,
  });
  const line = (node, process, message, detail) => ({
    node,
    process,
    level: "LOG",
    message,
    detail,
  });
  const process = (name, rest) => ({
    node: "primary",
    name,
    state: "held",
    waitEvent: null,
    blockedBy: [],
    holds: [],
    ...rest,
  });
  return {
    results: [
      result(steps[0], {
        error: { code: "42704", message: 'replication slot "gone" does not exist' },
      }),
      result(steps[2], {
        rows: [
          ["0/10", "t", "table public.t: INSERT: i[integer]:7"],
          ["0/20", null, "COMMIT"],
        ],
      }),
    ],
    log: [
      line("primary", "checkpointer", "terminating process 12", "Too far behind."),
      line("standby", "startup", "invalidating slot"),
    ],
    nodes: {
      primary: {
        state: "primary",
        oldest_segment: 3,
        slots: [{ slot_name: "s", active: false, restart_lsn: "0/0100000A", plugin: null }],
      },
      standby: { state: "down", slots: [] },
    },
    processes: [
      process("checkpointer", { holds: [{ lock: "ReplicationSlotControlLock" }] }),
      process("stuck", { state: "blocked", waitEvent: "IPC:CheckpointDone", blockedBy: [0] }),
    ],
    costs: { fsyncs: 4 },
  };
}

async function judged(check, build = "master") {
  const { steps } = await parse(`${SCRIPT}  - check: ${check}\n`);
  return steps[3].forBuild(lineage(build)).judge(observations(steps));
}

describe("a check", () => {
  it.each([
    `{ rows: [[0/10, true, "*:7"], ["> 0/F", null, COMMIT]] }`,
    "{ row_count: 2, sqlstate: none, decoded: [7] }",
    "{ session: bad, sqlstate: 42704, error: slot * does not }",
    "{ slots: { s: { active: off, restart_lsn: 0/100000A, plugin: null }, gone: absent } }",
    "{ slots: { s: { restart_lsn: not null } }, wal: { oldest_segment: '>= 3' } }",
    "\n      log:\n        - checkpointer LOG:  terminating process *\n        - checkpointer DETAIL: Too far\n        - { process: startup, node: standby }",
    "{ no_log: invalidating }\n    node: primary",
    "{ state: down, slots: { s: absent } }\n    node: standby",
    "{ processes: { stuck: { wait_event: CheckpointDone, blocked_by: checkpointer, holds: [] }, checkpointer: { holds: ReplicationSlotControlLock } } }",
    "{ costs: { fsyncs: < 5, round trips: 0 } }",
  ])("passes: %s", async (check) => {
    expect(await judged(check)).toEqual([]);
  });

  it.each([
    ["{ rows: [] }", "returned [[0/10, t,"],
    ["{ rows: [0/10, 0/20] }", "expected [[0/10], [0/20]]"],
    ["{ decoded: [7, 8] }", "decoded [7], expected [7, 8]"],
    ["{ sqlstate: 55000 }", "succeeded, expected the error 55000"],
    ["{ session: bad, rows: [] }", "failed with 42704"],
    ["{ session: bad, sqlstate: 55000 }", "expected 55000"],
    ["{ session: bad, error: is active }", 'expected "is active"'],
    ["{ session: stuck, sqlstate: none }", '"CHECKPOINT" has not finished'],
    ["{ slots: { s: absent } }", "exists"],
    ["{ slots: { gone: { active: false } } }", 'there is no slot "gone"'],
    ["{ slots: { s: { active: true } } }", 'active of slot "s" on primary is false, expected true'],
    ["{ slots: { s: { plugin: '*' } } }", "is null"],
    ["{ log: [invalidating, terminating] }", "but not after: startup LOG: invalidating slot"],
    ["{ log: [terminating, terminating] }", "but not after"],
    ["{ log: { message: invalidating, level: ERROR } }", "no line like"],
    ["{ no_log: Too far }", "should not"],
    ["{ processes: { stuck: { blocked_by: [] } } }", "stuck waits for [checkpointer]"],
    ["{ processes: { checkpointer: { holds: [] } } }", "holds [ReplicationSlotControlLock]"],
    ["{ costs: { fsync: < 5 } }", 'the nearest is "fsyncs"'],
  ])("fails: %s", async (check, words) => {
    expect(await judged(check)).toEqual([expect.stringContaining(words)]);
  });

  it("adds the first part that names the build", async () => {
    const check = `{ per_build: { otherwise: { row_count: 1 }, "master+fix, 17.*": { row_count: 3 }, 17.10: { row_count: 4 }, 18.0: {} } }`;
    const wanted = async (build) =>
      (await judged(check, build)).map((fault) => fault.at(-1)).join();
    expect(await Promise.all(["master", "master+fix", "17.10", "18.0"].map(wanted))).toEqual([
      "1",
      "3",
      "3",
      "",
    ]);
  });

  it.each([
    [lineage("master+./comment.slotpatch"), 1],
    [lineage("master~change+other"), 1],
    [lineage("master+fix+other"), 2],
    [lineage("master+other+fix"), 2],
    [lineage("master+needs-fix", "fix", "needs-fix"), 2],
    [{ ...lineage("18.7"), base: "18.6" }, 3],
    [{ ...lineage("tree+./a.patch"), base: "18.6", tree: { version: "18.6" } }, 3],
    [{ ...lineage("tree@abc"), base: "master", tree: { version: "20devel" } }, null],
    [lineage("18.5"), null],
  ])("gives $name the part of its nearest named base", async (build, wanted) => {
    const check = `{ per_build: { master: { row_count: 1 }, "18.6": { row_count: 3 }, otherwise: { row_count: 2 } } }`;
    const step = (await parse(`${SCRIPT}  - check: ${check}`)).steps[3];
    expect(step.partsFor(build)[1]?.expected.row_count ?? null).toBe(wanted);
    expect(step.isMeantFor(build)).toBe(wanted !== null);
  });

  it("says what it reads", async () => {
    const { steps } = await parse(
      `${SCRIPT}  - check: { state: primary, per_build: { master: { log: "LOG:  a*b", row_count: 1 } } }`,
    );
    expect(
      ["master", "18.6"].map((build) => steps[3].forBuild(lineage(build)).reads),
    ).toMatchObject([
      { nodes: true, logWords: [["LOG: a", "b"]], statements: [{ line: 6 }] },
      { nodes: true, processes: false, logWords: [], statements: [] },
    ]);
  });
});
