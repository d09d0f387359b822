import { join } from "node:path";
import { loadAssets } from "../cli/assets";
import { InputError } from "../core/diagnostics";
import type { RunResult } from "../core/result";
import type { ScenarioInput } from "./protocol";
import { createEngine } from "./server";

export const root = join(__dirname, "../..");
export const assets = loadAssets(root);
export const engine = createEngine(assets);

/** Loses the new slot's WAL where reservation takes no lock. A small search. */
export const RACE = `title: A slot is created during a checkpoint
compare: [master~reserve-wal-lock, master]
steps:
  - race:
      creator:
        - SELECT pg_create_physical_replication_slot('s', true)
      c:
        - write_wal: 2
        - CHECKPOINT
`;

/** Loses the new slot on master, and keeps it with the library's patch. */
export const SCRIPT = `title: A stale minimum
compare: [master, master+min-lsn-under-lock]
steps:
  - sql: SELECT pg_create_logical_replication_slot('old', 'test_decoding')
  - write_wal: 3
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('old', pg_current_wal_lsn())
  - hold: advancer
    at: [FreeDecodingContext, XLogSetReplicationSlotMinimumLSN]
  - sql: SELECT pg_replication_slot_advance('old', pg_current_wal_lsn())
    session: advancer
  - sql: SELECT pg_create_physical_replication_slot('s', true)
    session: creator
  - release: advancer
  - sql: CHECKPOINT
  - sql: SELECT slot_name, wal_status FROM pg_replication_slots
expect: { master: invalidation-justified, master+min-lsn-under-lock: holds }
`;

/** Each build's result, as the app would hand them to an export. */
export async function evidenceOf(text: string): Promise<ScenarioInput & { results: RunResult[] }> {
  const scenario = { name: "private/folder/test.yaml", text };
  const { summary, diagnostics } = await engine.request("diagnose", { scenario });
  if (!summary) throw new InputError(diagnostics);
  const method = summary.races ? "explore" : "run";
  const results = await Promise.all(
    summary.compare.map((build) => engine.request(method, { scenario, build })),
  );
  return { scenario, results };
}
