import type { Write } from "../../core/trace";
import { statusesAfter } from "../trace/traced-run";
import { changed, ownReads, type Access, type History } from "./history";

/** A read whose value another process changed while the reader was still at the same task. */
export interface StaleRead {
  read: Access;
  change: Access<Write>;
  /** The reader's own steps after the change, until it reads the variable again or ends the task. */
  blind: number[];
}

export function findStaleReads(history: History): StaleRead[] {
  const { trace, taskStart } = history;
  const found: StaleRead[] = [];
  const fresh = trace.processes.map(() => new Map<number, Access>());
  const stale = trace.processes.map(() => new Map<number, StaleRead>());
  const task = trace.processes.map(() => -1);
  for (let index = 0; index <= history.harm; index++) {
    const step = trace.steps[index];
    const { process } = step;
    if (task[process] !== taskStart[index]) {
      task[process] = taskStart[index];
      fresh[process].clear();
      stale[process].clear();
    }
    for (const of of ownReads(step)) {
      stale[process].delete(of.address);
      fresh[process].set(of.address, { step: index, process, of });
    }
    for (const entry of stale[process].values()) entry.blind.push(index);
    for (const of of step.writes) {
      // What a process has stored itself, it does not go by having read.
      fresh[process].delete(of.address);
      stale[process].delete(of.address);
      const change = { step: index, process, of };
      if (!changed(change)) continue;
      fresh.forEach((reads, reader) => {
        const read = reads.get(of.address);
        if (!read) return;
        reads.delete(of.address);
        const entry = { read, change, blind: [] };
        stale[reader].set(of.address, entry);
        found.push(entry);
      });
    }
  }
  return found.filter((entry) => entry.blind.length > 0 && !isHandshake(history, entry));
}

/** The reader was waiting for the very process that changed the value, so it expected a change. */
function isHandshake({ trace }: History, { read, change }: StaleRead): boolean {
  const status = statusesAfter(trace, change.step - 1)[read.process];
  return status?.state === "blocked" && !status.awaits && status.blockedBy.includes(change.process);
}

/** From 0 to 1: how much of the read's call stack is still there at a later step. */
export function sharedStack({ trace }: History, read: number, later: number): number {
  const [a, b] = [trace.steps[read].stack, trace.steps[later].stack];
  let depth = 0;
  while (depth < a.length && a[depth].function === b[depth]?.function) depth++;
  return depth / Math.max(1, a.length);
}

/** How many more steps the reader took before the change. A race's read is among its last. */
export function stepsBeforeChange({ trace }: History, { read, change }: StaleRead): number {
  return trace.steps.slice(read.step + 1, change.step).filter((s) => s.process === read.process)
    .length;
}
