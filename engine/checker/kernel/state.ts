// The kernel's picture of a state: the words that processes share, and for each process only a pose.
import { Records, Words } from "./lists";

/** One value of all of a process's own words. The locks that it holds follow the record. */
@unmanaged
export class Pose {
  /** The tree of its steps with choice 0, or 0. */
  tree: usize;
  flags: i32;
  site: i32;
  locks: i32;

  addressOfLock(index: i32): usize {
    return changetype<usize>(this) + offsetof<Pose>() + 4 * index;
  }

  holds(lock: i32): bool {
    for (let index = 0; index < this.locks; index++)
      if (load<i32>(this.addressOfLock(index)) === lock) return true;
    return false;
  }
}

@unmanaged
export class Actor {
  pose: Pose;
  /** A hash of its place in the code, and of how it came there. */
  place: i32;
}

/** The number of processes, which is also the actor that stands for the script. */
export let script: i32 = 0;
export const actors = new Records<Actor>();
const shared = new Words();
const handed = new Words();

export function prepareState(processes: i32, sharedWords: i32, handoverWords: i32): void {
  script = processes;
  actors.reserve(processes + 1);
  shared.reserve(sharedWords);
  handed.reserve(handoverWords);
}

/** Where the shared words lie. */
export function view(): usize {
  return shared.start;
}

/** Where the host puts the lists of a step that it adds. */
export function handover(): usize {
  return handed.start;
}

export function poseOf(process: i32): Pose {
  return actors.at(process).pose;
}

/** For the first state. */
export function setPose(process: i32, pose: Pose): void {
  actors.at(process).pose = pose;
}
