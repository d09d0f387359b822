import type { HeldLock } from "../machine/locks";
import type { Machine } from "../machine/machine";
import { RESET } from "../machine/memory";
import {
  acquires,
  excludeEachOther,
  isGoneBy,
  keyOf,
  racesWithReset,
  rivalsOf,
  tries,
} from "./conflicts";
import { lockOf, reliableLocks, type Access, type Footprint } from "./footprint";

interface Use {
  /** One bit per kind of trail entry. */
  kinds: number;
  /** Those of them that come before any reset in the step. */
  earlyKinds: number;
  /** The locks that it holds each time. */
  under: HeldLock[];
}

/** Steps, or attempts at one, that other processes cannot tell apart. */
export interface Action {
  /** Its bit in a set of actions. */
  id: number;
  process: number;
  blocked: boolean;
  /** Those in which it begins. */
  eras: number;
  uses: Map<number, Use>;
  /** The locks that it begins with. */
  held: HeldLock[];
  /** The locks that it takes and does not let go. */
  keeps: number[];
  /** The nodes that it resets. */
  resets: number[];
  /** The actions of others that, if they came first, could change what this one does or what they do. */
  rivals: Int32Array;
}

function include(set: Int32Array, id: number): void {
  set[id >> 5] |= 1 << id;
}

export function includes(set: Int32Array, id: number): boolean {
  return (set[id >> 5] & (1 << id)) !== 0;
}

function usesOf(accesses: Access[], eras: number): Map<number, Use> {
  const uses = new Map<number, Use>();
  for (const access of accesses) {
    if (access.kind === RESET) continue;
    const { kinds = 0, earlyKinds = 0, under } = uses.get(access.address) ?? {};
    const lock = lockOf(access);
    const held = lock ? [...access.held, lock] : access.held;
    uses.set(access.address, {
      kinds: kinds | (1 << access.kind),
      earlyKinds: earlyKinds | (access.eras === eras ? 1 << access.kind : 0),
      under: under?.filter((other) => held.includes(other)) ?? held,
    });
  }
  return uses;
}

/** The actions that one search has met, and which of them conflict. */
export class Actions {
  /** By id. */
  readonly all: Action[] = [];
  /** Per process, the set of its actions. */
  readonly ofProcess: Int32Array[];
  /** Per process, the set of the actions whose reset puts it back at its entry. */
  readonly killers: Int32Array[];
  /** The processes that have been seen to move. */
  readonly movers: number[] = [];
  /** How many words of a set are in use. */
  words = 0;
  private readonly resetting: Action[] = [];
  private readonly bySignature = new Map<string, Action>();
  private readonly users = new Map<number, Action[]>();

  /**
   * A set of actions has `capacity` words. With `locksComeFree`, whoever waits for a lock gets it in
   * the end, so a step that takes one and lets it go again loses nothing by going first.
   */
  constructor(
    private readonly m: Machine,
    readonly capacity: number,
    private readonly locksComeFree: boolean,
  ) {
    this.ofProcess = m.program.processes.map(() => new Int32Array(capacity));
    this.killers = m.program.processes.map(() => new Int32Array(capacity));
  }

  get overflowed(): boolean {
    return this.all.length > 32 * this.capacity;
  }

  of(footprint: Footprint, accesses: Access[], heldAfter: HeldLock[]): Action {
    const { process, blocked, eras } = footprint;
    const uses = usesOf(accesses, eras);
    const held = reliableLocks(this.m, process, footprint.held);
    const keeps = heldAfter
      .filter((lock) => !footprint.held.includes(lock))
      .map((lock) => lock.address);
    const resets = accesses.filter(({ kind }) => kind === RESET).map(({ address }) => address);
    const used = [...uses].map(
      ([address, { kinds, earlyKinds, under }]) =>
        `${address} ${kinds} ${earlyKinds} ${keyOf(under)}`,
    );
    const signature = [process, blocked, eras, keyOf(held), keeps, resets, used.sort()].join("/");
    let action = this.bySignature.get(signature);
    if (!action) {
      const rivals = new Int32Array(this.capacity);
      action = { id: this.all.length, process, blocked, eras, uses, held, keeps, resets, rivals };
      this.bySignature.set(signature, action);
      this.register(action);
    }
    return action;
  }

  private register(action: Action): void {
    this.all.push(action);
    this.words = Math.min((this.all.length + 31) >> 5, this.capacity);
    if (!action.blocked && !this.movers.includes(action.process)) this.movers.push(action.process);
    include(this.ofProcess[action.process], action.id);
    for (const address of action.uses.keys()) {
      const users = this.users.get(address) ?? [];
      for (const other of users) {
        if (other.process === action.process) continue;
        if (this.threatens(other, action, address)) include(action.rivals, other.id);
        if (this.threatens(action, other, address)) include(other.rivals, action.id);
      }
      users.push(action);
      this.users.set(address, users);
    }
    for (const resetter of this.resetting) this.weighReset(action, resetter);
    if (action.resets.length === 0) return;
    this.resetting.push(action);
    this.killers.forEach((killers, process) => {
      if (action.resets.some((node) => this.m.diesInReset(process, node, action.process)))
        include(killers, action.id);
    });
    for (const other of this.all) this.weighReset(other, action);
  }

  private threatens(other: Action, action: Action, address: number): boolean {
    const [mine, theirs] = [action.uses.get(address)!, other.uses.get(address)!];
    // Past a reset that ends its process, a step has left no trace, or else the reset is its rival.
    if (isGoneBy(this.m, action.process, action.eras, other.eras)) return false;
    const isEnded =
      other.resets.length > 0 &&
      other.resets.every((node) => this.m.diesInReset(action.process, node, other.process));
    const rivals = rivalsOf(mine.kinds) & (isEnded ? theirs.earlyKinds : theirs.kinds);
    if (rivals === 0 || (action.blocked && other.blocked)) return false;
    const tried = ((mine.kinds | theirs.kinds) & tries) !== 0;
    if (!tried && excludeEachOther(action.held, theirs.under)) return false;
    if (tried || (rivals & ~acquires) !== 0) return true;
    // Both wait for one lock. One that is blocked depends on the holder alone.
    if (action.blocked) return false;
    return !this.locksComeFree || action.keeps.includes(address);
  }

  private weighReset(action: Action, { id, process, resets }: Action): void {
    const { m } = this;
    const minds = (node: number): boolean =>
      [...action.uses].some(([address, { kinds }]) =>
        racesWithReset(m, action.process, address, kinds, { node, process }),
      );
    if (resets.some(minds)) include(action.rivals, id);
  }
}
