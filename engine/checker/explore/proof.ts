import type { Budget } from "./budget";
import { VisitedSet } from "./visited-set";
import { Sampler } from "./sampler";
import { Search } from "./search";
import { Findings, type Finding, type Space } from "./space";
import { attemptsPerSlice, Team, type Threads } from "./team";

export interface Proof {
  findings: Finding[];
  /** Which limit ended the search early, if one did. */
  limit: string | null;
  states: number;
  metUnfairCycle: boolean;
}

export interface ProofOptions {
  findsAll: boolean;
  threads?: Threads;
  onEndState?: (space: Space) => void;
}

/** The rest of the time is for the searches that follow an unfinished one. */
const shareOfTime = 0.8;
const firstWalks = 25;
/** At this size a search calls in the other threads. It is sampled then, and at each fourfold size. */
const manyStates = 10_000;
const statesPerWalk = 300;
const mostWalks = 2000;

/** What one attempt leaves to the next. */
interface RestartState {
  sampler: Sampler | null;
  /** An invalidated search proves nothing, but its runs are real. */
  findings: Findings;
  helpers: number;
}

/** One search, which is invalidated if it learns something that its reductions rested on, and then returns null. */
function attempt(
  space: Space,
  budget: Budget,
  options: ProofOptions,
  kept: RestartState,
): Proof | null {
  const { findsAll, threads, onEndState } = options;
  const { maxStates, maxSeconds, maxMegabytes } = budget.limits;
  const { sampler } = kept;
  const { learner } = space;
  learner?.beginSearch();
  const version = learner?.version;
  const helpers = learner?.logOverflowed ? 0 : kept.helpers;
  const finished = VisitedSet.empty(learner !== null, helpers > 0);
  const search = new Search(space, finished, 0, findsAll);
  search.onEndState = onEndState ? (): void => onEndState(space) : null;
  let team = null as Team | null;
  const invalidated = (): boolean =>
    Boolean(learner?.version !== version || learner?.actions.overflowed || team?.invalidated);

  function limitReached(): string | null {
    if (finished.states + search.unfinished >= maxStates) return `the limit of ${maxStates} states`;
    if (budget.spent(shareOfTime)) return `the limit of ${maxSeconds} seconds`;
    const room = [
      2 * attemptsPerSlice * (team ? 1 + helpers : 1) + search.unfinished,
      learner?.actions.capacity ?? 0,
    ] as const;
    if (finished.hasRoom(...room)) return null;
    team?.pause();
    if (!finished.makeRoom(...room, maxMegabytes * 2 ** 20))
      return `the limit of ${maxMegabytes} MB`;
    team?.resume();
    return null;
  }

  let limit: string | null = null;
  let nextSampling = manyStates;
  try {
    while (!search.done && !invalidated() && !(limit = limitReached())) {
      search.run(Math.min(attemptsPerSlice, maxStates - finished.states - search.unfinished));
      const [found] = search.findings.values();
      if (found) budget.announce(found);
      budget.report("searching", finished.states, space.transitions);
      if (!team && helpers > 0 && !search.done && !invalidated()) {
        if (finished.states >= manyStates) team = new Team(threads!, space, finished);
        else Team.rouse(threads!);
      }
      learner?.catchUp();
      if (!findsAll && team?.pathToBreach && !invalidated())
        team.failed = !search.follow(team.pathToBreach);
      if (!sampler || search.done || finished.states < nextSampling) continue;
      sampler.run(Math.min(mostWalks, nextSampling / statesPerWalk));
      if (sampler.findings.length > 0 && !findsAll) return null;
      nextSampling *= 4;
      search.restart();
    }
  } finally {
    team?.dismiss();
    if (team?.failed) kept.helpers = 0;
  }
  kept.findings.add([...search.findings.values(), ...(sampler?.findings ?? [])]);
  const findings = [...kept.findings.values()];
  const decided = limit !== null || (findings.length > 0 && !findsAll);
  if (!decided && invalidated()) return null;
  const states = finished.states + search.unfinished;
  return {
    findings,
    limit,
    states,
    metUnfairCycle: search.metUnfairCycle || Boolean(team?.metUnfairCycle),
  };
}

/** Visits every state, again and again until a search has learnt nothing that bears on its reductions. */
export function prove(space: Space, budget: Budget, options: ProofOptions): Proof {
  const sampler = space.learner && new Sampler(space, budget);
  const kept = { sampler, findings: new Findings(), helpers: options.threads?.count ?? 0 };
  sampler?.run(firstWalks);
  for (;;) {
    const findings = sampler?.findings ?? [];
    if (findings.length > 0 && !options.findsAll)
      return { findings, limit: null, states: 0, metUnfairCycle: false };
    if (findings.length > 0) budget.announce(findings[0]);
    const proof = attempt(space, budget, options, kept);
    if (proof) return proof;
  }
}
