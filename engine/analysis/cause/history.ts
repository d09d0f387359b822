import { isLsn } from "../../core/lsn";
import { groupBy } from "../../core/collections";
import type { Violation } from "../../core/result";
import type { Read, Trace, TraceStep, Write } from "../../core/trace";
import { capitalized } from "../../core/words";
import { statusesAfter } from "../trace/traced-run";
import { labelOf, placeOf, roleName, shownValue, variableName } from "../trace/words";
import type { CauseLink } from "./types";

export interface Access<Kind extends Read = Read> {
  step: number;
  process: number;
  of: Kind;
}

/** The reads that a process made itself, as opposed to an invariant that judged its step. */
export function ownReads(step: TraceStep): Read[] {
  return step.reads.filter((read) => !read.judging);
}

export function changed({ of }: Access<Write>): boolean {
  return of.before !== of.value;
}

/** A trace up to a violation, indexed for the questions that the search for its cause asks. */
export class History {
  readonly reads: Access[] = [];
  readonly writes: Access<Write>[] = [];
  /** For each step, the step at which its process began that statement or turn of its main loop. */
  readonly taskStart: number[] = [];
  readonly victim: number;
  /** The victim's node, which goes without saying. */
  readonly home: string;
  /** The violation was found once all stood still, so the victim only happened to move last. */
  readonly isAtRest: boolean;
  private readonly writesByAddress: Map<number, Access<Write>[]>;
  private readonly harmAddresses: Set<number>;
  private readonly harmLabels: Set<string>;

  constructor(
    readonly trace: Trace,
    readonly violation: Violation,
    readonly harm: number,
  ) {
    const starts = trace.processes.map(() => 0);
    const lastSteps = trace.processes.map(() => -1);
    for (let index = 0; index <= harm; index++) {
      const step = trace.steps[index];
      const { process, marks } = step;
      // It counts as runnable from when it is woken, so its own last step tells whether it was idle.
      const idle = statusesAfter(trace, lastSteps[process])[process]?.state === "idle";
      lastSteps[process] = index;
      if (idle || marks.some(({ kind }) => kind === "command")) starts[process] = index;
      this.taskStart.push(starts[process]);
      for (const of of ownReads(step)) this.reads.push({ step: index, process, of });
      for (const of of step.writes) this.writes.push({ step: index, process, of });
      if (marks.some(({ kind }) => kind === "reset"))
        trace.processes.forEach(({ node }, other) => {
          if (node === trace.processes[process].node) starts[other] = index + 1;
        });
    }
    this.writesByAddress = groupBy(this.writes, (write) => write.of.address);
    const { process, reads, writes, brokeAt } = trace.steps[harm];
    this.isAtRest =
      !brokeAt && statusesAfter(trace, harm).every(({ state }) => state !== "runnable");
    this.victim = process;
    this.home = trace.processes[process].node;
    this.harmAddresses = new Set([...reads, ...writes].map((access) => access.address));
    const named = [...violation.message.matchAll(/"([^"]+)"/g)].map((match) => match[1]);
    this.harmLabels = new Set(
      named.length > 0 ? named : [...reads, ...writes].flatMap(({ name }) => labelOf(name) ?? []),
    );
  }

  /** Stores to a variable after step `after` and before step `before`. */
  writesBetween(address: number, after: number, before: number): Access<Write>[] {
    const all = this.writesByAddress.get(address) ?? [];
    return all.filter(({ step }) => step > after && step < before);
  }

  lastChange(address: number, before: number): Access<Write> | undefined {
    return this.writesByAddress.get(address)?.findLast((w) => w.step < before && changed(w));
  }

  /** The changes to the victim's node that are still in force when the harm step starts. */
  standingChanges(): Access<Write>[] {
    return this.writes.filter(
      (write) =>
        write.of.storage !== "network" &&
        this.trace.processes[write.process].node === this.home &&
        this.lastChange(write.of.address, this.harm) === write,
    );
  }

  /** The first step at which a process fails in the task that it began at `start`. */
  failureInTask(process: number, start: number): number | null {
    for (let index = start; index <= this.harm; index++) {
      const step = this.trace.steps[index];
      if (step.process !== process) continue;
      if (this.taskStart[index] !== start) break;
      if (step.marks.some(({ kind }) => kind === "failed" || kind === "fault")) return index;
    }
    return null;
  }

  /** What a process has read in the task that `step` belongs to, up to that step. */
  readsInTask(step: number): Access[] {
    const { process } = this.trace.steps[step];
    const start = this.taskStart[step];
    return this.reads.filter((r) => r.process === process && r.step >= start && r.step <= step);
  }

