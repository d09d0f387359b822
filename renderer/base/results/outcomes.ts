import { defineStore } from "pinia";
import { shallowReactive } from "vue";
import { EngineStopped, InputError } from "../../../engine/client";
import type {
  Diagnostic,
  ImportedTrace,
  Progress,
  RunParams,
  RunResult,
} from "../../../engine/client";
import { useDocuments } from "../documents/documents";
import { engines } from "../engines/engines";
import { messageOf } from "../ui/format";
import { usePreferences } from "../preferences/preferences";
import { questionKey, type Trial } from "../inputs/trial";
import { patchesFor } from "../builds/patches-for";

/** Why a build has no result, or only part of one. */
export type Gap = { build: string } & (
  | { kind: "stopped"; progress: Progress | null }
  | { kind: "bad input"; diagnostics: Diagnostic[] }
  | { kind: "fault"; message: string }
);

export interface Outcome {
  trial: Trial;
  results: RunResult[];
  gaps: Gap[];
  /** After a search: what each build does in the schedule of the first counterexample. */
  sameSchedule?: RunResult[];
  /** Set if the results were read from an exported trace: what the reader should know. */
  recorded: string[] | null;
}

/** Whether the timeline shows another build's schedule for this build, and so not its own result. */
export function showsOtherSchedule({ results, sameSchedule }: Outcome, build: string): boolean {
  const modeIn = (runs?: RunResult[]): unknown => runs?.find((run) => run.build === build)?.mode;
  return sameSchedule !== undefined && modeIn(sameSchedule) !== modeIn(results);
}

export interface Job {
  trial: Trial;
  build: string;
  /** How many builds came before this one. */
  answered: number;
  progress: Progress | null;
  stop: AbortController;
  superseded: AbortController;
}

function paramsOf({ scenario, patchFiles }: Trial, build: string): RunParams {
  return { scenario, build, patchFiles: patchesFor([build], patchFiles) };
}

/** The verdicts stand without it, so a failure only leaves each build with its own schedule. */
async function runSameSchedule(
  { scenario, patchFiles }: Trial,
  results: RunResult[],
  stop?: AbortSignal,
): Promise<RunResult[] | undefined> {
  if (results.length < 2 || results.every((result) => result.counterexample === null)) return;
  return engines.live
    .request("sameSchedule", { scenario, patchFiles, results }, { stop })
    .catch(() => undefined);
}

/** The latest results of each tab, and the work on its next ones. */
export const useOutcomes = defineStore("outcomes", () => {
  const outcomes = shallowReactive(new Map<string, Outcome>());
  const jobs = shallowReactive(new Map<string, Job>());
  const preferences = usePreferences();

  function ask(job: Job): Promise<RunResult> {
    const { trial, build } = job;
    const params = paramsOf(trial, build);
    const options = {
      stop: job.stop.signal,
      skip: job.superseded.signal,
      onProgress: (progress: Progress): void => void (job.progress = progress),
    };
    if (trial.mode === "run") return engines.live.request("run", params, options);
    const maxSeconds = preferences.searchSeconds ?? undefined;
    return engines.search.request("explore", { ...params, maxSeconds, all: trial.all }, options);
  }

  function gapOf(error: unknown, { build, progress }: Job): Gap {
    if (error instanceof EngineStopped) return { build, kind: "stopped", progress };
    if (error instanceof InputError)
      return { build, kind: "bad input", diagnostics: error.diagnostics };
    return { build, kind: "fault", message: messageOf(error) };
  }

  /** What a search had met when it was stopped, or when its engine died. */
  async function salvage({ trial, build, progress }: Job): Promise<RunResult | null> {
    if (!progress?.found) return null;
    const params = { ...paramsOf(trial, build), schedules: progress.found.schedules };
    const result = await engines.live.request("traceFound", params).catch(() => null);
    return result?.verdict === "violated" ? result : null;
  }

  function finishedResults(outcome: Outcome | undefined): Map<string, RunResult> {
    if (!outcome || outcome.recorded) return new Map();
    const finished = outcome.results.filter(
      ({ verdict, build }) =>
        verdict !== "incomplete" && outcome.gaps.every((gap) => gap.build !== build),
    );
    return new Map(finished.map((result) => [questionKey(outcome.trial, result.build), result]));
  }

  /** With `reuse`, a build whose question has not changed keeps its answer. */
  async function start(id: string, trial: Trial, reuse = false): Promise<void> {
    const previous = jobs.get(id);
    previous?.superseded.abort();
    if (previous?.trial.mode === "explore") previous.stop.abort();

    const last = outcomes.get(id);
    const known = finishedResults(reuse && last?.trial.all === trial.all ? last : undefined);
    const job = shallowReactive<Job>({
      trial,
      build: trial.builds[0],
      answered: 0,
      progress: null,
      stop: new AbortController(),
      superseded: new AbortController(),
    });
    jobs.set(id, job);
    const results: RunResult[] = [];
    const gaps: Gap[] = [];

    const column = ({ build }: RunResult): number => trial.builds.indexOf(build);
    const order = [...new Set([trial.first ?? trial.builds[0], ...trial.builds])];

    for (const [answered, build] of order.entries()) {
      Object.assign(job, { build, answered, progress: null });
      const reused = known.get(questionKey(trial, build));
      try {
        results.push(reused ?? (await ask(job)));
      } catch (error) {
        gaps.push(gapOf(error, job));
        const salvaged = job.superseded.signal.aborted ? null : await salvage(job);
        if (salvaged) results.push(salvaged);
      }
      results.sort((a, b) => column(a) - column(b));
      if (job.superseded.signal.aborted) return;
      // A search is slow enough for each build's answer to be worth showing at once.
      if (trial.mode === "explore" && !reused && build !== order.at(-1))
        outcomes.set(id, { trial, results: [...results], gaps: [...gaps], recorded: null });
    }
    const sameSchedule = await runSameSchedule(trial, results, job.stop.signal);
    if (job.superseded.signal.aborted) return;
    outcomes.set(id, { trial, results, gaps, sameSchedule, recorded: null });
    jobs.delete(id);
  }

  function stop(id: string): void {
    jobs.get(id)?.stop.abort();
  }

  function cancel(id: string): void {
    jobs.get(id)?.superseded.abort();
    if (jobs.get(id)?.trial.mode === "explore") stop(id);
    jobs.delete(id);
  }

  function showRecorded(
    id: string,
    { scenario, patchFiles, results, notices }: ImportedTrace,
  ): void {
    cancel(id);
    const builds = results.map((result) => result.build);
    const trial = { mode: results[0].mode, scenario, builds, patchFiles };
    const outcome = { trial, results, gaps: [], recorded: notices };
    outcomes.set(id, outcome);
    void runSameSchedule(trial, results).then((sameSchedule) => {
      if (sameSchedule && outcomes.get(id) === outcome)
        outcomes.set(id, { ...outcome, sameSchedule });
    });
  }

  useDocuments().onClose((id) => {
    cancel(id);
    outcomes.delete(id);
  });

  return { outcomes, jobs, start, stop, showRecorded };
});
