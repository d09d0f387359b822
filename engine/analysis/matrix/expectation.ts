import type { RunResult } from "../../core/result";
import type { Expectation } from "../../scenario/scenario";

/** A failed `check` step always counts against a scenario, unless that is what it expects. */
function meetsExpectation(
  { verdict, violations, failures = [] }: RunResult,
  expectation: Expectation,
): boolean {
  const broken = new Set([...violations, ...failures].map(({ invariant }) => invariant));
  const wanted = expectation.invariants.map(({ name }) => name);
  const strayCheck = broken.has("check") && wanted.length > 0 && !wanted.includes("check");
  return verdict === expectation.verdict && wanted.every((name) => broken.has(name)) && !strayCheck;
}

/** A race can fail in several ways, so if the shortest is not the expected one, all are looked for. */
export async function judgeExpectation(
  expectation: Expectation,
  judge: (all: boolean) => Promise<RunResult>,
): Promise<{ result: RunResult; agrees: boolean }> {
  const result = await judge(false);
  const failsOtherwise =
    result.mode === "explore" &&
    result.verdict === "violated" &&
    expectation.verdict === "violated";
  const agrees =
    meetsExpectation(result, expectation) ||
    (failsOtherwise && meetsExpectation(await judge(true), expectation));
  return { result, agrees };
}
