import type { Workers } from "../../core/assets";
import type { Build } from "../../core/build";
import { infoOf } from "../../builds/resolve";
import { functionCoverage, unexercisedLines } from "../../checker/run/coverage";
import { Agenda, type Outcome, type Turn } from "./agenda";
import { contains, titleOf, type Candidate } from "./candidate";
import { compose } from "./compose";
import { work, type Ask, type Job } from "./crew";
import { Hunter, type HunterSetup, type Lead } from "./hunter";
import { LockGraph } from "./lock-graph";
import { OPERATIONS } from "./operations";
import { breachKey } from "./race-search";
import { completedSize, describeSizes, groupByCause } from "./summary";
import {
  HUNT_DEFAULTS,
  WHOLE,
  type HuntFinding,
  type HuntLimits,
  type HuntProgress,
  type HuntResult,
  type HuntTally,
  type Shard,
} from "./types";

export interface HuntOptions extends HuntLimits {
  /** Names. All by default. */
  operations?: string[];
  shard?: Shard;
  workers?: Workers;
  onProgress: (progress: HuntProgress) => void;
}

/** Explores races of rising size until all have a verdict, or one of the limits ends it. */
export function hunt(build: Build, options: HuntOptions): Promise<HuntResult> {
  const {
    maxSeconds = HUNT_DEFAULTS.maxSeconds,
    maxStates = HUNT_DEFAULTS.maxStates,
    maxSize = HUNT_DEFAULTS.maxSize,
    shard = WHOLE,
  } = options;
  return new Hunt(build, { ...options, maxSeconds, maxStates, maxSize, shard }).run();
}

interface Filed {
  preemptions: number;
  candidate: Candidate;
  alsoIn: string[];
  /** Once it has been shrunk and written up. */
  finding?: HuntFinding;
}

const SECONDS_TO_SHRINK = 10;

class Hunt {
  private readonly started = performance.now();
  private readonly agenda: Agenda;
  /** By signature. */
  private readonly filed = new Map<string, Filed>();
  /** Those that have a finding, in the order in which they got it. */
  private readonly listed = new Set<Filed>();
  /** A race that contains one of these, and breaks the same invariant in the same function, is no news. */
  private readonly breaches: { key: string; candidate: Candidate }[] = [];
  private readonly covered = new Set<string>();
  private readonly unjudgedRaces: string[] = [];
  private readonly locks = new LockGraph();
  private refused = 0;
  private fruitless = 0;
  private states = 0;
  private place = { title: "", size: 0, index: 0, ofSize: 0 };

  constructor(
    private readonly build: Build,
    private readonly options: HuntOptions & Required<HuntLimits> & { shard: Shard },
  ) {
    const { operations } = options;
    const vocabulary = OPERATIONS.filter(({ name }) => operations?.includes(name) ?? true);
    this.agenda = new Agenda(vocabulary, { ...options, chosen: operations !== undefined });
  }

  async run(): Promise<HuntResult> {
    const { workers, operations = OPERATIONS.map(({ name }) => name), onProgress } = this.options;
    const { maxSize } = this.options;
    const setup: HunterSetup = { role: "hunt", builds: [this.build], operations, maxSize };
    await work<Hunter>({
      setup,
      workers,
      inThisThread: () => new Hunter(setup),
      next: (): Job<Hunter> | null => {
        const turn = this.secondsLeft > 0 ? this.agenda.next() : null;
        return turn && ((ask): Promise<void> => this.examine(turn, ask));
      },
      onTick: (): boolean => {
        onProgress({ ...this.tally, ...this.place });
        return true;
      },
    });
    return this.result();
  }

  private get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  private get secondsLeft(): number {
    return this.options.maxSeconds - this.seconds;
  }

  private get tally(): HuntTally {
    const { states, seconds } = this;
    const { tried } = this.agenda;
    const findings = [...this.listed].map(({ finding, alsoIn }) => ({ ...finding!, alsoIn }));
    const unfinished = tried.filter(({ finished }) => !finished).length;
    const races = tried.length;
    const decided = races - unfinished - this.fruitless;
    return { findings: groupByCause(findings), races, unfinished, decided, states, seconds };
  }

