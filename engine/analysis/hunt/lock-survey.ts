import type { LockOrderEdge, LockUse } from "../../core/result";
import type { ProcessSpec } from "../../core/program";
import type { HuntLockEdge, HuntResult } from "./types";

function excludes(wanted: LockUse, held: LockUse): boolean {
  return wanted.lock === held.lock && [wanted.mode, held.mode].includes("exclusive");
}

/** The lock order of many races together. Any server can be a standby, so nodes are not told apart. */
export class LockSurvey {
  private readonly edges = new Map<string, HuntLockEdge>();

  add(edges: LockOrderEdge[], race: string, processes: ProcessSpec[]): void {
    for (const edge of edges) {
      const [held, wanted] = [edge.held, edge.wanted].map((use) => ({ ...use, node: "" }));
      const key = JSON.stringify([held, wanted, edge.waits]);
      const process = processes[edge.witness.process].name;
      if (!this.edges.has(key)) this.edges.set(key, { ...edge, held, wanted, race, process });
    }
  }

  /** A cycle may join edges of different races, or of different slots' locks. */
  describe(): HuntResult["lockOrder"] {
    const edges = [...this.edges.values()];
    const waiting = [...edges.keys()].filter((index) => edges[index].waits);
    const extend = (ring: number[]): number[][] => {
      const { wanted } = edges[ring.at(-1)!];
      if (excludes(wanted, edges[ring[0]].held)) return [ring];
      return waiting
        .filter((next) => next > ring[0] && excludes(wanted, edges[next].held))
        .filter((next) => ring.every((member) => edges[member].held.lock !== edges[next].held.lock))
        .flatMap((next) => extend([...ring, next]));
    };
    return { edges, cycles: waiting.flatMap((first) => extend([first])) };
  }
}
