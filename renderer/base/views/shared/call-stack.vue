<script setup lang="ts">
import type { Frame } from "../../../../engine/client";
import { useViewState } from "./view-state";

defineProps<{ build: string; stack: Frame[] }>();
const state = useViewState();
</script>

<template>
  <ol class="plain-list frames" aria-label="Call stack">
    <li v-for="({ function: name, file, line }, depth) in stack.toReversed()" :key="depth">
      <button class="link truncate" @click="state.openSource({ build, file, line })">
        <code>{{ name }}</code> <span class="muted">{{ file.split("/").at(-1) }}:{{ line }}</span>
      </button>
    </li>
  </ol>
</template>

<style scoped>
.frames {
  gap: 0;
}

button,
code {
  font-size: var(--text-xs);
}

button {
  display: block;
  max-width: 100%;
}
</style>
