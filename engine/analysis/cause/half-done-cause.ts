import type { Write } from "../../core/trace";
import { statusesAfter } from "../trace/traced-run";
import { stepName, variableName } from "../trace/words";
import { best, equation, inOrder, type Access, type History } from "./history";
import { overtaking, withRace } from "./overtaking";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** How many of its own steps before the harm a process's reads still count as leading to it. */
const RECENT_STEPS = 8;

/** The last change to each variable that the harm step, or its process just before, looked at. */
function sourcesOf(history: History): { read: Access; change: Access<Write> }[] {
  const { harm, victim, trace } = history;
  const inTask = history.readsInTask(harm);
  const recent = [...new Set(inTask.map(({ step }) => step))].slice(-RECENT_STEPS);
  const reads = [
    ...inTask.filter(({ step }) => step < harm && recent.includes(step)),
    ...trace.steps[harm].reads.map((of) => ({ step: harm, process: victim, of })),
  ];
  return [...new Map(reads.map((read) => [read.of.address, read])).values()].flatMap((read) => {
    const change = history.lastChange(read.of.address, read.step);
    return change?.of.value === read.of.value ? [{ read, change }] : [];
  });
}

export function halfDoneCause(history: History): Cause | null {
  const { harm, victim, trace } = history;
  const lastStepOf = (process: number, before: number): number =>
    trace.steps.slice(0, before).findLastIndex((step) => step.process === process);
  const midTask = ({ process, step }: Access, at: number): boolean => {
    const { state } = statusesAfter(trace, at)[process];
    return (
      state !== "idle" && state !== "finished" && history.taskStart[lastStepOf(process, at)] <= step
    );
  };
  const sources = sourcesOf(history).filter(
    ({ read, change }) =>
      !read.of.judging &&
      history.concerns(read.of.name) &&
      change.process !== victim &&
      midTask(change, read.step),
  );
  const source = best(sources, ({ change }) => history.weight(change));
  if (!source || history.weight(source.change) < 5) return null;
  const { read, change } = source;
  const [reader, changer] = [history.who(harm), history.who(change.step)];
  const undone = trace.steps.findIndex(
    ({ writes }, index) => index > read.step && writes.some((w) => w.address === read.of.address),
  );
  const ownUndo = undone >= 0 && trace.steps[undone].process === change.process;
  const race = overtaking(history, lastStepOf(change.process, read.step));
  return withRace(race, {
    kind: "half-done",
    invariant: history.violation.invariant,
    variable: read.of.name,
    summary: `${changer} set ${equation(change.of)} (${stepName(change.step)}) and had not finished when ${reader} read it (${stepName(read.step)}) and acted on it (${stepName(harm)}).`,
    links: inOrder([
      history.writeLink("change", change),
      history.readLink("read", read, `, while ${changer} is still at work`),
      history.harmLink(),
    ]),
    window: ownUndo ? windowOf(history, change.step, undone) : null,
    conditions: [
      `${reader} must read ${variableName(read.of)} in ${history.where(read.step)} (${stepName(read.step)}) after ${changer} has set it in ${history.where(change.step)} (${stepName(change.step)}), and before ${changer} is done.`,
    ],
  });
}
