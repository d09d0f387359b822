import type { Recording } from "../run/run";
import { BoundedSearch } from "./bounded-search";
import type { Budget } from "./budget";
import type { Breach, Finding } from "./findings";
import { joinTurns } from "./join-turns";
import type { Space } from "./space";

export interface Witness extends Finding {
  /** No schedule with this many preemptions or fewer fails so; -1 if not even that is known. */
  clearUpTo: number;
  /** Null if they have not been counted. */
  preemptions: number | null;
}

/** Those that the search counted, or else those of the witness's trace. */
export function preemptionsIn(
  { recorder }: Recording,
  { preemptions }: Pick<Witness, "preemptions">,
): number {
  return preemptions ?? recorder.trace.steps.filter(({ preempted }) => preempted).length;
}

export interface Ascent {
  wanted: (breach: Breach) => boolean;
  untilSeconds: number;
  /** The only places to preempt at. */
  pauses?: Set<number>;
  below?: number;
}

const secondsToShorten = 20;
const slice = 1 << 12;
const bytesPerState = 36;

/** Searches by rising number of preemptions, until a wanted breach turns up or a limit is reached. */
export function ascend(
  space: Space,
  budget: Budget,
  { wanted, untilSeconds, pauses, below = Infinity }: Ascent,
): { finding: Finding | null; clearUpTo: number } {
  const { learner } = space;
  const { maxStates, maxMegabytes } = budget.limits;
  const mostStates = Math.min(maxStates, (maxMegabytes * 2 ** 20) / bytesPerState);
  let states = 0;
  for (let bound = 0; bound < below; bound++) {
    learner?.mergeSteps(!pauses);
    const version = learner?.version;
    const search = new BoundedSearch(space, bound, pauses ?? null, wanted);
    const goesOn = (): boolean =>
      search.states < mostStates &&
      !space.kernel.isOvergrown(space.depth) &&
      budget.seconds < untilSeconds &&
      learner?.version === version;
    while (!search.done && goesOn()) {
      search.run(Math.min(slice, mostStates));
      budget.report("shortening", states + search.states, space.transitions);
    }
    states += search.states;
    if (search.finding) return { finding: search.finding, clearUpTo: bound - 1 };
    if (learner?.version !== version) bound--;
    else if (!search.done) return { finding: null, clearUpTo: bound - 1 };
    else if (!search.bounded) return { finding: null, clearUpTo: bound };
  }
  return { finding: null, clearUpTo: below - 1 };
}

/** Searches with preemptions only where the finding needs a switch. */
export function ascendNear(
  space: Space,
  budget: Budget,
  known: Finding,
  ascent: Ascent,
): ReturnType<typeof ascend> & { joined: Finding } {
  const joined = joinTurns(space, known, ascent.wanted, () => budget.seconds < ascent.untilSeconds);
  return { ...ascend(space, budget, { ...ascent, pauses: joined.pauses! }), joined };
}

/** A short schedule that preempts only where the known one has to. */
function shortenNear(space: Space, budget: Budget, known: Finding, ascent: Ascent): Witness {
  if (known.pauses === null) return { ...known, clearUpTo: -1, preemptions: null };
  const { finding, joined, clearUpTo } = ascendNear(space, budget, known, ascent);
  return { ...(finding ?? joined), clearUpTo: -1, preemptions: finding && clearUpTo + 1 };
}

/** Tries all places, for fewer preemptions than the known schedule has. */
function shortest(space: Space, budget: Budget, known: Witness, ascent: Ascent): Witness {
  if (known.pauses === null) return known;
  const below = known.preemptions ?? Infinity;
  const { finding, clearUpTo } = ascend(space, budget, { ...ascent, below });
  return finding ? { ...finding, clearUpTo, preemptions: clearUpTo + 1 } : { ...known, clearUpTo };
}

/** A schedule with the fewest preemptions. The places where the known one pauses are few, so they are tried first. */
export function shorten(space: Space, budget: Budget, known: Finding, ascent: Ascent): Witness {
  return shortest(space, budget, shortenNear(space, budget, known, ascent), ascent);
}

/** For a breach that needs no schedule. */
export function unscheduled(breach: Breach): Witness {
  return { ...breach, schedules: [], pauses: null, clearUpTo: -1, preemptions: 0 };
}

/**
 * A witness for each invariant that the findings break, or with `all` for each finding; the simplest
 * first. Without `all`, only the first is proven to be the shortest: the others keep to their pauses.
 */
export function witnessesOf(
  space: Space,
  budget: Budget,
  findings: Finding[],
  { all, shortens }: { all: boolean; shortens: boolean },
): Witness[] {
  const deadline = (): number =>
    budget.seconds + Math.min(secondsToShorten, budget.limits.maxSeconds);
  const alike = (a: Breach, b: Breach): boolean =>
    a.invariant === b.invariant && (!all || a.where === b.where);
  let witnesses = space.earlyBreaches.slice(0, 1).map(unscheduled);
  if (findings.length > 0) budget.announce(findings[0]);
  const seed =
    shortens && !all && witnesses.length === 0 && findings.find(({ pauses }) => pauses !== null);
  const anyBreach: Ascent = { wanted: () => true, untilSeconds: deadline() };
  if (seed) witnesses.push(shortenNear(space, budget, seed, anyBreach));
  const secondsLeft = anyBreach.untilSeconds - budget.seconds;
  const untilSeconds = deadline();
  for (const finding of findings) {
    if ([...witnesses, ...space.earlyBreaches].some((known) => alike(known, finding))) continue;
    const wanted = (breach: Breach): boolean => alike(breach, finding);
    if (!shortens) witnesses.push({ ...finding, clearUpTo: -1, preemptions: null });
    else if (all)
      witnesses.push(shorten(space, budget, finding, { wanted, untilSeconds: deadline() }));
    else witnesses.push(shortenNear(space, budget, finding, { wanted, untilSeconds }));
  }
  // Last, since it takes shorter steps than the others, which have found theirs in the cache.
  if (seed) {
    anyBreach.untilSeconds = budget.seconds + secondsLeft;
    const first = shortest(space, budget, witnesses[0], anyBreach);
    witnesses = [first, ...witnesses.filter((other) => !alike(other, first))];
  }
  return witnesses.sort((a, b) => (a.preemptions ?? Infinity) - (b.preemptions ?? Infinity) || 0);
}
