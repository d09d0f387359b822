import type { Move } from "../../core/program";

export interface Breach {
  invariant: string;
  /** The process and function in which it was judged. */
  where: string;
}

/** A breach, and the schedule of each race that leads to it. */
export interface Finding extends Breach {
  schedules: Move[][];
  /** Where processes stood while others moved; null for a breach that no single step shows. */
  pauses: Set<number> | null;
}

const keyOf = ({ invariant, where }: Breach): string => `${invariant} ${where}`;

/** Findings by invariant and place. */
export class Findings extends Map<string, Finding> {
  /** Whether there is one that ends the search. */
  suffice = false;

  constructor(private readonly endsSearch: (breach: Breach) => boolean = (): boolean => false) {
    super();
  }

  add(findings: Iterable<Finding>): void {
    for (const finding of findings) {
      if (this.has(keyOf(finding))) continue;
      this.set(keyOf(finding), finding);
      this.suffice ||= this.endsSearch(finding);
    }
  }

  /** Those of the space's last transition. Most are known already, and need no schedule. */
  addLatest(space: { breaches: Breach[]; findings(): Finding[] }): void {
    if (space.breaches.some((breach) => !this.has(keyOf(breach)))) this.add(space.findings());
  }
}
