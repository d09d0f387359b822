import type { Site } from "../compiler/graph";
import type { HeldLock } from "../machine/locks";
import type { Machine } from "../machine/machine";
import { framesOf, lockUse } from "../machine/status";
import type { LockOrder, LockOrderEdge, LockUse } from "../../core/result";
import { clash } from "./conflicts";
import type { Access, Footprint } from "./footprint";

interface Request {
  held: HeldLock;
  wanted: HeldLock;
  waits: boolean;
  process: number;
  stack: Site[];
}

const longestCycle = 4;

/** The cycles in which each edge wants a lock that the next one holds in a conflicting mode. */
export function lockCycles<Lock, Edge extends { held: Lock; wanted: Lock }>(
  edges: Edge[],
  conflict: (a: Lock, b: Lock) => boolean,
): Edge[][] {
  function extend(ring: Edge[], candidates: Edge[]): Edge[][] {
    const { wanted } = ring.at(-1)!;
    if (conflict(wanted, ring[0].held)) return [ring];
    if (ring.length === longestCycle) return [];
    return candidates
      .filter((next) => conflict(wanted, next.held))
      .filter((next) => !ring.some((edge) => edge === next || conflict(edge.held, next.held)))
      .flatMap((next) => extend([...ring, next], candidates));
  }
  return edges.flatMap((first, i) => extend([first], edges.slice(i + 1)));
}

/** Which locks have been asked for under which others. */
export class LockOrderLog {
  /** Whether locks have been waited for in a circle, whatever their modes. */
  isCircular = false;
  private readonly requests = new Map<string, Request>();
  private readonly wantedUnder = new Map<number, Set<number>>();

  constructor(private readonly m: Machine) {}

  record(
    footprint: Footprint,
    { site, held: heldLocks }: Access,
    wanted: HeldLock,
    waits: boolean,
  ): void {
    // A merged step may have left the calls in which it began.
    const ids = footprint.stack.at(-1) === site ? footprint.stack : [site];
    const stack = ids.map((id) => this.m.model.sites[id]);
    for (const held of heldLocks) {
      const key = [held.address, held.mode, wanted.address, wanted.mode, waits].join();
      if (this.requests.has(key)) continue;
      this.requests.set(key, { held, wanted, waits, process: footprint.process, stack });
      if (waits) this.order(held.address, wanted.address);
    }
  }

  private order(first: number, second: number): void {
    this.wantedUnder.set(first, (this.wantedUnder.get(first) ?? new Set<number>()).add(second));
    const later = new Set([second]);
    for (const lock of later) for (const next of this.wantedUnder.get(lock) ?? []) later.add(next);
    this.isCircular ||= later.has(first);
  }

  private general({ address, mode }: HeldLock): LockUse {
    const use = lockUse(this.m, address, mode);
    return { ...use, lock: use.lock.replace(/\[[^\]]*\]/g, "[]") };
  }

  describe(): LockOrder {
    const edges: LockOrderEdge[] = [];
    const indexes = new Map<string, number>();
    const edgeOf = new Map<Request, number>();
    for (const request of this.requests.values()) {
      const edge = {
        held: this.general(request.held),
        wanted: this.general(request.wanted),
        waits: request.waits,
      };
      const key = JSON.stringify(edge);
      if (!indexes.has(key)) {
        const stack = framesOf(request.stack);
        indexes.set(key, edges.push({ ...edge, witness: { process: request.process, stack } }) - 1);
      }
      edgeOf.set(request, indexes.get(key)!);
    }
    // Cycles are found among single locks, so two slots' locks taken in one order are none.
    const waiting = [...this.requests.values()].filter(({ waits }) => waits);
    const rings = lockCycles(waiting, clash).map((ring) => ring.map((each) => edgeOf.get(each)!));
    return {
      edges,
      cycles: [...new Map(rings.map((ring) => [ring.toSorted().join(), ring])).values()],
    };
  }
}
