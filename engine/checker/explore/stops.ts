import type { HeldLock } from "../machine/locks";
import { waitKinds, type Machine } from "../machine/machine";
import { ALWAYS_STOP, PASS, STOP, STOP_AND_MERGE } from "../machine/runtime";
import {
  acquires,
  excludeEachOther,
  isGoneBy,
  racesWithReset,
  rivalsOf,
  type Reset,
} from "./conflicts";
import { FingerprintMap } from "./fingerprint-map";
import { reliableLocks, type Access } from "./footprint";
import { Hasher } from "./hasher";
import { WordUsers } from "./word-users";

interface Use {
  process: number;
  site: number;
  subject: number;
  /** One bit. */
  kinds: number;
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
  private readonly users = new WordUsers<Use>();
  private readonly known = new FingerprintMap();
  private readonly hasher = new Hasher();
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
    const { m, hasher, known } = this;
    hasher.begin(process).add(site).add(subject).add(address).add(kind).add(eras).addLocks(held);
    if (known.get(hasher.high, hasher.low) >= 0) return;
    known.set(hasher.high, hasher.low, 0);
    const locks = reliableLocks(m, process, held);
    const use = { process, site, subject, kinds: 1 << kind, locks, eras };
    // Waiting acquires order themselves: that is what lets them merge with what follows.
    const rivals = rivalsOf(use.kinds) & (use.kinds & acquires ? ~acquires : ~0);
    this.users.add(address, use, (other) => {
      if (
        other.process === process ||
        !(other.kinds & rivals) ||
        excludeEachOther(locks, other.locks) ||
        isGoneBy(m, process, eras, other.eras) ||
        isGoneBy(m, other.process, other.eras, eras)
      )
        return;
      this.contend(process, use);
      this.contend(other.process, other);
    });
    for (const reset of this.resets) this.weigh(address, use, reset);
  }

  reset(reset: Reset, access: Access): void {
    this.contend(reset.process, access);
    if (this.resets.some(({ node, process }) => node === reset.node && process === reset.process))
      return;
    this.resets.push(reset);
    this.users.forEach((address, use) => this.weigh(address, use, reset));
  }

  private weigh(address: number, use: Use, reset: Reset): void {
    if (racesWithReset(this.m, use.process, address, use.kinds, reset))
      this.contend(use.process, use);
  }
}
