// Dynamic partial-order reduction with stored states. A state's future is the set of actions that can
// follow it. The search moves one process, and then another only if that one's share of the future has a
// rival of an action already tried here. The processes tried form a persistent set: whatever the rest can
// do alone commutes with their steps, and so has been met after them.
import { actions, futures, idOf, killers, ofProcess, rivals, setBytes } from "./actions";
import { Words } from "./lists";
import { depth } from "./path";

export const NOBODY = -1;
export const EVERYONE = -2;

/** The ids of the actions tried in the states on the path. */
export const tried = new Words();
export let triedLength: i32 = 0;

export function beginReduction(): void {
  triedLength = 0;
  futures.release();
}

export function enterFuture(): void {
  futures.reserve(depth + 1);
}

/** That of the present state. */
export function future(): usize {
  return futures.at(depth);
}

export function noteTried(footprint: i32): void {
  const id = idOf(footprint);
  tried.reserve(triedLength + 1);
  tried.set(triedLength++, id);
  futures.include(depth, id);
}

/** Whether the process's share of the future has a rival of the action. */
export function threatens(process: i32, action: i32): bool {
  const own = ofProcess.at(process);
  const ahead = future();
  const against = rivals.at(action);
  let threats: u64 = 0;
  for (let at: usize = 0; at < setBytes; at += 8)
    threats |= load<u64>(ahead + at) & load<u64>(against + at) & load<u64>(own + at);
  return threats !== 0;
}

/**
 * A word of the set of resets after which a blocked process starts afresh, and could do anything. A
 * reset that also ends the process that has moved first is no threat: it can as well follow that move.
 */
function revivers(process: i32, firstTried: i32, at: usize): u64 {
  const first = actions.at(tried.get(firstTried));
  const spared = first.blocked ? ~u64(0) : ~load<u64>(killers.at(first.process) + at);
  return load<u64>(killers.at(process) + at) & spared;
}

/** A process that has to be tried here too, after `members` from `start` to before `end`. */
export function nextMember(firstTried: i32, members: Words, start: i32, end: i32): i32 {
  const ahead = future();
  for (let index = firstTried; index < triedLength; index++) {
    const action = actions.at(tried.get(index));
    const against = rivals.at(tried.get(index));
    if (action.resets) return EVERYONE;
    for (let at: usize = 0; at < setBytes; at += 8) {
      let threats = load<u64>(against + at);
      if (action.blocked) threats |= revivers(action.process, firstTried, at);
      threats &= load<u64>(ahead + at);
      for (let member = start; threats !== 0 && member < end; member++)
        threats &= ~load<u64>(ofProcess.at(members.get(member)) + at);
      if (threats !== 0) return actions.at(8 * i32(at) + 63 - i32(clz(threats))).process;
    }
  }
  return NOBODY;
}

/** Hands the present state's future to the one before. */
export function leaveFuture(firstTried: i32): void {
  triedLength = firstTried;
  if (depth === 0) return;
  const own = future();
  const earlier = futures.at(depth - 1);
  for (let at: usize = 0; at < setBytes; at += 8) {
    store<u64>(earlier + at, load<u64>(earlier + at) | load<u64>(own + at));
    store<u64>(own + at, 0);
  }
}
