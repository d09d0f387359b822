import type { Budget } from "./budget";
import { RandomWalker } from "./random-walk";
import type { Space } from "./space";
import { ascend, type Witness } from "./witness";

export interface Fallback {
  witness: Witness | null;
  /** The highest number of preemptions whose schedules were all searched. */
  clearUpTo: number;
  seed: number;
  walks: number;
}

/** What can still be said when the full search has hit a limit. */
export function fallBack(space: Space, budget: Budget, seed: number): Fallback {
  const { maxSeconds, maxStates } = budget.limits;
  const extraSeconds = Math.min(maxSeconds / 10, Math.max(1, budget.seconds));
  const { finding, clearUpTo } = ascend(space, budget, {
    wanted: () => true,
    untilSeconds: budget.seconds + extraSeconds,
  });
  const outcome = { witness: null, clearUpTo, seed, walks: 0 };
  if (finding)
    return { ...outcome, witness: { ...finding, clearUpTo, preemptions: clearUpTo + 1 } };

  // Unmerged steps make a seed mean the same whatever has been learnt so far.
  space.m.stopsOf = null;
  const walker = new RandomWalker(space, seed);
  const [last, until] = [space.transitions + maxStates, budget.seconds + extraSeconds];
  let found;
  while (!found && space.transitions < last && budget.seconds < until) {
    found = walker.walk(last - space.transitions).at(0);
    budget.report("searching", 0, space.transitions);
  }
  const witness = found ? { ...found, clearUpTo, preemptions: null } : null;
  return { ...outcome, witness, walks: walker.walks };
}
