import { bindScenario } from "../../scenario/bind/bind";
import type { Build } from "../../core/build";
import { Budget, defaultLimits } from "../../checker/explore/budget";
import { anchorSchedules } from "../../checker/explore/moves";
import { prove } from "../../checker/explore/proof";
import { RandomWalker } from "../../checker/explore/random-walk";
import { Space, type Breach, type Finding } from "../../checker/explore/space";
import type { Threads } from "../../checker/explore/team";
import { shorten } from "../../checker/explore/witness";
import { coveredLines } from "../../checker/run/coverage";
import type { Move } from "../../core/program";
import type { LockOrderEdge, RunResult } from "../../core/result";
import { record } from "../../checker/run/run";
import { summarise } from "../../checker/run/summary";
import { parseScenario, printScenario } from "../../scenario";
import type { Prepared } from "../../scenario/prepare";
import { explainCause } from "../cause/cause";
import { documentOf, type Candidate } from "./compose";
import type { SharedModels } from "./shared-models";

/** What all the searches of one hunt have in common. */
export interface Ground {
  build: Build;
  models: SharedModels;
  threads?: Threads;
  /** The most that any search gets. */
  maxStates: number;
  secondsLeft(): number;
  onProgress(): void;
}

/** One way in which a candidate fails, by a shortest schedule. */
export interface Sighting extends Breach {
  /** Equal for two failures that are the same mistake, whichever race shows them. */
  signature: string;
  preemptions: number;
  run: RunResult;
  moves: Move[][];
  prepared: Prepared;
}

export interface Outcome {
  findings: Finding[];
  /** Whether every schedule was searched. */
  finished: boolean;
  states: number;
}

const SECONDS_TO_SHORTEN = 5;
const STATES_PER_WALK = 200;

/** Sessions are named after their lanes, so only the function says where a breach is. */
export function breachKey({ invariant, where }: Breach): string {
  return `${invariant} ${where.split(", in ").at(-1)}`;
}

export async function prepareCandidate(candidate: Candidate, build: Build): Promise<Prepared> {
  const document = { ...documentOf(candidate), source: "slotlab hunt", compare: [build.name] };
  const scenario = await parseScenario(printScenario(document), "hunt.yaml");
  return { scenario, build, program: bindScenario(scenario, build) };
}

/** The searches of one composed race. Finish with it before the next one is made. */
export class Trial {
  private readonly space: Space;

  constructor(
    private readonly prepared: Prepared,
    private readonly ground: Ground,
  ) {
    const { program } = prepared;
    this.space = new Space(ground.models.modelFor(program, "search"), program, null, true);
  }

  get covered(): Set<string> {
    return coveredLines(this.space.m);
  }

  get lockOrder(): LockOrderEdge[] {
    return this.space.learner!.lockOrder.describe().edges;
  }

  search(maxStates: number, findsAll: boolean): Outcome {
    const { space } = this;
    if (!space.startsRacing) return { findings: space.findings(), finished: false, states: 0 };
    const { threads } = this.ground;
    const { findings, limit, states } = prove(space, this.budget(maxStates), { findsAll, threads });
    // A look at another's wait event is hidden from the reductions, and voids their proof.
    const finished = limit === null && space.gaps.size === 0 && !space.m.sawAnotherWait;
    const sampled = limit === null ? [] : this.sample(maxStates);
    const distinct = new Map([...sampled, ...findings].map((each) => [breachKey(each), each]));
    return { findings: [...distinct.values()], finished, states };
  }

  /** Null if it only follows from an earlier violation in the same run. */
  sight(finding: Finding): Sighting | null {
    const { prepared, space, ground } = this;
    const { schedules, preemptions } = space.startsRacing
      ? shorten(space, this.budget(ground.maxStates), finding, {
          wanted: (breach) => breachKey(breach) === breachKey(finding),
          untilSeconds: SECONDS_TO_SHORTEN,
        })
      : { schedules: [], preemptions: 0 };
    const { build, program } = prepared;
    const recording = record(ground.models.modelFor(program, "trace"), program, { schedules });
    const run = summarise(build, recording, new Set());
    if (run.violations[0]?.invariant !== finding.invariant) return null;
    return {
      invariant: finding.invariant,
      where: finding.where,
      signature: signatureOf(run),
      preemptions: preemptions ?? run.trace.steps.filter(({ preempted }) => preempted).length,
      run,
      moves: anchorSchedules(recording, schedules),
      prepared,
    };
  }

  /** An unfinished depth-first search has seen one corner only. Each budget gets other runs. */
  private sample(maxStates: number): Finding[] {
    const walker = new RandomWalker(this.space, maxStates);
    const findings: Finding[] = [];
    while (walker.walks < maxStates / STATES_PER_WALK && this.ground.secondsLeft() > 0)
      findings.push(...walker.walk(Infinity));
    return findings;
  }

  private budget(maxStates: number): Budget {
    const { build, secondsLeft, onProgress } = this.ground;
    const maxSeconds = Math.max(1, secondsLeft());
    return new Budget({ ...defaultLimits, maxStates, maxSeconds }, build.name, onProgress);
  }
}

/** The harm and the variable to blame, whichever slot or session it happened to. */
function signatureOf(run: RunResult): string {
  const cause = explainCause(run);
  // Any of a computation's inputs can go stale. The mistake is the store of its result.
  const store = cause?.links.find(({ role }) => role === "use" && cause.kind === "stale-read");
  const field = (store?.variable ?? cause?.variable)?.split(".").at(-1);
  return [run.violations[0].invariant, cause?.kind, field].join(" ");
}
