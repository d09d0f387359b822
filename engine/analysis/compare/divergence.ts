import { diffArrays } from "diff";
import { isTelling } from "../trace/stand-ins";
import { withoutLsnPadding } from "../../core/lsn";
import { groupBy } from "../../core/collections";
import { describeStep } from "../trace/describe";
import { waitSpans } from "../trace/spans";
import type { TracedRun } from "../trace/traced-run";
import {
  functionName,
  lockName,
  placeOf,
  processName,
  roleName,
  shownValue,
  stepName,
  variableName,
} from "../trace/words";
import { alignTraces, stepAtRow, type Alignment } from "./align";

export interface Divergence {
  /** Index of the run that is compared with the first. */
  column: number;
  row: number;
  /** Where the first run and the other one stand; -1 before their first steps. */
  steps: [number, number];
  text: string;
  /** What the other run does there, without subject and place, if it does more than omit something. */
  own?: { step: number; text: string };
}

export interface Differences {
  /** The first step that one build takes differently or not at all. It may have no effect. */
  code: Divergence | null;
  /** The first change of a value, wait, log line or violation that the builds do not share. */
  behaviour: Divergence | null;
}

interface Effect {
  step: number;
  process: number;
  /** As in `sets x to 1` and `does not set x to 1`. */
  does: string;
  lacks: string;
  /** `does`, without the function. */
  deed: string;
  isWait: boolean;
  key: string;
}

/** How many effects from the first difference on are matched, to tell what is missing or added. */
const LOOKAHEAD = 200;

function variablesOf({ trace }: TracedRun): Set<string> {
  return new Set(trace.steps.flatMap((step) => step.writes.map((write) => write.name)));
}

/** Variables that only one build stores to are its own bookkeeping, and left out. */
function effectsOf(run: TracedRun, common: Set<string>): Effect[] {
  const blocked = waitSpans(run.trace).filter((span) => span.kind === "blocked");
  const waits = groupBy(blocked, (span) => span.from);
  const effect = (step: number, process: number, verb: string, rest: string): Effect => {
    const { node, name } = run.trace.processes[process];
    const key = `${node}/${name} ${verb} ${withoutLsnPadding(rest)}`;
    const isWait = verb === "wait";
    return {
      step,
      process,
      does: `${verb}s ${rest}`,
      deed: `${verb}s ${rest}`,
      lacks: `does not ${verb} ${rest}`,
      isWait,
      key,
    };
  };
  return run.trace.steps.flatMap((traced, step) => [
    ...traced.writes
      .filter(
        (write) => write.before !== write.value && common.has(write.name) && isTelling(write.name),
      )
      .map((write) => {
        const set = effect(
          step,
          traced.process,
          "set",
          `${variableName(write)} to ${shownValue(write.value)}`,
        );
        return { ...set, does: `${set.does} in ${placeOf(traced)}` };
      }),
    ...describeStep(run, step).events.flatMap(({ kind, text }) => {
      if (kind === "violation") return effect(step, traced.process, "break", text.split(":")[0]);
      return kind === "error" ? effect(step, traced.process, "report", text) : [];
    }),
    ...(waits.get(step) ?? []).map((span) =>
      effect(
        step,
        span.process,
        "wait",
        span.text.replace(/^waits ?/, "") || "for another process",
      ),
    ),
  ]);
}

function tell(run: TracedRun, { process, step }: Effect, what: string, cite = true): string {
  return `${roleName(run.trace, process)} ${what}${cite ? ` (${stepName(step)})` : ""}`;
}

