import type { Budget } from "./budget";
import { RandomWalker } from "./random-walk";
import type { Finding, Space } from "./space";

/**
 * Random runs reach far corners sooner than a depth-first search does. They teach the reductions most
 * of what they need, so that few searches have to be repeated, and they find the likely violations.
 */
export class Sampler {
  findings: Finding[] = [];
  private readonly walker: RandomWalker;

  constructor(
    private readonly space: Space,
    private readonly budget: Budget,
  ) {
    this.walker = new RandomWalker(space, 1);
  }

  /** Until so many runs in a row have taught nothing, or the first has failed. */
  run(quietWalks: number): void {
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
      const findings = this.walker.walk(last - space.transitions);
      if (findings.length > 0 && this.findings.length === 0) {
        this.findings = findings;
        return;
      }
      if (learner.version !== version) {
        learner.mergeSteps();
        quiet = -1;
      }
    }
  }
}
