import type { CompiledModel } from "../../checker/compiler/compile";
import { observationsOf, searchVariant } from "../../checker/explore/explore";
import type { SharedModels } from "../../checker/compiler/shared-models";
import { Budget, defaultLimits } from "../../checker/explore/budget";
import { anchorSchedules } from "../../checker/explore/moves";
import { prove } from "../../checker/explore/proof";
import { RandomWalker } from "../../checker/explore/random-walk";
import { Space, type Breach, type Finding } from "../../checker/explore/space";
import { openReasons, unjudgedIn } from "../../checker/explore/verdicts";
import {
  ascend,
  ascendNear,
  preemptionsIn,
  shorten,
  unscheduled,
  type Ascent,
} from "../../checker/explore/witness";
import { coveredLines } from "../../checker/run/coverage";
import { record } from "../../checker/run/run";
import { summarise } from "../../checker/run/summary";
import { unstartedSteps } from "../../checker/run/unjudged";
import type { Move } from "../../core/program";
import type { LockOrderEdge, RunResult } from "../../core/result";
import type { Prepared } from "../../scenario/prepare";

export interface SearchLimit {
  maxStates: number;
  seconds: number;
}

/** One way in which a race fails, by a shortest schedule. */
export interface Sighting extends Breach {
  preemptions: number;
  run: RunResult;
  moves: Move[][];
  prepared: Prepared;
}

export interface SearchOutcome {
  findings: Finding[];
  /** Whether it hit a limit. */
  cutShort: boolean;
  /** Why some runs could not be followed to their end. */
  gaps: string[];
  /** Steps that start or succeed in no schedule, and breaches past which a run cannot go. */
  doubts: string[];
  /** Why, by invariant. */
  unjudged: Record<string, string>;
  states: number;
}

const SECONDS_TO_SHORTEN = 2;
const STATES_PER_WALK = 1000;

/** Sessions are named after their lanes, so only the function says where a breach is. */
export function breachKey({ invariant, where }: Breach): string {
  return `${invariant} ${where.split(", in ").at(-1)}`;
}

function towards(finding: Finding): Ascent {
  const wanted = (breach: Breach): boolean => breachKey(breach) === breachKey(finding);
  return { wanted, untilSeconds: SECONDS_TO_SHORTEN };
}

/** The searches of one race on one build. Finish with it before its models take another program. */
export class RaceSearch {
  private readonly space: Space;

  constructor(
    readonly prepared: Prepared,
    private readonly models: SharedModels,
  ) {
    const { program } = prepared;
    const traced = (): CompiledModel => models.modelFor(program, "trace");
    const model = models.modelFor(program, searchVariant(program));
    this.space = new Space(model, program, observationsOf(traced, program), true);
  }

  get covered(): Set<string> {
    return coveredLines(this.space.m);
  }

  get lockOrder(): LockOrderEdge[] {
    return this.space.learner!.lockOrder.describe().edges;
  }

  search(limit: SearchLimit, endsAt?: (breach: Breach) => boolean): SearchOutcome {
    const { space } = this;
    const early = space.earlyBreaches.map(unscheduled);
    if (!space.reachesRace) {
      const races = this.prepared.program.operations.some(({ kind }) => kind === "race");
      const gaps = [space.m.halted ?? (races ? "the script ends before its race" : [])].flat();
      const unjudged = Object.fromEntries(space.unjudged);
      const doubts = gaps.length > 0 ? [] : unstartedSteps(space.m, space.m.queues.unfinished());
      return { findings: early, cutShort: false, gaps, doubts, unjudged, states: 0 };
    }
    const budget = this.budget(limit);
    const proof = prove(space, budget, { endsAt });
    const cutShort = proof.limit !== null;
    const sampled = cutShort ? this.sample(budget) : [];
    const distinct = new Map(
      [...sampled, ...proof.findings, ...early].map((each) => [breachKey(each), each]),
    );
    // A look at another's wait event is hidden from the reductions, and voids their proof.
    const peeks = space.m.sawAnotherWait ? ["a process looks at another's wait event"] : [];
    const gaps = [...space.gaps, ...peeks];
    return {
      findings: [...distinct.values()],
      cutShort,
      gaps,
      doubts: cutShort || gaps.length > 0 ? [] : openReasons(space, proof),
      unjudged: Object.fromEntries(unjudgedIn(space)),
      states: proof.states,
    };
  }

  /** A finding that is wanted, if there is one. */
  find(wanted: (breach: Breach) => boolean, limit: SearchLimit): Finding | undefined {
    const early = this.space.earlyBreaches.find(wanted);
    return early ? unscheduled(early) : this.search(limit, wanted).findings.find(wanted);
  }

  /** The breach with at most so many preemptions, if it needs none but where the finding has them. */
  within(preemptions: number, finding: Finding, limit: SearchLimit): Finding | null {
    const { space } = this;
    const { pauses } = finding;
    if (pauses === null) return finding;
    const [budget, ascent] = [this.budget(limit), { ...towards(finding), below: preemptions + 1 }];
    return (
      ascendNear(space, budget, finding, ascent).finding ??
      ascend(space, budget, { ...ascent, pauses }).finding
    );
  }

  sight(finding: Finding, limit: SearchLimit): Sighting {
    const { prepared, space, models } = this;
    const witness = shorten(space, this.budget(limit), finding, towards(finding));
    const { schedules } = witness;
    const { build, program } = prepared;
    const recording = record(models.modelFor(program, "trace"), program, { schedules });
    return {
      invariant: finding.invariant,
      where: finding.where,
      preemptions: preemptionsIn(recording, witness),
      run: summarise(build, recording, coveredLines(recording.machine)),
      moves: anchorSchedules(recording, schedules),
      prepared,
    };
  }

  /** An unfinished depth-first search has seen one corner only. Each budget gets other runs. */
  private sample(budget: Budget): Finding[] {
    const { maxStates } = budget.limits;
    const walker = new RandomWalker(this.space, maxStates);
    const findings: Finding[] = [];
    while (walker.walks < maxStates / STATES_PER_WALK && !budget.spent(1))
      findings.push(...walker.walk(Infinity));
    return findings;
  }

  private budget({ maxStates, seconds }: SearchLimit): Budget {
    const limits = { ...defaultLimits, maxStates, maxSeconds: Math.max(0.5, seconds) };
    return new Budget(limits, this.prepared.build.name, undefined);
  }
}
