import { standInWords } from "./stand-ins";
import { parseLsn } from "../../core/lsn";
import type { LockUse } from "../../core/result";
import type { Frame, Read, Trace, TraceStep } from "../../core/trace";

/** As in the last two digits of a WAL file's name. */
export function segmentName(segment: number): string {
  return segment.toString(16).toUpperCase().padStart(2, "0");
}

export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, Math.max(0, length - 1))}…`;
}

export function stepName(step: number): string {
  return `step ${step + 1}`;
}

export function withoutStepNumbers(text: string): string {
  return text.replace(/ \(steps? \d[^)]*\)| at step \d+/g, "");
}

/** With its node only where another node has a process of that name. */
export function processName(trace: Trace, process: number): string {
  const { name, node } = trace.processes[process];
  const ambiguous = trace.processes.some((other) => other.name === name && other.node !== node);
  return ambiguous ? `${name} on ${node}` : name;
}

/** By its role, as mails name processes. The node is left out if it is `home`, or the only one. */
export function roleName(trace: Trace, process: number, home?: string): string {
  const { name, role, node, backendType } = trace.processes[process];
  const alone = trace.processes.every((other) => other.node === node);
  const where = alone || node === home ? "" : ` on ${node}`;
  if (role === "session") return `session ${name}${where}`;
  if (role === "external") return name;
  const kind = backendType === "startup" ? "startup process" : backendType;
  const owned = backendType === "walsender" && name !== backendType;
  return `the ${kind}${owned ? ` of ${name}` : ""}${where}`;
}

/** For narrow columns: `+patch` for a build that only adds that to the one before it. */
export function buildLabels(builds: string[]): string[] {
  return builds.map((build, n) => {
    const rest = n > 0 && build.startsWith(builds[n - 1]) ? build.slice(builds[n - 1].length) : "";
    return /^[+~]/.test(rest) ? rest : build;
  });
}

/** The innermost function of PostgreSQL. After a mere poll for interrupts, the one that goes on. */
export function functionName({ stack, reads, writes, points }: TraceStep): string {
  const own = reads.filter(({ judging }) => !judging);
  const polls =
    writes.length === 0 && own.length > 0 && own.every(({ name }) => isBookkeeping(name));
  const named = stack.findLast(
    (frame) => !frame.helper && !(polls && points.includes(`after ${frame.function}`)),
  );
  return (named ?? stack.at(-1))?.function ?? "";
}

/** The line to show for a step: the one that did harm, or else its access, unless that only polls. */
export function frameOf(step: TraceStep): Frame | null {
  const { brokeAt, stack, reads, writes } = step;
  const polls = writes.length === 0 && reads.every(({ name }) => isBookkeeping(name));
  const named = polls ? stack.findLast((frame) => frame.function === functionName(step)) : null;
  const frame = brokeAt ?? named ?? stack.at(-1) ?? null;
  // Where C has called the model, its reader wants that call.
  return (frame && !citation(frame) && stack.findLast(citation)) || frame;
}

/** `slot.c:1612`. Null for a line of the model, which a reader of PostgreSQL's source does not have. */
export function citation({ file, line }: Pick<Frame, "file" | "line">): string | null {
  return /^(src|contrib)\//.test(file) ? `${file.replace(/^.*\//, "")}:${line}` : null;
}

/** `KeepLogSeg()`, and in a build from C `KeepLogSeg() at xlog.c:8012`. */
export function placeOf(step: TraceStep, of: "access" | "harm" = "access"): string {
  const name = functionName(step);
  const frames = [...step.stack, ...(of === "harm" && step.brokeAt ? [step.brokeAt] : [])];
  const frame = frames.findLast((frame) => frame.function === name);
  const cited = frame && citation(frame);
  return `${name}()${cited ? ` at ${cited}` : ""}`;
}

/** A reader of a mail has the C source, and not the model's. */
export function withoutModelLines(message: string): string {
  return message
    .replace(/ \([\w/-]+\.ts:\d+\)/g, "()")
    .replace(/ \((?:[\w-]+\/)+([\w-]+\.[ch]:\d+)\)/g, "() at $1");
}

/** A process's own entry, with its PID and pending signals. It explains nothing about slots. */
export function isBookkeeping(variable: string): boolean {
  return variable.startsWith("allProcs[");
}

/** The name in `replication_slots["s"].dirty`, if the variable belongs to a labelled object. */
export function labelOf(variable: string): string | null {
  return /\["([^"]+)"\]/.exec(variable)?.[1] ?? null;
}

/** `s.restart_lsn` for `replication_slots["s"].data.restart_lsn`. */
export function shortName(variable: string): string {
  return variable
    .replace(/[\w.]+\["([^"]+)"\](\.(data|state)(?=\.))?/, "$1")
    .replace(/\bXLogCtl\./, "");
}

export function variableName({ name, storage }: Read): string {
  return standInWords(name) ?? `${shortName(name)}${storage === "durable" ? " on disk" : ""}`;
}

export function shownValue(value: string): string {
  if (value === "") return '""';
  return parseLsn(value) === 0n ? "unset" : value;
}

export function lockName({ lock, mode }: LockUse): string {
  return `${shortName(lock)} (${mode})`;
}

/** `ReplicationSlotIO` for `LWLock:ReplicationSlotIO`. */
export function waitEventName(event: string | null): string {
  return event?.replace(/^\w+:/, "") ?? "";
}
