import type { RaceOperation } from "../../core/program";
import type { Machine } from "./machine";

/** Per kind of fault, two words: how many the race may still spend, and on which nodes, as bits. */
export class Faults {
  /** Per kind, whether one has ever been spent. */
  readonly spent: Uint8Array;

  constructor(
    private readonly m: Machine,
    private readonly start: number,
  ) {
    this.spent = new Uint8Array(m.model.faultKinds.length);
  }

  allow(faults: RaceOperation["faults"]): void {
    this.m.model.faultKinds.forEach((kind, index) => {
      const { count = 0, nodes = [] } = faults.find((fault) => fault.kind === kind) ?? {};
      this.m.store(this.start + 2 * index, count);
      this.m.store(
        this.start + 2 * index + 1,
        nodes.reduce((bits, node) => bits | (1 << node), 0),
      );
    });
  }

  available(kind: number): number {
    const { m } = this;
    const word = this.start + 2 * kind;
    return Number((m.peek(word + 1) & (1 << m.node)) !== 0 && m.read(word) > 0);
  }

  spend(kind: number): void {
    const word = this.start + 2 * kind;
    this.m.write(word, this.m.peek(word) - 1);
    this.spent[kind] = 1;
    this.m.spentFault = true;
    this.m.reporter.mark("fault", this.m.model.faultKinds[kind]);
  }

  maybeSpend(kind: number): number {
    if (this.available(kind) === 0 || this.m.choose(2) === 0) return 0;
    this.spend(kind);
    return 1;
  }
}
