import type { Build } from "../../core/build";
import type { Move, Program } from "../../core/program";
import type { Failure, Observations, Progress, RunResult } from "../../core/result";
import { compileProgram, type CompiledModel } from "../compiler/compile";
import { parseModel } from "../compiler/model";
import type { Variant } from "../compiler/unit";
import { builtInInvariants } from "../compiler/vocabulary";
import { patchGaps } from "../run/changed-lines";
import { coveredLines } from "../run/coverage";
import { record, type Recording } from "../run/run";
import { describeUnjudged, gapsOf, missedHolds, remarksOf, summarise } from "../run/summary";
import { Budget, defaultLimits, type Limits } from "./budget";
import { checksAfterRace } from "./checks";
import { describeExercise } from "./exercise";
import { fallBack } from "./fallback";
import { anchorSchedules } from "./moves";
import { prove } from "./proof";
import { describeScope } from "./scope";
import { Space, type ObservationsOf } from "./space";
import { Team, type Threads } from "./team";
import { openReasons, unjudgedIn, verdictsOf, type Broken } from "./verdicts";
import { preemptionsIn, unscheduled, witnessesOf, type Witness } from "./witness";

export interface ExploreOptions extends Partial<Limits> {
  /** List each distinct way to fail. */
  all?: boolean;
  /** Ends the search at its first violation, which leaves the other invariants undecided. */
  stopAtFirst?: boolean;
  /** Does the same once a violated race has grown to so many states. */
  maxStatesIfViolated?: number;
  /** False visits every interleaving of every access. */
  reductions?: boolean;
  /** For the random search that follows an unfinished one. */
  seed?: number;
  /**
   * Takes counterexamples as they are, and gives traces no accesses or states. Unless `all` is set,
   * `stopAtFirst` then is by default.
   */
  verdictOnly?: boolean;
  threads?: Threads;
  onProgress?: (progress: Progress) => void;
}

export interface Exploration {
  result: RunResult;
  /** The counterexample: the moves of each race that it reaches. Empty if there is none. */
  schedules: Move[][];
  /** With `all`, those of each of `result.failures`. */
  failureSchedules: Move[][][];
  /** Those of each broken invariant. Invariants that share a counterexample share the array. */
  invariantSchedules: Record<string, Move[][]>;
}

/** A witness with its trace. */
interface Counterexample {
  witness: Witness;
  recording: Recording;
  schedules: Move[][];
}

/** Unless a time limit is given, a race that has failed already is not worth the whole default. */
const secondsAfterBreach = 20;

export function searchVariant(program: Program): Variant {
  const needsText = checksAfterRace(program).some(
    ({ reads }) => reads.nodes || reads.logWords.length + reads.statements.length > 0,
  );
  return needsText ? "history" : "search";
}

export function observationsOf(traced: () => CompiledModel, program: Program): ObservationsOf {
  const detailed = checksAfterRace(program).some(({ reads }) => reads.costs);
  return (schedules, wanted) => {
    let seen: Observations | undefined;
    const judge = (observed: Observations): string[] => {
      seen = { ...observed, log: [...observed.log], results: [...observed.results] };
      return [];
    };
    const operations = program.operations.map((operation, index) =>
      index === wanted ? { ...operation, judge } : operation,
    );
    record(traced(), { ...program, operations }, { schedules, detailed });
    return seen;
  };
}

function invariantsOf(build: Build, { operations }: Program): string[] {
  const hasCheck = operations.some(({ kind }) => kind === "check");
  return parseModel(build).invariants.filter(
    (name) => hasCheck || name !== builtInInvariants.check,
  );
}

/** The run that takes no special schedule. */
function asExample(recording: Recording): Counterexample {
  return { witness: unscheduled({ invariant: "", where: "" }), recording, schedules: [] };
}

