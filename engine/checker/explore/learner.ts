import { LW_SHARED } from "../compiler/vocabulary";
import { LOCK_COUNT, LOCKS } from "../machine/address-map";
import { waitKinds, type Machine } from "../machine/machine";
import * as entry from "../machine/memory";
import { Actions, type Action } from "./actions";
import { FingerprintMap } from "./fingerprint-map";
import {
  decodeFootprint,
  encodeFootprint,
  lockOf,
  readFootprint,
  type Access,
  type Footprint,
} from "./footprint";
import { LockOrderLog } from "./lock-order";
import type { SharedLog } from "./shared-log";
import { Stops } from "./stops";

/** Enough for another thread to come to the same conclusions. */
export interface Knowledge {
  footprints: Footprint[];
  /** How many of them came before the current search. */
  earlier: number;
  actionWords: number;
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
  private earlier = 0;
  /** Whether a process has held a lock while it waited for something else. */
  private stalls = false;
  private countsPreemptions = false;
  /** The version for which the machine's steps were last merged. */
  private merged = -1;
  private known!: FingerprintMap;
  private high = 0;
  private low = 0;

  constructor(private readonly m: Machine) {
    this.stops = new Stops(m);
    this.lockOrder = new LockOrderLog(m);
    this.forgetActions(8);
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
    return {
      footprints: this.footprints,
      earlier: this.earlier,
      actionWords: this.actions.capacity,
    };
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
  beginSearch(
    actionWords: number = this.actions.capacity * (this.actions.overflowed ? 4 : 1),
  ): void {
    this.merged = -1;
    this.mergeSteps();
    this.forgetActions(actionWords);
  }

  private forgetActions(words: number): void {
    this.actions = new Actions(this.m, words, !this.stalls && !this.lockOrder.isCircular);
    this.known = new FingerprintMap();
    this.earlier = this.footprints.length;
  }

  /** Joins the search of the learner that had this knowledge. */
  adopt({ footprints, earlier, actionWords }: Knowledge): void {
    for (const footprint of footprints.slice(0, earlier)) this.digest(footprint);
    this.beginSearch(actionWords);
    for (const footprint of footprints.slice(earlier)) this.actionOf(footprint);
  }

  /** Takes in what other threads have learnt. */
  catchUp(): void {
    while (this.log?.hasNext) this.actionOf(decodeFootprint(this.log.next()));
  }

  standing(process: number): Standing {
    const { m } = this;
    return {
      process,
      stack: m.sitesOf(process).map(({ id }) => id),
      held: m.locks.heldBy(process),
      eras: m.eras,
    };
  }

  /** The action of the step, or the attempt, that the machine has just made from there. */
  learn(standing: Standing, blocked: boolean): Action {
    const known = this.recognise(standing, blocked);
    if (known) return known;
    const trail = [...this.m.trail.subarray(0, this.m.trailLength)];
    const action = this.share({ ...standing, blocked, trail });
    this.known.set(this.high, this.low, action.id);
    return action;
  }

  private recognise({ process, eras }: Standing, blocked: boolean): Action | undefined {
    const { m } = this;
    const { trail, state, locks } = m;
    if (blocked && locks.awaited !== 0) {
      const kind = locks.awaitedMode === LW_SHARED ? entry.ACQUIRE_SHARED : entry.ACQUIRE_EXCLUSIVE;
      m.note(kind, locks.awaited);
    }
    const base = m.map.processBase(process);
    let high = Math.imul(2 * process + (blocked ? 2 : 1), 0x2c1b3c6d) ^ eras;
    for (let i = 0; i < state[base + LOCK_COUNT]; i++)
      high = Math.imul((high ^ (high >>> 13)) + state[base + LOCKS + i], 0x2c1b3c6d);
    let low = high;
    let sites = 0;
    for (let i = 0, length = Math.min(m.trailLength, trail.length); i < length; i++) {
      const word = trail[i];
      if ((word & entry.TRAIL_KIND) === entry.SITE) sites++;
      high = Math.imul(high ^ word, 0x9e3779b1);
      high ^= high >>> 15;
      low = Math.imul(low + word, 0x85ebca6b);
      low ^= low >>> 13;
    }
    this.high = high;
    this.low = low;
    this.sitesPassed = sites;
    const id = this.known.get(high, low);
    return id < 0 ? undefined : this.actions.all[id];
  }

  /** The state lies on a cycle. Polling under a lock is as good as waiting under it. */
  notePolling(process: number): void {
    const held = this.m.locks.heldBy(process);
    if (held.length > 0 && !this.stalls)
      this.share({ process, blocked: true, stack: [], held, eras: this.m.eras, trail: [] });
  }

  private share(footprint: Footprint): Action {
    if (this.log === null) return this.actionOf(footprint);
    // Every thread numbers the actions in the log's order.
    const end = this.log.append(encodeFootprint(footprint));
    this.logOverflowed ||= end < 0;
    let action: Action | undefined;
    while (this.log.position < end) action = this.actionOf(decodeFootprint(this.log.next()));
    return action ?? this.actionOf(footprint);
  }

  private actionOf(footprint: Footprint): Action {
    const { accesses, held } = this.digest(footprint);
    return this.actions.of(footprint, accesses, held);
  }

  private digest(footprint: Footprint): ReturnType<typeof readFootprint> {
    const { blocked, held, stack } = footprint;
    const read = readFootprint(this.m, footprint);
    this.footprints.push(footprint);
    const kind = this.m.model.sites[stack[stack.length - 1]]?.kind;
    const waits = blocked || waitKinds.includes(kind);
    this.stalls ||= held.length > 0 && waits && kind !== "lock";
    read.accesses.forEach((access, i) => this.noteAccess(footprint, access, read.accesses[i - 1]));
    return read;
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
