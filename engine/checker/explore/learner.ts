import { LW_SHARED } from "../compiler/vocabulary";
import { LOCK_COUNT, LOCKS } from "../machine/address-map";
import { waitKinds, type Machine } from "../machine/machine";
import * as entry from "../machine/memory";
import { Actions } from "./actions";
import { FingerprintMap } from "./fingerprint-map";
import {
  decodeFootprint,
  encodeFootprint,
  lockOf,
  readFootprint,
  type Access,
  type Footprint,
} from "./footprint";
import { Hasher } from "./hasher";
import type { KernelCalls } from "./kernel";
import { LockOrderLog } from "./lock-order";
import type { SharedLog } from "./shared-log";
import { Stops } from "./stops";
import { atLeast } from "./words";

/** Enough for another thread to come to the same conclusions. */
export interface Knowledge {
  footprints: Footprint[];
  /** Those of them that the current search has taken, in the order in which it first did. */
  taken: Footprint[];
}

type Standing = Pick<Footprint, "process" | "stack" | "held" | "eras">;

const dataKinds = [entry.READ, entry.WRITE, entry.REWRITE];

/**
 * Reads each step's trail for what the reductions need to know. A trail seen before costs one look-up.
 * A search counts only if `version` is at its end what it was at its start.
 */
export class Learner {
  readonly lockOrder: LockOrderLog;
  actions!: Actions;
  /** Set while other threads take part. */
  log: SharedLog | null = null;
  /** How many sites the last step passed: its length in unmerged steps. */
  sitesPassed = 0;
  /** Whether a footprint could not be passed on to the other threads. */
  logOverflowed = false;
  private readonly stops: Stops;
  /** The sites at which a lock has been taken, tried or released. */
  private readonly lockSites = new Set<number>();
  private readonly footprints: Footprint[] = [];
  private readonly known = new FingerprintMap();
  private readonly hasher = new Hasher();
  private taken: Footprint[] = [];
  /** Per footprint, one more than the id of its action in the current search; 0 until it is taken. */
  private actionIds = new Int32Array(0);
  /** Whether a process has held a lock while it waited for something else. */
  private stalls = false;
  private countsPreemptions = false;
  /** The version for which the machine's steps were last merged. */
  private merged = -1;

  constructor(
    private readonly m: Machine,
    private readonly kernel: KernelCalls,
  ) {
    this.stops = new Stops(m);
    this.lockOrder = new LockOrderLog(m);
    this.forgetActions();
  }

  /** Rises whenever something is learnt that the machine's steps or the reductions rest on. */
  get version(): number {
    const { m, stops, lockOrder } = this;
    const doubts = [this.stalls, lockOrder.isCircular, this.logOverflowed].filter(Boolean).length;
    return (
      stops.version + m.lateReads + doubts + (this.countsPreemptions ? this.lockSites.size : 0)
    );
  }

  get knowledge(): Knowledge {
    return { footprints: this.footprints, taken: this.taken };
  }

  /**
   * Makes the machine's steps as long as is known to be safe. A preemption can stop a process between
   * two locks, so counting them exactly takes shorter steps than a verdict does.
   */
  mergeSteps(countsPreemptions: boolean = false): void {
    const unchanged = countsPreemptions === this.countsPreemptions && this.version === this.merged;
    // New tables empty the cache of steps.
    if (unchanged && this.m.stopsOf !== null) return;
    this.countsPreemptions = countsPreemptions;
    this.merged = this.version;
    this.m.stopsOf = this.stops.tables(this.countsPreemptions ? this.lockSites : null);
    this.m.contendedSubjects = new Set(this.stops.subjects);
    this.m.mergesLocks = !this.countsPreemptions && !this.lockOrder.isCircular;
  }

  /** Drops the actions of steps that have since been split. */
  beginSearch(): void {
    this.mergeSteps();
    this.forgetActions();
  }

  private forgetActions(): void {
    this.actions = new Actions(this.m, this.kernel, !this.stalls && !this.lockOrder.isCircular);
    this.actionIds.fill(0);
    this.taken = [];
  }

  /** Joins the search of the learner that had this knowledge. */
  adopt({ footprints, taken }: Knowledge): void {
    for (const footprint of footprints) this.digest(footprint);
    this.beginSearch();
    for (const footprint of taken) this.take(footprint);
  }

  /** Takes in what other threads have learnt. Returns whether there was anything. */
  catchUp(): boolean {
    if (!this.log?.hasNext) return false;
    while (this.log.hasNext) this.hear();
    return true;
  }

