<script setup lang="ts">
import { computed, shallowRef, useTemplateRef, watch } from "vue";
import { counted } from "../../../../engine/view";
import { useViewState } from "../shared/view-state";

const { column, step } = defineProps<{ column: number; step: number }>();
const state = useViewState();
const list = useTemplateRef<HTMLElement>("list");

/** Lines on each side of the selection. A long log is paged, so that scrubbing stays quick. */
const reach = shallowRef(6);

const log = computed(() => state.runs.value[column].log);
const severalNodes = computed(() => log.value.some((line) => line.node !== log.value[0].node));
const written = computed(() => log.value.findLastIndex((line) => (line.step ?? -1) <= step) + 1);
const first = computed(() => Math.max(0, written.value - reach.value));
const shown = computed(() => log.value.slice(first.value, written.value + reach.value));

watch(
  [written, list, reach],
  () => {
    const [box, line] = [list.value, list.value?.querySelector<HTMLElement>(".latest")];
    if (box) box.scrollTop = line ? line.offsetTop + line.offsetHeight + 24 - box.clientHeight : 0;
  },
  { flush: "post" },
);
</script>

<template>
  <div v-if="log.length > 0" ref="list" class="log" role="group" aria-label="Server log">
    <button v-if="first > 0" class="link" @click="reach = Infinity">
      {{ counted(first, "earlier line") }}
    </button>
    <button
      v-for="(line, index) in shown"
      :key="index"
      class="line mono"
      :class="{
        future: first + index >= written,
        latest: first + index === written - 1,
        current: line.step === step,
      }"
      @click="state.jumpTo(column, line.step ?? 0)"
    >
      <span class="number">{{ line.step === null ? "" : line.step + 1 }}</span>
      <span class="message">
        <span class="muted">{{ `${severalNodes ? `${line.node} ` : ""}${line.process} ` }}</span>
        <b :class="{ loud: /WARNING|ERROR|FATAL|PANIC/.test(line.level) }">{{ line.level }}:</b>
        {{ line.message }}
        <span v-if="line.detail" class="extra"><b>DETAIL:</b> {{ line.detail }}</span>
        <span v-if="line.hint" class="extra"><b>HINT:</b> {{ line.hint }}</span>
      </span>
    </button>
    <button v-if="written + reach < log.length" class="link" @click="reach = Infinity">
      {{ counted(log.length - written - reach, "later line") }}
    </button>
  </div>
  <p v-else class="muted">The server logs nothing in this schedule.</p>
</template>

<style scoped>
.log {
  position: relative;
  max-height: var(--panel-height);
  overflow-y: auto;
}

.line {
  display: flex;
  gap: var(--space-2);
  width: 100%;
  padding: 1px 0;
  border: 0;
  background: none;
  font-size: var(--text-xs);
  text-align: left;
  cursor: pointer;
}

.line:hover {
  background: var(--bg-hover);
}

.line.current {
  background: var(--bg-selected);
}

.latest:not(:last-child) {
  box-shadow: 0 1px var(--accent);
}

.future,
.number {
  color: var(--fg-muted);
}

.future {
  font-style: italic;
}

.number {
  flex: none;
  width: 4ch;
  text-align: right;
  white-space: nowrap;
}

b {
  font-weight: 600;
}

.loud {
  color: var(--warning);
}

.extra {
  display: block;
}
</style>
