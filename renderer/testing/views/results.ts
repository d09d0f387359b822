import { engine } from "../../../engine/service/testing";

/** The props of ResultView for a scenario's text, from the real engine. */
export async function resultsOf(method: "run" | "explore", text: string, builds: string[]) {
  const scenario = { name: "test.yaml", text };
  const results = [];
  for (const build of builds) results.push(await engine.request(method, { scenario, build }));
  if (method === "run") return { results };
  return { results, sameSchedule: await engine.request("sameSchedule", { scenario, results }) };
}

/** A slot that is checkpointed and advanced, round after round, for this many statements. */
export function longScenario(statements: number) {
  const round = [
    "  - CHECKPOINT",
    "  - SELECT pg_log_standby_snapshot()",
    "  - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())",
  ];
  const rest = Array.from({ length: statements }, (_, n) => round[n % round.length]);
  const first = "  - SELECT pg_create_physical_replication_slot('p', true)";
  return ["title: Rounds", "steps:", first, ...rest].join("\n");
}
