<script setup lang="ts">
import { computed } from "vue";
import type { RunResult } from "../../../../engine/client";
import { findDifferences } from "../../../../engine/view";
import { searchFigures, verdictLabel } from "../verdict/verdict";
import VerdictBadge from "../verdict/verdict-badge.vue";

const { results, replays, failing } = defineProps<{
  results: RunResult[];
  replays: RunResult[];
  /** Index of the build whose counterexample `replays` follow. */
  failing: number;
}>();

const rows = computed(() =>
  results.map((result, column) => {
    const replay = replays[column];
    const replayed = column === failing || replay.mode === "run";
    const apart =
      column === failing || !replayed ? null : findDifferences([replays[failing], replay])[0];
    return { result, replay, replayed, divergence: apart?.behaviour?.text };
  }),
);
</script>

<template>
  <table class="view-table">
    <caption class="visually-hidden">
      One schedule and all schedules
    </caption>
    <thead>
      <tr>
        <th scope="col" class="build">Build</th>
        <th scope="col">The schedule that fails on {{ results[failing].build }}</th>
        <th scope="col" class="all">All schedules</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="({ result, replay, replayed, divergence }, column) in rows" :key="column">
        <th scope="row" class="mono">{{ result.build }}</th>
        <td v-if="replayed">
          <VerdictBadge :label="verdictLabel(replay)" />
          <p>{{ replay.violations[0]?.invariant }}</p>
          <p class="muted">{{ divergence }}</p>
        </td>
        <td v-else class="muted">This build cannot run it.</td>
        <td>
          <VerdictBadge :label="verdictLabel(result)" />
          <p>{{ result.violations[0]?.invariant }}</p>
          <p class="muted">{{ searchFigures(result) }}</p>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
.build {
  width: 22%;
}

.all {
  width: 26%;
}

.view-table :is(th, td) {
  vertical-align: top;
}
</style>
