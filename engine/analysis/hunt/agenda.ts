import { candidatesOfSize, type Candidate } from "./compose";
import type { Operation } from "./operations";
import type { HuntLimits, HuntSize } from "./types";

/** A race, and how far the hunt has come with it. */
export interface Entry {
  candidate: Candidate;
  /** Its place, from 1, among the `ofSize` races of its size. */
  index: number;
  ofSize: number;
  /** The most states that it has been given; 0 until it is tried. */
  given: number;
  finished: boolean;
}

const FIRST_BUDGET = 4000;
const GROWTH = 5;
/** Up to this size, every race is tried before any is tried again. */
const SMALL = 2;

/**
 * Which race is next, and with how many states. Most races are small, so each gets few at first.
 * Past the small sizes, new races and the unfinished ones share the time evenly.
 */
export class Agenda {
  private readonly bySize: Entry[][] = [];
  private readonly fresh: Entry[] = [];
  private again: Entry[] = [];
  /** The seconds spent on new races of the larger sizes, less those spent on second tries. */
  private lead = 0;

  constructor(
    private readonly operations: Operation[],
    private readonly limits: Required<HuntLimits>,
  ) {}

  next(): { entry: Entry; maxStates: number } | null {
    // There are more races of a large size than could be listed, so each size waits for its turn.
    if (this.fresh.length === 0 && this.bySize.length < this.limits.maxSize) this.openNextSize();
    const widens = this.fresh.length > 0 && (this.bySize.length <= SMALL || this.lead <= 0);
    const entry = (widens ? undefined : this.again.shift()) ?? this.fresh.shift();
    if (!entry) return null;
    const wanted = entry.given * GROWTH || FIRST_BUDGET;
    return { entry, maxStates: Math.min(wanted, this.limits.maxStates) };
  }

  note(entry: Entry, maxStates: number, finished: boolean, seconds: number): void {
    if (entry.given > 0) this.lead -= seconds;
    else if (sizeOf(entry) > SMALL) this.lead += seconds;
    Object.assign(entry, { given: maxStates, finished });
    if (finished || maxStates >= this.limits.maxStates) return;
    this.again = [...this.again, entry].sort((a, b) => a.given - b.given || sizeOf(a) - sizeOf(b));
  }

  get tried(): Entry[] {
    return this.bySize.flat().filter(({ given }) => given > 0);
  }

  get sizes(): HuntSize[] {
    return this.bySize.map((entries, index) => ({
      size: index + 1,
      races: entries.length,
      tried: entries.filter(({ given }) => given > 0).length,
      finished: entries.filter(({ finished }) => finished).length,
    }));
  }

  private openNextSize(): void {
    const entries = candidatesOfSize(this.bySize.length + 1, this.operations).map(
      (candidate, index, { length }): Entry => ({
        candidate,
        index: index + 1,
        ofSize: length,
        given: 0,
        finished: false,
      }),
    );
    this.bySize.push(entries);
    for (const entry of entries) this.fresh.push(entry);
  }
}

export function sizeOf({ candidate }: Entry): number {
  return candidate.lanes.length;
}
