import type { Fault } from "./candidate";
import { canRace, hasSlot, slotsOf, walLimitsFor, type Ingredients } from "./compose";
import type { Operation } from "./operations";
import type { HuntLimits, HuntSize, Shard } from "./types";

/** A race, and how far the hunt has come with it. */
export interface Entry extends Ingredients {
  /** The same race with no fault, all of whose schedules this one has. */
  faultless?: Entry;
  /** The most states that it has been given; 0 until it is tried. */
  given: number;
  finished: boolean;
}

/**
 * `clean`: every schedule was searched, and those without a fault show nothing new. `failed`: they may.
 * `fruitless`: there was nothing to judge. `hopeless`: more states would not help.
 */
export type Outcome = "clean" | "failed" | "fruitless" | "cut short" | "hopeless";

export interface Turn {
  entry: Entry;
  maxStates: number;
  done(outcome: Outcome, states: number): void;
  /** With the writing up of what it found. */
  took(seconds: number): void;
}

/** A race that outgrows its states starts again, so a longer hunt gives each more at first. */
const FIRST_STATES_PER_SECOND = 1000;
const FIRST_STATES = { least: 30_000, most: 300_000 };
const GROWTH = 8;
/** Up to this size, every race is finished before a larger one is tried. */
const SMALL = 2;

/** Unordered, with repetition. */
function choices<T>(items: T[], count: number): T[][] {
  if (count === 0) return [[]];
  return items.flatMap((item, index) =>
    choices(items.slice(index), count - 1).map((rest) => [item, ...rest]),
  );
}

const isBasic = ({ rank }: Operation): boolean => rank === "basic";

/** A special operation meets itself, and the basic ones that use its slot or act on all slots. */
function areRelated([first, second]: Operation[]): boolean {
  const [basic, special] = isBasic(first) ? [first, second] : [second, first];
  if (!isBasic(basic)) return basic === special;
  return (
    basic.removes === "wal" ||
    basic.needs.some((need) => special.needs.includes(need)) ||
    (special.needs.length === 0 && basic.needs.length <= 1) ||
    (special.needs.includes("failover") && basic.name === "promote")
  );
}

/**
 * Every race of `size` operations, in families that differ only in their faults. A lone operation
 * meets both faults at once; with more, that would multiply a search that is large already.
 */
export function familiesOfSize(
  size: number,
  operations: Operation[],
  chosen: boolean,
): Ingredients[][] {
  const inFull = (group: Operation[]): boolean => chosen || group.every(isBasic);
  const faultSets = (group: Operation[]): Fault[][] => {
    if (size === 1) return [group[0].rank === "solo" ? [] : ["save", "crash"]];
    return inFull(group) ? [[], ["save"], ["crash"]] : [[]];
  };
  const pool = operations.filter((operation) => size <= SMALL || inFull([operation]));
  return (["alone", "pair"] as const)
    .flatMap((cluster) =>
      choices(
        pool.filter((operation) => operation.cluster === cluster),
        size,
      ),
    )
    .filter((group) => size === 1 || (canRace(group) && (inFull(group) || areRelated(group))))
    .flatMap((group) =>
      walLimitsFor(group)
        .filter((walLimit) => size === 1 || inFull(group) || hasSlot(group, walLimit))
        .map((walLimit) => faultSets(group).map((faults) => ({ group, faults, walLimit }))),
    );
}

function keyOf({ group, faults, walLimit }: Ingredients): string {
  return [...group.map(({ name }) => name), ...faults, walLimit].join();
}

interface Queue {
  entries: Entry[];
  /** Of the time, once the small races are done. */
  share: number;
  seconds: number;
}

/**
 * Which race is next, and with how many states. Most races are small, so each gets few at first. Past
 * the small sizes, most of the time goes to new races, cheapest first, and the rest to those in which
 * a crash can lose WAL, and to unfinished ones.
 */
export class Agenda {
  private readonly bySize: Entry[][] = [];
  private readonly wide: Queue = { entries: [], share: 15, seconds: 0 };
  private readonly deep: Queue = { entries: [], share: 4, seconds: 0 };
  private readonly again: Queue = { entries: [], share: 1, seconds: 0 };
  /** By `keyOf`, the states of a race of two operations. */
  private readonly pairStates = new Map<string, number>();

  /** `chosen`: the user has named the operations, so all combinations of them are wanted. */
  constructor(
    private readonly operations: Operation[],
    private readonly options: Required<HuntLimits> & { chosen: boolean; shard: Shard },
  ) {}

