import { expect, test } from "vitest";
import { factsOf, SLOT_COLUMNS } from "./facts";

function outcomeOf(sql, column, value) {
  const results = [{ node: "primary", session: "main", sql, columns: [column], rows: [[value]] }];
  const nodes = { primary: { state: "down" } };
  return factsOf({ results, nodes, log: [], processes: [], holds: [] }, SLOT_COLUMNS).outcome;
}

// prettier-ignore
test.each([
  ["restart_lsn AS position", "position", "0/8001E8", "0/7001D8", true],
  ["restart_lsn AS synced", "synced", "0/8001E8", "0/7001D8", true],
  ["max(restart_lsn)", "max", "0/8001E8", "0/7001D8", true],
  ["ACTIVE_PID owner", "owner", "21001", "4711", true],
  ["catalog_xmin AS horizon", "horizon", "753", "760", true],
  ["restart_lsn IS NULL AS unset", "unset", "t", "f", false],
  ["active_pid AS owner", "owner", "21001", null, false],
  ["count(restart_lsn)", "count", "1", "2", false],
  ["count(*) AS slots", "slots", "1", "2", false],
])("SELECT %s: in its column %s, %s and %s agree: %s", (item, column, model, server, agree) => {
  const sql = `SELECT ${item} FROM pg_replication_slots`;
  const [a, b] = [model, server].map((value) => JSON.stringify(outcomeOf(sql, column, value)));
  expect(a === b).toBe(agree);
});
