// In a search without reductions, most moves are blocked or lead to a finished state. Looking them all
// up together lets the processor wait for the table's memory once, and not once for each.
import { OPTIONAL } from "./flags";
import { markFinished } from "./host";
import { Records, Words } from "./lists";
import { high, low } from "./path";
import { countTransitions } from "./progress";
import { knownStep } from "./steps";

@unmanaged
class Successor {
  high: i32;
  low: i32;
  /** Where its process stands among the members. The host inverts it if the state is finished. */
  member: i32;
}

const successors = new Records<Successor>();
const DROPPED = -1;

/** Whether the last `dropNeedless` dropped a move that leads to a finished state. */
export let metFinished: bool = false;

/** Of `members` from `start` to before `end`, keeps those that have to be tried. Returns their end. */
export function dropNeedless(members: Words, start: i32, end: i32): i32 {
  successors.reserve(end - start);
  let count = 0;
  let movable = start;
  for (let index = start; index < end; index++) {
    const process = members.get(index);
    const step = knownStep(process, 0);
    if (step && step.choices === 0) continue;
    if (step && step.choices === 1 && !(step.flags & OPTIONAL)) {
      const successor = successors.at(count++);
      successor.high = high + step.high;
      successor.low = low + step.low;
      successor.member = movable;
    }
    members.set(movable++, process);
  }
  markFinished(successors.start, count);
  for (let index = 0; index < count; index++) {
    const member = successors.at(index).member;
    if (member < 0) members.set(~member, DROPPED);
  }
  let kept = start;
  for (let index = start; index < movable; index++)
    if (members.get(index) !== DROPPED) members.set(kept++, members.get(index));
  countTransitions(movable - kept);
  metFinished = kept < movable;
  return kept;
}
