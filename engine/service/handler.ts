import * as z from "zod";
import type { RunResult } from "../core/result";

export type { Context, Handler } from "./handler-types";

export const noParams = z.strictObject({});
export const sourceFile = z.object({ name: z.string(), text: z.string() });
export const patchFiles = z.array(sourceFile).optional();
export const scenarioInput = z.object({
  scenario: sourceFile,
  patchFiles,
  beside: z.array(z.string()).optional(),
});
export const buildInput = z.object({ build: z.string(), patchFiles });
export const searchLimits = {
  maxStates: z.int().positive().optional(),
  maxSeconds: z.number().positive().optional(),
  maxMegabytes: z.number().positive().optional(),
  seed: z.int().optional(),
};
export const shard = z
  .object({ index: z.int().positive(), count: z.int().positive() })
  .refine(({ index, count }) => index <= count)
  .optional();
export const runParams = scenarioInput.extend({ build: z.string().optional() });
/** Results are the engine's own, or passed the importer, and are too large to check each time. */
export const resultsInput = scenarioInput.extend({
  results: z
    .array(z.custom<RunResult>((value) => Array.isArray((value as RunResult | null)?.trace?.steps)))
    .min(1),
});

const move = z.object({
  process: z.int().nonnegative(),
  to: z.object({ name: z.string(), after: z.boolean() }).nullable(),
  hit: z.int().positive(),
  steps: z.int().nonnegative().nullable(),
  choice: z.int().nonnegative(),
});
/** The moves of each race. */
export const schedules = z.array(z.array(move));
