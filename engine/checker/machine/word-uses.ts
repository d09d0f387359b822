const READ_FIRST = 1;
const WRITTEN_FIRST = 2;

/** Sorts the words that some steps touch into those whose old value mattered, and those overwritten unseen. */
export class WordUses {
  recording = false;
  readonly reads: number[] = [];
  readonly writes: number[] = [];
  /** For each of `writes`, the length of the undo log before it. */
  private readonly marks: number[] = [];
  private status = new Uint8Array(0);

  constructor(private readonly words: number) {}

  begin(): void {
    if (this.status.length === 0) this.status = new Uint8Array(this.words);
    for (const address of this.reads) this.status[address] = 0;
    for (const address of this.writes) this.status[address] = 0;
    this.reads.length = this.writes.length = this.marks.length = 0;
    this.recording = true;
  }

  read(address: number): void {
    if (this.status[address] !== 0) return;
    this.status[address] = READ_FIRST;
    this.reads.push(address);
  }

  write(address: number, mark: number): void {
    if (this.status[address] !== 0) return;
    this.status[address] = WRITTEN_FIRST;
    this.writes.push(address);
    this.marks.push(mark);
  }

  /** A write that is taken back hides nothing. */
  undoTo(mark: number): void {
    const { marks } = this;
    while (marks.length > 0 && marks[marks.length - 1] >= mark) {
      marks.pop();
      this.status[this.writes.pop()!] = 0;
    }
  }
}
