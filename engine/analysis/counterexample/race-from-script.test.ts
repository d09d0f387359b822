import { expect, test } from "vitest";
import { scenarioDocument } from "../../scenario/print";
import { raceFromScript } from "./race-from-script";
import { parse } from "../../scenario/testing";

async function stepsOf(steps) {
  const { text } = raceFromScript(await parse(JSON.stringify({ steps })));
  return scenarioDocument(await parse(text)).steps;
}

const CREATE = "SELECT pg_create_physical_replication_slot('p', true)";
const DROP = "SELECT pg_drop_replication_slot('p')";
const HOLD = { hold: "checkpointer", at: "KeepLogSeg" };
const CHECKPOINT = { session: "c", sql: "CHECKPOINT" };

test("what runs while a process is held races, and the rest stays a script", async () => {
  const check = { check: { slots: { p: "absent" } } };
  const release = { release: "checkpointer" };
  expect(
    await stepsOf([CREATE, HOLD, CHECKPOINT, { write_wal: 1 }, DROP, release, "SELECT 1", check]),
  ).toEqual([CREATE, { race: { c: ["CHECKPOINT"], main: [{ write_wal: 1 }, DROP] } }, "SELECT 1"]);
});

test("a crash that ends the holds may come anywhere", async () => {
  expect(await stepsOf([HOLD, CHECKPOINT, CREATE, { crash: "primary" }, DROP])).toEqual([
    { race: { c: ["CHECKPOINT"], main: [CREATE] }, faults: { crash: 1 } },
    DROP,
  ]);
});

test("a wait at an injection point is a hold, and an error there stays", async () => {
  const call = (verb, ...args) => `SELECT injection_points_${verb}('${args.join("', '")}')`;
  const [failing, point] = [call("attach", "slot-timeout-inval", "error"), "create-restart-point"];
  expect(
    await stepsOf([
      failing,
      call("attach", point, "wait"),
      CHECKPOINT,
      { sql: [CREATE, call("wakeup", point)] },
      call("detach", point),
    ]),
  ).toEqual([failing, { race: { c: ["CHECKPOINT"], main: [CREATE] } }]);
});

test("without holds, sessions race from where they start to alternate", async () => {
  expect(await stepsOf([CREATE, CHECKPOINT, DROP])).toEqual([
    CREATE,
    { race: { c: ["CHECKPOINT"], main: [DROP] } },
  ]);
});

test("a schedule gives its race back", async () => {
  const race = { race: { c: ["CHECKPOINT"] } };
  expect(await stepsOf([{ schedule: [{ move: "c" }] }, race])).toEqual([race]);
});

test.each([
  [[CREATE, DROP], "nothing in this script races"],
  [[{ race: { c: ["CHECKPOINT"] } }], "has a race already"],
])("%j is refused", (steps, message) => expect(stepsOf(steps)).rejects.toThrow(message));