  private hear(): number {
    const footprint = decodeFootprint(this.log!.next());
    this.digest(footprint);
    return this.take(footprint);
  }

  standing(process: number): Standing {
    const { m } = this;
    return { process, stack: m.siteIdsOf(process), held: m.locks.heldBy(process), eras: m.eras };
  }

  /** The id of the footprint of the step, or the attempt, that the machine has just made from there. */
  learn(standing: Standing, blocked: boolean): number {
    const { m, known } = this;
    const { high, low } = this.hash(standing, blocked);
    const id = known.get(high, low);
    if (id >= 0) return id;
    const { process, stack, held, eras } = standing;
    const trail = m.trail.slice(0, m.trailLength);
    const fresh = this.add({ process, blocked, stack, held, eras, trail });
    known.set(high, low, fresh);
    return fresh;
  }

  private hash({ process, eras }: Standing, blocked: boolean): Hasher {
    const { m, hasher } = this;
    const { trail, state, locks } = m;
    if (blocked && locks.awaited !== 0) {
      const kind = locks.awaitedMode === LW_SHARED ? entry.ACQUIRE_SHARED : entry.ACQUIRE_EXCLUSIVE;
      m.note(kind, locks.awaited);
    }
    const base = m.map.processBase(process);
    hasher.begin(2 * process + Number(blocked)).add(eras);
    for (let i = 0; i < state[base + LOCK_COUNT]; i++) hasher.add(state[base + LOCKS + i]);
    hasher.add(-1);
    let sites = 0;
    for (let i = 0, length = Math.min(m.trailLength, trail.length); i < length; i++) {
      if ((trail[i] & entry.TRAIL_KIND) === entry.SITE) sites++;
      hasher.add(trail[i]);
    }
    this.sitesPassed = sites;
    return hasher;
  }

  /** The id of a footprint's action in the current search. */
  actionOf(footprint: number): number {
    const known = this.actionIds[footprint];
    return known !== 0 ? known - 1 : this.share(footprint);
  }

  /** The state lies on a cycle. Polling under a lock is as good as waiting under it. */
  notePolling(process: number): void {
    const held = this.m.locks.heldBy(process);
    if (held.length === 0 || this.stalls) return;
    const trail = new Int32Array(0);
    this.add({ process, blocked: true, stack: [], held, eras: this.m.eras, trail });
  }

  private add(footprint: Footprint): number {
    const id = this.digest(footprint);
    if (this.log !== null) this.share(id);
    return id;
  }

  /** Every thread numbers the actions in the log's order. */
  private share(id: number): number {
    const { log } = this;
    const footprint = this.footprints[id];
    const end = log?.append(encodeFootprint(footprint)) ?? 0;
    this.logOverflowed ||= end < 0;
    let action = end > 0 ? -1 : this.take(footprint);
    while (log !== null && log.position < end) action = this.hear();
    this.actionIds[id] = action + 1;
    return action;
  }

  private take(footprint: Footprint): number {
    const { accesses, held } = readFootprint(this.m, footprint);
    this.taken.push(footprint);
    return this.actions.of(footprint, accesses, held).id;
  }

  /** Returns the id that it gives the footprint. */
  private digest(footprint: Footprint): number {
    const { process, blocked, held, stack } = footprint;
    if (!blocked) this.kernel.addMover(process);
    const { accesses } = readFootprint(this.m, footprint);
    const kind = this.m.model.sites[stack[stack.length - 1]]?.kind;
    const waits = blocked || waitKinds.includes(kind);
    this.stalls ||= held.length > 0 && waits && kind !== "lock";
    let previous: Access | undefined;
    for (const access of accesses) {
      this.noteAccess(footprint, access, previous);
      previous = access;
    }
    this.actionIds = atLeast(this.actionIds, this.footprints.push(footprint));
    return this.footprints.length - 1;
  }

  private noteAccess(footprint: Footprint, access: Access, previous: Access | undefined): void {
    const { process } = footprint;
    const { site, kind, address } = access;
    if (kind === entry.RESET) return this.stops.reset({ node: address, process }, access);
    this.stops.use(process, access);
    if (dataKinds.includes(kind)) return;
    this.lockSites.add(site);
    const lock = lockOf(access);
    const tried = previous?.kind === entry.TRY && previous.address === address;
    if (lock) this.lockOrder.record(footprint, access, lock, !tried);
  }
}
