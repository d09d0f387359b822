// States that the search has left, but that lead back to one on its path. As in Tarjan's algorithm,
// they are finished together with the first state of their strongly connected component.
import { Records } from "./lists";
import { PairMap } from "./pair-map";

@unmanaged
export class Member {
  high: i32;
  low: i32;
  visit: i32;
}

const members = new Records<Member>();
export let openCount: i32 = 0;
/** One more than where a state stands among the members, or stood. */
const indexes = new PairMap();

export function forgetCycles(): void {
  openCount = 0;
  indexes.clear();
}

export function addOpen(high: i32, low: i32, visit: i32): void {
  members.reserve(openCount + 1);
  const member = members.at(openCount++);
  member.high = high;
  member.low = low;
  member.visit = visit;
  indexes.set(high, low, openCount);
}

/** -1 if the state is not among them. */
export function visitOfOpen(high: i32, low: i32): i32 {
  if (openCount === 0) return -1;
  const index = indexes.get(high, low) - 1;
  if (index < 0 || index >= openCount) return -1;
  const member = members.at(index);
  return member.high === high && member.low === low ? member.visit : -1;
}

/** Removes and returns the last member, if it was entered after the given visit. */
export function closeAfter(visit: i32): Member | null {
  if (openCount === 0 || members.at(openCount - 1).visit < visit) return null;
  if (--openCount === 0) indexes.clear();
  return members.at(openCount);
}
