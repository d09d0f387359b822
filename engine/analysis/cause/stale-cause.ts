import { isLsn } from "../../core/lsn";
import { groupBy } from "../../core/collections";
import type { Write } from "../../core/trace";
import { capitalized } from "../../core/words";
import { shownValue, stepName, variableName } from "../trace/words";
import {
  best,
  changed,
  equation,
  fieldOf,
  inOrder,
  isFlag,
  ownReads,
  type Access,
  type History,
} from "./history";
import { findStaleReads, sharedStack, stepsBeforeChange, type StaleRead } from "./stale-reads";
import type { Cause } from "./types";
import { windowOf } from "./window";

/** What a process did with a stale value. */
interface Use extends StaleRead {
  step: number;
  /** The store that carries the mistake on; null where the use is the harm itself. */
  store: Access<Write> | null;
  /** The other process's store that it wipes out. */
  overwritten: Access<Write> | null;
  /** The read through which the store reaches the process that does the harm. */
  pickedUp: Access | null;
  score: number;
}

/** Below this, a stale value is taken for one of the many harmless ones that every trace has. */
const CONVINCING = 7;

/** By step, the reads through which that step's stores reach the process that does the harm. */
type Pickups = Map<number | undefined, Access[]>;

/** Much changes behind a reader's back. Only what the violation is about can have misled it. */
function isAtStake(history: History, change: Access<Write>): boolean {
  return history.quotes(change.of.value) || history.concerns(history.named(change).of.name);
}

function usesOf(history: History, stale: StaleRead, pickups: Pickups): Use[] {
  const { read, change } = stale;
  const telling = stale.blind.filter((step) => step === history.harm || pickups.has(step));
  if (telling.length === 0) return [];
  const base =
    Math.max(history.relevance(read.of), history.relevance(change.of)) -
    Math.min(2, stepsBeforeChange(history, stale) / 10);
  const uses: Use[] = [];
  for (const step of telling) {
    const near = 2 * sharedStack(history, read.step, step);
    if (step === history.harm && !history.isAtRest && isAtStake(history, change))
      uses.push({
        ...stale,
        step,
        store: null,
        overwritten: null,
        pickedUp: null,
        score: base + near + 4,
      });
    for (const of of history.trace.steps[step].writes) {
      const store = { step, process: read.process, of };
      if (!changed(store)) continue;
      const pickedUp = pickups.get(step)?.find((later) => later.of.address === of.address);
      if (!pickedUp) continue;
      const overwritten = lostUpdate(history, stale, store);
      const copied = of.value === read.of.value && isLsn(of.value);
      if (!overwritten && !copied) continue;
      const score = overwritten
        ? base + near + 6 + history.relevance(overwritten.of)
        : copyScore(history, read, store) + near;
      uses.push({ ...stale, step, store, overwritten, pickedUp, score });
    }
  }
  return uses;
}

/** Many positions are equal by chance, so only a copy into a field of the same name convinces alone. */
function copyScore(history: History, read: Access, store: Access<Write>): number {
  return fieldOf(read.of) === fieldOf(store.of)
    ? history.relevance(store.of) + 2
    : history.relevance(store.of) / 5;
}

/** The changer's store that this one replaces unseen, if there is one. */
function lostUpdate(
  history: History,
  { read, change }: StaleRead,
  store: Access<Write>,
): Access<Write> | null {
  const { address } = store.of;
  const theirs = history
    .writesBetween(address, change.step - 1, store.step)
    .filter((write) => write.process === change.process);
  const last = theirs.findLast(changed) ?? theirs.at(-1);
  // A flag has too few values to show that one was lost, and not reset by design.
  if (!last || isFlag(last.of)) return null;
  const seen = history.trace.steps
    .slice(last.step + 1, store.step + 1)
    .some((s) => s.process === read.process && ownReads(s).some((r) => r.address === address));
  return seen ? null : last;
}

