// Lists that grow when asked to, with zeroes. Growing moves their elements.

@unmanaged
class Block {
  start: usize = heap.alloc(0);
  protected bytes: usize = 0;

  @inline
  protected reserveBytes(bytes: usize): void {
    if (bytes > this.bytes) this.grow(max(bytes, 2 * this.bytes));
  }

  private grow(bytes: usize): void {
    this.start = heap.realloc(this.start, bytes);
    memory.fill(this.start + this.bytes, 0, bytes - this.bytes);
    this.bytes = bytes;
  }

  /** Leaves it empty. */
  release(): void {
    heap.free(this.start);
    this.start = heap.alloc(0);
    this.bytes = 0;
  }
}

@unmanaged
export class Words extends Block {
  @inline
  reserve(length: i32): void {
    this.reserveBytes(4 * length);
  }

  @inline
  addressOf(index: i32): usize {
    return this.start + 4 * index;
  }

  @inline
  get(index: i32): i32 {
    return load<i32>(this.addressOf(index));
  }

  @inline
  set(index: i32, word: i32): void {
    store<i32>(this.addressOf(index), word);
  }

  @inline
  includes(word: i32, start: i32, end: i32): bool {
    for (let index = start; index < end; index++) if (this.get(index) === word) return true;
    return false;
  }
}

@unmanaged
export class Records<T> extends Block {
  @inline
  reserve(length: i32): void {
    this.reserveBytes(offsetof<T>() * length);
  }

  @inline
  at(index: i32): T {
    return changetype<T>(this.start + offsetof<T>() * index);
  }
}

/** Sets of small numbers, each `width` bytes of bits. */
@unmanaged
export class Sets extends Block {
  width: usize = 8;

  @inline
  reserve(length: i32): void {
    this.reserveBytes(this.width * length);
  }

  @inline
  at(index: i32): usize {
    return this.start + this.width * index;
  }

  @inline
  include(index: i32, member: i32): void {
    const word = this.at(index) + 8 * (member >> 6);
    store<u64>(word, load<u64>(word) | (u64(1) << member));
  }

  /** Makes room for `width` bytes in each set. */
  widen(width: usize): void {
    const narrow = this.width;
    if (width <= narrow) return;
    const length = i32(this.bytes / narrow);
    this.reserveBytes(width * length);
    this.width = width;
    for (let index = length - 1; index >= 0; index--) {
      memory.copy(this.at(index), this.start + narrow * index, narrow);
      memory.fill(this.at(index) + narrow, 0, width - narrow);
    }
    this.bytes = width * length;
  }
}
