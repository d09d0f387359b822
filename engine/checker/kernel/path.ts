// The transitions from the first state to the present one.
import { DEAD_END, MAY_WAIT, ONE_OFF } from "./flags";
import { learnStep, probe } from "./host";
import { Records } from "./lists";
import { actors, Pose, poseOf, script } from "./state";
import { knownStep, PROBE, Step } from "./steps";

/** A transition, and what it replaced. */
@unmanaged
class Level {
  step: Step;
  actor: i32;
  pose: Pose;
  place: i32;
  high: i32;
  low: i32;
  control: i32;
}

const levels = new Records<Level>();
export let depth: i32 = 0;
/** The fingerprint. */
export let high: i32 = 0;
export let low: i32 = 0;
/** The sum of the places. States that differ only in their data have one, and tend to behave alike. */
export let control: i32 = 0;
let lowestDepth: i32 = 0;
/** The process that `canMove` last asked about in this state, or -1. Its step is mostly wanted next. */
let asked: i32 = -1;
let askedStep: Step | null = null;

export function stepOf(actor: i32, choice: i32): Step {
  if (actor === script) return learnStep(actor, choice);
  const known = actor === asked && choice === 0 ? askedStep : knownStep(actor, choice);
  asked = -1;
  return known ? known : learnStep(actor, choice);
}

export function canMove(process: i32): bool {
  if (!(poseOf(process).flags & MAY_WAIT)) return true;
  let known = (askedStep = knownStep(process, 0));
  asked = known ? process : -1;
  if (!known) known = knownStep(process, PROBE);
  return known ? known.choices !== 0 : probe(process);
}

/** For a step that is not one-off. */
export function controlAfter(actor: i32, step: Step): i32 {
  return control + step.place - actors.at(actor).place;
}

export function push(actor: i32, step: Step): void {
  asked = -1;
  levels.reserve(depth + 1);
  const level = levels.at(depth++);
  const mover = actors.at(actor);
  level.step = step;
  level.actor = actor;
  level.pose = mover.pose;
  level.place = mover.place;
  level.high = high;
  level.low = low;
  level.control = control;
  high += step.high;
  low += step.low;
  control = controlAfter(actor, step);
  mover.pose = step.pose;
  mover.place = step.place;
  step.flip();
  if (step.flags & ONE_OFF) {
    control = 0;
    for (let process = 0; process < script; process++) control += actors.at(process).place;
  }
}

export function back(): void {
  asked = -1;
  const level = levels.at(--depth);
  const mover = actors.at(level.actor);
  level.step.flip();
  mover.pose = level.pose;
  mover.place = level.place;
  high = level.high;
  low = level.low;
  control = level.control;
  lowestDepth = min(lowestDepth, depth);
}

export function rewind(): void {
  asked = -1;
  while (depth > 0) back();
}

/** The last mover then has no pose. */
export function isAtDeadEnd(): bool {
  return depth > 0 && (lastStep().flags & DEAD_END) !== 0;
}

/** Returns false if the actor cannot move. */
export function take(actor: i32, choice: i32): bool {
  if (isAtDeadEnd()) return false;
  const step = stepOf(actor, choice);
  if (step.choices !== 0) push(actor, step);
  return step.choices !== 0;
}

export function pathLength(): i32 {
  return depth;
}

export function lastStep(): Step {
  return levels.at(depth - 1).step;
}

export function recordAt(level: i32): i32 {
  return levels.at(level).step.record;
}

/** How much of the path has stayed as it was since the last call. */
export function takeLowestDepth(): i32 {
  const lowest = lowestDepth;
  lowestDepth = depth;
  return lowest;
}

/** The low word of the fingerprint at an earlier depth. */
export function lowAt(earlier: i32): i32 {
  return levels.at(earlier).low;
}

/** Whether the path was in the present state at an earlier depth. */
export function wasHereAt(earlier: i32): bool {
  const level = levels.at(earlier);
  return level.high === high && level.low === low;
}

export function wasHereBefore(): bool {
  for (let earlier = depth - 1; earlier >= 0; earlier--) if (wasHereAt(earlier)) return true;
  return false;
}
