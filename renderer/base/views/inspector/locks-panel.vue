<script setup lang="ts">
import { computed, shallowRef } from "vue";
import { describeLocks, drawDeadlock, drawLockGraphs } from "../../../../engine/view";
import DrawingView from "../shared/drawing-view.vue";
import LinkedText from "../shared/linked-text.vue";
import { useViewState } from "../shared/view-state";

/** The pictures shrink this far to keep the words beside them. */
const LEAST_SCALE = 0.85;

const { column, step } = defineProps<{ column: number; step: number }>();
const state = useViewState();

const run = computed(() => state.runs.value[column]);
const paints = computed(() => state.paints.value[column]);
const showsAll = shallowRef(false);
const graphs = computed(() =>
  drawLockGraphs(run.value, step, paints.value, { all: showsAll.value }),
);
const ring = computed(() => drawDeadlock(run.value, step, paints.value));
const widest = computed(() => Math.max(0, ...graphs.value.map(({ width }) => width)));
</script>

<template>
  <div class="locks">
    <div class="stack pictures" :style="{ flexBasis: `${LEAST_SCALE * widest}px` }">
      <DrawingView v-if="ring" :drawing="ring" />
      <div v-for="graph in graphs" :key="graph.node">
        <h4 v-if="graphs.length > 1" class="section-title">{{ graph.node }}</h4>
        <DrawingView :drawing="graph" @pick="state.jumpTo(column, $event)" />
      </div>
    </div>
    <ul class="plain-list" aria-label="Locks in words">
      <li v-for="line in describeLocks(run, step)" :key="line">
        <LinkedText :text="line" :column="column" />
      </li>
      <li>
        <label class="muted"
          ><input v-model="showsAll" type="checkbox" /> Also what is held at other steps</label
        >
      </li>
      <li v-if="run.lockOrder">
        <button class="link" @click="state.showLockOrder()">Lock order over all runs</button>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.locks {
  display: flex;
  flex-wrap: wrap;
  align-items: start;
  gap: var(--space-2) var(--space-4);
}

.pictures {
  flex-grow: 1;
  max-width: max-content;
  min-width: 0;
}

ul {
  flex: 1 1 280px;
}
</style>
