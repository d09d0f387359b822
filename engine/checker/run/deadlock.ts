import type { Machine } from "../machine/machine";
import { processName, statusOfAll } from "../machine/status";
import type { ProcessStatus } from "../../core/result";

function waitsForAnother(m: Machine, process: number): boolean {
  const kind = m.model.sites[m.siteOf(process)]?.kind;
  return kind === "lock" || kind === "wait";
}

/** A session that is held between statements keeps nobody waiting, any more than an idle one. */
export function isHeldAtWork(m: Machine, process: number): boolean {
  const { processes } = m.program;
  if (!m.traps.isHeld(process)) return false;
  const isIdle =
    processes[process].role === "session" && m.model.sites[m.siteOf(process)]?.kind === "idle";
  return !isIdle || m.queues.hasWork(process);
}

/**
 * Call it when nothing can move. Describes the processes that wait for something that no held
 * process, session or later step could supply. `freedByRelease` gives those that would move on if
 * the scenario let go of everyone whom it holds.
 */
export function findDeadlock(m: Machine, freedByRelease: () => Set<number>): string | null {
  const processes = m.program.processes.map((_, process) => process);
  if (!processes.some((process) => waitsForAnother(m, process))) return null;
  const statuses = statusOfAll(m);
  const waiting = (process: number): boolean =>
    statuses[process].state === "blocked" && waitsForAnother(m, process);

  // A user may wait for a connection to end. The server's own work must not depend on that.
  const awaitsDisconnection = (process: number, blocker: number): boolean =>
    m.program.processes[process].role === "session" &&
    m.program.processes[blocker].servesConnection === true &&
    statuses[blocker].state === "idle";

  function stuckBut(freed: Set<number>): number[] {
    const mayGoOn = statuses.map(({ state }, process) => {
      if (freed.has(process)) return true;
      if (state === "idle") return m.program.processes[process].role !== "background";
      return state !== "finished" && !waiting(process);
    });
    const isStuck = (process: number): boolean => waiting(process) && !mayGoOn[process];
    for (let changed = true; changed;) {
      changed = false;
      for (const process of processes.filter(isStuck)) {
        const { blockedBy } = statuses[process];
        mayGoOn[process] =
          blockedBy.length > 0 &&
          blockedBy.every((blocker) => mayGoOn[blocker] || awaitsDisconnection(process, blocker));
        changed ||= mayGoOn[process];
      }
    }
    return processes.filter(isStuck);
  }

  if (stuckBut(new Set()).length === 0) return null;
  const freed = [...freedByRelease()].filter(waiting);
  const stuck = stuckBut(new Set(freed));
  return stuck.map((process) => describe(m, process, statuses)).join("; ") || null;
}

function describe(m: Machine, process: number, statuses: ProcessStatus[]): string {
  const { awaits, waitEvent, blockedBy } = statuses[process];
  const site = m.model.sites[m.siteOf(process)];
  const what = awaits ? `for ${awaits.lock} (${awaits.mode})` : `on ${waitEvent ?? "a condition"}`;
  const blockers = blockedBy.map((blocker) => {
    if (blocker === process) return "itself";
    return (
      processName(m, blocker) +
      (statuses[blocker].state === "blocked" ? "" : `, which is ${statuses[blocker].state}`)
    );
  });
  const why =
    blockers.length > 0 ? `blocked by ${blockers.join(" and ")}` : "and nobody is left to wake it";
  return `${processName(m, process)} waits ${what} in ${site.function} (${site.file}:${site.line}), ${why}`;
}
