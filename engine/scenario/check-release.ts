import { InputError } from "../core/diagnostics";
import { type ReleaseNeed, type Scenario, type Setting, allSteps } from "./scenario";
import { SETTINGS } from "./settings";

/** Refuses the settings and columns that a release does not have. `base` is `master` or a release. */
export function checkRelease(scenario: Scenario, base: string): void {
  const major = base === "master" ? Infinity : Number.parseInt(base, 10);
  const needs = [
    ...scenario.nodes.flatMap((node) => node.settings.map(settingNeed)),
    ...allSteps(scenario.steps).flatMap((step) => {
      if (step.kind === "set") return step.settings.map(settingNeed);
      return step.kind === "sql" ? step.statements.flatMap((statement) => statement.needs) : [];
    }),
  ];
  const unmet = needs.filter(({ since }) => since > major);
  if (unmet.length === 0) return;
  throw new InputError(
    unmet.map(({ what, since, range }) => ({
      range,
      message: `PostgreSQL ${base} has no ${what}; it came with ${since}`,
    })),
  );
}

function settingNeed({ name, range }: Setting): ReleaseNeed {
  return { what: `setting "${name}"`, since: SETTINGS.get(name)?.since ?? 0, range };
}
