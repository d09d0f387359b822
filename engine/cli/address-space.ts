// Batch runners cap address space with `ulimit -v`. Node reserves far more of it than it uses, and
// aborts when it gets no more. So under a cap, all that reserves gets a share.
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, constants } from "node:os";

/** Without it, Node guards each WebAssembly memory with 10 GB. */
const NO_GUARDS = "--disable-wasm-trap-handler";
const LIMITS = "/proc/self/limits";
const megabytesPerThread = 3072;
const pagesPerMegabyte = 16;

function readCap(): number {
  const limits = existsSync(LIMITS) ? readFileSync(LIMITS, "utf8") : "";
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity) / 2 ** 20;
}

/** Infinity if there is none. */
export const capMegabytes: number = readCap();

/** At 0, even a hunt stays on the first thread. */
export const threadsUnderCap: number = Math.floor(capMegabytes / megabytesPerThread);

/** For visited states. While their table grows, the smaller ones before it are still there. */
export const megabytesUnderCap: number = Math.floor(capMegabytes / 8);

export const CAP_AS_CAUSE: string = `The cause may be ulimit -v, which allows ${Math.floor(capMegabytes)} MB. Raise it, or cap memory with a cgroup.`;

export function needsRestartUnderCap(): boolean {
  return (
    capMegabytes < Infinity &&
    !process.execArgv.includes(NO_GUARDS) &&
    process.allowedNodeEnvironmentFlags.has(NO_GUARDS)
  );
}

/** Each WebAssembly memory reserves its maximum at once, and a thread has up to four. */
function flagsUnderCap(): string[] {
  const megabytes = Math.min(4096, Math.max(192, capMegabytes / availableParallelism() / 12));
  const pages = Math.floor(megabytes * pagesPerMegabyte);
  return [NO_GUARDS, `--wasm-max-mem-pages=${pages}`, "--expose-gc"];
}

/** The standard three, and those that an argument names, as /dev/fd/7 does. */
function descriptors(): ("inherit" | "ignore")[] {
  const named = [...process.argv.join(" ").matchAll(/\/fd\/(\d+)/g)]
    .map(([, descriptor]) => Number(descriptor))
    .filter((descriptor) => existsSync(`/proc/self/fd/${descriptor}`));
  return Array.from({ length: Math.max(2, ...named) + 1 }, (_, descriptor) =>
    descriptor <= 2 || named.includes(descriptor) ? "inherit" : "ignore",
  );
}

export async function restartUnderCap(): Promise<void> {
  const { spawn } = await import("node:child_process");
  const words = [...flagsUnderCap(), ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn(process.execPath, words, {
    stdio: descriptors(),
    // The C library reserves 64 MB for each thread that allocates, up to this many.
    env: { MALLOC_ARENA_MAX: "2", ...process.env },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const)
    process.on(signal, () => child.kill(signal));
  child.on("exit", (status, signal) => {
    if (signal === "SIGABRT" || signal === "SIGTRAP") console.error(CAP_AS_CAUSE);
    process.exit(status ?? 128 + constants.signals[signal!]);
  });
}
