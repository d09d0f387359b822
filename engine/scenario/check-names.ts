import type { Assets, SourceFile } from "../core/assets";
import type { Build } from "../core/build";
import { parseModel } from "../checker/compiler/model";
import { unknownName, type Diagnostic } from "../core/diagnostics";
import type { Named, Scenario } from "./scenario";
import { holdableFunctionsIn, NAME_PATTERNS, namesIn } from "./model-names";

/**
 * Checks the scenario's hold points and invariants. A name that only another build has is good,
 * so it is also sought in the unfolded model and in every patch.
 */
export function checkModelNames(
  scenario: Scenario,
  build: Build,
  assets: Assets,
  patchFiles: SourceFile[],
): Diagnostic[] {
  const { holdPoints, injectionPoints, invariants } = parseModel(build);
  const files = [...assets.model, ...assets.patches, ...patchFiles];
  const otherFunctions = (): string[] => holdableFunctionsIn(files).map(({ name }) => name);
  const check = (
    what: string,
    names: Named[],
    own: string[],
    others: () => string[],
  ): Diagnostic[] => {
    const foreign = names.filter(({ name }) => !own.includes(name));
    const all = new Set(foreign.length > 0 ? [...own, ...others()] : []);
    return foreign
      .filter(({ name }) => !all.has(name))
      .map(({ name, range }) => unknownName(what, name, all, range));
  };

  const holds = scenario.steps.flatMap((step) => ("points" in step ? [step] : []));
  const moves = scenario.steps.flatMap((step) => (step.kind === "schedule" ? step.moves : []));
  const points = [...holds.flatMap((hold) => hold.points), ...moves.flatMap(({ to }) => to ?? [])];
  const callers = holds.flatMap(({ caller }) => caller ?? []);
  const expected = scenario.expect.flatMap((expectation) => expectation.invariants);
  return [
    ...check("hold point", points, [...holdPoints, ...injectionPoints], () => [
      ...otherFunctions(),
      ...namesIn(files, NAME_PATTERNS.injectionPoint),
    ]),
    ...check("function", callers, holdPoints, otherFunctions),
    ...check("invariant", expected, invariants, () => namesIn(files, NAME_PATTERNS.invariant)),
  ];
}
