import type { Build } from "../../core/build";
import { compileProgram, type CompiledModel } from "../compiler/compile";
import { builtInInvariants } from "../compiler/vocabulary";
import type { Variant } from "../compiler/unit";
import { patchGaps } from "../run/changed-lines";
import { coveredLines } from "../run/coverage";
import type { Move, Program } from "../../core/program";
import type { Failure, Progress, RunResult } from "../../core/result";
import { record, type Recording } from "../run/run";
import { remarksOf, summarise } from "../run/summary";
import { Budget, defaultLimits, type Limits } from "./budget";
import { describeExercise, searchGaps } from "./exercise";
import { fallBack } from "./fallback";
import { anchorSchedules } from "./moves";
import { prove, type Proof } from "./proof";
import { describeScope } from "./scope";
import { Space, type CheckJudge } from "./space";
import type { Threads } from "./team";
import { preemptionsIn, shorten, type Witness } from "./witness";

export interface ExploreOptions extends Partial<Limits> {
  /** List each distinct way to fail. */
  all?: boolean;
  /** False visits every interleaving of every access. */
  reductions?: boolean;
  /** For the random search that follows an unfinished one. */
  seed?: number;
  /** Takes the first counterexample as it is, and gives traces no accesses or states. */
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
}

const secondsToShorten = 20;

function searchVariant({ operations }: Program): Variant {
  const afterRace = operations.slice(operations.findIndex(({ kind }) => kind === "race"));
  if (afterRace.some((operation) => operation.kind === "check" && operation.readsHistory))
    return "history";
  return "search";
}

function checkJudge(traced: () => CompiledModel, program: Program): CheckJudge {
  const detailed = program.operations.some(
    (operation) => operation.kind === "check" && operation.readsCosts,
  );
  return (schedules) => {
    const { violations } = record(traced(), program, { schedules, detailed }).recorder;
    const failed = violations.some(({ invariant }) => invariant === builtInInvariants.check);
    return failed ? { invariant: builtInInvariants.check, where: "a check step" } : null;
  };
}

/** Every schedule of the program's races. */
export function exploreProgram(
  build: Build,
  program: Program,
  options: ExploreOptions = {},
): Exploration {
  const { all = false, reductions = true, seed = 1, onProgress } = options;
  const budget = new Budget(
    {
      maxStates: options.maxStates ?? defaultLimits.maxStates,
      maxSeconds: options.maxSeconds ?? defaultLimits.maxSeconds,
      maxMegabytes: options.maxMegabytes ?? defaultLimits.maxMegabytes,
    },
    build.name,
    onProgress,
  );
  budget.report("compiling", 0, 0);
  let traceModel: CompiledModel | undefined;
  const traced = (): CompiledModel => (traceModel ??= compileProgram(build, program, "trace"));
  const hasRace = program.operations.some(({ kind }) => kind === "race");
  const space = hasRace
    ? new Space(
        compileProgram(build, program, searchVariant(program)),
        program,
        checkJudge(traced, program),
        reductions,
      )
    : null;
  if (!space?.startsRacing) {
    const recording = record(traced(), program, { schedules: [] });
    const result = summarise(build, recording, coveredLines(recording.machine));
    const scope = [
      hasRace ? "The script ended or failed before its first race." : "The scenario has no race.",
      ...result.scope,
    ];
    return {
      result: {
        ...result,
        mode: "explore",
        scope,
        stats: { ...result.stats, seconds: budget.seconds },
      },
      schedules: [],
      failureSchedules: [],
    };
  }

  const proof: Proof = prove(space, budget, {
    findsAll: all,
    threads: space.hasChecks ? undefined : options.threads,
  });
  const unsound = reductions && space.m.sawAnotherWait;
  if (unsound) {
    const unreduced = exploreProgram(build, program, {
      ...options,
      reductions: false,
      maxSeconds: Math.max(1, budget.limits.maxSeconds - budget.seconds),
    });
    if (unreduced.result.verdict === "violated" || proof.findings.length === 0) return unreduced;
    // The failure that the reduced search met is real, though it may not be the only one.
    proof.limit ??= "the limits of a search without reductions";
  }
  const fallback =
    proof.findings.length === 0 && proof.limit !== null ? fallBack(space, budget, seed) : null;
  if (fallback?.witness) budget.announce(fallback.witness);
  const witnesses = (all ? proof.findings : proof.findings.slice(0, 1))
    .map((finding): Witness => {
      budget.announce(finding);
      if (options.verdictOnly || unsound) return { ...finding, clearUpTo: -1, preemptions: null };
      return shorten(space, budget, finding, {
        wanted: ({ invariant, where }) =>
          !all || (invariant === finding.invariant && where === finding.where),
        untilSeconds: budget.seconds + Math.min(secondsToShorten, budget.limits.maxSeconds),
      });
    })
    .concat(fallback?.witness ?? [])
    .sort((a, b) => (a.preemptions ?? Infinity) - (b.preemptions ?? Infinity));

  budget.report("tracing", proof.states, space.transitions);
  const detailed = !options.verdictOnly;
  const trace = (schedules: Move[][]): Recording =>
    record(traced(), program, { schedules, detailed });
  const recordings = witnesses.map(({ schedules }) => trace(schedules));
  const recording = recordings.at(0) ?? trace([]);
  const result = summarise(
    build,
    recording,
    new Set([...coveredLines(space.m), ...coveredLines(recording.machine)]),
  );
  const gaps = [...searchGaps(space, recording), ...patchGaps(result.changedLines)];
  const witness = witnesses.at(0);
  if (witness && result.violations.length === 0)
    gaps.push(
      `The search met a breach of ${witness.invariant} (${witness.where}) that its trace does not show.`,
    );
  const failureSchedules = witnesses.map(({ schedules }, i) =>
    anchorSchedules(recordings[i], schedules),
  );
  const failures = witnesses.map((failing, i): Failure => ({
    invariant: failing.invariant,
    message:
      recordings[i].recorder.violations.find(({ invariant }) => invariant === failing.invariant)
        ?.message ?? "",
    where: failing.where,
    preemptions: preemptionsIn(recordings[i], failing),
    counterexample: null,
  }));
  return {
    result: {
      ...result,
      mode: "explore",
      gaps: undefined,
      verdict:
        result.violations.length > 0
          ? "violated"
          : proof.limit !== null || gaps.length > 0
            ? "incomplete"
            : "holds",
      scope: [
        ...describeScope(program, proof, fallback, witness),
        ...gaps,
        ...remarksOf(recording),
        ...(witness || proof.limit !== null ? [] : describeExercise(space, recording)),
      ],
      ...(space.learner && { lockOrder: space.learner.lockOrder.describe() }),
      ...(all && { failures }),
      stats: {
        states: proof.states || space.transitions,
        transitions: space.transitions,
        seconds: budget.seconds,
        ...(witness && { preemptions: failures[0].preemptions }),
      },
    },
    schedules: failureSchedules.at(0) ?? [],
    failureSchedules,
  };
}
