import type { Machine } from "../machine/machine";
import type { Learner } from "./learner";
import { PROBE, StepCache, type Outcome } from "./step-cache";

const plainOutcome: Outcome = {
  footprint: -1,
  steps: 1,
  choices: 1,
  awaited: 0,
  optional: false,
  fromSite: -1,
  place: 0,
  movesOthers: true,
};

/** Takes steps for a search: from the cache, or else by running the model and learning from it. */
export class Mover {
  /** That of the last `begin`. */
  readonly outcome: Outcome = { ...plainOutcome };
  readonly cache: StepCache;
  /** Whether the last `begin` found no known step to repeat. */
  ranModel = false;
  /** The known step that `complete` has to store, or -1. */
  private entry = -1;
  private readonly probed: Outcome = { ...plainOutcome };

  constructor(
    private readonly m: Machine,
    private readonly learner: Learner | null,
  ) {
    this.cache = new StepCache(m);
  }

  canMove(process: number): boolean {
    const entry = this.cache.find(process, PROBE);
    return entry < 0 ? this.run(process, PROBE) : this.cache.choicesOf(entry) !== 0;
  }

  /**
   * Returns false, and changes nothing, if the process cannot move. Otherwise only the fingerprint is
   * sure to be current, until `complete`.
   */
  begin(process: number, choice: number): boolean {
    const { m, cache, outcome } = this;
    const entry = (this.entry = cache.find(process, choice));
    if ((this.ranModel = entry < 0)) return this.run(process, choice);
    cache.describe(entry, outcome);
    m.high = cache.highAfter(entry);
    m.low = cache.lowAfter(entry);
    return outcome.choices !== 0;
  }

  /** For a transition that is no step. */
  beginNothing(): void {
    Object.assign(this.outcome, plainOutcome);
    this.entry = -1;
  }

  complete(): void {
    if (this.entry >= 0) this.cache.store(this.entry);
  }

  private run(process: number, choice: number): boolean {
    const { m, learner } = this;
    const { high, low } = m;
    const mark = m.mark();
    const outcome = choice === PROBE ? this.probed : this.outcome;
    outcome.footprint = -1;
    outcome.steps = 1;
    outcome.fromSite = m.siteOf(process);
    m.inputs.watch(process);
    const standing = learner?.standing(process);
    m.tagsAreCurrent = true;
    const moved = choice === PROBE ? m.canMove(process) : m.step(process, choice);
    m.tagsAreCurrent = false;
    outcome.choices = moved ? m.choices : 0;
    outcome.optional = m.spentFault;
    outcome.awaited = m.locks.awaited;
    outcome.place = m.placeOf(process);
    if (learner && standing && !(moved && choice === PROBE)) {
      outcome.footprint = learner.learn(standing, !moved);
      outcome.steps = learner.sitesPassed;
      if (m.trailOverflowed()) m.halted ??= "one step touches shared data too many times";
    }
    if (m.halted !== null) m.inputs.giveUp();
    outcome.movesOthers = !m.inputs.complete;
    m.fingerprint();
    this.cache.remember(process, choice, outcome, mark, high, low);
    return moved;
  }
}
