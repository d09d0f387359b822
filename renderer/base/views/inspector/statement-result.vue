<script setup lang="ts">
import type { StatementResult } from "../../../../engine/client";

defineProps<{ result: StatementResult }>();
</script>

<template>
  <div class="statement mono" tabindex="0">
    <p class="muted">{{ result.sql }}</p>
    <p v-if="result.error" class="error">
      ERROR {{ result.error.code }}: {{ result.error.message }}
    </p>
    <table v-else-if="result.columns.length > 0" class="view-table">
      <thead>
        <tr>
          <th v-for="(name, index) in result.columns" :key="index" scope="col">{{ name }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in result.rows" :key="index">
          <td v-for="(value, at) in row" :key="at">{{ value }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.statement {
  padding: var(--space-1) var(--space-2);
  overflow-x: auto;
  border-radius: var(--radius);
  background: var(--bg-panel);
}

.statement,
.view-table {
  font-size: var(--text-xs);
}

.view-table :is(th, td) {
  white-space: nowrap;
}

.error {
  color: var(--warning);
}
</style>
