import { withoutLsnPadding } from "../../core/lsn";
import type { Read } from "../../core/trace";
import { explainCause } from "../cause/cause";
import { ownReads } from "../cause/history";
import { alignTraces, stepAtRow } from "../compare/align";
import { findDifferences } from "../compare/divergence";
import { describeStep } from "../trace/describe";
import type { TracedRun } from "../trace/traced-run";
import { functionName, placeOf, shownValue, variableName } from "../trace/words";
import { accessBeat, harmBeats, inOrder, notableBeats, withSources, type Beat } from "./beats";
import { deadlockBeats } from "./deadlock";

/** What one build does. */
export interface Thread {
  /** How many of the failing build's first beats it shares. They are not in `beats`. */
  shared: number;
  beats: Beat[];
}

export interface Story {
  /** Index of the run that fails, the first if several do. */
  lead: number;
  /** One for each run. */
  threads: Thread[];
  /** In the failing run, the steps between which a process is exposed. */
  window: { process: number; opens: number; closes: number } | null;
}

/** Another build gets at most so many beats that the failing one has no counterpart of. */
const MOST_NEWS = 4;

export function processKey({ trace }: TracedRun, process: number): string {
  return `${trace.processes[process].node}/${trace.processes[process].name}`;
}

function failingBeats(run: TracedRun): Beat[] {
  const cause = explainCause(run);
  if (cause?.kind !== "deadlock") return harmBeats(run);
  return deadlockBeats(
    run,
    cause,
    run.violations.find(({ invariant }) => invariant === cause.invariant)!,
  );
}

export function hasStory(run: TracedRun): boolean {
  return harmBeats(run).length > 0;
}

/** The cause of a violation, and what the same schedule does on other builds. Null if none fails. */
export function tellStory(runs: TracedRun[]): Story | null {
  const lead = runs.findIndex(hasStory);
  if (lead < 0) return null;
  const beats = failingBeats(runs[lead]);
  const threads = runs.map((run, n): Thread => {
    if (n === lead) return { shared: 0, beats };
    const fails = run.violations[0]?.invariant === runs[lead].violations[0].invariant;
    const own = fails ? failingBeats(run) : echo(runs[lead], beats, run);
    const said = (of: TracedRun, { process, text }: Beat): string =>
      `${processKey(of, process)} ${withoutLsnPadding(text)}`;
    const apart = own.findIndex(
      (beat, at) => !beats[at] || said(run, beat) !== said(runs[lead], beats[at]),
    );
    const shared = Math.min(apart < 0 ? own.length : apart, beats.length - 1);
    return { shared, beats: own.slice(shared) };
  });
  return { lead, threads, window: explainCause(runs[lead])?.window ?? null };
}

/** The same accesses as the failing run's, as another build makes them, and what else it does there. */
function echo(failing: TracedRun, beats: Beat[], run: TracedRun): Beat[] {
  const alignment = alignTraces([failing.trace, run.trace]);
  const across = (step: number): number => stepAtRow(alignment, 1, alignment.rowOf[0][step]);
  const { steps } = run.trace;
  const counterparts: Beat[] = [];
  for (const beat of beats) {
    const earlier = counterparts.findLast(
      ({ process }) => processKey(run, process) === processKey(failing, beat.process),
    );
    const original = failing.trace.steps[beat.step];
    const near = across(beat.step);
    const candidates = steps.flatMap((traced, step): Beat[] => {
      if (processKey(run, traced.process) !== processKey(failing, beat.process)) return [];
      if (traced.range?.line !== original.range?.line) return [];
      if (beat.kind === "event" && beat.text.startsWith("releases "))
        return step >= (earlier?.step ?? 0) &&
          describeStep(run, step).events.some(({ text }) => text === beat.text) &&
          functionName(traced) === functionName(original)
          ? [{ ...beat, step, process: traced.process }]
          : [];
      const accesses: Read[] = beat.kind === "write" ? traced.writes : ownReads(traced);
      const of = accesses.findLast(
        (access) => access.name === beat.access || variableName(access) === beat.variable,
      );
      const sameCode = beat.kind === "write" || functionName(traced) === functionName(original);
      if (!of || !sameCode) return [];
      const own = accessBeat(run, step, of, beat.variable);
      const isRestored =
        beat.text.startsWith("restores ") && functionName(traced) === functionName(original);
      const text = `restores ${own.variable} = ${shownValue(of.value)} from disk`;
      return [isRestored ? { ...own, text } : own];
    });
    const distance = ({ step }: Beat): number =>
      Math.abs(step - near) + (functionName(steps[step]) === functionName(original) ? 0 : 1e6);
    counterparts.push(...candidates.sort((a, b) => distance(a) - distance(b)).slice(0, 1));
  }

  const cast = new Set(beats.map(({ process }) => processKey(failing, process)));
  const [{ behaviour }] = findDifferences([failing, run], alignment);
  const harm = across(beats.at(-1)!.step);
  const turned = steps.findLastIndex(
    (_, step) => step <= across(beats[0].step) && describeStep(run, step).events.some(isCommand),
  );
  const from = Math.min(Math.max(0, turned), ...counterparts.map(({ step }) => step));
  const until = Math.max(harm, ...counterparts.map(({ step }) => step));
  const variables = new Set(beats.map(({ variable }) => variable));
  const news = steps.flatMap((traced, step): Beat[] => {
    const inStory = step <= until || traced.scenarioStep === steps[until].scenarioStep;
    if (step < from || !inStory || !cast.has(processKey(run, traced.process))) return [];
    const stores = traced.writes.filter(
      (write) => write.before !== write.value && variables.has(variableName(write)),
    );
    const unmatched = alignment.rows[alignment.rowOf[1][step]][0] === null;
    const turning = behaviour?.own?.step === step ? behaviour.own.text : null;
    const noticed = [
      ...notableBeats(run, step),
      ...(unmatched ? stores.map((write) => accessBeat(run, step, write)) : []),
    ];
    if (noticed.length > 0 || !turning) return noticed;
    return [
      { step, process: traced.process, kind: "event", text: turning, place: placeOf(traced) },
    ];
  });
  const told = new Set(counterparts.map(({ step }) => step));
  return withSources([
    ...inOrder([
      ...counterparts,
      ...news
        .filter(({ step, kind }) => !told.has(step) || ["wait", "trouble"].includes(kind))
        .slice(0, MOST_NEWS),
    ]),
    ...failingBeats(run).slice(-1),
  ]);
}

function isCommand({ kind }: { kind: string }): boolean {
  return kind === "command";
}
