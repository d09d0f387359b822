import { LW_EXCLUSIVE } from "../compiler/vocabulary";
import { Storage, trackedStorage } from "../compiler/types";
import { eraOf } from "../machine/eras";
import type { HeldLock } from "../machine/locks";
import type { Machine } from "../machine/machine";
import * as entry from "../machine/memory";

// The ways in which a step used an address are a mask, with one bit per kind of trail entry.
const reads = 1 << entry.READ;
const writes = 1 << entry.WRITE;
const rewrites = 1 << entry.REWRITE;
const locksExclusively = 1 << entry.ACQUIRE_EXCLUSIVE;
export const acquires = locksExclusively | (1 << entry.ACQUIRE_SHARED);
const releases = 1 << entry.RELEASE;
export const tries = 1 << entry.TRY;

/** Whether they leave the word as it was, so that no two such uses are rivals. */
export function onlyLooks(uses: number): boolean {
  return (uses & ~(reads | rewrites)) === 0;
}

/** The uses whose order against these matters. A release never races with an acquire that waits for it. */
export function rivalsOf(uses: number): number {
  let rivals = 0;
  if (uses & (reads | rewrites)) rivals |= writes;
  if (uses & writes) rivals |= reads | rewrites | writes;
  if (uses & acquires) rivals |= tries | (uses & locksExclusively ? acquires : locksExclusively);
  if (uses & releases) rivals |= tries;
  if (uses & tries) rivals |= acquires | releases;
  return rivals;
}

export function isTracked(m: Machine, address: number): boolean {
  return (m.map.storage[address] & trackedStorage) !== 0;
}

export function clash(a: HeldLock, b: HeldLock): boolean {
  return a.address === b.address && (a.mode === LW_EXCLUSIVE || b.mode === LW_EXCLUSIVE);
}

export function excludeEachOther(mine: HeldLock[], theirs: HeldLock[]): boolean {
  for (const a of mine) for (const b of theirs) if (clash(a, b)) return true;
  return false;
}

/** Whether the process, as it is in `eras`, is gone by the `later` ones. */
export function isGoneBy(m: Machine, process: number, eras: number, later: number): boolean {
  if (eras === later) return false;
  const { role, node } = m.program.processes[process];
  return role !== "external" && eraOf(eras, node) < eraOf(later, node);
}

export interface Reset {
  node: number;
  process: number;
}

/**
 * Whether a use of an address can tell if it came before the reset. What a process does to memory
 * just before both are wiped leaves no trace; a survivor, though, sees the memory change.
 */
export function racesWithReset(
  m: Machine,
  process: number,
  address: number,
  uses: number,
  reset: Reset,
): boolean {
  if (process === reset.process) return false;
  const wiped = m.map.storage[address] === Storage.shared && m.map.nodeOf(address) === reset.node;
  return m.diesInReset(process, reset.node, reset.process) ? !wiped && !onlyLooks(uses) : wiped;
}
