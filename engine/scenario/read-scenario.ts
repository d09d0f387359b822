import type { SourceFile } from "../core/assets";
import { parseScenario } from ".";
import type { Named, Scenario } from "./scenario";

export interface ScenarioSummary {
  title: string;
  about: string;
  /** A link or a commit; may be empty. */
  source: string;
  /** The builds to show side by side; `["master"]` if the scenario names none. */
  compare: string[];
  /** Per build, the invariants that it should break: none where it should hold. */
  expect: Record<string, string[]>;
  races: boolean;
}

let last: Scenario | undefined;

/** Requests come in runs about one text, so the last result is kept. */
export async function readScenario({ name, text }: SourceFile): Promise<Scenario> {
  if (last?.file === name && last.text === text) return last;
  return (last = await parseScenario(text, name));
}

/** Every build that the scenario names. */
export function namedBuilds({ compare, expect }: Scenario): Named[] {
  return [...compare, ...expect.map(({ build }) => build)];
}

/** A race that a schedule precedes is a script. */
export function races({ steps }: Scenario): boolean {
  return steps.some((step, index) => step.kind === "race" && steps[index - 1]?.kind !== "schedule");
}

export function summarize(scenario: Scenario): ScenarioSummary {
  const { title, about, source, compare, expect } = scenario;
  return {
    title,
    about: about ?? "",
    source: source ?? "",
    compare: compare.length > 0 ? compare.map(({ name }) => name) : ["master"],
    expect: Object.fromEntries(
      expect.map(({ build, verdict, invariants }) => [
        build.name,
        invariants.length > 0 || verdict === "holds"
          ? invariants.map(({ name }) => name)
          : [verdict],
      ]),
    ),
    races: races(scenario),
  };
}
