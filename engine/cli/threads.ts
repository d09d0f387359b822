import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Threads } from "../checker/explore/team";
import type { Workers } from "../core/assets";
import { threadsUnderCap } from "./address-space";

/** Beyond this, threads mostly repeat each other's work. */
const mostThreads = 16;

function wantedThreads(): number {
  const wanted = Number(process.env.SLOTLAB_THREADS);
  return Math.min(
    Number.isInteger(wanted) && wanted > 0
      ? wanted
      : Math.min(availableParallelism(), threadsUnderCap),
    mostThreads,
  );
}

/** Workers that run `folder`'s bundle of search-worker.ts, if it has one. They start when first needed. */
export function searchThreads(
  folder: string,
  total: number = wantedThreads(),
): Threads | undefined {
  const bundle = join(folder, "search-worker.cjs");
  if (total < 2 || !existsSync(bundle)) return undefined;
  const workers: Worker[] = [];
  function start(): Worker {
    // A worker cannot open a file inside a packaged app's archive.
    const worker = new Worker(readFileSync(bundle, "utf8"), { eval: true });
    // A search that loses a thread starts again, and finishes without it.
    worker.on("error", (error) => process.emitWarning(`a search thread failed: ${error.message}`));
    worker.unref();
    return worker;
  }
  return {
    count: total - 1,
    post: (thread, message) => (workers[thread] ??= start()).postMessage(message),
  };
}

/** Workers that run `folder`'s bundle of job-worker.ts, if it has one. */
export function jobWorkers(folder: string, count: number = wantedThreads()): Workers | undefined {
  const bundle = join(folder, "job-worker.cjs");
  if (!existsSync(bundle)) return undefined;
  return {
    count,
    start(): ReturnType<Workers["start"]> {
      const worker = new Worker(bundle);
      // `once` reports the failure of a worker that has been asked something.
      worker.on("error", () => undefined);
      return {
        async ask(message: object): Promise<unknown> {
          worker.postMessage(message);
          return (await once(worker, "message"))[0];
        },
        stop: () => void worker.terminate(),
      };
    },
  };
}
