import { groupBy, memoize } from "../../core/collections";
import type { Mark, Message, Trace, TraceStep, Write } from "../../core/trace";
import { listed } from "../../core/words";
import { lostInCrash, nodeChanges } from "./node-changes";
import { describeWait } from "./spans";
import { nextOwnSteps, statusesAfter, type TracedRun } from "./traced-run";
import { functionName, lockName, processName, shortName, shownValue, variableName } from "./words";

/** How much of a trace is shown. Each level includes those before it. */
export const Detail = { outline: 0, key: 1, changes: 2, all: 3 } as const;
export type Detail = (typeof Detail)[keyof typeof Detail];

export type EventKind =
  | Mark["kind"]
  | "violation"
  | "warning"
  | "error"
  | "log"
  | "wait"
  | "preempted"
  | "message"
  | "server"
  | "disk"
  | "write"
  | "lock"
  | "read"
  | "cause";

export interface StepEvent {
  kind: EventKind;
  /** Without its subject, which is the step's process. Plain ASCII apart from users' own text. */
  text: string;
  detail: Detail;
}

/**
 * A step runs on from its access through code that needs no step, so its function is where these
 * happen, but not necessarily where it logs, stops or starts a statement.
 */
export function happensInFunction({ kind }: StepEvent): boolean {
  return ["cause", "violation", "server", "disk", "write", "lock", "read", "fault"].includes(kind);
}

export interface StepDescription {
  function: string;
  /** The most telling first. */
  events: StepEvent[];
  /** The least detail at which the step is shown. */
  detail: Detail;
}

const MARK_DETAIL: Record<Mark["kind"], Detail> = {
  command: Detail.outline,
  held: Detail.outline,
  failed: Detail.outline,
  fault: Detail.outline,
  reset: Detail.outline,
  released: Detail.key,
  exit: Detail.key,
  note: Detail.key,
  result: Detail.changes,
};

const ERROR_LEVELS = new Set(["WARNING", "ERROR", "FATAL", "PANIC"]);

interface Report {
  step: number | null;
  event: StepEvent;
}

const reportsByStep = memoize((run: TracedRun): Map<number | null, Report[]> => {
  const report = (step: number | null, kind: EventKind, text: string, detail: Detail): Report => ({
    step,
    event: { kind, text, detail },
  });
  const reports = [
    ...run.violations.map((v) =>
      report(v.step, "violation", `${v.invariant}: ${v.message}`, Detail.outline),
    ),
    ...run.warnings.map((w) => report(w.step, "warning", w.message, Detail.key)),
    ...run.log.map(({ step, level, message }) =>
      report(
        step,
        ERROR_LEVELS.has(level) ? "error" : "log",
        `${level}: ${message}`,
        ERROR_LEVELS.has(level) ? Detail.outline : level === "DEBUG1" ? Detail.changes : Detail.key,
      ),
    ),
  ];
  return groupBy(reports, ({ step }) => step);
});

function describeWrite(write: Write): string {
  return `${variableName(write)}: ${shownValue(write.before)} -> ${shownValue(write.value)}`;
}

/** The fields that decide which WAL and rows a server keeps, and whether a slot can be used. */
const DECISIVE =
  /\.(restart_lsn|invalidated|replicationSlotMinLSN|RedoRecPtr|replication_slot_catalog_xmin)$/;

function writeEvents(step: TraceStep): StepEvent[] {
  return step.writes.map((write): StepEvent => {
    const kind = write.storage === "durable" ? "disk" : "write";
    if (write.before === write.value) {
      const text = `${variableName(write)} stays ${shownValue(write.value)}`;
      return { kind, text, detail: Detail.all };
    }
    const detail = DECISIVE.test(write.name) ? Detail.key : Detail.changes;
    return { kind, text: describeWrite(write), detail };
  });
}

/** Where a process that stops after this step will go on. */
export function pausePoint(run: TracedRun, index: number): string {
  const { steps, functions } = run.trace;
  const next = steps[nextOwnSteps(run.trace)[index]];
  const points = steps[index].points.filter(
    (point) => functions?.[point.replace("after ", "")] !== "helper",
  );
  const entered = points.findLast((point) => !point.startsWith("after "));
  if (entered && (!next || next.stack.some((frame) => frame.function === entered)))
    return `before ${entered}`;
  const last = points.at(-1);
  return last?.startsWith("after ") ? last : `in ${functionName(next ?? steps[index])}`;
}

