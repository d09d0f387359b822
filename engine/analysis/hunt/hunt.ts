import type { Build } from "../../core/build";
import { infoOf } from "../../builds/resolve";
import type { Threads } from "../../checker/explore/team";
import { functionCoverage, unexercisedLines } from "../../checker/run/coverage";
import { counted } from "../../core/words";
import { Agenda, sizeOf, type Entry } from "./agenda";
import { contains, samplers, titleOf, type Candidate } from "./compose";
import { LockSurvey } from "./lock-survey";
import { minimise } from "./minimise";
import type { Operation } from "./operations";
import { SharedModels } from "./shared-models";
import { breachKey, prepareCandidate, Trial, type Ground, type Sighting } from "./trial";
import {
  HUNT_DEFAULTS,
  type HuntFinding,
  type HuntLimits,
  type HuntProgress,
  type HuntResult,
  type HuntSize,
  type HuntTally,
} from "./types";

export interface HuntOptions extends HuntLimits {
  threads?: Threads;
  onProgress: (progress: HuntProgress) => void;
}

/** Explores races of rising size until all have a verdict, or one of the limits ends it. */
export function hunt(
  build: Build,
  operations: Operation[],
  options: HuntOptions,
): Promise<HuntResult> {
  const {
    maxSeconds = HUNT_DEFAULTS.maxSeconds,
    maxStates = HUNT_DEFAULTS.maxStates,
    maxSize = HUNT_DEFAULTS.maxSize,
  } = options;
  return new Hunt(build, operations, { ...options, maxSeconds, maxStates, maxSize }).run();
}

class Hunt {
  private readonly started = performance.now();
  private readonly ground: Ground;
  private readonly agenda: Agenda;
  /** By signature, each with the race that it was shrunk to. */
  private readonly findings = new Map<string, { finding: HuntFinding; candidate: Candidate }>();
  /** A race that contains one of these, and breaks the same invariant in the same function, is no news. */
  private readonly breaches: { key: string; candidate: Candidate }[] = [];
  private readonly covered = new Set<string>();
  private readonly locks = new LockSurvey();
  private states = 0;
  private place = { title: "", size: 0, index: 0, ofSize: 0 };

  constructor(
    build: Build,
    private readonly operations: Operation[],
    private readonly options: HuntOptions & Required<HuntLimits>,
  ) {
    this.agenda = new Agenda(operations, options);
    this.ground = {
      build,
      models: new SharedModels(build),
      threads: options.threads,
      maxStates: options.maxStates,
      secondsLeft: (): number => options.maxSeconds - this.seconds,
      onProgress: (): void => options.onProgress({ ...this.tally, ...this.place }),
    };
  }

  async run(): Promise<HuntResult> {
    const { agenda, ground } = this;
    let size = 0;
    for (let turn = agenda.next(); turn; turn = agenda.next()) {
      if (ground.secondsLeft() <= 0) return this.result(true);
      const { entry, maxStates } = turn;
      if (sizeOf(entry) > size)
        for (const sampler of samplers(++size, this.operations))
          ground.models.expect((await prepareCandidate(sampler, ground.build)).program);
      const began = this.seconds;
      const finished = await this.examine(entry, maxStates);
      agenda.note(entry, maxStates, finished, this.seconds - began);
    }
    return this.result(ground.secondsLeft() <= 0);
  }

  private get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  private get tally(): HuntTally {
    const { states, seconds } = this;
    const { tried } = this.agenda;
    const findings = [...this.findings.values()].map(({ finding }) => finding);
    const unfinished = tried.filter(({ finished }) => !finished).length;
    return { findings, races: tried.length, unfinished, states, seconds };
  }

  /** Returns whether every schedule was searched. */
  private async examine(entry: Entry, maxStates: number): Promise<boolean> {
    const { candidate, index, ofSize } = entry;
    const title = titleOf(candidate);
    this.place = { title, size: sizeOf(entry), index, ofSize };
    this.ground.onProgress();
    const prepared = await prepareCandidate(candidate, this.ground.build);
    const trial = new Trial(prepared, this.ground);
    const { findings, finished, states } = trial.search(maxStates, true);
    this.states += states;
    for (const line of trial.covered) this.covered.add(line);
    this.locks.add(trial.lockOrder, title, prepared.program.processes);

    const news = findings.filter((finding) =>
      this.breaches.every(
        (known) => known.key !== breachKey(finding) || !contains(candidate, known.candidate),
      ),
    );
    this.breaches.push(...news.map((finding) => ({ key: breachKey(finding), candidate })));
    for (const sighting of news.flatMap((finding) => trial.sight(finding) ?? []))
      await this.file(candidate, sighting, maxStates);
    return finished;
  }

  private async file(candidate: Candidate, sighting: Sighting, maxStates: number): Promise<void> {
    const known = this.findings.get(sighting.signature);
    const title = titleOf(candidate);
    const simpler =
      known &&
      sighting.preemptions < known.finding.preemptions &&
      candidate.lanes.length <= known.finding.size;
    if (!known || simpler) {
      const found = await minimise(candidate, sighting, maxStates, this.ground);
      if (known) found.finding.alsoIn.push(known.finding.title, ...known.finding.alsoIn);
      this.findings.set(sighting.signature, found);
      this.breaches.push({ key: breachKey(sighting), candidate: found.candidate });
    } else if (!contains(candidate, known.candidate) && !known.finding.alsoIn.includes(title))
      known.finding.alsoIn.push(title);
  }

  private result(timeRanOut: boolean): HuntResult {
    const { build } = this.ground;
    const { sizes, tried } = this.agenda;
    const unfinished = tried.filter(({ finished }) => !finished);
    const untried = sizes.findIndex(({ races, tried }) => tried < races);
    const coverage = functionCoverage(build, this.covered);
    const fewest = unfinished.reduce((least, { given }) => Math.min(least, given), Infinity);
    return {
      ...this.tally,
      build: build.name,
      buildInfo: infoOf(build),
      completedSize: untried < 0 ? sizes.length : untried,
      sizes,
      unfinishedRaces: unfinished.map(({ candidate }) => titleOf(candidate)),
      coverage,
      unexercised: unexercisedLines(build, coverage),
      lockOrder: this.locks.describe(),
      scope: [
        ...sizes.map(describeSize),
        ...(unfinished.length > 0
          ? [`Those searched in part were each allowed at least ${counted(fewest, "state")}.`]
          : []),
        ...(timeRanOut ? ["The time ran out."] : []),
      ],
    };
  }
}

function describeSize({ size, races, tried, finished }: HuntSize): string {
  const parts = [
    `${finished === races ? "all" : finished} searched in full`,
    ...(tried > finished ? [`${tried - finished} in part`] : []),
    ...(races > tried ? [`${(races - tried).toLocaleString("en-US")} not tried`] : []),
  ];
  return `${counted(races, "race")} of ${counted(size, "operation")}: ${parts.join(", ")}.`;
}
