import { counted } from "../../core/words";
import type { HuntFinding, HuntResult, HuntSize } from "./types";

export function completedSize(sizes: HuntSize[]): number {
  const untried = sizes.findIndex(({ races, tried }) => tried < races);
  return untried < 0 ? sizes.length : untried;
}

function describeSize({ size, races, tried, finished }: HuntSize): string {
  const parts = [
    `${finished === races ? "all" : finished.toLocaleString("en-US")} searched in full`,
    ...(tried > finished ? [`${tried - finished} in part`] : []),
    ...(races > tried ? [`${(races - tried).toLocaleString("en-US")} not tried`] : []),
  ];
  return `${counted(races, "race")} of ${counted(size, "operation")}: ${parts.join(", ")}.`;
}

export function describeSizes({
  sizes,
  shard,
  refused,
  unjudgedRaces,
  timeRanOut,
}: Pick<HuntResult, "sizes" | "shard" | "refused" | "unjudgedRaces" | "timeRanOut">): string[] {
  return [
    ...(shard.count > 1 ? [`This is shard ${shard.index} of ${shard.count}.`] : []),
    ...sizes.map(describeSize),
    ...(refused > 0
      ? [`Of those, ${refused} use something that this build lacks, and did not run.`]
      : []),
    ...(unjudgedRaces.length > 0
      ? [`In ${counted(unjudgedRaces.length, "race")}, the search proves nothing.`]
      : []),
    ...(timeRanOut ? ["The time ran out."] : []),
  ];
}

/** The signature without the invariant: the shape of the cause, and the variable that it blames. */
function blameOf({ signature }: HuntFinding): string[] {
  return signature.split(" ").slice(1, 3);
}

/** One mistake does several kinds of harm, depending on what comes after it. */
function shareCause(a: HuntFinding, b: HuntFinding): boolean {
  const [[kind, variable], [otherKind, otherVariable]] = [blameOf(a), blameOf(b)];
  const within = (one: HuntFinding, other: HuntFinding): boolean =>
    one.size > 1 && one.operations.every((name) => other.operations.includes(name));
  const sameBlame = Boolean(variable) && kind === otherKind && variable === otherVariable;
  return sameBlame || within(a, b) || within(b, a);
}

/** Numbers the groups, from 1, in the order of their first findings. */
export function groupByCause(findings: HuntFinding[]): HuntFinding[] {
  const firsts: HuntFinding[] = [];
  return findings.map((finding) => {
    const group = firsts.findIndex((first) => shareCause(first, finding)) + 1;
    return { ...finding, group: group || firsts.push(finding) };
  });
}
