import { Records } from "./lists";

@unmanaged
class Entry {
  first: i32;
  second: i32;
  value: i32;
}

/** Maps pairs of words to words other than 0. */
@unmanaged
export class PairMap {
  private entries: Records<Entry> = new Records<Entry>();
  private bits: i32 = 0;
  private size: i32 = 0;

  constructor() {
    this.clear();
  }

  clear(): void {
    this.entries.release();
    this.entries.reserve(1 << (this.bits = 6));
    this.size = 0;
  }

  @inline
  private find(first: i32, second: i32): Entry {
    const hash: u32 = ((first * 0x2c1b3c6d) ^ second) * 0x297a2d39;
    let index = i32(hash >>> (32 - this.bits));
    let entry = this.entries.at(index);
    while (entry.value !== 0 && (entry.first !== first || entry.second !== second)) {
      index = (index + 1) & ((1 << this.bits) - 1);
      entry = this.entries.at(index);
    }
    return entry;
  }

  /** 0 if it is not there. */
  @inline
  get(first: i32, second: i32): i32 {
    return this.find(first, second).value;
  }

  set(first: i32, second: i32, value: i32): void {
    const entry = this.find(first, second);
    if (entry.value === 0) this.size++;
    entry.first = first;
    entry.second = second;
    entry.value = value;
    if (2 * this.size > 1 << this.bits) this.grow();
  }

  private grow(): void {
    const old = this.entries;
    const length = 1 << this.bits++;
    this.entries = new Records<Entry>();
    this.entries.reserve(2 * length);
    this.size = 0;
    for (let index = 0; index < length; index++) {
      const entry = old.at(index);
      if (entry.value !== 0) this.set(entry.first, entry.second, entry.value);
    }
    heap.free(old.start);
    heap.free(changetype<usize>(old));
  }
}
