import type { Breach } from "../../checker/explore/space";
import { describeUnjudged } from "../../checker/run/summary";
import { InputError } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { printScenario, type ScenarioDocument } from "../../scenario";
import { explainCause } from "../cause/cause";
import { withoutStepNumbers } from "../trace/words";
import { documentOf, titleOf, type Candidate } from "./candidate";
import { specimens } from "./compose";
import type { Setup } from "./crew";
import { edgesOfRace } from "./lock-graph";
import { OPERATIONS } from "./operations";
import { breachKey, type RaceSearch, type SearchLimit, type Sighting } from "./race-search";
import { shrink } from "./shrink";
import type { HuntFinding, HuntLockEdge } from "./types";
import { Workbench } from "./workbench";

export interface HunterSetup extends Setup {
  operations: string[];
  maxSize: number;
}

/** A failure that has been traced, and not yet shrunk. */
export interface Lead extends Breach {
  signature: string;
  preemptions: number;
}

export interface Hunted {
  /** `refused`: the build lacks something that the race uses. */
  status: "finished" | "cut short" | "has gaps" | "refused";
  /** Why a search that hit no limit proves nothing. */
  doubt?: string;
  states: number;
  /** The `breachKey` of each failure. */
  breaches: string[];
  leads: Lead[];
  /** Those that this worker has not reported before. */
  lines: string[];
  edges: HuntLockEdge[];
}

/** A hunt's worker. */
export class Hunter {
  private readonly bench: Workbench;
  private readonly reported = new Set<string>();
  /** Those of the last search, by signature. */
  private sightings = new Map<string, Sighting>();

  constructor({ builds, operations, maxSize }: HunterSetup) {
    const vocabulary = OPERATIONS.filter(({ name }) => operations.includes(name));
    // Code takes seconds to warm up, so the small races share that of the triples.
    const lanes = Math.min(Math.max(maxSize, 2), 3);
    this.bench = new Workbench(builds[0], lanes, () => specimens(vocabulary));
  }

  /** Failures with a `known` key are not traced. */
  async search(candidate: Candidate, limit: SearchLimit, known: string[]): Promise<Hunted> {
    let race: RaceSearch;
    try {
      race = await this.bench.open(this.written(candidate));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { status: "refused", states: 0, breaches: [], leads: [], lines: [], edges: [] };
    }
    const { findings, cutShort, gaps, doubts, unjudged, states } = race.search(limit);
    const [gap] = [
      ...gaps.map((each) => `Some runs stopped early: ${each}.`),
      ...describeUnjudged(new Map(Object.entries(unjudged))),
    ];
    // A race that fails has its verdict, although the breach may keep later steps from starting.
    const doubt = gap ?? (findings.length === 0 ? doubts.at(0) : undefined);
    const lines = [...race.covered].filter((line) => !this.reported.has(line));
    for (const line of lines) this.reported.add(line);
    const sightings = findings
      .filter((finding) => !known.includes(breachKey(finding)))
      .map((finding) => race.sight(finding, limit))
      .filter(comesFirst)
      .sort((a, b) => b.preemptions - a.preemptions);
    this.sightings = new Map(sightings.map((each) => [signatureOf(each.run), each]));
    const leads = [...this.sightings].map(([signature, { invariant, where, preemptions }]) => {
      return { invariant, where, preemptions, signature };
    });
    return {
      status: cutShort ? "cut short" : gap ? "has gaps" : "finished",
      // Nobody sees the text in which a composed race has its lines.
      doubt: cutShort ? undefined : doubt?.replace(/ on line \d+/, ""),
      states,
      breaches: findings.map(breachKey),
      leads,
      lines,
      edges: edgesOfRace(race.lockOrder, titleOf(candidate), race.prepared.program.processes),
    };
  }

  /** Shrinks the race of the last search, and writes up one of its leads. */
  async minimise(
    start: Candidate,
    lead: Lead,
    limit: SearchLimit,
  ): Promise<{ finding: HuntFinding; candidate: Candidate }> {
    const [candidate, smallest] = await this.shrunk(start, lead, limit);
    const { invariant, where, preemptions, run } = smallest;
    const cause = explainCause(run);
    const race = printScenario(this.written(candidate));
    const finding = {
      invariant,
      message: run.violations[0].message,
      where,
      preemptions,
      cause: cause && withoutStepNumbers(cause.summary),
      signature: lead.signature,
      title: titleOf(candidate),
      size: candidate.lanes.length,
      operations: candidate.lanes.map(({ name }) => name),
      race,
      counterexample: (await this.bench.scriptOf(smallest, limit)) ?? race,
      alsoIn: [],
      group: 0,
    };
    return { finding, candidate };
  }

  /** Tracing is slow, so at first any race counts that has the same breach. Only the last is traced. */
  private async shrunk(
    start: Candidate,
    lead: Lead,
    { maxStates, seconds }: SearchLimit,
  ): Promise<[Candidate, Sighting]> {
    const until = performance.now() + 1000 * seconds;
    let smallest: [Candidate, Sighting] = [start, this.sightings.get(lead.signature)!];
    const failure = async (
      candidate: Candidate,
      secondsLeft: number = (until - performance.now()) / 1000,
    ): Promise<(() => boolean) | null> => {
      const limit = { maxStates, seconds: secondsLeft };
      const race = await this.bench.open(this.written(candidate));
      const any = race.find((breach) => breachKey(breach) === breachKey(lead), limit);
      // A step less is not worth a preemption more, which is a hold more in the recipe.
      const found = any && race.within(smallest[1].preemptions, any, limit);
      if (!found) return null;
      return function isSame(): boolean {
        const sighting = race.sight(found, { maxStates, seconds });
        if (!comesFirst(sighting) || signatureOf(sighting.run) !== lead.signature) return false;
        smallest = [candidate, sighting];
        return true;
      };
    };
    const guess = await shrink(start, async (each) => (await failure(each)) !== null, until);
    if (guess === start || (await failure(guess, seconds))?.()) return smallest;
    await shrink(start, async (candidate) => (await failure(candidate))?.() ?? false, until);
    return smallest;
  }

  private written(candidate: Candidate): ScenarioDocument {
    return { ...documentOf(candidate), source: "slotlab hunt", compare: [this.bench.build.name] };
  }
}

/** Otherwise it may only follow from an earlier violation in the same run. */
function comesFirst({ invariant, run }: Sighting): boolean {
  return run.violations[0]?.invariant === invariant;
}

/** The harm, the variable to blame and whether a save had to fail, whichever slot or session it happened to. */
function signatureOf(run: RunResult): string {
  const cause = explainCause(run);
  // Any of a computation's inputs can go stale. The mistake is the store of its result.
  const store = cause?.links.find(({ role }) => role === "use" && cause.kind === "stale-read");
  // Many functions leave a change in memory only, and each needs a fix of its own.
  const change = cause?.links.find(
    ({ role }) => role === "change" && cause.kind === "lost-in-crash",
  );
  const changer = change && run.trace.steps[change.step].stack.findLast(({ helper }) => !helper);
  const name = (store?.variable ?? cause?.variable)?.split(".").at(-1);
  const field = changer ? `${name}@${changer.function}` : name;
  const failedSave = run.trace.steps.some(({ marks }) =>
    marks.some(({ kind, text }) => kind === "fault" && text === "save"),
  );
  return [run.violations[0].invariant, cause?.kind, field, failedSave ? "save" : ""]
    .join(" ")
    .trim();
}
