<script setup lang="ts">
import { computed } from "vue";
import {
  describeStep,
  explainCause,
  GUTTER,
  processName,
  type TimelineLayout,
} from "../../../../engine/view";
import { useViewState, type Position } from "../shared/view-state";
import StepCell from "./step-cell.vue";

const { layout, index, selected } = defineProps<{
  layout: TimelineLayout;
  index: number;
  /** The selection, if it is in this row. */
  selected: Position | null;
  selectedId: string;
}>();
const state = useViewState();

const row = computed(() => layout.rows[index]);
const divergent = computed(
  () =>
    state.comparable.value &&
    layout.comparison.differences.some(({ behaviour }) => behaviour?.row === row.value.first),
);

const columns = computed(() =>
  layout.comparison.runs.map((run, column) => {
    const cell = row.value.kind === "step" ? row.value.cells[column] : null;
    const fold = row.value.kind === "fold" ? row.value.folds[column] : null;
    const window = explainCause(run)?.window;
    const rowOf = layout.comparison.alignment.rowOf[column];
    const classes = {
      gap: !cell && !fold,
      fold: row.value.kind === "fold",
      window:
        window && row.value.first >= rowOf[window.opens] && row.value.last <= rowOf[window.closes],
      violated: cell?.events.some(({ kind }) => kind === "violation"),
    };
    return { cell, fold, classes };
  }),
);

/** A step selected inside a fold is told on the fold's own line, so scrubbing moves no rows. */
const foldedStep = computed(() => {
  if (!selected) return "";
  const run = layout.comparison.runs[selected.column];
  const { function: name, events } = describeStep(run, selected.step);
  const who = processName(run.trace, run.trace.steps[selected.step].process);
  return `${selected.step + 1} · ${who} · ${name}${events[0] ? ` · ${events[0].text}` : ""}`;
});

function click(column: number): void {
  if (state.selectRow(column, row.value, "nearest") && row.value.kind === "fold")
    state.toggleFold(row.value);
}
</script>

<template>
  <div
    class="row"
    :class="{ divergent, current: selected }"
    :style="{
      top: `${layout.tops[index]}px`,
      height: `${layout.tops[index + 1] - layout.tops[index]}px`,
    }"
  >
    <div
      v-for="({ cell, fold, classes }, column) in columns"
      :id="selected?.column === column ? selectedId : undefined"
      :key="column"
      class="cell"
      :class="classes"
      :role="classes.gap ? undefined : 'option'"
      :aria-selected="classes.gap ? undefined : selected?.column === column"
      :data-build="layout.comparison.runs[column].build"
      :data-step="cell ? cell.step + 1 : undefined"
      :title="fold ? `${fold.text}. Click to unfold.` : undefined"
      @click="click(column)"
      @dblclick="cell && state.toggleFold(row)"
    >
      <StepCell v-if="cell" :layout="layout" :column="column" :cell="cell" />
      <template v-else-if="fold">
        <span class="count">+{{ fold.count }}</span>
        <span
          class="summary truncate"
          :class="{ 'visually-hidden': layout.style === 'columns' && selected?.column !== column }"
          :style="{ marginLeft: `${layout.style === 'columns' ? GUTTER + 34 : layout.railsEnd}px` }"
          >{{ selected?.column === column ? foldedStep : fold.text }}</span
        >
      </template>
    </div>
  </div>
</template>

<style scoped>
.row {
  position: absolute;
  display: flex;
  width: 100%;
  contain: strict;
}

.cell {
  position: relative;
  flex: 1;
  min-width: 0;
  cursor: pointer;
}

.cell + .cell {
  box-shadow: inset 1px 0 var(--border);
}

.gap {
  background: var(--bg-panel);
  cursor: default;
}

.window {
  background: color-mix(in srgb, var(--warning-soft) 55%, var(--bg));
}

.cell:not(.gap):hover,
.current .cell:not(.gap) {
  background: var(--bg-hover);
}

.row .cell[aria-selected="true"]:not(.gap) {
  background: var(--bg-selected);
}

.row .cell.violated:not(.gap) {
  background: var(--violated-soft);
}

.cell[aria-selected="true"] {
  box-shadow: inset 0 0 0 1px var(--accent);
}

.divergent::after {
  content: "";
  position: absolute;
  inset: 0 0 auto;
  border-top: 2px dashed var(--accent);
}

.fold {
  display: flex;
  color: var(--fg-muted);
  font-size: 10px;
  line-height: 12px;
}

.count {
  position: absolute;
  width: 54px;
  text-align: right;
}

.fold:not(:hover, [aria-selected="true"]) .summary {
  opacity: 0;
}
</style>
