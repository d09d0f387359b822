/** SLOTLAB_FUZZ_RUNS and SLOTLAB_FUZZ_SEED make a longer or different run. The timeout only ends a hang. */
export function fuzzSettings(defaultRuns: number) {
  const numRuns = Number(process.env.SLOTLAB_FUZZ_RUNS ?? defaultRuns);
  const seed = Number(process.env.SLOTLAB_FUZZ_SEED ?? 1);
  return { options: { seed, numRuns }, timeout: 300_000 + numRuns * 500 };
}
