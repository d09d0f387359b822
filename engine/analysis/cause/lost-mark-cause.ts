import { labelOf, shownValue, stepName, variableName } from "../trace/words";
import { equation, fieldOf, inOrder, isFlag, type History } from "./history";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** A process takes down a flag that the violation names, and that another had raised meanwhile for work of its own. */
export function lostMarkCause(history: History): Cause | null {
  const reset = history
    .standingChanges()
    .findLast(({ of }) => isFlag(of) && history.concerns(of.name) && history.mentions(fieldOf(of)));
  const mark =
    reset &&
    history.writesBetween(reset.of.address, history.taskStart[reset.step], reset.step).at(-1);
  if (!reset || !mark || mark.process === reset.process) return null;

  const ofObject = history
    .readsInTask(reset.step)
    .filter(({ of }) => labelOf(of.name) === labelOf(reset.of.name));
  const opens = ofObject.findLast(({ step }) => step < mark.step);
  if (!opens) return null;
  // What told it that the flag could go, if the other process had a hand in that.
  const guard = ofObject
    .filter(({ step, of }) => step === reset.step && isFlag(of) && of.address !== reset.of.address)
    .map(({ of }) => history.lastChange(of.address, reset.step))
    .findLast((change) => change?.process === mark.process && change.step > mark.step);
  const failure = history.failureInTask(mark.process, history.taskStart[mark.step]) ?? -1;
  const failedLater = failure > reset.step;
  const [marker, resetter] = [history.who(mark.step), history.who(reset.step)];
  const because = guard
    ? `, going by ${equation(guard.of)}, which ${marker} had set in ${history.where(guard.step)} (${stepName(guard.step)})`
    : "";
  const failed = failedLater
    ? ` Then ${marker} failed in ${history.where(failure)} (${stepName(failure)}).`
    : "";
  return {
    kind: "lost-mark",
    invariant: history.violation.invariant,
    variable: reset.of.name,
    summary: `${marker} set ${equation(mark.of)} (${stepName(mark.step)}) while ${resetter} was at work in ${history.where(opens.step)}, and ${resetter} set it to ${shownValue(reset.of.value)} (${stepName(reset.step)})${because}.${failed}`,
    links: inOrder([
      history.writeLink("change", mark),
      guard && history.writeLink("spread", guard),
      history.writeLink("use", reset),
      failedLater ? history.failureLink(failure) : undefined,
      history.harmLink(),
    ]),
    window: windowOf(history, opens.step, reset.step),
    conditions: [
      `${marker} must set ${variableName(mark.of)} (${stepName(mark.step)}) after ${resetter} has begun in ${history.where(opens.step)} (${stepName(opens.step)}), and before it resets that (${stepName(reset.step)}).`,
      ...(guard
        ? [`It must also set ${equation(guard.of)} in that time (${stepName(guard.step)}).`]
        : []),
      ...(failedLater
        ? [`It must then fail in ${history.where(failure)} (${stepName(failure)}).`]
        : []),
    ],
  };
}
