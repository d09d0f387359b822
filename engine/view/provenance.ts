import { memoize } from "../core/collections";
import type { Trace } from "../core/trace";

const changesByAddress = memoize((trace: Trace): Map<number, number[]> => {
  const changes = new Map<number, number[]>();
  trace.steps.forEach(({ writes }, step) => {
    for (const { address, before, value } of writes) {
      if (before === value) continue;
      if (!changes.has(address)) changes.set(address, []);
      changes.get(address)?.push(step);
    }
  });
  return changes;
});

/** The step that last changed a variable before step `before`, or -1. */
export function writerOf(trace: Trace, address: number, before: number): number {
  return (
    changesByAddress(trace)
      .get(address)
      ?.findLast((step) => step < before) ?? -1
  );
}

/** The step that next changes a variable after step `after`, or -1. */
export function nextWriterOf(trace: Trace, address: number, after: number): number {
  return (
    changesByAddress(trace)
      .get(address)
      ?.find((step) => step > after) ?? -1
  );
}
