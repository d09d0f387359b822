import { groupBy } from "../../core/collections";
import { walPosition, SEGMENT_BYTES } from "../../core/lsn";
import type { Write } from "../../core/trace";
import { isCleanStop, nodeChanges } from "../trace/node-changes";
import { labelOf, segmentName, shownValue, stepName, variableName } from "../trace/words";
import { best, changed, inOrder, type Access, type History } from "./history";
import { findStaleReads, type StaleRead } from "./stale-reads";
import type { Cause, CauseLink } from "./types";
import { windowOf } from "./window";

/** A change in memory that recovery replaced with an older value. */
interface Rollback {
  change: Access<Write>;
  restore: Access<Write>;
}

function findRollback(history: History, crash: number): Rollback | undefined {
  const nodeOf = (process: number): string => history.trace.processes[process].node;
  const node = nodeOf(history.trace.steps[crash].process);
  const stores = history.writes.filter(
    (write) => write.of.storage === "shared" && nodeOf(write.process) === node,
  );
  // By name, since recovery may put an object at another address.
  const lastChanges = new Map(
    stores.filter((write) => write.step < crash && changed(write)).map((w) => [w.of.name, w]),
  );
  // Any store but the first is the server's ordinary work, even if its value comes from the WAL.
  const afterCrash = groupBy(
    stores.filter(({ step }) => step > crash),
    ({ of }) => of.name,
  );
  const rollbacks = [...afterCrash.values()].flatMap(([restore]) => {
    const change = lastChanges.get(restore.of.name);
    if (!change || change.of.value === restore.of.value) return [];
    const fromDisk = history
      .readsInTask(restore.step)
      .some(({ of }) => of.storage === "durable" && of.value === restore.of.value);
    return fromDisk ? [{ change, restore }] : [];
  });
  const score = ({ change, restore }: Rollback): number =>
    Math.max(history.relevance(change.of), history.relevance(restore.of));
  const found = best(rollbacks.reverse(), score);
  return found && score(found) >= 4 ? found : undefined;
}

/** The last lasting change before the crash that the harm involves. */
function findDamage(
  history: History,
  { change }: Rollback,
  crash: number,
): Access<Write> | undefined {
  return history.writes.findLast(
    (write) =>
      write.step > change.step &&
      write.step < crash &&
      write.of.storage === "durable" &&
      changed(write) &&
      labelOf(write.of.name) === null &&
      history.isJudged(write.of.address),
  );
}

/** The read by which the unsaved value, or a copy that its writer made, reached the damage. */
function findTrust(
  history: History,
  { change }: Rollback,
  damage: Access<Write>,
): Access | undefined {
  return history.readsInTask(damage.step).find(({ step, of }) => {
    const source = history.lastChange(of.address, step);
    return source && source.step >= change.step && of.value === change.of.value;
  });
}

/** The look at the same object, too early, by the process that would have saved it. */
function findMissedSave(
  history: History,
  { change }: Rollback,
  saver: number,
): StaleRead | undefined {
  const label = labelOf(change.of.name);
  return findStaleReads(history).findLast(
    (stale) =>
      stale.read.process === saver &&
      stale.read.step < change.step &&
      stale.change.process === change.process &&
      labelOf(stale.read.of.name) === label,
  );
}

/** The first error that names the changed object. Other errors are beside the point. */
function findFailure(history: History, change: Access<Write>, crash: number): number | null {
  const label = labelOf(change.of.name);
  const failure = history.trace.steps.findIndex(
    ({ marks }, step) =>
      step > change.step &&
      step < crash &&
      marks.some(
        ({ kind, text }) =>
          kind === "failed" && label !== null && text.split(/\W+/).includes(label),
      ),
  );
  return failure < 0 ? null : failure;
}

function damageLink(history: History, damage: Access<Write>): CauseLink {
  const remark = ", which a crash does not undo";
  const [inWords] = nodeChanges(history.trace, damage.step);
  return inWords?.startsWith("removes ")
    ? history.link("use", damage, inWords, remark)
    : history.writeLink("use", damage, remark);
}

/** WAL is kept and removed in whole segments. */
function extentOf({ before, value }: Write): string {
  const [from, to] = [before, value].map((lsn) =>
    Math.floor((walPosition(lsn) ?? NaN) / SEGMENT_BYTES),
  );
  return from < to
    ? `cross into a later WAL segment, here from ${segmentName(from)} to ${segmentName(to)},`
    : "be large enough";
}

export function crashCause(history: History): Cause | null {
  const crash = history.lastMarked(["reset"]);
  const rollback = crash === null ? undefined : findRollback(history, crash);
  if (crash === null || !rollback) return null;
  const { change, restore } = rollback;
  const damage = findDamage(history, rollback, crash);
  const trust = damage && findTrust(history, rollback, damage);
  const missed = damage && findMissedSave(history, rollback, damage.process);
  const failure = findFailure(history, change, crash);
  const variable = variableName(change.of);
  const clean = isCleanStop(history.trace, crash);
  const stop = clean ? "the restart" : "the crash";
  const changer = history.who(change.step);
  const acted = damage
    ? `, ${history.who(damage.step)} went by it in ${history.where(damage.step)} (${stepName(damage.step)})`
    : "";
  const failed =
    failure === null ? "" : `, ${history.where(failure)} failed (${stepName(failure)})`;
  const conditions = [
    missed &&
      trust &&
      `${changer} must change ${variable} (${stepName(change.step)}) after ${history.who(trust.step)} has passed it in ${history.where(missed.read.step)} (${stepName(missed.read.step)}), and before it reads ${variableName(trust.of)} in ${history.where(trust.step)} (${stepName(trust.step)}).`,
    failure !== null && `${history.where(failure)} must fail (${stepName(failure)}).`,
    damage &&
      `The change must ${extentOf(change.of)} for ${history.where(damage.step)} to act on it (${stepName(damage.step)}).`,
    `The server must ${clean ? "stop" : "crash"} (${stepName(crash)}) before anything saves ${variable}.`,
  ];
  return {
    kind: "lost-in-crash",
    invariant: history.violation.invariant,
    variable: change.of.name,
    summary: `${changer} set ${variable} to ${shownValue(change.of.value)} in memory only (${stepName(change.step)})${failed}${acted}, and ${stop} brought back ${shownValue(restore.of.value)} from disk (${stepName(restore.step)}).`,
    links: inOrder([
      missed && history.readLink("read", missed.read, ", too early to save what follows"),
      history.writeLink("change", change, ", in memory only"),
      failure === null ? undefined : history.failureLink(failure),
      trust && history.readLink("spread", trust, ", a value that no state file has"),
      damage && damageLink(history, damage),
      history.eventLink(
        "crash",
        crash,
        `The server goes down, and ${variable} = ${shownValue(change.of.value)} is lost.`,
      ),
      history.link(
        "restore",
        restore,
        `restores ${variable} = ${shownValue(restore.of.value)} from disk`,
      ),
      history.harmLink(),
    ]),
    window:
      missed && trust
        ? windowOf(history, missed.read.step, trust.step)
        : {
            process: change.process,
            opens: change.step,
            closes: crash,
            text: `Memory and disk disagree from ${history.where(change.step)} (${stepName(change.step)}) until ${stop} (${stepName(crash)}).`,
          },
    conditions: conditions.filter((condition) => typeof condition === "string"),
  };
}
