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
  subject: number;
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
  /** The words that have been loaded at such a site when it did. */
  readonly subjects = new Set<number>();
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

  private contend(process: number, { site, subject }: Pick<Use, "site" | "subject">): void {
    if (subject !== 0 && !this.subjects.has(subject)) {
      this.subjects.add(subject);
      this.version++;
    }
    if (this.contended[process].has(site)) return;
    this.contended[process].add(site);
    if (["access", "lock"].includes(this.m.model.sites[site]?.kind)) this.version++;
  }

  use(process: number, { site, subject, address, kind, held, eras }: Access): void {
    const { m } = this;
    const locks = reliableLocks(m, process, held);
    const kindBit = 1 << kind;
    let known = this.uses.get(address);
    if (!known) this.uses.set(address, (known = new Map<string, Use>()));
    const key = `${process} ${site} ${subject} ${kind} ${eras} ${keyOf(locks)}`;
    if (known.has(key)) return;
    const use = { process, site, subject, kind: kindBit, locks, eras };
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
      this.contend(process, use);
      this.contend(other.process, other);
    }
    for (const reset of this.resets) this.weigh(address, use, reset);
  }

  reset(reset: Reset, access: Access): void {
    this.contend(reset.process, access);
    if (this.resets.some(({ node, process }) => node === reset.node && process === reset.process))
      return;
    this.resets.push(reset);
    for (const [address, known] of this.uses)
      for (const use of known.values()) this.weigh(address, use, reset);
  }

  private weigh(address: number, use: Use, reset: Reset): void {
    if (racesWithReset(this.m, use.process, address, use.kind, reset))
      this.contend(use.process, use);
  }
}
