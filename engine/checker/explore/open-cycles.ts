import { FingerprintMap } from "./fingerprint-map";

interface Member {
  high: number;
  low: number;
  /** Counts the states in the order in which the search entered them. */
  visit: number;
}

/**
 * States that the search has left, but that lead back to one on its path. As in Tarjan's algorithm,
 * they are finished together with the first state of their strongly connected component.
 */
export class OpenCycles {
  private readonly members: Member[] = [];
  private indexes = new FingerprintMap();

  get size(): number {
    return this.members.length;
  }

  add(member: Member): void {
    this.indexes.set(member.high, member.low, this.members.push(member) - 1);
  }

  /** -1 if the state is not among them. */
  visitOf(high: number, low: number): number {
    if (this.members.length === 0) return -1;
    const member = this.members[this.indexes.get(high, low)] as Member | undefined;
    return member?.high === high && member.low === low ? member.visit : -1;
  }

  /** Removes and returns those that were entered after the given visit. */
  close(visit: number): Member[] {
    const { members } = this;
    const closed = members.splice(members.findLastIndex((member) => member.visit < visit) + 1);
    if (members.length === 0 && this.indexes.size > 1 << 16) this.indexes = new FingerprintMap();
    return closed;
  }
}
