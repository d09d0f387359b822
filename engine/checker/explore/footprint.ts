import { LW_EXCLUSIVE, LW_SHARED } from "../compiler/vocabulary";
import { afterReset } from "../machine/eras";
import type { HeldLock } from "../machine/locks";
import type { Machine } from "../machine/machine";
import * as entry from "../machine/memory";
import { isTracked } from "./conflicts";

/** A step, or an attempt at one, whose trail had not been seen before. */
export interface Footprint {
  process: number;
  /** Whether the process had to wait instead. */
  blocked: boolean;
  /** The sites of its frames and its locks, before the step. */
  stack: number[];
  held: HeldLock[];
  eras: number;
  trail: Int32Array;
}

export interface Access {
  site: number;
  /** That of the site, or 0 if it has none. */
  subject: number;
  /** A kind of trail entry. */
  kind: number;
  /** For RESET, the node. */
  address: number;
  /** The locks held just before. */
  held: HeldLock[];
  eras: number;
}

export function lockOf({ kind, address }: Access): HeldLock | null {
  if (kind === entry.ACQUIRE_SHARED) return { address, mode: LW_SHARED };
  return kind === entry.ACQUIRE_EXCLUSIVE ? { address, mode: LW_EXCLUSIVE } : null;
}

/** What the step did that another process could notice, and the locks that it ended with. */
export function readFootprint(
  m: Machine,
  footprint: Footprint,
): { accesses: Access[]; held: HeldLock[] } {
  const accesses: Access[] = [];
  let { held, eras } = footprint;
  let site = footprint.stack.at(-1) ?? -1;
  let subject = 0;
  for (const word of footprint.trail) {
    const kind = word & entry.TRAIL_KIND;
    const address = word >> entry.TRAIL_BITS;
    if (kind === entry.SITE) [site, subject] = [address, 0];
    if (kind === entry.SUBJECT) subject = address;
    if (
      kind === entry.SITE ||
      kind === entry.SUBJECT ||
      (kind !== entry.RESET && !isTracked(m, address))
    )
      continue;
    const access = { site, subject, kind, address, held, eras };
    accesses.push(access);
    if (kind === entry.RESET) eras = afterReset(eras, address);
    const lock = lockOf(access);
    if (lock) held = [...held, lock];
    else if (kind === entry.RELEASE)
      held = held.toSpliced(
        held.findLastIndex((other) => other.address === address),
        1,
      );
  }
  return { accesses, held };
}

/** Of the given locks, those that exclude others for as long as the process stands still. */
export function reliableLocks(m: Machine, process: number, held: HeldLock[]): HeldLock[] {
  const { role, node } = m.program.processes[process];
  // A lock can vanish under a holder that outlives its node.
  return held.filter(({ address }) => role !== "external" && m.map.nodeOf(address) === node);
}

export function encodeFootprint(footprint: Footprint): number[] {
  const { process, blocked, stack, held, eras, trail } = footprint;
  const locks = held.map(({ address, mode }) => address * 2 + mode);
  return [process, Number(blocked), eras, stack.length, locks.length, ...stack, ...locks, ...trail];
}

export function decodeFootprint(words: number[]): Footprint {
  const [process, blocked, eras, frames, locks] = words.splice(0, 5);
  const stack = words.splice(0, frames);
  const held = words.splice(0, locks).map((word) => ({ address: word >> 1, mode: word & 1 }));
  return { process, blocked: blocked !== 0, stack, held, eras, trail: Int32Array.from(words) };
}
