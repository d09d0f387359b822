// What a review has learnt so far.
import { LockGraph } from "../hunt/lock-graph";
import type { HuntLockEdge } from "../hunt/types";
import { SIDES, type Side } from "./changes";
import type { Claim, Probed } from "./examiner";
import { forcesOrder, hasRace, titleOfSubject, type Subject } from "./subject";
import { injectsError } from "./switches";
import type { BehaviourChange, CostChange, ReviewFinding } from "./types";
import { isComplete, otherSide, outcomesOf, type Outcome, type Verdicts } from "./verdict";

/** A scenario, and what has become of it. */
export interface Entry {
  subject: Subject;
  /** A review that has not decided it is open. */
  required: boolean;
  /** The same, until it has run once. */
  awaited?: boolean;
  /** Null until it has run; for a race, until it has been searched. */
  verdicts: Verdicts | null;
  /** The most states that its searches have been given. */
  given: number;
}

/** All the scenarios in which one invariant has one outcome. */
export interface Dossier {
  invariant: string;
  outcome: Outcome;
  claims: Claim[];
  /** The claims that have been, or are being, written up. */
  tried: Claim[];
  writing: boolean;
  /** Its last write-up was not shrunk, so that claim is still to be tried. */
  draft: boolean;
  finding: ReviewFinding | null;
  /** The claim that `finding` came from. */
  shown: Claim | null;
}

export class Ledger {
  readonly entries: Entry[] = [];
  readonly dossiers = new Map<string, Dossier>();
  /** By the difference's key. */
  readonly behaviour = new Map<string, BehaviourChange>();
  readonly costs = new Map<string, CostChange>();
  /** Indexes of the changed lines that ran, and of those that did in a run that came to its end. */
  readonly ran = new Set<number>();
  readonly judged = new Set<number>();
  readonly locks: Record<Side, LockGraph> = { base: new LockGraph(), patched: new LockGraph() };
  /** Edges from races whose search on the other build was finished, and so would have shown them. */
  readonly comparableEdges: Record<Side, LockGraph> = {
    base: new LockGraph(),
    patched: new LockGraph(),
  };
  /** The titles of the switches that have been on in a run. */
  readonly switchedOn = new Set<string>();
  states = 0;

  add(subject: Subject, required: boolean, awaited: boolean = false): Entry {
    const entry = { subject, required, awaited, verdicts: null, given: 0 };
    this.entries.push(entry);
    return entry;
  }

  /** Returns whether a changed line ran that had not before. */
  noteReach({ switch: on }: Subject, verdicts: Verdicts): boolean {
    const { size } = this.ran;
    for (const side of SIDES) {
      const { ran, gaps } = verdicts[side];
      for (const line of ran) this.ran.add(line);
      if (gaps.length === 0) for (const line of ran) this.judged.add(line);
    }
    if (on && verdicts.patched.refusal === null) this.switchedOn.add(on.title);
    return this.ran.size > size;
  }

  noteVerdicts(entry: Entry, verdicts: Verdicts): void {
    const { subject, given } = entry;
    for (const side of SIDES) {
      if (verdicts[side] !== entry.verdicts?.[side]) this.states += verdicts[side].states;
      this.noteEdges(side, verdicts[side].edges, isComplete(verdicts[otherSide(side)]));
    }
    const known = entry.verdicts && outcomesOf(entry.verdicts);
    entry.verdicts = verdicts;
    for (const [invariant, outcome] of outcomesOf(verdicts)) {
      if (outcome === null || known?.get(invariant) === outcome) continue;
      // That one forced schedule is harmless on a build says nothing of the others.
      if (outcome !== "unchanged" && forcesOrder(subject)) continue;
      if (injectsError(subject.switch)) continue;
      // A run that goes wrong in a new way may never get as far as the old one.
      if (
        outcome === "fixed" &&
        verdicts.patched.broken.some((name) => !verdicts.base.broken.includes(name))
      )
        continue;
      this.file({ subject, invariant, outcome, maxStates: given });
    }
  }

  private noteEdges(side: Side, edges: HuntLockEdge[], comparable: boolean): void {
    this.locks[side].add(edges);
    if (comparable) this.comparableEdges[side].add(edges);
  }

  private file(claim: Claim): void {
    const { invariant, outcome } = claim;
    const key = `${outcome} ${invariant}`;
    if (!this.dossiers.has(key))
      this.dossiers.set(key, {
        invariant,
        outcome,
        claims: [],
        tried: [],
        writing: false,
        draft: false,
        finding: null,
        shown: null,
      });
    this.dossiers.get(key)!.claims.push(claim);
  }

  /** Of an operation that ran alone. */
  noteCosts(subject: Subject, { base, patched }: Probed["phases"][number]): void {
    for (const name of new Set([...Object.keys(base.costs), ...Object.keys(patched.costs)])) {
      const [before, after] = [base.costs[name] ?? 0, patched.costs[name] ?? 0];
      if (before === after) continue;
      const title = titleOfSubject(subject);
      const known = this.costs.get(name) ?? { name, before, after, title, rises: 0, falls: 0 };
      const isWidest = Math.abs(after - before) > Math.abs(known.after - known.before);
      this.costs.set(name, {
        ...known,
        ...(isWidest && { before, after, title }),
        rises: known.rises + Number(after > before),
        falls: known.falls + Number(after < before),
      });
    }
  }
}

/** How hard a scenario is to follow. Only composed ones can be shrunk step by step in little time. */
function weightOf({ subject }: Claim): number {
  const { lanes, faults } = subject.candidate;
  if (subject.origin !== "composed") return hasRace(subject) ? 4 : 3;
  if (!hasRace(subject)) return lanes.length > 1 ? 2 : 0;
  return lanes.length + faults.length;
}

const MOST_WRITE_UPS = 3;

/** The claim to write up next, if the dossier has no finding yet or could have a much simpler one. */
export function nextClaim({
  claims,
  tried,
  writing,
  draft,
  shown,
  outcome,
}: Dossier): Claim | null {
  if (writing || (shown && (outcome === "unchanged" || tried.length >= MOST_WRITE_UPS)))
    return null;
  const limit = shown ? weightOf(shown) + Number(draft) : Infinity;
  const [best] = claims
    .filter((claim) => !tried.includes(claim) && weightOf(claim) < limit)
    .sort((a, b) => weightOf(a) - weightOf(b));
  return best ?? null;
}
