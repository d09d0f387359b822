/** Divides time among sources of work, each by its weight. One that has nothing saves nothing up. */
export class Shares<Item> {
  private readonly accounts: {
    weight: () => number;
    take: () => Item | undefined;
    spent: number;
  }[];

  constructor(sources: [weight: () => number, take: () => Item | undefined][]) {
    this.accounts = sources.map(([weight, take]) => ({ weight, take, spent: 0 }));
  }

  next(): { item: Item; charge(seconds: number): void } | null {
    const inTurn = this.accounts.toSorted((a, b) => a.spent - b.spent);
    for (const [index, account] of inTurn.entries()) {
      const item = account.take();
      if (item === undefined) continue;
      for (const idle of inTurn.slice(0, index)) idle.spent = account.spent;
      return { item, charge: (seconds) => void (account.spent += seconds / account.weight()) };
    }
    return null;
  }
}
