import type { HoldPoint } from "../../core/program";
import type { HoldStep } from "../../scenario/scenario";

/** An injection point that the test needs and PostgreSQL does not have. */
export interface AddedPoint extends HoldPoint {
  /** The injection point's name. `name` is the C function. */
  point: string;
  /** The one process that it stops, as the scenario calls it. */
  who: string;
  slot: string | null;
  /** Whether signals wait while the process does, as they do under a debugger. */
  shielded: boolean;
}

/** Those of 18 that the model has. The first two came in minor releases of 17 too. */
const STOCK_POINTS: readonly string[] = [
  "checkpoint-before-old-wal-removal",
  "create-restart-point",
  "restartpoint-before-slot-invalidation",
  "logical-replication-slot-advance-segment",
  "promotion-after-wal-segment-cleanup",
  "slot-timeout-inval",
  "skip-log-running-xacts",
];

const LONGEST_NAME = 63;

function kebab(name: string): string {
  return name
    .replace("XLog", "Xlog")
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3-$2$4")
    .replace(/[^A-Za-z0-9]+/g, "-")
    .toLowerCase();
}

/** Turns holds into lists of injection points, at each of which the test stops the process. */
export class PointPlan {
  readonly added: AddedPoint[] = [];
  /** Injection points that the scenario itself names and stock source lacks. */
  readonly foreign = new Set<string>();
  private readonly lastStop = new Map<string, string>();

  routeOf(step: HoldStep, shielded: boolean): string[] {
    const who = step.who.name;
    const stops: [HoldPoint, string | null][] = step.points.slice(0, -1).map((at) => [at, null]);
    if (step.caller) stops.push([{ name: step.caller.name, after: false }, null]);
    for (let hit = 0; hit < step.hit; hit++) stops.push([step.points.at(-1)!, step.slot]);
    const key = `${step.node}/${who}`;
    return stops.flatMap(([at, slot]) => {
      const point = this.pointAt(at, who, slot, shielded, "");
      // A second stop at one point looks like the first, so the process stops in between too.
      const repeated = this.lastStop.get(key) === point && !at.name.includes("-");
      this.lastStop.set(key, point);
      return repeated ? [this.pointAt(at, who, slot, shielded, "-passed"), point] : [point];
    });
  }

  release(node: string, who: string): void {
    this.lastStop.delete(`${node}/${who}`);
  }

  noteNamed(point: string): void {
    if (!STOCK_POINTS.includes(point)) this.foreign.add(point);
  }

  private pointAt(
    { name, after }: HoldPoint,
    who: string,
    slot: string | null,
    shielded: boolean,
    suffix: string,
  ): string {
    if (name.includes("-")) {
      this.noteNamed(name);
      return name;
    }
    const words = kebab([who, after ? "after" : "before", name, ...(slot ? [slot] : [])].join("-"));
    const same = (other: AddedPoint): boolean =>
      other.name === name && other.after === after && other.who === who && other.slot === slot;
    const known = this.added.filter(same)[suffix ? 1 : 0];
    if (known) {
      known.shielded ||= shielded;
      return known.point;
    }
    let point = words + suffix;
    if (point.length > LONGEST_NAME || this.added.some((other) => other.point === point)) {
      point = `${words.slice(0, LONGEST_NAME - 4)}-${this.added.length}`;
    }
    this.added.push({ name, after, point, who, slot, shielded });
    return point;
  }
}
