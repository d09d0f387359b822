import { expect, test } from "vitest";
import { engine, RACE } from "../../service/testing";

function stepper(text, build) {
  const scenario = { name: "test.yaml", text };
  const schedules = [[]];
  const look = () => engine.request("step", { scenario, build, schedules });
  const named = ({ processes }, name) => processes.find(({ status }) => status.name === name);
  async function take(name, wanted) {
    const { options } = named(await look(), name);
    const option = options.find(({ kind, label }) => kind === wanted || label === wanted);
    expect(option, options.map(({ label }) => label).join()).toBeDefined();
    schedules[0].push(...option.moves);
    return look();
  }
  return { schedules, look, named, take };
}

const LOCKED = RACE.replace(
  "      c:\n",
  "      other: [SELECT pg_create_physical_replication_slot('t')]\n      c:\n",
);

test("a blocked process says who is in its way, and moves again after an undo", async () => {
  const { schedules, look, named, take } = stepper(LOCKED, "master");
  await take("creator", "CreateSlotOnDisk");
  const blocked = named(await take("other", "finish"), "other");
  expect(blocked.reason).toMatch(/ReplicationSlotAllocationLock \(exclusive\).* by creator/);
  expect(blocked.options).toEqual([]);
  schedules[0].pop();
  expect(named(await look(), "other").reason).toBeNull();
});

test("a run made by hand is undecided until it ends, and is kept as a scenario", async () => {
  const { schedules, look, take } = stepper(RACE, "master");
  await take("c", "step");
  await take("c", "step");
  expect((await take("creator", "ReplicationSlotReserveWal")).result.verdict).toBe("incomplete");
  schedules.push([]);
  const { finished, result, scenario } = await look();
  expect([finished, result.verdict]).toEqual([true, "holds"]);
  const again = await engine.request("run", {
    scenario: { name: "kept.yaml", text: scenario },
    build: "master",
  });
  const order = ({ trace }) => trace.steps.map(({ process }) => process);
  expect(order(again)).toEqual(order(result));
});

test("a crash and a failed save can be injected", async () => {
  const text = `title: Faults
steps:
  - sql: SELECT pg_create_physical_replication_slot('s', true)
  - write_wal: 1
  - race:
      a: ["SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())", CHECKPOINT]
    faults: { crash: 1, save: 1 }
`;
  const { schedules, look, take } = stepper(text, "master");
  await take("a", "finish");
  await take("checkpointer", "fault");
  const { result, processes } = await take("checkpointer", "finish");
  expect(result.log.map(({ message }) => message).join()).toMatch(/could not .* file/);
  const crash = processes.flatMap(({ options }) => options).find(({ kind }) => kind === "fault");
  expect(crash.label).toBe("Inject a crash fault on primary");
  schedules[0].push(...crash.moves);
  schedules.push([]);
  const marks = (await look()).result.trace.steps.flatMap(({ marks }) => marks);
  expect(marks.map(({ kind }) => kind)).toContain("reset");
});