function failureOf({ witness, recording }: Counterexample, invariant: string): Failure {
  const { violations } = recording.recorder;
  return {
    invariant,
    message: violations.find((each) => each.invariant === invariant)?.message ?? "",
    where: witness.invariant === invariant ? witness.where : "",
    preemptions: preemptionsIn(recording, witness),
    counterexample: null,
  };
}

/** Each invariant that a trace shows broken, with the first counterexample that does. */
function brokenIn(examples: Counterexample[]): Map<string, [Broken, Counterexample]> {
  const broken = new Map<string, [Broken, Counterexample]>();
  for (const example of examples) {
    const { violations, trace } = example.recording.recorder;
    const names = [...new Set(violations.map(({ invariant }) => invariant))];
    names.forEach((name, i) => {
      if (broken.has(name)) return;
      const failure = failureOf(example, name);
      const step = trace.steps[violations.find(({ invariant }) => invariant === name)!.step ?? -1];
      const where = failure.where || (step ? trace.processes[step.process].name : "the set-up");
      broken.set(name, [
        { ...failure, where, status: "broken", after: names.slice(0, i) },
        example,
      ]);
    });
  }
  return broken;
}

/** For a program in which there is nothing to search. */
function exploreOneRun(
  build: Build,
  recording: Recording,
  why: string,
  budget: Budget,
): Exploration {
  const { machine, recorder } = recording;
  const result = summarise(build, recording, coveredLines(machine));
  const broken = brokenIn([asExample(recording)]);
  const races = machine.program.operations.some(({ kind }) => kind === "race");
  const [gap] = [...(races ? [why] : gapsOf(recording)), ...patchGaps(result.changedLines)];
  return {
    result: {
      ...result,
      mode: "explore",
      scope: [why, ...result.scope],
      invariants: verdictsOf(
        invariantsOf(build, machine.program),
        [...broken.values()].map(([verdict]) => verdict),
        gap,
        recorder.unjudged,
      ),
      stats: { ...result.stats, seconds: budget.seconds },
    },
    schedules: [],
    failureSchedules: [],
    invariantSchedules: {},
  };
}