function pauseEvents(run: TracedRun, index: number): StepEvent[] {
  const step = run.trace.steps[index];
  const status = statusesAfter(run.trace, index)[step.process];
  if (status?.state === "blocked")
    return [
      {
        kind: "wait",
        text: describeWait(run.trace, status),
        detail: status.awaits ? Detail.outline : Detail.key,
      },
    ];
  if (step.preempted && status?.state !== "held")
    return [
      { kind: "preempted", text: `preempted ${pausePoint(run, index)}`, detail: Detail.outline },
    ];
  return [];
}

function markText(run: TracedRun, index: number, { kind, text }: Mark): string {
  if (kind === "held") return `held ${text.startsWith("after ") ? text : `at ${text || "once"}`}`;
  if (kind === "fault") return `injected fault: ${text}`;
  if (kind === "failed") return `raises an error: ${text}`;
  if (kind === "result") return text === "done" ? "statement ends" : `returns ${text}`;
  if (kind !== "reset") return text;
  const lost = lostInCrash(run.trace, index);
  return lost.length > 0 ? `shared memory is lost, and with it ${listed(lost)}` : text;
}

function markEvents(run: TracedRun, index: number, reports: StepEvent[]): StepEvent[] {
  const logged = ({ kind, text }: Mark): boolean =>
    kind === "failed" && reports.some((report) => report.text.endsWith(text));
  return run.trace.steps[index].marks
    .filter((mark) => !logged(mark))
    .map((mark) => ({
      kind: mark.kind,
      text: markText(run, index, mark),
      detail: MARK_DETAIL[mark.kind],
    }));
}

/** The signals that end what their receiver is doing. The others only make it look around. */
const DISRUPTIVE = /SIGTERM|SIGINT|CONFLICT/i;

/** One server process stopping another, as opposed to a reload or an orderly shutdown. */
export function isDisruptive(
  trace: Trace,
  { process }: TraceStep,
  { kind, text }: Message,
): boolean {
  const { role, backendType } = trace.processes[process];
  const routine = role === "external" || backendType === "postmaster";
  return kind === "signal" && !routine && DISRUPTIVE.test(text);
}

function messageEvent(trace: Trace, step: TraceStep, message: Message): StepEvent {
  const { kind, text, to } = message;
  const crosses = trace.processes[to].node !== trace.processes[step.process].node;
  const notable = kind === "signal" || (crosses && kind !== "wakeup");
  const usual = notable ? Detail.key : Detail.changes;
  return {
    kind: "message",
    text: `${kind === "signal" || kind === "wal" ? text : `${kind}: ${text}`} -> ${processName(trace, to)}`,
    detail: isDisruptive(trace, step, message) ? Detail.outline : usual,
  };
}

function describe(run: TracedRun, index: number): StepDescription {
  const { trace } = run;
  const step = trace.steps[index];
  const reports = (reportsByStep(run).get(index) ?? []).map(({ event }) => event);
  const marks = markEvents(run, index, reports);
  const opening = ({ kind }: StepEvent): boolean => kind === "command" || kind === "released";
  const events: StepEvent[] = [
    ...marks.filter(opening),
    ...reports.filter(({ kind }) => kind === "violation"),
    ...nodeChanges(trace, index).map((text): StepEvent => ({
      kind: "server",
      text,
      detail: text.startsWith("slot") ? Detail.key : Detail.outline,
    })),
    ...writeEvents(step),
    ...reports.filter(({ kind }) => kind !== "violation"),
    ...marks.filter((mark) => !opening(mark)),
    ...step.messages.map((message) => messageEvent(trace, step, message)),
    ...pauseEvents(run, index),
    ...step.locks.map((event): StepEvent => ({
      kind: "lock",
      text:
        event.action === "acquire"
          ? `takes ${lockName(event)}`
          : `releases ${shortName(event.lock)}`,
      detail: Detail.all,
    })),
    ...step.reads
      .filter((read) => !read.judging)
      .map((read): StepEvent => ({
        kind: "read",
        text: `reads ${variableName(read)} = ${shownValue(read.value)}`,
        detail: Detail.all,
      })),
  ].sort((a, b) => a.detail - b.detail);
  return { function: functionName(step), events, detail: events[0]?.detail ?? Detail.all };
}

const descriptions = memoize((run: TracedRun): StepDescription[] =>
  run.trace.steps.map((_, index) => describe(run, index)),
);

/** A step in words: its function, and what it did. */
export function describeStep(run: TracedRun, step: number): StepDescription {
  return descriptions(run)[step];
}
