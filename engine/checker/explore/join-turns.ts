import type { Breach, Finding } from "./findings";
import { follow, turnsOf, type Turn } from "./follow";
import type { Space } from "./space";

/** A changed order may leave a process polling. */
const mostTransitions = 5000;

/** The two ways to join a turn with its process's next: that one early, or this one late. */
function joinings(turns: Turn[], at: number): Turn[][] {
  const next = turns.findIndex(({ process }, i) => i > at && process === turns[at].process);
  const without = turns.toSpliced(at, 1);
  if (next < 0) return [without, turns.with(at, { ...turns[at], steps: null })];
  return [
    turns.toSpliced(next, 1).toSpliced(at + 1, 0, turns[next]),
    without.toSpliced(next - 1, 0, turns[at]),
  ];
}

/**
 * The same breach with fewer switches between processes. A depth-first search switches for no reason,
 * and each place where it did multiplies the search for the fewest preemptions.
 */
export function joinTurns(
  space: Space,
  found: Finding,
  wanted: (breach: Breach) => boolean,
  hasTime: () => boolean,
): Finding {
  const toEnd = { process: space.script, choice: 0, steps: 1 };
  function outcomeOf(turns: Turn[]): Finding | undefined {
    let outcome: Finding | undefined;
    follow(space, [...turns, toEnd], () => {
      if (space.breaches.some(wanted)) outcome = space.findings().find(wanted);
      return !outcome && space.depth <= mostTransitions;
    });
    return outcome;
  }
  space.learner?.mergeSteps();
  let turns = turnsOf(space, found.schedules);
  for (let before = Infinity; turns.length < before;) {
    before = turns.length;
    for (let at = turns.length - 1; at >= 0 && hasTime(); at = Math.min(at, turns.length) - 1) {
      if (turns[at].process === space.script) continue;
      for (const joined of joinings(turns, at)) {
        const outcome = outcomeOf(joined);
        if (!outcome || turnsOf(space, outcome.schedules).length >= turns.length) continue;
        [found, turns] = [outcome, turnsOf(space, outcome.schedules)];
        break;
      }
    }
  }
  return found;
}
