import { FingerprintMap } from "./fingerprint-map";
import type { Breach, Finding } from "./findings";
import type { Driver, Space } from "./space";

/** The kernel's search of every schedule with at most `bound` preemptions, at any place or only at `pauses`. */
export class BoundedSearch implements Driver {
  finding: Finding | null = null;
  done = false;
  /** Per state and last mover, the most preemptions that were left there. */
  private readonly visited = new FingerprintMap();

  constructor(
    private readonly space: Space,
    bound: number,
    pauses: Set<number> | null,
    private readonly wanted: (breach: Breach) => boolean,
  ) {
    space.rewind();
    const { calls } = space.kernel;
    calls.beginBounded(bound, pauses === null);
    for (const pause of pauses ?? []) calls.addPause(...space.placeOfPause(pause));
  }

  get states(): number {
    return this.visited.size;
  }

  /** Whether the bound cut anything off. If not, these were all the schedules. */
  get bounded(): boolean {
    return Boolean(this.space.kernel.calls.boundCutsOff.value);
  }

  run(attempts: number): void {
    this.done = Boolean(this.space.drive(this, (calls) => calls.runBounded(attempts)));
  }

  review(): void {
    const { space, wanted } = this;
    if (!space.breaches.some(wanted)) return;
    this.finding = space.findings().find(wanted)!;
    space.kernel.calls.halt();
  }

  improves(high: number, low: number, preemptionsLeft: number): boolean {
    return this.visited.raise(high, low, preemptionsLeft);
  }
}
