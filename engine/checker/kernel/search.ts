// Depth-first search of every state. A state is finished only once all its successors are, so several
// threads can share the set of finished states, each from the root and in its own order.
import { setBytes } from "./actions";
import { DEAD_END, ONE_OFF, OPTIONAL } from "./flags";
import { habitOf, isWorthStoring, noteJunction, noteQuiet, prepareHabits } from "./habits";
import { finish, notePolling, recall, waitsForScript } from "./host";
import { Records, Words } from "./lists";
import { earlierDepth, enterPath, forgetPath, leavePath } from "./on-path";
import { addOpen, closeAfter, forgetCycles, openCount, visitOfOpen } from "./open-cycles";
import { back, control, controlAfter, depth, high, lastStep, low, push, stepOf } from "./path";
import { begin, countTransitions, done, halt } from "./progress";
import { beginReduction, enterFuture, EVERYONE, future, leaveFuture } from "./reduction";
import { nextMember, NOBODY, noteTried, triedLength } from "./reduction";
import { guessSeed, prepareSeeds, reviewGuess, seedOf } from "./seeds";
import { poseOf, script } from "./state";
import { Step } from "./steps";
import { dropNeedless, metFinished } from "./successors";

/** Something moved that had to, so the script cannot go on from here. */
const MOVED = 1;
/** Every process is among the members. */
const FULL = 2;
/** Its cycles can be left without spending a fault. */
const LEAVES = 4;
/** It has not been looked up among the finished states, and will not be stored. */
const UNLISTED = 8;

/** A state on the path, and how far the trial of its actors has got. */
@unmanaged
class Frame {
  /** Where its actors stand in `members`. */
  start: i32;
  next: i32;
  end: i32;
  choice: i32;
  choices: i32;
  flags: i32;
  /** How many unfinished states were entered before it. */
  visit: i32;
  /** The earliest visit that it is known to lead back to; above its own if it is on no cycle. */
  lowlink: i32;
  firstTried: i32;
  guess: i32;
}

const frames = new Records<Frame>();
const members = new Words();
let reduces: bool = false;
let order: i32 = 0;
let unstored: i32 = 0;
/** Whether it met a cycle that only an unfair scheduler would stay in. */
export let metUnfairCycle: bool = false;

/** Call it in the first state. `thread` tells apart the threads of one search. */
export function beginSearch(reductions: bool, thread: i32): void {
  reduces = reductions;
  order = thread;
  metUnfairCycle = false;
  forgetPath();
  begin();
  beginReduction();
  if (reduces) prepareHabits();
  if (reduces) prepareSeeds();
  forgetCycles();
  open(0, 0);
}

/** Goes on for at most so many more attempts at a transition. Returns whether the search is over. */
export function runSearch(attempts: i32): bool {
  while (attempts-- > 0 && !done) {
    const frame = frames.at(depth);
    if (frame.next === frame.end) exhausted(frame);
    else attempt(frame);
  }
  return done;
}

/** The states that it has entered and not finished. */
export function unfinished(): i32 {
  return depth + openCount;
}

/** How many states it has finished since the last call without storing them. */
export function takeUnstored(): i32 {
  const count = unstored;
  unstored = 0;
  return count;
}

/** Schedules part here after all. Were it not looked up now, each such state would double the repeats. */
function turnsOutFinished(frame: Frame): bool {
  frame.flags &= ~UNLISTED;
  if (frame.lowlink <= frame.visit || !recall(high, low, future())) return false;
  frame.flags |= FULL | MOVED | LEAVES;
  frame.next = frame.end;
  noteJunction(habitOf(control));
  return true;
}

function attempt(frame: Frame): void {
  if (frame.flags & UNLISTED && triedLength > frame.firstTried && turnsOutFinished(frame)) return;
  const actor = members.get(frame.next);
  const step = stepOf(actor, frame.choice);
  if (done) return;
  frame.choices = max(frame.choices, step.choices);
  if (++frame.choice >= frame.choices) {
    frame.next++;
    frame.choice = frame.choices = 0;
  }
  const isReduced = reduces && actor !== script;
  if (isReduced) noteTried(step.footprint);
  if (step.choices === 0) {
    if (isReduced && step.awaited !== 0) addHolder(frame, step.awaited);
    return;
  }
  countTransitions(1);
  const isMandatory = !(step.flags & OPTIONAL);
  if (isMandatory) frame.flags |= MOVED;
  if (step.flags & DEAD_END) {
    // What the others could have done after a dead end has not been seen.
    if (isReduced) addEveryone(frame);
  } else if (descend(frame, actor, step)) return;
  if (isMandatory) frame.flags |= LEAVES;
}

