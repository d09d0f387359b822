import type { Fault } from "./candidate";
import { canRace, walLimitsFor, type Ingredients } from "./compose";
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

export interface Turn {
  entry: Entry;
  maxStates: number;
  /** `clean`: every schedule was searched, and none failed. */
  done(
    outcome: "clean" | "finished" | "cut short" | "hopeless",
    states: number,
    seconds: number,
  ): void;
}

const FIRST_BUDGET = 30_000;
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
      walLimitsFor(group).map((walLimit) =>
        faultSets(group).map((faults) => ({ group, faults, walLimit })),
      ),
    );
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
 * a crash can lose something, and to unfinished ones.
 */
export class Agenda {
  private readonly bySize: Entry[][] = [];
  private readonly wide: Queue = { entries: [], share: 15, seconds: 0 };
  private readonly deep: Queue = { entries: [], share: 4, seconds: 0 };
  private readonly again: Queue = { entries: [], share: 1, seconds: 0 };
  /** By the names of two operations, the states of their race. */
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
    const maxStates = Math.min(entry.given * GROWTH || FIRST_BUDGET, options.maxStates);
    return {
      entry,
      maxStates,
      done: (outcome, states, seconds): void => {
        if (entry.group.length > SMALL) queue.seconds += seconds;
        this.note(entry, maxStates, outcome, states);
      },
    };
  }

  private note(
    entry: Entry,
    given: number,
    outcome: Parameters<Turn["done"]>[0],
    states: number,
  ): void {
    Object.assign(entry, { given, finished: outcome === "clean" || outcome === "finished" });
    if (outcome === "clean" && entry.faultless)
      Object.assign(entry.faultless, { given, finished: true });
    if (entry.group.length === 2 && entry.faults[0] === "save" && !entry.walLimit)
      this.pairStates.set(entry.group.map(({ name }) => name).join(), states);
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

  /** A guess at the logarithm of its states. */
  private costOf({ group, walLimit }: Ingredients): number {
    const pairs = group.flatMap((a, i) => group.slice(i + 1).map((b) => `${a.name},${b.name}`));
    const logs = pairs.map((pair) => Math.log(1 + (this.pairStates.get(pair) ?? 1000)));
    return logs.reduce((sum, log) => sum + log, 2 * Number(walLimit));
  }

  private openNextSize(): void {
    const { shard, chosen } = this.options;
    const size = this.bySize.length + 1;
    const families = familiesOfSize(size, this.operations, chosen)
      .filter((_, index) => index % shard.count === shard.index - 1)
      .map((family) => family.map((race): Entry => ({ ...race, given: 0, finished: false })))
      .map((family) => ({ family, cost: this.costOf(family[0]) }))
      .sort((a, b) => a.cost - b.cost)
      .map(({ family }) => family);
    this.bySize.push(families.flat());
    const crashes = families.flatMap(([, , crash]) => crash ?? []);
    const canLose = ({ group }: Entry): boolean =>
      size > SMALL && group.some(({ removes }) => removes);
    const slotsOf = ({ group }: Entry): number =>
      new Set(group.flatMap(({ removes, needs }) => (removes ? [] : needs))).size;
    this.deep.entries = crashes.filter(canLose).sort((a, b) => slotsOf(b) - slotsOf(a));
    this.wide.entries = [
      ...families.flatMap(([faultless, save]) =>
        save ? [Object.assign(save, { faultless }), faultless] : faultless,
      ),
      ...crashes.filter((entry) => !canLose(entry)),
    ];
  }
}
