import { useThrottleFn } from "@vueuse/core";
import {
  computed,
  inject,
  provide,
  shallowRef,
  watch,
  type ComputedRef,
  type InjectionKey,
  type ShallowRef,
  type WritableComputedRef,
} from "vue";
import type { Frame, RunResult, SourceRange } from "../../../../engine/client";
import {
  compareRuns,
  Detail,
  explainCause,
  openingStep,
  paintsOf,
  stepAtRow,
  type Comparison,
  type Paint,
  type TimelineRow,
  type TracedRun,
} from "../../../../engine/view";

/** What a result view shows. Given back to it, it shows the same again. */
export interface ViewMemory {
  /** Of each build: its own result, or its run of another's counterexample. */
  runs: RunResult[];
  results: RunResult[];
  tab: string | null;
  showsStory: boolean;
  /** The invariant whose violation is explained. */
  told: string | null;
  ownSchedules: boolean;
  /** Whether `runs` follow one schedule. */
  comparable: boolean;
  /** The selected build, and the step that each build on show has reached there. */
  build: string;
  steps: Record<string, number>;
  frame: Position["frame"];
  opening: boolean;
}

export interface ViewSelection {
  build: string;
  /** The one on show. */
  run: RunResult;
  /** True until the user has moved the selection. */
  opening: boolean;
  /** Index into the trace's steps. */
  step: number;
  range: SourceRange | null;
  /** The line to show for it. */
  frame: Frame | null;
  stack: Frame[];
}

export interface SourceLocation {
  build: string;
  file: string;
  line: number;
}

export interface Position {
  /** Index of the run. */
  column: number;
  step: number;
  /** The line to show, where the step has several and one was chosen. */
  frame?: Frame | null;
}

/** Where the timeline puts a step that it is asked to show. */
export type Placement = "nearest" | "center" | "end";

export type ViewStorage = Pick<Storage, "getItem" | "setItem">;

/** What the views need from the component around them. */
export interface Requests {
  storage: ViewStorage;
  openSource(location: SourceLocation): void;
  openScenario(range: SourceRange): void;
  showTimeline(): void;
  toggleStory(): void;
  showLockOrder(): void;
}

/** The one selection, and how the timeline is folded. Every view reads it, and any may move it. */
export interface ViewState extends Requests {
  runs: ComputedRef<TracedRun[]>;
  comparison: ComputedRef<Comparison>;
  /** Whether the runs follow one schedule, so that where they differ, the builds do. */
  comparable: ComputedRef<boolean>;
  /** For each run, the colour of each process. */
  paints: ComputedRef<Paint[][]>;
  selection: ShallowRef<Position | null>;
  /** The selection, or without one the end of the first run. */
  cursor: ComputedRef<Position>;
  /** For each run, the step that it has reached at the selection; -1 before its first. */
  steps: ComputedRef<number[]>;
  /** The selection for views that are mostly text. It follows a scrub only a few times a second. */
  settled: ShallowRef<Position | null>;
  settledSteps: ComputedRef<number[]>;
  /** A new object each time that the timeline should scroll to the selection. */
  reveal: ShallowRef<{ placement: Placement }>;
  /** Until the user chooses, the outline if there is a cause to tell. */
  detail: WritableComputedRef<Detail>;
  unfolded: ShallowRef<[number, number][]>;
  pinned: ShallowRef<string[]>;
  select(column: number, step: number, placement: Placement, frame?: Frame | null): void;
  /** Selects the run's first step in a row. False if it has none there. */
  selectRow(
    column: number,
    row: Pick<TimelineRow, "first" | "last">,
    placement: Placement,
  ): boolean;
  /** Selects an aligned row, in the selected run if that has a step there. */
  scrubTo(row: number): void;
  /** For links outside the timeline: brings it to the front and centres the step. */
  jumpTo(column: number, step: number): void;
  showDivergence(index?: number): void;
  toggleFold(row: TimelineRow | undefined): void;
  togglePin(lane: string): void;
  clear(): void;
  /** For new runs: opens on the first violation, or at the end. */
  reset(atEnd: boolean): void;
}

