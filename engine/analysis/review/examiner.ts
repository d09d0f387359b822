import { runProgram } from "../../checker/run/run";
import { InputError } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { printScenario, type ScenarioDocument } from "../../scenario";
import { explainCause } from "../cause/cause";
import { raceFromScript } from "../counterexample/race-from-script";
import { parseDocument, stepsInTurn, type Candidate } from "../hunt/candidate";
import { specimens } from "../hunt/compose";
import type { Setup } from "../hunt/crew";
import { edgesOfRace } from "../hunt/lock-graph";
import { OPERATIONS } from "../hunt/operations";
import type { SearchLimit } from "../hunt/race-search";
import { shrink } from "../hunt/shrink";
import { Workbench } from "../hunt/workbench";
import { withoutStepNumbers } from "../trace/words";
import { differencesOf, differentBreaches, type Difference } from "./behaviour";
import { callersOf, linesOfFunctions, SIDES, type Changes, type Side } from "./changes";
import { probe, type Aim, type Phase, type Run } from "./probe";
import { MOVES } from "./sequences";
import {
  documentFor,
  forcesOrder,
  hasRace,
  isStep,
  subjectOf,
  titleOfSubject,
  writtenFor,
  type Subject,
} from "./subject";
import { INJECTOR, injectsError, withoutSwitch } from "./switches";
import type { BehaviourChange, ReviewFinding } from "./types";
import {
  isComplete,
  NO_VERDICT,
  otherSide,
  outcomesOf,
  type Outcome,
  type Verdict,
  type Verdicts,
} from "./verdict";

export interface ExaminerSetup extends Setup {
  changes: Changes;
  /** The library's scenarios, which share their compiled code. */
  library: Subject[];
}

/** Puts a failing run into numbered steps. */
export type Teller = (run: RunResult, scenario: ScenarioDocument) => string[];

export interface Probed {
  verdicts: Verdicts;
  /** Each lane, or each race of a written scenario. Empty if a build refuses the scenario. */
  phases: Record<Side, Omit<Phase, "nodes">>[];
  differences: Difference[];
}

/** That an invariant has an outcome in a scenario. */
export interface Claim {
  subject: Subject;
  invariant: string;
  outcome: Outcome;
  /** Enough for both searches. */
  maxStates: number;
}

/** A review's worker. */
export class Examiner {
  private readonly benches = new Map<string, Workbench>();
  private readonly aims: Record<Side, Aim>;

  constructor(
    private readonly setup: ExaminerSetup,
    private readonly tell: Teller,
  ) {
    const [base, patched] = SIDES.map((side, index): Aim => {
      const target = setup.changes.targets[side];
      const build = setup.builds[index];
      return {
        ...target,
        around: linesOfFunctions(build, target.functions),
        callers: callersOf(build, target.functions),
      };
    });
    this.aims = { base, patched };
  }

  /** Runs one schedule on each build. */
  async probe(subject: Subject): Promise<Probed> {
    const runs: Run[] = [];
    const [base, patched] = await this.onBoth(async (side) => {
      const run = await this.run(subject, side);
      runs.push(run);
      return this.verdictOfRun(run, side);
    });
    const verdicts = { base, patched };
    if (runs.length < 2) return { verdicts, phases: [], differences: [] };
    return {
      verdicts,
      phases: runs[0].phases.map((phase, index) => ({
        base: phase,
        patched: runs[1].phases[index],
      })),
      differences: differencesIn(subject, verdicts, runs),
    };
  }

  /** Searches every schedule on each build that has no verdict yet. */
  async search(subject: Subject, limit: SearchLimit, known: Partial<Verdicts>): Promise<Verdicts> {
    const [base, patched] = await this.onBoth(
      async (side) => known[side] ?? this.searchOn(subject, side, limit),
    );
    return { base, patched };
  }

