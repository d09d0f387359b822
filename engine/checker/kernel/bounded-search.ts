// Every schedule with at most so many preemptions. A switch is free when the last process cannot go on,
// or stands between two commands, since a script needs no hold for that.
import { AWAITS_FAULT, DEAD_END, OPTIONAL, RESTS } from "./flags";
import { improves } from "./host";
import { Records } from "./lists";
import { PairMap } from "./pair-map";
import { back, canMove, depth, high, low, push, stepOf } from "./path";
import { begin, countTransitions, done, halt } from "./progress";
import { poseOf, script } from "./state";

/** A state on the path. */
@unmanaged
class Frame {
  /** Counts the actors tried: first the running process, then the others, the script, and the faults. */
  turn: i32;
  actor: i32;
  choice: i32;
  choices: i32;
  /** The process that another's move would preempt, or -1. */
  running: i32;
  preemptionsLeft: i32;
  /** Whether it cannot be preempted here. */
  runsAlone: i32;
  /** Whether a process that has to move has been tried. */
  moved: i32;
}

const frames = new Records<Frame>();
/** The pairs of a process and a site at which it may be preempted, unless `anywhere` is set. */
const pauses = new PairMap();
let anywhere: bool = false;
/** Whether the bound has cut anything off. If not, these were all the schedules. */
export let boundCutsOff: bool = false;

/** Call it in the first state. */
export function beginBounded(bound: i32, preemptsAnywhere: bool): void {
  anywhere = preemptsAnywhere;
  pauses.clear();
  begin();
  boundCutsOff = false;
  open(-1, bound, false);
}

export function addPause(process: i32, site: i32): void {
  pauses.set(process, site, 1);
}

function mayPreempt(process: i32): bool {
  return anywhere || pauses.get(process, poseOf(process).site) !== 0;
}

/** Goes on for at most so many more attempts at a transition. Returns whether the search is over. */
export function runBounded(attempts: i32): bool {
  while (attempts-- > 0 && !done) {
    const frame = frames.at(depth);
    if (frame.choice >= frame.choices) {
      frame.actor = nextActor(frame);
      frame.choice = frame.choices = 0;
    }
    if (frame.actor >= 0) attempt(frame);
    else if (depth > 0) back();
    else halt();
  }
  return done;
}

function open(running: i32, preemptionsLeft: i32, runsAlone: bool): void {
  frames.reserve(depth + 1);
  const frame = frames.at(depth);
  frame.turn = frame.choice = frame.choices = frame.moved = 0;
  frame.running = running;
  frame.preemptionsLeft = preemptionsLeft;
  frame.runsAlone = i32(runsAlone);
  if (runsAlone && preemptionsLeft === 0) boundCutsOff = true;
}

/** Returns -1 when there is none. */
function nextActor(frame: Frame): i32 {
  const running = frame.running;
  if (frame.turn === 0) {
    frame.turn = 1;
    if (running >= 0) return running;
  }
  if (frame.runsAlone) return -1;
  while (frame.turn <= 2 * script + 1) {
    const turn = frame.turn++ - 1;
    const spendsFaults = turn > script;
    const actor = spendsFaults ? turn - script - 1 : turn;
    if (actor === script) {
      if (!frame.moved) return script;
    } else if (actor !== running && bool(poseOf(actor).flags & AWAITS_FAULT) === spendsFaults)
      return actor;
  }
  return -1;
}

function attempt(frame: Frame): void {
  const actor = frame.actor;
  const step = stepOf(actor, frame.choice++);
  if (done || step.choices === 0) return;
  countTransitions(1);
  frame.choices = max(frame.choices, step.choices);
  if (!(step.flags & OPTIONAL)) frame.moved = 1;
  if (step.flags & DEAD_END) return;
  push(actor, step);
  const left = frame.preemptionsLeft - i32(frame.running >= 0 && frame.running !== actor);
  const goesOn = actor !== script && !(poseOf(actor).flags & RESTS) && canMove(actor);
  const running = goesOn ? actor : -1;
  const runsAlone = goesOn && (left === 0 || !mayPreempt(actor));
  // Where schedules do not part, a few of the states are enough to notice a repeat or a cycle.
  const isPassed = runsAlone && step.choices === 1 && high >>> 29 !== 0 && (depth & 31) !== 0;
  if (isPassed || improves(high, low + running * 0x2c1b3c6d, left)) open(running, left, runsAlone);
  else back();
}
