import type { HeldLock } from "../machine/locks";
import { waitKinds, type Machine } from "../machine/machine";
import { ALWAYS_STOP, PASS, STOP, STOP_AND_MERGE } from "../machine/runtime";
import {
  acquires,
  excludeEachOther,
  isGoneBy,
  keyOf,
  racesWithReset,
  rivalsOf,
  type Reset,
} from "./conflicts";
import { reliableLocks, type Access } from "./footprint";

interface Use {
  process: number;
  site: number;
  /** One bit. */
  kind: number;
  locks: HeldLock[];
  eras: number;
}

/**
 * Decides where steps have to end (Lipton's reduction). An access ends a step only if another
 * process has been seen to use the same word in a rival way with no lock between them. That is learnt
 * while searching, so a search counts only if it learnt nothing: the first unknown conflict in any
 * run would have shown itself in the merged runs too.
 */
export class Stops {
  /** Rises with each site that has to end a step. */
  version = 0;
  private readonly uncontended: Uint8Array;
  private readonly contended: Set<number>[];
  private readonly uses = new Map<number, Map<string, Use>>();
  private readonly resets: Reset[] = [];

  constructor(private readonly m: Machine) {
    this.uncontended = Uint8Array.from(m.model.sites, ({ kind }) => {
      if (kind === "lock") return STOP_AND_MERGE;
      return kind === "choice" || waitKinds.includes(kind) ? ALWAYS_STOP : PASS;
    });
    this.contended = m.program.processes.map(() => new Set());
  }

  /** With `atLocks`, lock operations merge with nothing, so that preemptions are counted exactly. */
  tables(atLocks: Set<number> | null): Uint8Array[] {
    const { sites } = this.m.model;
    return this.contended.map((contended) => {
      const table = this.uncontended.slice();
      for (const id of [...contended, ...(atLocks ?? [])]) {
        if (sites[id]?.kind === "lock") table[id] = ALWAYS_STOP;
        else if (table[id] === PASS) table[id] = STOP;
      }
      return table;
    });
  }

  private contend(process: number, site: number): void {
    if (this.contended[process].has(site)) return;
    this.contended[process].add(site);
    if (["access", "lock"].includes(this.m.model.sites[site]?.kind)) this.version++;
  }

  use(process: number, { site, address, kind, held, eras }: Access): void {
    const { m } = this;
    const locks = reliableLocks(m, process, held);
    const kindBit = 1 << kind;
    let known = this.uses.get(address);
    if (!known) this.uses.set(address, (known = new Map<string, Use>()));
    const key = `${process} ${site} ${kind} ${eras} ${keyOf(locks)}`;
    if (known.has(key)) return;
    const use = { process, site, kind: kindBit, locks, eras };
    known.set(key, use);
    // Waiting acquires order themselves: that is what lets them merge with what follows.
    const rivals = rivalsOf(kindBit) & (kindBit & acquires ? ~acquires : ~0);
    for (const other of known.values()) {
      if (
        other.process === process ||
        !(other.kind & rivals) ||
        excludeEachOther(use.locks, other.locks) ||
        isGoneBy(m, process, eras, other.eras) ||
        isGoneBy(m, other.process, other.eras, eras)
      )
        continue;
      this.contend(process, site);
      this.contend(other.process, other.site);
    }
    for (const reset of this.resets) this.weigh(address, use, reset);
  }

  reset(reset: Reset, site: number): void {
    this.contend(reset.process, site);
    if (this.resets.some(({ node, process }) => node === reset.node && process === reset.process))
      return;
    this.resets.push(reset);
    for (const [address, known] of this.uses)
      for (const use of known.values()) this.weigh(address, use, reset);
  }

  private weigh(address: number, { process, site, kind }: Use, reset: Reset): void {
    if (racesWithReset(this.m, process, address, kind, reset)) this.contend(process, site);
  }
}
