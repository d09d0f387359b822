import { builtInInvariants } from "../checker/compiler/vocabulary";
import type { Catalog } from "../core/catalog";
import { unknownName, type Diagnostic } from "../core/diagnostics";
import type { OtherBuilds } from "./resolve";
import type { Named, Scenario } from "./scenario";

function holdableFunctions({ routines }: Catalog): string[] {
  return [...routines.values()].filter(({ holdable }) => holdable).map(({ name }) => name);
}

export function invariantNames({ invariants }: Catalog): string[] {
  return [...new Set([...Object.values(builtInInvariants), ...invariants])];
}

/** Checks the scenario's hold points and invariants. A name that only another build has is good. */
export function checkModelNames(
  scenario: Scenario,
  catalog: Catalog,
  others: OtherBuilds,
): Diagnostic[] {
  const check = (what: string, names: Named[], of: (each: Catalog) => string[]): Diagnostic[] => {
    const all = new Set<string>();
    const missing = (): Named[] => names.filter(({ name }) => !all.has(name));
    for (const more of [() => [catalog], () => [others.known()], () => others.siblings()]) {
      if (missing().length > 0) for (const name of more().flatMap(of)) all.add(name);
    }
    return missing().map(({ name, range }) => unknownName(what, name, all, range));
  };

  const holds = scenario.steps.flatMap((step) => ("points" in step ? [step] : []));
  const moves = scenario.steps.flatMap((step) => (step.kind === "schedule" ? step.moves : []));
  const points = [...holds.flatMap((hold) => hold.points), ...moves.flatMap(({ to }) => to ?? [])];
  const callers = holds.flatMap(({ caller }) => caller ?? []);
  const expected = scenario.expect.flatMap((expectation) => expectation.invariants);
  return [
    ...check("hold point", points, (each) => [...holdableFunctions(each), ...each.injectionPoints]),
    ...check("function", callers, holdableFunctions),
    ...check("invariant", expected, invariantNames),
  ];
}
