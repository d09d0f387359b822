const READ_FIRST = 1;
const WRITTEN_FIRST = 2;

/** Sorts the words that some steps touch into those whose old value mattered, and those overwritten unseen. */
export class WordUses {
  recording = false;
  readonly reads: number[] = [];
  /** Pairs of a word that was overwritten unseen, and the length of the undo log before that. */
  private writes = new Int32Array(0);
  private length = 0;
  private status = new Uint8Array(0);

  constructor(private readonly words: number) {}

  begin(): void {
    if (this.status.length === 0) {
      this.status = new Uint8Array(this.words);
      this.writes = new Int32Array(2 * this.words);
    }
    this.status.fill(0);
    this.reads.length = this.length = 0;
    this.recording = true;
  }

  read(address: number): void {
    if (this.status[address] !== 0) return;
    this.status[address] = READ_FIRST;
    this.reads.push(address);
  }

  /** Returns whether any of the words is new to it. */
  write(address: number, words: number, mark: number): boolean {
    const { status, writes } = this;
    let { length } = this;
    for (let at = address; at < address + words; at++) {
      if (status[at] !== 0) continue;
      status[at] = WRITTEN_FIRST;
      writes[length++] = at;
      writes[length++] = mark;
    }
    const any = length > this.length;
    this.length = length;
    return any;
  }

  /** Pairs of address and length. */
  overwritten(): number[] {
    const ranges: number[] = [];
    for (let i = 0, end = -1; i < this.length; i += 2, end++) {
      const address = this.writes[i];
      if (address === end) ranges[ranges.length - 1]++;
      else ranges.push((end = address), 1);
    }
    return ranges;
  }

  /** A write that is taken back hides nothing. */
  undoTo(mark: number): void {
    const { status, writes } = this;
    for (; this.length > 0 && writes[this.length - 1] >= mark; this.length -= 2)
      status[writes[this.length - 2]] = 0;
  }
}
