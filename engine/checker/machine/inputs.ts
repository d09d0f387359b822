import type { AddressMap } from "./address-map";

/** A step that depends on more words than this is not worth remembering. */
const mostInputs = 512;

/** Lists the words outside its own process that a step looks at, each with its value beforehand. */
export class Inputs {
  /** Pairs of address and value, in the order of first use. */
  readonly pairs = new Int32Array(2 * mostInputs);
  length = 0;
  /** Whether the list and the process's own words decide all that the step did. */
  complete = false;
  watching = false;
  /** Per word, the last watch that listed it. */
  private listedIn = new Float64Array(0);
  private watches = 0;
  private ownStart = 0;
  private ownEnd = 0;

  constructor(private readonly map: AddressMap) {}

  /** Begins the list for the process's next step. */
  watch(process: number): void {
    if (this.watches === 0) this.listedIn = new Float64Array(this.map.processStart);
    this.ownStart = this.map.processStart + process * this.map.processWords;
    this.ownEnd = this.ownStart + this.map.processWords;
    this.length = 0;
    this.watches++;
    this.watching = this.complete = true;
  }

  isOwn(address: number): boolean {
    return address >= this.ownStart && address < this.ownEnd;
  }

  note(address: number, value: number): void {
    if (address >= this.map.processStart) {
      if (!this.isOwn(address)) this.giveUp();
    } else if (this.listedIn[address] !== this.watches) {
      if (this.length === this.pairs.length) return this.giveUp();
      this.listedIn[address] = this.watches;
      this.pairs[this.length++] = address;
      this.pairs[this.length++] = value;
    }
  }

  giveUp(): void {
    this.watching = this.complete = false;
  }
}
