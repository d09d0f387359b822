import { onlyLooks } from "./conflicts";

/** The uses of each word. Most only look, and those need not be weighed against each other. */
export class WordUsers<Use extends { kinds: number }> {
  private readonly looking = new Map<number, Use[]>();
  private readonly changing = new Map<number, Use[]>();

  /** Adds a use, after showing `weigh` each earlier one that could be its rival. */
  add(address: number, use: Use, weigh: (other: Use) => void): void {
    const looks = onlyLooks(use.kinds);
    this.changing.get(address)?.forEach(weigh);
    if (!looks) this.looking.get(address)?.forEach(weigh);
    const users = looks ? this.looking : this.changing;
    const earlier = users.get(address);
    if (earlier) earlier.push(use);
    else users.set(address, [use]);
  }

  forEach(visit: (address: number, use: Use) => void): void {
    for (const users of [this.looking, this.changing])
      for (const [address, uses] of users) for (const use of uses) visit(address, use);
  }
}
