import { pointName } from "../../checker/run/holds";
import type { HoldPoint } from "../../core/program";
import type { Statement } from "../../scenario/scenario";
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

export function callsInjectionFunction({ calls }: Statement): boolean {
  return calls.some((call) => call.function.startsWith("injection_points_"));
}

/** The function boundary at which gdb can stop for this point, and what the user should know. */
export function locatePoint(
  binary: Binary,
  point: HoldPoint,
): { boundary: HoldPoint | null; note: string | null } {
  if (isInjectionPoint(point)) {
    const boundary = STAND_INS[point.name] ?? null;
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
