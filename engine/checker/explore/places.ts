import { scramble } from "../machine/fingerprint";
import type { Space } from "./space";
import { atLeast } from "./words";

function scatter(word: number): number {
  return scramble(scramble(word, 0x2c1b3c6d), 0x297a2d39);
}

/**
 * Where the processes stand in their code, in the state at the end of a search's path. States that
 * differ only in their data have one control state, and tend to behave alike.
 */
export class Places {
  /** Per process, a hash of its place and of the action that took it there. */
  readonly of: Int32Array;
  /** Their sum. */
  controlState = 0;
  /** Pairs of process and earlier place, and per state on the path, where its pairs begin. */
  private log = new Int32Array(1024);
  private marks = new Int32Array(256);
  private length = 0;

  constructor(private readonly space: Space) {
    this.of = new Int32Array(space.script);
  }

  /** For the state just entered, by `action` if by a step. */
  enter(action: number): void {
    const { space } = this;
    const { depth, outcome, script } = space;
    if (depth === 0) this.length = 0;
    if (depth === this.marks.length) this.marks = atLeast(this.marks, depth + 1);
    if (this.length + 2 * script > this.log.length)
      this.log = atLeast(this.log, this.length + 2 * script);
    this.marks[depth] = this.length;
    if (depth > 0 && !outcome.movesOthers)
      this.move(space.actorAt(depth - 1), scatter((outcome.place + action) | 0));
    else
      for (let process = 0; process < script; process++)
        this.move(process, scatter(space.m.placeOf(process)));
  }

  leave(): void {
    const { log } = this;
    for (const mark = this.marks[this.space.depth]; this.length > mark;) {
      this.length -= 2;
      this.put(log[this.length], log[this.length + 1]);
    }
  }

  private move(process: number, place: number): void {
    this.log[this.length++] = process;
    this.log[this.length++] = this.of[process];
    this.put(process, place);
  }

  private put(process: number, place: number): void {
    this.controlState = (this.controlState + ((place - this.of[process]) | 0)) | 0;
    this.of[process] = place;
  }
}
