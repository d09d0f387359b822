import type { Move } from "../../core/program";
import type { Budget } from "./budget";
import type { Findings } from "./findings";
import { RandomWalker } from "./random-walk";
import type { Space } from "./space";

/**
 * Random runs reach far corners sooner than a depth-first search does. They teach the reductions most
 * of what they need, so that few searches have to be repeated, and they find the likely violations.
 */
export class Sampler {
  private readonly walker: RandomWalker;

  constructor(
    private readonly space: Space,
    private readonly budget: Budget,
    private readonly findings: Findings,
  ) {
    this.walker = new RandomWalker(space, 1);
  }

  /** Until so many runs in a row have taught nothing, or one has failed and that is enough. */
  run(quietWalks: number, near?: Move[][]): void {
    const { space, budget } = this;
    const learner = space.learner!;
    const last = space.transitions + budget.limits.maxStates;
    const until = budget.seconds + budget.limits.maxSeconds / 20;
    learner.mergeSteps();
    for (
      let quiet = 0;
      quiet < quietWalks && space.transitions < last && budget.seconds < until;
      quiet++
    ) {
      const { version } = learner;
      this.findings.add(this.walker.walk(last - space.transitions, near));
      if (this.findings.suffice) return;
      if (learner.version !== version) {
        learner.mergeSteps();
        quiet = -1;
      }
    }
  }
}
