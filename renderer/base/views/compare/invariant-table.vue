<script setup lang="ts">
import { computed } from "vue";
import type { RunResult } from "../../../../engine/client";
import { compareVerdicts, counted, withoutModelLines } from "../../../../engine/view";

const TONES = { broken: "violated", kept: "holds", undecided: "incomplete" };

const { results } = defineProps<{ results: RunResult[] }>();
defineEmits<{ open: [counterexample: { build: string; text: string }] }>();

const changes = computed(() => compareVerdicts(results));

/** What a later build does to an invariant, against the build beneath it. */
function effectOf(column: number, name: string): string {
  const change = changes.value.find(({ other }) => other === column);
  const effects = ["fixed", "introduced", "unchanged"] as const;
  return (
    effects.find((effect) => change?.[effect].some(({ invariant }) => invariant === name)) ?? ""
  );
}

const all = computed(() => {
  const names = new Set(
    results.flatMap(({ invariants = [] }) => invariants.map(({ invariant }) => invariant)),
  );
  return [...names].map((name) => {
    const cells = results.map(({ invariants }) =>
      invariants?.find(({ invariant }) => invariant === name),
    );
    return {
      name,
      cells,
      pattern: JSON.stringify(cells.map((cell) => cell && { ...cell, invariant: "" })),
    };
  });
});
/** Invariants that nothing breaks share a row where all that is said of them is the same. */
const rows = computed(() =>
  [...new Set(all.value.map(({ pattern }) => pattern))].map((pattern) => {
    const alike = all.value.filter((row) => row.pattern === pattern);
    return { names: alike.map(({ name }) => name), cells: alike[0].cells };
  }),
);
</script>

<template>
  <table v-if="rows.length" class="view-table">
    <caption class="section-title">
      Each invariant, in all schedules
    </caption>
    <thead>
      <tr>
        <th scope="col">Invariant</th>
        <th v-for="{ build } in results" :key="build" scope="col" class="mono">{{ build }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ names, cells } in rows" :key="names[0]">
        <th scope="row">
          <details v-if="names.length > 2">
            <summary>{{ counted(names.length, "invariant") }}</summary>
            {{ names.join(", ") }}
          </details>
          <template v-else>{{ names.join(", ") }}</template>
        </th>
        <td v-for="(cell, column) in cells" :key="column">
          <span v-if="!cell" class="muted">not judged</span>
          <template v-else>
            <span class="badge" :class="TONES[cell.status]">{{ cell.status }}</span>
            <strong>{{ ` ${effectOf(column, cell.invariant)}` }}</strong>
            <p v-if="cell.status === 'undecided'" class="muted">{{ cell.reason }}</p>
            <p v-else-if="cell.status === 'broken'">
              <span v-if="cell.after.length" class="muted">After {{ cell.after.join(", ") }}: </span
              >{{ withoutModelLines(cell.message) }}
              <button
                v-if="cell.counterexample"
                class="link"
                @click="$emit('open', { build: results[column].build, text: cell.counterexample })"
              >
                Open its schedule
              </button>
            </p>
          </template>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
table {
  width: 100%;
  table-layout: fixed;
  overflow-wrap: anywhere;
}

caption {
  text-align: left;
}

thead th:first-child {
  width: 22%;
}

strong {
  font-weight: 600;
}
</style>
