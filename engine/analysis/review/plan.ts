// Which races are worth a search, and in which order.
import { groupBy } from "../../core/collections";
import { stepsInTurn, type Candidate, type Fault } from "../hunt/candidate";
import { canRace, compose, walLimitsFor, type Ingredients } from "../hunt/compose";
import type { Operation } from "../hunt/operations";
import type { Shard } from "../hunt/types";
import { SIDES, type Changes } from "./changes";
import type { Probed } from "./examiner";
import { addUse, type Use } from "./probe";
import type { Switch } from "./switches";

/** What an operation did in a probe, on both builds together. */
export interface Profile {
  operation: Operation;
  /** What ran before it. */
  prefix: Operation[];
  switch?: Switch;
  /** The lines of changed functions that ran, each with its side. */
  lines: string[];
  /** How many of them are changed. */
  changed: number;
  /** Whether it came to a call of a changed function. */
  nearby: boolean;
  uses: Map<string, Use>;
  saves: boolean;
  steps: number;
  processes: number;
}

export interface PlannedRace extends Ingredients {
  prefix: Operation[];
  switch?: Switch;
  score: number;
  /** A review that has not decided it is open. The others use what time is left. */
  required: boolean;
}

export function profileOf(
  where: Pick<Profile, "operation" | "prefix" | "switch">,
  phase: Probed["phases"][number],
  { targets }: Changes,
): Profile {
  const uses = new Map<string, Use>();
  for (const side of SIDES) for (const [name, use] of phase[side].uses) addUse(uses, name, use);
  const changed = SIDES.flatMap((side) =>
    phase[side].lines.filter((it) => targets[side].lines.includes(it)),
  );
  const lines = SIDES.flatMap((side) => phase[side].lines.map((line) => `${side} ${line}`));
  const { steps, processes } = phase.patched;
  return {
    ...where,
    lines,
    changed: changed.length,
    nearby: SIDES.some((side) => phase[side].nearby),
    uses,
    saves: SIDES.some((side) => phase[side].saves),
    steps,
    processes,
  };
}

export function candidateOf({ prefix, group, faults, walLimit }: PlannedRace): Candidate {
  const whole = compose({ group: [...prefix, ...group], faults, walLimit });
  const before = [...whole.before, ...whole.lanes.slice(0, prefix.length).flatMap(stepsInTurn)];
  return { ...whole, before, lanes: whole.lanes.slice(prefix.length) };
}

function keyOf({ prefix, group, faults, walLimit, switch: on }: PlannedRace): string {
  const names = (operations: Operation[]): string[] => operations.map(({ name }) => name);
  return [names(prefix), names(group).sort(), faults, walLimit, on?.title].join(" ");
}

export function isInShard(key: string, { index, count }: Shard): boolean {
  const hash = [...key].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
  return (hash >>> 0) % count === index - 1;
}

const REQUIRED = { alone: 16, pair: 6, switched: 3 };
/** Of each call of `open`. No budget gets further. */
const MOST_RACES = 600;
const PAIRS_TO_EXTEND = 6;
const STEERED_RACES = 10;

/**
 * A race is worth more the nearer one of its operations comes to the changed lines, and the more the
 * other has to do with the variables and locks that are used there. Those that few operations use count most.
 */
export class Plan {
  /** Of each operation alone. */
  private profiles: Profile[] = [];
  private readonly known = new Map<string, PlannedRace>();
  private readonly queue: PlannedRace[] = [];

  constructor(private readonly shard: Shard) {}

  get waiting(): readonly PlannedRace[] {
    return this.queue;
  }

  next(onlyRequired: boolean = false): PlannedRace | undefined {
    const index = this.queue.findIndex(({ required }) => required || !onlyRequired);
    return index < 0 ? undefined : this.queue.splice(index, 1)[0];
  }

