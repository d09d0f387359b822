// The engine's side of `../kernel/`. The build writes `kernel-code.ts` from there.
import { kernelCode } from "./kernel-code";

/** What the kernel needs for any transition. Steps, poses and lists are addresses in its memory. */
export interface StepHost {
  /** Runs a transition that the kernel does not know, and returns the step that it has added. */
  learnStep(actor: number, choice: number): number;
  /** Whether the process can move, where the kernel does not know. */
  probe(process: number): boolean;
  actionOf(footprint: number): number;
}

/** What its searches need. Each uses only a part. */
export interface SearchHost {
  /** Whether the state is finished. If so, its future joins the given one. */
  recall(high: number, low: number, future: number): boolean;
  finish(high: number, low: number, future: number, words: number): void;
  markFinished(successors: number, count: number): void;
  /** The present state lies on a cycle. */
  notePolling(): void;
  /** No schedule leaves the present state's cycles. Returns whether the script is to go on from there. */
  waitsForScript(): boolean;
  /** Whether the state has not been entered with so many preemptions left. It then has. */
  improves(high: number, low: number, preemptionsLeft: number): boolean;
}

/** WebAssembly has no booleans. */
type Bit = 0 | 1;

/** The exports of `../kernel/index.ts`, which are described where they are defined. */
export interface KernelCalls {
  prepareState(processes: number, sharedWords: number, handoverWords: number): void;
  view(): number;
  handover(): number;
  setPose(process: number, pose: number): void;

  forgetSteps(): void;
  addPose(flags: number, site: number, locks: number): number;
  addLock(pose: number, lock: number): void;
  addStep(
    depth: number,
    actor: number,
    choice: number,
    tests: number,
    flips: number,
    flags: number,
    choices: number,
    awaited: number,
    footprint: number,
  ): number;
  setEffect(
    step: number,
    record: number,
    high: number,
    low: number,
    pose: number,
    place: number,
  ): void;
  alsoMoves(step: number, process: number, pose: number, place: number): void;

  canMove(process: number): Bit;
  take(actor: number, choice: number): Bit;
  back(): void;
  rewind(): void;
  pathLength(): number;
  takeLowestDepth(): number;
  recordAt(depth: number): number;

  forgetActions(): void;
  addAction(id: number, process: number, blocked: boolean, resets: boolean): void;
  addRival(action: number, rival: number): void;
  addKiller(process: number, action: number): void;
  addMover(process: number): void;

  beginSearch(reductions: boolean, thread: number): void;
  runSearch(attempts: number): Bit;
  future(): number;
  unfinished(): number;
  takeUnstored(): number;
  metUnfairCycle: WebAssembly.Global;

  beginBounded(bound: number, preemptsAnywhere: boolean): void;
  addPause(process: number, site: number): void;
  runBounded(attempts: number): Bit;
  boundCutsOff: WebAssembly.Global;

  walk(seed: number, changes: number, usualDepth: number, mostDepth: number): Bit;

  halt(): void;
  takeTransitions(): number;
  memory: WebAssembly.Memory;
}

/** What a WebAssembly memory can grow to: 4 GB, unless Node was started with less. */
function memoryMegabytes(): number {
  const flags = globalThis.process?.execArgv?.join(" ") ?? "";
  return Number(/--wasm-max-mem-pages=(\d+)/.exec(flags)?.[1] ?? 65_536) / 16;
}

/** Its lists double when they grow, and move. */
export const mostKernelMegabytes: number = Math.floor(memoryMegabytes() / 4);
const manyUnfinished = 100_000;

let compiled: WebAssembly.Module | undefined;

/** One instance, with a memory of its own. */
export class Kernel {
  readonly calls: KernelCalls;
  searchHost!: SearchHost;
  private view: Int32Array;

  constructor(stepHost: StepHost) {
    const host: StepHost & SearchHost = {
      ...stepHost,
      recall: (high, low, future) => this.searchHost.recall(high, low, future),
      finish: (high, low, future, words) => this.searchHost.finish(high, low, future, words),
      markFinished: (successors, count) => this.searchHost.markFinished(successors, count),
      notePolling: () => this.searchHost.notePolling(),
      waitsForScript: () => this.searchHost.waitsForScript(),
      improves: (high, low, left) => this.searchHost.improves(high, low, left),
    };
    // A host that is short of address space exposes this, so that earlier kernels give theirs back.
    globalThis.gc?.();
    compiled ??= new WebAssembly.Module(kernelCode);
    const { exports } = new WebAssembly.Instance(compiled, { host: { ...host } });
    this.calls = exports as unknown as KernelCalls;
    this.view = new Int32Array(this.calls.memory.buffer);
  }

  /** Its memory never shrinks, so it matters whether the present search has many `unfinished` states. */
  isOvergrown(unfinished: number): boolean {
    return unfinished > manyUnfinished && 4 * this.words.length > mostKernelMegabytes * 2 ** 20;
  }

  /** Its memory, until the next call. The word at an address is `words[address >>> 2]`. */
  get words(): Int32Array {
    // Growing detaches the buffer.
    if (this.view.length === 0) this.view = new Int32Array(this.calls.memory.buffer);
    return this.view;
  }
}
