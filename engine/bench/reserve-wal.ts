import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Build } from "../core/build";
import type { Call, Program } from "../core/program";
import { standaloneBuild, standaloneRace } from "../builds/standalone";

export type Size = "small" | "large";

export const reserveWal = {
  small: {
    promela: "reserve-wal-small.pml",
    states: 33_132,
    creators: 1,
    segments: 2,
    checkpoints: 1,
  },
  large: {
    promela: "reserve-wal.pml",
    states: 3_354_572,
    creators: 2,
    segments: 3,
    checkpoints: 2,
  },
} as const;

export function modelPath(root: string, name: string): string {
  return join(root, "engine/bench/models", name);
}

export function loadReserveWal(root: string, size: Size): { build: Build; program: Program } {
  const { creators, segments, checkpoints } = reserveWal[size];
  const name = "reserve-wal.ts";
  const entries: Call[] = [
    { function: "Advancer", args: [] },
    ...Array.from({ length: creators }, (_, i) => ({ function: "Creator", args: [i + 1] })),
    { function: "Writer", args: [segments] },
    { function: "Checkpointer", args: [checkpoints] },
  ];
  return {
    build: standaloneBuild({ name, text: readFileSync(modelPath(root, name), "utf8") }),
    program: standaloneRace(entries, {
      capacities: { SLOTS: creators + 1 },
      initialize: { function: "Initialize", args: [] },
    }),
  };
}
