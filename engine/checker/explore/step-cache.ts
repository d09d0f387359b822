import { AWAITS_FAULT, DEAD_END, MAY_WAIT, ONE_OFF, OPTIONAL, RESTS } from "../kernel/flags";
import { scramble } from "../machine/fingerprint";
import type { Machine } from "../machine/machine";
import { FingerprintMap } from "./fingerprint-map";
import type { Kernel } from "./kernel";
import type { Outcome } from "./mover";
import { endOf, FLIPS, type Path } from "./path";

const mostWords = 1 << 23;
/** Roughly what a step or a pose takes beside its lists. */
const wordsPerEntry = 20;

/** Hands the kernel the steps that the model has run, so that it can repeat them. */
export class StepCache {
  private poses = new FingerprintMap();
  private words = 0;
  /** How much of it the path needs. */
  private keptWords = 0;
  private stopsOf: Machine["stopsOf"] = null;
  /** Where lists go, as an index of the kernel's words. */
  private readonly handover: number;
  /** The fingerprint of the first state. */
  private readonly high: number;
  private readonly low: number;

  /** Make it in the first state. */
  constructor(
    private readonly m: Machine,
    private readonly kernel: Kernel,
    private readonly path: Path,
  ) {
    const { calls } = kernel;
    const { processStart } = m.map;
    calls.prepareState(
      m.program.processes.length,
      processStart,
      m.inputs.pairs.length + 2 * processStart,
    );
    kernel.words.set(m.state.subarray(0, processStart), calls.view() >>> 2);
    this.handover = calls.handover() >>> 2;
    ({ high: this.high, low: this.low } = m);
    this.clear();
  }

  /** With other stops, the same words lead to other steps. */
  get isStale(): boolean {
    return this.stopsOf !== this.m.stopsOf;
  }

  get isFull(): boolean {
    return this.words + this.path.size > mostWords + 2 * this.keptWords;
  }

  /** Call it in the first state. */
  clear(): void {
    const { calls } = this.kernel;
    this.stopsOf = this.m.stopsOf;
    this.poses = new FingerprintMap();
    this.words = this.keptWords = 0;
    this.path.forgetRecords();
    calls.forgetSteps();
    for (const process of this.m.program.processes.keys())
      calls.setPose(process, this.poseOf(process));
  }

  /** Makes room for what it holds now, and as much again, so that a long path is seldom retraced. */
  keep(): void {
    this.keptWords = this.words + this.path.size;
  }

  private poseOf(process: number): number {
    const { m, poses } = this;
    const tag = m.map.tagStart + 2 * process;
    const high = m.state[tag] ^ Math.imul(process, 0x9e3779b1);
    const low = m.state[tag + 1] ^ (process << 16);
    const known = poses.get(high, low);
    if (known >= 0) return known;
    const { calls } = this.kernel;
    const held = m.locks.heldBy(process);
    const pose = calls.addPose(this.flagsOf(process), m.siteOf(process), held.length);
    for (const { address } of held) calls.addLock(pose, address);
    poses.set(high, low, pose);
    this.words += wordsPerEntry;
    return pose;
  }

  private flagsOf(process: number): number {
    const { m } = this;
    if (m.awaitsFault(process)) return MAY_WAIT | AWAITS_FAULT | RESTS;
    if (!m.mayWait(process)) return m.traps.hasHolds ? MAY_WAIT : 0;
    const betweenCommands =
      m.model.sites[m.siteOf(process)]?.kind === "idle" &&
      m.program.processes[process].role !== "background";
    return MAY_WAIT | (betweenCommands ? RESTS : 0);
  }

  private placeOf(process: number, footprint: number): number {
    return scramble(scramble((this.m.placeOf(process) + footprint) | 0, 0x2c1b3c6d), 0x297a2d39);
  }

  /** For one that has changed nothing. Returns the kernel's step. */
  addAttempt(process: number, choice: number, outcome: Readonly<Outcome>): number {
    return this.handOver(process, choice, outcome, 0, null);
  }

  /** For the transition at the end of the path, which it takes back. Returns the kernel's step. */
  addStep(actor: number, choice: number, outcome: Readonly<Outcome>, goesOn: boolean): number {
    const { m, path } = this;
    const { calls } = this.kernel;
    const record = path.retract();
    const step = this.handOver(actor, choice, outcome, goesOn ? 0 : DEAD_END, record);
    const moves = goesOn && actor < m.program.processes.length;
    calls.setEffect(
      step,
      path.name(record, outcome.repeatable),
      (m.high - this.high) | 0,
      (m.low - this.low) | 0,
      moves ? this.poseOf(actor) : 0,
      moves ? this.placeOf(actor, outcome.footprint) : 0,
    );
    if (goesOn && !outcome.repeatable)
      for (const other of this.movedBy(record))
        if (other !== actor)
          calls.alsoMoves(step, other, this.poseOf(other), this.placeOf(other, 0));
    m.restore(0, this.high, this.low);
    return step;
  }

  private movedBy(record: Int32Array): Set<number> {
    const { tagStart } = this.m.map;
    const moved = new Set<number>();
    // The tags change last.
    for (let at = endOf(record) - 2; at >= FLIPS && record[at] >= tagStart; at -= 2)
      moved.add((record[at] - tagStart) >> 1);
    return moved;
  }

  private handOver(
    actor: number,
    choice: number,
    { repeatable, optional, choices, awaited, footprint }: Readonly<Outcome>,
    flags: number,
    record: Int32Array | null,
  ): number {
    const { inputs, map } = this.m;
    const { words, calls } = this.kernel;
    const { handover } = this;
    const { pairs } = inputs;
    const tests = repeatable ? inputs.length : 0;
    let at = handover;
    for (let i = 0; i < tests; i++) words[at++] = pairs[i];
    for (let i = FLIPS, end = record ? endOf(record) : 0; i < end; i += 2) {
      if (record![i] >= map.processStart) continue;
      words[at++] = record![i];
      words[at++] = record![i + 1];
    }
    if (repeatable) this.words += wordsPerEntry + at - handover;
    flags |= (optional ? OPTIONAL : 0) | (repeatable ? 0 : ONE_OFF);
    const flips = at - handover - tests;
    const { depth } = this.path;
    return calls.addStep(
      depth,
      actor,
      choice,
      tests >> 1,
      flips >> 1,
      flags,
      choices,
      awaited,
      footprint,
    );
  }
}
