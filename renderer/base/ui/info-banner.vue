<script setup lang="ts">
import { Info, TriangleAlert } from "@lucide/vue";

defineProps<{ warning?: boolean }>();
</script>

<template>
  <div class="banner" :class="{ warning }" :role="warning ? 'alert' : 'status'">
    <component :is="warning ? TriangleAlert : Info" />
    <div class="text"><slot /></div>
    <slot name="actions" />
  </div>
</template>

<style scoped>
.banner {
  display: flex;
  flex: none;
  align-items: center;
  gap: var(--space-2);
  min-height: 32px;
  padding: var(--space-1) var(--space-2) var(--space-1) var(--space-3);
  border-bottom: 1px solid var(--border);
  background: var(--accent-soft);
  font-size: var(--text-sm);
}

.banner > .lucide {
  color: var(--accent);
}

.warning {
  background: var(--warning-soft);
}

.warning > .lucide {
  color: var(--warning);
}

.text {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}
</style>
