// Finds a state on the search's path by its fingerprint.
import { Words } from "./lists";
import { depth, low, lowAt, wasHereAt } from "./path";

const FEWEST_BUCKETS = 1 << 12;

/** By a few bits of a fingerprint, one more than the depth of the last state that has them. */
const buckets = new Words();
/** Per depth, what its bucket held before. */
const colliders = new Words();
let mask: i32 = 0;

function resize(length: i32): void {
  buckets.release();
  buckets.reserve(length);
  mask = length - 1;
}

function link(level: i32, hash: i32): void {
  colliders.set(level, buckets.get(hash & mask));
  buckets.set(hash & mask, level + 1);
}

export function forgetPath(): void {
  resize(FEWEST_BUCKETS);
}

export function enterPath(): void {
  colliders.reserve(depth + 1);
  if (depth > mask) {
    resize(4 * (mask + 1));
    for (let level = 0; level < depth; level++) link(level, lowAt(level));
  }
  link(depth, low);
}

export function leavePath(): void {
  buckets.set(low & mask, colliders.get(depth));
}

/** The depth at which the path was in the present state, or -1. */
export function earlierDepth(): i32 {
  let earlier = buckets.get(low & mask) - 1;
  while (earlier >= 0 && !wasHereAt(earlier)) earlier = colliders.get(earlier) - 1;
  return earlier;
}
