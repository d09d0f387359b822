<script setup lang="ts">
import { TriangleAlert } from "@lucide/vue";
import { computed } from "vue";
import type { RunResult } from "../../../../engine/client";
import { withoutModelLines } from "../../../../engine/view";
import AlteredChecks from "./altered-checks.vue";
import { caveats, linesThatRan, searchFigures, verdictLabel } from "./verdict";
import VerdictBadge from "./verdict-badge.vue";

const { result } = defineProps<{
  result: RunResult;
  /** Whether the timeline has no room for this build. */
  aside: boolean;
  outdated?: boolean;
}>();
defineEmits<{ details: []; violation: []; show: [] }>();

const label = computed(() => verdictLabel(result));
const violation = computed(() => result.violations.at(0));
const lines = computed(() => linesThatRan(result));
const scope = computed(() => result.scope.join(" "));
</script>

<template>
  <section
    class="card"
    :class="[label.tone, { aside }]"
    :aria-label="`Verdict for ${result.build}`"
  >
    <div class="head">
      <h2 class="mono">{{ result.build }}</h2>
      <span v-if="outdated" class="badge">out of date</span>
      <VerdictBadge :label="label" />
    </div>
    <AlteredChecks :build="result.buildInfo" />
    <button
      v-if="violation"
      class="statement"
      title="Go to the violation"
      @click="$emit('violation')"
    >
      <strong>{{ violation.invariant }}</strong>: {{ withoutModelLines(violation.message) }}
    </button>
    <p v-else class="statement" :class="{ clamp: result.verdict === 'holds' }" :title="scope">
      {{ scope }}
    </p>
    <div class="foot">
      <button v-if="aside" class="link" @click="$emit('show')">Show its steps</button>
      <button
        v-else
        class="link figures"
        title="Scope, warnings and evidence"
        @click="$emit('details')"
      >
        {{ searchFigures(result) }}
      </button>
      <button
        v-if="lines"
        class="link"
        :class="lines.all ? 'figures' : 'caveat'"
        @click="$emit('details')"
      >
        <TriangleAlert v-if="!lines.all" />{{ lines.text }}
      </button>
      <button v-if="result.violations.length > 1" class="link more" @click="$emit('details')">
        {{ result.violations.length }} violations
      </button>
      <button
        v-for="caveat in caveats(result)"
        :key="caveat"
        class="link caveat"
        @click="$emit('details')"
      >
        <TriangleAlert />{{ caveat }}
      </button>
    </div>
  </section>
</template>

<style scoped>
.card {
  display: flex;
  flex-direction: column;
  gap: 2px;
  min-width: 0;
  padding: 6px var(--space-2) 5px var(--space-3);
  box-shadow: inset 3px 0 var(--tone, var(--border-strong));
  font-size: var(--text-sm);
  line-height: 16px;
  container-type: inline-size;
}

.card.violated {
  --tone: var(--violated);
}

.card.holds {
  --tone: var(--holds);
}

.card.incomplete {
  --tone: var(--warning);
}

.head {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0 var(--space-2);
}

h2 {
  min-width: 0;
  overflow-wrap: anywhere;
  font-weight: 700;
}

/* The statement under it says which schedules. */
@container (width < 360px) {
  .head :deep(.extent) {
    display: none;
  }
}

.aside {
  background: var(--bg-panel);
}

.statement {
  padding: 0;
  border: 0;
  background: none;
  text-align: left;
  overflow-wrap: anywhere;
}

button.statement {
  cursor: pointer;
}

button.statement:hover {
  text-decoration: underline;
}

strong {
  color: var(--violated);
  font-weight: 600;
}

.clamp {
  display: -webkit-box;
  overflow: hidden;
  overflow-wrap: anywhere;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}

.foot {
  display: flex;
  flex-wrap: wrap;
  gap: 0 var(--space-3);
  margin-top: auto;
  font-size: var(--text-xs);
}

.figures {
  color: var(--fg-muted);
}

.more {
  color: var(--violated);
}

.caveat {
  display: inline-flex;
  align-items: center;
  gap: 3px;
  color: var(--warning);
}

.caveat .lucide {
  width: 11px;
  height: 11px;
}
</style>
