import { runProgram } from "../../checker/run/run";
import type { Operation } from "../../core/program";
import type { Observations, RunResult } from "../../core/result";
import { claimsOf, faultsOf, type Claim } from "../../scenario/check/claims";
import type { Prepared } from "../../scenario/prepare";

/** What there was to see at each check, by the index of its step. */
export type Sightings = Map<number, Observations>;

export interface ModelRun {
  result: RunResult;
  sightings: Sightings;
}

export function runModel({ build, program }: Prepared): ModelRun {
  const sightings: Sightings = new Map();
  const operations = program.operations.map((operation): Operation => {
    if (operation.kind !== "check") return operation;
    const judge = (seen: Observations): string[] => {
      sightings.set(operation.step, { ...seen, log: [...seen.log], results: [...seen.results] });
      return operation.judge(seen);
    };
    return { ...operation, judge };
  });
  return { result: runProgram(build, { ...program, operations }), sightings };
}

export interface Judgement {
  scenarioStep: number;
  claim: Claim;
  faults: string[];
}

/** The claims are always those for the build of `prepared`, whoever's sightings these are. */
export function judgeClaims({ scenario, build }: Prepared, sightings: Sightings): Judgement[] {
  return [...sightings].flatMap(([scenarioStep, seen]) => {
    const step = scenario.steps[scenarioStep];
    const claims = step.kind === "check" ? step.partsFor(build).flatMap(claimsOf) : [];
    return claims.map((claim) => ({ scenarioStep, claim, faults: faultsOf(claim, seen) }));
  });
}

export function checkFacts(judgements: Judgement[]): Record<string, string> {
  return Object.fromEntries(
    judgements
      .filter(({ claim }) => claim.shown)
      .map(({ scenarioStep, claim, faults }) => [
        `check in step ${scenarioStep + 1}: ${claim.label}`,
        faults.length === 0 ? "met" : "not met",
      ]),
  );
}
