import { builtInInvariants } from "../compiler/vocabulary";
import type { InvariantVerdict } from "../../core/result";
import { fruitlessRaces, unstartedSteps } from "../run/unjudged";
import type { Proof } from "./proof";
import { describeLimit } from "./scope";
import type { Space } from "./space";

export type Broken = Extract<InvariantVerdict, { status: "broken" }>;

/** Why an invariant that the search did not see broken may be broken all the same. */
export function openReasons({ m, incidents }: Space, proof: Proof): string[] {
  const early = [
    ...[...incidents.gaps].map((gap) => `Some runs stopped early: ${gap}.`),
    ...[...incidents.fatalBreaches].map(
      (invariant) => `Some runs cannot be followed past their breach of ${invariant}.`,
    ),
  ];
  if (proof.limit !== null) return [describeLimit(proof), ...early];
  if (early.length > 0) return early;
  return [
    ...fruitlessRaces(m, "in any schedule"),
    ...unstartedSteps(m, [...m.program.commands.keys()]),
  ];
}

/** Why, by invariant. */
export function unjudgedIn({ m, incidents }: Space): Map<string, string> {
  const { operations } = m.program;
  const ofCosts = operations
    .slice(operations.findIndex(({ kind }) => kind === "race"))
    .find((operation) => operation.kind === "check" && operation.reads.costs);
  const unjudged = new Map(incidents.unjudged);
  if (ofCosts)
    unjudged.set(
      builtInInvariants.check,
      `the check of costs on line ${ofCosts.range.line} was tried on some schedules only, since a search does not tell them apart by cost`,
    );
  return unjudged;
}

/** `reason` leaves all but the broken ones undecided. */
export function verdictsOf(
  invariants: string[],
  broken: Broken[],
  reason: string | undefined,
  unjudged: Map<string, string>,
): InvariantVerdict[] {
  const others = invariants
    .filter((name) => !broken.some(({ invariant }) => invariant === name))
    .sort()
    .map((invariant): InvariantVerdict => {
      const why = unjudged.has(invariant)
        ? `It was not judged: ${unjudged.get(invariant)}.`
        : reason;
      return why ? { invariant, status: "undecided", reason: why } : { invariant, status: "kept" };
    });
  const having = (wanted: string): InvariantVerdict[] =>
    others.filter(({ status }) => status === wanted);
  return [...broken, ...having("undecided"), ...having("kept")];
}
