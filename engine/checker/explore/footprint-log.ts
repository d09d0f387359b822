import type { Footprint } from "./footprint";

const LOCK = 0;
const LENGTH = 1;
const FIRST = 2;
const words = 1 << 22;

/** Footprints in memory that threads share. All read them in one order, and so number actions alike. */
export class FootprintLog {
  /** How far this thread has read. */
  position = FIRST;

  constructor(readonly data: Int32Array = new Int32Array(new SharedArrayBuffer(4 * words))) {
    Atomics.compareExchange(data, LENGTH, 0, FIRST);
  }

  /** Returns where the entry ends, or -1 if there is no room. */
  append({ process, blocked, stack, held, trail }: Footprint): number {
    const { data } = this;
    const locks = held.map(({ address, mode }) => address * 2 + mode);
    const lists = [stack, locks, trail].flatMap((list) => [[list.length], list]).flat();
    const entry = [process, Number(blocked)].concat(lists);
    while (Atomics.compareExchange(data, LOCK, 0, 1) !== 0) Atomics.wait(data, LOCK, 1, 1);
    const end = data[LENGTH] + entry.length;
    if (end <= data.length) {
      data.set(entry, data[LENGTH]);
      Atomics.store(data, LENGTH, end);
    }
    Atomics.store(data, LOCK, 0);
    return end <= data.length ? end : -1;
  }

  /** The next footprint that this thread has not read. */
  next(): Footprint | undefined {
    const { data } = this;
    if (this.position === Atomics.load(data, LENGTH)) return undefined;
    const list = (): number[] => {
      const length = data[this.position++];
      return [...data.subarray(this.position, (this.position += length))];
    };
    return {
      process: data[this.position++],
      blocked: data[this.position++] !== 0,
      stack: list(),
      held: list().map((word) => ({ address: word >> 1, mode: word & 1 })),
      trail: list(),
    };
  }
}