  /**
   * Takes what the operations of one cluster did alone, all with the same switch or none. The races
   * that the verdict rests on are chosen once `isComplete`.
   */
  open(probed: Profile[], { lines }: Changes, isComplete: boolean): void {
    const profiles = [...groupBy(probed, ({ operation }) => operation).values()].map((alike) =>
      alike.reduce((best, other) => (other.lines.length > best.lines.length ? other : best)),
    );
    if (profiles.length === 0) return;
    const isRenewed = (old: Profile): boolean =>
      profiles.some(
        ({ operation, switch: on }) => operation === old.operation && on === old.switch,
      );
    this.profiles = [...this.profiles.filter((old) => !isRenewed(old)), ...profiles];
    const ran = new Set(profiles.flatMap((profile) => profile.lines));
    const someUnrun = lines.some(({ witnesses, on }) =>
      witnesses?.every((line) => !ran.has(`${on} ${line}`)),
    );
    const most = Math.max(1, ...profiles.map(({ changed }) => changed));
    const aimed = profiles.filter((profile) => profile.lines.length > 0);
    // Recovery runs these lines, so any race with a crash does.
    const inRecovery = aimed.some(({ operation }) => /^(restart|crash)/.test(operation.name));
    const onlyThere = inRecovery && aimed.every(({ operation }) => operation.rank !== "basic");
    const weights = {
      save: someUnrun ? 0.7 : 0.35,
      crash: onlyThere ? 1 : inRecovery ? 0.6 : 0.4,
      none: 1,
    };
    const races = profiles.flatMap((profile) => {
      if (profile.changed > 0)
        return this.racesOf(profile, 0.6 + (0.4 * profile.changed) / most, weights);
      if (profile.lines.length > 0) return this.racesOf(profile, 0.4, weights);
      if (onlyThere) return this.racesOf(profile, 0.6, { save: 0, crash: 1, none: 0 });
      // What no lone operation reaches may take a second one, or a fault.
      return someUnrun ? this.racesOf(profile, profile.nearby ? 0.35 : 0.1, weights) : [];
    });
    hurryOneCrash(races, profiles);
    const ordered = diversified(races);
    const isPlain = ({ group, faults }: PlannedRace): boolean =>
      faults.length === 0 &&
      aimed.some(({ operation }) => group.includes(operation)) &&
      group.every(({ rank }) => rank === "basic" || (rank === "special" && group.length === 1));
    const [{ operation, switch: on }] = profiles;
    for (const race of ordered
      .filter(isPlain)
      .slice(0, isComplete ? REQUIRED[on ? "switched" : operation.cluster] : 0))
      race.required = true;
    this.enqueue([...ordered, ...diversified(this.triples(ordered, aimed))], true);
  }

  /** An operation that sets several processes at each other costs little to search, so it goes first. */
  openAlone(profile: Profile): void {
    const { changed, processes, operation } = profile;
    if (changed === 0 || processes < 3 || operation.rank !== "special") return;
    const races = this.racesOf(profile, 2, { save: 0, crash: 0, none: 1 });
    this.enqueue(
      races.filter(({ group }) => group.length === 1),
      true,
    );
  }

  /** An operation has run lines that none had, since others came before it. */
  steer(profile: Profile): void {
    if (profile.changed === 0) return;
    const races = this.racesOf(profile, 1, { save: 0.35, crash: 0.4, none: 1 });
    this.enqueue(diversified(races).slice(0, STEERED_RACES), false);
  }

  /** A race has run lines that none had, so others with its operations and faults may too. */
  follow({ group, prefix, faults, switch: on }: PlannedRace): void {
    const weights = { save: 0, crash: 0, none: 0, [faults.at(0) ?? "none"]: 1 };
    const races = this.profiles
      .filter((profile) => group.includes(profile.operation) && profile.switch === on)
      .flatMap((profile) => this.racesOf({ ...profile, prefix }, 0.8, weights));
    this.enqueue(diversified(races).slice(0, STEERED_RACES), false);
  }

  private enqueue(races: PlannedRace[], isCommon: boolean): void {
    for (const race of races) {
      const key = keyOf(race);
      const known = this.known.get(key);
      if (known)
        Object.assign(known, {
          score: Math.max(known.score, race.score),
          required: known.required || race.required,
        });
      // Only what every shard plans can be split between them.
      else if (!isCommon || isInShard(key, this.shard)) {
        this.known.set(key, race);
        this.queue.push(race);
      }
    }
    this.queue.sort((a, b) => b.score - a.score);
  }

  private racesOf(
    profile: Profile,
    weight: number,
    weights: Record<Fault | "none", number>,
  ): PlannedRace[] {
    const { operation, prefix, processes } = profile;
    const alone = processes > 2 || (processes > 1 && operation.rank !== "basic");
    const own = weight * (operation.rank === "basic" ? 1 : 0.8);
    const groups: [Operation[], number][] = [
      [[operation], 1],
      ...this.affinities(profile)
        .filter(([partner]) => canRace([operation, partner]))
        .map(([partner, affinity]): [Operation[], number] => [[operation, partner], affinity]),
    ];
    return groups.flatMap(([group, affinity]) =>
      walLimitsFor(group).flatMap((walLimit) =>
        (["none", "save", "crash"] as const).flatMap((kind): PlannedRace[] => {
          const removes = group.some((each) => each.removes);
          const worth = {
            none: group.length > 1 || alone ? 1 : 0.2,
            save: group.length > 1 ? 1 : 1.6,
            // A crash loses little unless something was removed on the strength of what it loses.
            crash: group.length > 1 ? (removes ? 1.4 : 0.4) : 1.2,
          }[kind];
          const score = own * affinity * weights[kind] * worth * (walLimit ? 0.85 : 1);
          if (score === 0) return [];
          const faults = kind === "none" ? [] : [kind];
          return [
            { prefix, switch: profile.switch, group, faults, walLimit, score, required: false },
          ];
        }),
      ),
    );
  }

