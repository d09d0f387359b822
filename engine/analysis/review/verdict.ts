// What two builds do in one scenario, and what follows from that for each invariant.
import type { HuntLockEdge } from "../hunt/types";
import type { Side } from "./changes";

/** What one build does in one scenario. */
export interface Verdict {
  broken: string[];
  /** Whether a search hit a limit. */
  cutShort: boolean;
  /** Why some runs could not be followed to their end. */
  gaps: string[];
  /** What the scenario asks for and the build does not get to. It matters if the other build does. */
  doubts: string[];
  /** Why, by invariant. */
  unjudged: Record<string, string>;
  /** Why, if the build lacks something that the scenario uses. */
  refusal: string | null;
  /** Indexes of the changed lines that ran. */
  ran: number[];
  /** Whether a changed function did. */
  relevant: boolean;
  edges: HuntLockEdge[];
  states: number;
}

export type Verdicts = Record<Side, Verdict>;

export type Outcome = "introduced" | "fixed" | "unchanged";

export const NO_VERDICT: Verdict = {
  broken: [],
  cutShort: false,
  gaps: [],
  doubts: [],
  unjudged: {},
  refusal: null,
  ran: [],
  relevant: false,
  edges: [],
  states: 0,
};

export function otherSide(side: Side): Side {
  return side === "base" ? "patched" : "base";
}

export function isComplete({ cutShort, gaps, refusal }: Verdict): boolean {
  return !cutShort && gaps.length === 0 && refusal === null;
}

/** The doubts that the other build does not share. */
export function ownDoubts(verdicts: Verdicts, side: Side): string[] {
  const plain = (doubt: string): string => doubt.replace(/ on line \d+/, "");
  const shared = verdicts[otherSide(side)].doubts.map(plain);
  return verdicts[side].doubts.filter((doubt) => !shared.includes(plain(doubt)));
}

export function keeps(verdicts: Verdicts, side: Side, invariant: string): boolean {
  const { broken, unjudged } = verdicts[side];
  return (
    isComplete(verdicts[side]) &&
    !broken.includes(invariant) &&
    !Object.hasOwn(unjudged, invariant) &&
    ownDoubts(verdicts, side).length === 0
  );
}

/** Of each invariant that either build breaks. Null if the other build's verdict is missing. */
export function outcomesOf(verdicts: Verdicts): Map<string, Outcome | null> {
  const { base, patched } = verdicts;
  const outcomeOf = (invariant: string): Outcome | null => {
    if (keeps(verdicts, "base", invariant)) return "introduced";
    if (keeps(verdicts, "patched", invariant)) return "fixed";
    return [base, patched].every(({ broken }) => broken.includes(invariant)) ? "unchanged" : null;
  };
  return new Map([...patched.broken, ...base.broken].map((name) => [name, outcomeOf(name)]));
}
