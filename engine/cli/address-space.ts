// Node guards each WebAssembly memory with 10 GB of address space, unless it starts with this flag.
import { existsSync, readFileSync } from "node:fs";
import { constants } from "node:os";

const FLAG = "--disable-wasm-trap-handler";
const LIMITS = "/proc/self/limits";

/** Under `ulimit -v`, as batch runners set it. */
export function needsRestartUnderCap(): boolean {
  return (
    existsSync(LIMITS) &&
    /^Max address space +\d/m.test(readFileSync(LIMITS, "utf8")) &&
    !process.execArgv.includes(FLAG) &&
    process.allowedNodeEnvironmentFlags.has(FLAG)
  );
}

export async function restartUnderCap(): Promise<void> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [FLAG, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: "inherit",
  });
  // A terminal sends this to the child itself, and a second one would cut its clean-up short.
  process.on("SIGINT", () => undefined);
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal!]));
}
