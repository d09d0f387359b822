import type { Machine } from "../machine/machine";
import type { Reporter } from "../machine/reporter";

/** Hashes each step's log lines and rows, so that states with different pasts stay apart for a `check`. */
export function historyReporter(m: Machine): Partial<Reporter> {
  let hash = 0;
  function remember(...parts: unknown[]): void {
    const text = JSON.stringify([m.process, parts]);
    for (let i = 0; i < text.length; i++)
      hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193) || 1;
  }
  return {
    report: remember,
    row: remember,
    callDone: remember,
    emitError: remember,
    commandEnded: remember,
    digest(): number {
      const digest = hash;
      hash = 0;
      return digest;
    },
  };
}
