<script setup lang="ts">
import { Check, EqualApproximately, TriangleAlert } from "@lucide/vue";
import { computed, ref } from "vue";
import type { ResultOf } from "../../../engine/client";
import { counted } from "../../../engine/view";

type Report = ResultOf<"replay">;

const MARKS = {
  differs: TriangleAlert,
  "differs in positions or wording": EqualApproximately,
  agrees: Check,
};

const { report } = defineProps<{ report: Report }>();

const onlyDifferences = ref(report.outcome === "differs");
const rows = computed(() => {
  const differing = new Set(report.differences.map(({ subject }) => subject));
  const marked = (
    list: Report["compared"],
    mark: keyof typeof MARKS,
  ): (Report["compared"][number] & { mark: typeof mark })[] =>
    list.map((row) => ({ ...row, mark }));
  const differences = [
    ...marked(report.differences, "differs"),
    ...marked(report.minorDifferences, "differs in positions or wording"),
  ];
  const agreeing = report.compared.filter(({ subject }) => !differing.has(subject));
  return onlyDifferences.value
    ? differences
    : [
        ...marked(report.differences, "differs"),
        ...marked(agreeing, "agrees"),
        ...differences.slice(report.differences.length),
      ];
});
</script>

<template>
  <div class="toolbar summary">
    <span class="badge" :class="{ incomplete: !report.agrees }">{{ report.outcome }}</span>
    <span class="fill" role="status">
      PostgreSQL {{ report.real.build }} and the model of {{ report.model.build }}
      {{
        report.outcome === "differs" ? `differ on ${report.differences.length} of` : "agree on all"
      }}
      {{ counted(report.compared.length, "observation") }}.
      <template v-if="report.outcome === 'inconclusive'">
        But this run does not show that the server has the patch.
      </template>
    </span>
    <label><input v-model="onlyDifferences" type="checkbox" /> Differences only</label>
  </div>
  <div class="fill report" tabindex="0" role="group" aria-label="Real servers and the model">
    <p v-for="{ invariant, message } in report.model.violations" :key="invariant + message">
      <span class="badge violated">{{ invariant }}</span> In the model: {{ message }}
    </p>
    <p v-for="note in report.notes" :key="note" class="muted">{{ note }}</p>
    <table>
      <thead>
        <tr>
          <th>Observation</th>
          <th>PostgreSQL {{ report.real.build }}</th>
          <th>Model</th>
        </tr>
      </thead>
      <tbody>
        <tr
          v-for="({ subject, real, model, mark }, index) in rows"
          :key="index"
          :class="{ differs: mark === 'differs' }"
        >
          <td>
            <span class="subject">
              <component
                :is="MARKS[mark]"
                class="muted"
                role="img"
                :aria-label="mark"
                :aria-hidden="false"
              />
              {{ subject }}
            </span>
          </td>
          <td class="mono">{{ real ?? "(absent)" }}</td>
          <td class="mono">{{ model ?? "(absent)" }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.summary {
  padding: 0 var(--space-4);
}

label,
.subject {
  display: flex;
  gap: 6px;
}

.subject .lucide {
  margin-top: 2px;
}

.report {
  overflow-y: auto;
  font-size: var(--text-sm);
}

p {
  padding: var(--space-2) var(--space-4) 0;
}

table {
  width: 100%;
  margin-top: var(--space-2);
  border-collapse: collapse;
  table-layout: fixed;
}

th,
td {
  padding: var(--space-1) 0 var(--space-1) var(--space-4);
  border-bottom: 1px solid var(--border);
  text-align: left;
  vertical-align: top;
  overflow-wrap: anywhere;
}

td.mono {
  font-size: var(--text-xs);
  white-space: pre-wrap;
}

.differs {
  background: var(--warning-soft);
}
</style>
