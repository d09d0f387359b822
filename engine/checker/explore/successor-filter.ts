import type { VisitedSet } from "./visited-set";
import type { Space } from "./space";

/**
 * In a search without reductions, most moves are blocked or lead to a finished state. Looking them
 * all up together lets the processor wait for the table's memory once, and not once for each.
 */
export class SuccessorFilter {
  /** Whether the last `apply` dropped a move that leads to a finished state. */
  metFinished = false;
  /** Per process, its known step, or -1. */
  private readonly entries: Int32Array;

  constructor(
    private readonly space: Space,
    private readonly finished: VisitedSet,
  ) {
    this.entries = new Int32Array(space.script);
  }

  /** Of `actors[start]` to `actors[end - 1]`, keeps those that have to be tried. Returns their end. */
  apply(actors: Int32Array, start: number, end: number): number {
    const { space, finished, entries } = this;
    const { cache } = space.mover;
    let movable = start;
    for (let i = start; i < end; i++) {
      const process = actors[i];
      const entry = cache.find(process, 0);
      const choices = entry < 0 ? -1 : cache.choicesOf(entry);
      if (choices === 0) continue;
      entries[movable - start] = choices === 1 && !cache.isOptional(entry) ? entry : -1;
      actors[movable++] = process;
    }
    for (let i = 0; i < movable - start; i++)
      if (entries[i] >= 0) finished.prefetch(cache.highAfter(entries[i]));
    let kept = start;
    for (let i = start; i < movable; i++) {
      const entry = entries[i - start];
      if (entry < 0 || !finished.has(cache.highAfter(entry), cache.lowAfter(entry)))
        actors[kept++] = actors[i];
    }
    space.transitions += movable - kept;
    this.metFinished = kept < movable;
    return kept;
  }
}