/** `left` and `right` are the effects of the two runs from their first difference on. */
function tellDifference(
  [base, other]: TracedRun[],
  left: Effect[],
  right: Effect[],
): Pick<Divergence, "text" | "own"> {
  const [a, b]: (Effect | undefined)[] = [left[0], right[0]];
  const keys = (effects: Effect[]): string[] => effects.slice(0, LOOKAHEAD).map(({ key }) => key);
  const [first, second] = diffArrays(keys(left), keys(right));
  const on = `On ${other.build},`;
  const own = b && { step: b.step, text: b.deed };
  if (b && (b.isWait || !a || first.added)) {
    const instead =
      a && b.isWait && a.process === b.process ? `, where on ${base.build} it ${a.does}` : "";
    return { text: `${on} ${tell(other, b, b.does)}${instead}.`, own };
  }
  if (b && second?.added) {
    const same = roleName(base.trace, a!.process) === roleName(other.trace, b.process);
    const instead = same ? `it ${a!.does}` : tell(base, a!, a!.does);
    return { text: `${on} ${tell(other, b, b.does)}, where on ${base.build} ${instead}.`, own };
  }
  const later = right.slice(0, LOOKAHEAD).some(({ key }) => key === a!.key);
  const lacks = later ? a!.lacks.replace("does not", "does not yet") : a!.lacks;
  const text = `${on} ${tell(base, a!, lacks, false)}, as it does on ${base.build} in ${placeOf(base.trace.steps[a!.step])} (${stepName(a!.step)}).`;
  return { text };
}

function firstEffectApart(
  runs: TracedRun[],
  alignment: Alignment,
  column: number,
): Divergence | null {
  const pair = [runs[0], runs[column]];
  const theirs = variablesOf(pair[1]);
  const common = new Set([...variablesOf(pair[0])].filter((name) => theirs.has(name)));
  const [left, right] = pair.map((run) => effectsOf(run, common));
  let index = 0;
  while (index < left.length && left[index].key === right[index]?.key) index++;
  const [a, b]: (Effect | undefined)[] = [left[index], right[index]];
  if (!a && !b) return null;
  const row = Math.min(
    a ? alignment.rowOf[0][a.step] : Infinity,
    b ? alignment.rowOf[column][b.step] : Infinity,
  );
  const steps: [number, number] = [
    a?.step ?? pair[0].trace.steps.length - 1,
    b?.step ?? pair[1].trace.steps.length - 1,
  ];
  return { column, row, steps, ...tellDifference(pair, left.slice(index), right.slice(index)) };
}

function codeDifference(
  base: TracedRun,
  other: TracedRun,
  a: number | null,
  b: number | null,
): string | null {
  const action = (run: TracedRun, index: number): string => {
    const step = run.trace.steps[index];
    const what = describeStep(run, index).events.find(({ kind }) => kind !== "violation")?.text;
    return `${processName(run.trace, step.process)} in ${functionName(step)}${what ? `: ${what}` : ""}`;
  };
  if (a === null)
    return b === null ? null : `Only ${other.build} has this step: ${action(other, b)}.`;
  if (b === null) return `Only ${base.build} has this step: ${action(base, a)}.`;
  const step = other.trace.steps[b];
  const [before, after] = [base.trace.steps[a].locks[0], step.locks[0]];
  if (!before || !after || before.mode === after.mode) return null;
  return `On ${other.build}, ${functionName(step)} takes ${lockName(after)}; on ${base.build} the mode is ${before.mode}.`;
}

function firstStepApart(
  runs: TracedRun[],
  alignment: Alignment,
  column: number,
): Divergence | null {
  for (const [row, steps] of alignment.rows.entries()) {
    const text = codeDifference(runs[0], runs[column], steps[0], steps[column]);
    if (text === null) continue;
    return {
      column,
      row,
      steps: [stepAtRow(alignment, 0, row), stepAtRow(alignment, column, row)],
      text,
    };
  }
  return null;
}

/** Where each of the other runs first parts from `runs[0]`: one entry per other run. */
export function findDifferences(
  runs: TracedRun[],
  alignment: Alignment = alignTraces(runs.map((run) => run.trace)),
): Differences[] {
  return runs.slice(1).map((_, index) => ({
    code: firstStepApart(runs, alignment, index + 1),
    behaviour: firstEffectApart(runs, alignment, index + 1),
  }));
}
