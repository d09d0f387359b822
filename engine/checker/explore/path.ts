import type { Move } from "../../core/program";
import type { Machine } from "../machine/machine";
import type { KernelCalls } from "./kernel";
import type { Outcome } from "./mover";
import { atLeast } from "./words";

// A transition's record is these words, then pairs of an address and the bits that it changes there.
const ACTOR = 0;
const CHOICE = 1;
const STEPS = 2;
const FROM_SITE = 3;
const OPTIONAL = 4;
const LENGTH = 5;
export const FLIPS = 6;

/** In place of a record's address: the one that is kept for its depth. */
const AT_DEPTH = -1;
/** Likewise: that of the transition that the model is making. */
const PENDING = -2;

/**
 * The kernel's path, as far as the machine has followed it. The kernel takes most transitions and takes
 * them back without the machine, which catches up only when the model has to run.
 */
export class Path {
  depth = 0;
  /** How many words the records take. */
  size = 0;
  private words = new Int32Array(1 << 12);
  /** By depth. */
  private records = new Int32Array(256);
  private readonly oneOffs = new Map<number, Int32Array>();
  private pending = new Int32Array(256);

  constructor(
    private readonly m: Machine,
    private readonly kernel: KernelCalls,
  ) {}

  /** Brings the machine's words to the kernel's state. Its fingerprint stays that of the first state. */
  sync(): void {
    const { kernel } = this;
    for (const lowest = kernel.takeLowestDepth(); this.depth > lowest;) this.flip(--this.depth);
    const length = kernel.pathLength();
    this.records = atLeast(this.records, length + 1);
    for (; this.depth < length; this.depth++) {
      this.records[this.depth] = kernel.recordAt(this.depth);
      this.flip(this.depth);
    }
  }

  private flip(depth: number): void {
    const words = this.wordsAt(depth);
    const start = this.startAt(depth);
    this.m.flip(words, start + FLIPS, start + words[start + LENGTH]);
  }

  private wordsAt(depth: number): Int32Array {
    const record = this.records[depth];
    return record >= 0 ? this.words : record === PENDING ? this.pending : this.oneOffs.get(depth)!;
  }

  private startAt(depth: number): number {
    return Math.max(this.records[depth], 0);
  }

  private read(depth: number, field: number): number {
    return this.wordsAt(depth)[this.startAt(depth) + field];
  }

  /** With a transition that the model makes, until `retract`. */
  extend(actor: number, choice: number, outcome: Readonly<Outcome>): void {
    const record = this.pending;
    record[ACTOR] = actor;
    record[CHOICE] = choice;
    record[STEPS] = outcome.steps;
    record[FROM_SITE] = outcome.fromSite;
    record[OPTIONAL] = Number(outcome.optional);
    this.records[this.depth++] = PENDING;
  }

  /** Completes that transition's record from the machine's log, and returns it. */
  retract(): Int32Array {
    const { m } = this;
    this.depth--;
    const record = (this.pending = atLeast(this.pending, FLIPS + m.mark()));
    record[LENGTH] = m.listFlips(0, record, FLIPS);
    return record;
  }

  /** Gives that record a name for the kernel. Unless it is `lasting`, the next at its depth replaces it. */
  name(record: Int32Array, lasting: boolean): number {
    if (!lasting) {
      this.oneOffs.set(this.depth, record.slice(0, record[LENGTH]));
      return AT_DEPTH;
    }
    const start = this.size;
    const words = (this.words = atLeast(this.words, (this.size += record[LENGTH])));
    for (let i = 0; i < record[LENGTH]; i++) words[start + i] = record[i];
    return start;
  }

  /** Call it in the first state. */
  forgetRecords(): void {
    this.size = 0;
  }

  /** The length of the last transition, in unmerged steps. */
  get lastSteps(): number {
    return this.read(this.depth - 1, STEPS);
  }

  /** The actor and the choice of each transition, in turn. */
  get moves(): number[] {
    const moves: number[] = [];
    for (let depth = 0; depth < this.depth; depth++)
      moves.push(this.read(depth, ACTOR), this.read(depth, CHOICE));
    return moves;
  }

  /** Each actor that took over from another, with the site where it stood. */
  *switches(): Iterable<[actor: number, site: number]> {
    for (let depth = 1; depth < this.depth; depth++)
      if (this.read(depth, ACTOR) !== this.read(depth - 1, ACTOR))
        yield [this.read(depth, ACTOR), this.read(depth, FROM_SITE)];
  }

  /** In unmerged steps, which every variant of the machine can follow. */
  schedules(): Move[][] {
    const schedules: Move[][] = [[]];
    for (let depth = 0; depth < this.depth; depth++) {
      const process = this.read(depth, ACTOR);
      const choice = this.read(depth, CHOICE);
      const steps = this.read(depth, STEPS);
      const moves = schedules.at(-1)!;
      const last = moves.at(-1);
      if (process === this.m.program.processes.length) schedules.push([]);
      else if (last?.process === process && choice === 0 && !this.read(depth, OPTIONAL))
        last.steps! += steps;
      else moves.push({ process, to: null, hit: 1, steps, choice });
    }
    return schedules;
  }
}

export function endOf(record: Int32Array): number {
  return record[LENGTH];
}