/** Every schedule of the program's races. */
export function exploreProgram(
  build: Build,
  program: Program,
  options: ExploreOptions = {},
): Exploration {
  const { all = false, reductions = true, seed = 1, verdictOnly = false, threads } = options;
  const findsAll = all || !(options.stopAtFirst ?? verdictOnly);
  const budget = new Budget(
    {
      maxStates: options.maxStates ?? defaultLimits.maxStates,
      maxSeconds: options.maxSeconds ?? defaultLimits.maxSeconds,
      maxMegabytes: options.maxMegabytes ?? defaultLimits.maxMegabytes,
    },
    build.name,
    options.onProgress,
  );
  budget.report("compiling", 0, 0);
  let traceModel: CompiledModel | undefined;
  const traced = (): CompiledModel => (traceModel ??= compileProgram(build, program, "trace"));
  const trace = (schedules: Move[][], detailed: boolean = false): Recording =>
    record(traced(), program, { schedules, detailed });
  if (!program.operations.some(({ kind }) => kind === "race"))
    return exploreOneRun(build, trace([], true), "The scenario has no race.", budget);
  if (threads) Team.prepare(threads);
  const model = compileProgram(build, program, searchVariant(program));
  const space = new Space(model, program, observationsOf(traced, program), reductions);
  if (!(findsAll ? space.reachesRace : space.startsRacing)) {
    const why = "The script ended or failed before its first race.";
    return exploreOneRun(build, trace([], true), why, budget);
  }

  let plain: Recording | undefined;
  const plainRun = (): Recording => (plain ??= trace([], !verdictOnly));
  const proof = prove(space, budget, {
    endsAt: () => !findsAll,
    threads,
    maxStatesIfViolated: options.maxStatesIfViolated,
    meanwhile: [traced, plainRun],
    ...(!all && options.maxSeconds === undefined && { secondsAfterBreach }),
  });
  const unsound = reductions && space.m.sawAnotherWait;
  if (unsound) {
    const unreduced = exploreProgram(build, program, {
      ...options,
      reductions: false,
      ...(options.maxSeconds && { maxSeconds: Math.max(1, options.maxSeconds - budget.seconds) }),
    });
    if (unreduced.result.verdict === "violated" || proof.findings.length === 0) return unreduced;
    // The failure that the reduced search met is real, though it may not be the only one.
    proof.limit ??= "the limits of a search without reductions";
  }
  const failed = proof.findings.length + space.earlyBreaches.length > 0;
  const fallback = !failed && proof.limit !== null ? fallBack(space, budget, seed) : null;
  const witnesses = fallback?.witness
    ? [fallback.witness]
    : witnessesOf(space, budget, proof.findings, { all, shortens: !verdictOnly && !unsound });
  if (witnesses.length > 0) budget.announce(witnesses[0]);

  budget.report("tracing", proof.states, space.transitions);
  const examples = witnesses.map((witness): Counterexample => {
    const recording = trace(witness.schedules, !verdictOnly);
    // Anchors need to know who could still move, which only a detailed trace says.
    const schedules = verdictOnly
      ? witness.schedules
      : anchorSchedules(recording, witness.schedules);
    return { witness, recording, schedules };
  });
  const first = examples.at(0);
  const shown = first?.recording ?? plainRun();
  const covered = new Set([...coveredLines(space.m), ...coveredLines(shown.machine)]);
  const result = summarise(build, shown, covered);
  // A check that fails before the race shows only in a trace.
  const broken = brokenIn(first ? examples : [asExample(shown)]);

  const stoppedAtFirst = !findsAll && failed;
  const reasons = stoppedAtFirst
    ? ["The search stopped at its first violation."]
    : openReasons(space, proof);
  const sprung = program.operations.filter((_, index) => space.m.traps.sprung[index]);
  const gaps = [
    ...(stoppedAtFirst
      ? []
      : missedHolds(
          shown,
          sprung.map(({ step }) => step),
        )),
    ...patchGaps(result.changedLines),
    ...witnesses.flatMap(({ invariant, where }) =>
      broken.has(invariant)
        ? []
        : `The search met a breach of ${invariant} (${where}) that its trace does not show.`,
    ),
  ];
  const unjudged = unjudgedIn(space);
  const invariants = verdictsOf(
    invariantsOf(build, program),
    [...broken.values()].map(([verdict]) => verdict),
    [...reasons, ...gaps].at(0),
    unjudged,
  );
  const remarks = [
    ...remarksOf(shown),
    ...(first || proof.limit !== null ? [] : describeExercise(space, shown, trace)),
  ];
  const isOpen = reasons.length + gaps.length + unjudged.size > 0;
  return {
    result: {
      ...result,
      mode: "explore",
      gaps: undefined,
      verdict: broken.size > 0 ? "violated" : isOpen ? "incomplete" : "holds",
      scope: [
        ...new Set([
          ...describeScope(program, proof, fallback, first?.witness),
          ...(stoppedAtFirst ? [] : reasons),
          ...gaps,
          ...describeUnjudged(unjudged),
          ...remarks,
        ]),
      ],
      remarks,
      invariants,
      ...(space.learner && { lockOrder: space.learner.lockOrder.describe() }),
      ...(all && { failures: examples.map((each) => failureOf(each, each.witness.invariant)) }),
      stats: {
        states: proof.states || space.transitions,
        transitions: space.transitions,
        seconds: budget.seconds,
        ...(first && { preemptions: preemptionsIn(shown, first.witness) }),
      },
    },
    schedules: first?.schedules ?? [],
    failureSchedules: examples.map(({ schedules }) => schedules),
    invariantSchedules: Object.fromEntries(
      [...broken].map(([name, [, { schedules }]]) => [name, schedules]),
    ),
  };
}