  private breachesWithin(race: Candidate): string[] {
    return this.breaches.filter(({ candidate }) => contains(race, candidate)).map(({ key }) => key);
  }

  private async examine({ entry, maxStates, done, took }: Turn, ask: Ask<Hunter>): Promise<void> {
    const candidate = compose(entry);
    const { size, tried, races } = this.agenda.sizes[entry.group.length - 1];
    this.place = {
      title: titleOf(candidate),
      size,
      index: Math.min(tried + 1, races),
      ofSize: races,
    };
    const known = this.breachesWithin(candidate);
    const began = this.seconds;
    const hunted = await ask("search", candidate, { maxStates, seconds: this.secondsLeft }, known);
    const { status, states, breaches, doubt } = hunted;
    const knownWithoutFaults = this.breachesWithin({ ...candidate, faults: [] });
    const isClean = breaches.every((key) => knownWithoutFaults.includes(key));
    const outcomes: Record<typeof status, Outcome> = {
      finished: doubt ? "fruitless" : isClean ? "clean" : "failed",
      refused: "fruitless",
      "cut short": "cut short",
      "has gaps": "hopeless",
    };
    done(outcomes[status], states);
    if (doubt) this.unjudgedRaces.push(`${titleOf(candidate)}. ${doubt}`);
    this.refused += Number(status === "refused");
    this.fruitless += Number(outcomes[status] === "fruitless");
    this.states += states;
    for (const line of hunted.lines) this.covered.add(line);
    this.locks.add(hunted.edges);
    for (const key of breaches) if (!known.includes(key)) this.breaches.push({ key, candidate });
    for (const lead of hunted.leads) await this.file(candidate, lead, maxStates, ask);
    took(this.seconds - began);
  }

  private async file(
    candidate: Candidate,
    lead: Lead,
    maxStates: number,
    ask: Ask<Hunter>,
  ): Promise<void> {
    const { signature, preemptions } = lead;
    const known = this.filed.get(signature);
    const simpler =
      known &&
      preemptions < known.preemptions &&
      candidate.lanes.length <= known.candidate.lanes.length;
    const noteAlso = (filed: Filed, title: string): void => {
      filed.alsoIn = [...new Set([...filed.alsoIn, title])];
    };
    if (known && !simpler) {
      if (!contains(candidate, known.candidate)) noteAlso(known, titleOf(candidate));
      return;
    }
    const filed = Object.assign(known ?? { alsoIn: [] }, { preemptions, candidate }) as Filed;
    this.filed.set(signature, filed);
    const seconds = Math.min(SECONDS_TO_SHRINK, this.secondsLeft);
    const found = await ask("minimise", candidate, lead, { maxStates, seconds });
    if (filed.finding && filed.finding.preemptions <= found.finding.preemptions) return;
    if (filed.finding) noteAlso(filed, filed.finding.title);
    this.listed.add(Object.assign(filed, found, { preemptions: found.finding.preemptions }));
    this.breaches.push({ key: breachKey(lead), candidate: found.candidate });
  }

  private result(): HuntResult {
    const { build, refused, unjudgedRaces } = this;
    const { sizes, tried } = this.agenda;
    const { shard, maxSize } = this.options;
    const coverage = functionCoverage(build, this.covered);
    const timeRanOut = this.secondsLeft <= 0;
    return {
      ...this.tally,
      build: build.name,
      buildInfo: infoOf(build),
      shard,
      operations: this.options.operations ?? OPERATIONS.map(({ name }) => name),
      maxSize,
      completedSize: completedSize(sizes),
      sizes,
      refused,
      timeRanOut,
      unfinishedRaces: tried
        .filter(({ finished }) => !finished)
        .map((entry) => titleOf(compose(entry))),
      unjudgedRaces,
      coverage,
      unexercised: unexercisedLines(build, coverage),
      lockOrder: this.locks.describe(),
      scope: describeSizes({ sizes, shard, refused, unjudgedRaces, timeRanOut }),
    };
  }
}