/** Returns false if the state after the step is finished. Its future has then joined this one's. */
function descend(frame: Frame, actor: i32, step: Step): bool {
  const habit = reduces && !(step.flags & ONE_OFF) ? habitOf(controlAfter(actor, step)) : null;
  const looksUp = !habit || isWorthStoring(habit, high + step.high);
  if (looksUp && recall(high + step.high, low + step.low, future())) {
    if (habit) noteJunction(habit);
    return false;
  }
  push(actor, step);
  const earlier = earlierVisit();
  if (earlier < 0) open(frame.end, looksUp ? 0 : UNLISTED);
  else {
    frame.lowlink = min(frame.lowlink, earlier);
    if (reduces) notePolling();
    back();
  }
  return true;
}

/** The visit of an unfinished state that is the present one, or -1. */
function earlierVisit(): i32 {
  const earlier = earlierDepth();
  return earlier < 0 ? visitOfOpen(high, low) : frames.at(earlier).visit;
}

function open(start: i32, flags: i32): void {
  frames.reserve(depth + 1);
  members.reserve(start + script + 1);
  const frame = frames.at(depth);
  frame.start = frame.next = frame.end = start;
  frame.choice = frame.choices = 0;
  frame.flags = flags;
  frame.visit = unfinished();
  frame.lowlink = frame.visit + 1;
  enterPath();
  if (reduces) {
    enterFuture();
    frame.firstTried = triedLength;
    frame.guess = guessSeed(habitOf(control), order);
    if (seedOf(frame.guess) >= 0) return add(frame, seedOf(frame.guess));
  }
  addAllInOrder(frame);
  if (reduces) return;
  frame.end = dropNeedless(members, start, frame.end);
  if (metFinished) frame.flags |= MOVED | LEAVES;
}

function add(frame: Frame, actor: i32): void {
  members.set(frame.end++, actor);
}

/** The second thread goes backwards, and further ones from a place that depends on the state. */
function addAllInOrder(frame: Frame): void {
  frame.flags |= FULL;
  const turn = order < 2 ? 0 : ((high * (2 * order + 1)) >>> 8) % script;
  for (let index = 0; index < script; index++) {
    const backwards = (index < turn ? turn : turn + script) - 1 - index;
    add(frame, order === 0 ? index : backwards);
  }
}

function addEveryone(frame: Frame): void {
  frame.flags |= FULL;
  for (let process = 0; process < script; process++)
    if (!members.includes(process, frame.start, frame.end)) add(frame, process);
}

/** One holder among the members keeps the lock taken while only the others move. */
function addHolder(frame: Frame, lock: i32): void {
  let holder = -1;
  for (let process = 0; process < script; process++) {
    if (!poseOf(process).holds(lock)) continue;
    if (members.includes(process, frame.start, frame.end)) return;
    holder = process;
  }
  if (holder >= 0) add(frame, holder);
}

function exhausted(frame: Frame): void {
  const flags = frame.flags;
  if (!(flags & FULL)) {
    // On a cycle the future is not known yet, and the others could be left waiting for ever.
    const next =
      frame.lowlink <= frame.visit || !(flags & MOVED)
        ? EVERYONE
        : nextMember(frame.firstTried, members, frame.start, frame.end);
    if (next === EVERYONE) return addEveryone(frame);
    if (next !== NOBODY) return add(frame, next);
  }
  if (!(flags & MOVED)) add(frame, script);
  else if (frame.lowlink === frame.visit && !(flags & LEAVES)) {
    frame.flags |= LEAVES;
    if (waitsForScript()) add(frame, script);
  } else leave(frame);
}

function leave(frame: Frame): void {
  if (frame.lowlink < frame.visit) {
    const parent = frames.at(depth - 1);
    addOpen(high, low, frame.visit);
    parent.lowlink = min(parent.lowlink, frame.lowlink);
    parent.flags |= frame.flags & LEAVES;
  } else {
    if (frame.flags & UNLISTED) unstored++;
    else storeState(high, low);
    if (frame.lowlink === frame.visit) closeCycle(frame.visit);
    if (depth > 0 && !(lastStep().flags & OPTIONAL)) frames.at(depth - 1).flags |= LEAVES;
  }
  if (reduces) {
    const habit = habitOf(control);
    if (triedLength - frame.firstTried > 1) noteJunction(habit);
    else noteQuiet(habit);
    reviewGuess(habit, frame.guess, frame.firstTried);
    leaveFuture(frame.firstTried);
  }
  leavePath();
  if (depth === 0) halt();
  else back();
}

function closeCycle(visit: i32): void {
  metUnfairCycle = true;
  for (let member = closeAfter(visit); member; member = closeAfter(visit))
    storeState(member.high, member.low);
}

/** The state shares the future of the present one. */
function storeState(high: i32, low: i32): void {
  finish(high, low, future(), i32(setBytes >> 2));
}
