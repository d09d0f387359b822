import { Storage } from "../compiler/types";
import type { Machine } from "../machine/machine";
import { locate } from "../machine/status";
import type { Read, TraceStep } from "../../core/trace";

const storageNames = new Map<number, Read["storage"]>([
  [Storage.shared, "shared"],
  [Storage.durable, "durable"],
  [Storage.network, "network"],
]);

/** What one step read and wrote. Names are looked up at its end, when a new slot has its name. */
export class Accesses {
  private readonly reads = new Map<number, { value: number; judging: boolean }>();
  private readonly writes = new Map<number, number>();

  constructor(private readonly m: Machine) {}

  private isShown(address: number): boolean {
    return !this.m.observing && storageNames.has(this.m.map.storage[address]);
  }

  read(address: number): void {
    if (!this.isShown(address)) return;
    const judging = this.m.hidden > 0;
    const earlier = this.reads.get(address);
    if (earlier) earlier.judging &&= judging;
    else if (judging || !this.writes.has(address))
      this.reads.set(address, { value: this.m.state[address], judging });
  }

  write(address: number, before: number): void {
    if (this.isShown(address) && !this.writes.has(address)) this.writes.set(address, before);
  }

  clear(): void {
    this.reads.clear();
    this.writes.clear();
  }

  describe(): Pick<TraceStep, "reads" | "writes"> {
    return {
      reads: [...this.reads].map(([address, { value, judging }]) => ({
        ...this.access(address, value),
        ...(judging && { judging }),
      })),
      writes: [...this.writes].map(([address, before]) => ({
        ...this.access(address, this.m.state[address]),
        before: this.access(address, before).value,
      })),
    };
  }

  private access(address: number, word: number): Read {
    const { m } = this;
    const { name, type } = locate(m, address)!;
    const value =
      type.kind === "reference"
        ? (locate(m, word, type.target)?.name ?? "null")
        : m.format.print(type, word);
    const node = m.map.nodeOf(address);
    const prefix = node < 0 || node === m.node ? "" : `${m.program.nodes[node]}:`;
    return {
      address,
      name: prefix + name,
      storage: storageNames.get(m.map.storage[address])!,
      value,
    };
  }
}
