import type { Block } from "./graph";

/** Labels nest, and a parser has only so much stack. */
const blocksPerPart = 400;

/**
 * Gives JavaScript a goto. A jump forwards breaks out of a labelled block that ends where its target
 * begins. Any other sets `pc` and goes round a loop, which V8 counts as running the whole function: if
 * all did, it would spend longer optimising the model than a search spends in it.
 */
export class Jumps {
  private readonly labelled = new Set<number>([0]);
  /** Per part, the cases of its switch on `pc`. */
  private readonly entries: string[][] = [];
  private readonly pcs = new Map<number, number>();
  private cases = 1;

  /** Code for the block at index `from`, or at -1 for a way in. */
  goTo(from: number, { index: to }: Block): string {
    this.labelled.add(to);
    if (to > from && partOf(to) === partOf(from)) return `break b${to};`;
    if (!this.pcs.has(to)) this.pcs.set(to, this.addEntry(`break b${to};`, partOf(to)));
    return `pc=${this.pcs.get(to)};continue;`;
  }

  /** The same for the end of that block, which needs no code to get to the next. */
  continueAt(from: number, block: Block): string {
    return this.follows(from, block) ? "" : this.goTo(from, block);
  }

  follows(from: number, block: Block): boolean {
    return block.index === from + 1 && partOf(from + 1) === partOf(from);
  }

  /** Returns the `pc` with which a call of the function runs this code first. */
  addEntry(code: string, part: number = 0): number {
    (this.entries[part] ??= []).push(`case ${this.cases}:${code}`);
    return this.cases++;
  }

  /** The function's body, from the code of each block. */
  join(bodies: string[]): string {
    let text = "";
    for (let start = 0; start < bodies.length; start += blocksPerPart) {
      let [opening, rest] = ["", ""];
      for (let i = start; i < Math.min(start + blocksPerPart, bodies.length); i++) {
        if (this.labelled.has(i)) opening = `b${i}:{${opening}`;
        rest += this.labelled.has(i) ? `}\n${bodies[i]}` : bodies[i];
      }
      const cases = this.entries[partOf(start)]?.join("\n") ?? "";
      const first = start === 0 ? "case 0:break b0;" : "";
      text += `part:{${opening}switch(pc){${first}${cases}default:break part}${rest}}`;
    }
    return this.pcs.size > 0 ? `for(;;){${text}}` : text;
  }
}

function partOf(index: number): number {
  return (index / blocksPerPart) | 0;
}
