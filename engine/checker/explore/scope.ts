import type { Program } from "../../core/program";
import { counted } from "../../core/words";
import type { Fallback } from "./fallback";
import type { Proof } from "./proof";
import type { Witness } from "./witness";

function bounds({ operations }: Program): string {
  const races = operations.flatMap((operation) => (operation.kind === "race" ? [operation] : []));
  const lanes = races
    .map((race) => race.lanes.map(({ name }) => name).join(", "))
    .join(", then of ");
  const faults = races.flatMap((race) => race.faults).filter(({ count }) => count > 0);
  const allowed = faults.map(({ kind, count }) => counted(count, `${kind} fault`)).join(" and ");
  return `every interleaving of ${lanes && `${lanes} and `}the background processes, with ${allowed ? `up to ${allowed}` : "no faults"}`;
}

function noneUpTo(preemptions: number): string[] {
  if (preemptions < 0) return [];
  const bound =
    preemptions > 0 ? `with up to ${counted(preemptions, "preemption")}` : "without a preemption";
  return [`No schedule ${bound} fails.`];
}

function describeWitness({ preemptions, clearUpTo }: Witness): string[] {
  if (preemptions === 0) return ["This schedule needs no preemption."];
  if (preemptions === clearUpTo + 1)
    return [`This schedule needs ${counted(preemptions, "preemption")}; none with fewer fails.`];
  return ["A schedule with fewer preemptions may fail too.", ...noneUpTo(clearUpTo)];
}

export function describeLimit({ limit, states }: Proof): string {
  return `The search stopped at ${limit}, after ${counted(states, "state")}.`;
}

/** What the verdict of a search covers, in sentences. */
export function describeScope(
  program: Program,
  proof: Proof,
  fallback: Fallback | null,
  witness: Witness | undefined,
): string[] {
  const { limit, states, metUnfairCycle } = proof;
  const sentences = limit === null ? [] : [describeLimit(proof)];
  if (fallback && !witness) sentences.push(...noneUpTo(fallback.clearUpTo));
  if (fallback && fallback.walks > 0)
    sentences.push(
      `A random search (PCT, seed ${fallback.seed}) then made ${counted(fallback.walks, "run")}.`,
    );
  if (witness) sentences.push(...describeWitness(witness));
  if (witness || limit !== null) return sentences;
  sentences.push(`The search covered ${bounds(program)}: ${counted(states, "state")}.`);
  if (metUnfairCycle)
    sentences.push(
      "Some process can retry in a loop. The verdict assumes that the others get their turn, and do not keep in step with it for ever.",
    );
  return sentences;
}
