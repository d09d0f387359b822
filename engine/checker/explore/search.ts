import type { Findings } from "./findings";
import type { Driver, Space } from "./space";
import type { VisitedSet } from "./visited-set";

/** The kernel's depth-first search of every state, with the set of finished states that threads share. */
export class Search implements Driver {
  done = false;
  /** Whether it met a cycle that only an unfair scheduler would stay in. */
  metUnfairCycle = false;
  /** The states that it has finished and not stored. */
  unstored = 0;
  /** Called after each transition that may have something to report. */
  onEvent: (() => void) | null = null;

  /** `order` tells apart the threads of one search. Any but the first leaves spins to the first. */
  constructor(
    private readonly space: Space,
    private readonly finished: VisitedSet,
    private readonly order: number,
    private readonly findings: Findings,
  ) {
    this.restart();
  }

  /** After someone else has used the space. Only the work on the current path is lost. */
  restart(): void {
    const { space } = this;
    space.rewind();
    space.drive(this, (calls) => calls.beginSearch(space.learner !== null, this.order));
  }

  /** The states that it has entered and not finished. */
  get unfinished(): number {
    return this.space.kernel.calls.unfinished();
  }

  /** Goes on for at most so many more attempts at a transition. */
  run(attempts: number): void {
    this.space.drive(this, (calls) => {
      this.done ||= Boolean(calls.runSearch(attempts));
      this.unstored += calls.takeUnstored();
      this.metUnfairCycle ||= Boolean(calls.metUnfairCycle.value);
    });
  }

  stop(): void {
    this.done = true;
    this.space.kernel.calls.halt();
  }

  review(): void {
    this.findings.addLatest(this.space);
    if (this.findings.suffice) this.stop();
    this.onEvent?.();
  }

  recall(high: number, low: number, future: number): boolean {
    const { finished } = this;
    const { kernel, learner } = this.space;
    if (learner === null) return finished.has(high, low);
    const address = finished.futureOf(high, low);
    if (address === 0) return false;
    // Another thread may have met actions that this one has yet to hear of.
    if (learner.catchUp()) future = kernel.calls.future();
    finished.addFuture(address, kernel.words, future >>> 2, learner.actions.words);
    return true;
  }

  finish(high: number, low: number, future: number, words: number): void {
    const { kernel, learner } = this.space;
    if (learner === null) this.finished.add(high, low);
    else this.finished.remember(high, low, kernel.words, future >>> 2, words);
  }

  markFinished(successors: number, count: number): void {
    this.finished.markFinished(this.space.kernel.words, successors >>> 2, count);
  }

  notePolling(): void {
    const { path, learner, script } = this.space;
    path.sync();
    for (let process = 0; process < script; process++) learner!.notePolling(process);
  }

  /** Unless the processes spin, they wait for one that is held, and the script goes on. Only the first thread can tell. */
  waitsForScript(): boolean {
    const spin = this.order === 0 ? this.space.spinAhead() : null;
    if (spin) this.findings.add([spin]);
    if (this.order !== 0 || this.findings.suffice) this.stop();
    return this.order === 0 && spin === null;
  }
}