  /** For each operation, about 1 if it has the most to do with what `profile` does near the changes. */
  private affinities({ operation, uses, steps, switch: on }: Profile): [Operation, number][] {
    const partners = this.profiles.filter(
      (it) =>
        it.operation.cluster === operation.cluster &&
        it.operation.rank !== "solo" &&
        it.switch === on,
    );
    const sums = partners.map(() => 0);
    for (const [name, { writes, nearness }] of uses) {
      const clashes = partners.flatMap((partner, index) => {
        const use = partner.uses.get(name);
        return use && (use.writes || writes) ? index : [];
      });
      const rarity = Math.log(1 + partners.length / clashes.length);
      for (const index of clashes) sums[index] += (nearness + 0.05) * rarity;
    }
    const most = Math.max(1e-9, ...sums);
    return partners.map(({ operation: partner, steps: partnerSteps }, index) => {
      const habit = partner.rank === "basic" ? 1 : 0.6;
      // Damage is seen where WAL or rows go.
      const harm = partner.removes ? 0.45 : 0.15;
      const kin = partner.needs.some((need) => operation.needs.includes(need)) ? 1.15 : 1;
      const cheapness = (2500 / (steps * partnerSteps + 2500)) ** 0.12;
      return [partner, (harm + sums[index] / most) * habit * kin * cheapness];
    });
  }

  /** The best pairs, each with a third operation that has to do with the changes too. */
  private triples(ordered: PlannedRace[], aimed: Profile[]): PlannedRace[] {
    const pairs = ordered.filter(({ group, faults }) => group.length === 2 && faults.length === 0);
    return pairs.slice(0, PAIRS_TO_EXTEND).flatMap((pair) => {
      const profile = aimed.find(({ operation }) => pair.group.includes(operation));
      if (!profile) return [];
      return this.affinities(profile)
        .filter(([third]) => third.rank === "basic" && canRace([...pair.group, third]))
        .map(([third, affinity]) => ({
          ...pair,
          group: [...pair.group, third],
          score: 0.15 * pair.score * affinity,
          required: false,
        }));
    });
  }
}

/**
 * Around a save, a patch can get the order of memory and disk wrong, which shows if something is
 * removed and the node then crashes. A crash multiplies the states, so only the shortest such race
 * of everyday operations moves up.
 */
function hurryOneCrash(races: PlannedRace[], profiles: Profile[]): void {
  const byOperation = new Map(profiles.map((profile) => [profile.operation, profile]));
  const sizeOf = ({ group }: PlannedRace): number =>
    group.reduce((size, operation) => size * (byOperation.get(operation)?.steps ?? 1), 1);
  const isTelling = ({ group, faults }: PlannedRace): boolean => {
    const [saver, remover] = group;
    return (
      faults.includes("crash") &&
      group.every(({ rank }) => rank === "basic") &&
      byOperation.get(saver)!.saves &&
      (remover?.removes === "wal" ||
        (remover?.removes === "rows" && saver.needs.includes("logical")))
    );
  };
  const [shortest] = races.filter(isTelling).sort((a, b) => sizeOf(a) - sizeOf(b));
  if (shortest) shortest.score = Math.max(shortest.score, 1);
}

/** Best first, with each operation worth less the more often it has come, so that many come early. */
function diversified(races: PlannedRace[]): PlannedRace[] {
  const merged = new Map<string, PlannedRace>();
  // A pair is listed twice if both its operations reach the changes, and is worth more for it.
  for (const race of races.toSorted((a, b) => b.score - a.score)) {
    const twin = merged.get(keyOf(race));
    if (twin) twin.score += 0.2 * race.score;
    else merged.set(keyOf(race), { ...race });
  }
  const left = new Set(merged.values());
  const uses = new Map<Operation, number>();
  const worth = ({ score, group }: PlannedRace): number =>
    score /
    group.reduce((wear, each) => wear + (uses.get(each) ?? 0) * (each.removes ? 0.06 : 0.15), 1);
  const ordered: PlannedRace[] = [];
  while (left.size > 0 && ordered.length < MOST_RACES) {
    const best = [...left].reduce((a, b) => (worth(b) > worth(a) ? b : a));
    left.delete(best);
    ordered.push({ ...best, score: worth(best) });
    for (const each of new Set(best.group)) uses.set(each, (uses.get(each) ?? 0) + 1);
  }
  return ordered;
}
