import { describe, expect, test } from "vitest";
import { judge } from "../../conformance/cases/testing";

const CREATE = "- sql: SELECT pg_create_physical_replication_slot('p', true)";
const DROP = `["SELECT pg_drop_replication_slot('p')"]`;
const explore = (...steps) =>
  judge(`steps:\n${[CREATE, ...steps].map((step) => `  ${step}\n`).join("")}`, "master");

test.each([
  [
    "a misspelt slot",
    [`- race: { a: ["SELECT pg_drop_replication_slot('q')"], c: [CHECKPOINT] }`],
    /Succeeds in no schedule: a: .*"q" does not exist/,
  ],
  [
    "a fault with no place",
    ["- { race: { c: [CHECKPOINT] }, faults: { save: 1 } }"],
    /has a place for a save fault/,
  ],
  [
    "a held checkpointer",
    ["- hold: checkpointer", `- race: { a: ${DROP}, c: [CHECKPOINT] }`],
    /checkpointer is held/,
  ],
])("%s is named beside the verdict", async (_, steps, remark) => {
  expect((await explore(...steps)).scope.join("\n")).toMatch(remark);
});

test("errors that only some schedules raise are listed", async () => {
  const { verdict, scope } = await explore(`- race: { a: ${DROP}, b: ${DROP} }`);
  expect(verdict).toBe("holds");
  expect(scope.slice(1).map((line) => line.replace(/\(.*\)|\d+/g, "").trim())).toEqual(
    ["a", "b"].flatMap((lane) => [
      `Some schedules raise an error in ${lane} : replication slot "p" does not exist.`,
      `Some schedules raise an error in ${lane} : replication slot "p" is active for PID .`,
    ]),
  );
});

test("a race in which no statement ever succeeds judges nothing", async () => {
  const { verdict, invariants } = await explore(
    `- race: { a: ["SELECT pg_drop_replication_slot('q')"], w: [write_wal: 1] }`,
  );
  expect(verdict).toBe("incomplete");
  for (const { reason } of invariants) expect(reason).toMatch(/^Nothing was judged/);
});

test.each([
  ["a script", []],
  ["what follows a race", [`- race: { a: ${DROP} }`]],
])("%s is incomplete if a statement never starts", async (_, race) => {
  const { verdict, scope } = await explore(
    ...race,
    "- hold: checkpointer",
    "- sql: [CHECKPOINT, SELECT pg_switch_wal()]",
  );
  expect(verdict).toBe("incomplete");
  expect(scope.join()).toMatch(/never starts, since "CHECKPOINT" does not return/);
});

test("a point that only some schedules reach counts as reached", async () => {
  const fail = "- { fail: b, at: ReplicationSlotDropAcquired }";
  expect((await explore(fail, `- race: { a: ${DROP}, b: ${DROP} }`)).verdict).toBe("holds");
});

test("a fail step that no schedule reaches leaves the verdict open", async () => {
  const fail = "- { fail: b, at: ReplicationSlotReserveWal }";
  const { verdict, scope } = await explore(fail, `- race: { a: ${DROP}, b: ${DROP} }`);
  expect(verdict).toBe("incomplete");
  expect(scope.join()).toMatch(/The fail on line \d+ did nothing: b never reached/);
});

test("a fail step that has not fired excuses no other failure", async () => {
  const { violations } = await explore(
    "- { fail: b, at: ReplicationSlotReserveWal, optional: true }",
    "- write_wal: 2",
    `- race: { b: ["SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())"], c: [CHECKPOINT] }`,
    "- sql: [CHECKPOINT, CHECKPOINT]",
  );
  expect(violations.map(({ invariant }) => invariant)).toEqual(["resources-freed"]);
});

test("a check of costs after a race cannot hold", async () => {
  const { verdict } = await explore(
    `- race: { a: ${DROP}, b: ${DROP} }`,
    '- check: { costs: { waits: ">= 0" } }',
  );
  expect(verdict).toBe("incomplete");
});

test("a hold on an idle session hides no lost wake-up", async () => {
  const { violations } = await explore(
    "- set: { max_slot_wal_keep_size: 1MB }",
    "- write_wal: 4",
    "- { connect: receiver, slot: p }",
    "- { session: x, sql: SELECT pg_current_wal_lsn() }",
    "- hold: x",
    "- race: { c: [CHECKPOINT], d: [disconnect: receiver] }",
  );
  expect(violations.map(({ invariant }) => invariant)).toEqual(["no-deadlock"]);
});

describe("a held process excuses only those that wait for it", () => {
  const ADVANCE = "SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())";
  const DUE = ["- set: { max_slot_wal_keep_size: 1MB }", "- write_wal: 4"];

  test("one at other work hides no hang", async () => {
    const { violations } = await explore(
      ...DUE,
      "- { hold: x, at: RequestXLogSwitch }",
      "- { session: x, sql: SELECT pg_switch_wal() }",
      `- race: { a: ["${ADVANCE}"], c: [CHECKPOINT] }`,
    );
    expect(violations.map(({ invariant }) => invariant)).toEqual(["no-deadlock"]);
  });

  test("one that has released the slot, and has yet to wake the sleeper, is waited for", async () => {
    const { verdict, processes } = await explore(
      ...DUE,
      "- { hold: a, at: pg_physical_replication_slot_advance }",
      `- { session: a, sql: "${ADVANCE}" }`,
      "- { session: c, sql: CHECKPOINT }",
      "- { hold: a, at: [ReplicationSlotRelease, ConditionVariableBroadcast] }",
    );
    expect(processes.find(({ name }) => name === "checkpointer").state).toBe("blocked");
    expect(verdict).toBe("holds");
  });
});
