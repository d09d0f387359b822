// Mistakes in which a value travels from one variable to another.
import { isLsn } from "../../core/lsn";
import { labelOf, shownValue, stepName, variableName } from "../trace/words";
import { changed, equation, inOrder, type Access, type History } from "./history";
import { overtaking, withRace } from "./overtaking";
import type { Cause } from "./types";

/** A summary of the objects, such as a minimum, is not computed again when one of them moves on. */
export function outdatedCopyCause(history: History): Cause | null {
  const { harm } = history;
  const consulted = new Set(history.readsInTask(harm).map(({ of }) => of.address));
  for (const { of } of history.standingChanges().reverse()) {
    const { address, name, value } = of;
    if (labelOf(name) || !isLsn(value) || !history.quotes(value) || !consulted.has(address))
      continue;
    // It may have been computed again since, with the same result.
    const copy = history.writesBetween(address, -1, harm).at(-1)!;
    const original = history
      .readsInTask(copy.step)
      .findLast((read) => read.of.value === value && history.concerns(read.of.name));
    const change =
      original && history.writesBetween(original.of.address, copy.step, harm).find(changed);
    if (!change) continue;
    const [copied, source] = [variableName(of), variableName(change.of)];
    const race = overtaking(history, change.step);
    return withRace(race, {
      kind: "outdated-copy",
      invariant: history.violation.invariant,
      variable: name,
      summary: `${history.who(copy.step)} copied ${source} = ${value} to ${copied} (${stepName(copy.step)}); ${history.who(change.step)} then set ${source} to ${shownValue(change.of.value)} in ${history.where(change.step)} (${stepName(change.step)}), and nothing had stored ${copied} again when ${history.who(harm)} went by it (${stepName(harm)}).`,
      links: inOrder([
        history.link("spread", copy, `stores ${equation(copy.of)}`),
        history.writeLink("change", change, `, and leaves ${copied} as it is`),
        history.harmLink(),
      ]),
      window: race?.window ?? null,
      conditions: [],
    });
  }
  return null;
}

/** The harm is itself a store: the violation quotes both the value that it puts and the one that goes. */
export function overwrittenCause(history: History): Cause | null {
  const { harm, victim, trace } = history;
  const of = trace.steps[harm].writes.find(
    ({ name, before, value }) =>
      history.concerns(name) && before !== value && history.quotes(before) && history.quotes(value),
  );
  const earlier = of && history.lastChange(of.address, harm);
  if (!of || !earlier) return null;
  const read = history.readsInTask(harm).findLast((each) => each.of.value === of.value);
  const supply = read && history.lastChange(read.of.address, read.step);
  const who = ({ process, step }: Access): string =>
    process === victim ? "it" : history.who(step);
  const from = (store: Access): string =>
    store.of.storage === "network"
      ? `, which ${who(store)} had sent (${stepName(store.step)})`
      : `, from ${variableName(store.of)}, which ${who(store)} had set in ${history.where(store.step)} (${stepName(store.step)})`;
  return {
    kind: "overwritten",
    invariant: history.violation.invariant,
    variable: of.name,
    summary: `${history.who(earlier.step)} set ${equation(earlier.of)} (${stepName(earlier.step)}), and ${earlier.process === victim ? "later" : history.who(harm)} replaced it with ${shownValue(of.value)} in ${history.where(harm)} (${stepName(harm)})${supply ? from(supply) : ""}.`,
    links: inOrder([
      history.writeLink("change", earlier),
      supply && history.writeLink("spread", supply),
      history.writeLink("use", { step: harm, process: victim, of }),
      history.harmLink(),
    ]),
    window: null,
    conditions: [],
  };
}