const SETTLE_MS = 120;

const KEY: InjectionKey<ViewState> = Symbol("view state");

export function useViewState(): ViewState {
  return inject(KEY)!;
}

export function provideViewState(
  runs: ComputedRef<TracedRun[]>,
  comparable: ComputedRef<boolean>,
  requests: Requests,
): ViewState {
  const comparison = computed(() => compareRuns(runs.value));
  const selection = shallowRef<Position | null>(null);
  const chosenDetail = shallowRef<Detail | null>(null);
  const lastStep = (column: number): number => runs.value[column].trace.steps.length - 1;
  const cursor = computed(() => selection.value ?? { column: 0, step: lastStep(0) });
  const settled = shallowRef<Position | null>(null);
  const settle = (): void => void (settled.value = selection.value);
  const settleSoon = useThrottleFn(settle, SETTLE_MS, true);
  let scrubbing = false;
  watch(selection, () => (scrubbing ? settleSoon() : settle()), { flush: "sync" });

  function stepsAt(position: Position | null): number[] {
    const { alignment } = comparison.value;
    const row = position ? alignment.rowOf[position.column][position.step] : Infinity;
    return runs.value.map((_, column) => stepAtRow(alignment, column, row));
  }

  const state: ViewState = {
    ...requests,
    runs,
    comparison,
    comparable,
    selection,
    cursor,
    paints: computed(() => runs.value.map((_, column) => paintsOf(comparison.value.lanes, column))),
    settled,
    steps: computed(() => stepsAt(selection.value)),
    settledSteps: computed(() => stepsAt(settled.value)),
    reveal: shallowRef({ placement: "end" }),
    detail: computed({
      get: () =>
        chosenDetail.value ?? (runs.value.some(explainCause) ? Detail.outline : Detail.key),
      set: (detail) => (chosenDetail.value = detail),
    }),
    unfolded: shallowRef([]),
    pinned: shallowRef([]),
    select(column, step, placement, frame) {
      if (!runs.value[column]?.trace.steps[step]) return;
      selection.value = { column, step, frame };
      state.reveal.value = { placement };
    },
    selectRow(column, { first, last }, placement) {
      const step = stepAtRow(comparison.value.alignment, column, first - 1) + 1;
      const inside = comparison.value.alignment.rowOf[column][step] <= last;
      if (inside) state.select(column, step, placement);
      return inside;
    },
    scrubTo(row) {
      const columns = [cursor.value.column, ...runs.value.keys()];
      scrubbing = true;
      columns.some((column) => state.selectRow(column, { first: row, last: row }, "nearest"));
      scrubbing = false;
    },
    jumpTo(column, step) {
      requests.showTimeline();
      state.select(column, step, "center");
    },
    showDivergence(index) {
      if (!comparable.value) return;
      const found = comparison.value.differences.map(({ behaviour, code }) => behaviour ?? code);
      const divergence = index === undefined ? found.find(Boolean) : found[index];
      if (!divergence) return;
      requests.showTimeline();
      const row = { first: divergence.row, last: divergence.row };
      if (!state.selectRow(divergence.column, row, "center")) state.selectRow(0, row, "center");
    },
    toggleFold(row) {
      if (!row) return;
      const ranges = state.unfolded.value;
      state.unfolded.value =
        row.kind === "fold"
          ? [...ranges, [row.first, row.last]]
          : ranges.filter(([first, last]) => row.first < first || row.first > last);
    },
    togglePin(lane) {
      const pinned = state.pinned.value;
      state.pinned.value = pinned.includes(lane)
        ? pinned.filter((key) => key !== lane)
        : [...pinned, lane];
    },
    clear: () => (selection.value = null),
    reset(atEnd) {
      selection.value = null;
      state.unfolded.value = [];
      const column = Math.max(
        0,
        runs.value.findIndex((run) => run.violations.length > 0),
      );
      state.select(column, atEnd ? lastStep(column) : openingStep(runs.value[column]), "end");
    },
  };
  provide(KEY, state);
  return state;
}
