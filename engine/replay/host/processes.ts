import { readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";

export interface ProcessSample {
  pid: number;
  /** The kernel's letter: R running, S asleep, D in I/O, T stopped, t stopped by a debugger. */
  state: string;
  /** How often it has gone to sleep. */
  sleeps: number;
  /** Whether it is in a plain timed sleep, as in a loop that polls. */
  napping: boolean;
  pendingSignals: number;
}

function readProc(pid: number, file: string): string | null {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return null;
  }
}

function field(status: string, name: string): string {
  return new RegExp(`^${name}:\\s*(\\S+)`, "m").exec(status)?.[1] ?? "";
}

const NANOSLEEP_CALLS = process.arch === "arm64" ? ["101", "115"] : ["35", "230"];

function isNapping(pid: number): boolean {
  const channel = readProc(pid, "wchan") ?? "0";
  if (channel !== "0") return channel.includes("nanosleep");
  return NANOSLEEP_CALLS.includes(readProc(pid, "syscall")?.split(" ")[0] ?? "");
}

export function sampleProcess(pid: number): ProcessSample | null {
  const status = readProc(pid, "status");
  if (status === null) return null;
  const state = field(status, "State");
  return {
    pid,
    state,
    sleeps: Number(field(status, "voluntary_ctxt_switches")),
    napping: state === "S" && isNapping(pid),
    pendingSignals: parseInt(field(status, "ShdPnd").slice(-8), 16),
  };
}

/** The kernel counts it in ticks of 10 ms. */
export function cpuMilliseconds(pid: number): number {
  const stat = readProc(pid, "stat") ?? "";
  const [user = 0, system = 0] = stat
    .slice(stat.lastIndexOf(")"))
    .split(" ")
    .slice(12, 14)
    .map(Number);
  return (user + system) * 10;
}

export function isPending(sample: ProcessSample | null, signal: NodeJS.Signals): boolean {
  return sample !== null && (sample.pendingSignals & (1 << (constants.signals[signal] - 1))) !== 0;
}

export function isToldToEnd(pid: number): boolean {
  const sample = sampleProcess(pid);
  return (["SIGQUIT", "SIGTERM", "SIGINT"] as const).some((name) => isPending(sample, name));
}

export function childrenOf(parent: number): number[] {
  const listed = readProc(parent, `task/${parent}/children`);
  if (listed !== null) return listed.split(" ").filter(Boolean).map(Number);
  // Some kernels are built without that file.
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && field(readProc(pid, "status") ?? "", "PPid") === String(parent));
}

export function withDescendants(pid: number): number[] {
  return [pid, ...childrenOf(pid).flatMap(withDescendants)];
}

/** What `ps` shows, which PostgreSQL sets to the process's role. */
export function titleOf(pid: number): string {
  return (readProc(pid, "cmdline") ?? "").replaceAll("\0", " ").trim();
}

/** Where the first page of the process's executable is mapped. */
export function loadAddress(pid: number, executable: string): bigint | null {
  const line = readProc(pid, "maps")
    ?.split("\n")
    .find((entry) => Buffer.from(entry, "latin1").toString().endsWith(` ${executable}`));
  return line === undefined ? null : BigInt(`0x${line.split("-")[0]}`);
}

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
