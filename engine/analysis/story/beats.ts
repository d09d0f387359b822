import type { Frame, Read } from "../../core/trace";
import { listed } from "../../core/words";
import { explainCause } from "../cause/cause";
import type { Cause, CauseLink } from "../cause/types";
import { describeStep, isDisruptive, type EventKind } from "../trace/describe";
import { lockSpans } from "../trace/spans";
import { statusesAfter, stepAfterWait, type TracedRun } from "../trace/traced-run";
import {
  frameOf,
  lockName,
  placeOf,
  processName,
  shortName,
  shownValue,
  variableName,
  withoutModelLines,
} from "../trace/words";

/** One line of a story: something that a process does, and that the outcome depends on. */
export interface Beat {
  step: number;
  process: number;
  kind: "read" | "write" | "event" | "wait" | "trouble" | "harm";
  /** Without its subject. */
  text: string;
  /** Its function, with the file and line in a build from C. Empty if it happens in none. */
  place: string;
  /** Its line, where that is not the one of its step's access. */
  frame?: Frame | null;
  /** What it reads or writes, by the name that people see. */
  variable?: string;
  /** The same by the trace's name, which for an unused slot is its place in the array. */
  access?: string;
  /** The process whose store it reads, or that it signals or waits for. */
  peer?: { process: number; arrow: "from" | "to" };
}

/** Without a cause, so many of the last notable steps stand in for one. */
const LEAD_UP = 5;

export function accessBeat(
  run: TracedRun,
  step: number,
  of: Read,
  variable: string = variableName(of),
): Beat {
  const traced = run.trace.steps[step];
  const value = shownValue(of.value);
  const beat = { step, process: traced.process, place: placeOf(traced), variable, access: of.name };
  if (!("before" in of)) return { ...beat, kind: "read", text: `reads ${variable} = ${value}` };
  const change = of.before === of.value ? `${value} again` : value;
  return { ...beat, kind: "write", text: `sets ${variable} to ${change}` };
}

const TROUBLE: EventKind[] = ["error", "failed", "fault", "reset"];

/** What a step does that anyone would notice: errors, crashes, removed WAL, signals, waits for locks. */
export function notableBeats(run: TracedRun, step: number): Beat[] {
  const { trace } = run;
  const traced = trace.steps[step];
  const { process, messages } = traced;
  const place = trace.processes[process].role === "external" ? "" : placeOf(traced);
  const { events } = describeStep(run, step);
  const beat = (kind: Beat["kind"], text: string, peer?: Beat["peer"]): Beat => ({
    step,
    process,
    kind,
    text,
    place,
    peer,
  });
  const trouble = events.filter(({ kind }) => TROUBLE.includes(kind));
  const told = trouble.find(({ kind }) => kind === "error" || kind === "reset") ?? trouble.at(0);
  const opening = told?.kind === "reset" ? "The server goes down: " : "";
  return [
    ...events.flatMap(({ text }) => (text.startsWith("removes ") ? beat("event", text) : [])),
    ...(told ? [beat("trouble", opening + told.text.replace(/^raises an error/, "ERROR"))] : []),
    ...messages
      .filter((message) => isDisruptive(trace, traced, message))
      .map(({ to, text }) =>
        beat("event", `sends ${text} to ${processName(trace, to)}`, { process: to, arrow: "to" }),
      ),
    ...waitBeat(run, step, process),
  ];
}

/** None unless the process waits for a lock after that step. */
export function waitBeat({ trace }: TracedRun, step: number, process: number): Beat[] {
  const { state, awaits, blockedBy = [] } = statusesAfter(trace, step)[process] ?? {};
  if (state !== "blocked" || !awaits) return [];
  const next = stepAfterWait(trace, step);
  const holders = listed(blockedBy.map((holder) => trace.processes[holder].name));
  const text = `waits for ${lockName(awaits)}${holders && `, held by ${holders}`}`;
  const peer = blockedBy.length > 0 ? { process: blockedBy[0], arrow: "to" as const } : undefined;
  return [
    {
      step,
      process,
      kind: "wait",
      text,
      peer,
      place: next ? placeOf(next) : "",
      frame: next && frameOf(next),
    },
  ];
}

