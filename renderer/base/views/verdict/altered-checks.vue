<script setup lang="ts">
import { TriangleAlert } from "@lucide/vue";
import type { BuildInfo } from "../../../../engine/client";
import { describeAlteredChecks } from "../../../../engine/view";

defineProps<{ build: BuildInfo }>();
</script>

<template>
  <p v-for="text in describeAlteredChecks(build)" :key="text" role="note">
    <TriangleAlert /> {{ text }}.
  </p>
</template>

<style scoped>
p {
  color: var(--warning);
  font-weight: 600;
  overflow-wrap: anywhere;
}

.lucide {
  width: 12px;
  height: 12px;
  vertical-align: -1px;
}
</style>
