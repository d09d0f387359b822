import type { LibraryEntry } from "../../../engine/client";

/** What to try a library patch on: best is a race that it mends, since a variant can then fail. */
export function scenarioFor(patch: string, entries: LibraryEntry[]): string | null {
  const hasPatch = (build: string): boolean => build.split(/[+~]/).includes(patch);
  const merit = ({ expect, races }: LibraryEntry): number => {
    const isMended = Object.keys(expect).some(
      (build) => hasPatch(build) && expect[build].length === 0,
    );
    return 2 * Number(isMended) + Number(races);
  };
  const tests = entries.filter(({ compare }) => compare.some(hasPatch));
  return tests.toSorted((a, b) => merit(b) - merit(a))[0]?.name ?? null;
}
