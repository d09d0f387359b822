// Replay has run each file of subscriptions/ on a real 18.6, which passed its checks too.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseScenario } from "../../scenario";
import { subscriptionSql } from "../../scenario/sql/subscriptions";
import { engine } from "../../service/testing";

const folder = join(__dirname, "subscriptions");
const scenarioOf = (document) => ({ name: "a.yaml", text: JSON.stringify(document) });
const onSubscriber = (sql) => ({ node: "subscriber", sql });
const create = (conninfo) => `CREATE SUBSCRIPTION sub CONNECTION '${conninfo}' PUBLICATION pub`;
const subscribed = ["CREATE PUBLICATION pub FOR ALL TABLES", onSubscriber(create("host=primary"))];
const pair = { primary: {}, subscriber: {} };

test.each(
  readdirSync(folder).flatMap((name) => [
    [name, "17.12"],
    [name, "master"],
  ]),
)("%s on %s", async (name, build) => {
  const scenario = { name, text: readFileSync(join(folder, name), "utf8") };
  const { verdict, violations, warnings } = await engine.request("run", { scenario, build });
  expect([verdict, violations, warnings]).toEqual(["holds", [], []]);
});

test("a row arrives once in every schedule of its walsender's termination", async () => {
  const terminate =
    "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = 'sub'";
  const steps = [
    ...subscribed,
    { race: { w: ["INSERT INTO t VALUES (1)"], k: [terminate] } },
    onSubscriber("SELECT i FROM t"),
    { check: { rows: [[1]] } },
  ];
  const { verdict, scope } = await engine.request("explore", {
    scenario: scenarioOf({ nodes: pair, steps }),
  });
  expect(verdict).toBe("holds");
  expect(scope.join(" ")).toContain("initial copy of tables is left out");
});

test("a held worker confirms nothing, and a commit that it stands by for waits", async () => {
  const steps = [
    ...subscribed,
    { set: { synchronous_standby_names: "sub" } },
    { hold: "sub", node: "subscriber" },
    "INSERT INTO t VALUES (1)",
    { check: { processes: { main: { state: "blocked" } } } },
    { release: "sub", node: "subscriber" },
    { check: { processes: { main: { state: "idle" } } } },
  ];
  const result = await engine.request("run", { scenario: scenarioOf({ nodes: pair, steps }) });
  expect([result.verdict, result.violations]).toEqual(["holds", []]);
});

const three = { primary: {}, standby: { follows: "primary", port: 5433 }, subscriber: {} };
const statementOf = async (sql, nodes = three) => {
  const { text } = scenarioOf({ nodes, steps: [onSubscriber(sql)] });
  return (await parseScenario(text, "a.yaml")).steps[0].statements[0];
};

test.each([
  ["host=standby", "standby"],
  ["dbname=postgres", "primary"],
  ["host=localhost port = 5433 user=me password=x", "standby"],
  ["postgresql://me@127.0.0.1:5433/postgres", "standby"],
])("the connection %j is to %s", async (conninfo, node) => {
  expect((await statementOf(create(conninfo))).publisher.node).toBe(node);
});

test.each([
  ["port=6000", /nothing says which node.*host=primary or host=standby/],
  ["host=db.example", /nothing says which node/],
  ["service=mine", /does not cover the connection option service/],
])("the connection %j is refused", async (conninfo, message) => {
  await expect(statementOf(create(conninfo))).rejects.toThrow(message);
});

test("a server gets the lab's address, and never the scenario's", async () => {
  const sql = `${create("host=db.example")} WITH (copy_data, slot_name = NONE, connect = off)`;
  expect(subscriptionSql(await statementOf(sql, pair), "host='/a'")).toBe(
    `CREATE SUBSCRIPTION "sub" CONNECTION 'host=''/a''' PUBLICATION "pub" ` +
      "WITH (slot_name = 'none', connect = 'off', copy_data = false)",
  );
  const alter = await statementOf("ALTER SUBSCRIPTION sub CONNECTION $$host=db.example$$", pair);
  expect(subscriptionSql(alter, "host=a")).toBe(`ALTER SUBSCRIPTION "sub" CONNECTION 'host=a'`);
});
