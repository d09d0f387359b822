// Probabilistic concurrency testing (PCT): the process of highest priority moves, and at a few random
// moments the one that is moving drops to the lowest. So does one that polls.
import { AWAITS_FAULT } from "./flags";
import { Words } from "./lists";
import { canMove, depth, isAtDeadEnd, push, stepOf, wasHereBefore } from "./path";
import { countTransitions } from "./progress";
import { poseOf, script } from "./state";

const MOST_REPEATS = 50;
const SHORTEST_REST = 8;

/** The processes, by falling priority. */
const order = new Words();
/** The depths at which the mover drops. */
const changes = new Words();
let noise: u32 = 0;

/** From 0 to below `limit`, by a linear congruential generator's high bits. */
function random(limit: i32): i32 {
  noise = noise * 1664525 + 1013904223;
  return i32((u64(noise) * limit) >>> 32);
}

function shuffle(): void {
  order.reserve(script);
  for (let process = 0; process < script; process++) {
    const rank = random(process + 1);
    order.set(process, order.get(rank));
    order.set(rank, process);
  }
}

/** The rank of the first that can move, with or without spending a fault, or -1. */
function firstToMove(spendsFault: bool): i32 {
  for (let rank = 0; rank < script; rank++) {
    const process = order.get(rank);
    if (bool(poseOf(process).flags & AWAITS_FAULT) === spendsFault && canMove(process)) return rank;
  }
  return -1;
}

function demote(rank: i32): void {
  const process = order.get(rank);
  for (; rank < script - 1; rank++) order.set(rank, order.get(rank + 1));
  order.set(rank, process);
}

/** From the present state to the end, or to `mostDepth`. Returns whether a process polled. */
export function walk(seed: u32, changeCount: i32, usualDepth: i32, mostDepth: i32): bool {
  noise = seed;
  shuffle();
  const ahead = max(usualDepth - depth, SHORTEST_REST);
  changes.reserve(changeCount);
  for (let index = 0; index < changeCount; index++) changes.set(index, depth + random(ahead));
  const faultFrom = depth + random(ahead + (ahead >> 2));
  let repeats = 0;
  while (depth < mostDepth && !isAtDeadEnd()) {
    let rank = depth >= faultFrom ? firstToMove(true) : -1;
    if (rank < 0) rank = firstToMove(false);
    const actor = rank < 0 ? script : order.get(rank);
    let step = stepOf(actor, 0);
    if (step.choices > 1 && random(4) === 0) step = stepOf(actor, random(step.choices));
    if (step.choices === 0) break;
    push(actor, step);
    countTransitions(1);
    const polls = depth > usualDepth && wasHereBefore();
    if (polls && ++repeats > MOST_REPEATS) break;
    if (rank >= 0 && (polls || changes.includes(depth, 0, changeCount))) demote(rank);
  }
  return repeats > 0;
}