  /** Whether the violation's message gives this value. `RS_INVAL_WAL_REMOVED` reads `wal_removed` there. */
  quotes(value: string): boolean {
    if (/^[A-Z]+(_[A-Z]+){3,}$/.test(value))
      return this.mentions(value.toLowerCase().split("_").slice(-2).join("_"));
    return /\d{2}|_/.test(value) && this.violation.message.split(/[^\w/]+/).includes(value);
  }

  mentions(identifier: string): boolean {
    return this.violation.message.replace(/\W/g, "_").includes(identifier);
  }

  /** Whether the violation is about the object that has this variable. */
  concerns(variable: string): boolean {
    return this.harmLabels.has(labelOf(variable) ?? "");
  }

  /** Whether the harm step, or an invariant that judged it, read this variable. */
  isJudged(address: number): boolean {
    return this.trace.steps[this.harm].reads.some((read) => read.address === address);
  }

  /** How much a variable, at this value, has to do with the harm: from 0 to 10. */
  relevance({ address, name, value }: Read): number {
    const label = labelOf(name);
    const { message } = this.violation;
    const concerned = this.concerns(name);
    return (
      (this.harmAddresses.has(address) && (label === null || concerned) ? 3 : 0) +
      (concerned ? 2 : 0) +
      (this.quotes(value) ? 3 : 0) +
      (isLsn(value) && /\b[0-9A-F]+\/[0-9A-F]+\b/.test(message) ? 2 : 0)
    );
  }

  /** A value that names the process that stored it is a claim, which that process must give up. */
  weight({ of, process }: Access<Write>): number {
    return this.relevance(of) + (this.trace.pids[Number(of.value)] === process ? 4 : 0);
  }

  /** The last step up to the harm, and after step `after`, that has a mark of one of these kinds. */
  lastMarked(kinds: string[], after = -1, before = this.harm + 1): number | null {
    for (let index = before - 1; index > after; index--)
      if (this.trace.steps[index].marks.some(({ kind }) => kinds.includes(kind))) return index;
    return null;
  }

  who(step: number): string {
    return roleName(this.trace, this.trace.steps[step].process, this.home);
  }

  where(step: number): string {
    return placeOf(this.trace.steps[step], step === this.harm ? "harm" : "access");
  }

  /** An array's entry has no name while it is unused, so it is given the one that it gets next. */
  named<Kind extends Read>(access: Access<Kind>): Access<Kind> {
    if (!/\[\d+\]/.test(access.of.name)) return access;
    const later = this.reads.find(
      ({ step, of }) => step >= access.step && of.address === access.of.address && labelOf(of.name),
    );
    return later ? { ...access, of: { ...access.of, name: later.of.name } } : access;
  }

  link(role: CauseLink["role"], access: Access, brief: string, remark = ""): CauseLink {
    const { step, process, of } = access;
    const text = capitalized(`${this.who(step)} ${brief} in ${this.where(step)}${remark}.`);
    return { role, step, process, text, brief, variable: variableName(of) };
  }

  readLink(role: CauseLink["role"], read: Access, remark = ""): CauseLink {
    return this.link(role, read, `reads ${equation(read.of)}`, remark);
  }

  writeLink(role: CauseLink["role"], write: Access<Write>, remark = ""): CauseLink {
    const { of } = write;
    const brief = `sets ${variableName(of)}: ${shownValue(of.before)} -> ${shownValue(of.value)}`;
    return this.link(role, write, brief, remark);
  }

  eventLink(role: CauseLink["role"], step: number, text: string): CauseLink {
    const { process } = this.trace.steps[step];
    return { role, step, process, text: capitalized(text), brief: "", variable: null };
  }

  failureLink(step: number, remark = ""): CauseLink {
    return this.eventLink(
      "failure",
      step,
      `${this.who(step)} fails in ${this.where(step)}${remark}.`,
    );
  }

  harmLink(): CauseLink {
    const { invariant, message } = this.violation;
    const text = `${this.who(this.harm)} breaks ${invariant} in ${this.where(this.harm)}: ${message}`;
    return this.eventLink("harm", this.harm, text.replace(/\.?$/, "."));
  }
}

export function fieldOf({ name }: Read): string {
  return name.split(".").at(-1)!;
}

export function isFlag({ value }: Read): boolean {
  return value === "true" || value === "false";
}

export function equation(of: Read): string {
  return `${variableName(of)} = ${shownValue(of.value)}`;
}

/** The item with the highest score; of equals, the last. */
export function best<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  let [found, highest]: [Item | undefined, number] = [undefined, -Infinity];
  for (const item of items) {
    const points = score(item);
    if (points >= highest) [found, highest] = [item, points];
  }
  return found;
}

export function inOrder(links: (CauseLink | undefined)[]): CauseLink[] {
  return links.filter((link) => link !== undefined).sort((a, b) => a.step - b.step);
}
