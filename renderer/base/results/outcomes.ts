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
import { answerKey, type Task } from "../inputs/task";
import { treeStampFor } from "../builds/tree";

/** Why a build has no result, or only part of one. */
export type Gap = { build: string } & (
  | { kind: "stopped"; progress: Progress | null }
  | { kind: "bad input"; diagnostics: Diagnostic[] }
  | { kind: "fault"; message: string }
);

export interface Outcome {
  task: Task;
  results: RunResult[];
  gaps: Gap[];
  /** After a search: what each build does in the schedule of the first counterexample. */
  sameSchedule?: RunResult[];
  /** Set if the results were read from an exported trace: what the reader should know. */
  recorded: string[] | null;
}

export interface Job {
  task: Task;
  build: string;
  /** How many builds came before this one. */
  answered: number;
  /** Whether it still waits for the engine, which another tab has. */
  queued: boolean;
  progress: Progress | null;
  stop: AbortController;
  superseded: AbortController;
}

function paramsOf({ scenario, patchFiles }: Task, build: string): RunParams {
  return { scenario, build, patchFiles };
}

/** The verdicts stand without it, so a failure only leaves each build with its own schedule. */
async function runSameSchedule(
  { scenario, patchFiles }: Task,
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
    const { task, build } = job;
    const params = paramsOf(task, build);
    const options = {
      stop: job.stop.signal,
      skip: job.superseded.signal,
      onQueued: (queued: boolean): void => void (job.queued = queued),
      onProgress: (progress: Progress): void => void (job.progress = progress),
    };
    if (task.mode === "run") return engines.live.request("run", params, options);
    const maxSeconds = preferences.searchSeconds ?? undefined;
    return engines.search.request("explore", { ...params, maxSeconds, all: task.all }, options);
  }

  function gapOf(error: unknown, { build, progress }: Job): Gap {
    if (error instanceof EngineStopped) return { build, kind: "stopped", progress };
    if (error instanceof InputError)
      return { build, kind: "bad input", diagnostics: error.diagnostics };
    return { build, kind: "fault", message: messageOf(error) };
  }

  /** What a search had met when it was stopped, or when its engine died. */
  async function salvage({ task, build, progress }: Job): Promise<RunResult | null> {
    if (!progress?.found) return null;
    const params = { ...paramsOf(task, build), schedules: progress.found.schedules };
    const result = await engines.live.request("traceFound", params).catch(() => null);
    return result?.verdict === "violated" ? result : null;
  }

  function finishedResults(outcome: Outcome | undefined): Map<string, RunResult> {
    if (!outcome || outcome.recorded) return new Map();
    const finished = outcome.results.filter(
      ({ verdict, build }) =>
        verdict !== "incomplete" && outcome.gaps.every((gap) => gap.build !== build),
    );
    return new Map(finished.map((result) => [answerKey(outcome.task, result.build), result]));
  }

  /** With `reuse`, a build whose question has not changed keeps its answer. */
  async function start(id: string, task: Task, reuse = false): Promise<void> {
    const previous = jobs.get(id);
    previous?.superseded.abort();
    if (previous?.task.mode === "explore") previous.stop.abort();

    const last = outcomes.get(id);
    const known = finishedResults(reuse && last?.task.all === task.all ? last : undefined);
    const job = shallowReactive<Job>({
      task,
      build: task.builds[0],
      answered: 0,
      queued: false,
      progress: null,
      stop: new AbortController(),
      superseded: new AbortController(),
    });
    jobs.set(id, job);
    const results: RunResult[] = [];
    const gaps: Gap[] = [];

    const column = ({ build }: RunResult): number => task.builds.indexOf(build);
    const order = [...new Set([task.first ?? task.builds[0], ...task.builds])];

    for (const [answered, build] of order.entries()) {
      Object.assign(job, { build, answered, progress: null });
      const reused = known.get(answerKey(task, build));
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
      if (task.mode === "explore" && !reused && build !== order.at(-1))
        outcomes.set(id, { task, results: [...results], gaps: [...gaps], recorded: null });
    }
    const sameSchedule = await runSameSchedule(task, results, job.stop.signal);
    if (job.superseded.signal.aborted) return;
    outcomes.set(id, { task, results, gaps, sameSchedule, recorded: null });
    jobs.delete(id);
  }

  function stop(id: string): void {
    jobs.get(id)?.stop.abort();
  }

  function cancel(id: string): void {
    jobs.get(id)?.superseded.abort();
    if (jobs.get(id)?.task.mode === "explore") stop(id);
    jobs.delete(id);
  }

  function showRecorded(
    id: string,
    { scenario, patchFiles, results, notices }: ImportedTrace,
  ): void {
    cancel(id);
    const builds = results.map((result) => result.build);
    const task = {
      mode: results[0].mode,
      scenario,
      builds,
      patchFiles,
      tree: treeStampFor(builds),
    };
    const outcome = { task, results, gaps: [], recorded: notices };
    outcomes.set(id, outcome);
    void runSameSchedule(task, results).then((sameSchedule) => {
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
