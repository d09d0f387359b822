import type { Machine } from "../machine/machine";
import type { Learner } from "./learner";

/** In place of a choice: only ask whether the process can move. */
export const PROBE = -1;

/** What a search has to know of a step, or of an attempt at one. */
export interface Outcome {
  /** The id of its footprint, or -1 without reductions. */
  footprint: number;
  /** Its length in unmerged steps. */
  steps: number;
  /** How many alternatives it has; 0 if the process cannot move. */
  choices: number;
  /** The lock that blocked it, or 0. */
  awaited: number;
  /** Whether it spends a fault, which no schedule has to do. */
  optional: boolean;
  /** The site where the process stood. */
  fromSite: number;
  /** Whether the process's own words and `Machine.inputs` decide all that it did. */
  repeatable: boolean;
}

export const scriptOutcome: Readonly<Outcome> = {
  footprint: -1,
  steps: 1,
  choices: 1,
  awaited: 0,
  optional: false,
  fromSite: -1,
  repeatable: false,
};

/** Runs steps in the model, and learns from them. */
export class Mover {
  private readonly outcome: Outcome = { ...scriptOutcome };

  constructor(
    private readonly m: Machine,
    private readonly learner: Learner | null,
  ) {}

  /** Changes nothing if the process cannot move. The outcome is good until the next call. */
  run(process: number, choice: number): Readonly<Outcome> {
    const { m, learner, outcome } = this;
    const mark = m.mark();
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
    if (learner && standing && !(moved && choice === PROBE)) {
      outcome.footprint = learner.learn(standing, !moved);
      outcome.steps = learner.sitesPassed;
      if (m.trailOverflowed()) m.halted ??= "one step touches shared data too many times";
    }
    outcome.repeatable = m.inputs.complete && m.halted === null;
    m.fingerprint();
    m.retag(mark);
    return outcome;
  }
}
