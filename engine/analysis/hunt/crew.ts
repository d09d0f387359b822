import type { Workers } from "../../core/assets";
import type { Build } from "../../core/build";

/** What a worker is made from. Apart from the builds' functions, it is plain data. */
export interface Setup {
  role: "hunt" | "review";
  builds: Build[];
}

export type JobMessage =
  | { setup: Omit<Setup, "builds"> & { builds: Omit<Build, "origin">[] } }
  | { method: string; args: unknown[] };

type Method = (...args: never[]) => Promise<unknown>;

/** Calls a method of a worker, which may be in another thread. */
export type Ask<Worker> = <Name extends keyof Worker & string>(
  method: Name,
  ...args: Worker[Name] extends Method ? Parameters<Worker[Name]> : never
) => Worker[Name] extends Method ? ReturnType<Worker[Name]> : never;

export type Job<Worker> = (ask: Ask<Worker>) => Promise<void>;

export interface Shift<Worker> {
  setup: Setup;
  workers: Workers | undefined;
  /** For a host that has no threads. */
  inThisThread(): Worker;
  /** Null if there is nothing to do until a running job has ended. */
  next(): Job<Worker> | null;
  /** After each job, and several times a second while threads work. Returns whether to go on. */
  onTick(): boolean;
}

const TICK_MILLISECONDS = 250;

/** Gives each worker one job after another, until none is left or `onTick` ends it. */
export async function work<Worker>(shift: Shift<Worker>): Promise<void> {
  const { workers, setup } = shift;
  const threads = Array.from({ length: workers?.count ?? 0 }, () => workers!.start());
  try {
    const builds = setup.builds.map(({ origin: _origin, ...data }) => data);
    const started = await Promise.allSettled(
      threads.map((thread) => thread.ask({ setup: { ...setup, builds } })),
    );
    const remote = threads
      .filter((_, index) => started[index].status === "fulfilled")
      .map(
        (thread) =>
          (method: string, ...args: unknown[]) =>
            thread.ask({ method, args }),
      );
    await share(
      shift,
      (remote.length > 0 ? remote : [local(shift.inThisThread())]) as unknown as Ask<Worker>[],
    );
  } finally {
    for (const thread of threads) thread.stop();
  }
}

function local(worker: unknown): (method: string, ...args: unknown[]) => Promise<unknown> {
  return async (method, ...args) => {
    // The host gets a turn, to pass on progress or to stop.
    await new Promise((resolve) => setTimeout(resolve));
    return (worker as Record<string, (...args: unknown[]) => unknown>)[method](...args);
  };
}

async function share<Worker>(shift: Shift<Worker>, idle: Ask<Worker>[]): Promise<void> {
  const running = new Map<Ask<Worker>, Promise<Ask<Worker>>>();
  while (shift.onTick()) {
    for (let job; idle.length > 0 && (job = shift.next());) {
      const ask = idle.pop()!;
      const done = job(ask).then(() => ask);
      // One that fails after the end has nobody to tell.
      done.catch(() => undefined);
      running.set(ask, done);
    }
    if (running.size === 0) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const tick = new Promise<null>((resolve) => {
      timer = setTimeout(() => resolve(null), TICK_MILLISECONDS);
    });
    const ask = await Promise.race([...running.values(), tick]).finally(() => clearTimeout(timer));
    if (ask && running.delete(ask)) idle.push(ask);
  }
}
