// Which actions conflict, as `../explore/actions.ts` has worked out.
import { actionOf } from "./host";
import { Records, Sets, Words } from "./lists";
import { script } from "./state";

@unmanaged
export class Action {
  process: i32;
  blocked: i32;
  resets: i32;
}

/** By id. */
export const actions = new Records<Action>();
/** Per action, those of others that, if they came first, could change what it does or what they do. */
export const rivals = new Sets();
/** Per process, its actions. */
export const ofProcess = new Sets();
/** Per process, the actions whose reset puts it back at its entry. */
export const killers = new Sets();
/** Per state on the path, the actions that are known to be able to follow it. */
export const futures = new Sets();
/** How much of a set of actions is in use. */
export let setBytes: usize = 0;
/** Per footprint, one more than the id of its action; 0 until the present search has taken it. */
const ids = new Words();

export function forgetActions(): void {
  ids.release();
  rivals.release();
  ofProcess.release();
  killers.release();
  ofProcess.reserve(script);
  killers.reserve(script);
  setBytes = 0;
}

/** The ids count up from 0. */
export function addAction(id: i32, process: i32, blocked: bool, resets: bool): void {
  setBytes = 8 * ((id >> 6) + 1);
  rivals.widen(setBytes);
  ofProcess.widen(setBytes);
  killers.widen(setBytes);
  futures.widen(setBytes);
  actions.reserve(id + 1);
  rivals.reserve(id + 1);
  const action = actions.at(id);
  action.process = process;
  action.blocked = i32(blocked);
  action.resets = i32(resets);
  ofProcess.include(process, id);
}

export function addRival(action: i32, rival: i32): void {
  rivals.include(action, rival);
}

export function addKiller(process: i32, action: i32): void {
  killers.include(process, action);
}

export function idOf(footprint: i32): i32 {
  ids.reserve(footprint + 1);
  if (ids.get(footprint) === 0) {
    const id = actionOf(footprint);
    ids.set(footprint, id + 1);
  }
  return ids.get(footprint) - 1;
}
