// Scripts that take one limit at a tenth and in full.
import { LIMITS } from "../scenario/limits";
import { timeCommand, type Bench, type Figure } from "./against-spin";

function script(count: number, step: (n: number) => string, settings: string = ""): string {
  const steps = Array.from({ length: count }, (_, n) => `  - ${step(n)}\n`);
  return `nodes: { primary: { ${settings} } }\nsteps:\n${steps.join("")}`;
}

const SCRIPTS: Record<string, [most: number, text: (count: number) => string]> = {
  checkpoints: [LIMITS.steps, (count): string => script(count, () => "CHECKPOINT")],
  inserts: [LIMITS.steps, (count): string => script(count, (n) => `INSERT INTO t VALUES (${n})`)],
  slots: [
    LIMITS.slots,
    (count): string =>
      script(
        count,
        (n) => `SELECT pg_create_physical_replication_slot('s${n}', true)`,
        `max_replication_slots: ${count}`,
      ),
  ],
  segments: [LIMITS.walSegments, (count): string => script(count, () => "write_wal: 1")],
};

export function measureLimits(bench: Bench): object {
  const sizes = Object.entries(SCRIPTS).map(([name, [most, text]]): [string, Figure[]] => [
    name,
    [Math.ceil(most / 10), most].map((count) =>
      timeCommand(bench, `${count} ${name}`, ["run", "-"], text(count)),
    ),
  ]);
  return { limits: Object.fromEntries(sizes) };
}
