import type { HoldPoint } from "../../core/program";
import type { FunctionRole, Trace, TraceStep } from "../../core/trace";

/** Whether a server can be held at this boundary, reached through `callers`, outermost first. */
export type CanHold = (point: HoldPoint, callers: string[]) => boolean;

/** A server calls a landmark where the model does. A hold at any other function names its caller. */
export function isLandmark(role: FunctionRole | undefined): boolean {
  return role === "kept" || role === "inlined";
}

export function mayBeInlined(role: FunctionRole | undefined): boolean {
  return role !== "kept" && role !== "reader";
}

/** A function's entry or return, as one process passed it. */
export interface Boundary extends HoldPoint {
  /** The trace step after whose access it comes. */
  step: number;
  callers: string[];
  role: FunctionRole | undefined;
  holdable: boolean;
}

export function boundariesOf(
  trace: Trace,
  process: number,
  steps: number[],
  canHold: CanHold,
): Boundary[] {
  return steps.flatMap((step) => {
    if (trace.steps[step].process !== process) return [];
    const stack = trace.steps[step].stack.map((frame) => frame.function);
    return trace.steps[step].points.map((text): Boundary => {
      const after = text.startsWith("after ");
      const point = { name: after ? text.slice("after ".length) : text, after };
      if (after && stack.includes(point.name)) stack.length = stack.lastIndexOf(point.name);
      const callers = [...stack];
      if (!after) stack.push(point.name);
      return {
        ...point,
        step,
        callers,
        role: trace.functions?.[point.name],
        holdable: canHold(point, callers),
      };
    });
  });
}

export interface Route {
  at: string[];
  hit: number;
}

function textOf({ name, after }: HoldPoint): string {
  return after ? `after ${name}` : name;
}

/** The points that take a process, which has passed the boundaries before `from`, to `target`. */
export function routeTo(boundaries: Boundary[], from: number, target: number): Route {
  const texts = boundaries.slice(0, target + 1).map(textOf);
  const text = texts[target];
  const vague = !isLandmark(boundaries[target].role);
  if (!vague && texts.indexOf(text, from) === target) return { at: [text], hit: 1 };

  const landmarks = boundaries
    .slice(from, target)
    .filter(({ holdable, role }) => holdable && isLandmark(role))
    .reverse();
  const after = (anchor: Boundary): number => texts.indexOf(textOf(anchor), from) + 1;
  const anchors = landmarks.filter((anchor) => texts.indexOf(text, after(anchor)) === target);
  const encloses = (anchor: Boundary): boolean =>
    !anchor.after && boundaries[target].callers.includes(anchor.name);
  const kept = anchors.filter(({ role }) => !mayBeInlined(role));
  const anchor =
    kept.find(encloses) ?? kept.findLast((each) => !each.after) ?? kept.at(0) ?? anchors.at(0);
  if (anchor) return { at: [textOf(anchor), text], hit: 1 };
  const hitsFrom = (start: number): number =>
    texts.slice(start).filter((other) => other === text).length;
  // A server may call it elsewhere too, so its hits count from the nearest landmark around it.
  const around = landmarks.filter(encloses);
  const start = vague && (around.find(({ role }) => !mayBeInlined(role)) ?? around.at(0));
  if (start) return { at: [textOf(start), text], hit: hitsFrom(after(start)) };
  return { at: [text], hit: hitsFrom(from) };
}

function changed({ writes }: TraceStep): number[] {
  return writes.map(({ address }) => address);
}

function touched({ reads, writes }: TraceStep): number[] {
  return [...reads, ...writes].map(({ address }) => address);
}

/** How many of `moved` would see or leave something else if they changed places with `passed`. */
export function conflicts(moved: TraceStep[], passed: TraceStep[]): number {
  const [written, used] = [new Set(passed.flatMap(changed)), new Set(passed.flatMap(touched))];
  return moved.filter(
    (step) =>
      touched(step).some((address) => written.has(address)) ||
      changed(step).some((address) => used.has(address)),
  ).length;
}

/** Whether the locks that the step's process has after it would keep any of `passed` waiting. */
export function blocksOthers(trace: Trace, step: TraceStep, passed: TraceStep[]): boolean {
  const wanted = passed.flatMap(({ locks }) => locks).filter(({ action }) => action === "acquire");
  return trace.processStates[step.processes][step.process].holds.some((held) =>
    wanted.some(
      ({ lock, node, mode }) =>
        lock === held.lock && node === held.node && [mode, held.mode].includes("exclusive"),
    ),
  );
}