  /** A script with holds as a race of its sessions, if it can be made one. */
  async raceOf(subject: Subject): Promise<Subject | null> {
    try {
      const text = printScenario(documentFor(subject, "base"));
      const race = { name: "race.yaml", text: raceFromScript(await parseDocument(text)).text };
      return subjectOf(race, subject.origin === "own" ? "own" : "library");
    } catch (error) {
      if (error instanceof InputError) return null;
      throw error;
    }
  }

  /** The claim with a script that shows it, after shrinking for so long. Null if it is not seen again. */
  async writeUp(
    claim: Claim,
    secondsToShrink: number,
    seconds: number,
  ): Promise<ReviewFinding | null> {
    const { invariant, outcome, maxStates } = claim;
    const side = outcome === "fixed" ? "base" : "patched";
    const limit = { maxStates, seconds };
    const subject = await this.shrunk(claim.subject, secondsToShrink, async (smaller) => {
      const judge = async (on: Side): Promise<Verdict> =>
        hasRace(smaller)
          ? this.searchOn(smaller, on, { maxStates, seconds: secondsToShrink })
          : this.verdictOfRun(await this.run(smaller, on), on);
      const failing = await judge(side);
      if (!failing.broken.includes(invariant)) return false;
      const verdicts = {
        [side]: failing,
        [otherSide(side)]: await judge(otherSide(side)),
      } as Verdicts;
      return outcomesOf(verdicts).get(invariant) === outcome;
    });

    const bench = this.benchFor(subject, side);
    const document = this.written(subject, side);
    const race = printScenario(document);
    let shown: { run: RunResult; scenario: string | null; preemptions: number };
    if (hasRace(subject)) {
      const search = await bench.open(document);
      const finding = search.find((breach) => breach.invariant === invariant, limit);
      if (!finding) return null;
      const sighting = search.sight(finding, limit);
      shown = { ...sighting, scenario: await bench.scriptOf(sighting, limit) };
    } else {
      const { build, program } = await bench.prepare(document);
      shown = { run: runProgram(build, program), scenario: race, preemptions: 0 };
    }
    const { run, scenario, preemptions } = shown;
    const violation = run.violations.find((each) => each.invariant === invariant);
    if (!violation || scenario === null) return null;
    // What comes later in the run would only distract from it.
    const told: RunResult = { ...run, mode: "explore", violations: [violation] };
    const cause = explainCause(told);
    const entered = new Set(
      run.coverage?.filter((it) => it.neverRan.length < it.statements).map((it) => it.function),
    );
    const lines = this.setup.changes.lines.map(({ line }) => line);
    return {
      invariant,
      message: violation.message,
      title: titleOfSubject(subject),
      origin: subject.origin,
      build: bench.build.name,
      scenario,
      race,
      races: hasRace(subject),
      preemptions,
      cause: cause && withoutStepNumbers(cause.summary),
      steps: this.tell(told, document),
      lines:
        outcome === "unchanged" ? [] : lines.filter((line) => entered.has(line.function ?? "")),
      alsoIn: [],
    };
  }

  /** The difference in the smallest part of the scenario that shows it. */
  async describe(start: Subject, known: Difference, seconds: number): Promise<BehaviourChange> {
    let smallest = known;
    const subject = await this.shrunk(start, seconds, async (smaller) => {
      const found = (await this.probe(smaller)).differences.find(({ key }) => key === known.key);
      smallest = found ?? smallest;
      return found !== undefined;
    });
    const { key: _key, ...change } = smallest;
    const scenario = printScenario(this.written(subject, "patched"));
    return { ...change, title: titleOfSubject(subject), scenario };
  }

  private async shrunk(
    subject: Subject,
    seconds: number,
    stillShows: (smaller: Subject) => Promise<boolean>,
  ): Promise<Subject> {
    if (seconds <= 0) return subject;
    const test = (candidate: Candidate): Promise<boolean> => stillShows({ ...subject, candidate });
    const candidate = await shrink(subject.candidate, test, performance.now() + 1000 * seconds);
    return { ...subject, candidate };
  }

