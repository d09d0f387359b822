function minors(major: number, newest: number): string[] {
  return Array.from({ length: newest + 1 }, (_, minor) => `${major}.${minor}`);
}

/** The oldest branch first, each with its bases from the oldest. `master` is the next major release. */
export const BRANCHES: { major: number; bases: string[] }[] = [
  { major: 17, bases: minors(17, 12) },
  { major: 18, bases: minors(18, 6) },
  { major: 19, bases: ["19rc1"] },
  { major: 20, bases: ["master"] },
];

/** Which releases have a change. */
export interface Reach {
  /** The first major release that has it, and so every later one. Null if it is in back branches only. */
  major: number | null;
  /** The first minor release that has it, for each older branch. */
  backpatches?: string[];
}

/** The first base of each branch that has the change. */
export function firstBases({ major, backpatches = [] }: Reach): string[] {
  return BRANCHES.flatMap((branch) =>
    major !== null && branch.major >= major
      ? branch.bases.slice(0, 1)
      : branch.bases.filter((base) => backpatches.includes(base)),
  );
}
