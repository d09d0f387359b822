import { computed, shallowRef, type ComputedRef, type WritableComputedRef } from "vue";
import type { RunResult } from "../../../../engine/client";
import { explainCause } from "../../../../engine/view";

export interface ToldViolation {
  /** The broken invariants that have a story: the first, and each later one with a cause. */
  choices: ComputedRef<string[]>;
  told: WritableComputedRef<string | null>;
  /** With that violation first, since every view explains a run's first. */
  runs: ComputedRef<RunResult[]>;
}

function withFirst(run: RunResult, name: string | null): RunResult {
  const at = run.violations.findIndex(({ invariant }) => invariant === name);
  if (at <= 0) return run;
  return { ...run, violations: [run.violations[at], ...run.violations.toSpliced(at, 1)] };
}

/** One mistake can do several kinds of harm, and the worst is often not the first. */
export function useToldViolation(
  given: ComputedRef<RunResult[]>,
  initial: string | null,
): ToldViolation {
  const chosen = shallowRef(initial);
  const choices = computed(() => {
    const lead = given.value.find(({ violations }) => violations.length > 0);
    return [...new Set(lead?.violations.map(({ invariant }) => invariant))].filter(
      (name, index) => index === 0 || explainCause(withFirst(lead!, name))?.invariant === name,
    );
  });
  const told = computed({
    get: () => choices.value.find((name) => name === chosen.value) ?? choices.value[0] ?? null,
    set: (name) => (chosen.value = name),
  });
  const runs = computed(() =>
    choices.value.indexOf(told.value ?? "") > 0
      ? given.value.map((run) => withFirst(run, told.value))
      : given.value,
  );
  return { choices, told, runs };
}
