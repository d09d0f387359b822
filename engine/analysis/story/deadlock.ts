import type { Violation } from "../../core/result";
import type { Frame } from "../../core/trace";
import { listed } from "../../core/words";
import type { Cause } from "../cause/types";
import { waitSpans } from "../trace/spans";
import { statusesAfter, type TracedRun } from "../trace/traced-run";
import { citation, lockName, placeOf } from "../trace/words";
import { inOrder, notableBeats, waitBeat, type Beat } from "./beats";

/** A process that never moves again has no next step, so only the message says where it stands. */
function siteOf(
  { name, node }: { name: string; node: string },
  { message }: Violation,
): Frame | null {
  const clause = message
    .split("; ")
    .find((text) => [name, `${name} on ${node}`].includes(text.split(" waits ")[0]));
  const [, within, file, line] = / in (\w+) \(([^\s:]+):(\d+)\)/.exec(clause ?? "") ?? [];
  return within ? { function: within, file, line: Number(line) } : null;
}

/** Each member of the ring takes a lock, and then waits for that of the next. */
export function deadlockBeats(run: TracedRun, { links }: Cause, violation: Violation): Beat[] {
  const { trace } = run;
  const harm = violation.step!;
  const statuses = statusesAfter(trace, harm);
  const nameOf = (process: number): string => trace.processes[process].name;
  const members = links.filter(({ role }) => role === "change");
  const takes = members.map(({ step, process }): Beat => {
    const wanted = members.map((member) => statuses[member.process].awaits?.lock);
    const lock = statuses[process].holds.find((held) => wanted.includes(held.lock))!;
    const place = placeOf(trace.steps[step]);
    return { step, process, kind: "event", text: `takes ${lockName(lock)}`, place };
  });
  const waits = members.flatMap(({ process }) => {
    // It may have asked for a free lock, which another process then took first.
    const span = waitSpans(trace).findLast((wait) => wait.process === process && wait.from <= harm);
    const frame = siteOf(trace.processes[process], violation);
    const place = frame ? [`${frame.function}()`, citation(frame) ?? []].flat().join(" at ") : "";
    return waitBeat(run, span?.from ?? harm, process).map((beat) => ({ ...beat, frame, place }));
  });
  const failures = links.flatMap(({ role, step }) =>
    role === "failure" ? notableBeats(run, step).filter(({ kind }) => kind === "trouble") : [],
  );
  const ring = members.map(({ process }) => {
    const others = statuses[process].blockedBy.map((other) =>
      other === process ? "itself" : nameOf(other),
    );
    return `${nameOf(process)} waits for ${listed(others)}`;
  });
  const text = `${violation.invariant}: ${listed(ring)}.`;
  return [
    ...inOrder([...takes, ...failures, ...waits]),
    { step: harm, process: trace.steps[harm].process, kind: "harm", text, place: "" },
  ];
}