  next(): Turn | null {
    const { wide, deep, again, options } = this;
    const isOpen = ({ entries }: Queue): boolean => {
      while (entries[0]?.finished) entries.shift();
      return entries.length > 0;
    };
    const smallIsLeft = (): boolean => isOpen(again) && again.entries[0].group.length <= SMALL;
    // There are more races of a large size than could be listed, so each size waits for its turn.
    while (!isOpen(wide) && !isOpen(deep) && this.bySize.length < options.maxSize) {
      if (this.bySize.length >= SMALL && smallIsLeft()) break;
      this.openNextSize();
    }
    const isSmall = this.bySize.length <= SMALL;
    const open = [wide, deep, again].filter(isOpen);
    const [fairest] = open.toSorted((a, b) => a.seconds / a.share - b.seconds / b.share);
    const queue = isSmall ? open.at(0) : smallIsLeft() ? again : fairest;
    if (!queue) return null;
    const entry = queue.entries.shift()!;
    const maxStates = this.statesAfter(entry.given);
    return {
      entry,
      maxStates,
      done: (outcome, states): void => this.note(entry, maxStates, outcome, states),
      took(seconds): void {
        if (entry.group.length > SMALL) queue.seconds += seconds;
      },
    };
  }

  private statesAfter(given: number): number {
    const { maxStates, maxSeconds } = this.options;
    const { least, most } = FIRST_STATES;
    const wanted =
      given * GROWTH || Math.min(Math.max(FIRST_STATES_PER_SECOND * maxSeconds, least), most);
    // A try that is nearly as large as the last possible one might as well be that.
    return 2 * wanted > maxStates ? maxStates : wanted;
  }

  private note(entry: Entry, given: number, outcome: Outcome, states: number): void {
    Object.assign(entry, { given, finished: outcome !== "cut short" && outcome !== "hopeless" });
    // Only in a small race is it worth looking again for what a failed save may have hidden.
    const covers = outcome === "clean" || (outcome === "failed" && entry.group.length > SMALL);
    if (entry.faultless && covers) Object.assign(entry.faultless, { given, finished: true });
    if (entry.group.length === 2) this.pairStates.set(keyOf(entry), states);
    if (outcome !== "cut short" || given >= this.options.maxStates) return;
    this.again.entries.push(entry);
    this.again.entries.sort((a, b) => a.group.length - b.group.length || a.given - b.given);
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

  /** A guess at the logarithm of its states. The largest of its pairs says most of that. */
  private costOf({ group, faults, walLimit }: Ingredients): number {
    const [largest = 0, ...others] = group
      .flatMap((a, i) => group.slice(i + 1).map((b) => [a, b]))
      .map((pair) => {
        const limited = walLimit && walLimitsFor(pair).includes(true);
        const states = this.pairStates.get(keyOf({ group: pair, faults, walLimit: limited }));
        return Math.log(1 + (states ?? (faults.includes("crash") ? 8000 : 1000)));
      })
      .sort((a, b) => b - a);
    return others.reduce((sum, log) => sum + log / 4, largest);
  }

  private openNextSize(): void {
    const { shard, chosen } = this.options;
    const size = this.bySize.length + 1;
    const families = familiesOfSize(size, this.operations, chosen)
      .filter((_, index) => index % shard.count === shard.index - 1)
      .map((family) => family.map((race): Entry => ({ ...race, given: 0, finished: false })));
    this.bySize.push(families.flat());
    const cheapestFirst = (entries: Entry[]): Entry[] =>
      entries
        .map((entry) => ({ entry, cost: this.costOf(entry) }))
        .sort((a, b) => a.cost - b.cost)
        .map(({ entry }) => entry);
    const races = cheapestFirst(
      families.flatMap(([faultless, save, crash]) =>
        save ? [Object.assign(save, { faultless }), crash] : faultless,
      ),
    );
    const canLose = ({ group, faults }: Entry): boolean =>
      size > SMALL && faults.includes("crash") && group.some(({ removes }) => removes === "wal");
    this.deep.entries = races.filter(canLose).sort((a, b) => slotsOf(b) - slotsOf(a));
    this.wide.entries = races
      .filter((entry) => !canLose(entry))
      .flatMap((entry) => (entry.faultless ? [entry, entry.faultless] : entry));
  }
}
