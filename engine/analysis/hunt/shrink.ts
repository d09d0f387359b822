import type { Candidate } from "./compose";

type Cut = (candidate: Candidate) => Candidate;

function without<T>(items: T[], index: number): T[] {
  return items.toSpliced(index, 1);
}

/** Later indexes come first, so that each cut still fits once those before it have been made. */
function cutsOf({ walLimit, before, lanes, faults, after }: Candidate): Cut[] {
  const each = (items: unknown[], cut: (index: number) => Cut): Cut[] =>
    [...items.keys()].reverse().map(cut);
  const inLane = (lane: number): Cut[] =>
    each(lanes[lane].steps, (step) => (candidate) => ({
      ...candidate,
      lanes: candidate.lanes.flatMap((old, index) => {
        const steps = index === lane ? without(old.steps, step) : old.steps;
        return steps.length > 0 ? [{ ...old, steps }] : [];
      }),
    }));
  return [
    ...each(faults, (n) => (candidate) => ({ ...candidate, faults: without(candidate.faults, n) })),
    ...each(after, (n) => (candidate) => ({ ...candidate, after: without(candidate.after, n) })),
    ...[...lanes.keys()].reverse().flatMap(inLane),
    ...each(before, (n) => (candidate) => ({ ...candidate, before: without(candidate.before, n) })),
    ...(walLimit ? [(candidate: Candidate): Candidate => ({ ...candidate, walLimit: false })] : []),
  ];
}

function partsOf({ walLimit, before, lanes, faults, after }: Candidate): number {
  return (
    [before, faults, after, ...lanes.map(({ steps }) => steps)].flat().length + Number(walLimit)
  );
}

/** Takes steps, faults and the limit away, one at a time, until the failure needs each that is left. */
export async function shrink(
  start: Candidate,
  stillFails: (candidate: Candidate) => Promise<boolean>,
): Promise<Candidate> {
  let smallest = start;
  for (const cut of cutsOf(start)) {
    const smaller = cut(smallest);
    if (smaller.lanes.length > 0 && (await stillFails(smaller))) smallest = smaller;
  }
  return partsOf(smallest) < partsOf(start) ? shrink(smallest, stillFails) : smallest;
}
