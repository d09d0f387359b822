import { lockCycles } from "../../checker/explore/lock-order";
import type { LockOrderEdge, LockUse } from "../../core/result";
import type { ProcessSpec } from "../../core/program";
import type { HuntLockEdge, HuntResult } from "./types";

function excludes(wanted: LockUse, held: LockUse): boolean {
  return wanted.lock === held.lock && [wanted.mode, held.mode].includes("exclusive");
}

/** Any server can be a standby, so nodes are not told apart. */
export function edgesOfRace(
  edges: LockOrderEdge[],
  race: string,
  processes: ProcessSpec[],
): HuntLockEdge[] {
  return edges.map((edge) => ({
    ...edge,
    held: { ...edge.held, node: "" },
    wanted: { ...edge.wanted, node: "" },
    race,
    process: processes[edge.witness.process].name,
  }));
}

function keyOf({ held, wanted, waits }: LockOrderEdge): string {
  return [held.lock, held.mode, wanted.lock, wanted.mode, waits].join();
}

/** The lock order of many races together. */
export class LockGraph {
  private readonly edges = new Map<string, HuntLockEdge>();

  add(edges: HuntLockEdge[]): void {
    for (const edge of edges) if (!this.has(edge)) this.edges.set(keyOf(edge), edge);
  }

  get all(): HuntLockEdge[] {
    return [...this.edges.values()];
  }

  has(edge: LockOrderEdge): boolean {
    return this.edges.has(keyOf(edge));
  }

  /** A cycle may join edges of different races, or of different slots' locks. */
  describe(): HuntResult["lockOrder"] {
    const edges = this.all;
    const waiting = edges.filter(({ waits }) => waits);
    const rings = lockCycles(waiting, excludes);
    return { edges, cycles: rings.map((ring) => ring.map((edge) => edges.indexOf(edge))) };
  }
}
