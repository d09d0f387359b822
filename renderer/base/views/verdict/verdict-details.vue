<script setup lang="ts">
import { computed } from "vue";
import type { RunResult } from "../../../../engine/client";
import { lineRanges, processName } from "../../../../engine/view";
import { useViewState } from "../shared/view-state";
import { unreachedHolds, verdictLabel } from "./verdict";
import AlteredChecks from "./altered-checks.vue";
import VerdictBadge from "./verdict-badge.vue";

const { result, shown } = defineProps<{
  result: RunResult;
  /** The run in the timeline, which may be of another schedule. Steps go by its numbers. */
  shown: RunResult;
}>();
defineEmits<{
  step: [step: number];
  ownStep: [step: number];
  openCounterexample: [text: string];
}>();
const state = useViewState();

function shownStep(name: string, message: string): number | null {
  const found = [...shown.violations.map((v) => ({ ...v, name: v.invariant })), ...shown.warnings];
  return found.find((other) => other.name === name && other.message === message)?.step ?? null;
}

const findings = computed(() =>
  [
    { title: "Violations", items: result.violations.map((v) => ({ ...v, name: v.invariant })) },
    { title: "Warnings", items: result.warnings },
  ].filter(({ items }) => items.length > 0),
);
</script>

<template>
  <section class="details" :aria-label="`Details for ${result.build}`">
    <h3>
      <code>{{ result.build }}</code> <VerdictBadge :label="verdictLabel(result)" />
    </h3>
    <AlteredChecks :build="result.buildInfo" />
    <p>{{ result.scope.join(" ") }}</p>
    <button
      v-if="result.counterexample"
      class="button"
      @click="$emit('openCounterexample', result.counterexample)"
    >
      Open the counterexample as a script
    </button>
    <template v-for="{ title, items } in findings" :key="title">
      <h4 class="section-title">{{ title }}</h4>
      <ul class="plain-list" :class="title.toLowerCase()">
        <li v-for="({ name, message, step }, index) in items" :key="index">
          <strong>{{ name }}</strong>: {{ message }}
          <button
            v-if="shownStep(name, message) !== null"
            class="link step-link"
            @click="$emit('step', shownStep(name, message)!)"
          >
            step {{ shownStep(name, message)! + 1 }}
          </button>
          <button v-else-if="step !== null" class="link" @click="$emit('ownStep', step)">
            in its own schedule
          </button>
        </li>
      </ul>
    </template>
    <template v-if="unreachedHolds(result).length > 0">
      <h4 class="section-title">Holds not reached</h4>
      <ul class="plain-list">
        <li v-for="hold in unreachedHolds(result)" :key="hold.scenarioStep">
          {{ processName(result.trace, hold.process) }}
          {{ hold.outcome === "blocked" ? "was blocked on its way to" : "never reached" }}
          <code>{{ hold.point }}</code>{{ hold.optional ? " (optional)" : "" }}.
          <button class="link" @click="state.openScenario(hold.range)">
            line {{ hold.range.line }}
          </button>
        </li>
      </ul>
    </template>
    <template v-if="result.changedLines?.length">
      <h4 class="section-title">Changed lines of C</h4>
      <ul class="plain-list">
        <template v-for="status in ['never ran', 'outside', 'ran']" :key="status">
          <li
            v-for="{ file, line, last } in lineRanges(
              result.changedLines.filter((changed) => changed.status === status),
            )"
            :key="`${file}:${line}`"
          >
            <button
              class="link mono"
              @click="state.openSource({ build: result.build, file, line })"
            >
              {{ file.split("/").at(-1) }}:{{ line }}{{ last > line ? `–${last}` : "" }}
            </button>
            <span class="muted">{{
              status === "outside" ? " is outside what the lab translates" : ` ${status}`
            }}</span>
          </li>
        </template>
      </ul>
    </template>

    <template v-else-if="result.unexercised.length > 0">
      <h4 class="section-title">Patched lines that never ran</h4>
      <ul class="plain-list">
        <li
          v-for="{ file, line, last, patch } in lineRanges(result.unexercised)"
          :key="`${file}:${line}`"
        >
          <button class="link mono" @click="state.openSource({ build: result.build, file, line })">
            {{ file }}:{{ line }}{{ last > line ? `–${last}` : "" }}
          </button>
          <span class="muted"> from {{ patch }}</span>
        </li>
      </ul>
    </template>
    <h4 class="section-title">What this build rests on</h4>
    <ul class="plain-list">
      <li v-for="{ kind, name, evidence, note } in result.buildInfo.provenance" :key="name">
        <code>{{ { base: "", patch: "+", without: "~" }[kind] }}{{ name }}</code
        >: {{ evidence }}. <span class="muted">{{ note }}</span>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.details {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: var(--space-1);
  overflow-wrap: anywhere;
}

h3 {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: var(--space-2);
}

h4 {
  margin-top: var(--space-2);
}

.button {
  justify-self: start;
}

strong {
  font-weight: 600;
}

.violations strong {
  color: var(--violated);
}

.warnings strong {
  color: var(--warning);
}
</style>
