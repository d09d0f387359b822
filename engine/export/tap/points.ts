import { refuse } from "../../core/diagnostics";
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

/** A place on a process's way, and the injection point that stands there. */
export interface Stop {
  place: HoldPoint;
  point: string;
}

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

  /** `last` is the point at which the process stands now. */
  stopsOf(step: HoldStep, shielded: boolean, last: string | undefined): Stop[] {
    const who = step.who.name;
    const places: [HoldPoint, string | null][] = step.points.slice(0, -1).map((at) => [at, null]);
    if (step.caller) places.push([{ name: step.caller.name, after: false }, null]);
    for (let hit = 0; hit < step.hit; hit++) places.push([step.points.at(-1)!, step.slot]);
    return places.flatMap(([place, slot]): Stop[] => {
      const point = this.pointAt(place, who, slot, shielded, "");
      const repeated = last === point;
      last = point;
      if (point === place.name && (repeated || slot !== null))
        refuse(
          step.range,
          `${point} can tell neither its hits nor slots apart; hold at a function`,
        );
      if (!repeated) return [{ place, point }];
      // A second stop at one point looks like the first, so the process stops in between too.
      return [this.pointAt(place, who, slot, shielded, "-passed"), point].map((each) => ({
        place,
        point: each,
      }));
    });
  }

  private pointAt(
    { name, after }: HoldPoint,
    who: string,
    slot: string | null,
    shielded: boolean,
    suffix: string,
  ): string {
    if (name.includes("-")) return name;
    // Another test may have put a point of the other kind at the same place of the tree.
    const kind = shielded ? "shielded" : null;
    const words = kebab(
      [who, kind, after ? "after" : "before", name, slot].filter(Boolean).join("-"),
    );
    const same = (other: AddedPoint): boolean =>
      other.name === name &&
      other.after === after &&
      other.who === who &&
      other.slot === slot &&
      other.shielded === shielded;
    const known = this.added.filter(same)[suffix ? 1 : 0];
    if (known) return known.point;
    let point = words + suffix;
    if (point.length > LONGEST_NAME || this.added.some((other) => other.point === point)) {
      point = `${words.slice(0, LONGEST_NAME - 4)}-${this.added.length}`;
    }
    this.added.push({ name, after, point, who, slot, shielded });
    return point;
  }
}