  private written(subject: Subject, side: Side): ScenarioDocument {
    return writtenFor(
      subject,
      side,
      this.setup.builds.map(({ name }) => name),
    );
  }

  private async onBoth(judge: (side: Side) => Promise<Verdict>): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const side of SIDES) {
      try {
        verdicts.push(await judge(side));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        verdicts.push({ ...NO_VERDICT, refusal: error.diagnostics[0].message });
      }
    }
    return verdicts;
  }

  private async run(subject: Subject, side: Side): Promise<Run> {
    const bench = this.benchFor(subject, side);
    const document = documentFor(subject, side);
    const { program } = await bench.prepare(document);
    const model = bench.modelsFor(program).modelFor(program, "trace");
    const run = probe(model, program, this.aims[side], phasesOf(subject.candidate, document));
    const on = subject.switch;
    if (!on) return run;
    const results = run.results
      .filter(({ session }) => session !== INJECTOR)
      .map((result) => ({ ...result, sql: withoutSwitch(result.sql, on) }));
    return { ...run, results };
  }

  private verdictOfRun({ violations, gaps, doubts, unjudged, covered }: Run, side: Side): Verdict {
    const broken = [...new Set(violations.map(({ invariant }) => invariant))];
    return { ...NO_VERDICT, broken, gaps, doubts, unjudged, ...this.reach(covered, side) };
  }

  private async searchOn(subject: Subject, side: Side, limit: SearchLimit): Promise<Verdict> {
    const race = await this.benchFor(subject, side).open(documentFor(subject, side));
    const { findings, states, ...reservations } = race.search(limit);
    return {
      broken: [...new Set(findings.map(({ invariant }) => invariant))],
      ...reservations,
      refusal: null,
      ...this.reach(race.covered, side),
      edges: edgesOfRace(race.lockOrder, titleOfSubject(subject), race.prepared.program.processes),
      states,
    };
  }

  private reach(covered: Set<string>, side: Side): Pick<Verdict, "ran" | "relevant"> {
    return {
      ran: this.setup.changes.lines.flatMap(({ witnesses, on }, index) =>
        on === side && witnesses?.some((line) => covered.has(line)) ? index : [],
      ),
      relevant: this.aims[side].around.some((line) => covered.has(line)),
    };
  }

  private benchFor({ candidate, origin }: Subject, side: Side): Workbench {
    const { builds, library } = this.setup;
    const { lanes, inTurn } = candidate;
    const isLong = inTurn && lanes.length > 1;
    const room = origin !== "composed" ? 4 : isLong ? 6 : Math.max(2, lanes.length);
    const key = `${side} ${origin === "composed"} ${room}`;
    if (!this.benches.has(key)) {
      const documents = (): ScenarioDocument[] =>
        origin === "composed"
          ? specimens(isLong ? [...OPERATIONS, ...MOVES] : OPERATIONS)
          : library.map((subject) => documentFor(subject, side));
      this.benches.set(key, new Workbench(builds[SIDES.indexOf(side)], room, documents));
    }
    return this.benches.get(key)!;
  }
}

function differencesIn(subject: Subject, { base, patched }: Verdicts, runs: Run[]): Difference[] {
  if (hasRace(subject) || ![base, patched].every(isComplete)) return [];
  const breaches = differentBreaches(runs);
  if (injectsError(subject.switch)) return breaches;
  // A hold that one build never reaches makes the rest of its run another scenario.
  if (forcesOrder(subject))
    return breaches.length > 0 || base.doubts.length + patched.doubts.length > 0
      ? breaches
      : differencesOf(runs);
  return breaches.length > 0 ? [] : differencesOf(runs);
}

function phasesOf(
  { lanes, inTurn, after }: Candidate,
  { steps }: ScenarioDocument,
): [number, number][] {
  if (!inTurn)
    return steps.flatMap((step, index) => (isStep(step, "race") ? [[index, index + 1]] : []));
  let start = steps.length - after.length - lanes.flatMap(stepsInTurn).length;
  return lanes.map((lane) => [start, (start += lane.steps.length)]);
}
