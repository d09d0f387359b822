import type { HeldLock } from "../machine/locks";
import type { Machine } from "../machine/machine";
import { RESET } from "../machine/memory";
import {
  acquires,
  excludeEachOther,
  isGoneBy,
  racesWithReset,
  rivalsOf,
  tries,
  type Reset,
} from "./conflicts";
import { FingerprintMap } from "./fingerprint-map";
import { lockOf, reliableLocks, type Access, type Footprint } from "./footprint";
import { Hasher } from "./hasher";
import type { KernelCalls } from "./kernel";
import { WordUsers } from "./word-users";

interface Use {
  address: number;
  /** The id of its action. */
  action: number;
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
  uses: Use[];
  /** The locks that it begins with. */
  held: HeldLock[];
  /** The locks that it takes and does not let go. */
  keeps: number[];
  /** The nodes that it resets. */
  resets: number[];
}

function usesOf(accesses: Access[], eras: number, action: number): Use[] {
  const uses = new Map<number, Use>();
  for (const access of accesses) {
    const { address, kind } = access;
    if (kind === RESET) continue;
    const lock = lockOf(access);
    const held = lock ? [...access.held, lock] : access.held;
    let use = uses.get(address);
    if (!use) uses.set(address, (use = { address, action, kinds: 0, earlyKinds: 0, under: held }));
    use.kinds |= 1 << kind;
    if (access.eras === eras) use.earlyKinds |= 1 << kind;
    if (use.under !== held) use.under = use.under.filter((other) => held.includes(other));
  }
  return [...uses.values()];
}

/** The actions that one search has met. It tells the kernel which of them conflict. */
export class Actions {
  /** By id. */
  readonly all: Action[] = [];
  /** For each way to reset a node, the actions that do, and those that it threatens. */
  private readonly resetting: { reset: Reset; by: number[]; threatened: Action[] }[] = [];
  private readonly bySignature = new FingerprintMap();
  private readonly hasher = new Hasher();
  private readonly users = new WordUsers<Use>();

  /**
   * With `locksComeFree`, whoever waits for a lock gets it in the end, so a step that takes one and lets
   * it go again loses nothing by going first.
   */
  constructor(
    private readonly m: Machine,
    private readonly kernel: KernelCalls,
    private readonly locksComeFree: boolean,
  ) {
    kernel.forgetActions();
  }

  /** How many words a set of them takes. */
  get words(): number {
    return 2 * Math.ceil(this.all.length / 64);
  }

  of(footprint: Footprint, accesses: Access[], heldAfter: HeldLock[]): Action {
    const { process, blocked, eras } = footprint;
    const id = this.all.length;
    const uses = usesOf(accesses, eras, id);
    const held = reliableLocks(this.m, process, footprint.held);
    const keeps = heldAfter
      .filter((lock) => !footprint.held.includes(lock))
      .map((lock) => lock.address);
    const resets = accesses.filter(({ kind }) => kind === RESET).map(({ address }) => address);
    const { hasher } = this;
    // A sum, since the order of the uses makes no difference.
    let [high, low] = [0, 0];
    for (const { address, kinds, earlyKinds, under } of uses) {
      hasher.begin(address).add(kinds).add(earlyKinds).addLocks(under);
      high = (high + hasher.high) | 0;
      low = (low + hasher.low) | 0;
    }
    hasher.begin(high).add(low).add(process).add(Number(blocked)).add(eras).addLocks(held);
    for (const word of [keeps.length, ...keeps, ...resets]) hasher.add(word);
    const known = this.bySignature.get(hasher.high, hasher.low);
    if (known >= 0) return this.all[known];
    this.bySignature.set(hasher.high, hasher.low, id);
    const action = { id, process, blocked, eras, uses, held, keeps, resets };
    this.register(action);
    return action;
  }

  private register(action: Action): void {
    this.all.push(action);
    const { kernel } = this;
    kernel.addAction(action.id, action.process, action.blocked, action.resets.length > 0);
    for (const mine of action.uses) {
      this.users.add(mine.address, mine, (theirs) => {
        const other = this.all[theirs.action];
        if (other.process === action.process) return;
        if (this.threatens(theirs, mine)) kernel.addRival(action.id, other.id);
        if (this.threatens(mine, theirs)) kernel.addRival(other.id, action.id);
      });
    }
    for (const { reset, by, threatened } of this.resetting) {
      if (!this.minds(action, reset)) continue;
      threatened.push(action);
      for (const id of by) kernel.addRival(action.id, id);
    }
    for (const node of action.resets) this.registerReset(action, node);
  }

  private registerReset({ id, process }: Action, node: number): void {
    let way = this.resetting.find(({ reset }) => reset.node === node && reset.process === process);
    if (!way) {
      const reset = { node, process };
      way = { reset, by: [], threatened: this.all.filter((other) => this.minds(other, reset)) };
      this.resetting.push(way);
    }
    way.by.push(id);
    for (const other of way.threatened) this.kernel.addRival(other.id, id);
    for (const victim of this.m.program.processes.keys())
      if (this.m.diesInReset(victim, node, process)) this.kernel.addKiller(victim, id);
  }

  private threatens(theirs: Use, mine: Use): boolean {
    const action = this.all[mine.action];
    const other = this.all[theirs.action];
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
    return !this.locksComeFree || action.keeps.includes(mine.address);
  }

  private minds({ process, uses }: Action, reset: Reset): boolean {
    return uses.some(({ address, kinds }) =>
      racesWithReset(this.m, process, address, kinds, reset),
    );
  }
}
