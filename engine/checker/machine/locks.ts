import { BLOCKED, builtInInvariants, LW_EXCLUSIVE, LW_SHARED } from "../compiler/vocabulary";
import { LOCK_COUNT, LOCKS, MAX_HELD_LOCKS } from "./address-map";
import type { Machine } from "./machine";
import { ACQUIRE_EXCLUSIVE, ACQUIRE_SHARED, RELEASE, TRY } from "./memory";
import { lockUse } from "./status";

export interface HeldLock {
  address: number;
  mode: number;
}

/** The mode of a lock whose node has been reset under its holder. */
const VANISHED = 2;

/**
 * There is no queue: whoever moves first gets it, which
 * covers every order that the real one allows. A process lists what it holds as address * 4 + mode.
 */
export class Locks {
  /** The lock that made the last step or probe give up, or 0. */
  awaited = 0;
  awaitedMode = 0;

  constructor(private readonly m: Machine) {}

  count(): number {
    return this.m.state[this.m.processBase + LOCK_COUNT];
  }

  /** The Name of the lock that this process took last, of those that it holds. */
  nameOfLast(): number {
    const { m } = this;
    const held = this.heldBy(m.process).at(-1);
    return held ? m.idOf(lockUse(m, held.address, held.mode).lock) : 0;
  }

  acquire(lock: number, mode: number, where: number): boolean {
    const { m } = this;
    m.look(lock);
    if (m.depth !== 0) m.note(TRY, lock);
    if (!m.passWait(Number(this.m.lockIsFree(lock, mode)), where)) {
      if (m.signal === BLOCKED) {
        this.awaited = lock;
        this.awaitedMode = mode;
      }
      return false;
    }
    this.take(lock, mode);
    return true;
  }

  tryAcquire(lock: number, mode: number): number {
    this.m.look(lock);
    this.m.note(TRY, lock);
    if (!this.m.lockIsFree(lock, mode)) return 0;
    this.take(lock, mode);
    return 1;
  }

  private take(lock: number, mode: number): void {
    const { m } = this;
    const count = this.count();
    const shared = mode === LW_SHARED;
    if (count === MAX_HELD_LOCKS)
      m.outOfCapacity(`a process holds more than ${MAX_HELD_LOCKS} LWLocks`);
    m.note(shared ? ACQUIRE_SHARED : ACQUIRE_EXCLUSIVE, lock);
    m.store(lock, shared ? m.peek(lock) + 1 : -1);
    m.store(m.processBase + LOCKS + count, lock * 4 + (shared ? LW_SHARED : LW_EXCLUSIVE));
    m.store(m.processBase + LOCK_COUNT, count + 1);
    m.reporter.lock(lock, shared ? LW_SHARED : LW_EXCLUSIVE, "acquire");
  }

  private indexOf(lock: number): number {
    const { state, processBase } = this.m;
    let index = this.count() - 1;
    while (index >= 0 && state[processBase + LOCKS + index] >> 2 !== lock) index--;
    return index;
  }

  /** -1 if this process does not hold it. */
  modeOf(lock: number): number {
    const index = this.indexOf(lock);
    return index < 0 ? -1 : this.m.state[this.m.processBase + LOCKS + index] & 3;
  }

  release(lock: number, where: number): void {
    const index = this.indexOf(lock);
    if (index >= 0) this.releaseAt(index);
    else
      this.m.violate(
        builtInInvariants.assertion,
        `${this.m.nameOf(where)} releases an LWLock that it does not hold`,
      );
  }

  releaseAll(): void {
    while (this.count() > 0) this.releaseAt(this.count() - 1);
  }

  private releaseAt(index: number): void {
    const { m } = this;
    const list = m.processBase + LOCKS;
    const last = this.count() - 1;
    const lock = m.state[list + index] >> 2;
    const mode = m.state[list + index] & 3;
    for (let i = index; i < last; i++) m.store(list + i, m.state[list + i + 1]);
    m.store(list + last, 0);
    m.store(m.processBase + LOCK_COUNT, last);
    if (mode === VANISHED) return;
    m.note(RELEASE, lock);
    m.merging = false;
    m.store(lock, mode === LW_SHARED ? m.peek(lock) - 1 : 0);
    m.reporter.lock(lock, mode, "release");
  }

  heldBy(process: number): HeldLock[] {
    const { state, map } = this.m;
    const base = map.processBase(process);
    const held: HeldLock[] = [];
    for (let at = base + LOCKS; at < base + LOCKS + state[base + LOCK_COUNT]; at++)
      if ((state[at] & 3) !== VANISHED) held.push({ address: state[at] >> 2, mode: state[at] & 3 });
    return held;
  }

  holds(process: number, lock: number): boolean {
    const { state, map } = this.m;
    const base = map.processBase(process);
    for (let i = 0; i < state[base + LOCK_COUNT]; i++) {
      if (state[base + LOCKS + i] >> 2 === lock && (state[base + LOCKS + i] & 3) !== VANISHED)
        return true;
    }
    return false;
  }

  /** For a process that survives the reset of a node whose locks it holds. */
  vanish(process: number, node: number): void {
    const { m } = this;
    const base = m.map.processBase(process);
    for (let at = base + LOCKS; at < base + LOCKS + m.state[base + LOCK_COUNT]; at++) {
      if (m.map.nodeOf(m.state[at] >> 2) === node) m.store(at, (m.state[at] & ~3) | VANISHED);
    }
  }
}