function linkBeats(run: TracedRun, link: CauseLink): Beat[] {
  const { step, process, brief, variable, role, text } = link;
  const traced = run.trace.steps[step];
  const place = placeOf(traced);
  if (role === "harm") return [];
  if (brief === "") {
    const noticed = notableBeats(run, step);
    const own = text.replace(/\.$/, "");
    if (role === "crash") return [{ step, process, kind: "trouble", text: own, place: "" }];
    return noticed.length > 0 ? noticed : [{ step, process, kind: "event", text: own, place }];
  }
  const verb = brief.split(" ")[0];
  const accesses: Read[] = verb === "reads" ? traced.reads : traced.writes;
  const field = (name: string | null): string | undefined => name?.split(".").at(-1);
  const of =
    accesses.findLast((access) => variableName(access) === variable) ??
    accesses.findLast((access) => field(variableName(access)) === field(variable));
  if (!of || !["reads", "sets", "stores", "restores"].includes(verb))
    return [{ step, process, kind: "event", text: brief.replace(/: \S+ -> /, " to "), place }];
  const beat = accessBeat(run, step, of, variable!);
  return [verb === "restores" ? { ...beat, text: brief } : beat];
}

/** A lock that guarded the window's first read and was let go too soon is usually the whole mistake. */
function earlyReleases({ trace }: TracedRun, { kind, window }: Cause): Beat[] {
  if (!window || kind !== "stale-read") return [];
  const { process, opens, closes } = window;
  return lockSpans(trace)
    .filter((span) => span.process === process && span.from <= opens)
    .filter(({ to }) => opens < to && to < closes)
    .map(({ to, lock }) => ({
      step: to,
      process,
      kind: "event",
      text: `releases ${shortName(lock)}`,
      place: "",
    }));
}

/** A read of what another process of the story stored points back at that process. */
export function withSources(beats: Beat[]): Beat[] {
  return beats.map((beat, n) => {
    const source = beats
      .slice(0, n)
      .findLast(({ kind, variable }) => kind === "write" && variable === beat.variable);
    if (beat.kind !== "read" || !source || source.process === beat.process) return beat;
    return { ...beat, peer: { process: source.process, arrow: "from" } };
  });
}

export function inOrder(beats: Beat[]): Beat[] {
  const distinct = new Map(beats.map((beat) => [`${beat.step} ${beat.text}`, beat]));
  // An error that is caught and thrown again is one error.
  return [...distinct.values()]
    .sort((a, b) => a.step - b.step)
    .filter(
      (beat, n, all) =>
        beat.kind !== "trouble" || all.findIndex(({ text }) => text === beat.text) === n,
    );
}

/** The steps of the cause of a run's first violation, which is the last beat. Empty if it has none. */
export function harmBeats(run: TracedRun): Beat[] {
  const cause = explainCause(run);
  const violation =
    run.violations.find(({ invariant, step }) => invariant === cause?.invariant && step !== null) ??
    run.violations.at(0);
  const step = violation?.step ?? run.trace.steps.length - 1;
  const traced = run.trace.steps[step];
  if (!violation || !traced) return [];
  const leadUp = cause
    ? [...cause.links.flatMap((link) => linkBeats(run, link)), ...earlyReleases(run, cause)]
    : run.trace.steps.flatMap((_, at) => (at < step ? notableBeats(run, at) : [])).slice(-LEAD_UP);
  const signals = notableBeats(run, step).filter(({ peer }) => peer);
  const text = `${violation.invariant}: ${withoutModelLines(violation.message)}`;
  const place = violation.invariant === "check" ? "" : placeOf(traced, "harm");
  return withSources([
    ...inOrder([...leadUp, ...signals]),
    { step, process: traced.process, kind: "harm", text, place },
  ]);
}
