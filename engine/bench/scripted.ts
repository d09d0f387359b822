import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { median } from "./measure";
import type * as Library from "../node";
import { timeCommand, type Bench, type Figure } from "./against-spin";

const example = "scenarios/new-slot-invalidated/stale-minimum.yaml";

/** Creates the slots, and then advances the first and takes a checkpoint, round after round. */
function scenarioOf(slots: number, rounds: number): string {
  const creations = Array.from(
    { length: slots },
    (_, i) => `  - sql: SELECT pg_create_physical_replication_slot('s${i}', true)\n`,
  );
  const round = `  - write_wal: 1
  - sql: SELECT pg_replication_slot_advance('s0', pg_current_wal_lsn())
  - sql: CHECKPOINT
`;
  return `nodes: { primary: { max_replication_slots: 100 } }\nsteps:\n${creations.join("")}${round.repeat(rounds)}`;
}

/** A request to an engine that is already running, after an edit: the median of several. */
async function warmSeconds(root: string): Promise<number> {
  const library = createRequire(__filename)(join(root, "dist/engine.cjs")) as typeof Library;
  const engine = library.createEngine(library.bundledAssets());
  const text = readFileSync(join(root, example), "utf8");
  const times: number[] = [];
  for (let edit = 0; edit < 15; edit++) {
    const started = performance.now();
    structuredClone(
      await engine.request("run", { scenario: { name: example, text: `${text}# ${edit}\n` } }),
    );
    times.push((performance.now() - started) / 1000);
  }
  return median(times, (time) => time);
}

export async function measureScriptedRuns(bench: Bench): Promise<object> {
  const sized = (slots: number, rounds: number): Figure =>
    timeCommand(bench, `${slots} slots, ${rounds} rounds`, ["run", "-"], scenarioOf(slots, rounds));
  const cold = timeCommand(bench, "stale-minimum, cold", ["run", join(bench.root, example)]);
  const scriptedWarmSeconds = await warmSeconds(bench.root);
  bench.say(`stale-minimum, in a running engine: ${scriptedWarmSeconds.toFixed(3)} s`);
  return {
    scriptedColdSeconds: cold.seconds,
    scriptedWarmSeconds,
    scaling: { base: sized(5, 10), tenTimesSteps: sized(5, 100), tenTimesSlots: sized(50, 10) },
  };
}
