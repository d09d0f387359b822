// Guesses which process to move first so that few others have to follow, from which places have
// threatened which before. A poor guess costs states and nothing else.
import { actions } from "./actions";
import { AWAITS_FAULT } from "./flags";
import { Habit } from "./habits";
import { Words } from "./lists";
import { canMove } from "./path";
import { threatens, tried, triedLength } from "./reduction";
import { actors, poseOf } from "./state";

// A guess is one more than its seed, and whether no other process is expected to follow.
const SEED_BITS = 0xffff;
const ALONE = 0x10000;
/** Marks a guess that was taken over from an earlier state. */
const REUSED = 0x20000;

const THREAT_BITS = 18;
/** A seed that others have to follow is weighed again after so many uses, in case a better one has turned up. */
const USES_PER_WEIGHING = 8;
/** A threat is expected until it has failed to come so many times. */
const MEMORY_OF_THREATS: u8 = 4;

/** A byte for each pair of places. */
const threats = new Words();
/** The processes that have been seen to move, in rising order. */
const movers = new Words();
let moverCount: i32 = 0;
const members = new Words();
let reuses: u32 = 0;

export function prepareSeeds(): void {
  threats.reserve(1 << (THREAT_BITS - 2));
}

export function addMover(process: i32): void {
  if (movers.includes(process, 0, moverCount)) return;
  let at = moverCount++;
  movers.reserve(moverCount);
  members.reserve(moverCount);
  for (; at > 0 && movers.get(at - 1) > process; at--) movers.set(at, movers.get(at - 1));
  movers.set(at, process);
}

/** -1 if no process seems to have to move. */
export function seedOf(guess: i32): i32 {
  return (guess & SEED_BITS) - 1;
}

function hasToMove(process: i32): bool {
  return !(poseOf(process).flags & AWAITS_FAULT) && canMove(process);
}

/** For the state just entered. `order` tells apart the threads of one search. */
export function guessSeed(habit: Habit, order: i32): i32 {
  const isStale = habit.seed === 0 || (!habit.alone && ++reuses % USES_PER_WEIGHING === 0);
  if (isStale || !hasToMove(habit.seed - 1)) return weigh(order);
  return habit.seed | (habit.alone ? ALONE : 0) | REUSED;
}

/** Call it on leaving a state, whose actions begin at `firstTried`. */
export function reviewGuess(habit: Habit, guess: i32, firstTried: i32): void {
  const wrong = (guess & ALONE) !== 0 && triedLength - firstTried > 1;
  if (guess & REUSED && !wrong) return;
  habit.seed = wrong ? 0 : u16(guess);
  habit.alone = u8((guess & ALONE) !== 0);
  for (let index = firstTried; index < triedLength; index++) noteThreats(tried.get(index));
}

function threatAt(process: i32, other: i32): usize {
  const pair: u32 = actors.at(process).place * 0x2c1b3c6d + actors.at(other).place;
  return threats.start + ((pair * 0x297a2d39) >>> (32 - THREAT_BITS));
}

function noteThreats(action: i32): void {
  const process = actions.at(action).process;
  for (let index = 0; index < moverCount; index++) {
    const other = movers.get(index);
    if (other === process) continue;
    const at = threatAt(process, other);
    store<u8>(at, threatens(other, action) ? MEMORY_OF_THREATS : max<i32>(load<u8>(at), 1) - 1);
  }
}

function weigh(order: i32): i32 {
  const count = moverCount;
  let best = -1;
  let least = count + 1;
  for (let index = 0; index < count && least > 1; index++) {
    const process = movers.get(order === 0 ? index : (order * (count - 1) + count - index) % count);
    if (!hasToMove(process)) continue;
    const cost = costOf(process, least);
    if (cost >= least) continue;
    best = process;
    least = cost;
  }
  return (best + 1) | (least === 1 ? ALONE : 0);
}

/** How many processes would have to be tried with this one, counted up to `limit`. */
function costOf(seed: i32, limit: i32): i32 {
  let size = 1;
  members.set(0, seed);
  for (let next = 0; next < size; next++) {
    for (let index = 0; index < moverCount; index++) {
      const other = movers.get(index);
      if (members.includes(other, 0, size)) continue;
      if (load<u8>(threatAt(members.get(next), other)) === 0) continue;
      members.set(size++, other);
      if (size >= limit) return limit;
    }
  }
  return size;
}
