import { pointName } from "../../checker/run/holds";
import type { HoldPoint } from "../../core/program";
import type { HoldStep, Statement } from "../../scenario/scenario";
import type { Installation } from "../host/installation";
import type { Binary } from "./binary";

/** Where upstream's injection points stand, for a server that was built without them. */
const STAND_INS: Record<string, HoldPoint> = {
  "checkpoint-before-old-wal-removal": { name: "KeepLogSeg", after: false },
  "create-restart-point": { name: "CheckPointGuts", after: true },
  "restartpoint-before-slot-invalidation": {
    name: "InvalidateObsoleteReplicationSlots",
    after: false,
  },
};

export function isInjectionPoint({ name }: HoldPoint): boolean {
  return name.includes("-");
}

export function callsInjectionFunction({ text }: Statement): boolean {
  return /\binjection_points/i.test(text);
}

/** Whether the server's own injection point can do the work. It knows no hits, callers or slots. */
export function usesOwnPoint({ injectionPoints }: Installation, step: HoldStep): boolean {
  const { points, hit, caller, slot } = step;
  const narrowed = points.length !== 1 || hit !== 1 || caller !== null || slot !== null;
  return injectionPoints && !narrowed && isInjectionPoint(points[0]);
}

/** Why this server cannot be stopped as the step asks; null if it can. */
export function obstacleTo(
  lab: { installation: Installation; binary: Binary },
  step: HoldStep,
): string | null {
  if (usesOwnPoint(lab.installation, step)) return null;
  const caller = step.caller ? [{ name: step.caller.name, after: false }] : [];
  const located = [...step.points, ...caller].map((point) => locatePoint(lab.binary, point));
  return located.find(({ boundary }) => boundary === null)?.note ?? null;
}

/** The function boundary at which gdb can stop for this point, and what the user should know. */
export function locatePoint(
  binary: Binary,
  point: HoldPoint,
): { boundary: HoldPoint | null; note: string | null } {
  if (isInjectionPoint(point)) {
    const boundary = STAND_INS[point.name] ?? null;
    if (boundary && binary.entriesOf(boundary.name).length === 0)
      return locatePoint(binary, boundary);
    const note = boundary
      ? `held by gdb at the nearest function boundary (${pointName(boundary)}) in place of the injection point`
      : `${point.name} is an injection point: it takes a server with the injection_points ` +
        "module, and a hold with no other point, hit, caller or slot";
    return { boundary, note };
  }
  if (binary.entriesOf(point.name).length > 0) return { boundary: point, note: null };
  const note = binary.stripped
    ? `${point.name} has no symbol in this stripped server; install its debug symbols`
    : `${point.name} is inlined in this server, or not part of it; hold at a function that it ` +
      "calls, or build with -O0";
  return { boundary: null, note };
}

/**
 * Whether a process on its way through `callers`, outermost first, really calls the function.
 * Those that the binary lacks were inlined, so the call stands in the nearest one that it has.
 */
export function canHoldIn(binary: Binary, point: HoldPoint, callers: string[]): boolean {
  if (isInjectionPoint(point)) return false;
  const actual = binary.callersOf(point.name);
  if (actual.size === 0) return binary.entriesOf(point.name).length > 0 && callers.length <= 1;
  return callers.slice(-3).some((caller) => actual.has(caller));
}
