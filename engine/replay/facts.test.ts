import { loadModule } from "libpg-query";
import { beforeAll, expect, test } from "vitest";
import { factsOf, SLOT_COLUMNS } from "./facts";

beforeAll(loadModule);

function outcomeOf(sql, columns, row) {
  const results = [{ node: "primary", session: "main", sql, columns, rows: [row] }];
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
  ["count(DISTINCT restart_lsn) AS n", "n", "1", "2", false],
  ["count(*) AS n", "n", "1", "2", false],
  ["(restart_lsn IS NULL)::int AS gone", "gone", "0", "1", false],
  ["coalesce(restart_lsn, '0/0') AS position", "position", "0/8001E8", "0/7001D8", true],
  ["sum(CASE WHEN restart_lsn < '0/800000' THEN 1 ELSE 0 END) AS n", "n", "0", "1", false],
  ["count(*) AS n_oversized", "n_oversized", "1", "2", false],
  ["restart_lsn IS NULL AS no_lsn", "no_lsn", "t", "f", false],
  ["coalesce(restart_lsn::text, 'none') AS pos", "pos", "none", "0/7001D8", false],
  ["inactive_since AS idle", "idle", "2025-01-01 00:00:00+00", "2026-03-04 05:06:07.89-03:30", true],
  ["inactive_since AS idle", "idle", "2025-01-01 00:00:00+00", null, false],
  ["pg_size_pretty(safe_wal_size) AS room", "room", "9000 bytes", "11 kB", true],
])("SELECT %s: in its column %s, %s and %s agree: %s", (item, column, model, server, agree) => {
  const sql = `SELECT ${item} FROM pg_replication_slots WHERE slot_name = 'rapid' OR xmin IS NULL OR active_pid > 0`;
  const [a, b] = [model, server].map((value) => JSON.stringify(outcomeOf(sql, [column], [value])));
  expect(a === b).toBe(agree);
});

test("a column beside a position keeps its value", () => {
  const sql = "SELECT coalesce(active_pid, 0) AS owner, slot_name FROM pg_replication_slots";
  const outcome = outcomeOf(sql, ["owner", "slot_name"], ["4711", "2"]);
  expect(Object.values(outcome)).toContain("(N,2)");
});
