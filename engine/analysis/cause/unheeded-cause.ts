// Mistakes in which the value that forbids the harm is there to be seen.
import { isLsn } from "../../core/lsn";
import { shownValue, stepName, variableName } from "../trace/words";
import { equation, inOrder, type History } from "./history";
import { quotedStores } from "./origin-cause";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** A process looks twice, and a change in between does not stop it. */
export function secondLookCause(history: History): Cause | null {
  const { harm, victim } = history;
  const reads = history.readsInTask(harm);
  for (const change of quotedStores(history).filter(({ process }) => process !== victim)) {
    const looks = reads.filter(({ of }) => of.address === change.of.address);
    const first = looks.findLast(({ step }) => step < change.step);
    const second = looks.find(({ step }) => step > change.step);
    if (!first || !second || history.where(first.step) !== history.where(second.step)) continue;
    const [reader, changer] = [history.who(harm), history.who(change.step)];
    return {
      kind: "unheeded",
      invariant: history.violation.invariant,
      variable: change.of.name,
      summary: `${reader} read ${equation(first.of)} (${stepName(first.step)}), ${changer} then set it to ${shownValue(change.of.value)} (${stepName(change.step)}), and ${reader} went on in ${history.where(harm)} although it had read the new value (${stepName(harm)}).`,
      links: inOrder([
        history.readLink("read", first),
        history.writeLink("change", change),
        history.readLink("use", second, ", and goes on"),
        history.harmLink(),
      ]),
      window: windowOf(history, first.step, second.step),
      conditions: [
        `${changer} must change ${variableName(change.of)} (${stepName(change.step)}) between the two times that ${reader} reads it in ${history.where(first.step)}.`,
      ],
    };
  }
  return null;
}

/** Another process has put an object in the state that the violation names, and a test of it is missing. */
export function untestedStateCause(history: History): Cause | null {
  const { harm, victim } = history;
  const change = quotedStores(history).find(
    ({ of, process }) => process !== victim && !isLsn(of.value) && Number.isNaN(Number(of.value)),
  );
  if (!change) return null;
  const look = history
    .readsInTask(harm)
    .findLast(({ step, of }) => step > change.step && of.address === change.of.address);
  const how = look ? `although it had read that (${stepName(look.step)})` : "without reading that";
  return {
    kind: "unheeded",
    invariant: history.violation.invariant,
    variable: change.of.name,
    summary: `${history.who(change.step)} set ${equation(change.of)} (${stepName(change.step)}), and ${history.who(harm)} went on in ${history.where(harm)} (${stepName(harm)}) ${how}.`,
    links: inOrder([
      history.writeLink("change", change),
      look && history.readLink("read", look, ", and goes on"),
      history.harmLink(),
    ]),
    window: null,
    conditions: [],
  };
}
