import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Of a whole process. */
export interface Measurement {
  seconds: number;
  megabytes: number;
  output: string;
}

export const GNU_TIME = "/usr/bin/time";

/** Runs a command in `folder`, where it leaves a scratch file. */
export function measure(folder: string, command: string[], input?: string): Measurement {
  const usage = join(folder, "usage");
  const started = performance.now();
  const { stdout, stderr, status, error } = spawnSync(
    GNU_TIME,
    ["-q", "-f", "%M", "-o", usage, ...command],
    {
      cwd: folder,
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  const seconds = (performance.now() - started) / 1000;
  // Status 1 is the lab's answer "violated".
  if (status !== 0 && !(status === 1 && stdout))
    throw new Error(`${command.join(" ")} failed: ${error?.message ?? stderr}`);
  return { seconds, megabytes: Number(readFileSync(usage, "utf8")) / 1024, output: stdout };
}

export function lowest<T>(items: T[], value: (item: T) => number): T {
  return items.reduce((best, item) => (value(item) < value(best) ? item : best));
}

/** The middle one; of an even number, the higher. */
export function median<T>(items: T[], value: (item: T) => number): T {
  return items.toSorted((a, b) => value(a) - value(b))[items.length >> 1];
}
