import { FingerprintMap } from "./fingerprint-map";
import type { Breach, Finding } from "./findings";
import type { Space } from "./space";
import { atLeast } from "./words";

// Per state on the path.
/** Counts the actors tried: first the running process, then the others, the script, and the faults. */
const TURN = 0;
const ACTOR = 1;
const CHOICE = 2;
const CHOICES = 3;
/** The process that another's move would preempt, or -1. */
const RUNNING = 4;
/** How many preemptions remain. */
const LEFT = 5;
/** Whether a process that has to move has been tried. */
const MOVED = 6;
const FRAME_WORDS = 7;

/**
 * Every schedule with at most `bound` preemptions, at any place or only at `pauses`. A switch is free
 * when the last process cannot go on, or stands between two commands, since a script needs no hold for that.
 */
export class BoundedSearch {
  finding: Finding | null = null;
  done = false;
  /** Whether the bound cut anything off. If not, these were all the schedules. */
  bounded = false;
  /** Per state and last mover, the most preemptions that were left there. */
  private readonly visited = new FingerprintMap();
  private frames = new Int32Array(256 * FRAME_WORDS);

  constructor(
    private readonly space: Space,
    bound: number,
    private readonly pauses: Set<number> | null,
    private readonly wanted: (breach: Breach) => boolean,
  ) {
    space.rewind();
    this.open(-1, bound);
  }

  get states(): number {
    return this.visited.size;
  }

  private running(last: number): number {
    const { space } = this;
    const { m } = space;
    if (last === space.script) return -1;
    if (!m.mayWait(last)) return m.traps.isFrozen(last) ? -1 : last;
    if (!space.canMove(last)) return -1;
    const { kind } = m.model.sites[m.siteOf(last)];
    const betweenCommands = kind === "idle" && m.program.processes[last].role !== "background";
    return kind === "fault" || betweenCommands ? -1 : last;
  }

  private open(running: number, left: number): void {
    const at = this.space.depth * FRAME_WORDS;
    const frames = (this.frames = atLeast(this.frames, at + FRAME_WORDS));
    frames[at + TURN] = frames[at + CHOICE] = frames[at + CHOICES] = frames[at + MOVED] = 0;
    frames[at + RUNNING] = running;
    frames[at + LEFT] = left;
  }

  /** Returns -1 when there is none. */
  private nextActor(at: number): number {
    const { space, frames, pauses } = this;
    const { script, m } = space;
    const running = frames[at + RUNNING];
    if (frames[at + TURN] === 0 && (frames[at + TURN] = 1) && running >= 0) return running;
    if (
      running >= 0 &&
      (frames[at + LEFT] === 0 || pauses?.has(space.pauseOf(running)) === false)
    ) {
      this.bounded ||= frames[at + LEFT] === 0;
      return -1;
    }
    while (frames[at + TURN] <= 2 * script + 1) {
      const turn = frames[at + TURN]++ - 1;
      const actor = turn % (script + 1);
      if (actor === script) {
        if (frames[at + MOVED] === 0) return script;
      } else if (actor !== running && m.awaitsFault(actor) === turn > script) return actor;
    }
    return -1;
  }

  run(attempts: number): void {
    const { space, visited } = this;
    const { m } = space;
    while (attempts-- > 0 && !this.done) {
      const { frames } = this;
      const at = space.depth * FRAME_WORDS;
      if (frames[at + CHOICE] >= frames[at + CHOICES]) {
        frames[at + ACTOR] = this.nextActor(at);
        frames[at + CHOICE] = frames[at + CHOICES] = 0;
      }
      const actor = frames[at + ACTOR];
      if (actor < 0) {
        if (space.depth === 0) this.done = true;
        else space.back();
        continue;
      }
      if (!space.take(actor, frames[at + CHOICE]++)) continue;
      frames[at + CHOICES] = Math.max(frames[at + CHOICES], space.outcome.choices);
      if (!space.wasOptional(space.depth - 1)) frames[at + MOVED] = 1;
      if (space.breaches.length > 0 && space.breaches.some(this.wanted)) {
        this.finding = space.findings().find(this.wanted)!;
        this.done = true;
      } else if (space.goesOn) {
        const preempts = frames[at + RUNNING] >= 0 && frames[at + RUNNING] !== actor;
        const left = frames[at + LEFT] - Number(preempts);
        const running = this.running(actor);
        const low = (m.low + Math.imul(running, 0x9e3779b1)) | 0;
        if (visited.get(m.high, low) < left) {
          visited.set(m.high, low, left);
          this.open(running, left);
          continue;
        }
      }
      space.back();
    }
  }
}
