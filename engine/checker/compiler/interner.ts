/** Numbers things in the order in which they are first seen. */
export class Interner<T> {
  readonly items: T[] = [];
  private readonly ids = new Map<T, number>();

  constructor(...first: T[]) {
    for (const item of first) this.idOf(item);
  }

  idOf(item: T): number {
    let id = this.ids.get(item);
    if (id === undefined) this.ids.set(item, (id = this.items.push(item) - 1));
    return id;
  }
}
