import { computed, shallowRef, type ComputedRef, type Ref } from "vue";
import type { RunResult } from "../../../../engine/client";

/** Less leaves no room for a step's text beside the lanes. */
const LEAST_COLUMN = 300;

export interface ShownColumns {
  /** Indexes of the results that the timeline shows. */
  columns: ComputedRef<number[]>;
  /** Brings this result in, and gives its place among `columns`. */
  show(column: number): number;
}

/** Where three builds do not fit, the first stands beside one of the others. */
export function useShownColumns(results: () => RunResult[], width: Ref<number>): ShownColumns {
  const wanted = shallowRef<string | null>(null);
  const key = computed(() => {
    const all = results();
    if (all.length < 3 || width.value >= all.length * LEAST_COLUMN) return [...all.keys()].join();
    const chosen = all.findIndex(({ build }) => build === wanted.value);
    const failing = all.findIndex(({ verdict }) => verdict === "violated");
    const differing = all.findIndex(({ verdict }) => verdict !== all[0].verdict);
    return `0,${[chosen, failing, differing, 1].find((column) => column > 0)}`;
  });
  // By way of text, so that a resize gives a new list only when it changes the choice.
  const columns = computed(() => key.value.split(",").map(Number));

  function show(column: number): number {
    if (!columns.value.includes(column)) wanted.value = results()[column].build;
    return columns.value.indexOf(column);
  }

  return { columns, show };
}