function summarize(history: History, use: Use): string {
  const { read, change, store, overwritten } = use;
  const [reader, changer] = [history.who(read.step), history.who(change.step)];
  const opening = `${reader} read ${equation(read.of)} (${stepName(read.step)}), ${changer} then set it to ${shownValue(change.of.value)} (${stepName(change.step)})`;
  if (!store)
    return `${opening}, and ${reader} went by the old value in ${history.where(history.harm)} (${stepName(history.harm)}).`;
  const stored = overwritten
    ? `overwrote ${variableName(store.of)} = ${shownValue(store.of.before)} with ${shownValue(store.of.value)}`
    : `stored the old value in ${variableName(store.of)}`;
  return `${opening}, and ${reader} ${stored} (${stepName(store.step)}). ${capitalized(history.who(history.harm))} went by that (${stepName(history.harm)}).`;
}

function between(history: History, { read, change, step }: Use): string {
  const variable = variableName(change.of);
  const happening =
    change.of.storage === "durable"
      ? `${variable} must change`
      : `${history.who(change.step)} must change ${variable}`;
  return `${happening} (${stepName(change.step)}) after ${history.who(read.step)} has read it in ${history.where(read.step)} (${stepName(read.step)}), and before ${history.who(step)} reaches ${history.where(step)} (${stepName(step)}).`;
}

function conditionsOf(history: History, use: Use, uses: Use[]): string[] {
  const { store, overwritten, pickedUp } = use;
  const conditions = [between(history, use)];
  if (overwritten && overwritten.step !== use.change.step)
    conditions.push(
      `${history.who(overwritten.step)} must also store ${variableName(overwritten.of)} inside that window (${stepName(overwritten.step)}), so that its value is the one lost.`,
    );
  if (store && pickedUp && pickedUp.process !== store.process)
    conditions.push(
      `Nobody may store ${variableName(store.of)} again before ${history.who(pickedUp.step)} reads it in ${history.where(pickedUp.step)} (${stepName(pickedUp.step)}).`,
    );
  // The new value may itself come from a stale read: a second window that must overlap the first.
  const feeding = uses.filter(
    ({ store, read }) =>
      store && read.process === use.change.process && store.step <= use.change.step,
  );
  const second = best(feeding, ({ score }) => score);
  if (second) conditions.unshift(between(history, second));
  return conditions;
}

/** A new value may be stored in several places. The reader's last look at any of them decides. */
function lastChance(use: Use, uses: Use[]): Use {
  if (use.store || !isLsn(use.change.of.value)) return use;
  const alike = uses.filter(
    ({ store, change }) =>
      !store && change.process === use.change.process && change.of.value === use.change.of.value,
  );
  return best(alike, ({ read }) => read.step) ?? use;
}

export function staleCause(history: History): Cause | null {
  const { harm, victim } = history;
  const judged = history.trace.steps[harm].reads
    .filter(({ value }) => history.quotes(value))
    .map((of) => ({ step: harm, process: victim, of }));
  const victimReads = [...history.readsInTask(harm), ...judged];
  const pickups = groupBy(
    victimReads,
    ({ of, step }) => history.lastChange(of.address, step)?.step,
  );
  const uses = findStaleReads(history).flatMap((stale) => usesOf(history, stale, pickups));
  const likeliest = best(uses, ({ score }) => score);
  if (!likeliest || likeliest.score < CONVINCING) return null;
  const found = lastChance(likeliest, uses);
  const use = { ...found, read: history.named(found.read), change: history.named(found.change) };
  const { read, change, store, overwritten, pickedUp } = use;
  const reader = history.who(read.step);
  return {
    kind: "stale-read",
    invariant: history.violation.invariant,
    variable: read.of.name,
    summary: summarize(history, use),
    links: inOrder([
      history.readLink("read", read),
      history.writeLink("change", change, `, so what ${reader} read is stale`),
      overwritten && overwritten.step !== change.step && changed(overwritten)
        ? history.writeLink("spread", overwritten)
        : undefined,
      store ? history.writeLink("use", store, ", going by the stale value") : undefined,
      pickedUp && pickedUp.step < harm ? history.readLink("spread", pickedUp) : undefined,
      history.harmLink(),
    ]),
    window: windowOf(history, read.step, use.step),
    conditions: conditionsOf(history, use, uses),
  };
}
