import type { Budget } from "./budget";
import { Findings, type Breach, type Finding } from "./findings";
import { mostKernelMegabytes } from "./kernel";
import { Sampler } from "./sampler";
import { Search } from "./search";
import type { Space } from "./space";
import { attemptsPerSlice, Team, type Threads } from "./team";
import { VisitedSet } from "./visited-set";

export interface Proof {
  /** One per invariant and place. */
  findings: Finding[];
  /** What ended the search early, if anything did. */
  limit: string | null;
  states: number;
  metUnfairCycle: boolean;
}

export interface ProofOptions {
  /** By default it goes on past every breach. */
  endsAt?: (breach: Breach) => boolean;
  /** How long it goes on past one at most. */
  secondsAfterBreach?: number;
  /** A search that has met one is given up after so many states, with those of its repeats. */
  maxStatesIfViolated?: number;
  threads?: Threads;
  /** Work for afterwards, the surest first. A large search does it early, while other threads go on. */
  meanwhile?: (() => void)[];
}

/** The rest of the time is for the searches that follow an unfinished one. */
const shareOfTime = 0.8;
const firstWalks = 25;
/** At this size a search calls in the other threads. The first to reach it, or a fourfold size, is sampled. */
const manyStates = 10_000;
/** By this size they are at work. A search does one of the jobs for meanwhile then, and at each sixteenfold size. */
const statesOfBusyTeam = 100_000;
/** For so many quiet runs. */
const laterWalks = 150;
const mostWalksAfterNews = 2000;
const statesPerWalkAfterNews = 400;
const walksNearFinding = 200;
const TOO_LARGE = "its size limit for a violated race, which a given time limit replaces";

/** Searches again and again, until one search has learnt nothing that bears on its reductions. */
class Prover {
  /** Of every search: one that is invalidated proves nothing, but its runs are real. */
  private readonly findings: Findings;
  private readonly sampler: Sampler | null;
  private helpers: number;
  private firstBreachAt = Infinity;
  private samplings = 0;
  private jobsDone = 0;
  /** Those of the searches that are over. */
  private spentStates = 0;
  private roused = false;
  private visited: VisitedSet | null = null;

  constructor(
    private readonly space: Space,
    private readonly budget: Budget,
    private readonly options: ProofOptions,
  ) {
    this.findings = new Findings(options.endsAt);
    this.sampler = space.learner && new Sampler(space, budget, this.findings);
    this.helpers = options.threads?.count ?? 0;
  }

  prove(): Proof {
    this.sampler?.run(firstWalks);
    try {
      for (;;) {
        const proof = this.attempt();
        if (proof) return proof;
      }
    } finally {
      if (this.roused) Team.release(this.options.threads!);
    }
  }

  private isTooLarge(states: number): boolean {
    const isViolated = this.findings.size + this.space.earlyBreaches.length > 0;
    return (
      isViolated && this.spentStates + states >= (this.options.maxStatesIfViolated ?? Infinity)
    );
  }

  private limitReached(states: number, unfinished: number): string | null {
    const { budget, findings } = this;
    const { maxStates, maxSeconds } = budget.limits;
    const { secondsAfterBreach = Infinity } = this.options;
    if (findings.size > 0 && this.firstBreachAt === Infinity) {
      this.firstBreachAt = budget.seconds;
      budget.announce([...findings.values()][0]);
    }
    if (states >= maxStates) return `the limit of ${maxStates} states`;
    if (this.isTooLarge(states)) return TOO_LARGE;
    if (this.space.kernel.isOvergrown(unfinished))
      return `the limit of ${mostKernelMegabytes} MB for unfinished states`;
    if (budget.spent(shareOfTime)) return `the limit of ${maxSeconds} seconds`;
    if (budget.seconds - this.firstBreachAt > secondsAfterBreach)
      return `${secondsAfterBreach} seconds past its first violation, which a given time limit replaces`;
    return null;
  }

