const LOCK = 0;
const LENGTH = 1;
const FIRST = 2;
const words = 1 << 22;

/** Lists of numbers in memory that threads share. All read them in one order. */
export class SharedLog {
  /** How far this thread has read. */
  position = FIRST;

  constructor(readonly data: Int32Array = new Int32Array(new SharedArrayBuffer(4 * words))) {
    Atomics.compareExchange(data, LENGTH, 0, FIRST);
  }

  /** Returns where the entry ends, or -1 if there is no room. */
  append(entry: number[]): number {
    const { data } = this;
    while (Atomics.compareExchange(data, LOCK, 0, 1) !== 0) Atomics.wait(data, LOCK, 1, 1);
    const start = data[LENGTH];
    const end = start + 1 + entry.length;
    if (end <= data.length) {
      data[start] = entry.length;
      data.set(entry, start + 1);
      Atomics.store(data, LENGTH, end);
    }
    Atomics.store(data, LOCK, 0);
    return end <= data.length ? end : -1;
  }

  get hasNext(): boolean {
    return this.position < Atomics.load(this.data, LENGTH);
  }

  next(): number[] {
    const length = this.data[this.position++];
    return Array.from(this.data.subarray(this.position, (this.position += length)));
  }
}
