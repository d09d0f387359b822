import { isLsn } from "../../core/lsn";
import { groupBy } from "../../core/collections";
import type { Write } from "../../core/trace";
import { listed } from "../../core/words";
import { labelOf, stepName, variableName } from "../trace/words";
import { equation, fieldOf, inOrder, type Access, type History } from "./history";
import type { Cause } from "./types";

const MOST_ORIGINS = 3;

/** The stores of the values that the violation's message quotes, oldest first. */
export function quotedStores(history: History): Access<Write>[] {
  const quoted = history
    .standingChanges()
    .filter(({ of }) => history.quotes(of.value) && history.concerns(of.name));
  // Several fields may have one value. The one that the message names, or the harm reads, is meant.
  return [...groupBy(quoted, ({ of }) => of.value).values()]
    .flatMap(
      (stores) =>
        stores.find(({ of }) => history.mentions(fieldOf(of))) ??
        stores.find(({ of }) => history.isJudged(of.address) && isLsn(of.value)) ??
        [],
    )
    .sort((a, b) => a.step - b.step)
    .slice(-MOST_ORIGINS);
}

/** Where a store's value was read from, if that is the same field of its namesake on another node. */
function copiedFrom(history: History, { step, of }: Access<Write>): string {
  const source = history
    .readsInTask(step)
    .findLast(
      (read) =>
        read.of.value === of.value &&
        fieldOf(read.of) === fieldOf(of) &&
        labelOf(read.of.name) === labelOf(of.name) &&
        read.of.address !== of.address,
    );
  return source && isLsn(of.value) ? ` from ${variableName(source.of)}` : "";
}

/** Claims no mistake: it only says who stored the values that the violation's message quotes. */
export function originCause(history: History): Cause | null {
  const { harm } = history;
  const origins = quotedStores(history);
  if (origins.length === 0) return null;
  const stores = [...groupBy(origins, ({ step }) => step)].map(([step, writes]) => {
    const values = writes.map((write) => equation(write.of) + copiedFrom(history, write));
    return `${history.who(step)} set ${listed(values)} in ${history.where(step)} (${stepName(step)})`;
  });
  return {
    kind: "origin",
    invariant: history.violation.invariant,
    variable: origins[0].of.name,
    summary: `${stores.join("; ")}. The violation follows in ${history.where(harm)} (${stepName(harm)}).`,
    links: inOrder([
      ...origins.map((origin) => history.writeLink("change", origin)),
      history.harmLink(),
    ]),
    window: null,
    conditions: [],
  };
}