  /** Null while the search is small. */
  private teamFor(visited: VisitedSet): Team | null {
    const threads = this.options.threads!;
    if (!this.roused) Team.rouse(threads, this.space);
    this.roused = true;
    return threads.joinsAtOnce || visited.states >= manyStates
      ? new Team(threads, this.space, visited)
      : null;
  }

  /** One search. Returns null if it learns something that its reductions rested on. */
  private attempt(): Proof | null {
    const { space, budget, sampler, findings } = this;
    const { threads } = this.options;
    const { maxStates, maxMegabytes } = budget.limits;
    const { learner } = space;
    if (findings.suffice)
      return { findings: [...findings.values()], limit: null, states: 0, metUnfairCycle: false };
    learner?.beginSearch();
    const version = learner?.version;
    const { stopsOf } = space.m;
    const helpers = learner?.logOverflowed ? 0 : this.helpers;
    const visited = (this.visited =
      this.visited?.cleared() ?? VisitedSet.empty(learner !== null, helpers > 0));
    const search = new Search(space, visited, 0, findings);
    let team = helpers > 0 && threads!.joinsAtOnce ? this.teamFor(visited) : null;
    const states = (): number =>
      visited.states + search.unstored + (team?.unstored ?? 0) + search.unfinished;
    const invalidated = (): boolean => Boolean(learner?.version !== version || team?.invalidated);

    function outOfRoom(): string | null {
      const room = [
        2 * attemptsPerSlice * (team ? 1 + helpers : 1) + search.unfinished,
        learner?.actions.words ?? 0,
      ] as const;
      if (visited.hasRoom(...room)) return null;
      try {
        if (!visited.makeRoom(...room, maxMegabytes * 2 ** 20, () => team?.pause()))
          return `the limit of ${maxMegabytes} MB`;
      } catch (error) {
        if (error instanceof RangeError) return "the end of the memory that the system gave it";
        throw error;
      }
      team?.resume();
      return null;
    }

    let limit: string | null = null;
    try {
      while (!search.done && !findings.suffice && !invalidated()) {
        if ((limit = this.limitReached(states(), search.unfinished) ?? outOfRoom())) break;
        search.run(Math.min(attemptsPerSlice, maxStates - states()));
        budget.report("searching", states(), space.transitions);
        learner?.catchUp();
        if (search.done || invalidated()) break;
        if (helpers > 0) team ??= this.teamFor(visited);
        if (team?.followReports(findings)) search.restart();
        if (team && states() >= statesOfBusyTeam * 16 ** this.jobsDone)
          this.options.meanwhile?.[this.jobsDone++]?.();
        if (!sampler || states() < manyStates * 4 ** this.samplings) continue;
        this.samplings++;
        sampler.run(laterWalks);
        search.restart();
      }
    } finally {
      team?.dismiss();
    }
    const total = states();
    // The threads' paths fit only the steps that they were given.
    if (space.m.stopsOf === stopsOf) team?.followReports(findings);
    // A thread that failed may still be writing.
    if (team?.failed) [this.helpers, this.visited] = [0, null];
    const isStale = limit === null && !findings.suffice && invalidated();
    this.spentStates += total;
    // The next search would not even get as far as this one.
    if (isStale && this.isTooLarge(total)) limit = TOO_LARGE;
    if (isStale && limit === null) {
      // More is likely to be new near here, and the next search would come to it just as late.
      const walks = Math.min(mostWalksAfterNews, total / statesPerWalkAfterNews);
      sampler?.run(walks, space.path.schedules());
      return null;
    }
    // One violation tends to lie near another. Those that turn up join this loop.
    if (limit === TOO_LARGE)
      for (const { schedules } of findings.values()) sampler?.run(walksNearFinding, schedules);
    return {
      findings: [...findings.values()],
      limit,
      states: total,
      metUnfairCycle: search.metUnfairCycle || Boolean(team?.metUnfairCycle),
    };
  }
}

/** Visits every state, as far as the reductions leave it necessary. */
export function prove(space: Space, budget: Budget, options: ProofOptions = {}): Proof {
  return new Prover(space, budget, options).prove();
}
