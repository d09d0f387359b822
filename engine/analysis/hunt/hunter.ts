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
  private readonly benches = new Map<number, Workbench>();
  private readonly reported = new Set<string>();

  constructor(private readonly setup: HunterSetup) {}

  /** Failures with a `known` key are not traced. */
  async search(candidate: Candidate, limit: SearchLimit, known: string[]): Promise<Hunted> {
    let race: RaceSearch;
    try {
      race = await this.benchFor(candidate).open(documentOf(candidate));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { status: "refused", states: 0, breaches: [], leads: [], lines: [], edges: [] };
    }
    const { findings, cutShort, gaps, doubts, unjudged, states } = race.search(limit, true);
    const [gap] = [
      ...gaps.map((each) => `Some runs stopped early: ${each}.`),
      ...describeUnjudged(new Map(Object.entries(unjudged))),
    ];
    // A race that fails has its verdict, although the breach may keep later steps from starting.
    const doubt = gap ?? (findings.length === 0 ? doubts.at(0) : undefined);
    const lines = [...race.covered].filter((line) => !this.reported.has(line));
    for (const line of lines) this.reported.add(line);
    const leads = findings
      .filter((finding) => !known.includes(breachKey(finding)))
      .map((finding) => race.sight(finding, limit))
      .filter(comesFirst)
      .map(({ invariant, where, preemptions, run }) => {
        return { invariant, where, preemptions, signature: signatureOf(run) };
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

  /** Shrinks a race that was seen to fail within the limit, and writes it up. */
  async minimise(
    start: Candidate,
    lead: Lead,
    limit: SearchLimit,
  ): Promise<{ finding: HuntFinding; candidate: Candidate } | null> {
    const until = performance.now() + 1000 * limit.seconds;
    const bench = this.benchFor(start);
    const written = (candidate: Candidate): ScenarioDocument => ({
      ...documentOf(candidate),
      source: "slotlab hunt",
      compare: [bench.build.name],
    });
    const sightIn = async (candidate: Candidate): Promise<Sighting | null> => {
      const race = await bench.open(written(candidate));
      const found = race.find((breach) => breachKey(breach) === breachKey(lead), limit);
      const sighting = found && race.sight(found, limit);
      return sighting && comesFirst(sighting) ? sighting : null;
    };
    const first = await sightIn(start);
    if (!first) return null;
    let smallest = first;
    const stillFails = async (smaller: Candidate): Promise<boolean> => {
      const found = await sightIn(smaller);
      // A step less is not worth a preemption more, which is a hold more in the recipe.
      if (!found || found.preemptions > smallest.preemptions) return false;
      if (signatureOf(found.run) !== signatureOf(first.run)) return false;
      smallest = found;
      return true;
    };
    const candidate = await shrink(start, stillFails, until);
    const { invariant, where, preemptions, run } = smallest;
    const cause = explainCause(run);
    const race = printScenario(written(candidate));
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
      counterexample: (await bench.scriptOf(smallest, limit)) ?? race,
      alsoIn: [],
      group: 0,
    };
    return { finding, candidate };
  }

  private benchFor({ lanes }: Candidate): Workbench {
    const { builds, operations } = this.setup;
    const size = Math.max(2, lanes.length);
    if (!this.benches.has(size)) {
      const vocabulary = OPERATIONS.filter(({ name }) => operations.includes(name));
      this.benches.set(size, new Workbench(builds[0], size, () => specimens(vocabulary)));
    }
    return this.benches.get(size)!;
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
  const field = (store?.variable ?? cause?.variable)?.split(".").at(-1);
  const failedSave = run.trace.steps.some(({ marks }) =>
    marks.some(({ kind, text }) => kind === "fault" && text === "save"),
  );
  return [run.violations[0].invariant, cause?.kind, field, failedSave ? "save" : ""]
    .join(" ")
    .trim();
}
