import { setImmediate, setTimeout } from "node:timers/promises";
import { ReplayError } from "../errors";
import { cpuMilliseconds, sampleProcess, titleOf, type ProcessSample } from "./processes";

export interface Watched {
  /** The servers' processes. */
  pids(): number[];
  debuggers(): number[];
  /** Whether a process that is not asleep was stopped on purpose. */
  isStopped(sample: ProcessSample): boolean;
  /** Changes whenever the lab itself has done something; null while it is in the middle of it. */
  pulse(): number | null;
  /** Processes that were found to go round a loop for ever. `untilQuiet` keeps it up to date. */
  looping: Set<number>;
}

/** A loop that polls has had its chance once it has gone round this often. */
const POLLS = 3;
/** And one that spins, once it has run for this long. CPU time does not depend on the load. */
const SPIN_MS = 30;
/** No step gives one process this much to do, or makes it sleep this often. */
const ENDLESS = { cpuMs: 2000, sleeps: 600 };
const PATIENCE_MS = 120_000;

/** How much each process has done since it was first asked about. */
class Effort {
  private readonly first = new Map<number, { cpuMs: number; sleeps: number }>();

  exceeds({ pid, sleeps }: ProcessSample, limit: { cpuMs: number; sleeps: number }): boolean {
    const cpuMs = cpuMilliseconds(pid);
    const first = this.first.get(pid) ?? { cpuMs, sleeps };
    this.first.set(pid, first);
    return cpuMs - first.cpuMs >= limit.cpuMs || sleeps - first.sleeps >= limit.sleeps;
  }
}

function sampleAll(pids: number[]): Map<number, ProcessSample> {
  const samples = pids.map(sampleProcess);
  return new Map(samples.flatMap((sample) => (sample ? [[sample.pid, sample] as const] : [])));
}

/**
 * Resolves once no watched process can move by itself. Two samples in a row that find a process
 * asleep, with the same count of sleeps, prove that it slept all the time between them; so if that
 * is true of all, there was an instant with nobody running and no wake-up on its way. A process that
 * polls or spins counts once it has gone round its loop while all others slept.
 */
export async function untilQuiet(watched: Watched, signal: AbortSignal): Promise<void> {
  const { looping } = watched;
  const deadline = Date.now() + PATIENCE_MS;
  const pollers = new Set<number>();
  const overall = new Effort();
  let sinceBaseline = new Effort();
  let baseline = new Map<number, ProcessSample>();
  let pulse: number | null = null;
  for (let pause = 1; ;) {
    signal.throwIfAborted();
    const debuggers = watched.debuggers();
    const samples = sampleAll([...watched.pids(), ...debuggers]);
    let moved = pulse === null || watched.pulse() !== pulse || samples.size !== baseline.size;
    let restless: number | null = null;
    const asleep: number[] = [];
    for (const sample of samples.values()) {
      const { pid, sleeps, state } = sample;
      const before = baseline.get(pid);
      if (sample.napping) pollers.add(pid);
      else if (state !== "R" && pollers.delete(pid)) moved = true;
      const unchanged = sleeps === before?.sleeps && state === before.state;
      if (before !== undefined && pollers.has(pid)) {
        if (!sample.napping || sleeps < before.sleeps + POLLS) restless = pid;
      } else if (unchanged && (state === "S" || watched.isStopped(sample))) {
        asleep.push(pid);
      } else if (looping.has(pid)) {
        if (!sinceBaseline.exceeds(sample, { cpuMs: SPIN_MS, sleeps: POLLS })) restless = pid;
      } else {
        [moved, restless] = [true, pid];
        if (before && !debuggers.includes(pid) && overall.exceeds(sample, ENDLESS))
          looping.add(pid);
      }
    }
    if (!moved && restless === null) return asleep.forEach((pid) => looping.delete(pid));
    if (Date.now() > deadline) {
      const who = restless === null ? "a process" : `"${titleOf(restless)}"`;
      throw new ReplayError(`the servers did not come to rest: ${who} keeps running`);
    }
    if (moved) [baseline, pulse, sinceBaseline] = [samples, watched.pulse(), new Effort()];
    // The confirming sample must come quickly, or it never falls between two beats of a short timer.
    const running = [...samples.values()].some(({ state }) => state === "R" || state === "D");
    pause = running || !moved ? Math.min(pause + 2, 20) : 1;
    await setTimeout(pause);
    // Lets what has arrived on the lab's own sockets be read before the next sample.
    await setImmediate();
  }
}

/** Resolves once a sleeping process has been woken by its own timer, or has gone. */
export async function untilNextWakeUp(pid: number, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  const sleeps = sampleProcess(pid)?.sleeps;
  while (sleeps !== undefined && sampleProcess(pid)?.sleeps === sleeps && Date.now() < deadline)
    await setTimeout(20, undefined, { signal });
}
