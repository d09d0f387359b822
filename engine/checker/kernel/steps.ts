// A step is decided by its process's pose and by the shared words that it looks at. The same few steps
// recur in state after state, so the model runs each once, and its effect is then repeated.
//
// The steps from one pose form a tree, since what a step looks at next depends only on what it has seen.
// A branch is stored in one piece: its tests, then its `Step`, then its flips.
import { ONE_OFF } from "./flags";
import { Words } from "./lists";
import { PairMap } from "./pair-map";
import { actors, handover, Pose, poseOf, script, view } from "./state";

/** In place of a choice: only whether the process can move. */
export const PROBE = -1;

/** A test expects the value at the address, and a flip XORs it in. */
@unmanaged
class Pair {
  address: usize;
  value: i32;
}
const PAIR_BYTES = 8;

/** A transition, or an attempt at one. */
@unmanaged
export class Step {
  /** Always 0, which no test has for an address. */
  end: usize;
  flags: i32;
  /** How many alternatives it has; 0 if the process cannot move. */
  choices: i32;
  /** The lock that blocks it, or 0. */
  awaited: i32;
  footprint: i32;
  /** What it adds to the fingerprint. */
  high: i32;
  low: i32;
  /** Those of its actor afterwards. */
  pose: Pose;
  place: i32;
  /** The host's name for it. */
  record: i32;
  flips: i32;

  @inline
  flipAt(index: i32): Pair {
    return changetype<Pair>(changetype<usize>(this) + offsetof<Step>() + PAIR_BYTES * index);
  }

  /** Makes its changes to the shared words, or takes them back. */
  @inline
  flip(): void {
    for (let index = 0, flips = this.flips; index < flips; index++) {
      const flip = this.flipAt(index);
      store<i32>(flip.address, load<i32>(flip.address) ^ flip.value);
    }
  }

  addFlip(address: usize, bits: i32): void {
    const flip = this.flipAt(this.flips++);
    flip.address = address;
    flip.value = bits;
  }
}

/** From a test and another value than it expects, or from a pose and another choice than 0. */
const branches = new PairMap();
/** Per depth, room for a one-off step. */
const oneOffs = new Words();

const CHUNK_BYTES: usize = 1 << 16;
/** Each chunk begins with the address of the one before. */
let chunk: usize = 0;
let unused: usize = 0;

function allocate(bytes: usize): usize {
  if (chunk === 0 || unused + bytes > chunk + CHUNK_BYTES) {
    const next = heap.alloc(CHUNK_BYTES);
    store<usize>(next, chunk);
    chunk = next;
    unused = next + 4;
  }
  unused += bytes;
  return unused - bytes;
}

/** And all poses. */
export function forgetSteps(): void {
  while (chunk !== 0) {
    const earlier = load<usize>(chunk);
    heap.free(chunk);
    chunk = earlier;
  }
  branches.clear();
}

/** `addLock` has to follow for each of its locks. */
export function addPose(flags: i32, site: i32, locks: i32): Pose {
  const pose = changetype<Pose>(allocate(offsetof<Pose>() + 4 * locks));
  pose.tree = pose.locks = 0;
  pose.flags = flags;
  pose.site = site;
  return pose;
}

export function addLock(pose: Pose, lock: i32): void {
  store<i32>(pose.addressOfLock(pose.locks++), lock);
}

function treeOf(pose: Pose, choice: i32): usize {
  return choice === 0 ? pose.tree : branches.get(changetype<i32>(pose), choice);
}

export function knownStep(process: i32, choice: i32): Step | null {
  let at = treeOf(poseOf(process), choice);
  while (at !== 0) {
    const test = changetype<Pair>(at);
    if (test.address === 0) break;
    const value = load<i32>(test.address);
    at = value === test.value ? at + PAIR_BYTES : branches.get(i32(at), value);
  }
  return changetype<Step | null>(at);
}

/** A pair that the host has handed over, whose address is still the index of a shared word. */
function handed(index: i32): Pair {
  return changetype<Pair>(handover() + PAIR_BYTES * index);
}

function addressOf(pair: Pair): usize {
  return view() + 4 * pair.address;
}

/** Hangs a branch with the handed tests into the tree. Returns the room after them, or 0. */
function addBranch(pose: Pose, choice: i32, tests: i32, room: usize): usize {
  let from = changetype<i32>(pose);
  let value = choice;
  let shared = 0;
  for (let at = treeOf(pose, choice); at !== 0; shared++) {
    const test = changetype<Pair>(at);
    // A late read can move the end of a very long step. The search is about to start again.
    if (shared === tests || test.address !== addressOf(handed(shared))) return 0;
    from = i32(at);
    value = handed(shared).value;
    at = value === test.value ? at + PAIR_BYTES : branches.get(from, value);
  }
  let at = allocate(room + PAIR_BYTES * (tests - shared));
  if (shared === 0 && choice === 0) pose.tree = at;
  else branches.set(from, value, i32(at));
  for (let index = shared; index < tests; index++, at += PAIR_BYTES) {
    changetype<Pair>(at).address = addressOf(handed(index));
    changetype<Pair>(at).value = handed(index).value;
  }
  return at;
}

function addOneOff(depth: i32, room: usize): usize {
  oneOffs.reserve(depth + 1);
  const old = usize(oneOffs.get(depth));
  if (old !== 0) heap.free(old);
  const at = heap.alloc(room + 2 * PAIR_BYTES * script);
  oneOffs.set(depth, i32(at));
  return at;
}

/** The host has handed over the pairs of its tests, then those of its flips. */
export function addStep(
  depth: i32,
  actor: i32,
  choice: i32,
  tests: i32,
  flips: i32,
  flags: i32,
  choices: i32,
  awaited: i32,
  footprint: i32,
): Step {
  const room = offsetof<Step>() + PAIR_BYTES * flips;
  let at: usize = flags & ONE_OFF ? 0 : addBranch(poseOf(actor), choice, tests, room);
  if (at === 0) at = addOneOff(depth, room);
  memory.fill(at, 0, offsetof<Step>());
  const step = changetype<Step>(at);
  step.flags = flags;
  step.choices = choices;
  step.awaited = awaited;
  step.footprint = footprint;
  for (let index = tests; index < tests + flips; index++)
    step.addFlip(addressOf(handed(index)), handed(index).value);
  return step;
}

/** For a step that moves. */
export function setEffect(
  step: Step,
  record: i32,
  high: i32,
  low: i32,
  pose: Pose,
  place: i32,
): void {
  step.record = record;
  step.high = high;
  step.low = low;
  step.pose = pose;
  step.place = place;
}

/** Tells a one-off step what becomes of a process other than its actor. */
export function alsoMoves(step: Step, process: i32, pose: Pose, place: i32): void {
  const actor = actors.at(process);
  const at = changetype<usize>(actor);
  step.addFlip(at, changetype<i32>(actor.pose) ^ changetype<i32>(pose));
  step.addFlip(at + 4, actor.place ^ place);
}
