<script setup lang="ts">
import { computed } from "vue";
import { costsOf, type TracedRun } from "../../../../engine/view";

const { runs } = defineProps<{ runs: TracedRun[] }>();

const rows = computed(() => costsOf(runs));

const figure = (value: number): string => value.toLocaleString("en-US");
const signed = (value: number): string => `${value > 0 ? "+" : "−"}${figure(Math.abs(value))}`;
</script>

<template>
  <table class="view-table">
    <caption class="section-title">
      Cost of this schedule
    </caption>
    <thead>
      <tr>
        <th scope="col">Measure</th>
        <th v-for="(run, column) in runs" :key="column" scope="col" class="mono number">
          {{ run.build }}
        </th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ name, values } in rows" :key="name">
        <th scope="row">{{ name }}</th>
        <td v-for="(value, column) in values" :key="column" class="number">
          {{ figure(value) }}
          <span v-if="column > 0" class="delta">{{
            value === values[0] ? "" : `(${signed(value - values[0])})`
          }}</span>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
table {
  justify-self: start;
  min-width: min(100%, 420px);
}

caption {
  text-align: left;
}

.view-table .number {
  padding-left: var(--space-5);
}

.delta {
  display: inline-block;
  min-width: 4em;
  text-align: left;
  color: var(--accent);
  font-weight: 600;
}
</style>
