import { InputError } from "../../core/diagnostics";
import type { Candidate } from "./candidate";

type Cut = (candidate: Candidate) => Candidate;
type List = "faults" | "after" | "before" | "settings" | "lanes";

/** Whole parts come first. Then later indexes do, so that each cut fits once those before it are made. */
function cutsOf(start: Candidate): Cut[] {
  const backwards = (items: unknown[]): number[] => [...items.keys()].reverse();
  const all =
    (list: List): Cut =>
    (candidate) => ({ ...candidate, [list]: [] });
  const each = (list: List): Cut[] =>
    backwards(start[list]).map((index) => (candidate) => ({
      ...candidate,
      [list]: candidate[list].toSpliced(index, 1),
    }));
  const inLanes = start.lanes.flatMap(({ name, steps }) =>
    backwards(steps.length > 1 ? steps : []).map((index): Cut => (candidate) => ({
      ...candidate,
      lanes: candidate.lanes
        .map((lane) =>
          lane.name === name ? { ...lane, steps: lane.steps.toSpliced(index, 1) } : lane,
        )
        .filter((lane) => lane.steps.length > 0),
    })),
  );
  return [
    all("after"),
    ...each("faults"),
    ...each("lanes"),
    ...each("after"),
    ...inLanes,
    ...each("before"),
    ...each("settings"),
    ...(start.nodes.standby ? [withoutStandby] : []),
  ];
}

function withoutStandby(candidate: Candidate): Candidate {
  const nodes = Object.entries(candidate.nodes).filter(([name]) => name !== "standby");
  const settings = candidate.settings.filter(({ node }) => node !== "standby");
  return { ...candidate, nodes: Object.fromEntries(nodes), settings };
}

/**
 * Takes steps, lanes, faults and settings away until the failure needs each that is left, or the time
 * is up. `until` is a reading of `performance.now()`.
 */
export async function shrink(
  start: Candidate,
  stillFails: (candidate: Candidate) => Promise<boolean>,
  until: number = Infinity,
): Promise<Candidate> {
  const tried = new Set([JSON.stringify(start)]);
  const keepsLanes = start.lanes.length > 0 && !start.inTurn;
  let [smallest, before]: [Candidate, Candidate | null] = [start, null];
  while (smallest !== before) {
    before = smallest;
    for (const cut of cutsOf(smallest)) {
      const smaller = cut(smallest);
      const key = JSON.stringify(smaller);
      if (tried.has(key) || (keepsLanes && smaller.lanes.length === 0)) continue;
      if (performance.now() > until) return smallest;
      tried.add(key);
      try {
        if (await stillFails(smaller)) smallest = smaller;
      } catch (error) {
        // A cut can leave a step that refers to nothing, such as an ack without its connect.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }
  return smallest;
}
